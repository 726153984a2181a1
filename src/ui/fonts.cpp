#include "ui/fonts.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "text/language.hpp"

namespace stridescope::ui {
namespace {

// Big-endian, as all of a font file is; 0 past its end.
uint32_t number_at(std::string_view bytes, size_t place, size_t size) {
  if (place > bytes.size() || size > bytes.size() - place) return 0;
  uint32_t number = 0;
  for (const char byte : bytes.substr(place, size)) number = number << 8U | static_cast<unsigned char>(byte);
  return number;
}

// Where a table starts, or 0 if the font has no such table.
size_t font_table(text::FontFile file, std::string_view tag) {
  const std::string_view bytes = file.bytes;
  const size_t directory =
      bytes.starts_with("ttcf") ? number_at(bytes, 12 + 4 * static_cast<size_t>(file.index), 4) : 0;
  for (size_t table = 0; table < number_at(bytes, directory + 4, 2); ++table) {
    const size_t record = directory + 12 + 16 * table;
    if (number_at(bytes, record, 4) == number_at(tag, 0, 4)) return number_at(bytes, record + 8, 4);
  }
  return 0;
}

// Zooming asks for every size there is. Large text is stretched from a few, so that the atlas stays small.
float raster_em(float em_pixels) {
  constexpr float largest_exact = 44;
  constexpr float largest = 192;
  if (em_pixels <= largest_exact) return std::max(std::round(em_pixels * 4) / 4, 1.0F);
  return std::min(std::ceil(em_pixels / 8) * 8, largest);
}

std::optional<Typeface> load_typeface(text::FontFile file) {
  const std::string_view bytes = file.bytes;
  const size_t head = font_table(file, "head");
  const size_t metrics = font_table(file, "hhea");
  const bool has_outlines = font_table(file, "glyf") != 0 || font_table(file, "CFF ") != 0;
  const uint32_t em = number_at(bytes, head + 18, 2);
  const int height =
      static_cast<int16_t>(number_at(bytes, metrics + 4, 2)) - static_cast<int16_t>(number_at(bytes, metrics + 6, 2));
  if (head == 0 || metrics == 0 || !has_outlines || em == 0 || height <= 0) return std::nullopt;

  void* copy = ImMemdup(bytes.data(), bytes.size());  // The atlas frees it.
  ImFontConfig config;
  config.FontNo = file.index;
  config.OversampleH = 3;  // Letters sit between pixels, as they do in a browser.
  config.OversampleV = 1;
  ImFont* font = ImGui::GetIO().Fonts->AddFontFromMemoryTTF(copy, static_cast<int>(bytes.size()), 16, &config);
  if (font == nullptr) return std::nullopt;
  return Typeface{.font = font, .line_height = static_cast<float>(height) / static_cast<float>(em)};
}

}  // namespace

std::optional<Typeface> Typefaces::covering(ImWchar character, const std::vector<text::FontFile>& files) {
  for (const text::FontFile file : files) {
    const auto [place, is_new] = loaded_.try_emplace({file.bytes.data(), file.index});
    std::optional<Typeface>& typeface = place->second;
    if (is_new) typeface = load_typeface(file);
    if (typeface && typeface->font->IsGlyphInFont(character)) return typeface;
  }
  return std::nullopt;
}

Fonts::Fonts(Fallback fallback) : fallback_(std::move(fallback)) {
  for (size_t face = 0; face < faces_.size(); ++face) {
    faces_.at(face) = typefaces_.covering('a', text::font_files(static_cast<text::Face>(face))).value_or(Typeface());
  }
}

Typeface Fonts::typeface_for(ImWchar character, text::Face face) const {
  const Typeface& own = faces_.at(static_cast<size_t>(face));
  if (character < 0x7F) return own;
  if (revision_ != text::wording_revision()) chosen_.clear();
  revision_ = text::wording_revision();

  const auto [place, is_new] = chosen_.try_emplace({character, face});
  if (is_new) {
    const std::optional<Typeface> ours = typefaces_.covering(character, text::font_files(face));
    place->second = ours ? *ours : fallback_(character).value_or(own);
  }
  return place->second;
}

Glyph Fonts::glyph(ImWchar character, text::Font font, float density) const {
  if (character > 0x7F && text::is_invisible(character)) return {};
  const Typeface typeface = typeface_for(character, font.face);
  const float em_pixels = raster_em(font.size * density);
  // Dear ImGui rounds sizes to whole numbers. It does not round densities, so the density carries the rest.
  const float line_pixels = em_pixels * typeface.line_height;
  const float whole_size = std::max(std::round(line_pixels), 1.0F);
  ImFontBaked* baked = typeface.font->GetFontBaked(whole_size, line_pixels / whole_size);
  const ImFontGlyph& found = *baked->FindGlyph(character < ' ' ? ' ' : character);

  const float exact = font.size * typeface.line_height / whole_size;
  const bool is_pixel_for_pixel = std::abs(em_pixels - font.size * density) < 0.2F;
  const float scale = is_pixel_for_pixel ? baked->RasterizerDensity / density : exact;
  const float baseline = std::round(baked->Ascent);
  return {.advance = found.AdvanceX * exact,
          .is_visible = found.Visible != 0,
          .has_own_colors = found.Colored != 0,
          .low = {found.X0 * scale, (found.Y0 - baseline) * scale},
          .high = {found.X1 * scale, (found.Y1 - baseline) * scale},
          .texture_low = {found.U0, found.V0},
          .texture_high = {found.U1, found.V1}};
}

}  // namespace stridescope::ui
