#pragma once

#include "sequence/plans.hpp"
#include "tensor/tensor.hpp"

namespace stridescope {

struct PadResult {
  Tensor padded;
  PadPlan plan;
};

struct UnpadResult {
  Tensors sequences;  // Copies, as in PyTorch.
  PadPlan plan;
};

PadResult pad_sequence(const Tensors& sequences, bool batch_first = false, double padding_value = 0,
                       bool pads_left = false);

// PyTorch also transposes its argument in place unless `batch_first`; that is left to the owner of the handle.
UnpadResult unpad_sequence(const Tensor& padded, const Tensor& lengths, bool batch_first = false);

}  // namespace stridescope
