#include "app/desktop/system_fonts.hpp"

#include "text/language.hpp"

namespace stridescope {

std::optional<ui::Typeface> SystemFonts::operator()(ImWchar character) {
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
