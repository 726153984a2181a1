#pragma once

#include "bindings/values.hpp"
#include "tensor/arithmetic/elementwise.hpp"

// Elements as Python numbers and back, where they may be unknown.
namespace stridescope::bindings {

// The element at a position in storage.
Value element_value(const Tensor& tensor, int64_t address);
// The only element, as `item` gives it.
Value item_value(const Tensor& tensor);

// Null for anything but an unknown number, or a tensor or an array with unknown elements.
const WhyUnknown* why_unknown(const Value& value);
// For a Python number or a NumPy scalar.
Term number_term(const Value& number);

// Makes the elements of a new tensor unknown until they are written. False for one that is too large for that.
bool leave_unwritten(const Tensor& tensor);

// Raises what PyTorch does where the values of a tensor on the meta device are copied out.
void check_has_data(const Tensor& tensor);

// For library code: torch._is_known(value), torch._leave_unwritten(array), torch._leave_uncalculated(tensor) for a
// result of LAPACK, and torch._lose_track(generator, tensor) after a number of draws that depends on the tensor's
// values.
void define_unknown_functions(python::Module& torch);

}  // namespace stridescope::bindings
