#include "player/prose.hpp"

#include <optional>

namespace stridescope::player {
namespace {

// What stands between the two marks, if `text` starts with the first and has the second.
std::optional<std::string_view> enclosed(std::string_view text, std::string_view opening, std::string_view closing) {
  if (!text.starts_with(opening)) return std::nullopt;
  const size_t end = text.find(closing, opening.size());
  if (end == std::string_view::npos || end == opening.size()) return std::nullopt;
  return text.substr(opening.size(), end - opening.size());
}

// As in Markdown, the stars of "a ** b ** c" are only stars.
std::optional<std::string_view> bold_part(std::string_view text) {
  const auto inside = enclosed(text, "**", "**");
  return inside && !inside->starts_with(' ') && !inside->ends_with(' ') ? inside : std::nullopt;
}

void add_stretches(Prose& prose, std::string_view text, Style style, const Quotes& quotes) {
  const auto add = [&](std::string_view piece) {
    if (prose.empty() || prose.back().style != style) prose.push_back({.style = style});
    prose.back().text += piece;
  };
  while (!text.empty()) {
    size_t taken = 1;
    const auto expression = enclosed(text, "{{", "}}");
    if (const auto quote = expression ? quotes.find(*expression) : quotes.end(); quote != quotes.end()) {
      add(quote->second);
      taken = quote->first.size() + 4;
    } else if (const auto code = enclosed(text, "`", "`")) {
      add_stretches(prose, *code, Style::Code, quotes);
      taken = code->size() + 2;
    } else if (const auto bold = style == Style::Plain ? bold_part(text) : std::nullopt) {
      add_stretches(prose, *bold, Style::Bold, quotes);
      taken = bold->size() + 4;
    } else {
      add(text.substr(0, 1));
    }
    text.remove_prefix(taken);
  }
}

}  // namespace

std::vector<std::string> expressions_quoted_in(std::string_view paragraph) {
  std::vector<std::string> expressions;
  for (size_t place = paragraph.find("{{"); place != std::string_view::npos; place = paragraph.find("{{", place)) {
    const auto expression = enclosed(paragraph.substr(place), "{{", "}}");
    if (!expression) break;
    expressions.emplace_back(*expression);
    place += expression->size() + 4;
  }
  return expressions;
}

Prose prose_of(std::string_view paragraph, const Quotes& quotes) {
  Prose prose;
  add_stretches(prose, paragraph, Style::Plain, quotes);
  return prose;
}

std::string plain_text(const Prose& prose) {
  std::string joined;
  for (const Stretch& stretch : prose) joined += stretch.text;
  return joined;
}

}  // namespace stridescope::player
