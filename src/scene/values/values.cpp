#include "scene/values/values.hpp"

#include <cmath>
#include <cstdlib>

#include "scene/arithmetic/terms.hpp"
#include "text/message.hpp"

namespace stridescope::scene {
namespace {

// The colour goes by what the cell says, so the two agree in every scene and at every moment of a write.
std::optional<double> number_shown(const CellLook& look) {
  if (look.text.empty() || look.is_deck || !look.subtext.empty()) return std::nullopt;
  if (look.text == "True" || look.text == "False") return look.text == "True" ? 1 : 0;
  char* end = nullptr;
  const double number = std::strtod(look.text.c_str(), &end);
  return *end == '\0' ? std::optional(number) : std::nullopt;
}

}  // namespace

ValueScale value_scale_of(const Step& step) {
  constexpr size_t most_operands = 8;
  ValueScale scale;
  for (const bool takes_any : {false, true}) {
    for (const auto* operands : {&step.inputs, &step.outputs}) {
      for (const Operand& operand : std::span(*operands).first(std::min(operands->size(), most_operands))) {
        if (takes_any || is_floating(operand.tensor.dtype())) scale.include(operand.tensor);
      }
    }
    if (!scale.is_empty()) break;
  }
  return scale;
}

void show_value(const Canvas& canvas, CellLook& look) {
  const Theme& theme = canvas.theme();
  if (look.text == "nan") {
    look.tint = {theme.danger_wash, theme.danger};
    look.ink = theme.danger;
    if (look.ring.alpha == 0) look.ring = faded(theme.danger, 0.6F * look.strength);
  } else if ((look.text == "inf" || look.text == "-inf") && look.style != CellStyle::Padding) {
    look.tint = {theme.paper, theme.danger};
    look.ink = theme.danger;
  } else if (const ValueScale* scale = canvas.value_scale()) {
    const std::optional<double> number = number_shown(look);
    // Among floats, an index or a mask has no place on the scale.
    const bool is_float = look.text.find('.') != std::string::npos || look.text.find("e-") != std::string::npos;
    const bool is_counted_in = number && (!scale->has_floats() || is_float ||
                                          (*number >= 100 && *number <= scale->highest() + 1) || *number <= -100);
    look.tint = is_counted_in ? scale->tint(theme, *number) : theme.plain;
  }
}

float value_key_height(const View& view) { return 26 * std::max(1.F, view.viewport.height / 620); }

void draw_value_key(DisplayList& frame, const ValueScale& scale, const View& view) {
  constexpr int shades = 24;
  const Theme& theme = view.theme;
  const float unit = value_key_height(view) / 26;
  const Point middle = {view.viewport.width / 2, view.viewport.height - 14 * unit};
  const text::Font font = {text::Face::Mono, least_font_size * unit};
  frame.shapes.emplace_back(
      Plate{.box = {0, middle.y - 12 * unit, view.viewport.width, 26 * unit}, .fill = theme.paper});
  Choices usual = view.choices;
  usual.color_by = ColorBy::Step;
  const Box bar = {middle.x - 72 * unit, middle.y - 6 * unit, 144 * unit, 12 * unit};
  frame.buttons.push_back({bar.grown(6 * unit), text::say("Change the colours"), usual});
  if (scale.is_empty()) {
    frame.shapes.emplace_back(label_at(middle, Align::Center, text::say("No values are known to colour by."),
                                       {text::Face::Regular, font.size}, theme.muted));
    return;
  }
  for (int shade = 0; shade < shades; ++shade) {
    const float start = as_float(shade) / shades;
    const double value = std::lerp(scale.lowest(), scale.highest(), shade / (shades - 1.));
    frame.shapes.emplace_back(Plate{.box = {bar.x + bar.width * start, bar.y, bar.width * (1 - start), bar.height},
                                    .fill = scale.tint(theme, value).fill});
  }
  frame.shapes.emplace_back(Plate{.box = bar, .edge = theme.outline, .edge_width = unit});
  frame.shapes.emplace_back(
      label_at({bar.x - 7 * unit, middle.y}, Align::Right, Term::of(scale.lowest()).text, font, theme.ink));
  frame.shapes.emplace_back(
      label_at({bar.right() + 7 * unit, middle.y}, Align::Left, Term::of(scale.highest()).text, font, theme.ink));
}

}  // namespace stridescope::scene
