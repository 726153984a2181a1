#pragma once

#include <string_view>
#include <vector>

#include "text/metrics.hpp"

namespace stridescope::text {

// A TrueType or OpenType font. Its bytes live as long as the program, so their address can serve as its key.
struct FontFile {
  std::string_view bytes;
  int index = 0;  // Which font of a collection.
};

// Our fonts for a face, in the order in which to look for a character: the face's own, then Inter, then Noto Sans CJK
// with the current language's forms first. The list changes with `wording_revision`.
std::vector<FontFile> font_files(Face face);

// The system's fonts that may have a character which ours lack, best first. The page has none. This is slow for a new
// character, so try the fonts that it gave before, and keep the answer.
std::vector<FontFile> system_font_files(char32_t character);

// For `painted_from`. It is empty, or has no pictures, on a system without such a font.
FontFile system_emoji_font();

}  // namespace stridescope::text
