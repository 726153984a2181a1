#include "scene/figures/axis_chips.hpp"

#include <fmt/format.h>

#include <cctype>

#include "text/characters.hpp"
#include "text/wording.hpp"

namespace stridescope::scene {
namespace {

constexpr text::Font lit_chip_font = {text::Face::MonoBold, 12};

// A factor such as the 3 of 3·C names an axis only by its size.
std::string_view telling_name(const Operand& operand, int64_t axis) {
  const std::string_view name = operand.axis_name(axis);
  return name.find_first_not_of("0123456789") == std::string_view::npos ? std::string_view() : name;
}

// Too long a name loses the end of its longest factor, so that each factor can still be told.
std::string brief_axis_name(std::string_view name, float letters) {
  if (name == mixed_axis) return text::say_in("axis", "mixed");
  const auto letters_of = [](std::string_view words) { return text::width_of(words, {text::Face::Mono, 1}) / 0.6F; };
  std::string brief(name);
  for (size_t kept = name.size(); letters_of(brief) > letters + 0.1F && kept > 1; --kept) {
    brief.clear();
    size_t count = 0;
    for (std::string_view rest = name; !rest.empty();) {
      const std::string_view before = rest;
      count = text::take_character(rest) == U'·' ? 0 : count + 1;
      if (count <= kept) brief += before.substr(0, before.size() - rest.size());
      if (count == kept + 1) brief += "…";
    }
  }
  return brief;
}

}  // namespace

std::string axis_label(const Operand& operand, int64_t axis) {
  const std::string_view name = telling_name(operand, axis);
  return name.empty() || name == mixed_axis ? fmt::format("dim {}", axis) : brief_axis_name(name, 20);
}

bool has_axis_names(const Operand& operand) {
  for (int64_t axis = 0; axis < std::ssize(operand.axes); ++axis) {
    if (!telling_name(operand, axis).empty()) return true;
  }
  return false;
}

std::string coordinate_text(const Operand& operand, int64_t axis, int64_t position) {
  std::string_view name = operand.axis_name(axis);
  if (name == mixed_axis) return "";
  // A letter for each factor of a product that is not a number: "bt" for B·T, and "c" for 3·C.
  constexpr std::string_view times = "·";
  std::string letters;
  while (!name.empty()) {
    for (const std::string_view counting : {"n_", "num_", "d_"}) {
      if (name.starts_with(counting) && name.size() > counting.size()) name.remove_prefix(counting.size());
    }
    const auto first = static_cast<unsigned char>(name[0]);
    if (std::isalpha(first) != 0) letters += static_cast<char>(std::tolower(first));
    const size_t end = name.find(times);
    name.remove_prefix(end == std::string_view::npos ? name.size() : end + times.size());
  }
  return letters.empty() ? "" : letters + fmt::to_string(position);
}

AxisChips::AxisChips(const Operand& operand, const Dims& lit, float width) {
  const Sizes& sizes = operand.tensor.sizes();
  const auto lay_out = [&](float padding, float gap, float letters) {
    chips_.clear();
    width_ = -gap;
    for (int64_t axis = 0; axis < std::ssize(sizes); ++axis) {
      const std::string_view name = telling_name(operand, axis);
      Chip chip = {.words = fmt::to_string(sizes[axis]),
                   .axis = axis_label(operand, axis),
                   .is_lit = std::ranges::count(lit, axis) > 0,
                   .is_mixed = name == mixed_axis,
                   .x = width_ + gap};
      if (!name.empty() && letters > 0) chip.words = brief_axis_name(name, letters) + " " + chip.words;
      chip.width = text::width_of(chip.words, fonts::tick) + 2 * padding;
      width_ = chip.x + chip.width;
      chips_.push_back(std::move(chip));
    }
    width_ = std::max(width_, 0.F);
    return width_ <= width;
  };
  if (lay_out(7, 4, 40) || lay_out(3, 2, 40) || lay_out(3, 2, 12) || lay_out(3, 2, 6) || lay_out(3, 2, 0)) return;
  while (chips_.size() > 1 && chips_.back().x + chips_.back().width > width) chips_.pop_back();
  chips_.back().words = "…";
  width_ = chips_.back().x + chips_.back().width;
}

void AxisChips::draw(Canvas& canvas, Point corner, float opacity, bool can_color) const {
  const Theme& theme = canvas.theme();
  for (const Chip& chip : chips_) {
    const Box box = {corner.x + chip.x, corner.y, chip.width, height};
    const Tint tint = chip.is_mixed ? Tint{theme.caution_wash, theme.caution}
                      : chip.is_lit ? Tint{theme.accent_wash, theme.accent}
                                    : Tint{mix(theme.panel, theme.rule, 0.35F), theme.muted};
    canvas.plate({.box = box, .radius = height / 2, .fill = tint.fill});
    canvas.label(box.center(), Align::Center, chip.words, chip.is_lit ? lit_chip_font : fonts::tick,
                 faded(tint.edge, opacity));
    if (!can_color) continue;
    Choices choices = canvas.choices();
    choices.color_by = ColorBy::Axis;
    choices.color_axis = chip.axis;
    canvas.button(box, text::say("Colour by {}", chip.axis), std::move(choices));
  }
}

}  // namespace stridescope::scene
