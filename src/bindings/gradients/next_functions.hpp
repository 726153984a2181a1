#pragma once

#include <optional>
#include <vector>

#include "bindings/gradients/graph.hpp"

// A node here may stand for several of PyTorch's, and leaves out the inputs that need no gradient. This is PyTorch's
// own view of it, for the nodes where that is known.
namespace stridescope::bindings {

struct NextFunction {
  std::optional<size_t> input;  // Its place among the node's inputs, unless it needs no gradient.
  bool is_transposed = false;   // PyTorch has a TBackward0 in between.
};

// Stops as unsupported where they are not known.
std::vector<NextFunction> next_functions_of(const Node& node);

// The type of the Python object for a `grad_fn`.
python::Type& grad_fn_type(const Node& node);

}  // namespace stridescope::bindings
