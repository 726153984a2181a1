#include "app/desktop/system_fonts.hpp"

#include "text/language.hpp"

namespace stridescope {
namespace {

text::PaintedGlyph paint_emoji(char32_t character, float em_pixels) {
  return text::system_emoji(character, em_pixels)
      .value_or(text::PaintedGlyph{.width = 1, .height = 1, .rgba = {0, 0, 0, 0}});
}

}  // namespace

std::optional<ui::Typeface> SystemFonts::operator()(ImWchar character) {
  if (text::system_emoji(character, 1)) {
    if (!emoji_) emoji_ = ui::painted_typeface(paint_emoji);
    return emoji_;
  }
  if (revision_ != text::wording_revision()) offered_.clear();
  revision_ = text::wording_revision();
  if (const auto typeface = typefaces_.covering(character, offered_)) return typeface;

  for (const text::FontFile file : text::system_font_files(character)) {
    if (const auto typeface = typefaces_.covering(character, {file})) {
      offered_.push_back(file);
      return typeface;
    }
  }
  return std::nullopt;
}

}  // namespace stridescope
