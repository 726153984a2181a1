#include "ui/painter.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace stridescope::ui {
namespace {

constexpr float capital_height = 0.73F;  // In ems, for both of our typefaces.

float screen_density() { return ImGui::GetIO().DisplayFramebufferScale.x; }

float on_pixel(float place) { return std::round(place * screen_density()) / screen_density(); }

Box on_pixels(const Box& box) {
  const Point corner = {on_pixel(box.x), on_pixel(box.y)};
  return {corner.x, corner.y, on_pixel(box.right()) - corner.x, on_pixel(box.bottom()) - corner.y};
}

ImDrawList& draw_list() {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list._FringeScale = 1 / screen_density();  // Edges are smoothed over one pixel, not one unit.
  return list;
}

Box visible_area() {
  const ImVec2 low = draw_list().GetClipRectMin();
  const ImVec2 high = draw_list().GetClipRectMax();
  return {low.x, low.y, high.x - low.x, high.y - low.y};
}

// Clockwise. Points that coincide, as where a pill's corners meet, would leave gaps in a stroke.
std::vector<Point> rounded_outline(const Box& box, float radius) {
  radius = std::clamp(radius, 0.0F, std::max(std::min(box.width, box.height) / 2, 0.0F));
  const int pieces = std::min(static_cast<int>(std::ceil(2 * std::sqrt(radius * screen_density()))), 24);
  const Box centers = box.grown(-radius);
  const std::array<Point, 4> corners = {{{centers.right(), centers.bottom()},
                                         {centers.x, centers.bottom()},
                                         centers.origin(),
                                         {centers.right(), centers.y}}};
  std::vector<Point> points;
  const auto is_near = [](Point a, Point b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y) < 0.01F; };
  float quarter = 0;
  for (const Point corner : corners) {
    for (int piece = 0; piece <= pieces; ++piece) {
      const float turn = quarter + static_cast<float>(piece) / static_cast<float>(std::max(pieces, 1));
      const float angle = turn * std::numbers::pi_v<float> / 2;
      const Point point = corner + Point{std::cos(angle), std::sin(angle)} * radius;
      if (points.empty() || !(is_near(point, points.back()) || is_near(point, points.front()))) points.push_back(point);
    }
    ++quarter;
  }
  return points;
}

void fill_convex(std::span<const Point> points, Color color) {
  ImDrawList& list = draw_list();
  for (const Point point : points) list.PathLineTo(to_imgui(point));
  list.PathFillConvex(to_imgui(color));
}

void stroke_path(std::span<const Point> points, Color color, float width, bool is_closed = false) {
  ImDrawList& list = draw_list();
  for (const Point point : points) list.PathLineTo(to_imgui(point));
  // Dear ImGui draws nothing thinner than one unit.
  list.PathStroke(to_imgui(thinned(color, std::min(width, 1.0F))), is_closed ? ImDrawFlags_Closed : 0, width);
}

float length_of(std::span<const Point> points) {
  float length = 0;
  for (size_t i = 1; i < points.size(); ++i) {
    length += std::hypot(points[i].x - points[i - 1].x, points[i].y - points[i - 1].y);
  }
  return length;
}

// The dashes are stretched to a whole number, so that an outline has no seam.
void stroke_dashed(std::span<const Point> points, Color color, float width) {
  const float length = length_of(points);
  if (!(length > 0)) return;
  const float count = std::clamp(std::round(length / std::max(7.0F, 5 * width)), 1.0F, 2000.0F);
  const float half_period = length / count / 2;
  std::vector<Point> dash = {points.front()};
  bool is_inked = true;
  float to_go = half_period;
  for (size_t i = 1; i < points.size(); ++i) {
    const float span = length_of(points.subspan(i - 1, 2));
    while (to_go < span) {
      const Point turn = points[i - 1] + (points[i] - points[i - 1]) * (to_go / span);
      dash.push_back(turn);
      if (is_inked) stroke_path(dash, color, width);
      dash = {turn};
      is_inked = !is_inked;
      to_go += half_period;
    }
    to_go -= span;
    dash.push_back(points[i]);
  }
  if (is_inked) stroke_path(dash, color, width);
}

// Each stripe is a line x + y = level, from where it enters the convex outline to where it leaves.
void hatch_outline(std::span<const Point> outline, const Box& box, Color color) {
  const float spacing = std::clamp(std::min(box.width, box.height) / 4.5F, 5.0F, 11.0F);
  const Box visible = visible_area();
  const float start = box.x + box.y + spacing / 2;
  const float first = start + spacing * std::max(0.0F, std::floor((visible.x + visible.y - start) / spacing));
  const float last = std::min(box.right() + box.bottom(), visible.right() + visible.bottom());
  const int count = static_cast<int>(std::clamp((last - first) / spacing + 1, 0.0F, 2000.0F));
  for (int stripe = 0; stripe < count; ++stripe) {
    const float level = first + spacing * static_cast<float>(stripe);
    std::vector<Point> ends;
    Point from = outline.back();
    for (const Point to : outline) {
      const float before = from.x + from.y - level;
      const float after = to.x + to.y - level;
      if ((before < 0) != (after < 0)) ends.push_back(from + (to - from) * (before / (before - after)));
      from = to;
    }
    if (ends.size() == 2) stroke_path(ends, color, spacing / 6);
  }
}

// A frame's shapes, from the viewport's units to the window's.
scene::Plate shifted(scene::Plate plate, Point by) {
  plate.box = plate.box.moved(by);
  return plate;
}

scene::Label shifted(scene::Label label, Point by) {
  label.box = label.box.moved(by);
  return label;
}

template <typename Path>
Path shifted(Path path, Point by) {
  for (Point& point : path.points) point = point + by;
  return path;
}

}  // namespace

void Painter::fill(const Box& box, Color color, float radius) const {
  draw(scene::Plate{.box = box, .radius = radius, .fill = color});
}

void Painter::draw(const scene::Plate& plate) const {
  if (!plate.box.grown(plate.edge_width).overlaps(visible_area())) return;
  const bool has_edge = plate.edge.alpha > 0 && plate.edge_width > 0;
  const float half_edge = has_edge ? plate.edge_width / 2 : 0;
  const Box box = on_pixels(plate.box.grown(half_edge)).grown(-half_edge);
  if (plate.radius < 0.5F && !has_edge && plate.hatch.alpha == 0) {
    // Not smoothed, so that the tiles of an overview meet without seams.
    draw_list().AddRectFilled({box.x, box.y}, {box.right(), box.bottom()}, to_imgui(plate.fill));
    return;
  }
  std::vector<Point> outline = rounded_outline(box, plate.radius);
  if (plate.fill.alpha > 0) fill_convex(outline, plate.fill);
  if (plate.hatch.alpha > 0) hatch_outline(outline, box, plate.hatch);
  if (has_edge && plate.dashed) {
    outline.push_back(outline.front());
    stroke_dashed(outline, plate.edge, plate.edge_width);
  } else if (has_edge) {
    stroke_path(outline, plate.edge, plate.edge_width, true);
  }
}

void Painter::draw(const scene::Label& label) const {
  if (label.box.grown(label.font.size).overlaps(visible_area())) {
    centered_text(label.box, label.text, label.font, label.color);
  }
}

void Painter::draw(const scene::Line& line) const {
  line.dashed ? stroke_dashed(line.points, line.color, line.width) : stroke_path(line.points, line.color, line.width);
}

void Painter::draw(const scene::Polygon& polygon) const { fill_convex(polygon.points, polygon.color); }

void Painter::draw(const scene::DisplayList& list, const Box& viewport) const {
  ImGui::PushClipRect(to_imgui(viewport.origin()), {viewport.right(), viewport.bottom()}, true);
  for (const scene::Shape& shape : list.shapes) {
    std::visit([&](const auto& known) { draw(shifted(known, viewport.origin())); }, shape);
  }
  ImGui::PopClipRect();
}

float Painter::text(Point start, std::string_view utf8, Font font, Color color) const {
  ImDrawList& list = draw_list();
  Point pen = {start.x, on_pixel(start.y + font.size * capital_height / 2)};
  while (!utf8.empty()) {
    const Glyph glyph = fonts_.glyph(take_character(utf8), font, screen_density());
    if (glyph.is_visible) {
      list.PrimReserve(6, 4);
      list.PrimRectUV(to_imgui(pen + from_imgui(glyph.low)), to_imgui(pen + from_imgui(glyph.high)), glyph.texture_low,
                      glyph.texture_high, to_imgui(glyph.has_own_colors ? Color{255, 255, 255, color.alpha} : color));
    }
    pen.x += glyph.advance;
  }
  return pen.x - start.x;
}

void Painter::centered_text(const Box& box, std::string_view utf8, Font font, Color color) const {
  text(box.center() - Point{width_of(utf8, font) / 2, 0}, utf8, font, color);
}

float Painter::width_of(std::string_view utf8, Font font) const {
  float width = 0;
  while (!utf8.empty()) width += fonts_.glyph(take_character(utf8), font, screen_density()).advance;
  return width;
}

}  // namespace stridescope::ui
