#include "export/glyphs.hpp"

#include <stb/stb_truetype.h>

#include <algorithm>

#include "export/image.hpp"
#include "text/characters.hpp"

namespace stridescope::exporting {
namespace {

constexpr int sizes_per_pixel = 16;
constexpr int largest_em = 2048;
constexpr size_t most_kept_glyph_bytes = size_t{8} << 20U;

uint64_t key_of(char32_t character, text::Face face) { return uint64_t{character} << 8U | static_cast<uint8_t>(face); }

GlyphImage image_of(const text::PaintedGlyph& painted) {
  GlyphImage image{painted.advance, painted.left, painted.top, painted.width, painted.height};
  for (size_t at = 0; at + 3 < painted.rgba.size(); at += 4) {
    const uint8_t* rgba = &painted.rgba[at];
    image.opacities.push_back(rgba[3]);
    if (painted.is_colored) image.colors.push_back(pixel_of({rgba[0], rgba[1], rgba[2]}));
  }
  return image;
}

}  // namespace

struct Glyphs::Typeface {
  text::FontFile file;
  stbtt_fontinfo info{};
  bool is_usable = false;

  explicit Typeface(text::FontFile source) : file(source) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(file.bytes.data());
    constexpr size_t header_size = 64;
    const int start = file.bytes.size() > header_size ? stbtt_GetFontOffsetForIndex(bytes, file.index) : -1;
    is_usable = start >= 0 && stbtt_InitFont(&info, bytes, start) != 0;
  }

  int number_of(char32_t character) const { return stbtt_FindGlyphIndex(&info, static_cast<int>(character)); }
};

Glyphs::Glyphs(GlyphFallback fallback) : fallback_(std::move(fallback)) {}

Glyphs::~Glyphs() = default;

const Glyphs::Typeface* Glyphs::first_with(char32_t character, const std::vector<text::FontFile>& files) {
  for (const text::FontFile& file : files) {
    auto known = std::find_if(typefaces_.begin(), typefaces_.end(), [&](const auto& typeface) {
      return typeface->file.bytes.data() == file.bytes.data() && typeface->file.index == file.index;
    });
    if (known == typefaces_.end()) known = typefaces_.insert(known, std::make_unique<Typeface>(file));
    if ((*known)->is_usable && (*known)->number_of(character) != 0) return known->get();
  }
  return nullptr;
}

const Glyphs::Typeface* Glyphs::typeface_for(char32_t character, text::Face face) {
  const auto [place, is_new] = typeface_by_character_.try_emplace(key_of(character, face));
  const Typeface*& found = place->second;
  if (!is_new) return found;
  found = first_with(character, text::font_files(face));
  if (found == nullptr) found = first_with(character, system_files_);
  if (found == nullptr) {
    found = first_with(character, text::system_font_files(character));
    if (found != nullptr) system_files_.push_back(found->file);
  }
  return found;
}

GlyphImage Glyphs::draw(char32_t character, text::Font font, int phase) {
  constexpr char32_t replacement = 0xfffd;
  if (character < ' ') character = ' ';
  if (text::is_invisible(character)) return {};
  if (first_with(character, text::font_files(font.face)) == nullptr) {
    if (const auto emoji = text::system_emoji(character, font.size)) return image_of(*emoji);
  }
  const Typeface* typeface = typeface_for(character, font.face);
  if (typeface == nullptr && fallback_) return image_of(fallback_(character, font.size));
  if (typeface == nullptr) return character == replacement ? GlyphImage() : draw(replacement, font, phase);

  const stbtt_fontinfo* info = &typeface->info;
  const int number = typeface->number_of(character);
  const float scale = stbtt_ScaleForMappingEmToPixels(info, font.size);
  const float shift = static_cast<float>(phase) / phases;
  int advance = 0, right = 0, bottom = 0;
  GlyphImage image;
  stbtt_GetGlyphHMetrics(info, number, &advance, nullptr);
  stbtt_GetGlyphBitmapBoxSubpixel(info, number, scale, scale, shift, 0, &image.left, &image.top, &right, &bottom);
  image.advance = static_cast<float>(advance) * scale;
  image.width = right - image.left;
  image.height = bottom - image.top;
  image.opacities.resize(static_cast<size_t>(image.width) * static_cast<size_t>(image.height));
  stbtt_MakeGlyphBitmapSubpixel(info, image.opacities.data(), image.width, image.height, image.width, scale, scale,
                                shift, 0, number);
  return image;
}

const GlyphImage& Glyphs::glyph(char32_t character, text::Font font, int phase) {
  const int size = std::max(pixel_within(font.size * sizes_per_pixel + 0.5F, largest_em * sizes_per_pixel), 1);
  const uint64_t key = key_of(character, font.face) << 24U | static_cast<uint64_t>(size * phases + phase);
  if (const auto kept = images_.find(key); kept != images_.end()) return kept->second;
  if (kept_bytes_ > most_kept_glyph_bytes) {
    images_.clear();
    kept_bytes_ = 0;
  }
  GlyphImage& image = images_[key] = draw(character, {font.face, static_cast<float>(size) / sizes_per_pixel}, phase);
  kept_bytes_ += sizeof(image) + image.opacities.size() + sizeof(Pixel) * image.colors.size();
  return image;
}

}  // namespace stridescope::exporting
