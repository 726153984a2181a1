#pragma once

#include <string_view>
#include <vector>

namespace stridescope::text {

// Takes the first character off `utf8`, which is not empty. A broken sequence gives U+FFFD.
char32_t take_character(std::string_view& utf8);

// Joiners, direction marks and variation selectors, which are never drawn.
bool is_invisible(char32_t character);
// Drawn over the character before it, with no width of its own.
bool is_combining(char32_t character);
// Han, kana, Hangul and full-width forms, which take a whole em.
bool is_full_width(char32_t character);
bool is_emoji(char32_t character);

// Whether Chinese or Japanese, which have no spaces, may go on to a new line between two characters.
bool may_break_between(char32_t before, char32_t after);

// A line may break between any two of these. Each keeps the spaces that follow it.
std::vector<std::string_view> unbreakable_pieces(std::string_view utf8);

}  // namespace stridescope::text
