#include "python/unicode.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>

namespace stridescope::python {
namespace {

struct CodeRange {
  char32_t first, last;
};

bool in_ranges(char32_t code, std::initializer_list<CodeRange> ranges) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [code](CodeRange range) { return code >= range.first && code <= range.last; });
}

// Capitals whose small letters lie `distance` further on. A distance of 1 means that the two alternate.
struct CaseRun {
  char32_t first, last, distance;
  bool has_capital(char32_t code) const {
    return code >= first && code <= last && (distance != 1 || (code - first) % 2 == 0);
  }
};

constexpr std::array<CaseRun, 12> case_runs{{{'A', 'Z', 32},
                                             {0xC0, 0xD6, 32},
                                             {0xD8, 0xDE, 32},
                                             {0x100, 0x12E, 1},
                                             {0x139, 0x147, 1},
                                             {0x14A, 0x176, 1},
                                             {0x179, 0x17D, 1},
                                             {0x391, 0x3A1, 32},
                                             {0x3A3, 0x3A9, 32},
                                             {0x400, 0x40F, 80},
                                             {0x410, 0x42F, 32},
                                             {0xFF21, 0xFF3A, 32}}};

bool is_continuation_byte(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

}  // namespace

char32_t decode_utf8(std::string_view text, size_t& at) {
  const auto lead = static_cast<unsigned char>(text[at++]);
  if (lead < 0x80) return lead;
  const size_t extra = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
  if (lead < 0xC2 || lead > 0xF4 || at + extra > text.size()) return replacement_character;
  char32_t code = lead & (0x3FU >> extra);
  for (size_t i = 0; i < extra; ++i) {
    if (!is_continuation_byte(text[at + i])) return replacement_character;
    code = (code << 6U) | (static_cast<unsigned char>(text[at + i]) & 0x3FU);
  }
  constexpr std::array<char32_t, 4> smallest{0, 0x80, 0x800, 0x10000};
  if (code < smallest[extra] || code > 0x10FFFF) return replacement_character;
  at += extra;
  return code;
}

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const unsigned extra = code >= 0x10000 ? 3 : code >= 0x800 ? 2 : 1;
  text += static_cast<char>((0xFF80U >> extra) | (code >> (6 * extra)));
  for (unsigned i = extra; i-- > 0;) text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

std::u32string to_code_points(std::string_view text) {
  std::u32string codes;
  for (size_t at = 0; at < text.size();) codes += decode_utf8(text, at);
  return codes;
}

std::string to_utf8(std::u32string_view codes) {
  std::string text;
  for (const char32_t code : codes) append_utf8(text, code);
  return text;
}

int64_t count_code_points(std::string_view text) {
  int64_t count = 0;
  for (size_t at = 0; at < text.size(); ++count) decode_utf8(text, at);
  return count;
}

size_t find_malformed_utf8(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    if (decode_utf8(text, at) == replacement_character && at == start + 1) return start;
  }
  return std::string_view::npos;
}

int digit_value(char32_t code) {
  if (is_digit(code)) return static_cast<int>(code - '0');
  return is_ascii_letter(code) ? static_cast<int>((code | 0x20U) - 'a') + 10 : 99;
}

bool is_letter(char32_t code) {
  if (code < 0xC0) return is_ascii_letter(code) || code == 0xAA || code == 0xB5 || code == 0xBA;
  return !in_ranges(code, {{0xD7, 0xD7},
                           {0xF7, 0xF7},
                           {0x1680, 0x1680},
                           {0x2000, 0x2BFF},
                           {0x2E00, 0x2E7F},
                           {0x3000, 0x3004},
                           {0x3008, 0x3020},
                           {0x3030, 0x3030},
                           {0x30FB, 0x30FB},
                           {0x3200, 0x33FF},
                           {0xD800, 0xF8FF},
                           {0xFE00, 0xFE6F},
                           {0xFEFF, 0xFF20},
                           {0xFF3B, 0xFF40},
                           {0xFF5B, 0xFF65},
                           {0xFFE0, 0xFFFF},
                           {0x1F000, 0x1FBFF},
                           {0xE0000, 0x10FFFF}});
}

bool is_space(char32_t code) {
  return in_ranges(code, {{'\t', '\r'},
                          {0x1C, ' '},
                          {0x85, 0x85},
                          {0xA0, 0xA0},
                          {0x1680, 0x1680},
                          {0x2000, 0x200A},
                          {0x2028, 0x2029},
                          {0x202F, 0x202F},
                          {0x205F, 0x205F},
                          {0x3000, 0x3000}});
}

bool is_invisible(char32_t code) {
  return in_ranges(code, {{0xAD, 0xAD}, {0x200B, 0x200F}, {0x202A, 0x202E}, {0x2060, 0x206F}, {0xFEFF, 0xFEFF}});
}

bool is_printable(char32_t code) {
  if (code < 0xA0) return code >= ' ' && code < 0x7F;
  return !is_space(code) && !is_invisible(code) &&
         !in_ranges(code, {{0xD800, 0xF8FF}, {0xFFFE, 0xFFFF}, {0xE0000, 0x10FFFF}});
}

bool has_known_case(char32_t code) {
  return to_upper(code) != code || to_lower(code) != code || !is_letter(code) ||
         in_ranges(code, {{0x5D0, 0x109F}, {0x3005, 0xA4CF}, {0xAC00, 0xD7FF}, {0xFF66, 0xFFDF}, {0x20000, 0x3FFFF}});
}

char32_t to_upper(char32_t code) {
  for (const CaseRun& run : case_runs) {
    if (run.has_capital(code - run.distance)) return code - run.distance;
  }
  return code;
}

char32_t to_lower(char32_t code) {
  for (const CaseRun& run : case_runs) {
    if (run.has_capital(code)) return code + run.distance;
  }
  return code;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view spaces = " \t\n\r\f\v";
  const size_t first = text.find_first_not_of(spaces);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

bool is_one_of(std::string_view word, std::string_view words) {
  if (word.empty()) return false;
  const auto is_edge = [words](size_t at) { return at >= words.size() || words[at] == ' ' || words[at] == '\n'; };
  for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    if ((at == 0 || is_edge(at - 1)) && is_edge(at + word.size())) return true;
  }
  return false;
}

}  // namespace stridescope::python
