// Ops that only change how a tensor is read. The arguments decide, since layouts cannot tell axes of size 1 apart.
#include <algorithm>
#include <numeric>

#include "flow/draft.hpp"
#include "flow/rules.hpp"
#include "tensor/iteration/axes.hpp"
#include "trace/axis_relation.hpp"
#include "trace/element_finder.hpp"

namespace stridescope::flow {
namespace {

// Axis `to` of the result is axis `order[to]` of the input.
void reorder_axes(Draft& draft, const Dims& order) {
  expect(std::ssize(order) == draft.rank(0) && draft.result.rank() == draft.rank(0));
  draft.kind = Kind::Move;
  for (int64_t to = 0; to < std::ssize(order); ++to) draft.use(0, order[to]) = {How::Same, to};
}

// The input's axes [first, end) become the result's [to, to_end).
void link_group(Draft& draft, int64_t first, int64_t end, int64_t to, int64_t to_end) {
  const bool is_kept = end - first == 1 && to_end - to == 1;
  for (int64_t axis = first; axis < end; ++axis) {
    draft.use(0, axis) = is_kept ? AxisUse{How::Same, to} : AxisUse{How::Regrouped, to, -1, to_end - to};
  }
}

// Keeps the order of all other axes, where some go and some come.
void link_the_rest(Draft& draft, const Dims& gone, const Dims& added) {
  draft.kind = Kind::Move;
  expect(draft.rank(0) - std::ssize(gone) == draft.result.rank() - std::ssize(added));
  for (int64_t axis = 0, to = 0; axis < draft.rank(0); ++axis) {
    while (std::count(added.begin(), added.end(), to) > 0) ++to;
    const bool goes = std::count(gone.begin(), gone.end(), axis) > 0;
    draft.use(0, axis) = goes ? AxisUse{How::Moved} : AxisUse{How::Same, to++};
  }
}

// `x.view(-1, C)` means the axes before C, also those of size 1 that the sizes alone would let vanish.
void absorb_single_axes(Draft& draft, int64_t to) {
  std::vector<AxisUse>& uses = draft.of(0).axes;
  const auto is_linked = [&](const AxisUse& use) { return use.to == to && use.size == 1; };
  int64_t first = std::find_if(uses.begin(), uses.end(), is_linked) - uses.begin();
  int64_t end = first;
  if (first == std::ssize(uses)) return;
  while (first > 0 && uses[first - 1].to < 0) --first;
  while (end < std::ssize(uses) && (uses[end].to < 0 || is_linked(uses[end]))) ++end;
  link_group(draft, first, end, to, to + 1);
}

// NumPy can regroup in other orders than that of reading.
bool keeps_reading_order(const Draft& draft) {
  if (const auto* copying = std::get_if<Copying>(&draft.step.action)) return copying->provenance.keeps_order();
  const Tensor& input = draft.tensor(0);
  if (!draft.result.shares_storage_with(input)) return !draft.step.inputs[0].is_array;
  if (!draft.step.inputs[0].is_array || input.numel() <= 1) return true;
  const Layout &before = input.layout(), &after = draft.result.layout();
  const int64_t last = input.numel() - 1;
  const std::array<int64_t, 3> samples = {1, last / 2, last - 1};
  return std::all_of(samples.begin(), samples.end(), [&](int64_t element) {
    return before.address_of_element(element) == after.address_of_element(element);
  });
}

}  // namespace

void same_rule(Draft& draft) {
  if (draft.sizes(0) != draft.result.sizes() || !keeps_reading_order(draft)) return moved_rule(draft);
  reorder_axes(draft, counting(draft.rank(0)));
  for (size_t other = 1; other < draft.count(); ++other) draft.of(other).role = Role::Unread;
}

void address_rule(Draft& draft) {
  size_t operand = draft.output < draft.count() ? draft.output : 0;  // meshgrid gives a view of each input.
  if (!draft.tensor(operand).shares_storage_with(draft.result)) operand = 0;
  const Tensor& input = draft.tensor(operand);
  expect(input.shares_storage_with(draft.result) && input.dtype() == draft.result.dtype());
  draft.kind = Kind::Move;
  for (size_t other = 0; other < draft.count(); ++other) draft.of(other).role = Role::Unread;
  draft.of(operand) = {.axes = std::vector<AxisUse>(input.rank(), {How::Moved})};
  const AxisRelation relation = relate_axes(input.layout(), draft.result.layout());
  for (const auto [from, to] : relation.links) {
    if (relation.sources_of(to).size() == 1 && relation.targets_of(from).size() == 1) draft.use(operand, from).to = to;
  }
  draft.move_by([number = draft.input_of(operand), finder = ElementFinder(input.layout()),
                 &view = draft.result.layout()](const Index& cell, std::optional<Origin>& origin) {
    if (const auto element = finder.at(view.address_of(cell))) origin = {number, *element};
    return true;
  });
}

void transpose_rule(Draft& draft) {
  const int64_t rank = draft.rank(0);
  Dims order = counting(rank);
  const auto first = draft.integer({"dim0", "axis0", "axis1"}, 1);
  const auto second = draft.integer({"dim1", "axis2", "axis1"}, 2);
  if (rank >= 2) std::swap(order[place_of(first.value_or(-2), rank)], order[place_of(second.value_or(-1), rank)]);
  reorder_axes(draft, order);
}

// With no order given, as for x.T, it is the reverse.
void permute_rule(Draft& draft) {
  Dims order = draft.integers({"dims", "axes"}, 1);
  for (int position = 2; draft.argument({}, position) != nullptr; ++position)
    order.push_back(*draft.integer({}, position));
  if (order.empty()) {
    order = counting(draft.rank(0));
    std::reverse(order.begin(), order.end());
  }
  reorder_axes(draft, order);
}

void movedim_rule(Draft& draft) {
  const int64_t rank = draft.rank(0);
  if (rank == 0) return reorder_axes(draft, {});
  const Dims sources = draft.integers({"source"}, 1), destinations = draft.integers({"destination"}, 2);
  expect(sources.size() == destinations.size());
  Dims order(rank, -1), staying = counting(rank);
  for (size_t moved = 0; moved < sources.size(); ++moved)
    std::erase(staying, order[place_of(destinations[moved], rank)] = place_of(sources[moved], rank));
  expect(std::count(order.begin(), order.end(), -1) == std::ssize(staying));
  auto next = staying.begin();
  for (int64_t& axis : order) axis = axis < 0 ? *next++ : axis;
  reorder_axes(draft, order);
}

// Pairs the shortest runs of axes that hold equally many elements.
void regroup_rule(Draft& draft) {
  Sizes before = draft.sizes(0), after = draft.result.sizes();
  expect(draft.tensor(0).numel() == draft.result.numel() && draft.result.numel() < INT64_MAX);
  if (!keeps_reading_order(draft)) return moved_rule(draft);
  if (before == after) return same_rule(draft);
  expect(draft.result.numel() > 0);
  draft.kind = Kind::Move;
  const Given* wanted = draft.argument({"size", "shape"});
  const std::span<const Given> asked = wanted != nullptr ? std::span(wanted->items) : std::span<const Given>();
  const int64_t inferred =
      std::find_if(asked.begin(), asked.end(), [](const Given& size) { return size.number == -1; }) - asked.begin();
  const bool infers = inferred < std::ssize(asked);
  // The sizes after a -1 are meant for the last axes.
  for (; infers && std::ssize(after) > inferred + 1 && before.size() > 1 && before.back() == after.back();
       after.pop_back()) {
    before.pop_back();
    draft.use(0, std::ssize(before)) = {How::Same, std::ssize(after) - 1};
  }
  for (int64_t axis = 0, to = 0; axis < std::ssize(before);) {
    if (before[axis] == 1 && (to == std::ssize(after) || after[to] != 1)) {
      draft.use(0, axis++) = {How::Moved};
    } else if (before[axis] != 1 && after[to] == 1) {
      ++to;
    } else {
      const int64_t first = axis, first_to = to;
      int64_t taken = before[axis++], given = after[to++];
      while (taken != given) taken < given ? taken *= before[axis++] : given *= after[to++];
      link_group(draft, first, axis, first_to, to);
    }
  }
  if (infers) absorb_single_axes(draft, inferred);
  if (after.size() == 1 && !before.empty()) link_group(draft, 0, std::ssize(before), 0, 1);
}

void flatten_rule(Draft& draft) {
  const int64_t rank = draft.rank(0);
  if (rank == 0 || draft.step.inputs[0].is_array) return regroup_rule(draft);
  const int64_t first = place_of(draft.integer({"start_dim"}, 1).value_or(0), rank);
  const int64_t end = place_of(draft.integer({"end_dim"}, 2).value_or(-1), rank) + 1;
  Dims gone = counting(end);
  gone.erase(gone.begin(), gone.begin() + std::min(first, end));
  link_the_rest(draft, gone, {first});
  link_group(draft, first, end, first, first + 1);
}

void unflatten_rule(Draft& draft) {
  const int64_t axis = place_of(draft.integer({"dim"}, 1).value_or(0), draft.rank(0));
  const int64_t end = axis + 1 + draft.result.rank() - draft.rank(0);
  expect(end > axis);
  Dims added = counting(end);
  added.erase(added.begin(), added.begin() + axis);
  link_the_rest(draft, {axis}, added);
  link_group(draft, axis, axis + 1, axis, end);
}

void squeeze_rule(Draft& draft) {
  Dims asked = draft.rank(0) > 0 ? draft.integers({"dim", "axis"}, 1) : Dims{};
  if (draft.argument({"dim", "axis"}, 1) == nullptr) asked = counting(draft.rank(0));
  for (int64_t& axis : asked) axis = place_of(axis, draft.rank(0));
  std::erase_if(asked, [&](int64_t axis) { return draft.sizes(0)[axis] != 1; });
  link_the_rest(draft, asked, {});
}

void unsqueeze_rule(Draft& draft) {
  Dims added = draft.integers({"dim", "axis"}, 1);
  for (int64_t& axis : added) axis = place_of(axis, draft.result.rank());
  link_the_rest(draft, {}, added);
}

void expand_rule(Draft& draft) {
  const size_t operand = draft.step.outputs.size() > 1 ? draft.output : 0;
  draft.kind = Kind::Move;
  for (size_t other = 0; other < draft.count(); ++other) draft.of(other).role = Role::Unread;
  draft.of(operand).role = Role::Data;
  draft.broadcast(operand);
}

// Also unbind, which gives every position.
void select_rule(Draft& draft) {
  const int64_t axis = place_of(draft.integer({"dim"}).value_or(0), draft.rank(0));
  const int64_t position = draft.integer({"index"}).value_or(static_cast<int64_t>(draft.output));
  link_the_rest(draft, {axis}, {});
  draft.use(0, axis).padding = -place_of(position, draft.sizes(0)[axis]);
}

// Also split and chunk.
void narrow_rule(Draft& draft) {
  const Tensor& input = draft.tensor(0);
  const int64_t axis = place_of(draft.integer({"dim", "axis"}, 2).value_or(0), input.rank());
  link_the_rest(draft, {}, {});
  for (size_t other = 1; other < draft.count(); ++other) draft.of(other).role = Role::Unread;
  // Where the stride is 0, every position is the same element.
  const int64_t stride = input.strides()[axis];
  const int64_t start = stride == 0 ? 0 : (draft.result.offset() - input.offset()) / stride;
  if (draft.result.sizes()[axis] != input.sizes()[axis]) draft.use(0, axis) = {How::Moved, axis, -1, 1, 1, -start};
}

}  // namespace stridescope::flow
