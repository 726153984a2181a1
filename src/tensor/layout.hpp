#pragma once

#include <cstdint>
#include <vector>

namespace stridescope {

using Sizes = std::vector<int64_t>;
using Strides = std::vector<int64_t>;
using Index = std::vector<int64_t>;

using Dims = std::vector<int64_t>;

enum class MemoryFormat : uint8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };

// How a tensor walks its storage: element [i, j, ...] lives at offset + i * strides[0] + j * strides[1] + ...
// Strides and offset count elements, not bytes. Only NumPy arrays have negative strides.
struct Layout {
  Sizes sizes;
  Strides strides;  // One per size.
  int64_t offset = 0;

  // Row-major, as a fresh tensor is.
  static Layout contiguous(Sizes sizes);
  // A fresh tensor in any format but Preserve.
  static Layout in_format(Sizes sizes, MemoryFormat format);

  int64_t rank() const { return static_cast<int64_t>(sizes.size()); }
  int64_t numel() const;
  bool is_contiguous(MemoryFormat format = MemoryFormat::Contiguous) const;
  // Contiguous in some order of its axes: it reaches each address of one range exactly once.
  bool is_dense() const;
  // The format that the strides resemble, even with gaps. Ops such as cat and convolution answer in it.
  MemoryFormat suggested_format() const;

  // How many elements a storage needs to hold it, for strides that are not negative. Saturates.
  int64_t storage_needed() const;

  // An "element" is a position in reading order, in which the last index runs fastest.
  Index index_of(int64_t element) const;
  int64_t address_of(const Index& index) const;
  int64_t address_of_element(int64_t element) const;

  bool operator==(const Layout&) const = default;
};

// Turns a negative axis into its place. A scalar accepts 0 and -1.
int64_t wrap_dim(int64_t dim, int64_t rank);

// The product, or the largest int64 when that overflows.
int64_t count_elements(const Sizes& sizes);

// The layout of `empty_like` and `clone`: dense, with its axes in the same order in memory as those of `model`.
Layout dense_like(const Layout& model);

// The shape that two shapes broadcast to.
Sizes broadcast_sizes(const Sizes& a, const Sizes& b);

}  // namespace stridescope
