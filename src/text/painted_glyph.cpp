#include "text/painted_glyph.hpp"

#ifdef __EMSCRIPTEN__

namespace stridescope::text {

std::optional<PaintedGlyph> system_emoji(char32_t /*character*/, float /*em_pixels*/) { return std::nullopt; }

}  // namespace stridescope::text

#else

#include <stb/stb_image.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "text/characters.hpp"

namespace stridescope::text {
namespace {

struct Picture {
  int width = 0, height = 0;
  std::unique_ptr<stbi_uc, void (*)(void*)> rgba{nullptr, stbi_image_free};
};

// The mean of the picture's pixels under one pixel of the glyph. Each counts by its opacity, or edges would darken.
void add_mean(PaintedGlyph& glyph, const Picture& picture, int x, int y) {
  const int left = x * picture.width / glyph.width;
  const int top = y * picture.height / glyph.height;
  const int right = std::max((x + 1) * picture.width / glyph.width, left + 1);
  const int bottom = std::max((y + 1) * picture.height / glyph.height, top + 1);
  std::array<int64_t, 3> colors{};
  int64_t opacity = 0;
  for (int64_t row = top; row < bottom; ++row) {
    for (int64_t column = left; column < right; ++column) {
      const stbi_uc* pixel = picture.rgba.get() + 4 * (row * picture.width + column);
      for (size_t color = 0; color < colors.size(); ++color) colors.at(color) += int64_t{pixel[color]} * pixel[3];
      opacity += pixel[3];
    }
  }
  for (const int64_t color : colors) glyph.rgba.push_back(static_cast<uint8_t>(opacity == 0 ? 255 : color / opacity));
  glyph.rgba.push_back(static_cast<uint8_t>(opacity / (right - left) / (bottom - top)));
}

}  // namespace

std::optional<PaintedGlyph> painted_from(FontFile file, char32_t character, float em_pixels) {
  const ColorBitmap bitmap = color_bitmap(file, character).value_or(ColorBitmap());
  if (bitmap.png.empty()) return std::nullopt;
  Picture picture;
  picture.rgba.reset(stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bitmap.png.data()),
                                           static_cast<int>(bitmap.png.size()), &picture.width, &picture.height,
                                           nullptr, 4));
  if (!picture.rgba) return std::nullopt;

  const float scale = em_pixels / static_cast<float>(bitmap.em);
  const auto scaled = [&](int length) { return static_cast<int>(std::lround(static_cast<float>(length) * scale)); };
  PaintedGlyph glyph{.advance = static_cast<float>(bitmap.advance) * scale,
                     .left = scaled(bitmap.left),
                     .top = -scaled(bitmap.ascent),
                     .width = std::max(scaled(picture.width), 1),
                     .height = std::max(scaled(picture.height), 1),
                     .is_colored = true};
  for (int y = 0; y < glyph.height; ++y) {
    for (int x = 0; x < glyph.width; ++x) add_mean(glyph, picture, x, y);
  }
  return glyph;
}

std::optional<PaintedGlyph> system_emoji(char32_t character, float em_pixels) {
  return is_emoji(character) ? painted_from(system_emoji_font(), character, em_pixels) : std::nullopt;
}

}  // namespace stridescope::text

#endif
