#include "scene/canvas.hpp"

#include <cmath>

namespace stridescope::scene {
namespace {

constexpr float pill_padding = 9;

float length_of(Point vector) { return std::hypot(vector.x, vector.y); }

}  // namespace

Canvas::Canvas(const View& view) : view_(view) {
  // Text grows with a large stage, as on a projector, and gives way only a little on a small one.
  constexpr Size usual_stage = {1100, 620};
  const auto [width, height] = view.viewport;
  const float relative = std::min(width / usual_stage.width, height / usual_stage.height);
  fit_ = relative > 1 ? relative : std::clamp(relative * 1.25F, 0.9F, 1.F);
  const float margin = width < 600 ? 8 : 22;
  room_ = {std::max(240.F, width / fit_ - 2 * margin), std::max(160.F, height / fit_ - 1.5F * margin)};
}

bool Canvas::widen_room_for(float scale, float cell_count) {
  constexpr int most_widenings = 12;
  const float wanted = std::min(0.36F, 1.5F / std::sqrt(cell_count));
  // A long thin tensor has small cells however much room there is, so for cells that do fit it gives way only a little.
  if (scale >= wanted || widenings_ >= (scale > 0 ? 2 : most_widenings)) return false;
  ++widenings_;
  room_ = {room_.width * 1.15F, room_.height * 1.15F};
  return true;
}

void Canvas::fit_sheet(int64_t cell_count, CellForm& form, const std::function<Size(float)>& place) {
  float scale = 0;
  do {
    scale = largest_scale(room_, place).value_or(0);
  } while (widen_room_for(scale, as_float(cell_count)));
  scale = std::max(scale, 1e-9F);
  const auto place_stretched = [&](float stretch) {
    form.stretch = stretch;
    return place(scale);
  };
  set_sheet(place_stretched(largest_scale(room_, place_stretched, 1, useful_stretch(form, scale)).value_or(1)));
}

void Canvas::set_sheet(Size sheet) {
  const auto [width, height] = view_.viewport;
  const float most = 0.98F * std::min(width / sheet.width, height / sheet.height);
  fit_ = std::max(0.01F, std::min(fit_, most));
  const Point corner = {std::round((width - sheet.width * fit_) / 2), std::round((height - sheet.height * fit_) / 2)};
  scale_ = fit_ * view_.camera.zoom;
  shift_ = corner * view_.camera.zoom + view_.camera.pan;
}

Window Canvas::window() const {
  return {{-shift_.x / scale_, -shift_.y / scale_, view_.viewport.width / scale_, view_.viewport.height / scale_},
          scale_};
}

Box Canvas::on_screen(const Box& box) const {
  const Point corner = on_screen(box.origin());
  return {corner.x, corner.y, box.width * scale_, box.height * scale_};
}

float Canvas::detail_scale() const { return fit_ * std::min(view_.camera.zoom, 2.F); }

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
  const float width = text::width_of(words, font);
  const float lead = align == Align::Left ? 0 : align == Align::Center ? width / 2 : width;
  const Point at = on_screen(anchor);
  return {{at.x - lead, at.y - font.size / 2, width, font.size}, std::move(words), font, color};
}

float Canvas::label(Point anchor, Align align, std::string words, text::Font font, Color color, Layer layer) {
  Label label = placed_label(anchor, align, std::move(words), font, color);
  const float end = (label.box.right() - shift_.x) / scale_;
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
  const float shrink = detail_scale() / scale_;
  const Box box = {anchor.x, anchor.y - 10.5F * shrink, pill_width(words) * shrink, 21 * shrink};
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
  const float head = (4.5F + 2.2F * width) * detail_scale() / scale_;
  const Point tip = points.back();
  while (points.size() > 1 && length_of(tip - points.back()) < head) points.pop_back();
  const float distance = length_of(tip - points.back());
  if (color.alpha == 0 || distance < head / 2) return;

  const Point along = (tip - points.back()) * (head / distance);
  const Point side = Point{-along.y, along.x} * 0.48F;
  points.push_back(tip - along * 0.9F);
  line(std::move(points), color, width, layer);
  add(Polygon{{on_screen(tip), on_screen(tip - along + side), on_screen(tip - along - side)}, color}, layer);
}

DisplayList Canvas::finish() {
  DisplayList list{.cells = std::move(cells_), .grips = std::move(grips_)};
  for (std::vector<Shape>& layer : layers_) std::move(layer.begin(), layer.end(), std::back_inserter(list.shapes));
  return list;
}

}  // namespace stridescope::scene
