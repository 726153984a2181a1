#include "player/readouts/tensor_table.hpp"

#include <fmt/ranges.h>

#include "scene/drawing/notation.hpp"
#include "text/message.hpp"

namespace stridescope::player {
namespace {

std::string python_tuple(const Sizes& numbers) {
  return fmt::format("({}{})", fmt::join(numbers, ", "), numbers.size() == 1 ? "," : "");
}

std::string strides_text(const Operand& operand) {
  if (!operand.is_array) return python_tuple(operand.tensor.strides());
  Strides bytes = operand.tensor.strides();
  for (int64_t& stride : bytes) stride *= item_size(operand.tensor.dtype());
  return python_tuple(bytes) + " B";
}

std::string tuple_of_axes(const Operand& operand, bool has_sizes) {
  std::string axes;
  for (int64_t axis = 0; axis < operand.tensor.rank(); ++axis) {
    axes += (axis == 0 ? "" : ", ") + axis_text(operand, axis);
    if (has_sizes && !operand.axis_name(axis).empty()) axes += fmt::format("={}", operand.tensor.sizes()[axis]);
  }
  return "(" + axes + (operand.tensor.rank() == 1 ? ",)" : ")");
}

}  // namespace

std::string axis_text(std::string_view name, int64_t size) {
  if (name.empty()) return fmt::to_string(size);
  return name == mixed_axis ? text::say("mixed") : std::string(name);
}

std::string axis_text(const Operand& operand, int64_t axis) {
  return axis_text(operand.axis_name(axis), operand.tensor.sizes()[axis]);
}

TensorRow tensor_row(const Operand& operand, std::span<const Operand> variables) {
  std::vector<std::string_view> sharers;
  for (const Operand& other : variables) {
    if (other.name != operand.name && other.tensor.shares_storage_with(operand.tensor))
      sharers.emplace_back(other.name);
  }
  const std::string device = scene::device_remark(operand.tensor);
  return {.name = operand.name,
          .shape = python_tuple(operand.tensor.sizes()) + (device.empty() ? "" : " " + device),
          .strides = strides_text(operand),
          .named_shape = tuple_of_axes(operand, true) + (device.empty() ? "" : " " + device),
          .axes = tuple_of_axes(operand, false),
          .sharers = fmt::format("{}", fmt::join(sharers, ", "))};
}

std::vector<TensorRow> tensor_table(const Step& step) {
  std::vector<TensorRow> rows;
  if (!step.live) return rows;
  for (const Operand& operand : *step.live) rows.push_back(tensor_row(operand, *step.live));
  return rows;
}

std::string sentence_of(const TensorRow& row) {
  if (row.sharers.empty()) {
    return text::say("{0}: shape {1}, strides {2}, its own storage", row.name, row.named_shape, row.strides);
  }
  return text::say("{0}: shape {1}, strides {2}, shares storage with {3}", row.name, row.named_shape, row.strides,
                   row.sharers);
}

}  // namespace stridescope::player
