#include "text/characters.hpp"

#include <algorithm>
#include <initializer_list>

namespace stridescope::text {
namespace {

struct CodeRange {
  char32_t first, last;
};

bool is_within(char32_t character, std::initializer_list<CodeRange> ranges) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](CodeRange range) { return character >= range.first && character <= range.last; });
}

bool is_hangul(char32_t character) { return is_within(character, {{0x1100, 0x115f}, {0xac00, 0xd7a3}}); }
bool is_katakana(char32_t character) { return is_within(character, {{0x30a1, 0x30fa}, {0x30fc, 0x30fe}}); }

// The prohibitions that Japanese calls kinsoku; Chinese has the same for its punctuation.
constexpr std::u32string_view never_first =
    U"、。，．：；！？・）］｝〉》」』】〕”’»…—～〜％ー々ゝゞヽヾぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ,.:;!?)]}"
    U"%";
constexpr std::u32string_view never_last = U"（［｛〈《「『【〔“‘«([{";

}  // namespace

char32_t take_character(std::string_view& utf8) {
  constexpr char32_t replacement = 0xfffd;
  const auto byte = [&](size_t place) { return static_cast<unsigned char>(utf8[place]); };
  const unsigned lead = byte(0);
  const size_t announced = lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  char32_t character = announced == 1 ? lead : lead & (0x7fU >> announced);
  size_t size = 1;
  for (; size < announced && size < utf8.size() && (byte(size) & 0xc0U) == 0x80; ++size) {
    character = character << 6U | (byte(size) & 0x3fU);
  }
  utf8.remove_prefix(size);
  const bool is_stray = lead >= 0x80 && lead < 0xc0;
  const bool is_no_character = character > 0x10ffff || (character >= 0xd800 && character <= 0xdfff);
  return size < announced || is_stray || is_no_character ? replacement : character;
}

bool is_invisible(char32_t character) {
  return is_within(
      character,
      {{0x200b, 0x200f}, {0x202a, 0x202e}, {0x2060, 0x2069}, {0xfe00, 0xfe0f}, {0xfeff, 0xfeff}, {0xe0000, 0xe01ef}});
}

bool is_combining(char32_t character) {
  return is_within(character, {{0x300, 0x36f},      // Accents
                               {0x483, 0x489},      // Cyrillic
                               {0x591, 0x5bd},      // Hebrew
                               {0x64b, 0x65f},      // Arabic
                               {0x1dc0, 0x1dff},    // More accents
                               {0x20d0, 0x20ff},    // For symbols, such as a vector's arrow
                               {0x3099, 0x309a}});  // Kana
}

bool is_full_width(char32_t character) {
  return is_hangul(character) || is_within(character, {{0x2e80, 0xa4cf},
                                                       {0xf900, 0xfaff},
                                                       {0xfe30, 0xfe4f},
                                                       {0xff01, 0xff60},
                                                       {0xffe0, 0xffe6},
                                                       {0x20000, 0x3fffd}});
}

bool is_emoji(char32_t character) {
  constexpr char32_t check_mark = 0x2713;  // Our fonts have it, as a letter.
  return character != check_mark &&
         is_within(character,
                   {{0x231a, 0x231b}, {0x23e9, 0x23f3}, {0x2600, 0x27bf}, {0x2b50, 0x2b55}, {0x1f000, 0x1faff}});
}

bool may_break_between(char32_t before, char32_t after) {
  const auto has_no_spaces = [](char32_t character) { return is_full_width(character) && !is_hangul(character); };
  if (!has_no_spaces(before) && !has_no_spaces(after)) return false;
  if (before == ' ' || after == ' ' || is_combining(after) || is_invisible(after)) return false;
  if (is_katakana(before) && is_katakana(after)) return false;  // A borrowed word is hard to read in halves.
  return never_last.find(before) == std::u32string_view::npos && never_first.find(after) == std::u32string_view::npos;
}

std::vector<std::string_view> unbreakable_pieces(std::string_view utf8) {
  std::vector<std::string_view> pieces;
  size_t start = 0;
  char32_t before = 0;
  for (std::string_view rest = utf8; !rest.empty();) {
    const size_t place = utf8.size() - rest.size();
    const char32_t after = take_character(rest);
    if (place > 0 && ((before == ' ' && after != ' ') || may_break_between(before, after))) {
      pieces.push_back(utf8.substr(start, place - start));
      start = place;
    }
    before = after;
  }
  if (start < utf8.size()) pieces.push_back(utf8.substr(start));
  return pieces;
}

}  // namespace stridescope::text
