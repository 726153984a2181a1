#include "scene/figures/panel_heading.hpp"

#include <fmt/format.h>

#include "scene/drawing/notation.hpp"

namespace stridescope::scene {
namespace {

constexpr float fact_height = 18;
constexpr float chips_line = AxisChips::height + 3;

struct Fact {
  std::string name, value;
};

float title_line(const Panel& panel) { return panel.fit.brevity == Brevity::Full ? 25 : 22; }

bool shows_chips(const Panel& panel) {
  return panel.kind == PanelKind::Tensor && panel.tensor().rank() > 0 && panel.fit.brevity <= Brevity::Terse &&
         (has_axis_names(panel.operand) || !panel.fit.is_whole());
}

std::vector<std::vector<Fact>> facts_of(const Panel& panel) {
  const Operand& operand = panel.operand;
  if (panel.kind == PanelKind::Storage || panel.fit.brevity != Brevity::Full) return {};
  if (panel.kind == PanelKind::Wanted) return {{{"shape  ", panel.note}}, {{"stride ", "?"}}};
  const int64_t offset = operand.tensor.offset() * (operand.is_array ? item_size(operand.tensor.dtype()) : 1);
  std::vector<std::vector<Fact>> lines;
  if (!shows_chips(panel)) lines.push_back({{"shape  ", tuple_text(operand.tensor.sizes())}});
  // The rulers of an excerpt have the strides that matter.
  lines.emplace_back();
  if (panel.fit.is_whole())
    lines.back().push_back({operand.is_array ? "strides " : "stride ", tuple_text(shown_strides(operand))});
  const auto add = [](std::vector<Fact>& line, const std::string& name, std::string value) {
    line.push_back({(line.empty() ? "" : "  ") + name, std::move(value)});
  };
  if (offset != 0 || panel.fit.is_whole()) add(lines.back(), "offset ", fmt::to_string(offset));
  if (std::string device = device_remark(operand.tensor); !device.empty()) add(lines[0], "device ", device);
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

// What follows the name where no badge does.
std::string heading_remark(const Panel& panel) {
  if (panel.kind == PanelKind::Storage) return panel.note;
  if (panel.fit.brevity == Brevity::Full || shows_chips(panel)) return "";
  return panel.kind == PanelKind::Wanted ? panel.note : tuple_text(panel.tensor().sizes());
}

// The cells of an excerpt do not tell its shape, so that takes a line of its own where it has no room beside the name.
bool has_shape_line(const Panel& panel) {
  return panel.heading.height > title_line(panel) && panel.fit.brevity > Brevity::Terse;
}

Tint tone_colors(const Theme& theme, Tone tone) {
  switch (tone) {
    case Tone::Good:
      return {theme.good_wash, theme.good};
    case Tone::Accent:
      return {theme.accent_wash, theme.accent};
    case Tone::Caution:
      return {theme.caution_wash, theme.caution};
    case Tone::Danger:
      return {theme.danger_wash, theme.danger};
    case Tone::Plain:
      break;
  }
  return {mix(theme.panel, theme.rule, 0.35F), theme.muted};
}

}  // namespace

void Panel::prepare_heading(Size room) {
  const bool is_full = fit.brevity == Brevity::Full;
  // Two terse headings fit side by side.
  const float most = is_full || kind == PanelKind::Storage ? room.width : room.width / 2 - 16;
  title = text::elided(name_of(operand), fonts::title, is_full ? most : most * 0.75F);
  const float name = text::width_of(title, fonts::title) + 9;
  const bool is_verdict = badge.tone == Tone::Danger || (badge.tone == Tone::Good && acted.empty() && leader < 0);
  shown_badge = fit.brevity <= Brevity::Terse || is_verdict ? badge : Badge();
  if (!is_full && name + Canvas::pill_width(shown_badge.words) > most) {
    const float spare = most - name - Canvas::pill_width("");
    shown_badge.words = is_verdict && spare > 40 ? text::elided(badge.words, fonts::badge, spare) : "";
  }
  const float remark = text::width_of(heading_remark(*this), fonts::note) + 1;
  heading = {name, title_line(*this)};
  if (!shown_badge.words.empty()) {
    heading.width += Canvas::pill_width(shown_badge.words);
  } else if (kind == PanelKind::Storage || name + remark <= most) {
    heading.width = std::min(name + remark, most);
  }
  const bool is_beside = shown_badge.words.empty() && name + remark <= most;
  if (kind == PanelKind::Tensor && fit.brevity == Brevity::Bare && !fit.is_whole() && !is_beside)
    heading = {std::max(heading.width, std::min(remark, room.width)), heading.height + fact_height};

  chips = {};
  if (shows_chips(*this)) {
    // On a wide stage, whole names are worth a line of their own.
    chips = AxisChips(operand, acted, room.width > 700 ? std::max(most, 0.65F * room.width) : most);
    heading = {std::max(heading.width, chips.width()), heading.height + chips_line};
  }
  for (const std::vector<Fact>& line : facts_of(*this)) {
    std::string whole;
    for (const Fact& fact : line) whole += fact.name + fact.value;
    heading = {std::max(heading.width, text::width_of(whole, fonts::fact)), heading.height + fact_height};
  }
  if (is_full) heading.height += kind == PanelKind::Storage ? 2 : 6;
}

void draw_panel_heading(Canvas& canvas, const Panel& panel, float reveal) {
  const Theme& theme = canvas.theme();
  const Color ink = panel.kind == PanelKind::Wanted ? theme.danger : theme.ink;
  Point at = panel.box.origin() + Point{0, 10.5F};
  canvas.label(at, Align::Left, panel.title, fonts::title, ink);
  const float end = at.x + text::width_of(panel.title, fonts::title) + 9;
  const float spare = panel.box.right() - end + 0.5F;
  const std::string remark = heading_remark(panel);
  if (!panel.shown_badge.words.empty()) {
    const Tint colors = tone_colors(theme, panel.shown_badge.tone);
    canvas.pill({end, at.y}, panel.shown_badge.words, colors.edge, colors.fill);
  } else if (!remark.empty() && !has_shape_line(panel) &&
             (spare > 120 || text::width_of(remark, fonts::note) <= spare)) {
    canvas.label({end, at.y}, Align::Left, text::elided(remark, fonts::note, spare), fonts::note, theme.muted);
  }
  at.y = panel.box.y + title_line(panel);
  if (has_shape_line(panel)) {
    canvas.label({at.x, at.y + 7}, Align::Left, text::elided(remark, fonts::note, panel.box.width), fonts::note,
                 theme.muted);
  }
  if (shows_chips(panel)) {
    panel.chips.draw(canvas, at, reveal, panel.offers_colors);
    at.y += chips_line;
  }
  for (const std::vector<Fact>& line : facts_of(panel)) {
    float x = at.x;
    for (const auto& [name, value] : line) {
      x = canvas.label({x, at.y + 10}, Align::Left, name, fonts::fact, theme.muted);
      x = canvas.label({x, at.y + 10}, Align::Left, value, fonts::fact, faded(ink, reveal));
    }
    at.y += fact_height;
  }
}

}  // namespace stridescope::scene
