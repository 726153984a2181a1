#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tensor/tensor.hpp"

namespace stridescope {

// An element, counted in reading order, of one of a step's inputs.
struct Origin {
  size_t input = 0;
  int64_t element = 0;
  bool operator==(const Origin&) const = default;
};

// A block that moves as one. The two layouts have equal sizes, and their addresses are positions in reading order:
// for every index, element `to.address_of(index)` of the result is element `from.address_of(index)` of the input.
// `from` may have zero or negative strides; `to` is a slice or reordering of a row-major layout.
struct Piece {
  size_t input = 0;
  Layout from;
  Layout to;
};

// Where the elements of a result came from, as a rule that is asked only about the cells on screen.
struct Provenance {
  std::vector<Piece> pieces;
  // For ops that choose by value. An int64 tensor of the result's shape, which numbers the elements of all inputs end
  // to end, in reading order; a negative entry has no origin.
  std::optional<Tensor> index_list;
  Sizes input_counts;  // The number of elements of each input; only `index_list` needs it.

  // The result reads as the first input does: contiguous, clone, a copying reshape, a cast.
  static Provenance same_order(int64_t numel);

  bool keeps_order() const;

  // Nothing for an element that the op filled in itself.
  std::optional<Origin> origin_of(int64_t element) const;
};

}  // namespace stridescope
