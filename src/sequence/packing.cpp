#include "sequence/packing.hpp"

#include <algorithm>

#include "sequence/padding.hpp"
#include "tensor/axes.hpp"
#include "tensor/budget.hpp"
#include "tensor/checks.hpp"
#include "tensor/copy.hpp"
#include "tensor/creation.hpp"
#include "tensor/gather.hpp"
#include "tensor/integers.hpp"
#include "tensor/introsort.hpp"
#include "tensor/strided_copy.hpp"
#include "tensor/views.hpp"

namespace stridescope {
namespace {

bool holds_each_once(const Sizes& order) {
  std::vector<bool> seen(order.size());
  for (const int64_t entry : order) {
    if (entry < 0 || entry >= std::ssize(order) || seen[entry]) return false;
    seen[entry] = true;
  }
  return true;
}

Sizes inverse_of(const Sizes& order) {
  Sizes places(order.size());
  for (int64_t place = 0; place < std::ssize(order); ++place) places[order[place]] = place;
  return places;
}

Sizes in_order(const Sizes& values, const Sizes& order) {
  Sizes ordered;
  for (const int64_t position : order) ordered.push_back(values[position]);
  return ordered;
}

Sizes longest_first(const Tensor& lengths) {
  std::vector<SortItem> items = sort_items(lengths, true);
  introsort(items);
  Sizes order;
  for (const SortItem& item : items) order.push_back(item.position);
  return order;
}

// The lengths are positive or zero, and descend when read in `order`.
PackPlan plan_pack(const Sizes& lengths, const Sizes& order, int64_t time_steps) {
  PackPlan plan{.lengths = lengths, .order = order, .places = inverse_of(order), .time_steps = time_steps};
  const int64_t longest = lengths[order.front()];
  plan.batch_sizes = scratch<int64_t>(longest);
  plan.first_rows = scratch<int64_t>(longest);
  int64_t running = std::ssize(order);
  int64_t row = 0;
  for (int64_t time = 0; time < longest; ++time) {
    while (lengths[order[running - 1]] <= time) --running;
    plan.batch_sizes[time] = running;
    plan.first_rows[time] = row;
    row += running;
    if (time < time_steps) plan.row_count = row;
  }
  return plan;
}

void check_long_vector(const Tensor& lengths) {
  if (lengths.rank() == 1 && lengths.dtype() == DType::Int64) return;
  fail("'lengths' argument should be a 1D CPU int64 tensor, but got {}D cpu {} tensor", lengths.rank(),
       scalar_type_name(lengths.dtype()));
}

// PyTorch sorts the batch with index_select, and refuses whatever that does. A single cell per sequence stands in for
// the batch, so that nothing large is copied.
void check_sortable(const Tensor& input, int64_t batch_axis, const Tensor& sorted_indices) {
  Layout cells = input.layout();
  for (int64_t axis = 0; axis < cells.rank(); ++axis) {
    if (axis != batch_axis) cells.sizes[axis] = std::min<int64_t>(cells.sizes[axis], 1);
  }
  index_select(input.with_layout(cells), batch_axis, sorted_indices);
}

// `order` is the order in which the sequences are packed.
void check_lengths(const Sizes& lengths, const Sizes& order, std::optional<int64_t> batch_size, bool batch_first) {
  const auto refuse = [&](const std::string& message) {
    throw Error{.message = message, .cause = RefusedLengths{.lengths = lengths, .batch_first = batch_first}};
  };
  if (batch_size && *batch_size != std::ssize(lengths)) {
    refuse(fmt::format("Expected `len(lengths)` to be equal to batch_size, but got {} (batch_size={})", lengths.size(),
                       *batch_size));
  }
  const Sizes ordered = in_order(lengths, order);
  if (ordered.back() <= 0) {
    refuse("Length of all samples has to be greater than 0, but found an element in 'lengths' that is <= 0");
  }
  if (!std::is_sorted(ordered.rbegin(), ordered.rend())) {
    refuse(
        "`lengths` array must be sorted in decreasing order when `enforce_sorted` is True. You can pass "
        "`enforce_sorted=False` to pack_padded_sequence and/or pack_sequence to sidestep this requirement if you do "
        "not need ONNX exportability.");
  }
}

// `batch` has time first.
Tensor packed_data(const Tensor& batch, const PackPlan& plan) {
  Tensor data = empty(joined({{plan.row_count}, part(batch.sizes(), 2)}), batch.dtype());
  charge_elements(data.numel());
  const StridedCopy copy(select(data, 0, 0), select(select(batch, 0, 0), 0, 0));
  for (int64_t row = 0; row < plan.row_count; ++row) {
    const Slot slot = plan.source_of(row);
    copy.run(row * data.strides()[0],
             batch.offset() + slot.time * batch.strides()[0] + slot.sequence * batch.strides()[1]);
  }
  return data;
}

// Copies the data into `batch`, which has time first and is still sorted, and returns the lengths. Time steps with
// equal batch sizes move as one block, as in PyTorch, whose errors for data that is too short name that block.
Sizes spread_data(const Tensor& data, const Sizes& batch_sizes, const Tensor& batch) {
  Sizes lengths = scratch<int64_t>(batch.size(1));
  int64_t running = batch.size(1);
  int64_t row = 0;
  for (int64_t start = 0, stop = 0; start < std::ssize(batch_sizes); start = stop) {
    const int64_t width = batch_sizes[start];
    while (stop < std::ssize(batch_sizes) && batch_sizes[stop] == width) ++stop;
    const int64_t next_row = saturating_add(row, saturating_multiply(width, stop - start));
    const Tensor block = view(slice(data, 0, row, next_row), joined({{stop - start, width}, part(data.sizes(), 1)}));
    copy_(slice(slice(batch, 0, start, stop), 1, 0, width), block);
    row = next_row;

    const int64_t next_width = stop < std::ssize(batch_sizes) ? batch_sizes[stop] : 0;
    if (next_width < width - running) {
      fail(ErrorKind::Unsupported,
           "a PackedSequence whose batch_sizes grow or are negative, on which PyTorch corrupts its memory");
    }
    for (int64_t i = next_width; i < width; ++i) lengths[--running] = stop;
  }
  return lengths;
}

std::optional<PackPlan> plan_unpack(const PackedSequence& packed, const Sizes& lengths, int64_t time_steps) {
  const Sizes places = packed.unsorted_indices ? to_int64s(*packed.unsorted_indices) : counting(std::ssize(lengths));
  if (lengths.empty() || std::ssize(lengths) != to_int64(packed.batch_sizes.at_element(0)) || !holds_each_once(places))
    return std::nullopt;
  PackPlan plan = plan_pack(lengths, inverse_of(places), time_steps);
  if (plan.batch_sizes != to_int64s(packed.batch_sizes)) return std::nullopt;
  plan.sorts = packed.unsorted_indices.has_value();
  return plan;
}

}  // namespace

PackResult pack_padded_sequence(const Tensor& input, const Tensor& lengths, bool batch_first, bool enforce_sorted) {
  const Tensor counts = to(lengths, DType::Int64);
  const Sizes values = to_int64s(counts);
  const Sizes order = enforce_sorted ? counting(counts.numel()) : longest_first(counts);
  const Tensor sorted_indices = from_int64s(order, counts.sizes());
  try {
    if (!enforce_sorted) check_sortable(input, batch_first ? 0 : 1, sorted_indices);
  } catch (Error& error) {
    error.cause = RefusedLengths{.lengths = values, .batch_first = batch_first};
    throw;
  }

  if (input.numel() == 0 || (!enforce_sorted && order.empty())) fail("Cannot pack empty tensors.");
  const Tensor batch = batch_first ? transpose(input, 0, 1) : input;
  check_long_vector(counts);
  // When sorting, sequences that have no length are silently left out.
  const int64_t batch_size = batch.size(1);
  check_lengths(values, order, enforce_sorted ? std::optional(batch_size) : std::nullopt, batch_first);

  PackPlan plan = plan_pack(values, order, batch.size(0));
  plan.sorts = !enforce_sorted;
  plan.batch_first = batch_first;
  PackedSequence packed{.data = packed_data(batch, plan), .batch_sizes = from_int64s(plan.batch_sizes)};
  if (plan.sorts) {
    packed.sorted_indices = sorted_indices;
    packed.unsorted_indices = from_int64s(plan.places);
  }
  return {packed, plan, input};
}

PackResult pack_sequence(const Tensors& sequences, bool enforce_sorted) {
  Sizes lengths;
  for (const Tensor& sequence : sequences) lengths.push_back(sequence.size(0));
  return pack_padded_sequence(pad_sequence(sequences).padded, from_int64s(lengths), false, enforce_sorted);
}

UnpackResult pad_packed_sequence(const PackedSequence& packed, bool batch_first, const Scalar& padding_value,
                                 std::optional<int64_t> total_length) {
  const int64_t longest = packed.batch_sizes.size(0);
  const int64_t time_steps = total_length.value_or(longest);
  if (time_steps < longest) {
    fail(ErrorKind::Value,
         "Expected total_length to be at least the length of the longest sequence in input, but got total_length={} "
         "and max sequence length being {}",
         time_steps, longest);
  }
  check_long_vector(packed.batch_sizes);
  if (longest == 0) fail("batch_sizes can not be empty");
  if (packed.data.rank() == 0) fail("ArrayRef: invalid slice, N = 1; size = 0");

  const Sizes batch_sizes = to_int64s(packed.batch_sizes);
  const Tensor batch =
      full(joined({{time_steps, batch_sizes[0]}, part(packed.data.sizes(), 1)}), padding_value, packed.data.dtype());
  UnpackResult result{.padded = batch_first ? transpose(batch, 0, 1) : batch,
                      .lengths = from_int64s(spread_data(packed.data, batch_sizes, batch))};
  if (packed.unsorted_indices) {
    result.padded = index_select(result.padded, batch_first ? 0 : 1, *packed.unsorted_indices);
    result.lengths = view(index_select(result.lengths, 0, *packed.unsorted_indices), packed.unsorted_indices->sizes());
  }
  result.plan = plan_unpack(packed, to_int64s(result.lengths), time_steps);
  if (result.plan) result.plan->batch_first = batch_first;
  return result;
}

UnpackResult unpack_sequence(const PackedSequence& packed) {
  UnpackResult result = pad_packed_sequence(packed, true);
  result.sequences = unpad_sequence(result.padded, result.lengths, true).sequences;
  return result;
}

Tensor invert_permutation(const Tensor& permutation) {
  if (permutation.rank() > 1) fail("Index tensor must have the same number of dimensions as src tensor");
  if (permutation.dtype() != DType::Int64 && permutation.numel() > 0) {
    if (permutation.dtype() == DType::Int32) fail("scatter(): Expected self.dtype to be equal to src.dtype");
    fail("scatter(): Expected dtype int32/int64 for index");
  }
  const Sizes order = to_int64s(permutation);
  for (const int64_t entry : order) {
    if (entry < 0 || entry >= std::ssize(order))
      fail("index {} is out of bounds for dimension 0 with size {}", entry, order.size());
  }
  return from_int64s(inverse_of(order), permutation.sizes(), permutation.dtype());
}

}  // namespace stridescope
