#include <algorithm>

#include "flow/draft.hpp"
#include "flow/rules.hpp"
#include "tensor/arithmetic/einsum_equation.hpp"

namespace stridescope::flow {
namespace {

// Where a call that is bound to no signature has its axis.
int position_of_axis(const Draft& draft) {
  const bool follows_two = draft.step.op == "norm" || draft.step.op == "normalize" || draft.count() > 1;
  if (draft.step.op == "gumbel_softmax") return 4;
  return follows_two ? 2 : 1;
}

// The product of operands `left` and `left + 1`.
void multiply_matrices(Draft& draft, size_t left) {
  const size_t right = left + 1;
  const bool has_rows = draft.rank(left) > 1, has_columns = draft.rank(right) > 1;
  const int64_t batch_end = draft.result.rank() - static_cast<int>(has_rows) - static_cast<int>(has_columns);
  draft.kind = Kind::Contract;
  expect(draft.rank(left) > 0 && draft.rank(right) > 0);
  expect(draft.sizes(left).back() == draft.sizes(right)[draft.rank(right) - (has_columns ? 2 : 1)]);
  draft.use(left, -1).pair = draft.use(right, has_columns ? -2 : -1).pair = 0;
  if (has_rows) draft.use(left, -2) = {How::Same, batch_end};
  if (has_columns) draft.use(right, -1) = {How::Same, draft.result.rank() - 1};
  draft.broadcast(left, batch_end, 2);
  draft.broadcast(right, batch_end, 2);
}

// Two axes of one operand that are summed together are read only along their diagonal.
void keep_to_diagonals(Draft& draft) {
  constexpr int64_t longest_diagonal = 256;
  for (size_t operand = 0; operand < draft.count(); ++operand) {
    const std::vector<AxisUse>& uses = draft.of(operand).axes;
    for (auto use = uses.begin(); use != uses.end(); ++use) {
      const auto twin = std::ranges::find(use + 1, uses.end(), use->pair, &AxisUse::pair);
      const int64_t first = use - uses.begin(), second = twin - uses.begin();
      if (use->pair < 0 || twin == uses.end() || draft.sizes(operand)[first] > longest_diagonal) continue;
      draft.finder.narrow = [first, second, input = draft.input_of(operand)](const Index& /*cell*/, Regions& regions) {
        Regions cut;
        for (Region& region : regions) {
          const bool is_square = region.operand == input;
          const int64_t count = is_square ? std::min(region.axes[first].count, region.axes[second].count) : 1;
          for (int64_t position = 0; position < count; ++position) {
            if (is_square) region.axes[first] = region.axes[second] = {position};
            cut.push_back(region);
          }
        }
        regions = std::move(cut);
        return true;
      };
    }
  }
}

}  // namespace

void elementwise_rule(Draft& draft) {
  draft.kind = Kind::Elementwise;
  for (size_t operand = 0; operand < draft.count(); ++operand) draft.broadcast(operand);
}

void reduce_rule(Draft& draft) {
  if (draft.argument({"other"}) != nullptr) return elementwise_rule(draft);  // max and min of two tensors.
  int64_t rank = 0;
  for (size_t operand = 0; operand < draft.count(); ++operand) rank = std::max(rank, draft.rank(operand));
  Dims axes = draft.step.op == "pairwise_distance" ? Dims{-1}
              : rank > 0                           ? draft.integers({"dim", "axis"}, position_of_axis(draft))
                                                   : Dims{};
  if (axes.empty() && draft.step.op == "cosine_similarity") axes = {1};
  for (int64_t& axis : axes) axis = place_of(axis, rank);
  const bool keeps = draft.result.rank() == rank;
  draft.kind = Kind::Reduce;
  int64_t to = 0;
  for (int64_t axis = 0; axis < rank; ++axis) {
    const bool is_reduced = axes.empty() || std::count(axes.begin(), axes.end(), axis) > 0;
    for (size_t operand = 0; operand < draft.count(); ++operand) {
      const int64_t own = axis - rank + draft.rank(operand);
      if (own >= 0 && is_reduced)
        draft.use(operand, own) = {How::Whole, keeps ? to : -1, draft.count() > 1 ? axis : -1};
      if (own >= 0 && !is_reduced) draft.align(operand, own, to);
    }
    if (keeps || !is_reduced) ++to;
  }
  expect(to == draft.result.rank());
}

// Each result reads a whole line, and the axis stays: softmax, sort.
void line_rule(Draft& draft) {
  draft.kind = Kind::Reduce;
  expect(draft.count() == 1 && draft.rank(0) == draft.result.rank());
  for (int64_t axis = 0; axis < draft.rank(0); ++axis) draft.use(0, axis) = {How::Same, axis};
  Dims axes = draft.integers({"dim", "axis"}, position_of_axis(draft));
  if (axes.empty()) axes = {draft.step.op == "normalize" ? 1 : -1};
  for (const int64_t axis : draft.rank(0) > 0 ? axes : Dims{}) draft.use(0, axis).how = How::Whole;
}

void scan_rule(Draft& draft) {
  expect(draft.rank(0) == draft.result.rank());
  elementwise_rule(draft);
  draft.kind = Kind::Scan;
  if (draft.rank(0) > 0) draft.use(0, draft.integer({"dim", "axis"}, 1).value_or(0)).how = How::UpTo;
}

void difference_rule(Draft& draft) {
  const int64_t axis = place_of(draft.integer({"dim", "axis"}, 2).value_or(-1), draft.rank(0));
  expect(draft.count() == 1 && draft.argument({"prepend"}) == nullptr);
  draft.kind = Kind::Window;
  for (int64_t each = 0; each < draft.rank(0); ++each) draft.use(0, each) = {How::Same, each};
  draft.use(0, axis) = {.how = How::Window, .to = axis, .size = draft.integer({"n"}, 1).value_or(1) + 1};
}

// With three operands, the first is added: addmm.
void matmul_rule(Draft& draft) {
  multiply_matrices(draft, draft.count() == 3 ? 1 : 0);
  if (draft.count() == 3) draft.broadcast(0);
}

void linear_rule(Draft& draft) {
  draft.kind = Kind::Contract;
  draft.use(0, -1).pair = draft.use(1, -1).pair = 0;
  expect(draft.sizes(0).back() == draft.sizes(1).back());
  draft.broadcast(0, draft.rank(0) - 1, 1);
  if (draft.rank(1) == 2) draft.use(1, 0) = {How::Same, draft.result.rank() - 1};
  if (draft.count() == 3) draft.broadcast(2);
}

void outer_rule(Draft& draft) {
  expect(draft.rank(0) == 1 && draft.rank(1) == 1);
  draft.kind = Kind::Elementwise;
  draft.align(0, 0, 0);
  draft.align(1, 0, 1);
}

void einsum_rule(Draft& draft) {
  const Given* equation = draft.argument({"equation"}, 0);
  expect(equation != nullptr && equation->kind == Given::Kind::Text);
  Tensors operands;
  for (size_t operand = 0; operand < draft.count(); ++operand) operands.push_back(draft.tensor(operand));
  EinsumPlan plan;
  try {
    plan = plan_einsum(equation->text, operands);
  } catch (const Error&) {
    throw Misfit{};
  }
  expect(plan.output_rank == draft.result.rank());
  const bool sums = plan.axis_count > plan.output_rank;
  draft.kind = operands.size() > 1 ? (sums ? Kind::Contract : Kind::Elementwise) : (sums ? Kind::Reduce : Kind::Move);
  for (size_t operand = 0; operand < draft.count(); ++operand) {
    for (int64_t axis = 0; axis < draft.rank(operand); ++axis) {
      const int64_t number = plan.operand_axes[operand][axis];
      if (number < plan.output_rank) {
        draft.align(operand, axis, number);
      } else {
        draft.use(operand, axis).pair = number - plan.output_rank;
      }
    }
  }
  if (operands.size() == 1) keep_to_diagonals(draft);
}

// `dims` is a count of neighbouring axes, or a list of axes for each operand.
void tensordot_rule(Draft& draft) {
  const Given* dims = draft.argument({"dims"});
  expect(dims != nullptr && draft.count() == 2 && (dims->kind == Given::Kind::Integer || dims->items.size() == 2));
  expect(dims->number >= 0 && dims->number <= draft.rank(0));
  int64_t to = 0;
  for (const size_t operand : {0, 1}) {
    for (int64_t pair = 0; pair < dims->number && dims->items.empty(); ++pair)
      draft.use(operand, operand == 0 ? pair - dims->number : pair).pair = pair;
    for (int64_t pair = 0; !dims->items.empty() && pair < std::ssize(dims->items[operand].items); ++pair)
      draft.use(operand, dims->items[operand].items[pair].number).pair = pair;
    for (AxisUse& use : draft.of(operand).axes) {
      if (use.pair < 0) use = {How::Same, to++};
    }
  }
  expect(to == draft.result.rank());
  draft.kind = to < draft.rank(0) + draft.rank(1) ? Kind::Contract : Kind::Elementwise;
}

// Every row of one operand meets every row of the other: cdist.
void distances_rule(Draft& draft) {
  const int64_t rows = draft.result.rank() - 2;
  draft.kind = Kind::Contract;
  for (const size_t operand : {0, 1}) {
    draft.use(operand, -1).pair = 0;
    draft.use(operand, -2) = {How::Same, rows + static_cast<int64_t>(operand)};
    draft.broadcast(operand, rows, 2);
  }
}

void bilinear_rule(Draft& draft) {
  const int64_t last = draft.result.rank() - 1;
  draft.kind = Kind::Contract;
  for (const size_t operand : {0, 1}) {
    draft.use(operand, -1).pair = draft.use(2, 1 + static_cast<int64_t>(operand)).pair = static_cast<int64_t>(operand);
    draft.broadcast(operand, last, 1);
  }
  draft.use(2, 0) = {How::Same, last};
  if (draft.count() == 4) draft.broadcast(3);
}

// Each cell of the first operand scales a whole copy of the second.
void kronecker_rule(Draft& draft) {
  expect(draft.count() == 2 && draft.result.numel() > 0 && draft.rank(0) == draft.result.rank() &&
         draft.rank(1) == draft.rank(0) && draft.tensor(1).numel() > 0);
  draft.kind = Kind::Window;
  for (int64_t axis = 0; axis < draft.rank(0); ++axis)
    draft.use(0, axis) = {How::Block, axis, -1, 1, draft.sizes(1)[axis]};
  draft.finder.narrow = [&sizes = draft.sizes(1)](const Index& cell, Regions& regions) {
    for (size_t axis = 0; axis < cell.size(); ++axis) regions.back().axes[axis] = {cell[axis] % sizes[axis]};
    return true;
  };
}

// One half of an axis gates the other: glu.
void halves_rule(Draft& draft) {
  line_rule(draft);
  for (AxisUse& use : draft.of(0).axes) {
    if (use.how == How::Whole)
      use = {.how = How::Window, .to = use.to, .size = 2, .dilation = draft.result.sizes()[use.to]};
  }
}

// The second operand has one value, or one for each channel: prelu.
void per_channel_rule(Draft& draft) {
  draft.kind = Kind::Elementwise;
  draft.broadcast(0);
  draft.broadcast(1, std::min<int64_t>(draft.result.rank(), 2));
}

void diagonal_sum_rule(Draft& draft) {
  draft.kind = Kind::Reduce;
  draft.use(0, 0).pair = draft.use(0, 1).pair = 0;
  keep_to_diagonals(draft);
}

}  // namespace stridescope::flow
