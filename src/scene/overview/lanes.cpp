#include "scene/overview/lanes.hpp"

#include <cmath>

#include "scene/overview/locator.hpp"

namespace stridescope::scene {
namespace {

// On screen, in patches: the thinnest bar, and the pitch over which the gaps between cells open.
constexpr double thinnest_bar = 0.18;
constexpr double gaps_open_from = 1.25;
constexpr double gaps_open_by = 1.5;
constexpr double gap_share = 0.11;

// A block as the screen shows it.
class BlockView {
 public:
  BlockView(const Window& window, const Block& block)
      : window_(window), block_(block), times_(block.time_scale(window)), lanes_(block.lane_scale(window)) {
    // Doubling keeps the lanes that were shown before the zoom.
    while (step_ < block.lanes.size() && as_double(step_) * lanes_.pitch < thinnest_bar * window.patch_side) step_ *= 2;
  }

  double cell_patches() const { return std::min(times_.pitch, lanes_.pitch) / window_.patch_side; }
  bool has_cells() const { return cell_patches() >= 1; }
  Interval seen_times() const { return times_.seen_in(length(block_.in_rows)).within(block_.times); }

  // Each lane on screen, with the thinner ones that it stands for.
  std::vector<Interval> seen_lanes() const {
    const Interval seen = lanes_.seen_in(length(!block_.in_rows)).within(block_.lanes);
    std::vector<Interval> groups;
    for (int64_t lane = seen.first - (seen.first - block_.lanes.first) % step_; lane < seen.end; lane += step_)
      groups.push_back({lane, std::min(lane + step_, block_.lanes.end)});
    return groups;
  }

  Box box_of(Interval times, Interval lanes) const {
    const Stretch along = time_stretch(times);
    const Stretch aside = lane_stretch(lanes);
    return block_.in_rows ? window_.box_of(along, aside) : window_.box_of(aside, along);
  }

  // In the order of time first and lane second, so that two views of one bar give matching corners.
  std::array<Pan, 4> corners_of(Interval times, Interval lanes) const {
    const Stretch along = time_stretch(times);
    const Stretch aside = lane_stretch(lanes);
    const auto corner = [&](double time, double lane) { return block_.in_rows ? Pan(time, lane) : Pan(lane, time); };
    return {corner(along.start, aside.start), corner(along.end, aside.start), corner(along.end, aside.end),
            corner(along.start, aside.end)};
  }

  Tile tile_of(Slot slot) const {
    return {.shown = box_of({slot.time, slot.time + 1}, {slot.sequence, slot.sequence + 1})};
  }

 private:
  double length(bool is_across) const { return is_across ? window_.across.length : window_.down.length; }

  static Stretch narrowed(const IndexScale& scale, Interval items, double patches) {
    const double openness = (patches - gaps_open_from) / (gaps_open_by - gaps_open_from);
    const double margin = scale.pitch * gap_share / 2 * std::clamp(openness, 0.0, 1.0);
    return {scale.start_of(items.first) + margin, scale.start_of(items.end) - margin};
  }
  Stretch time_stretch(Interval times) const { return narrowed(times_, times, cell_patches()); }
  Stretch lane_stretch(Interval lanes) const { return narrowed(lanes_, lanes, lanes_.pitch / window_.patch_side); }

  Window window_;
  const Block& block_;
  IndexScale times_, lanes_;
  int64_t step_ = 1;
};

// A bar that changes from a row to a column turns over like a card.
void draw_flying_bar(Canvas& canvas, const std::array<Pan, 4>& from, const std::array<Pan, 4>& to, float progress,
                     Key key, Color color) {
  const double share = eased(progress);
  std::vector<Point> corners;
  corners.reserve(from.size());
  for (size_t i = 0; i < from.size(); ++i) {
    corners.push_back({static_cast<float>(std::lerp(from[i].x, to[i].x, share)),
                       static_cast<float>(std::lerp(from[i].y, to[i].y, share))});
  }
  Box bounds = {corners[0].x, corners[0].y};
  for (const Point corner : corners) bounds = bounds.joined({corner.x, corner.y});
  const Box screen = canvas.screen();
  if (!bounds.overlaps(screen) || bounds.width + bounds.height > 8 * (screen.width + screen.height)) return;

  const Point along = corners[1] - corners[0];
  const Point aside = corners[3] - corners[0];
  if (along.x * along.y == 0 && aside.x * aside.y == 0) {
    canvas.add(Plate{.box = bounds, .fill = color}, Layer::Flying);
  } else {
    if (along.x * aside.y < along.y * aside.x) std::reverse(corners.begin(), corners.end());
    canvas.add(Polygon{std::move(corners), color}, Layer::Flying);
  }
  canvas.add(Cell{.key = key, .box = bounds, .moving = true});
}

CellLook lane_look(const Canvas& canvas, const Lanes& lanes, const Tile& tile, Slot slot) {
  CellLook look = has_text(canvas, tile) ? lanes.look(lanes.key(slot), tile, slot) : CellLook{.key = lanes.key(slot)};
  look.tile = tile;
  return look;
}

void draw_resting_lane(Canvas& canvas, const BlockView& view, const Lanes& lanes, Interval times, Interval group,
                       float strength) {
  const Tint tint = lanes.tint(group.first);
  if (!view.has_cells()) {
    const Box box = view.box_of(times, group);
    canvas.add(Plate{.box = box, .fill = patch_color(canvas.theme(), tint, strength)}, Layer::Resting);
    canvas.add(Cell{.key = lanes.key({times.first, group.first}), .box = box});
    return;
  }
  for (Slot slot = {times.first, group.first}; slot.time < times.end; ++slot.time) {
    CellLook look = lane_look(canvas, lanes, view.tile_of(slot), slot);
    look.tint = tint;
    look.strength = strength;
    draw_cell(canvas, look);
  }
}

}  // namespace

IndexScale Block::scale_of(const Window& window, Interval items, bool is_across) const {
  const Projection& axis = is_across ? window.across : window.down;
  const double pitch = (is_across ? box.width : box.height) * axis.scale / as_double(items.size());
  return {axis.on_screen(is_across ? box.x : box.y) - as_double(items.first) * pitch, pitch, items.end};
}

Box Block::shown_box(const Window& window, Slot slot) const { return *BlockView(window, *this).tile_of(slot).shown; }

void draw_lanes(Canvas& canvas, const Block& block, Interval times, const Lanes& lanes, const LaneMotion& motion) {
  const BlockView view(canvas.window(), block);
  const Interval seen = view.seen_times().within(times);
  if (seen.size() == 0) return;
  const BlockView source(canvas.window(), motion.source != nullptr ? *motion.source : block);
  for (const Interval group : view.seen_lanes()) {
    const int64_t lane = group.first;
    const Interval span = lanes.span(lane).within(seen);
    if (span.size() == 0) continue;
    const auto [arrival, strength] = motion.state ? motion.state(lane) : LaneState();
    const bool flies = motion.source != nullptr && arrival < 1;
    if (arrival <= 0 || flies) {
      canvas.add(Plate{.box = view.box_of(span, group), .fill = vacancy_color(canvas.theme())}, Layer::Back);
    } else {
      draw_resting_lane(canvas, view, lanes, span, group, strength * mix(0.2F, 1, arrival));
    }
    if (arrival <= 0 || !flies) continue;
    const Slot start = motion.source_of ? motion.source_of({span.first, lane}) : Slot{span.first, lane};
    draw_flying_bar(
        canvas,
        source.corners_of({start.time, start.time + span.size()}, {start.sequence, start.sequence + group.size()}),
        view.corners_of(span, group), arrival, lanes.key({span.first, lane}),
        patch_color(canvas.theme(), lanes.tint(lane), 1));
  }
}

void draw_lane_padding(Canvas& canvas, const Block& block, const Lanes& lanes, float opacity) {
  if (opacity <= 0) return;
  const Theme& theme = canvas.theme();
  const BlockView view(canvas.window(), block);
  // One hatched sheet behind the bars gives way to hatched cells.
  const float closeness = between(static_cast<float>(view.cell_patches()), 1.6F, 2.4F);
  if (closeness < 1) {
    const float share = opacity * (1 - closeness);
    canvas.plate(
        {.box = block.box, .edge = faded(theme.rule, share), .edge_width = 1, .hatch = faded(theme.rule, share)});
  }
  if (closeness <= 0) return;
  const Interval seen = view.seen_times();
  for (const Interval group : view.seen_lanes()) {
    const Interval span = lanes.span(group.first);
    for (Slot slot = {seen.first, group.first}; slot.time < seen.end; ++slot.time) {
      if (span.holds(slot.time)) continue;
      CellLook look = lane_look(canvas, lanes, view.tile_of(slot), slot);
      look.style = CellStyle::Padding;
      look.strength = opacity * closeness;
      draw_cell(canvas, look);
    }
  }
}

void add_block_region(Canvas& canvas, const Block& block, const Lanes& lanes, const BlockNames& names) {
  const Window window = canvas.window();
  const auto spot_at = [window, block, names, span = lanes.span, key = lanes.key](Point point) {
    const IndexAxis times = {block.time_scale(window), names.time, block.times.first};
    const IndexAxis lines = {block.lane_scale(window), names.lane, block.lanes.first};
    const Slot slot = {std::max(block.times.first, times.scale.nearest(block.in_rows ? point.x : point.y)),
                       std::max(block.lanes.first, lines.scale.nearest(block.in_rows ? point.y : point.x))};
    return Spot{.words = names.title,
                .across = block.in_rows ? times : lines,
                .down = block.in_rows ? lines : times,
                .key = span(slot.sequence).holds(slot.time) ? std::optional(key(slot)) : std::nullopt};
  };
  canvas.add_region(block.box, 1.1F, spot_at);
  if (lanes.lit && block.times.holds(lanes.lit->time) && block.lanes.holds(lanes.lit->sequence))
    draw_marker(canvas, lanes.key(*lanes.lit), block.shown_box(window, *lanes.lit));
}

}  // namespace stridescope::scene
