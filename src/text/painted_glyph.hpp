#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "text/font_tables.hpp"

namespace stridescope::text {

// A character that comes as pixels and not as an outline: in white, or in its own colours. It is placed relative to
// the pen on the baseline.
struct PaintedGlyph {
  float advance = 0;
  int left = 0, top = 0, width = 0, height = 0;
  bool is_colored = false;
  std::vector<uint8_t> rgba;
};

// From a font of pictures, which the outline renderers cannot use. The page has none, and asks the browser.
std::optional<PaintedGlyph> painted_from(FontFile file, char32_t character, float em_pixels);
std::optional<PaintedGlyph> system_emoji(char32_t character, float em_pixels);

}  // namespace stridescope::text
