#pragma once

#include <utility>

#include "tensor/tensor.hpp"

namespace stridescope::flow {

// A storage's id and version: what links one step's result to a later step's input.
using Contents = std::pair<int64_t, int64_t>;

inline Contents contents_of(const Tensor& tensor) { return {tensor.storage().id(), tensor.storage().version()}; }

}  // namespace stridescope::flow
