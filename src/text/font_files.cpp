#include "text/font_files.hpp"

#include <string>

#include "embedded/fonts.hpp"
#include "text/language.hpp"

namespace stridescope::text {
namespace {

std::string_view font_of(Face face) {
  const std::string_view name = own_font_names.at(static_cast<size_t>(face));
#ifdef __EMSCRIPTEN__
  const std::string_view whole = installed_font(name);
  return whole.empty() ? embedded::bytes_of(embedded::fonts(), "first-" + std::string(name)) : whole;
#else
  return embedded::bytes_of(embedded::fonts(), name);
#endif
}

}  // namespace

std::vector<FontFile> font_files(Face face) {
  const bool is_bold = face == Face::SemiBold || face == Face::MonoBold;
  std::vector<FontFile> files;
  const auto add = [&](std::string_view bytes) {
    if (!bytes.empty()) files.push_back({bytes});
  };
  add(font_of(face));
  if (face != Face::Regular) add(font_of(Face::Regular));
  add(language_font(current_language(), is_bold));
  for (const Language language : languages) {
    if (language != current_language()) add(language_font(language, is_bold));
  }
  add(embedded::bytes_of(embedded::fonts(), "LanguageNames.otf"));
  return files;
}

}  // namespace stridescope::text
