// Less common ops that are a few lines on top of the kernels.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "bindings/ops/groups.hpp"
#include "bindings/rations.hpp"
#include "bindings/session.hpp"
#include "tensor/arithmetic/matmul.hpp"
#include "tensor/arithmetic/reductions.hpp"
#include "tensor/copy.hpp"
#include "tensor/creation.hpp"
#include "tensor/error.hpp"
#include "tensor/iteration/checks.hpp"
#include "tensor/moving/gather.hpp"
#include "tensor/moving/rearrange.hpp"
#include "tensor/moving/sorting.hpp"
#include "tensor/views.hpp"

namespace stridescope::bindings {
namespace {

void require_usual(const Call& c, bool holds) {
  if (!holds) unsupported("{} with these shapes or dtypes", c.callable->name);
}

// A kernel's error would speak of an op that the program never called, and not in PyTorch's words for this one.
template <Value (*Run)(Call&)>
Value composed(Call& c) {
  try {
    return Run(c);
  } catch (const Error& error) {
    require_usual(c, error.kind == ErrorKind::Limit);
    throw;
  }
}

template <int64_t Dim>
Value run_split_along(Call& c) {
  require_usual(c, c.input().rank() >= (Dim == 1 ? 1 : std::max<int64_t>(Dim + 1, 2)));
  const int64_t dim = std::min(Dim, c.input().rank() - 1);
  if (!c.has("sections")) return wrap_tuple(tensor_split_at(c.input(), c.ints("indices"), dim));
  require_usual(c, c.integer("sections") > 0 && c.input().size(dim) % c.integer("sections") == 0);
  return wrap_tuple(tensor_split(c.input(), c.integer("sections"), dim));
}

Value run_add_product(Call& c) {
  const Tensor product =
      c.has("mat1") ? mm(c.tensor("mat1"), c.tensor("mat2")) : bmm(c.tensor("batch1"), c.tensor("batch2"));
  require_usual(c, product.dtype() == c.input().dtype() && product.dtype() != DType::Bool);
  if (c.real("alpha") != 1) binary_(BinaryOp::Mul, product, c.scalar("alpha"));
  const Tensor added = expand(c.input(), product.sizes());
  if (c.real("beta") != 0) binary_(BinaryOp::Add, product, binary(BinaryOp::Mul, added, c.scalar("beta")));
  return wrap(product);
}

Value run_tensordot(Call& c) {
  const std::array<Tensor, 2> operands = {c.tensor("a"), c.tensor("b")};
  std::array<Dims, 2> summed;
  if (is_integer_argument(c.value("dims"))) {
    const int64_t count = c.integer("dims");
    require_usual(c, count >= 0 && count <= operands[0].rank());
    for (int64_t dim = 0; dim < count; ++dim) {
      summed[0].push_back(dim - count);
      summed[1].push_back(dim);
    }
  } else {
    for (size_t side = 0; side < 2; ++side) {
      summed.at(side) = to_int64s(tensor_from_data(python::get_item(c.value("dims"), side), DType::Int64));
    }
  }
  // Each operand becomes a matrix of its kept axes by its summed ones.
  Sizes result_sizes;
  std::array<Sizes, 2> summed_sizes;
  const auto as_matrix = [&](size_t side) {
    const Tensor& operand = operands.at(side);
    const Dims& dims = summed.at(side);
    Dims last(dims.size());
    std::iota(last.begin(), last.end(), -std::ssize(dims));
    const Tensor moved = movedim(operand, dims, last);
    require_usual(c, moved.rank() >= std::ssize(dims));
    const auto boundary = moved.sizes().end() - std::ssize(dims);
    const Sizes kept(moved.sizes().begin(), boundary);
    summed_sizes.at(side).assign(boundary, moved.sizes().end());
    result_sizes.insert(result_sizes.end(), kept.begin(), kept.end());
    return reshape(moved, {count_elements(kept), count_elements(summed_sizes.at(side))});
  };
  const Tensor left = as_matrix(0);
  const Tensor right = as_matrix(1);
  require_usual(c, summed_sizes[0] == summed_sizes[1]);
  if (count_elements(result_sizes) == 1) c.grad_fn = "";  // PyTorch takes another route to one number.
  return wrap(reshape(mm(left, t(right)), result_sizes));
}

Value run_cdist(Call& c) {
  const Tensor& left = c.tensor("x1");
  const Tensor& right = c.tensor("x2");
  require_usual(c, left.size(-1) == right.size(-1) && left.dtype() == right.dtype() && left.dtype() >= DType::Float32 &&
                       std::min(left.rank(), right.rank()) >= 2 && c.real("p") >= 0);
  const Tensor gaps = binary(BinaryOp::Sub, unsqueeze(left, -2), unsqueeze(right, -3));
  return wrap(vector_norm(clone(gaps, MemoryFormat::Contiguous), c.real("p"), {-1}));
}

// Compares each element with every candidate when those are few, and else with the one that a search finds.
Tensor is_among(const Tensor& elements, const Tensor& candidates) {
  constexpr int64_t few = 16;
  const Tensor column = unsqueeze(elements, -1);
  if (candidates.numel() <= few) return any(binary(BinaryOp::Eq, column, candidates), {-1});
  const DType dtype = result_type({column, candidates});
  const Tensor sought = flatten(to(elements, dtype));
  const Tensor sorted = sort(to(candidates, dtype)).values;
  const Tensor places = searchsorted(narrow(sorted, 0, 0, sorted.numel() - 1), sought);
  return view(binary(BinaryOp::Eq, sought, index_select(sorted, 0, places)), elements.sizes());
}

Value run_isin(Call& c) {
  c.ignore("assume_unique");
  const Tensor& elements = c.tensor("elements");
  const Tensor wanted = c.term("test_elements").tensor;
  require_usual(c, elements.is_contiguous() && elements.dtype() != DType::Bool && wanted.dtype() != DType::Bool);
  const Tensor found = is_number(c.value("test_elements")) ? binary(BinaryOp::Eq, elements, c.term("test_elements"))
                                                           : is_among(elements, reshape(wanted, {-1}));
  return wrap(clone(c.flag("invert") ? unary(UnaryOp::LogicalNot, found) : found, MemoryFormat::Contiguous));
}

template <Tensor (*Keep)(const Tensor&, int64_t)>
Value run_triangle_indices(Call& c) {
  const Tensor kept = Keep(ones({c.integer("row"), c.integer("col")}, DType::Bool), c.integer("offset"));
  return wrap(clone(t(nonzero(kept)), MemoryFormat::Contiguous));
}

Value run_unravel_index(Call& c) {
  const Sizes sizes = c.ints("shape");
  const Tensor& flat = c.tensor("indices");
  require_usual(c, flat.dtype() == DType::Int64 && !sizes.empty() &&
                       std::all_of(sizes.begin(), sizes.end(), [](int64_t size) { return size > 0; }));
  const Tensor steps =
      binary(BinaryOp::FloorDivide, unsqueeze(flat, -1), from_int64s(Layout::contiguous(sizes).strides));
  return wrap_tuple(unbind(binary(BinaryOp::Remainder, steps, from_int64s(sizes)), -1));
}

Value run_cartesian_product(Call& c) {
  Tensors columns = c.tensors("tensors");
  require_usual(c, columns.size() > 1);
  Sizes sizes;
  for (const Tensor& column : columns) {
    require_usual(c, column.rank() == 1 && column.dtype() == columns[0].dtype());
    sizes.push_back(column.numel());
  }
  for (size_t dim = 0; dim < columns.size(); ++dim) {
    Strides strides(sizes.size());
    strides[dim] = columns[dim].strides()[0];
    columns[dim] = flatten(columns[dim].with_layout({sizes, strides, columns[dim].offset()}));
  }
  return wrap(stack(columns, 1));
}

Value run_block_diagonal(Call& c) {
  Tensors blocks = c.tensors("tensors");
  require_usual(c, !blocks.empty());
  Sizes sizes = {0, 0};
  DType dtype = blocks[0].dtype();
  for (Tensor& block : blocks) {
    require_usual(c, block.rank() <= 2);
    if (block.rank() < 2) block = reshape(block, {1, block.numel()});
    sizes = {sizes[0] + block.size(0), sizes[1] + block.size(1)};
    dtype = promote_types(dtype, block.dtype());
  }
  const Tensor result = zeros(sizes, dtype);
  Index corner = {0, 0};
  for (const Tensor& block : blocks) {
    copy_(narrow(narrow(result, 0, corner[0], block.size(0)), 1, corner[1], block.size(1)), block);
    corner = {corner[0] + block.size(0), corner[1] + block.size(1)};
  }
  return wrap(result);
}

Value run_nan_skipping(Call& c) {
  const Tensor is_nan = unary(UnaryOp::IsNan, c.input());
  const Tensor total = sum(masked_fill(c.input(), is_nan, false), c.ints("dim"), c.flag("keepdim"));
  if (c.callable->name == "nansum") return wrap(total);
  require_usual(c, is_floating(c.input().dtype()));
  return wrap(binary(BinaryOp::Div, total, sum(unary(UnaryOp::LogicalNot, is_nan), c.ints("dim"), c.flag("keepdim"))));
}

// The forerunner of arange, which includes its end.
Value run_closed_range(Call& c) {
  const DType dtype = c.dtype().value_or(default_dtype());
  const double start = c.real("start");
  const double end = c.real("end");
  const double step = c.real("step");
  if (!(step > 0 || step < 0)) fail("step must be nonzero");
  if (!std::isfinite(start) || !std::isfinite(end)) fail("unsupported range: {:g} -> {:g}", start, end);
  if (step > 0 ? end < start : end > start) fail("upper bound and lower bound inconsistent with step sign");
  const auto is_whole = [](double number) { return number == std::trunc(number); };
  require_usual(c,
                dtype >= DType::Float32 || (is_integer(dtype) && is_whole(start) && is_whole(end) && is_whole(step)));
  const Tensor positions = arange(0.0, std::floor((end - start) / step + 1), 1.0, DType::Float64);
  return wrap(to(binary(BinaryOp::Add, binary(BinaryOp::Mul, positions, Scalar(step)), Scalar(start)), dtype));
}

Value run_log_space(Call& c) {
  const Tensor exponents = linspace(c.scalar("start"), c.scalar("end"), c.integer("steps"), DType::Float64);
  return wrap(to(binary(BinaryOp::Pow, Scalar(c.real("base")), exponents), default_dtype()));
}

}  // namespace

OpGroup composed_ops() {
  using trait::function, trait::both;
  constexpr std::string_view parted = "Tensor input, int sections | Tensor input, ints indices";
  constexpr std::string_view triangle = "int row, int col, int offset=0, options";
  return {"Less common ops",
          {
              {"vsplit", both, parted, composed<run_split_along<0>>, "SliceBackward0", flows::address},
              {"hsplit", both, parted, composed<run_split_along<1>>, "SliceBackward0", flows::address},
              {"dsplit", both, parted, composed<run_split_along<2>>, "SliceBackward0", flows::address},
              {"addmm", both, "Tensor input, Tensor mat1, Tensor mat2, *, Number beta=1, Number alpha=1, out",
               composed<run_add_product>, "AddmmBackward0", flows::matmul},
              {"baddbmm", both, "Tensor input, Tensor batch1, Tensor batch2, *, Number beta=1, Number alpha=1, out",
               composed<run_add_product>, "BaddbmmBackward0", flows::matmul},
              {"tensordot", function | trait::python_style, "Tensor a, Tensor b, key dims=2, out",
               composed<run_tensordot>, "ViewBackward0", flows::tensordot},
              {"cdist", function | trait::python_style, "Tensor x1, Tensor x2, float p=2.0, str compute_mode=None",
               composed<run_cdist>, "", flows::distances},
              {"isin", function,
               "Tensor elements, Operand test_elements, *, bool assume_unique=False, bool invert=False, out",
               composed<run_isin>, "", flows::opaque},
              {"tril_indices", function, triangle, composed<run_triangle_indices<tril>>},
              {"triu_indices", function, triangle, composed<run_triangle_indices<triu>>},
              {"unravel_index", function | trait::python_style, "Tensor indices, dims shape",
               composed<run_unravel_index>, "", flows::opaque},
              {"cartesian_prod", function, "Tensors *tensors", composed<run_cartesian_product>, "StackBackward0",
               flows::moved},
              {"block_diag", function, "Tensors *tensors", composed<run_block_diagonal>, "BlockDiagBackward0",
               flows::moved},
              {"nansum nanmean", both, "Tensor input, dims dim=None, bool keepdim=False, *, dtype dtype=None, out",
               composed<run_nan_skipping>, "", flows::reduce},
              {"range", function | trait::python_style, "Number start, Number end, Number step=1, out, options",
               run_closed_range},
              {"_complex_repr", function | trait::query, "Tensor input",
               [](Call& c) {
                 if (const WhyUnknown* why = c.input().unknown()) Rations::current().show(*why);
                 return Value(complex_repr(c.input(), session().print_options, {}));
               }},
              {"logspace", function, "Number start, Number end, int steps, float base=10.0, out, options",
               composed<run_log_space>},
          }};
}

}  // namespace stridescope::bindings
