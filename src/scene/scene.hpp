#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scene/display_list.hpp"
#include "scene/drawing/camera.hpp"
#include "trace/trace.hpp"

namespace stridescope::scene {

// One part of a step's animation. All beats of a step take an equal share of `at`, whatever their duration.
struct Beat {
  std::string label;    // A word or two, for the timeline.
  std::string caption;  // One sentence, in the program's own names and numbers.
  std::string detail;   // A second, quieter sentence; may be empty.
  float seconds = 1;    // At normal speed, with time to read.
};

// Never empty.
std::vector<Beat> beats_of(const Step& step);

// Some steps have a second, still picture. Its label names the control that shows it.
std::optional<Beat> comparison_of(const Step& step);

// The beat that `at`, from 0 to 1, falls in.
size_t beat_at(float at, size_t beat_count);

class Pin;

struct View {
  Size viewport;
  Camera camera;
  std::optional<Key> focus;  // Lit wherever it appears, and explained.
  Theme theme;
  bool compares = false;  // Draws the step's comparison instead, if it has one.
  Choices choices;
  std::string earlier_color_axis;  // What the steps before were coloured by. See `color_axis_after`.
  std::shared_ptr<const Pin> pin;  // A cell that is followed from step to step.
};

// The axis that a run of steps ends up coloured by, which the next step keeps if it can. Empty for none.
std::string color_axis_after(std::span<const Step> steps);

// A pure function: the same arguments give the same frame. The caption is not part of it.
DisplayList draw_step(const Step& step, float at, const View& view);

// For many frames of one step, which must outlive it. It gives the frames of `draw_step`, and keeps what they share.
class Scene {
 public:
  explicit Scene(const Step& step);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene();

  DisplayList draw(float at, const View& view);

  // These are about `frame`, the latest that was drawn. Unlike the free `cell_at`, this finds single cells in a bar.
  std::optional<Key> cell_at(const DisplayList& frame, Point point) const;
  Grain grain_at(const DisplayList& frame, Point point) const;
  std::string explain(Key key) const;
  // Follows a cell through `steps`, which this step is one of. Null for a cell that is in no tensor.
  std::shared_ptr<const Pin> pin_at(Key key, std::span<const Step> steps) const;

 private:
  struct Kept;

  DisplayList draw_picture(float at, const View& view);

  const Step& step_;
  std::unique_ptr<Kept> kept_;
};

// The resting cell under a point of the viewport.
std::optional<Key> cell_at(const DisplayList& list, Point point);

// The nearest resting cell from `from` in a direction such as {1, 0}, for the arrow keys.
std::optional<Key> neighbour_of(const DisplayList& list, Key from, Point direction);

// Such as "y[1, 2] lies at address 0 + 1×1 + 2×3 = 7": the text that `draw_step` shows beside the focused cell.
std::string explain_cell(const Step& step, Key key, bool compares = false);

}  // namespace stridescope::scene
