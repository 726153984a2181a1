#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bindings/values.hpp"

// Signatures are written as PyTorch prints them in its errors, with shorter type names:
//   "Tensor input, int dim, bool keepdim=False, *, dtype? dtype=None | Tensor input"
// `|` separates overloads, `*` starts the keyword-only parameters, and `?` allows None. Two words stand for whole
// parameters: `out`, and `options` for dtype, layout, device, pin_memory and requires_grad.
namespace stridescope::bindings {

enum class ParameterType : uint8_t {
  Tensor,
  Operand,  // A tensor or a number.
  Index,    // A tensor that chooses elements and gives none of its own: an index, a mask.
  Model,    // A tensor of which only the shape or dtype is read, so that it is no input of the step.
  Tensors,
  Number,
  Int,
  Float,
  Bool,
  Str,
  Ints,  // As the only positional parameter, it also takes separate arguments.
  Dims,  // Ints, or a single int.
  DType,
  Device,
  Layout,
  Format,
  Generator,
  Object,
  Key,  // Anything; tensors inside it are Indexes.
};

struct Parameter {
  std::string_view name;
  ParameterType type = ParameterType::Object;
  std::string_view default_text;  // Empty when the argument is required.
  bool allows_none = false;
  bool is_keyword_only = false;
  bool is_variadic = false;  // `object *rest` takes the remaining positional arguments, as a tuple.

  bool is_required() const { return default_text.empty(); }
  Value default_value() const;
  bool accepts(const Value& value) const;
  // As PyTorch's errors name the type.
  std::string_view type_text() const;
};

struct Signature {
  std::vector<Parameter> parameters;

  size_t positional_count() const;
  size_t required_count() const;
};

// The result refers to `text`, which must stay alive.
std::vector<Signature> parse_signatures(std::string_view text);

std::vector<std::string_view> split_text(std::string_view text, std::string_view separator);

// An int as PyTorch sees one: not a bool, but perhaps an integer tensor of one element.
bool is_integer_argument(const Value& value);
// Like python::to_index, with PyTorch's error for an int that needs more than 64 bits.
int64_t integer_argument(const Value& value);

}  // namespace stridescope::bindings
