#include "ui/widgets/chips.hpp"

#include <cmath>

namespace stridescope::ui {
namespace {

constexpr Font axis_chip_font = {Face::Mono, 12};
constexpr float axis_chip_gap = 3;

}  // namespace

float axis_chip_width(std::string_view words) {
  return std::ceil(text::width_of(words, axis_chip_font)) + 12 + axis_chip_gap;
}

float axis_chips_width(std::span<const player::AxisChip> chips) {
  float width = 0;
  for (const player::AxisChip& chip : chips) width += axis_chip_width(chip.text);
  return width;
}

std::vector<player::AxisChip> axis_chips_within(std::vector<player::AxisChip> chips, float width) {
  for (int most = 120; most >= 24 && axis_chips_width(chips) > width; most -= 8) {
    for (player::AxisChip& chip : chips) chip.text = text::elided(chip.text, axis_chip_font, static_cast<float>(most));
  }
  return chips;
}

void draw_axis_chip(const Widgets& widgets, Box& row, const player::AxisChip& chip, bool is_hovered) {
  using Look = player::AxisChip::Look;
  const scene::Theme& theme = widgets.theme();
  Box box = band(cut_left(row, axis_chip_width(chip.text)), axis_chip_height);
  cut_right(box, axis_chip_gap);
  const Color ink = chip.look == Look::Mixed ? theme.caution : chip.look == Look::Changed ? theme.accent : theme.muted;
  widgets.painter().fill(box, thinned(is_hovered ? theme.accent : ink, is_hovered ? 0.2F : 0.1F), box.height / 2);
  const Font font = {chip.look == Look::Plain ? Face::Mono : Face::MonoBold, axis_chip_font.size};
  widgets.painter().centered_text(box, chip.text, font, ink);
}

}  // namespace stridescope::ui
