#pragma once

#include "python/native.hpp"

// Python's three ways to format: format specs, `str.format` and `%`.
namespace stridescope::python {

// What `format(value, spec)` does for a number or a str.
std::string format_builtin(const Value& value, std::string_view spec);
// Applies `!s`, `!r` or `!a`; anything else leaves the value alone.
Value convert_for_format(const Value& value, char conversion);
// `lookup` is the mapping of `format_map`, or absent for the call's own keywords.
std::string format_braces(std::string_view pattern, const Args& args, const Value& lookup);
std::string format_percent(std::string_view pattern, const Value& operand);

// As `repr` writes a str, or the part of a bytes after its `b`.
std::string quote_text(std::string_view text, bool is_bytes = false);
std::string escape_non_ascii(std::string_view text);

struct FormatSpec {
  char32_t fill = ' ';
  char align = '\0';
  char sign = '\0';
  bool no_negative_zero = false;
  bool alternate = false;
  bool zero_padded = false;
  int64_t width = 0;
  char grouping = '\0';
  int64_t precision = -1;
  char type = '\0';
};

std::string apply_spec(const Value& value, const FormatSpec& spec);
// Reads the decimal digits at `at`; -1 when there are none.
int64_t read_count(std::string_view text, size_t& at);

}  // namespace stridescope::python
