#include <algorithm>
#include <cctype>

#include "bindings/autograd.hpp"
#include "bindings/ops/groups.hpp"
#include "tensor/arithmetic/matmul.hpp"
#include "tensor/views.hpp"

namespace stridescope::bindings {
namespace {

// matmul has no grad_fn of its own: that of the last op that it is made of shows.
std::string_view matmul_grad_fn(int64_t left_rank, int64_t right_rank) {
  if (left_rank == 2 && right_rank > 2) return "";
  if (left_rank > 2 || right_rank > 2) return "UnsafeViewBackward0";
  if (left_rank == 1) return right_rank == 1 ? "DotBackward0" : "SqueezeBackward4";
  return right_rank == 1 ? "MvBackward0" : "MmBackward0";
}

Value run_matmul(Call& c) {
  const Tensor result = matmul(c.input(), c.tensor("other"));
  c.grad_fn = matmul_grad_fn(c.input().rank(), c.tensor("other").rank());
  // A weight times a batch is worked out transposed, and then made contiguous.
  if (c.grad_fn.empty() && requires_grad(c.object("input")) && result.numel() > 0 && result.size(-1) > 1 &&
      result.size(-2) > 1) {
    c.grad_fn = "CloneBackward0";
  }
  return wrap(result);
}

// Interleaves the axes of the two factors, so that broadcasting lays out the blocks.
Value run_kron(Call& c) {
  const Tensor& left = c.input();
  const Tensor& right = c.tensor("other");
  if (!left.is_contiguous() || !right.is_contiguous()) unsupported("kron of a tensor that is not contiguous");
  Sizes spread_left;
  Sizes spread_right;
  Sizes sizes;
  for (int64_t dim = -std::max(left.rank(), right.rank()); dim < 0; ++dim) {
    const int64_t blocks = -dim <= left.rank() ? left.size(dim) : 1;
    const int64_t block = -dim <= right.rank() ? right.size(dim) : 1;
    spread_left.insert(spread_left.end(), {blocks, 1});
    spread_right.insert(spread_right.end(), {1, block});
    sizes.push_back(count_elements({blocks, block}));
  }
  return wrap(view(binary(BinaryOp::Mul, view(left, spread_left), view(right, spread_right)), sizes));
}

bool sums_an_axis(std::string_view equation) {
  const size_t arrow = equation.find("->");
  return std::any_of(equation.begin(), equation.end(), [&](char letter) {
    if (std::isalpha(static_cast<unsigned char>(letter)) == 0) return false;
    // With no output given, the repeated letters are summed.
    return arrow == std::string_view::npos ? equation.find(letter) != equation.rfind(letter)
                                           : equation.rfind(letter) < arrow;
  });
}

Value run_einsum(Call& c) {
  const Tensors operands = c.tensors("operands");
  if (operands.size() > 1 && sums_an_axis(c.text("equation"))) c.grad_fn = "ViewBackward0";
  return wrap(einsum(c.text("equation"), operands));
}

}  // namespace

OpGroup product_ops() {
  using trait::both;
  return {"Matrix products",
          {
              {"matmul", both, "Tensor input, Tensor other, out", run_matmul, "", flows::matmul},
              {"mm", both, "Tensor input, Tensor mat2, out",
               [](Call& c) { return wrap(mm(c.input(), c.tensor("mat2"))); }, "MmBackward0", flows::matmul},
              {"bmm", both, "Tensor input, Tensor mat2, out",
               [](Call& c) { return wrap(bmm(c.input(), c.tensor("mat2"))); }, "BmmBackward0", flows::matmul},
              {"mv", both, "Tensor input, Tensor vec, out",
               [](Call& c) { return wrap(mv(c.input(), c.tensor("vec"))); }, "MvBackward0", flows::matmul},
              {"dot", both, "Tensor input, Tensor tensor, out",
               [](Call& c) { return wrap(dot(c.input(), c.tensor("tensor"))); }, "DotBackward0", flows::matmul},
              {"outer ger", both, "Tensor input, Tensor vec2, out",
               [](Call& c) { return wrap(outer(c.input(), c.tensor("vec2"))); }, "MulBackward0", flows::outer},
              {"kron", both, "Tensor input, Tensor other, out", run_kron, "UnsafeViewBackward0", flows::kronecker},
              {"einsum", trait::function, "str equation, Tensors *operands", run_einsum, "", flows::einsum},
          }};
}

}  // namespace stridescope::bindings
