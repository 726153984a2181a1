#pragma once

#include "python/builtins/builtins.hpp"

namespace stridescope::python {

// A str's code points, paid for in fuel.
std::u32string code_points_of(const Value& text);

// Searching, splitting and replacing.
void install_str_searching(Type& type);
// Case, character classes and padding.
void install_str_letters(Type& type);

// For UTF-8, ASCII and Latin-1. The arguments after `self` are `encoding` and `errors`.
Value encode_text(const Args& args);
Value decode_bytes(const Args& args);

}  // namespace stridescope::python
