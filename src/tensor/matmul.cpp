#include "tensor/matmul.hpp"

#include <algorithm>

#include "tensor/axes.hpp"
#include "tensor/budget.hpp"
#include "tensor/checks.hpp"
#include "tensor/copy.hpp"
#include "tensor/creation.hpp"
#include "tensor/elements.hpp"
#include "tensor/elementwise.hpp"
#include "tensor/integers.hpp"
#include "tensor/views.hpp"

namespace stridescope {
namespace {

// (batches, rows, depth) times (batches, depth, columns).
struct ProductShape {
  int64_t batches, rows, depth, columns;
};

// The innermost loop runs along rows of both `b` and the result, so it vectorises. A panel of `b` is used for every row
// of `a` while it is in the cache. Each sum still takes its terms in order.
template <typename Number, typename Accumulate>
void multiply_matrices(const Number* a, const Number* b, Number* product, ProductShape shape, Accumulate accumulate) {
  constexpr int64_t panel_side = 128;
  for (int64_t left = 0; left < shape.columns; left += panel_side) {
    const int64_t right = std::min(left + panel_side, shape.columns);
    for (int64_t top = 0; top < shape.depth; top += panel_side) {
      const int64_t bottom = std::min(top + panel_side, shape.depth);
      for (int64_t row = 0; row < shape.rows; ++row) {
        Number* sums = product + row * shape.columns;
        for (int64_t k = top; k < bottom; ++k) {
          const Number factor = a[row * shape.depth + k];
          const Number* terms = b + k * shape.columns;
          for (int64_t column = left; column < right; ++column)
            sums[column] = accumulate(sums[column], factor, terms[column]);
        }
      }
    }
  }
}

template <typename Number, typename Accumulate>
void multiply_batches(const Tensor& a, const Tensor& b, const Tensor& result, ProductShape shape,
                      Accumulate accumulate) {
  const std::vector<Number> left = read_elements<Number>(a);
  const std::vector<Number> right = read_elements<Number>(b);
  std::vector<Number> product = scratch<Number>(result.numel());
  for (int64_t batch = 0; batch < shape.batches; ++batch) {
    multiply_matrices(left.data() + batch * shape.rows * shape.depth,
                      right.data() + batch * shape.depth * shape.columns,
                      product.data() + batch * shape.rows * shape.columns, shape, accumulate);
  }
  write_elements(result, product);
}

// Only the reading order of the operands matters, not how their axes are grouped.
Tensor product_of(std::string_view kernel, const Tensor& a, const Tensor& b, ProductShape shape, const Sizes& sizes) {
  Tensor result = empty(sizes, a.dtype());
  if (result.numel() == 0 || shape.depth == 0) return result;
  if (a.dtype() == DType::Bool) fail_for_dtype(kernel, a.dtype());
  constexpr int64_t products_per_element_of_work = 8;
  charge_elements(saturating_multiply(result.numel(), shape.depth) / products_per_element_of_work);
  // PyTorch's last digit depends on its BLAS. Mostly, tiny products round each term and the others fuse it into the
  // sum.
  constexpr int64_t tiny_product = 400;
  if (!is_floating(a.dtype())) {
    multiply_batches<int64_t>(a, b, result, shape, [](int64_t sum, int64_t x, int64_t y) {
      return wrapping_add(sum, wrapping_multiply(x, y));
    });
  } else if (a.dtype() == DType::Float64) {
    multiply_batches<double>(a, b, result, shape, [](double sum, double x, double y) { return sum + x * y; });
  } else if (count_elements({shape.rows, shape.depth, shape.columns}) < tiny_product) {
    multiply_batches<double>(a, b, result, shape, [](double sum, double x, double y) -> double {
      return static_cast<float>(sum + static_cast<float>(x * y));
    });
  } else {
    multiply_batches<double>(a, b, result, shape,
                             [](double sum, double x, double y) -> double { return static_cast<float>(sum + x * y); });
  }
  return result;
}

Sizes all_but_last(const Tensor& input, int64_t count) {
  return part(input.sizes(), 0, std::max<int64_t>(input.rank() - count, 0));
}

// A stack of matrices times one matrix or vector is a single product, with all the rows stacked.
Tensor folded_product(const Tensor& stack, const Tensor& other) {
  const Sizes leading = all_but_last(stack, 1);
  const Tensor rows = reshape(stack, {count_elements(leading), stack.size(-1)});
  return view(other.rank() == 1 ? mv(rows, other) : mm(rows, other), joined({leading, part(other.sizes(), 1)}));
}

bool folds_without_copy(const Tensor& stack) {
  for (int64_t axis = 0; axis + 2 < stack.rank() && stack.numel() > 0; ++axis) {
    if (stack.stride(axis) != wrapping_multiply(stack.stride(axis + 1), stack.size(axis + 1))) return false;
  }
  return true;
}

Tensor batched_product(const Tensor& a, const Tensor& b) {
  const Sizes batch = broadcast_sizes(all_but_last(a, 2), all_but_last(b, 2));
  const auto stacked = [&](const Tensor& matrices) {
    const Sizes sides = part(matrices.sizes(), matrices.rank() - 2);
    return reshape(expand(matrices, joined({batch, sides})), joined({{count_elements(batch)}, sides}));
  };
  const Tensor product =
      bmm(stacked(a.rank() == 1 ? unsqueeze(a, 0) : a), stacked(b.rank() == 1 ? unsqueeze(b, 1) : b));
  Sizes sizes = batch;
  if (a.rank() > 1) sizes.push_back(a.size(-2));
  if (b.rank() > 1) sizes.push_back(b.size(-1));
  return view(product, sizes);
}

}  // namespace

Tensor mm(const Tensor& a, const Tensor& b) {
  if (a.rank() != 2) fail("self must be a matrix");
  if (b.rank() != 2) fail("mat2 must be a matrix");
  if (a.size(1) != b.size(0))
    fail("mat1 and mat2 shapes cannot be multiplied ({}x{} and {}x{})", a.size(0), a.size(1), b.size(0), b.size(1));
  if (a.dtype() != b.dtype())
    fail("expected m1 and m2 to have the same dtype, but got: {} != {}", cpp_type_name(a.dtype()),
         cpp_type_name(b.dtype()));
  // With nothing to add up, a zero keeps its sign, and that is printed.
  if (a.size(1) == 1 && b.size(1) > 1 && is_floating(a.dtype()))
    return to(binary(BinaryOp::Mul, a, b), a.dtype(), MemoryFormat::Contiguous, true);
  return product_of("addmm_impl_cpu_", a, b, {1, a.size(0), a.size(1), b.size(1)}, {a.size(0), b.size(1)});
}

Tensor bmm(const Tensor& a, const Tensor& b) {
  if (a.rank() != 3) fail("batch1 must be a 3D tensor");
  if (b.rank() != 3) fail("batch2 must be a 3D tensor");
  if (a.size(0) != b.size(0) || a.size(2) != b.size(1)) {
    fail("Expected size for first two dimensions of batch2 tensor to be: [{}, {}] but got: [{}, {}].", a.size(0),
         a.size(2), b.size(0), b.size(1));
  }
  const Sizes sizes = {a.size(0), a.size(1), b.size(2)};
  if (a.numel() == 0 || b.numel() == 0) return empty(sizes, b.dtype());
  if (a.dtype() != b.dtype() && a.dtype() != DType::Bool)
    fail("expected scalar type {} but found {}", scalar_type_name(a.dtype()), scalar_type_name(b.dtype()));
  return product_of("bmm", a, b, {a.size(0), a.size(1), a.size(2), b.size(2)}, sizes);
}

Tensor mv(const Tensor& matrix, const Tensor& vector) {
  const int64_t rows = matrix.size(0);
  if (matrix.rank() != 2 || vector.rank() != 1)
    fail("vector + matrix @ vector expected, got 1, {}, {}", matrix.rank(), vector.rank());
  if (matrix.size(1) != vector.size(0))
    fail("size mismatch, got input ({0}), mat ({0}x{1}), vec ({2})", rows, matrix.size(1), vector.size(0));
  if (matrix.dtype() != vector.dtype()) {
    fail("addmv input tensors must have the same dtype, but got {0}, {1}, and {0}", scalar_type_name(vector.dtype()),
         scalar_type_name(matrix.dtype()));
  }
  return product_of("addmv_impl_cpu", matrix, vector, {1, rows, matrix.size(1), 1}, {rows});
}

Tensor dot(const Tensor& a, const Tensor& b) {
  if (a.rank() != 1 || b.rank() != 1) fail("1D tensors expected, but got {}D and {}D tensors", a.rank(), b.rank());
  if (a.dtype() != b.dtype())
    fail("dot : expected both vectors to have same dtype, but found {} and {}", scalar_type_name(a.dtype()),
         scalar_type_name(b.dtype()));
  if (a.numel() != b.numel()) {
    fail(
        "inconsistent tensor size, expected tensor [{0}] and src [{1}] to have the same number of elements, but got "
        "{0} and {1} elements respectively",
        a.numel(), b.numel());
  }
  return product_of("dot", a, b, {1, 1, a.numel(), 1}, {});
}

Tensor outer(const Tensor& a, const Tensor& b) {
  if (a.rank() != 1) fail("outer: Expected 1-D argument self, but got {}-D", a.rank());
  if (b.rank() != 1) fail("outer: Expected 1-D argument vec2, but got {}-D", b.rank());
  return binary(BinaryOp::Mul, reshape(a, {a.numel(), 1}), b);
}

Tensor matmul(const Tensor& a, const Tensor& b) {
  if (a.rank() == 0 || b.rank() == 0)
    fail("both arguments to matmul need to be at least 1D, but they are {}D and {}D", a.rank(), b.rank());
  if (a.rank() == 1 && b.rank() == 1) return dot(a, b);
  if (b.rank() <= 2 && folds_without_copy(a)) return folded_product(a, b);
  if (a.rank() == 1 && folds_without_copy(matrix_transpose(b))) return folded_product(matrix_transpose(b), a);
  return batched_product(a, b);
}

Tensor linear(const Tensor& input, const Tensor& weight, const std::optional<Tensor>& bias) {
  if (input.rank() == 0 || weight.rank() == 0)
    fail("both arguments to linear need to be at least 1D, but they are {}D and {}D", input.rank(), weight.rank());
  const Tensor transposed = t(weight);
  // With a bias and rows that need no copy PyTorch calls addmm, which checks dtypes first and in other words.
  if (bias && weight.rank() == 2 && (input.rank() == 2 || input.is_contiguous())) {
    const std::string_view wanted = scalar_type_name(weight.dtype());
    if (bias->dtype() != weight.dtype())
      fail("self and mat2 must have the same dtype, but got {} and {}", scalar_type_name(bias->dtype()), wanted);
    if (input.dtype() != weight.dtype())
      fail("mat1 and mat2 must have the same dtype, but got {} and {}", scalar_type_name(input.dtype()), wanted);
  }
  Tensor result = weight.rank() == 1 ? matmul(input, weight) : folded_product(input, transposed);
  if (bias) binary_(BinaryOp::Add, result, input.rank() == 2 ? expand(*bias, result.sizes()) : *bias);
  return result;
}

}  // namespace stridescope
