#pragma once

#include <cstdint>
#include <vector>

namespace stridescope {

using Sizes = std::vector<int64_t>;
using Strides = std::vector<int64_t>;
using Index = std::vector<int64_t>;

// How a tensor walks its storage: element [i, j, ...] lives at offset + i * strides[0] + j * strides[1] + ...
// Strides and offset count elements, not bytes. Only NumPy arrays have negative strides.
struct Layout {
  Sizes sizes;
  Strides strides;  // One per size.
  int64_t offset = 0;

  // Row-major, as a fresh tensor is.
  static Layout contiguous(Sizes sizes);

  int64_t rank() const { return static_cast<int64_t>(sizes.size()); }
  int64_t numel() const;
  bool is_contiguous() const;

  // An "element" is a position in reading order, in which the last index runs fastest.
  Index index_of(int64_t element) const;
  int64_t address_of(const Index& index) const;
  int64_t address_of_element(int64_t element) const;

  bool operator==(const Layout&) const = default;
};

}  // namespace stridescope
