#pragma once

#include <span>
#include <string>
#include <vector>

#include "trace/step.hpp"

namespace stridescope::player {

// An axis's name, or else its size.
std::string axis_text(std::string_view name, int64_t size);
std::string axis_text(const Operand& operand, int64_t axis);

struct TensorRow {
  std::string name, shape, strides;
  std::string named_shape;  // Such as "(B=8, T=1024, 768)".
  std::string axes;         // Such as "(B, T, 768)".
  std::string sharers;      // The other names on the same storage, such as "x, y"; empty if there are none.
};

// An array's strides are in bytes, as NumPy gives them.
TensorRow tensor_row(const Operand& operand, std::span<const Operand> variables);

// The tensors that variables hold after `step`.
std::vector<TensorRow> tensor_table(const Step& step);

std::string sentence_of(const TensorRow& row);

}  // namespace stridescope::player
