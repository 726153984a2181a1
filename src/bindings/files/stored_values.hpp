#pragma once

#include "bindings/values.hpp"
#include "nest/nest.hpp"

// Library code hands over and receives nests in a neutral form, and itself decides what each class means:
// None, a bool, an int, a float, a str or bytes stands for itself, and anything else is a tuple
//   ("tensor", class name, tensor, requires_grad), ("name", dotted name, None, None),
//   ("number", NumPy's class name, number, None) or
//   ("list" | "tuple" | "namedtuple" | "dict" | "ordered" | "object", class name, children, keys).
namespace stridescope::bindings {

Nest nest_from(const Value& stored);
Value stored_value(const Nest& nest);

}  // namespace stridescope::bindings
