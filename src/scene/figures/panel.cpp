#include "scene/figures/panel.hpp"

#include <cmath>

#include "scene/drawing/notation.hpp"
#include "scene/figures/panel_heading.hpp"
#include "scene/views/stride_arcs.hpp"
#include "scene/zoom/grid_region.hpp"
#include "text/message.hpp"

namespace stridescope::scene {
namespace {

constexpr float lane_height = 19;
constexpr Size empty_grid = {112, 46};

// The arrow of one axis, which has a lane of its own above the grid or to its left.
struct Lane {
  size_t dim = 0;
  bool is_across = false;
  std::string step, axis;
  float thickness = 0;
};

// From the innermost axis outwards.
std::vector<Lane> lanes_of(const Panel& panel) {
  const auto& axes = panel.grid.axes();
  if (panel.kind != PanelKind::Tensor || !panel.fit.is_whole() || panel.fit.brevity > Brevity::Terse) return {};
  const Strides strides = shown_strides(panel.operand);
  std::vector<Lane> lanes;
  for (size_t dim = axes.size(); dim-- > 0 && lanes.size() < 6;) {
    const size_t depth = axes.size() - 1 - dim;
    if (depth >= 2 && axes[dim].size == 1) continue;
    Lane lane = {.dim = dim,
                 .is_across = axes[dim].has_lead() ? axes[dim].rest.x > 0 : depth == 0 || axes[dim].columns > 1,
                 .step = step_text(strides[dim]),
                 .axis = axes.size() > 2 || !axis_label(panel.operand, dim).starts_with("dim ")
                             ? axis_label(panel.operand, dim)
                             : ""};
    const float widest = std::max(text::width_of(lane.step, fonts::tick), text::width_of(lane.axis, fonts::tick));
    lane.thickness = lane.is_across ? lane_height : std::max(24.F, widest + 8);
    lanes.push_back(lane);
  }
  return lanes;
}

// A cell's axis is marked along its whole length, and a block's from the first block to the second.
float arrow_length(const Grid& grid, const Lane& lane) {
  const Grid::Axis& axis = grid.axes()[lane.dim];
  const float pitch = lane.is_across ? axis.pitch.width : axis.pitch.height;
  const float item = lane.is_across ? axis.item.width : axis.item.height;
  if (axis.has_lead()) return std::max({16.F, axis.rest.x, axis.rest.y});
  const float size = grid.box_of(0).width / grid.cell().width;
  if (axis.inset > 0) return std::max(16.F, pitch * size);
  return std::max(16.F, (as_float((lane.is_across ? axis.columns : axis.size) - 1) * pitch + item) * size);
}

std::string across_words(const Lane& lane) { return lane.axis.empty() ? lane.step : lane.step + " " + lane.axis; }

void draw_arrows(Canvas& canvas, const Panel& panel, float reveal) {
  const Color color = faded(canvas.theme().muted, reveal);
  const Color strong = faded(canvas.theme().accent, reveal);
  const Point first = panel.grid.box_of(0).origin();
  Point edge = panel.grid.bounds().origin();
  for (const Lane& lane : lanes_of(panel)) {
    const float length = arrow_length(panel.grid, lane);
    if (lane.is_across) {
      const float y = edge.y - lane.thickness / 2 - 1;
      canvas.arrow({{first.x, y}, {first.x + length, y}}, color, 1.3F);
      const float end = canvas.label({first.x + length + 7, y}, Align::Left, lane.step, fonts::tick, strong);
      if (!lane.axis.empty()) canvas.label({end + 7, y}, Align::Left, lane.axis, fonts::tick, color);
      edge.y -= lane.thickness;
    } else {
      const float x = edge.x - lane.thickness / 2 - 1;
      canvas.arrow({{x, first.y}, {x, first.y + length}}, color, 1.3F);
      canvas.label({x, first.y + length + 11}, Align::Center, lane.step, fonts::tick, strong);
      if (!lane.axis.empty()) canvas.label({x, first.y + length + 25}, Align::Center, lane.axis, fonts::tick, color);
      edge.x -= lane.thickness;
    }
  }
}

// A large storage is a low band, whose lines hold whole rows so that a pattern in them lines up.
Grid::Style band_style(int64_t count, int64_t row_length, float width, float height) {
  constexpr int64_t most_rows = 4;
  const double square = std::sqrt(as_double(count) * width / height);
  const int64_t unit = std::clamp<int64_t>(row_length, 1, count);
  const int64_t columns =
      unit * whole_within(square / as_double(unit) + 0.5, 1, unit > 1 ? std::min(most_rows, count / unit) : count);
  const Size pitch = {width / as_float(columns), height / as_float((count - 1) / columns + 1)};
  return {.cell = {pitch.width * 0.89F, pitch.height * 0.89F},
          .gap = {pitch.width * 0.11F, pitch.height * 0.11F},
          .line_length = columns};
}

// As many of the strip's addresses as one line holds.
Grid elided_strip(const Panel& strip, Grid::Style style, float width) {
  const Sizes& sizes = strip.tensor().sizes();
  const auto holding = [&](int64_t count) {
    const Sizes kept(strip.addresses.begin(), strip.addresses.begin() + count);
    // Room for the addresses under the cells.
    Grid::Style wide = style;
    const int64_t last = *std::max_element(kept.begin(), kept.end());
    wide.cell.width = std::max(wide.cell.width, text::width_of(fmt::to_string(last), fonts::tick) + 5);
    return Grid(sizes, {{0}, {Positions(sizes[0], kept, strip.run)}, {}, {0}}, wide);
  };
  int64_t count = whole_within(width / (style.cell.width + style.gap.width), 1, std::ssize(strip.addresses));
  Grid grid = holding(count);
  while (count > 1 && grid.bounds().width > width) grid = holding(--count);
  return grid;
}

void arrange_strip(Panel& strip, Grid::Style style, Size room) {
  const int64_t count = strip.tensor().numel();
  const bool shows_all = strip.addresses.empty();
  const float arcs = strip.has_hops ? arc_lane_in(room) : 0;
  Point corner = {0, strip.heading.height};
  float below = 0;
  style.wrap_width = room.width;
  style.wrap_unit = strip.wrap_unit;
  if (strip.is_large() && shows_all) {
    style = band_style(count, strip.wrap_unit, room.width, strip.band_height);
  } else if (is_annotated(style.cell)) {
    below = address_lane + arcs;
    style.gap.height = address_lane + std::max(arcs, 5.F);
    corner.y += arcs;
  }
  strip.grid = Grid({count}, style);
  const bool may_wrap = strip.fit.is_whole() && strip.fit.brevity == Brevity::Full;
  if (!shows_all && (strip.run > 1 || strip.grid.axes()[0].lines() > (may_wrap ? 3 : 1))) {
    style.wrap_width = 1e9;
    strip.grid = elided_strip(strip, style, room.width);
  }
  const Size body = count == 0 ? empty_grid : Size{strip.grid.bounds().width, strip.grid.bounds().height};
  strip.grid.move_to(corner);
  strip.box = {0, 0, std::max(std::min(strip.heading.width, room.width), body.width), corner.y + body.height + below};
}

// The axes of an excerpt, each with the step that it takes in storage.
Rulers stride_rulers(const Panel& panel) {
  Rulers rulers = rulers_of(panel.operand, panel.excerpt);
  rulers.is_terse = panel.fit.brevity != Brevity::Full;
  if (panel.leader >= 0) rulers.across.chooser = rulers.down.chooser = "";
  if (panel.fit.brevity == Brevity::Least) rulers.across.title = rulers.down.title = "";
  if (panel.kind == PanelKind::Wanted || panel.fit.brevity > Brevity::Terse) return rulers;
  const Strides strides = shown_strides(panel.operand);
  const Dims& drawn = panel.excerpt.drawn;
  const std::string word = rulers.is_terse ? "" : text::say("stride") + " ";
  if (!drawn.empty()) rulers.across.remark = word + step_text(strides[drawn.back()]);
  if (drawn.size() > 1) rulers.down.remark = word + step_text(strides[drawn[0]]);
  return rulers;
}

bool has_addresses(const Panel& panel) { return panel.kind == PanelKind::Storage && is_annotated(panel.grid.cell()); }

void draw_addresses(Canvas& canvas, const Panel& panel) {
  const Grid::Axis& axis = panel.grid.axes()[0];
  const float needed = text::width_of(fmt::to_string(panel.grid.count() - 1), fonts::tick) + 4;
  const auto every = axis.kept.is_whole() ? static_cast<int64_t>(std::ceil(needed / axis.pitch.width)) : 1;
  for (const Tile& tile : panel.grid.tiles(canvas.window())) {
    if (tile.element % axis.columns % every != 0) continue;
    canvas.label({tile.box.center().x, tile.box.bottom() + address_lane / 2 + 1}, Align::Center,
                 fmt::to_string(tile.element), fonts::tick, canvas.theme().faint);
  }
}

}  // namespace

Panel Panel::of_tensor(Operand operand, Badge badge) {
  return {.operand = std::move(operand), .badge = std::move(badge)};
}

Panel Panel::of_tensor(const Operand& operand) {
  return of_tensor(operand, operand.tensor.is_contiguous() ? Badge{text::say("contiguous"), Tone::Good}
                                                           : Badge{text::say("not contiguous"), Tone::Caution});
}

Panel Panel::of_storage(const Tensor& tensor, std::string title, const std::string& users) {
  const int64_t count = tensor.storage_numel();
  return {.kind = PanelKind::Storage,
          .operand = {std::move(title), tensor.with_layout(Layout::contiguous({count}))},
          .note = fmt::format("{} × {}, {}", count, dtype_name(tensor.dtype()), users)};
}

void Panel::arrange(float scale, float aspect, Size room) {
  // A single number, such as a loss, stays readable beside a large tensor.
  if (kind == PanelKind::Tensor && tensor().numel() == 1) scale = std::max(scale, 0.7F);
  Grid::Style style = Grid::Style::spaced(form.size_at(scale, tensor().sizes()));
  if (kind == PanelKind::Storage) return arrange_strip(*this, style, room);
  if (fit.is_whole()) {
    const float area = as_float(tensor().numel()) * style.cell.width * style.cell.height;
    style.wrap_width = std::min(room.width - 50, std::max(8.5F * style.cell.width, 2 * std::sqrt(area * aspect)));
    style.aspect = aspect;
    style.leads = tensor().numel() > 4 * most_small_cells;
  }
  grid = Grid(tensor().sizes(), excerpt, style);
  Point corner = {0, heading.height};
  float width = heading.width;
  if (!fit.is_whole()) {
    rulers = stride_rulers(*this);
    corner = corner + rulers.margin(grid);
    width = std::max(width, rulers.width(grid));
  }

  Size body = grid.count() == 0 ? empty_grid : Size{grid.bounds().width, grid.bounds().height};
  const Point first = grid.box_of(0).origin();
  for (const Lane& lane : lanes_of(*this)) {
    const float length = arrow_length(grid, lane);
    if (lane.is_across) {
      corner.y += lane.thickness;
      body.width = std::max(body.width, first.x + length + 7 + text::width_of(across_words(lane), fonts::tick));
    } else {
      corner.x += lane.thickness;
      body.height = std::max(body.height, first.y + length + (lane.axis.empty() ? 18 : 32));
    }
  }
  if (kind == PanelKind::Wanted && fit.is_whole() && fit.brevity <= Brevity::Terse) corner.y += lane_height;
  grid.move_to(corner);
  box = {0, 0, std::max(width, corner.x + body.width), corner.y + body.height};
}

void Panel::move_to(Point origin) {
  grid.move_to(grid.bounds().origin() + origin - box.origin());
  box = {origin.x, origin.y, box.width, box.height};
}

void Panel::write_text(CellLook& look, int64_t element) const {
  look.word.clear();
  if (operand.words || !shows_coordinates()) write_value(look, operand, element);
  if (look.word.empty() && shows_coordinates()) write_coordinates(look, operand, label_axes, element);
}

CellLook Panel::look_of(const Canvas& canvas, const Tile& tile, const Tint& tint) const {
  CellLook look = {.key = {id, tile.element}, .tile = tile, .form = form, .tint = tint};
  if (kind == PanelKind::Wanted) return look;
  look.is_deck = !excerpt.cards.empty();
  if (has_text(canvas, tile)) write_text(look, tile.element);
  int64_t rest = tile.element;
  for (int64_t dim = tensor().rank() - 1; dim >= 0; rest /= tensor().sizes()[dim--]) {
    if (tensor().strides()[dim] == 0 && rest % tensor().sizes()[dim] > 0) look.style = CellStyle::Repeat;
  }
  return look;
}

void draw_panel_frame(Canvas& canvas, const Panel& panel, float reveal) {
  const Theme& theme = canvas.theme();
  if (panel.is_left_out) return;
  draw_panel_heading(canvas, panel, reveal);
  if (panel.grid.count() == 0) {
    const Box box = {panel.grid.bounds().x, panel.grid.bounds().y, empty_grid.width, empty_grid.height};
    canvas.plate({.box = box, .radius = 7, .edge = theme.outline, .edge_width = 1.2F, .dashed = true});
    canvas.label(box.center(), Align::Center, text::say("no elements"), fonts::note, theme.muted);
    return;
  }
  draw_blocks(canvas, panel.grid);
  draw_gaps(canvas, panel.grid);
  add_panel_region(canvas, panel);
  if (!panel.fit.is_whole() && panel.kind != PanelKind::Storage) panel.rulers.draw(canvas, panel.grid, reveal);
  draw_arrows(canvas, panel, reveal);
  if (has_addresses(panel)) draw_addresses(canvas, panel);
}

}  // namespace stridescope::scene
