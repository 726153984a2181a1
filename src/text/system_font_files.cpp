#include <fmt/format.h>

#include "text/font_files.hpp"

#ifndef __EMSCRIPTEN__
#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>

#include "text/language.hpp"
#endif

namespace stridescope::text {

#ifdef __EMSCRIPTEN__

std::vector<FontFile> system_font_files(char32_t /*character*/) { return {}; }
FontFile system_emoji_font() { return {}; }

#else

namespace {

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::string all_of(const Stream& stream) {
  std::string bytes;
  std::array<char, 1 << 16> block{};
  for (size_t size = block.size(); stream && size == block.size();) {
    size = std::fread(block.data(), 1, block.size(), stream.get());
    bytes.append(block.data(), size);
  }
  return bytes;
}

std::string_view font_file_at(const std::string& path) {
  static std::map<std::string, std::string> by_path;
  const auto [place, is_new] = by_path.try_emplace(path);
  if (is_new) place->second = all_of(Stream(std::fopen(path.c_str(), "rb"), std::fclose));
  return place->second;
}

// Lines of an index and a path.
std::string fontconfig_choices(const std::string& pattern, int most) {
  const std::string command =
      fmt::format("fc-match -s -f '%{{index}} %{{file}}\\n' '{}' 2>/dev/null | head -{}", pattern, most);
  // NOLINTNEXTLINE(bugprone-command-processor): only numbers and our own words are put into the command.
  return all_of(Stream(popen(command.c_str(), "r"), pclose));
}

std::vector<FontFile> files_in(const std::string& lines) {
  std::vector<FontFile> files;
  for (size_t start = 0, end = 0; (end = lines.find('\n', start)) != std::string::npos; start = end + 1) {
    const std::string line = lines.substr(start, end - start);
    const std::string_view bytes = font_file_at(line.substr(line.find(' ') + 1));
    constexpr long font_bits = 0xffff;  // The higher ones name an instance of a variable font.
    if (!bytes.empty()) files.push_back({bytes, static_cast<int>(std::strtol(line.c_str(), nullptr, 10) & font_bits)});
  }
  return files;
}

}  // namespace

std::vector<FontFile> system_font_files(char32_t character) {
  // Naming the language brings its own forms of the Han characters first.
  const std::string_view language = current_language() == Language::Chinese ? "zh-cn" : tag_of(current_language());
  const std::string lines = fontconfig_choices(
      fmt::format("sans-serif:charset={:x}:lang={}:color=false", static_cast<uint32_t>(character), language), 3);
  if (!lines.empty()) return files_in(lines);
  return files_in(
      "0 /usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc\n"
      "0 /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf\n"
      "0 /System/Library/Fonts/Supplemental/Arial Unicode.ttf\n");
}

FontFile system_emoji_font() {
  static const std::vector<FontFile> files = files_in(fontconfig_choices("emoji:color=true", 1));
  return files.empty() ? FontFile() : files.front();
}

#endif

}  // namespace stridescope::text
