#pragma once

#include "player/outline/line_axes.hpp"
#include "ui/widgets/widgets.hpp"

// The small pills that name axes. web/src/line-axes.ts draws the same in the page's editor.
namespace stridescope::ui {

inline constexpr float axis_chip_height = 18;

// With the gap that follows it.
float axis_chip_width(std::string_view words);
float axis_chips_width(std::span<const player::AxisChip> chips);
// With the longest shortened, if they are wider together.
std::vector<player::AxisChip> axis_chips_within(std::vector<player::AxisChip> chips, float width);
// At the left end of `row`, from which it is cut.
void draw_axis_chip(const Widgets& widgets, Box& row, const player::AxisChip& chip, bool is_hovered = false);

}  // namespace stridescope::ui
