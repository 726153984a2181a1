#pragma once

#include "export/coverage.hpp"
#include "export/glyphs.hpp"
#include "export/picture.hpp"

namespace stridescope::exporting {

// Paints pictures as ui/painter.cpp paints the screen, with edges and baselines on whole pixels.
class Rasteriser {
 public:
  Rasteriser(const Framing& framing, GlyphFallback fallback);

  // Valid until the next call.
  const Image& paint(const Picture& picture);

 private:
  void draw(const scene::Plate& plate);
  void draw(const scene::Label& label);
  void draw(const scene::Line& line);
  void draw(const scene::Polygon& polygon);

  std::vector<scene::Point> in_pixels(std::span<const scene::Point> points) const;
  void add_dashes(std::span<const scene::Point> path, float width);
  void fill_rectangle(const scene::Box& box, scene::Color color);
  // `left` is in pixels.
  void write(const scene::Label& label, float left);
  void stamp(const GlyphImage& glyph, int x, int y, scene::Color color);
  float pixel_width_of(const scene::Label& label);

  scene::Box bounds_;
  float scale_;
  scene::Color paper_;
  Image image_;
  Coverage coverage_;
  Glyphs glyphs_;
};

}  // namespace stridescope::exporting
