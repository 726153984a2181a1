#include "export/coverage.hpp"

#include <cmath>
#include <utility>

namespace stridescope::exporting {
namespace {

using scene::Point;

Point normal_between(Point from, Point to) {
  const Point along = to - from;
  return Point{along.y, -along.x} * (1 / std::hypot(along.x, along.y));
}

// Where the sides of two pieces meet, for a line that is two units wide. A sharp turn is cut short.
Point join_of(Point normal_before, Point normal_after) {
  const Point middle = (normal_before + normal_after) * 0.5F;
  return middle * (1 / std::max(middle.x * middle.x + middle.y * middle.y, 0.25F));
}

}  // namespace

Coverage::Coverage(int width, int height)
    : width_(width),
      height_(height),
      changes_(static_cast<size_t>(width + 1) * static_cast<size_t>(height)),
      touched_(static_cast<size_t>(height), Columns{.first = width}),
      top_(height) {}

void Coverage::add_polygon(std::span<const Point> corners) {
  for (const Point corner : corners) {
    if (!std::isfinite(corner.x + corner.y)) return;
  }
  for (size_t i = 0; i < corners.size(); ++i) add_edge(corners[i], corners[(i + 1) % corners.size()]);
}

void Coverage::add_stroke(std::span<const Point> path, float width, bool is_closed) {
  std::vector<Point> points;
  for (const Point point : path) {
    const Point step = points.empty() ? Point{1, 1} : point - points.back();
    if (std::abs(step.x) + std::abs(step.y) > 1e-3F) points.push_back(point);
  }
  const size_t count = points.size();
  if (count < 2) return;

  std::vector<Point> normals(count);  // Of the piece that leaves each point.
  for (size_t i = 0; i + 1 < count; ++i) normals[i] = normal_between(points[i], points[i + 1]);
  normals.back() = is_closed ? normal_between(points.back(), points.front()) : normals[count - 2];

  // Out along one side, and back along the other.
  std::vector<Point> sides(2 * count);
  for (size_t i = 0; i < count; ++i) {
    const Point before = i > 0 ? normals[i - 1] : is_closed ? normals.back() : normals.front();
    const Point offset = join_of(before, normals[i]) * (width / 2);
    sides[i] = points[i] + offset;
    sides[2 * count - 1 - i] = points[i] - offset;
  }
  if (!is_closed) return add_polygon(sides);
  add_polygon(std::span(sides).first(count));
  add_polygon(std::span(sides).last(count));
}

void Coverage::add_edge(Point from, Point to) {
  const float direction = from.y < to.y ? 1 : -1;
  if (direction < 0) std::swap(from, to);
  const float top = std::max(from.y, 0.0F);
  const float bottom = std::min(to.y, static_cast<float>(height_));
  if (bottom - top < 1e-5F) return;

  // In doubles, since a close camera puts the ends of an edge millions of pixels away.
  const double slope = (double{to.x} - from.x) / (double{to.y} - from.y);
  const auto x_at = [&](float y) { return static_cast<float>(from.x + slope * (double{y} - from.y)); };
  const int first_row = static_cast<int>(top);
  const int end_row = static_cast<int>(std::ceil(bottom));
  top_ = std::min(top_, first_row);
  bottom_ = std::max(bottom_, end_row);
  for (int row = first_row; row < end_row; ++row) {
    const float enters = std::max(top, static_cast<float>(row));
    const float leaves = std::min(bottom, static_cast<float>(row + 1));
    const float a = x_at(enters), b = x_at(leaves);
    add_crossing(row, std::min(a, b), std::max(a, b), (leaves - enters) * direction);
  }
}

// An edge drops by `drop` within one row, while it runs between `left` and `right`.
void Coverage::add_crossing(int row, float left, float right, float drop) {
  float* changes = changes_in(row);
  const int first = pixel_within(left, width_ - 1);
  const int last = pixel_within(right, width_ - 1);
  for (int column = first; column <= last; ++column) {
    const auto start = static_cast<float>(column);
    const float from = column == first ? left : start;
    const float to = column == last ? right : start + 1;
    const float part = first == last ? drop : drop * (to - from) / (right - left);
    // The piece covers its own pixel only as far as that lies to its right.
    const float missed = std::clamp((from + to) / 2 - start, 0.0F, 1.0F);
    changes[column] += part * (1 - missed);
    changes[column + 1] += part * missed;
  }
  Columns& columns = touched_[static_cast<size_t>(row)];
  columns = {std::min(columns.first, first), std::max(columns.last, last + 1)};
}

void Coverage::paint(Image& image, scene::Color color) {
  const Pixel ink = pixel_of(color);
  const auto opacity = static_cast<float>(color.alpha);
  for (int row = top_; row < bottom_; ++row) {
    float* changes = changes_in(row);
    Pixel* pixels = image.row(row);
    const Columns columns = std::exchange(touched_[static_cast<size_t>(row)], {.first = width_});
    float covered = 0;
    uint32_t alpha = 0;
    for (int column = columns.first; column <= columns.last && column < width_; ++column) {
      if (changes[column] != 0) {
        covered += changes[column];
        changes[column] = 0;
        alpha = static_cast<uint32_t>(std::lrint(std::min(std::abs(covered), 1.0F) * opacity));
      }
      if (alpha != 0) pixels[column] = alpha == 255 ? ink : blended(pixels[column], ink, alpha);
    }
    changes[width_] = 0;
  }
  top_ = height_;
  bottom_ = 0;
}

}  // namespace stridescope::exporting
