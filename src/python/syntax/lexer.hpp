#pragma once

#include <string_view>

#include "python/syntax/text.hpp"

namespace stridescope::python {

enum class TokenKind : uint8_t {
  Name,
  Keyword,
  Operator,
  Number,
  String,
  Bytes,
  FStringStart,
  FStringText,
  FStringEnd,
  Newline,
  Indent,
  Dedent,
  End,
};

struct Token {
  TokenKind kind;
  std::string_view text;  // As written.
  std::string value;      // A name normalised, a string with its escapes resolved, a number without underscores.
  Span span;
};

bool is_keyword(std::string_view word);

// Throws SyntaxError. The tokens point into `source`.
std::vector<Token> tokenize(const SourceText& source);

}  // namespace stridescope::python
