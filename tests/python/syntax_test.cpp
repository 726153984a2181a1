#include <random>

#include "python/outcomes.hpp"

namespace stridescope::python {

TEST_CASE("syntax errors have CPython's words and lines") {
  const std::pair<const char*, const char*> cases[] = {
      {"x = [1,\n2\nprint(x)", "line 1: SyntaxError: '[' was never closed"},
      {"x = (1))", "line 1: SyntaxError: unmatched ')'"},
      {"x = (1,\n2]", "line 2: SyntaxError: closing parenthesis ']' does not match opening parenthesis '(' on line 1"},
      {"print('a)", "line 1: SyntaxError: unterminated string literal (detected at line 1)"},
      {"x = 1\nif x\n  pass", "line 2: SyntaxError: expected ':'"},
      {"x = f(1 2)", "line 1: SyntaxError: invalid syntax. Perhaps you forgot a comma?"},
      {"f(a=1, 2)", "line 1: SyntaxError: positional argument follows keyword argument"},
      {"f(a=1, a=2)", "line 1: SyntaxError: keyword argument repeated: a"},
      {"f() = 1", "line 1: SyntaxError: cannot assign to function call here. Maybe you meant '==' instead of '='?"},
      {"def f(a=1, b): pass", "line 1: SyntaxError: parameter without a default follows parameter with a default"},
      {"print(1)\nreturn 2", "line 2: SyntaxError: 'return' outside function"},
      {"while 1:\n  def f(): break", "line 2: SyntaxError: 'break' outside loop"},
      {"x = 1\n  y = 2", "line 2: IndentationError: unexpected indent"},
      {"if 1:\n    x = 1\n  y = 2", "line 3: IndentationError: unindent does not match any outer indentation level"},
      {"if 1:\n\tx = 1\n        y = 2", "line 3: TabError: inconsistent use of tabs and spaces in indentation"},
      {"x = 2 × 3", "line 1: SyntaxError: invalid character '×' (U+00D7)"},
      {"x = 3d", "line 1: SyntaxError: invalid decimal literal"},
  };
  for (const auto& entry : cases) CHECK(transcript_of(entry.first) == entry.second);
}

TEST_CASE("no mutation of a paste crashes the cleaner, the parser or the evaluator") {
  const std::string originals[] = {
      ">>> for i, (a, *b) in enumerate([(1, 2)]):\n...     f'{a!r:>{i}} {b=}'\n...\n'1'\n\nIn [2]: {1: 2}[1]\nOut[2]: "
      "2\n",
      "Try:\n```python\n  class A(list):\n    @property\n    def n(s, *a, k=1): return [x for x in s if x][::-1]\n  "
      "print(A('ab').n)\n```\n",
      "def g():\n\ttry:\n\t\twith m as n: x = yield from (lambda: 0x1f)()\n\tfinally: print（“a”，'%5s' % "
      "1.5e3）\n!pip x\nlist(g())\ntensor([1])\n",
  };
  const std::string_view pieces[] = {"(",    ")",       "[",  "{",    "}",      ":",     "'",      "\"\"\"",
                                     "\n",   "\n    ",  "\\", "f'",   ">>> ",   "... ",  "*",      "=",
                                     ",",    "```",     "，", "\xE5", "%time ", " for ", "yield ", "lambda ",
                                     "del ", "In [1]:", "#",  "\r",   "1"};
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  Host host;
  host.limits.fuel = 20'000;
  for (int round = 0; round < 900; ++round) {
    std::string text = originals[round % 3];
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      const size_t at = random() % text.size();
      const size_t erased = random() % 4;
      text.replace(at, erased, random() % 4 == 0 ? "" : pieces[random() % std::size(pieces)]);
    }
    CAPTURE(text);
    const Failure failure = run(text, host).error.value_or(Failure{});
    CHECK_FALSE(failure.message.starts_with("internal error"));
    CHECK(failure.site.whole.begin <= failure.site.whole.end);
    CHECK(failure.site.whole.end <= static_cast<int32_t>(text.size()));
  }
}

}  // namespace stridescope::python
