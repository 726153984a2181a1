#include <doctest/doctest.h>

#include "text/painted_glyph.hpp"

namespace stridescope::text {
namespace {

std::string big_endian(std::initializer_list<uint32_t> words) {
  std::string bytes;
  for (const uint32_t word : words) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

// Its one character, U+1F642, is a picture of 2 × 2 pixels to the em: red on the left, and clear on the right.
std::string font_of_one_picture() {
  const std::string png =
      big_endian({0x89504e47, 0x0d0a1a0a, 0x0000000d, 0x49484452, 0x00000002, 0x00000002, 0x08060000, 0x0072b60d,
                  0x24000000, 0x12494441, 0x54789c63, 0xf8cfc000, 0x440c6012, 0xcc00002b, 0xe603fd12, 0xa78ea000,
                  0x00000049, 0x454e44ae, 0x42608200});
  const std::string cmap = big_endian({1, 0x0003000a, 12, 0x000c0000, 28, 0, 1, 0x1f642, 0x1f642, 1});
  const std::string cblc = big_endian({0x00030000, 1, 56, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0x00010001, 0x02022001}) +
                           big_endian({0x00010001, 8, 0x00010011, 4, 0});
  const std::string cbdt =
      big_endian({0x00030000, 0x02020002}) + "\2" + big_endian({static_cast<uint32_t>(png.size())}) + png;
  const auto record = [](const char* tag, size_t place) {
    return tag + big_endian({0, static_cast<uint32_t>(60 + place), 0});
  };
  return big_endian({0x00010000, 0x00030000, 0}) + record("cmap", 0) + record("CBLC", cmap.size()) +
         record("CBDT", cmap.size() + cblc.size()) + cmap + cblc + cbdt;
}

}  // namespace

TEST_CASE("an emoji is painted from its font's picture, at any size") {
  const std::string font = font_of_one_picture();
  const PaintedGlyph large = painted_from({font}, U'🙂', 8).value_or(PaintedGlyph());
  CHECK(large.advance == 8);
  CHECK(large.top == -8);
  CHECK(large.rgba.size() == 8 * 8 * 4);
  CHECK(painted_from({font}, U'🙂', 1).value_or(PaintedGlyph()).rgba == std::vector<uint8_t>{255, 0, 0, 127});
  CHECK_FALSE(painted_from({font}, U'🚀', 8));
}

TEST_CASE("a font that is cut off paints nothing") {
  const std::string font = font_of_one_picture();
  constexpr size_t end_mark = 20;  // The PNG file's last chunk, and checksums.
  for (size_t size = 0; size + end_mark < font.size(); ++size)
    CHECK_FALSE(painted_from({font.substr(0, size)}, U'🙂', 8));
}

}  // namespace stridescope::text
