#include "advice/axes/axis.hpp"

#include <algorithm>

namespace stridescope::advice {
namespace {

constexpr std::string_view times_sign = "·";
constexpr size_t longest_axis_name = 40;

int64_t size_of_factors(const Axis& axis) {
  Sizes sizes;
  for (const Factor& factor : axis) sizes.push_back(factor.size);
  return count_elements(sizes);
}

}  // namespace

Axis new_axis(int64_t size, AxisName name) {
  if (name.text.empty()) name = {};
  return {{.origin = std::make_shared<AxisOrigin>(AxisOrigin{std::move(name)}), .size = size}};
}

Axis axis_called(std::string_view name, Witness witness, int64_t size) {
  // "B·T/2" is no product of names.
  if (name.find(times_sign) == std::string_view::npos || name.find_first_of("/+-") != std::string_view::npos)
    return new_axis(size, {std::string(name), witness});
  Axis axis;
  for (size_t begin = 0; begin <= name.size();) {
    const size_t end = std::min(name.find(times_sign, begin), name.size());
    axis.push_back(new_axis(0, {std::string(name.substr(begin, end - begin)), witness})[0]);
    begin = end + times_sign.size();
  }
  return axis;
}

std::string text_of(const Axis& axis) {
  std::string text;
  for (const Factor& factor : axis) {
    const std::string& name = factor.name().text;
    if (name == mixed_axis) return name;
    if (name.empty() && factor.size == 1) continue;
    if (name.empty()) return "";
    (text += text.empty() ? "" : times_sign) += name;
  }
  const bool is_a_number = text.find_first_not_of("0123456789·") == std::string::npos;
  return text.size() <= longest_axis_name && !is_a_number ? text : "";
}

std::vector<std::string> factor_names(const Axis& axis) {
  std::vector<std::string> names;
  for (const Factor& factor : axis) {
    if (factor.size != 1) names.push_back(factor.name().text);
  }
  return names;
}

bool are_merged_in_other_orders(const Axis& a, const Axis& b) {
  const std::vector<std::string> first = factor_names(a), second = factor_names(b);
  return is_programs_name(a) && is_programs_name(b) && first != second && std::ranges::is_permutation(first, second);
}

Witness witness_of(const Axis& axis) {
  if (axis.size() == 1) return axis[0].name().witness;
  Witness weakest = text_of(axis).empty() ? Witness::Nobody : Witness::Order;
  for (const Factor& factor : axis) {
    if (!factor.name().text.empty()) weakest = std::min(weakest, factor.name().witness);
  }
  return weakest;
}

bool is_mixed(const Axis& axis) {
  return std::any_of(axis.begin(), axis.end(), [](const Factor& factor) { return factor.name().text == mixed_axis; });
}

bool share_origins(const Axis& a, const Axis& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const Factor& one, const Factor& other) { return one.origin == other.origin; });
}

Axis resized_axis(const Axis& axis, int64_t size) {
  if (axis.size() != 1) return new_axis(size, {text_of(axis), witness_of(axis)});
  return {{.origin = axis[0].origin, .own_name = axis[0].own_name, .size = size}};
}

void suggest_name(Axis& axis, const AxisName& name) {
  if (name.text.empty() || witness_of(axis) >= name.witness || is_mixed(axis)) return;
  if (axis.size() != 1) {
    if (witness_of(axis) == Witness::Nobody || name.witness >= Witness::Variable) rename_axis(axis, name);
    return;
  }
  if (axis[0].origin->name.witness < name.witness) axis[0].origin->name = name;
  axis[0].own_name = name;
}

void rename_axis(Axis& axis, const AxisName& name) {
  const bool is_settled = name.witness < Witness::Order && (witness_of(axis) == Witness::Order || is_mixed(axis));
  if (name.text.empty() || is_settled) return;
  const Axis given = axis_called(name.text, name.witness, size_of_factors(axis));
  if (given.size() != axis.size() && axis.size() > 1) {
    // A split may still take the merged axes apart.
    const auto merged = std::make_shared<const Axis>(axis);
    axis = given;
    if (axis.size() == 1) axis[0] = {axis[0].origin, {}, axis[0].size, merged, 0, 1};
    return;
  }
  for (size_t place = 0; place < axis.size(); ++place) {
    const AxisName& own = given.size() == axis.size() ? given[place].name() : name;
    if (axis[place].origin->name.witness < std::min(own.witness, Witness::Variable)) axis[place].origin->name = own;
    axis[place].own_name = own;
  }
}

}  // namespace stridescope::advice
