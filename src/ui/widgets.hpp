#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ui/boxes.hpp"
#include "ui/painter.hpp"

namespace stridescope::ui {

inline constexpr Font button_font = {Face::Medium, 14};
inline constexpr Font small_font = {Face::Regular, 13};
inline constexpr Font heading_font = {Face::SemiBold, 11.5F};
inline constexpr float corner_radius = 7;
inline constexpr float switch_width = 42;

struct Press {
  bool is_hovered = false;
  bool is_held = false;
  bool was_clicked = false;  // Pressed and released, without being dragged.
};

enum class Icon : uint8_t { Left, Right, Down, Play, Pause, Check };
enum class Emphasis : uint8_t { Plain, Strong };

// Something that can be pressed, by a name that does not depend on its place.
struct Target {
  std::string name;
  Box box;
};

// The parts that panels are made of. Dear ImGui tracks the pointer, popups and scrolling; the look is drawn here.
class Widgets {
 public:
  explicit Widgets(const Fonts& fonts) : painter_(fonts) {}

  const Painter& painter() const { return painter_; }
  const scene::Theme& theme() const { return theme_; }

  void begin_frame();
  const std::vector<Target>& targets() const { return targets_; }
  // A menu or a tip that is open. It must also cover whatever the host lays over the canvas.
  const Box& cover() const { return cover_; }
  void draw_cover(const Box& box, Color fill, Color edge);

  // `name` is unique within the frame. Where two boxes overlap, the first one takes the pointer.
  Press press(const std::string& name, const Box& box, ImGuiMouseCursor cursor = ImGuiMouseCursor_Hand);
  bool button(const std::string& name, const Box& box, std::string_view label, Emphasis emphasis = Emphasis::Plain);
  bool icon_button(const std::string& name, const Box& box, Icon shape, Emphasis emphasis = Emphasis::Plain);
  // A switch at the left end of `box`, all of which takes the click.
  bool toggle(const std::string& name, const Box& box, bool is_on);
  // A button that opens a menu.
  bool menu_button(const std::string& name, const Box& box, std::string_view label, Font font = button_font);

  // The look of `button`, for one that must take the pointer earlier than it is drawn.
  void draw_button(const Box& box, std::string_view label, const Press& state, Emphasis emphasis) const;
  void icon(Icon shape, Point center, Color color, float scale = 1) const;
  // Left-aligned in `box`, and shortened to fit it.
  void label(const Box& box, std::string_view utf8, Font font, Color color) const;
  void rule_above(const Box& box) const;
  // Shown above the pointer while the last target is hovered with a mouse.
  void tip(std::string_view utf8);

  // `draw_content` gets the box of the whole content, which lies partly outside `box` once scrolled.
  void scroll_area(const char* name, const Box& box, float content_height,
                   const std::function<void(const Box&)>& draw_content) const;

 private:
  void draw_plate(const Box& box, const Press& state, Emphasis emphasis) const;
  Color ink_on(Emphasis emphasis) const { return emphasis == Emphasis::Strong ? theme_.paper : theme_.ink; }

  Painter painter_;
  scene::Theme theme_;
  std::vector<Target> targets_;
  Box cover_;
};

Point pointer();
bool is_touch();

// How far across `box` the pointer is, from 0 to 1.
float pointer_share(const Box& box);

}  // namespace stridescope::ui
