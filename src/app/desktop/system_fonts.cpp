#include "app/desktop/system_fonts.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <memory>

#include "player/files.hpp"
#include "player/lines.hpp"

namespace stridescope {
namespace {

// Fontconfig's choices first, then the usual places on systems that do not have it.
std::vector<std::string> font_files_for(ImWchar character) {
  std::vector<std::string> paths;
  const std::string command = fmt::format(
      "fc-match -s -f '%{{file}}\\n' 'sans-serif:charset={:x}:color=false' 2>/dev/null | head -3", character);
  // NOLINTNEXTLINE(bugprone-command-processor): only a number is put into the command.
  if (const std::unique_ptr<std::FILE, int (*)(std::FILE*)> pipe(popen(command.c_str(), "r"), pclose); pipe) {
    std::array<char, 4096> line{};
    while (std::fgets(line.data(), static_cast<int>(line.size()), pipe.get()) != nullptr) {
      paths.emplace_back(player::trimmed(line.data()));
    }
  }
  paths.insert(paths.end(), {"/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
                             "/System/Library/Fonts/Supplemental/Arial Unicode.ttf"});
  return paths;
}

std::optional<ui::Typeface> load_font_file(const std::string& path) {
  try {
    return ui::load_typeface(player::read_file(path));
  } catch (const player::FileError&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<ui::Typeface> SystemFonts::operator()(ImWchar character) {
  const auto [place, is_new] = by_character_.try_emplace(character);
  if (is_new) place->second = search(character);
  return place->second;
}

std::optional<ui::Typeface> SystemFonts::search(ImWchar character) {
  const auto covers = [&](const std::optional<ui::Typeface>& face) {
    return face && face->font->IsGlyphInFont(character);
  };
  for (const auto& [path, face] : by_path_) {
    if (covers(face)) return face;
  }
  for (const std::string& path : font_files_for(character)) {
    const auto [place, is_new] = by_path_.try_emplace(path);
    if (is_new) place->second = load_font_file(path);
    if (covers(place->second)) return place->second;
  }
  return std::nullopt;
}

}  // namespace stridescope
