#include "player/controls.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "player/lines.hpp"

namespace stridescope::player {
namespace {

constexpr int64_t largest_setting = 1'000'000'000;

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

std::optional<int64_t> integer_in(std::string_view text) {
  int64_t value = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size()) return std::nullopt;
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

  Bounds bounds(int64_t default_min, int64_t default_max) const {
    const int64_t min = integer_in(option("min")).value_or(default_min);
    return {.min = min,
            .max = std::max(min, integer_in(option("max")).value_or(default_max)),
            .step = std::max<int64_t>(1, integer_in(option("step")).value_or(1))};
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

std::optional<Setting> setting_of(std::string_view value, const Form& form) {
  if (!form.choices().empty()) return choice_of(value, form);
  if (value == "True" || value == "False") return Switch{.is_on = value == "True"};
  if (const auto number = integer_in(value)) {
    const bool is_slider = form.option("type") == "slider";
    const Bounds bounds = is_slider ? form.bounds(0, 100) : form.bounds(-largest_setting, largest_setting);
    return Number{.value = *number, .bounds = bounds, .is_slider = is_slider};
  }
  Lengths lengths{.bounds = form.bounds(1, largest_setting)};
  for (const std::string_view item : take_items(value, '[', ']')) {
    const auto length = integer_in(item);
    if (!length) return std::nullopt;
    lengths.values.push_back(*length);
  }
  if (lengths.values.empty() || !value.empty()) return std::nullopt;
  return lengths;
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

std::string code_of(const Switch& setting) { return setting.is_on ? "True" : "False"; }
std::string code_of(const Number& setting) { return std::to_string(setting.value); }
std::string code_of(const Lengths& setting) { return fmt::format("[{}]", fmt::join(setting.values, ", ")); }
std::string code_of(const Choice& setting) { return setting.options.at(setting.chosen); }

bool is_within(int64_t value, const Bounds& bounds) { return value >= bounds.min && value <= bounds.max; }

// False for a value that was typed and that the control cannot give.
bool is_offered(const Switch& /*setting*/) { return true; }
bool is_offered(const Number& setting) { return is_within(setting.value, setting.bounds); }
bool is_offered(const Choice& setting) { return setting.chosen < setting.options.size(); }
bool is_offered(const Lengths& setting) {
  return std::all_of(setting.values.begin(), setting.values.end(),
                     [&](int64_t value) { return is_within(value, setting.bounds); });
}

}  // namespace

int64_t Bounds::moved(int64_t value, int64_t steps) const { return std::clamp(value + steps * step, min, max); }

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
