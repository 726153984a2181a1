#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace stridescope::python {

constexpr char32_t replacement_character = 0xFFFD;

// Reads the code point at `at` and steps past it. A malformed byte reads as U+FFFD.
char32_t decode_utf8(std::string_view text, size_t& at);
void append_utf8(std::string& text, char32_t code);
std::u32string to_code_points(std::string_view text);
std::string to_utf8(std::u32string_view codes);
int64_t count_code_points(std::string_view text);
// The offset of the first malformed byte, or npos.
size_t find_malformed_utf8(std::string_view text);

constexpr bool is_digit(char32_t code) { return code >= '0' && code <= '9'; }
constexpr bool is_ascii_letter(char32_t code) { return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z'); }
// 0 to 35 for a digit or an ASCII letter; 99 otherwise.
int digit_value(char32_t code);

// Beyond ASCII these go by Unicode's blocks, not by its full tables.
bool is_letter(char32_t code);
bool is_space(char32_t code);
bool is_invisible(char32_t code);
bool is_printable(char32_t code);
inline bool is_name_character(char32_t code) { return code == '_' || is_digit(code) || is_letter(code); }

// Whether `to_upper` and `to_lower` are exact for it: Latin, Greek, Cyrillic and the scripts that have no case.
bool has_known_case(char32_t code);
char32_t to_upper(char32_t code);
char32_t to_lower(char32_t code);

// Without leading and trailing ASCII white space.
std::string_view trimmed(std::string_view text);
// Whether `word` is one of the `words`, which spaces or line breaks separate.
bool is_one_of(std::string_view word, std::string_view words);

}  // namespace stridescope::python
