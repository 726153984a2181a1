#pragma once

#include "bindings/operands.hpp"

// Autograd as labels only: `requires_grad` and the name of a `grad_fn`, because they are printed. There is no graph.
namespace stridescope::bindings {

bool requires_grad(const TensorObject& object);
bool is_leaf(const TensorObject& object);
// Empty for a leaf. Stops as unsupported where the true name is not known.
std::string_view grad_fn_of(const TensorObject& object);
// The object that `x.grad_fn` gives, or None.
Value grad_fn_value(const TensorObject& object);

// `refusal` is PyTorch's message for a tensor that is not floating, which differs by spelling.
void set_requires_grad(
    TensorObject& object, bool required,
    std::string_view refusal = "Only Tensors of floating point and complex dtype can require gradients");

// Whether the call's results get a grad_fn.
bool tracks_gradients(const std::vector<Found>& inputs);

// Raises what PyTorch does for a write that autograd could not follow.
void check_writable(const TensorObject& target, const std::vector<Found>& inputs, bool is_through_view);

// Labels the new tensors in `result`. An op that labels some itself keeps those.
void label_results(const Call& call, const std::vector<Found>& inputs, const Value& result);
void label_written(TensorObject& target, const Call& call, const std::vector<Found>& inputs);

// Gives `value` a grad_fn, whose name must be a literal. Empty means that it is not known.
void set_grad_fn(const Value& value, std::string_view name);

}  // namespace stridescope::bindings
