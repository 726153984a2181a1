#pragma once

#include <optional>

#include "sequence/plans.hpp"
#include "tensor/tensor.hpp"

namespace stridescope {

// A program may build one from any tensors, so nothing is assumed about the fields.
struct PackedSequence {
  Tensor data;
  Tensor batch_sizes;
  std::optional<Tensor> sorted_indices;
  std::optional<Tensor> unsorted_indices;
};

struct PackResult {
  PackedSequence packed;
  PackPlan plan;
  Tensor padded;  // The batch that the plan reads: the input, or the list of `pack_sequence` once padded.
};

struct UnpackResult {
  Tensor padded;
  Tensor lengths;
  // Nothing when the fields, though PyTorch accepts them, are not what any packing gives.
  std::optional<PackPlan> plan;
  Tensors sequences;  // From `unpack_sequence` only.
};

// `lengths` is converted to int64, as a Python list would be.
PackResult pack_padded_sequence(const Tensor& input, const Tensor& lengths, bool batch_first = false,
                                bool enforce_sorted = true);
PackResult pack_sequence(const Tensors& sequences, bool enforce_sorted = true);

UnpackResult pad_packed_sequence(const PackedSequence& packed, bool batch_first = false,
                                 const Scalar& padding_value = 0.0, std::optional<int64_t> total_length = {});
UnpackResult unpack_sequence(const PackedSequence& packed);

// The `unsorted_indices` that belong to `sorted_indices`.
Tensor invert_permutation(const Tensor& permutation);

}  // namespace stridescope
