#pragma once

#include "tensor/tensor.hpp"

namespace stridescope {

// One element at address 0, expanded to `sizes`. It refuses the values that filling all of `padded` would.
Tensor padding_for(const Tensor& padded, const Scalar& value, const Sizes& sizes);

}  // namespace stridescope
