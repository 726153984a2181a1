#include "scene/drawing/notation.hpp"

#include <cmath>

#include "text/message.hpp"
#include "text/metrics.hpp"
#include "text/wording.hpp"
#include "trace/words.hpp"

namespace stridescope::scene {
namespace {

std::string value_text(const std::optional<Scalar>& known, int decimals, int scientific_decimals,
                       double smallest_fixed) {
  if (!known) return "?";
  const Scalar& value = *known;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "True" : "False";
  if (const auto* whole = std::get_if<int64_t>(&value)) return fmt::to_string(*whole);
  const double number = std::get<double>(value);
  const double size = std::abs(number);
  if (std::isnan(number)) return "nan";
  if (std::isinf(number)) return number < 0 ? "-inf" : "inf";
  if (size < 1e6 && number == std::trunc(number)) return fmt::format("{:.0f}.", number);
  if (size >= 1e6 || size < smallest_fixed) return fmt::format("{:.{}e}", number, scientific_decimals);
  return fmt::format("{:.{}f}", number, decimals);
}

double magnitude_of(const std::optional<Scalar>& value) {
  const auto* number = value ? std::get_if<double>(&*value) : nullptr;
  return number != nullptr ? std::abs(*number) : 0;
}

std::string comma_separated(const Sizes& numbers) {
  constexpr size_t most = 24;
  std::string joined;
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (i > 0) joined += ", ";
    if (numbers.size() > most && i == most / 2) {
      joined += "…, ";
      i = numbers.size() - most / 4;
    }
    joined += fmt::to_string(numbers[i]);
  }
  return joined;
}

}  // namespace

std::string brief_value(const std::optional<Scalar>& value) {
  // Two decimals would show a small number as zero, and make a large one too long.
  const double size = magnitude_of(value);
  if (size < 0.01) return value_text(value, 3, 0, 0.001);
  return value_text(value, size < 10 ? 2 : size < 100 ? 1 : 0, 1, 0);
}

std::string terse_value(const std::optional<Scalar>& value) {
  return value_text(value, magnitude_of(value) < 10 ? 1 : 0, 0, 0);
}

std::string full_value(const std::optional<Scalar>& value) { return value_text(value, 4, 4, 1e-4); }

std::string word_at(const Operand& operand, int64_t address) {
  return operand.words ? std::string(operand.words->at(operand.tensor, address)) : "";
}

std::string with_word(const std::string& value, const std::string& word) {
  return word.empty() ? value : fmt::format("{} “{}”", value, word);
}

std::string tuple_text(const Sizes& numbers) {
  return "(" + comma_separated(numbers) + (numbers.size() == 1 ? ",)" : ")");
}

std::string short_list(const Sizes& numbers) { return "[" + comma_separated(numbers) + "]"; }

std::string step_text(int64_t distance) {
  return distance < 0 ? "−" + fmt::to_string(distance).substr(1) : "+" + fmt::to_string(distance);
}

std::string bytes_text(int64_t count) {
  if (count < 1'000'000) return text::say_count(count, "{} byte", "{} bytes");
  if (count >= 1'000'000'000) return text::say("{:.1f} GB", static_cast<double>(count) / 1e9);
  return text::say("{:.1f} MB", static_cast<double>(count) / 1e6);
}

std::string series_text(const std::vector<std::string>& items) {
  constexpr size_t most = 4;
  if (items.size() <= most) return text::listed(items);
  return text::listed({items[0], items[1], items[2], text::say("{} more", items.size() - 3)});
}

std::string series_text(const Sizes& numbers) {
  std::vector<std::string> items;
  for (const int64_t number : numbers) items.push_back(fmt::to_string(number));
  return series_text(items);
}

std::string short_name(const std::string& name) {
  constexpr size_t most_letters = 28;
  // The end of a parameter's path says the most.
  if (name.size() > most_letters && name.find_first_of("([ ") == std::string::npos) {
    const size_t dot = name.find('.', name.size() - most_letters);
    if (dot < name.rfind('.')) return "…" + name.substr(dot + 1);
  }
  return text::elided(name, {text::Face::Mono, 1}, most_letters * 0.6F);
}

std::string name_of(const Operand& operand) {
  return operand.name.empty() ? text::say("the result") : short_name(operand.name);
}

std::string op_words(const std::string& op) {
  if (op == "getitem" || op == "setitem") return text::say("indexing");
  // Alone, these would read as variables.
  if (op == "t" || op == "to") return op + "()";
  if (op == "T" || op == "mT") return "." + op;
  return short_name(op);
}

std::string device_remark(const Tensor& tensor) { return tensor.device() == Device() ? "" : tensor.device().text(); }

Strides shown_strides(const Operand& operand) {
  Strides strides = operand.tensor.strides();
  if (operand.is_array) {
    for (int64_t& stride : strides) stride *= item_size(operand.tensor.dtype());
  }
  return strides;
}

int64_t byte_count(const Tensor& tensor) { return count_elements({tensor.numel(), item_size(tensor.dtype())}); }

}  // namespace stridescope::scene
