#pragma once

#include <cstddef>
#include <cstdint>

namespace stridescope {

// A block's rows and columns are worked in patches of this many each, whose sums stay in registers.
inline constexpr ptrdiff_t patch_side = 4;

// (rows, depth) times (depth, columns). The three matrices are row-major, and padded to whole patches.
struct BlockShape {
  ptrdiff_t rows = 0, depth = 0, columns = 0;
  ptrdiff_t left_pitch = 0;   // From row to row of the left factor,
  ptrdiff_t right_pitch = 0;  // and of the right factor and the sums.
};

// Each adds the product to `sums`. Every sum takes its terms in order, so the blocking never shows in the result.
template <typename Number>
using BlockProduct = void (*)(const Number* left, const Number* right, Number* sums, const BlockShape& shape);

void add_integer_product(const int64_t* left, const int64_t* right, int64_t* sums, const BlockShape& shape);
void add_double_product(const double* left, const double* right, double* sums, const BlockShape& shape);
// These two are float32 arithmetic. The first rounds each term and then the sum; the second only the sum.
void add_float_product(const double* left, const double* right, double* sums, const BlockShape& shape);
void add_fused_float_product(const double* left, const double* right, double* sums, const BlockShape& shape);

}  // namespace stridescope
