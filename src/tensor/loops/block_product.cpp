#include "tensor/loops/block_product.hpp"

#include <array>
#include <type_traits>

#include "tensor/loops/vectors.hpp"

namespace stridescope {
namespace {

template <typename Vector, typename Number, typename Accumulate>
void add_patch_product(const Number* left, const Number* right, Number* sums, BlockShape shape, Accumulate accumulate) {
  using Lane = std::decay_t<decltype(Vector{}[0])>;
  std::array<Vector, patch_side> low, high;  // NOLINT(*-member-init): two sums of each row, and the other two.
#pragma GCC unroll 4
  for (ptrdiff_t row = 0; row < patch_side; ++row) {
    low[row] = load_as<Vector>(sums + row * shape.right_pitch);
    high[row] = load_as<Vector>(sums + row * shape.right_pitch + 2);
  }
  for (ptrdiff_t k = 0; k < shape.depth; ++k) {
    const auto low_terms = load_as<Vector>(right + k * shape.right_pitch);
    const auto high_terms = load_as<Vector>(right + k * shape.right_pitch + 2);
#pragma GCC unroll 4
    for (ptrdiff_t row = 0; row < patch_side; ++row) {
      const auto factor = static_cast<Lane>(left[row * shape.left_pitch + k]);
      low[row] = accumulate(low[row], Vector{factor, factor} * low_terms);
      high[row] = accumulate(high[row], Vector{factor, factor} * high_terms);
    }
  }
#pragma GCC unroll 4
  for (ptrdiff_t row = 0; row < patch_side; ++row) {
    store_at(sums + row * shape.right_pitch, low[row]);
    store_at(sums + row * shape.right_pitch + 2, high[row]);
  }
}

template <typename Vector, typename Number, typename Accumulate>
void add_block_product(const Number* left, const Number* right, Number* sums, BlockShape shape, Accumulate accumulate) {
  for (ptrdiff_t row = 0; row < shape.rows; row += patch_side) {
    for (ptrdiff_t column = 0; column < shape.columns; column += patch_side) {
      add_patch_product<Vector>(left + row * shape.left_pitch, right + column, sums + row * shape.right_pitch + column,
                                shape, accumulate);
    }
  }
}

}  // namespace

// Unsigned lanes wrap around.
void add_integer_product(const int64_t* left, const int64_t* right, int64_t* sums, const BlockShape& shape) {
  add_block_product<UInt64x2>(left, right, sums, shape, [](UInt64x2 sum, UInt64x2 term) { return sum + term; });
}

void add_double_product(const double* left, const double* right, double* sums, const BlockShape& shape) {
  add_block_product<Float64x2>(left, right, sums, shape, [](Float64x2 sum, Float64x2 term) { return sum + term; });
}

void add_float_product(const double* left, const double* right, double* sums, const BlockShape& shape) {
  add_block_product<Float64x2>(left, right, sums, shape, [](Float64x2 sum, Float64x2 term) {
    return rounded_to_float(sum + rounded_to_float(term));
  });
}

// The product of two floats is exact in a double, which stands in for the fused instruction that WebAssembly lacks.
void add_fused_float_product(const double* left, const double* right, double* sums, const BlockShape& shape) {
  add_block_product<Float64x2>(left, right, sums, shape,
                               [](Float64x2 sum, Float64x2 term) { return rounded_to_float(sum + term); });
}

}  // namespace stridescope
