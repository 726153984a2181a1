#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace stridescope::player {

enum class Style : uint8_t { Plain, Bold, Code };

struct Stretch {
  Style style = Style::Plain;
  std::string text;
  bool operator==(const Stretch&) const = default;
};

// A paragraph, ready to be shown.
using Prose = std::vector<Stretch>;

// What each expression in double braces stands for.
using Quotes = std::map<std::string, std::string, std::less<>>;

std::vector<std::string> expressions_quoted_in(std::string_view paragraph);

// Reads `code`, **bold** and the given quotes. Everything else, and a mark without its partner, stays as written.
Prose prose_of(std::string_view paragraph, const Quotes& quotes = {});

// For a screen reader.
std::string plain_text(const Prose& prose);

}  // namespace stridescope::player
