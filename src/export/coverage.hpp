#pragma once

#include <span>
#include <vector>

#include "export/image.hpp"
#include "scene/geometry.hpp"

namespace stridescope::exporting {

// Fills polygons with smooth edges, by the exact share of each pixel that they cover.
//
// An edge that passes down through a row covers everything to its right, and one that passes up uncovers it again.
// Each edge only notes that change where it happens; `paint` adds the changes up along the rows.
class Coverage {
 public:
  // Whatever lies outside this many pixels is clipped.
  Coverage(int width, int height);

  // In pixels. One that runs the other way round inside another is a hole in it.
  void add_polygon(std::span<const scene::Point> corners);
  // With square ends and pointed joins.
  void add_stroke(std::span<const scene::Point> path, float width, bool is_closed);

  // Paints what was added, and forgets it.
  void paint(Image& image, scene::Color color);

 private:
  struct Columns {
    int first = 0, last = -1;
  };

  void add_edge(scene::Point from, scene::Point to);
  void add_crossing(int row, float left, float right, float drop);
  float* changes_in(int row) { return changes_.data() + static_cast<size_t>(row) * static_cast<size_t>(width_ + 1); }

  int width_, height_;
  std::vector<float> changes_;    // Each row has one more, for what lies beyond its right end.
  std::vector<Columns> touched_;  // For each row.
  int top_, bottom_ = 0;          // The rows that were touched.
};

}  // namespace stridescope::exporting
