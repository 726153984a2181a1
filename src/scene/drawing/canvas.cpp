#include "scene/drawing/canvas.hpp"

#include <cmath>

namespace stridescope::scene {
namespace {

constexpr float pill_padding = 9;

float length_of(Point vector) { return std::hypot(vector.x, vector.y); }

}  // namespace

Label label_at(Point anchor, Align align, std::string words, text::Font font, Color color) {
  const float width = text::width_of(words, font);
  const float lead = align == Align::Left ? 0 : align == Align::Center ? width / 2 : width;
  return {{anchor.x - lead, anchor.y - font.size / 2, width, font.size}, std::move(words), font, color};
}

Canvas::Canvas(const View& view, KeptLayout& kept, std::optional<Key> held) : view_(view), held_(held), kept_(&kept) {
  // Text grows with a large stage, as on a projector.
  constexpr Size usual_stage = {1100, 620};
  const auto [width, height] = view.viewport;
  const float relative = std::min(width / usual_stage.width, height / usual_stage.height);
  fit_ = std::max(relative, 1.F);
  const Size sheet = {width / fit_, height / fit_};
  const Size margin = {sheet.width < 700 ? 6.F : 22.F, sheet.height < 420 ? 4.F : 16.F};
  room_ = {std::max(240.F, sheet.width - 2 * margin.width), std::max(100.F, sheet.height - 2 * margin.height)};
}

std::vector<Fit> Canvas::fits(int64_t most) const {
  if (!choices().shows_all) return fits_to_try(most);
  constexpr float finest = 1e-9F;
  const Brevity first = room_.width < 640 || room_.height < 420 ? Brevity::Terse : Brevity::Full;
  return {{finest, every_position, first}, {finest, every_position, Brevity::Bare}};
}

Fit Canvas::fit(const std::function<Size(const Fit&)>& place, int64_t most) {
  const Fit best = laid_out_once([&] {
    Fit found;
    for (const Fit& modest : fits(most)) {
      found = modest;
      const auto scale = largest_scale(
          room_,
          [&](float tried) {
            return place({tried, modest.most, modest.brevity});
          },
          modest.scale);
      found.scale = scale.value_or(modest.scale);
      if (scale) break;
    }
    set_sheet(place(found));
    return found;
  });
  place(best);
  return best;
}

void Canvas::set_sheet(Size sheet) {
  const auto [width, height] = view_.viewport;
  const float most = std::min(width / sheet.width, height / sheet.height);
  fit_ = std::max(0.01F, std::min(fit_, most));
  const Point corner = {std::round((width - sheet.width * fit_) / 2), std::round((height - sheet.height * fit_) / 2)};
  const Camera& camera = view_.camera;
  sheet_ = sheet;
  window_ = {{fit_ * camera.zoom, corner.x * camera.zoom + camera.pan.x, width},
             {fit_ * camera.zoom_down(), corner.y * camera.zoom_down() + camera.pan.y, height},
             Window().patch_side * std::max({1.F, fit_, std::sqrt(width * height) / 1200})};
}

Box Canvas::seen_sheet() const {
  const Projection& across = window_.across;
  const Projection& down = window_.down;
  return {static_cast<float>(-across.shift / across.scale), static_cast<float>(-down.shift / down.scale),
          static_cast<float>(across.length / across.scale), static_cast<float>(down.length / down.scale)};
}

Point Canvas::scaled(Point way) const {
  return {static_cast<float>(way.x * window_.across.scale), static_cast<float>(way.y * window_.down.scale)};
}

Point Canvas::on_screen(Point point) const {
  return {static_cast<float>(window_.across.on_screen(point.x)), static_cast<float>(window_.down.on_screen(point.y))};
}

Box Canvas::on_screen(const Box& box) const {
  const auto stretch_of = [](const Projection& axis, double start, double length) {
    return Stretch{axis.on_screen(start), axis.on_screen(start + length)};
  };
  return window_.box_of(stretch_of(window_.across, box.x, box.width), stretch_of(window_.down, box.y, box.height));
}

float Canvas::detail_scale() const {
  return fit_ * static_cast<float>(std::min({view_.camera.zoom, view_.camera.zoom_down(), 2.0}));
}

void Canvas::add_region(const Box& box, float aspect, std::function<Spot(Point)> spot_at) {
  regions_.push_back({box, on_screen(box), aspect, std::move(spot_at)});
}

void Canvas::light_where(Focus focus, std::function<bool(Key)> is_lit) {
  focus_ = focus;
  is_lit_ = std::move(is_lit);
}

void Canvas::plate(Plate plate, Layer layer) {
  const Box box = on_screen(plate.box);
  if (!box.overlaps(screen())) return;
  // Cut down to size, since a painter's work on dashes and stripes grows with a plate that is mostly off screen.
  const Box limit = screen().grown(200);
  const Point corner = {std::max(box.x, limit.x), std::max(box.y, limit.y)};
  plate.box = {corner.x, corner.y, std::min(box.right(), limit.right()) - corner.x,
               std::min(box.bottom(), limit.bottom()) - corner.y};
  plate.radius = std::min({plate.radius * detail_scale(), box.width / 2, box.height / 2});
  plate.edge_width *= detail_scale();
  add(plate, layer);
}

Label Canvas::placed_label(Point anchor, Align align, std::string words, text::Font font, Color color) const {
  font.size *= detail_scale();
  return label_at(on_screen(anchor), align, std::move(words), font, color);
}

float Canvas::label(Point anchor, Align align, std::string words, text::Font font, Color color, Layer layer) {
  Label label = placed_label(anchor, align, std::move(words), font, color);
  const float end = static_cast<float>((label.box.right() - window_.across.shift) / window_.across.scale);
  if (color.alpha > 0 && label.box.overlaps(screen())) add(std::move(label), layer);
  return end;
}

void Canvas::label_if_free(Point anchor, const std::string& words, text::Font font, Color color) {
  const Box box = placed_label(anchor, Align::Center, words, font, color).box.grown(1);
  const auto& marks = layers_[static_cast<size_t>(Layer::Marks)];
  const bool touches_label = std::any_of(marks.begin(), marks.end(), [&](const Shape& shape) {
    const auto* other = std::get_if<Label>(&shape);
    return other != nullptr && other->box.overlaps(box);
  });
  const bool touches_cell = std::any_of(cells_.begin(), cells_.end(),
                                        [&](const Cell& cell) { return !cell.moving && cell.box.overlaps(box); });
  if (!touches_label && !touches_cell) label(anchor, Align::Center, words, font, color);
}

float Canvas::pill_width(const std::string& words) { return text::width_of(words, fonts::badge) + 2 * pill_padding; }

float Canvas::pill(Point anchor, const std::string& words, Color ink, Color wash) {
  const Point unit = scaled({1, 1});
  const Size size = {pill_width(words) * detail_scale() / unit.x, 21 * detail_scale() / unit.y};
  const Box box = {anchor.x, anchor.y - size.height / 2, size.width, size.height};
  plate({.box = box, .radius = 11, .fill = wash});
  label(box.center(), Align::Center, words, fonts::badge, ink);
  return box.right();
}

void Canvas::line(std::vector<Point> points, Color color, float width, Layer layer, bool dashed) {
  if (color.alpha == 0 || points.size() < 2) return;
  for (Point& point : points) point = on_screen(point);
  const float span = length_of(points.back() - points.front());
  const bool is_far_larger_than_screen = span > 4 * (view_.viewport.width + view_.viewport.height);
  add(Line{std::move(points), color, width * detail_scale(), dashed && !is_far_larger_than_screen}, layer);
}

void Canvas::arrow(std::vector<Point> points, Color color, float width, Layer layer) {
  for (Point& point : points) point = on_screen(point);
  const float head = (4.5F + 2.2F * width) * detail_scale();
  const Point tip = points.back();
  while (points.size() > 1 && length_of(tip - points.back()) < head) points.pop_back();
  const float distance = length_of(tip - points.back());
  if (color.alpha == 0 || distance < head / 2) return;

  const Point along = (tip - points.back()) * (head / distance);
  const Point side = Point{-along.y, along.x} * 0.48F;
  points.push_back(tip - along * 0.9F);
  add(Line{std::move(points), color, width * detail_scale()}, layer);
  add(Polygon{{tip, tip - along + side, tip - along - side}, color}, layer);
}

void Canvas::button(const Box& box, std::string words, Choices choices) {
  const Box shown = on_screen(box);
  if (screen().contains(shown.center())) buttons_.push_back({shown, std::move(words), std::move(choices)});
}

DisplayList Canvas::finish() {
  DisplayList list{.cells = std::move(cells_), .grips = std::move(grips_), .buttons = std::move(buttons_)};
  for (std::vector<Shape>& layer : layers_) std::move(layer.begin(), layer.end(), std::back_inserter(list.shapes));
  return list;
}

}  // namespace stridescope::scene
