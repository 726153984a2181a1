#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "text/font_files.hpp"

// The few parts of a font file that we read ourselves. Nothing here reads outside the file, however damaged it is.
namespace stridescope::text {

// Big-endian, as all of a font file is; 0 past its end.
uint32_t number_at(std::string_view bytes, uint64_t place, size_t size);

// From the table's start to the end of the file; empty if the font has no such table.
std::string_view font_table(FontFile file, std::string_view tag);

// A character of a font that is made of pictures, such as Noto Color Emoji. Lengths are in the picture's pixels.
struct ColorBitmap {
  std::string_view png;
  int em = 0, advance = 0, left = 0, ascent = 0;
};

std::optional<ColorBitmap> color_bitmap(FontFile file, char32_t character);

}  // namespace stridescope::text
