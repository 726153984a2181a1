#include "tensor/arithmetic/matmul.hpp"

#include <algorithm>

#include "tensor/arithmetic/elementwise.hpp"
#include "tensor/copy.hpp"
#include "tensor/creation.hpp"
#include "tensor/iteration/axes.hpp"
#include "tensor/iteration/checks.hpp"
#include "tensor/iteration/elements.hpp"
#include "tensor/iteration/job.hpp"
#include "tensor/loops/block_product.hpp"
#include "tensor/support/cpu_errors.hpp"
#include "tensor/support/integers.hpp"
#include "tensor/support/prices.hpp"
#include "tensor/support/unfilled.hpp"
#include "tensor/views.hpp"

namespace stridescope {
namespace {

// Three blocks of this side fit the second-level cache, and each loaded number is used this many times.
constexpr int64_t block_side = 64;

int64_t whole_patches(int64_t count) { return divide_up(count, patch_side) * patch_side; }

// A tensor of rank 3 read as a stack of matrices, a block at a time, whatever its dtype and strides.
template <typename Number>
class BlockReader {
 public:
  explicit BlockReader(const Tensor& stack)
      : stack_(stack),
        pitch_(whole_patches(std::min(block_side, stack.size(2))) + patch_side),  // Spreads rows over the cache.
        block_(static_cast<size_t>(whole_patches(std::min(block_side, stack.size(1))) * pitch_)) {}

  ptrdiff_t pitch() const { return static_cast<ptrdiff_t>(pitch_); }

  // The padding keeps whatever it held, and only ever reaches the padding of the sums.
  const Number* read(int64_t batch, int64_t top, int64_t left) {
    const Strides& strides = stack_.strides();
    const int64_t corner = stack_.offset() + batch * strides[0] + top * strides[1] + left * strides[2];
    const int64_t rows = std::min(block_side, stack_.sizes()[1] - top);
    const int64_t columns = std::min(block_side, stack_.sizes()[2] - left);
    for (int64_t row = 0; row < rows; ++row) {
      load_run(stack_.storage().checked_data(), stack_.dtype(), {corner + row * strides[1], strides[2], columns},
               block_.data() + row * pitch_);
    }
    return block_.data();
  }

 private:
  const Tensor& stack_;
  int64_t pitch_;
  std::vector<Number> block_;
};

// (batches, rows, depth) times (batches, depth, columns), into contiguous memory.
template <typename Number>
void multiply_stacks(const Tensor& a, const Tensor& b, const Tensor& result, BlockProduct<Number> add_product) {
  const int64_t rows = a.size(1);
  const int64_t depth = a.size(2);
  const int64_t columns = b.size(2);
  const auto extent = [](int64_t rest) { return static_cast<ptrdiff_t>(std::min(block_side, rest)); };
  BlockReader<Number> left_blocks(a);
  BlockReader<Number> right_blocks(b);
  BlockShape shape{.left_pitch = left_blocks.pitch(), .right_pitch = right_blocks.pitch()};
  std::vector<Number> sums;
  std::byte* storage = result.storage().mutable_data();
  for (int64_t batch = 0; batch < a.size(0); ++batch) {
    for (int64_t top = 0; top < rows; top += block_side) {
      for (int64_t left = 0; left < columns; left += block_side) {
        shape.rows = extent(rows - top);
        shape.columns = extent(columns - left);
        sums.assign(static_cast<size_t>(whole_patches(shape.rows) * shape.right_pitch), 0);
        for (int64_t k = 0; k < depth; k += block_side) {
          shape.depth = extent(depth - k);
          add_product(left_blocks.read(batch, top, k), right_blocks.read(batch, k, left), sums.data(), shape);
        }
        for (ptrdiff_t row = 0; row < shape.rows; ++row) {
          store_run(storage, result.dtype(), {(batch * rows + top + row) * columns + left, 1, shape.columns},
                    sums.data() + row * shape.right_pitch);
        }
      }
    }
  }
}

// The terms, and each row of a block that is read or written.
void charge_product(const Tensor& a, const Tensor& b) {
  const int64_t batches = a.size(0);
  const int64_t rows = a.size(1);
  const int64_t depth = a.size(2);
  const int64_t columns = b.size(2);
  charge_time(count_elements({batches, whole_patches(rows), depth, whole_patches(columns)}),
              is_floating(a.dtype()) ? price::product_term : 2 * price::product_term);
  const int64_t runs_per_block = 2 * std::min(rows, block_side) + std::min(depth, block_side);
  charge_time(count_elements({batches, divide_up(rows, block_side), divide_up(depth, block_side),
                              divide_up(columns, block_side), runs_per_block}),
              price::product_run);
}

// Of two stacks of matrices; the result is given the shape `sizes`.
Tensor product_of(std::string_view kernel, const Tensor& a, const Tensor& b, const Sizes& sizes) {
  if (a.numel() == 0 || b.numel() == 0) return empty(sizes, a.dtype());
  Tensor result = unfilled(sizes, a.dtype());
  if (a.dtype() == DType::Bool) fail_for_dtype(kernel, a.dtype());
  Job job(count_elements({a.size(0), whole_patches(a.size(1)), a.size(2), whole_patches(b.size(2))}),
          price::product_term);
  if (!job.reads(a).reads(b).writes(result)) return result;
  charge_product(a, b);
  // PyTorch's last digit depends on its BLAS. Mostly, tiny products round each term and the others fuse it into the
  // sum.
  constexpr int64_t tiny_product = 400;
  if (!is_floating(a.dtype())) {
    multiply_stacks<int64_t>(a, b, result, add_integer_product);
  } else if (a.dtype() == DType::Float64) {
    multiply_stacks<double>(a, b, result, add_double_product);
  } else {
    const bool is_tiny = count_elements({a.size(1), a.size(2), b.size(2)}) < tiny_product;
    multiply_stacks<double>(a, b, result, is_tiny ? add_float_product : add_fused_float_product);
  }
  return result;
}

// A stack of one matrix. A vector is its only row.
Tensor stack_of_one(const Tensor& input) { return unsqueeze(input.rank() == 1 ? unsqueeze(input, 0) : input, 0); }
Tensor stacked_column(const Tensor& vector) { return stack_of_one(unsqueeze(vector, 1)); }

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
    fail(ShapeMismatch{ShapeMismatch::Rule::Product, a.sizes(), b.sizes()},
         "mat1 and mat2 shapes cannot be multiplied ({}x{} and {}x{})", a.size(0), a.size(1), b.size(0), b.size(1));
  if (a.dtype() != b.dtype())
    fail_in_cpu_kernel({.message = fmt::format("expected m1 and m2 to have the same dtype, but got: {} != {}",
                                               cpp_type_name(a.dtype()), cpp_type_name(b.dtype())),
                        .cause = UnmetNeed{UnmetNeed::Need::SameDtype}});
  // With nothing to add up, a zero keeps its sign, and that is printed.
  if (a.size(1) == 1 && b.size(1) > 1 && is_floating(a.dtype()))
    return to(binary(BinaryOp::Mul, a, b), a.dtype(), MemoryFormat::Contiguous, true);
  return product_of("addmm_impl_cpu_", stack_of_one(a), stack_of_one(b), {a.size(0), b.size(1)});
}

Tensor bmm(const Tensor& a, const Tensor& b) {
  if (a.rank() != 3) fail("batch1 must be a 3D tensor");
  if (b.rank() != 3) fail("batch2 must be a 3D tensor");
  if (a.size(0) != b.size(0) || a.size(2) != b.size(1)) {
    fail(ShapeMismatch{ShapeMismatch::Rule::Product, a.sizes(), b.sizes()},
         "Expected size for first two dimensions of batch2 tensor to be: [{}, {}] but got: [{}, {}].", a.size(0),
         a.size(2), b.size(0), b.size(1));
  }
  const Sizes sizes = {a.size(0), a.size(1), b.size(2)};
  if (a.numel() == 0 || b.numel() == 0) return empty(sizes, b.dtype());
  if (a.dtype() != b.dtype() && a.dtype() != DType::Bool)
    fail_in_cpu_kernel({.message = fmt::format("expected scalar type {} but found {}", scalar_type_name(a.dtype()),
                                               scalar_type_name(b.dtype())),
                        .cause = UnmetNeed{UnmetNeed::Need::SameDtype}});
  return product_of("bmm", a, b, sizes);
}

Tensor mv(const Tensor& matrix, const Tensor& vector) {
  const int64_t rows = matrix.size(0);
  if (matrix.rank() != 2 || vector.rank() != 1)
    fail("vector + matrix @ vector expected, got 1, {}, {}", matrix.rank(), vector.rank());
  if (matrix.size(1) != vector.size(0))
    fail(ShapeMismatch{ShapeMismatch::Rule::Product, matrix.sizes(), vector.sizes()},
         "size mismatch, got input ({0}), mat ({0}x{1}), vec ({2})", rows, matrix.size(1), vector.size(0));
  if (matrix.dtype() != vector.dtype()) {
    fail("addmv input tensors must have the same dtype, but got {0}, {1}, and {0}", scalar_type_name(vector.dtype()),
         scalar_type_name(matrix.dtype()));
  }
  return product_of("addmv_impl_cpu", stack_of_one(matrix), stacked_column(vector), {rows});
}

Tensor dot(const Tensor& a, const Tensor& b) {
  if (a.rank() != 1 || b.rank() != 1) fail("1D tensors expected, but got {}D and {}D tensors", a.rank(), b.rank());
  if (a.dtype() != b.dtype())
    fail("dot : expected both vectors to have same dtype, but found {} and {}", scalar_type_name(a.dtype()),
         scalar_type_name(b.dtype()));
  if (a.numel() != b.numel()) {
    fail(ShapeMismatch{ShapeMismatch::Rule::Product, a.sizes(), b.sizes()},
         "inconsistent tensor size, expected tensor [{0}] and src [{1}] to have the same number of elements, but got "
         "{0} and {1} elements respectively",
         a.numel(), b.numel());
  }
  return product_of("dot", stack_of_one(a), stacked_column(b), {});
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
      fail(ErrorKind::Runtime, UnmetNeed{UnmetNeed::Need::SameDtype},
           "mat1 and mat2 must have the same dtype, but got {} and {}", scalar_type_name(input.dtype()), wanted);
    // It also adds the bias before it rounds to 16 bits.
    if (is_floating(weight.dtype()) && weight.dtype() < DType::Float32) {
      const auto widened = [](const Tensor& operand) { return to(operand, DType::Float32); };
      return to(linear(widened(input), widened(weight), widened(*bias)), weight.dtype());
    }
  }
  Tensor result = weight.rank() == 1 ? matmul(input, weight) : folded_product(input, transposed);
  if (bias) binary_(BinaryOp::Add, result, input.rank() == 2 ? expand(*bias, result.sizes()) : *bias);
  return result;
}

}  // namespace stridescope
