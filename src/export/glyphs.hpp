#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "text/font_files.hpp"
#include "text/painted_glyph.hpp"

namespace stridescope::exporting {

// One character's ink, in pixels from the pen on the baseline.
struct GlyphImage {
  float advance = 0;
  int left = 0, top = 0, width = 0, height = 0;
  std::vector<uint8_t> opacities;
  std::vector<uint32_t> colors;  // 0xRRGGBB, for one that has its own, as an emoji does.
};

// Draws a character for which there is no font file, with an em of that many pixels. The page asks the browser.
using GlyphFallback = std::function<text::PaintedGlyph(char32_t character, float em)>;

// Draws characters with our fonts, or else the system's, and keeps them.
class Glyphs {
 public:
  // Letters sit between pixels, at one of this many places.
  static constexpr int phases = 4;

  explicit Glyphs(GlyphFallback fallback);
  ~Glyphs();
  Glyphs(const Glyphs&) = delete;
  Glyphs& operator=(const Glyphs&) = delete;

  // `font` is sized in pixels. Valid until the next call.
  const GlyphImage& glyph(char32_t character, text::Font font, int phase);

 private:
  struct Typeface;

  const Typeface* first_with(char32_t character, const std::vector<text::FontFile>& files);
  const Typeface* typeface_for(char32_t character, text::Face face);
  GlyphImage draw(char32_t character, text::Font font, int phase);

  GlyphFallback fallback_;
  std::vector<std::unique_ptr<Typeface>> typefaces_;
  std::vector<text::FontFile> system_files_;  // Those that have served before.
  std::map<uint64_t, const Typeface*> typeface_by_character_;
  std::map<uint64_t, GlyphImage> images_;
  size_t kept_bytes_ = 0;
};

}  // namespace stridescope::exporting
