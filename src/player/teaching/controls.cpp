#include "player/teaching/controls.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <optional>

#include "player/documents/lines.hpp"
#include "tensor/iteration/axes.hpp"

namespace stridescope::player {
namespace {

constexpr int64_t largest_setting = 1'000'000'000;
constexpr int most_decimals = 6;

// The first `wanted` that is outside quotes and brackets.
size_t find_outermost(std::string_view text, char wanted) {
  int depth = 0;
  char quote = 0;
  for (size_t place = 0; place < text.size(); ++place) {
    const char character = text[place];
    if (quote != 0) {
      if (character == '\\') ++place;
      if (character == quote) quote = 0;
    } else if (depth == 0 && character == wanted) {
      return place;
    } else if (character == '"' || character == '\'') {
      quote = character;
    } else if (character == '(' || character == '[' || character == '{') {
      ++depth;
    } else if (character == ')' || character == ']' || character == '}') {
      --depth;
    }
  }
  return std::string_view::npos;
}

// Takes "[a, b]" off the front of `text` and gives its items. No items if `text` starts otherwise.
std::vector<std::string_view> take_items(std::string_view& text, char opening, char closing) {
  const size_t size = text.starts_with(opening) ? find_outermost(text.substr(1), closing) : std::string_view::npos;
  if (size == std::string_view::npos) return {};
  std::string_view inside = text.substr(1, size);
  text = trimmed(text.substr(size + 2));
  std::vector<std::string_view> items;
  while (!trimmed(inside).empty()) {
    const size_t comma = std::min(find_outermost(inside, ','), inside.size());
    items.push_back(trimmed(inside.substr(0, comma)));
    inside.remove_prefix(std::min(comma + 1, inside.size()));
  }
  return items;
}

std::string_view unquoted(std::string_view text) {
  const bool is_quoted = text.size() >= 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0];
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

int64_t units_in_one(int decimals) { return decimals == 0 ? 1 : 10 * units_in_one(decimals - 1); }

// A float has at least one, even if it is written "2.".
int decimals_in(std::string_view text) {
  const size_t point = text.find('.');
  if (point == std::string_view::npos) return 0;
  return static_cast<int>(std::clamp<size_t>(text.size() - point - 1, 1, most_decimals));
}

// "0.25" is 250 units of the third decimal.
std::optional<int64_t> units_in(std::string_view text, int decimals = 0) {
  std::string digits(text);
  size_t missing = decimals;
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    if (decimals == 0 || digits.size() - point > missing) return std::nullopt;
    missing -= digits.size() - point;
  }
  if (digits.empty() || digits == "-") return std::nullopt;
  digits.append(missing, '0');
  int64_t value = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (parsed.ec != std::errc() || parsed.ptr != digits.data() + digits.size()) return std::nullopt;
  if (value > largest_setting || value < -largest_setting) return std::nullopt;
  return value;
}

// What follows "#@param": a list of choices, options in braces, both or neither.
class Form {
 public:
  explicit Form(std::string_view text) : choices_(take_items(text, '[', ']')), options_(take_items(text, '{', '}')) {}

  const std::vector<std::string_view>& choices() const { return choices_; }

  std::string_view option(std::string_view key) const {
    for (const std::string_view item : options_) {
      const size_t colon = item.find(':');
      if (colon != std::string_view::npos && unquoted(trimmed(item.substr(0, colon))) == key) {
        return unquoted(trimmed(item.substr(colon + 1)));
      }
    }
    return {};
  }

  Bounds bounds(int64_t default_min, int64_t default_max, int decimals = 0) const {
    const int64_t min = units_in(option("min"), decimals).value_or(default_min);
    return {.min = min,
            .max = std::max(min, units_in(option("max"), decimals).value_or(default_max)),
            .step = std::max<int64_t>(1, units_in(option("step"), decimals).value_or(1))};
  }

 private:
  std::vector<std::string_view> choices_, options_;
};

Choice choice_of(std::string_view value, const Form& form) {
  Choice choice{.chosen = form.choices().size()};
  for (std::string_view option : form.choices()) {
    if (form.option("type") == "raw") option = unquoted(option);
    if (unquoted(option) == unquoted(value)) choice.chosen = choice.options.size();
    choice.options.emplace_back(option);
  }
  return choice;
}

std::optional<Setting> number_of(std::string_view value, const Form& form) {
  int decimals = std::max(decimals_in(value), decimals_in(form.option("step")));
  if (decimals > 0) decimals = std::max({decimals, decimals_in(form.option("min")), decimals_in(form.option("max"))});
  const auto units = units_in(value, decimals);
  if (!units) return std::nullopt;
  const bool is_slider = form.option("type") == "slider";
  const Bounds bounds = is_slider ? form.bounds(0, decimals > 0 ? units_in_one(decimals) : 100, decimals)
                                  : form.bounds(-largest_setting, largest_setting, decimals);
  return Number{.value = *units, .bounds = bounds, .is_slider = is_slider, .decimals = decimals};
}

std::optional<Setting> axes_of(const std::vector<int64_t>& order, bool is_tuple, const Form& form) {
  constexpr size_t most_axes = 8;
  if (order.size() > most_axes) return std::nullopt;
  if (!std::is_permutation(order.begin(), order.end(), counting(std::ssize(order)).begin())) return std::nullopt;
  Axes axes = {.order = order, .is_tuple = is_tuple};
  std::string_view names = form.option("names");
  for (const std::string_view name : take_items(names, '[', ']')) axes.names.emplace_back(unquoted(name));
  if (axes.names.size() != order.size()) axes.names.clear();
  return axes;
}

std::optional<Setting> setting_of(std::string_view value, const Form& form) {
  if (!form.choices().empty()) return choice_of(value, form);
  if (value == "True" || value == "False") return Switch{.is_on = value == "True"};
  if (auto number = number_of(value, form)) return number;

  const bool is_tuple = value.starts_with('(') && value.find(',') != std::string_view::npos;
  std::vector<int64_t> numbers;
  for (const std::string_view item : is_tuple ? take_items(value, '(', ')') : take_items(value, '[', ']')) {
    const auto number = units_in(item);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  if (numbers.empty() || !value.empty()) return std::nullopt;
  if (form.option("type") == "axes") return axes_of(numbers, is_tuple, form);
  Bounds bounds = form.bounds(1, largest_setting);
  bounds.skips_zero = is_tuple && bounds.min == -1;
  return Lengths{.values = std::move(numbers), .bounds = bounds, .is_shape = is_tuple};
}

std::optional<Control> control_on(std::string_view line, std::string_view source) {
  constexpr std::string_view mark = "@param";
  if (line.find(mark) == std::string_view::npos) return std::nullopt;
  const size_t hash = find_outermost(line, '#');
  const size_t equals = line.find('=');
  if (hash == std::string_view::npos || equals > hash) return std::nullopt;
  const std::string_view comment = trimmed(line.substr(hash + 1));
  const std::string_view name = trimmed(line.substr(0, equals));
  if (!comment.starts_with(mark) || name.empty() || !std::all_of(name.begin(), name.end(), is_name_character)) {
    return std::nullopt;
  }
  const std::string_view value = trimmed(line.substr(equals + 1, hash - equals - 1));
  auto setting = setting_of(value, Form(trimmed(comment.substr(mark.size()))));
  if (!setting) return std::nullopt;
  const size_t begin = offset_in(source, value);
  return Control{
      .name = std::string(name), .begin = begin, .end = begin + value.size(), .setting = std::move(*setting)};
}

std::string code_of(const std::vector<int64_t>& numbers, bool is_tuple) {
  if (!is_tuple) return fmt::format("[{}]", fmt::join(numbers, ", "));
  return fmt::format("({}{})", fmt::join(numbers, ", "), numbers.size() == 1 ? "," : "");
}

std::string code_of(const Switch& setting) { return setting.is_on ? "True" : "False"; }
std::string code_of(const Number& setting) { return setting.text_of(setting.value); }
std::string code_of(const Lengths& setting) { return code_of(setting.values, setting.is_shape); }
std::string code_of(const Axes& setting) { return code_of(setting.order, setting.is_tuple); }
std::string code_of(const Choice& setting) { return setting.options.at(setting.chosen); }

bool is_within(int64_t value, const Bounds& bounds) { return value >= bounds.min && value <= bounds.max; }

// False for a value that was typed and that the control cannot give.
bool is_offered(const Switch& /*setting*/) { return true; }
bool is_offered(const Axes& /*setting*/) { return true; }
bool is_offered(const Number& setting) { return is_within(setting.value, setting.bounds); }
bool is_offered(const Choice& setting) { return setting.chosen < setting.options.size(); }
bool is_offered(const Lengths& setting) {
  return std::all_of(setting.values.begin(), setting.values.end(),
                     [&](int64_t value) { return is_within(value, setting.bounds); });
}

std::vector<Setting> ends_of(const Switch& /*setting*/) { return {Switch{false}, Switch{true}}; }

std::vector<Setting> ends_of(const Number& setting) {
  Number least = setting;
  Number most = setting;
  least.value = setting.bounds.min;
  most.value = setting.bounds.max;
  return {least, most};
}

std::vector<Setting> ends_of(const Lengths& setting) {
  Lengths least = setting;
  Lengths most = setting;
  least.values.assign(setting.values.size(), setting.bounds.min);
  most.values.assign(setting.values.size(), setting.bounds.max);
  // A shape can leave only one size to be inferred.
  if (setting.bounds.skips_zero) std::fill(least.values.begin() + 1, least.values.end(), 1);
  return {least, most};
}

std::vector<Setting> ends_of(const Axes& setting) {
  Axes rising = setting;
  rising.order = counting(std::ssize(setting.order));
  Axes falling = rising;
  std::reverse(falling.order.begin(), falling.order.end());
  return {rising, falling};
}

std::vector<Setting> ends_of(const Choice& setting) {
  std::vector<Setting> all;
  all.reserve(setting.options.size());
  for (size_t option = 0; option < setting.options.size(); ++option) all.emplace_back(Choice{setting.options, option});
  return all;
}

}  // namespace

int64_t Bounds::moved(int64_t value, int64_t steps) const {
  const int64_t result = std::clamp(value + steps * step, min, max);
  return result == 0 && skips_zero ? std::clamp<int64_t>(steps < 0 ? -1 : 1, min, max) : result;
}

double Number::amount_of(int64_t units) const {
  return static_cast<double>(units) / static_cast<double>(units_in_one(decimals));
}

std::string Number::text_of(int64_t units) const { return fmt::format("{:.{}f}", amount_of(units), decimals); }

Axes Axes::moved(int64_t from, int64_t to) const {
  Axes result = *this;
  result.order.erase(result.order.begin() + static_cast<ptrdiff_t>(from));
  const auto place = static_cast<ptrdiff_t>(std::clamp<int64_t>(to, 0, std::ssize(result.order)));
  result.order.insert(result.order.begin() + place, order[from]);
  return result;
}

std::vector<Setting> extremes_of(const Setting& setting) {
  return std::visit([](const auto& value) { return ends_of(value); }, setting);
}

std::vector<Control> controls_in(std::string_view source) {
  std::vector<Control> controls;
  for (const std::string_view line : lines_of(source)) {
    if (auto control = control_on(line, source)) controls.push_back(std::move(*control));
  }
  return controls;
}

std::string with_setting(std::string source, const Control& control, const Setting& setting) {
  const std::string code = std::visit([](const auto& value) { return code_of(value); }, setting);
  source.replace(control.begin, control.end - control.begin, code);
  return source;
}

std::string without_settings(std::string source) {
  size_t erased = 0;
  for (const Control& control : controls_in(source)) {
    if (!std::visit([](const auto& value) { return is_offered(value); }, control.setting)) continue;
    source.erase(control.begin - erased, control.end - control.begin);
    erased += control.end - control.begin;
  }
  return source;
}

}  // namespace stridescope::player
