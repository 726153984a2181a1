#include "scene/views/axis_map.hpp"

#include "scene/drawing/notation.hpp"
#include "scene/figures/axis_chips.hpp"
#include "text/message.hpp"

namespace stridescope::scene {
namespace {

constexpr float chip_gap = 6;

struct MapMeasures {
  float chip_height, wire_height, op_height;

  static MapMeasures at(Brevity brevity) {
    return brevity == Brevity::Full ? MapMeasures{42, 46, 28} : MapMeasures{33, 20, 0};
  }
};

}  // namespace

AxisMap::AxisMap(const std::string& op, const Operand& input, const Operand& view, AxisRelation relation)
    : op_(op_words(op)), relation_(std::move(relation)) {
  const auto chips_of = [&](const Operand& operand) {
    std::vector<Chip> chips;
    for (const int64_t stride : shown_strides(operand)) {
      const int64_t axis = std::ssize(chips);
      const bool is_named = !axis_label(operand, axis).starts_with("dim ");
      const std::string name = is_named ? axis_label(operand, axis) : "";
      chips.push_back({operand.tensor.sizes()[axis], stride, name});
      has_names_ = has_names_ || is_named;
      for (const int64_t number : {chips.back().size, stride}) {
        chip_width_ = std::max(chip_width_, text::width_of(fmt::to_string(number), fonts::strong) + 12);
      }
    }
    return chips;
  };
  for (const std::string& legend : {text::say("size"), text::say("stride")}) {
    legend_width_ = std::max(legend_width_, text::width_of(legend, fonts::note) + 9);
  }
  before_ = chips_of(input);
  after_ = chips_of(view);
  for (std::vector<Chip>* row : {&before_, &after_}) {
    float left = 0;
    for (Chip& chip : *row) {
      chip.left = left;
      chip.width = std::max(chip_width_, text::width_of(chip.name, fonts::tick) + 4);
      left += chip.width + chip_gap;
    }
  }
}

float AxisMap::row_width(const std::vector<Chip>& chips) {
  return chips.empty() ? 0 : chips.back().left + chips.back().width;
}

Size AxisMap::size(Brevity brevity) const {
  const auto [chip_height, wire_height, op_height] = MapMeasures::at(brevity);
  const float chips = std::max({row_width(before_), row_width(after_), chip_width_});
  const float title = brevity == Brevity::Full ? text::width_of(op_, fonts::strong) : 0;
  return {legend_width_ + std::max(chips, title), op_height + 2 * (chip_height + name_height()) + wire_height};
}

Box AxisMap::chip_box(const Box& box, Brevity brevity, bool is_result, int64_t dim) const {
  const auto [chip_height, wire_height, op_height] = MapMeasures::at(brevity);
  const std::vector<Chip>& row = is_result ? after_ : before_;
  const float left = (box.x + legend_width_ + box.right() - row_width(row)) / 2;
  return {row.empty() ? left : left + row[dim].left + (row[dim].width - chip_width_) / 2,
          box.y + op_height + name_height() + (is_result ? chip_height + wire_height : 0), chip_width_, chip_height};
}

void AxisMap::draw_chip(Canvas& canvas, const Box& box, const Chip& chip, bool is_changed, float opacity, Layer layer) {
  const Theme& theme = canvas.theme();
  const Tint tint = is_changed ? Tint{theme.accent_wash, theme.accent} : theme.plain;
  canvas.plate({.box = box,
                .radius = 7,
                .fill = faded(tint.fill, opacity),
                .edge = faded(tint.edge, opacity),
                .edge_width = 1.2F},
               layer);
  const Point half = {0, box.height * 0.215F};
  canvas.label(box.center() - half, Align::Center, fmt::to_string(chip.size), fonts::fact, faded(theme.ink, opacity),
               layer);
  canvas.label(box.center() + half, Align::Center, fmt::to_string(chip.stride), fonts::strong,
               faded(theme.accent, opacity), layer);
}

void AxisMap::draw(Canvas& canvas, const Box& box, Brevity brevity, float progress) const {
  const Theme& theme = canvas.theme();
  if (brevity == Brevity::Full)
    canvas.label({(box.x + legend_width_ + box.right()) / 2, box.y + 11}, Align::Center, op_, fonts::strong,
                 theme.muted);
  for (const bool is_result : {false, true}) {
    const float y = chip_box(box, brevity, is_result, 0).center().y;
    const float x = box.x + legend_width_ - 8;
    canvas.label({x, y - 9}, Align::Right, text::say("size"), fonts::note, theme.muted);
    canvas.label({x, y + 9}, Align::Right, text::say("stride"), fonts::note, theme.muted);
    const std::vector<Chip>& chips = is_result ? after_ : before_;
    for (int64_t dim = 0; has_names_ && dim < std::ssize(chips); ++dim) {
      const Box chip = chip_box(box, brevity, is_result, dim);
      if (chips[dim].name.empty()) continue;
      canvas.label({chip.center().x, is_result ? chip.bottom() + 10 : chip.y - 9}, Align::Center, chips[dim].name,
                   fonts::tick, faded(theme.ink, is_result ? between(progress, 0.8F, 1) : 1));
    }
    if (chips.empty()) {
      canvas.label({(x + 8 + box.right()) / 2, y}, Align::Center, "( )", fonts::fact, theme.muted);
    }
  }
  const auto is_untouched = [&](const AxisLink& link) {
    const bool is_moved = relation_.kind == ViewKind::Reordered && link.from != link.to;
    return before_[link.from].size == after_[link.to].size && before_[link.from].stride == after_[link.to].stride &&
           !is_moved;
  };

  // Landed chips take their new numbers during the last part of the motion.
  const float slide = eased(between(progress, 0, 0.8F));
  const float settle = between(progress, 0.8F, 1);
  for (int64_t dim = 0; dim < std::ssize(before_); ++dim) {
    draw_chip(canvas, chip_box(box, brevity, false, dim), before_[dim], false, 1, Layer::Marks);
  }
  for (const AxisLink& link : relation_.links) {
    const Box from = chip_box(box, brevity, false, link.from);
    const Box to = chip_box(box, brevity, true, link.to);
    const Curve wire = Curve::downwards({from.center().x, from.bottom()}, {to.center().x, to.y});
    canvas.line(wire.points(), is_untouched(link) ? theme.outline : theme.accent, 1.6F);
    if (progress > 0 && settle < 1) {
      const Point corner = Curve::downwards(from.origin(), to.origin()).at(slide);
      draw_chip(canvas, from.moved(corner - from.origin()), before_[link.from], !is_untouched(link), 1 - settle,
                Layer::Flying);
    }
  }
  for (int64_t dim = 0; dim < std::ssize(after_); ++dim) {
    const Dims sources = relation_.sources_of(dim);
    const Box place = chip_box(box, brevity, true, dim);
    canvas.add(Grip{.kind = Grip::Kind::Axis,
                    .index = dim,
                    .box = canvas.on_screen(place),
                    .pitch = canvas.scaled({(row_width(after_) + chip_gap) / as_float(std::ssize(after_)), 0})});
    if (progress <= 0.8F) {
      canvas.plate({.box = place, .radius = 7, .edge = theme.outline, .edge_width = 1.2F, .dashed = true});
    } else {
      draw_chip(canvas, place, after_[dim], sources.size() != 1 || !is_untouched({sources[0], dim}), 1, Layer::Marks);
    }
  }
}

}  // namespace stridescope::scene
