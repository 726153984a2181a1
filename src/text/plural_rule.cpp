#include "text/plural_rule.hpp"

#include <algorithm>
#include <array>

namespace stridescope::text {
namespace {

struct RuleOperator {
  std::string_view spelling;
  int tightness;
  uint64_t (*apply)(uint64_t, uint64_t);
};

// Those that the world's plural rules use. "<=" comes before "<", which would match it too.
constexpr std::array<RuleOperator, 9> rule_operators = {{
    {"||", 1, [](uint64_t a, uint64_t b) -> uint64_t { return a != 0 || b != 0; }},
    {"&&", 2, [](uint64_t a, uint64_t b) -> uint64_t { return a != 0 && b != 0; }},
    {"==", 3, [](uint64_t a, uint64_t b) -> uint64_t { return a == b; }},
    {"!=", 3, [](uint64_t a, uint64_t b) -> uint64_t { return a != b; }},
    {"<=", 4, [](uint64_t a, uint64_t b) -> uint64_t { return a <= b; }},
    {">=", 4, [](uint64_t a, uint64_t b) -> uint64_t { return a >= b; }},
    {"<", 4, [](uint64_t a, uint64_t b) -> uint64_t { return a < b; }},
    {">", 4, [](uint64_t a, uint64_t b) -> uint64_t { return a > b; }},
    {"%", 5, [](uint64_t a, uint64_t b) -> uint64_t { return b == 0 ? 0 : a % b; }},
}};

// Evaluates as it parses.
class RuleReader {
 public:
  RuleReader(std::string_view rule, uint64_t n) : rest_(rule), n_(n) {}

  std::optional<uint64_t> whole() {
    const uint64_t value = choice();
    skip_spaces();
    return is_sound_ && rest_.empty() ? std::optional(value) : std::nullopt;
  }

 private:
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  bool take(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) { is_sound_ = take(token) && is_sound_; }
  bool is_at_digit() const { return !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9'; }

  uint64_t choice() {
    const uint64_t condition = binary(1);
    if (!take("?")) return condition;
    const uint64_t if_true = choice();
    expect(":");
    const uint64_t if_false = choice();
    return condition != 0 ? if_true : if_false;
  }

  uint64_t binary(int loosest) {
    uint64_t left = operand();
    while (const RuleOperator* next = take_operator(loosest)) left = next->apply(left, binary(next->tightness + 1));
    return left;
  }

  const RuleOperator* take_operator(int loosest) {
    for (const RuleOperator& each : rule_operators) {
      if (each.tightness >= loosest && take(each.spelling)) return &each;
    }
    return nullptr;
  }

  uint64_t operand() {
    if (take("n")) return n_;
    if (take("(")) {
      const uint64_t value = choice();
      expect(")");
      return value;
    }
    is_sound_ = is_sound_ && is_at_digit();
    uint64_t number = 0;
    for (; is_at_digit(); rest_.remove_prefix(1)) number = number * 10 + static_cast<uint64_t>(rest_[0] - '0');
    return number;
  }

  std::string_view rest_;
  uint64_t n_;
  bool is_sound_ = true;
};

}  // namespace

std::optional<uint64_t> plural_form(std::string_view rule, int64_t count) {
  constexpr size_t longest_rule = 512;  // Bounds the recursion.
  if (rule.size() > longest_rule) return std::nullopt;
  const auto bits = static_cast<uint64_t>(count);
  return RuleReader(rule, count < 0 ? 0 - bits : bits).whole();
}

}  // namespace stridescope::text
