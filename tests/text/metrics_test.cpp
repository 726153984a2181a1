#include "text/metrics.hpp"

#include <doctest/doctest.h>

#include "text/message.hpp"

namespace stridescope::text {

TEST_CASE("widths count characters, not bytes") {
  const Font mono = {Face::Mono, 10};
  CHECK(width_of("abc", mono) == doctest::Approx(18));
  CHECK(width_of("шаг", mono) == doctest::Approx(18));
  CHECK(width_of("长度", mono) == doctest::Approx(20));
  CHECK(width_of("ill", {Face::Regular, 10}) < width_of("mwm", {Face::Regular, 10}));
}

TEST_CASE("elided text keeps both ends and whole characters") {
  const Font mono = {Face::Mono, 10};
  CHECK(elided("short", mono, 30) == "short");
  CHECK(elided("abcdefghijklmnop", mono, 37) == "abc…op");
  CHECK(elided("абвгдежзиклмн", mono, 37) == "абв…мн");
  CHECK(elided("abc", mono, 0) == "…");
}

TEST_CASE("elided text never shows part of a number") {
  CHECK(elided("[1234, 5, 6789]", {Face::Mono, 10}, 37) == "[…]");
}

TEST_CASE("lines break at spaces, at newlines, and inside a word that is too long") {
  const Font mono = {Face::Mono, 10};
  using Lines = std::vector<std::string>;
  CHECK(wrapped("one two three", mono, 42) == Lines{"one two", "three"});
  CHECK(wrapped("one\ntwo", mono, 1000) == Lines{"one", "two"});
  CHECK(wrapped("abcdefg", mono, 18) == Lines{"abc", "def", "g"});
  CHECK(wrapped("ab", mono, 0) == Lines{"a", "b"});
}

TEST_CASE("a user's braces stay text in a message") {
  CHECK(say("{} is here", "d['{}']") == "d['{}'] is here");
  CHECK(say_count(1, "{} cell of {}", "{} cells of {}", "x") == "1 cell of x");
  CHECK(say_count(0, "{} cell of {}", "{} cells of {}", "x") == "0 cells of x");
}

}  // namespace stridescope::text
