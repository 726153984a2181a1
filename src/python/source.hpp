#pragma once

#include <cstdint>

namespace stridescope::python {

// Bytes [begin, end) of the text as the user gave it, before any clean-up. Line 0 means nowhere.
struct Span {
  int32_t begin = 0;
  int32_t end = 0;
  int32_t line = 0;  // Of `begin`, counted from 1.
  bool operator==(const Span&) const = default;
};

// An operation in the user's code. For the second call of `x.t().view(-1)`, `whole` is all of that text and `focus` is
// `view(-1)`. A subscript's focus is its brackets, an attribute's its name; elsewhere the two are the same.
// For `x[i] = y` and `x += y` both are the statement.
struct Site {
  Span whole;
  Span focus;
  bool operator==(const Site&) const = default;
};

}  // namespace stridescope::python
