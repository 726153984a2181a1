#include "text/font_tables.hpp"

#include <algorithm>

namespace stridescope::text {
namespace {

std::string_view bytes_from(std::string_view bytes, uint64_t place) {
  return bytes.substr(static_cast<size_t>(std::min<uint64_t>(place, bytes.size())));
}

// From the subtable of format 12, which maps runs of characters beyond 16 bits. 0 if the font lacks the character.
uint32_t glyph_number(std::string_view cmap, char32_t character) {
  for (uint64_t record = 0; record < number_at(cmap, 2, 2); ++record) {
    const std::string_view runs = bytes_from(cmap, number_at(cmap, 8 + 8 * record, 4));
    if (number_at(runs, 0, 2) != 12) continue;
    const uint64_t end = std::min<uint64_t>(16 + uint64_t{12} * number_at(runs, 12, 4), runs.size());
    for (uint64_t run = 16; run < end; run += 12) {
      const uint32_t first = number_at(runs, run, 4);
      if (character >= first && character <= number_at(runs, run + 4, 4))
        return number_at(runs, run + 8, 4) + character - first;
    }
  }
  return 0;
}

// Where a glyph's picture starts in the table CBDT, at the first size that the table CBLC lists.
std::optional<uint64_t> picture_place(std::string_view cblc, uint32_t glyph) {
  constexpr uint32_t offsets_of_pngs = 0x0001'0011;  // Index format 1 and image format 17.
  const std::string_view ranges = bytes_from(cblc, number_at(cblc, 8, 4));
  const uint64_t end = std::min<uint64_t>(uint64_t{8} * number_at(cblc, 16, 4), ranges.size());
  for (uint64_t range = 0; range < end; range += 8) {
    const uint32_t first = number_at(ranges, range, 2);
    const std::string_view index = bytes_from(ranges, number_at(ranges, range + 4, 4));
    if (glyph < first || glyph > number_at(ranges, range + 2, 2) || number_at(index, 0, 4) != offsets_of_pngs) continue;
    return uint64_t{number_at(index, 4, 4)} + number_at(index, 8 + uint64_t{4} * (glyph - first), 4);
  }
  return std::nullopt;
}

}  // namespace

uint32_t number_at(std::string_view bytes, uint64_t place, size_t size) {
  const std::string_view digits = bytes_from(bytes, place).substr(0, size);
  if (digits.size() < size) return 0;
  uint32_t number = 0;
  for (const char byte : digits) number = number << 8U | static_cast<unsigned char>(byte);
  return number;
}

std::string_view font_table(FontFile file, std::string_view tag) {
  const std::string_view bytes = file.bytes;
  const uint64_t directory =
      bytes.starts_with("ttcf") ? number_at(bytes, 12 + 4 * static_cast<uint64_t>(file.index), 4) : 0;
  for (uint64_t table = 0; table < number_at(bytes, directory + 4, 2); ++table) {
    const uint64_t record = directory + 12 + 16 * table;
    if (number_at(bytes, record, 4) == number_at(tag, 0, 4)) return bytes_from(bytes, number_at(bytes, record + 8, 4));
  }
  return {};
}

std::optional<ColorBitmap> color_bitmap(FontFile file, char32_t character) {
  const std::string_view cblc = font_table(file, "CBLC");
  const uint32_t glyph = glyph_number(font_table(file, "cmap"), character);
  const std::optional<uint64_t> place = picture_place(cblc, glyph);
  const auto em = static_cast<int>(number_at(cblc, 52, 1));
  if (glyph == 0 || !place || em == 0) return std::nullopt;

  // A byte each for the height, width, left, ascent and advance, then the PNG file after its length.
  const std::string_view picture = bytes_from(font_table(file, "CBDT"), *place);
  const auto signed_byte = [&](uint64_t at) { return static_cast<int>(number_at(picture, at, 1) ^ 0x80U) - 0x80; };
  return ColorBitmap{.png = bytes_from(picture, 9).substr(0, number_at(picture, 5, 4)),
                     .em = em,
                     .advance = static_cast<int>(number_at(picture, 4, 1)),
                     .left = signed_byte(2),
                     .ascent = signed_byte(3)};
}

}  // namespace stridescope::text
