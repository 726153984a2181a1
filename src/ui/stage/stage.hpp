#pragma once

#include <optional>
#include <string>
#include <vector>

#include "player/player.hpp"
#include "ui/stage/pin_bar.hpp"
#include "ui/stage/stage_grips.hpp"
#include "ui/widgets/widgets.hpp"

namespace stridescope::ui {

// The current step's picture, with zooming, panning and pointing at cells.
class Stage {
 public:
  void draw(Widgets& widgets, Box box, player::Player& player);
  // Shift and the arrows move among cells, Enter pins one, Escape lets go of them; +, - and 0 zoom; V shows values.
  void handle_keys();
  // Two fingers spread by `factor` around `center`, which moved by `shift`.
  void pinch(Point center, float factor, Point shift);

  const scene::View& view() const { return view_; }
  float zoom() const { return static_cast<float>(std::max(view_.camera.zoom, view_.camera.zoom_down())); }
  // Whether the camera needs further frames.
  bool is_moving() const { return navigator_.is_moving() || !zooms_.empty(); }
  // The address arithmetic of the cell that is pointed at, if there is one.
  const std::string& explanation() const { return explanation_; }

 private:
  // Asked for between frames, when the picture that it is measured on may be gone.
  struct Zoom {
    Point place;
    float factor = 1;
    bool follows_fingers = false;
  };

  void follow(const player::Player& player);
  void start_afresh();
  void take_buttons(Widgets& widgets);
  void choose(scene::Choices choices);
  void pin(std::optional<scene::Key> cell);
  void handle_pointer(const Press& state);
  void move_camera(bool glides);
  void move_focus(Point direction);

  Box box_;
  scene::View view_;
  std::optional<scene::Scene> scene_;
  scene::Navigator navigator_;
  std::vector<Zoom> zooms_;
  scene::DisplayList frame_;
  StageGrips grips_;
  PinBar pin_bar_;
  std::span<const Step> steps_;
  std::string explanation_;
  const Step* step_ = nullptr;
  int64_t run_count_ = 0;
  bool follows_mouse_ = false;  // Until a key or a finger takes the focus over.
};

}  // namespace stridescope::ui
