#pragma once

#include <cstdint>
#include <vector>

#include "scene/theme.hpp"

namespace stridescope::exporting {

// 0xRRGGBB. Pictures are opaque.
using Pixel = uint32_t;

constexpr Pixel pixel_of(scene::Color color) { return Pixel{color.red} << 16U | Pixel{color.green} << 8U | color.blue; }

// `alpha` runs from 0 to 255. Red and blue are mixed in one multiplication.
constexpr Pixel blended(Pixel under, Pixel over, uint32_t alpha) {
  const uint32_t share = alpha + (alpha >> 7U);  // Out of 256.
  const uint32_t red_and_blue = (over & 0xff00ffU) * share + (under & 0xff00ffU) * (256 - share) + 0x800080U;
  const uint32_t green = (over & 0xff00U) * share + (under & 0xff00U) * (256 - share) + 0x8000U;
  return ((red_and_blue & 0xff00ff00U) | (green & 0xff0000U)) >> 8U;
}

struct Image {
  int width = 0, height = 0;
  std::vector<Pixel> pixels;

  Pixel* row(int y) { return pixels.data() + static_cast<size_t>(y) * static_cast<size_t>(width); }
  const Pixel* row(int y) const { return pixels.data() + static_cast<size_t>(y) * static_cast<size_t>(width); }
};

// The pixel at or before `place`, brought into 0..limit. NaN gives 0.
constexpr int pixel_within(float place, int limit) {
  return place > 0 ? (place < static_cast<float>(limit) ? static_cast<int>(place) : limit) : 0;
}

}  // namespace stridescope::exporting
