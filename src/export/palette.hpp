#pragma once

#include <map>
#include <vector>

#include "export/image.hpp"

namespace stridescope::exporting {

// How many pixels of some sample pictures have each colour.
using ColorCounts = std::map<Pixel, int64_t>;
void count_colors(const Image& image, ColorCounts& counts);

// Squared, and weighted as the eye weighs the three channels. One step of grey is 9.
int color_distance(Pixel a, Pixel b);

// The colours of a GIF: the theme's own exactly, and then those that the samples would miss the most.
class Palette {
 public:
  static constexpr size_t most_colors = 255;  // One is left for pixels that do not change.

  Palette(const scene::Theme& theme, ColorCounts samples);

  const std::vector<Pixel>& colors() const { return colors_; }
  uint8_t nearest(Pixel color);

 private:
  struct Answer {
    Pixel color = ~Pixel{0};
    uint8_t index = 0;
  };

  std::vector<Pixel> colors_;
  std::vector<Answer> recent_;  // By a hash of the colour.
};

}  // namespace stridescope::exporting
