#include "text/font_files.hpp"

#include <array>

#include "embedded/fonts.hpp"
#include "text/language.hpp"

namespace stridescope::text {

std::vector<FontFile> font_files(Face face) {
  constexpr std::array names = {"Inter-Regular.otf", "Inter-Medium.otf", "Inter-SemiBold.otf",
                                "JetBrainsMono-Regular.ttf", "JetBrainsMono-Bold.ttf"};
  const bool is_bold = face == Face::SemiBold || face == Face::MonoBold;
  std::vector<FontFile> files;
  const auto add = [&](std::string_view bytes) {
    if (!bytes.empty()) files.push_back({bytes});
  };
  add(embedded::bytes_of(embedded::fonts(), names.at(static_cast<size_t>(face))));
  if (face != Face::Regular) add(embedded::bytes_of(embedded::fonts(), names.front()));
  add(language_font(current_language(), is_bold));
  for (const Language language : languages) {
    if (language != current_language()) add(language_font(language, is_bold));
  }
  add(embedded::bytes_of(embedded::fonts(), "LanguageNames.otf"));
  return files;
}

}  // namespace stridescope::text
