#pragma once

#include <algorithm>
#include <cstdint>

namespace stridescope::scene {

inline float as_float(int64_t count) { return static_cast<float>(count); }

struct Point {
  float x = 0, y = 0;
  bool operator==(const Point&) const = default;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, float factor) { return {a.x * factor, a.y * factor}; }

struct Size {
  float width = 0, height = 0;
  bool operator==(const Size&) const = default;
};

struct Box {
  float x = 0, y = 0, width = 0, height = 0;

  float right() const { return x + width; }
  float bottom() const { return y + height; }
  Point origin() const { return {x, y}; }
  Point center() const { return {x + width / 2, y + height / 2}; }
  bool contains(Point p) const { return p.x >= x && p.x < right() && p.y >= y && p.y < bottom(); }
  bool overlaps(const Box& other) const {
    return x < other.right() && other.x < right() && y < other.bottom() && other.y < bottom();
  }
  Box grown(float margin) const { return {x - margin, y - margin, width + 2 * margin, height + 2 * margin}; }
  Box moved(Point by) const { return {x + by.x, y + by.y, width, height}; }
  Box joined(const Box& other) const {
    const float left = std::min(x, other.x);
    const float top = std::min(y, other.y);
    return {left, top, std::max(right(), other.right()) - left, std::max(bottom(), other.bottom()) - top};
  }
  bool operator==(const Box&) const = default;
};

}  // namespace stridescope::scene
