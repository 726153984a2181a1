// Packing, padding and recurrent layers, whose plans say where each step of each sequence goes.
#include <algorithm>

#include "flow/draft.hpp"
#include "flow/rules.hpp"

namespace stridescope::flow {
namespace {

// An operand's first `moved` axes hold sequences and their steps. The features after them travel along.
void carry_features(Draft& draft, size_t operand, int64_t moved) {
  expect(draft.rank(operand) >= moved);
  for (int64_t axis = 0; axis < draft.rank(operand); ++axis) {
    draft.use(operand, axis) = {How::Moved};
    if (axis >= moved) draft.use(operand, axis) = {How::Same, axis + draft.result.rank() - draft.rank(operand)};
  }
}

Index padded_place(Slot slot, bool batch_first) {
  return batch_first ? Index{slot.sequence, slot.time} : Index{slot.time, slot.sequence};
}

Slot slot_of_cell(const Index& cell, bool batch_first) {
  return batch_first ? Slot{cell[1], cell[0]} : Slot{cell[0], cell[1]};
}

// The cell of an input that starts with `place`, and has the features of `cell`.
Origin origin_with_features(const Step& step, size_t input, Index place, const Index& cell) {
  const Sizes& sizes = step.inputs[input].tensor.sizes();
  place.insert(place.end(), cell.end() - (std::ssize(sizes) - std::ssize(place)), cell.end());
  return {input, element_of(place, sizes)};
}

// The first `count` operands hold elements, and the others lengths and orders.
void move_sequences(Draft& draft, size_t count, int64_t moved) {
  draft.kind = Kind::Move;
  for (size_t operand = 0; operand < draft.count(); ++operand) {
    if (operand < count) {
      carry_features(draft, operand, moved);
    } else {
      draft.of(operand).role = Role::Index;
    }
  }
}

// In packed data the rows of one sequence lie apart.
void follow_packed_rows(Draft& draft, const Recurring& recurring) {
  const bool is_state = draft.output > 0;
  expect(draft.rank(0) == 2 && draft.sizes(0)[0] == recurring.plan.row_count &&
         draft.result.rank() == (is_state ? 3 : 2));
  expect(draft.result.sizes()[is_state ? 1 : 0] ==
         (is_state ? std::ssize(recurring.plan.lengths) : recurring.plan.row_count));
  draft.kind = Kind::Scan;
  if (!is_state) draft.use(0, 0).to = 0;
  for (size_t operand = 1; operand < draft.count(); ++operand) {
    if (!is_floating(draft.tensor(operand).dtype())) draft.of(operand).role = Role::Index;
  }
  draft.finder.narrow = [&recurring, is_state](const Index& cell, Regions& regions) {
    const PackPlan& plan = recurring.plan;
    const Slot slot = is_state ? Slot{0, cell[1]} : plan.source_of(cell[0]);
    const int64_t steps = is_state || recurring.bidirectional ? plan.time_steps : slot.time + 1;
    Regions read;
    for (Region& region : regions) {
      if (region.axes.size() == 3 && region.axes[1].holds(slot.sequence)) region.axes[1] = {slot.sequence};
      if (region.operand > 0) read.push_back(region);
      for (int64_t time = 0; region.operand == 0 && time < steps; ++time) {
        if (const auto row = plan.row_of({time, slot.sequence})) read.push_back({0, {{*row}, region.axes[1]}});
      }
    }
    regions = std::move(read);
    return true;
  };
}

}  // namespace

void packing_rule(Draft& draft) {
  const auto& packing = std::get<Packing>(draft.step.action);
  const PackPlan& plan = packing.plan;
  const Step& step = draft.step;
  const bool is_list = packing.ragged;
  expect(draft.output == 0 || (packing.reversed && is_list));
  if (packing.reversed) {
    expect(draft.result.rank() == draft.rank(0) + (is_list ? 0 : 1));
    move_sequences(draft, 1, 1);
    return draft.move_by([&, is_list, output = draft.output](const Index& cell, std::optional<Origin>& origin) {
      const Slot slot = is_list ? Slot{cell[0], static_cast<int64_t>(output)} : slot_of_cell(cell, plan.batch_first);
      if (const auto row = plan.row_of(slot)) origin = origin_with_features(step, 0, {*row}, cell);
      return true;
    });
  }
  expect(draft.result.rank() > 0 && draft.result.sizes()[0] == plan.row_count);
  expect(!is_list || draft.count() == plan.lengths.size());
  move_sequences(draft, is_list ? draft.count() : 1, is_list ? 1 : 2);
  draft.move_by([&, is_list](const Index& cell, std::optional<Origin>& origin) {
    const Slot slot = plan.source_of(cell[0]);
    origin = is_list ? origin_with_features(step, slot.sequence, {slot.time}, cell)
                     : origin_with_features(step, 0, padded_place(slot, plan.batch_first), cell);
    return true;
  });
}

void padding_rule(Draft& draft) {
  const auto& padding = std::get<Padding>(draft.step.action);
  const PadPlan& plan = padding.plan;
  const Step& step = draft.step;
  if (padding.reversed) {
    expect(draft.result.rank() + 1 == draft.rank(0));
    move_sequences(draft, 1, 2);
    draft.use(0, plan.batch_first ? 1 : 0).to = 0;
    return draft.move_by(
        [&, sequence = static_cast<int64_t>(draft.output)](const Index& cell, std::optional<Origin>& origin) {
          origin = origin_with_features(step, 0, padded_place({cell[0], sequence}, plan.batch_first), cell);
          return true;
        });
  }
  // A jagged tensor's one input holds the sequences end to end.
  const bool is_joined = draft.count() != plan.lengths.size() || step.op == "to_padded_tensor";
  expect(draft.result.rank() == draft.rank(0) + 1);
  move_sequences(draft, draft.count(), 1);
  for (size_t operand = 0; operand < draft.count() && !is_joined; ++operand)
    draft.use(operand, 0).to = plan.batch_first ? 1 : 0;
  draft.move_by([&, is_joined](const Index& cell, std::optional<Origin>& origin) {
    const auto [time, sequence] = slot_of_cell(cell, plan.batch_first);
    if (sequence >= std::ssize(plan.lengths)) return false;
    int64_t row = time - plan.first_time_of(sequence);
    if (row < 0 || row >= plan.lengths[sequence]) return true;
    for (int64_t before = 0; before < sequence && is_joined; ++before) row += plan.lengths[before];
    origin = origin_with_features(step, is_joined ? 0 : sequence, {row}, cell);
    return true;
  });
}

// The output is read from its sequence so far, or from all of it; a final state always from all.
void recurrent_rule(Draft& draft) {
  const auto& recurring = std::get<Recurring>(draft.step.action);
  const bool is_state = draft.output > 0, is_batched = draft.rank(0) == 3;
  if (recurring.is_packed) return follow_packed_rows(draft, recurring);
  const int64_t batch = recurring.plan.batch_first ? 0 : 1, time = is_batched ? 1 - batch : 0;
  draft.kind = Kind::Scan;
  if (!is_state) draft.use(0, time) = {recurring.bidirectional ? How::Whole : How::UpTo, time};
  for (size_t operand = 0; operand < draft.count() && is_batched; ++operand)
    draft.use(operand, operand == 0 ? batch : 1) = {How::Same, is_state ? 1 : batch};
}

}  // namespace stridescope::flow
