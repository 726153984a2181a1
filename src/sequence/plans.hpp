#pragma once

#include <cstdint>
#include <optional>

#include "tensor/layout.hpp"

namespace stridescope {

// One cell of a padded batch. Its trailing dimensions travel with it.
struct Slot {
  int64_t time = 0;
  int64_t sequence = 0;  // In the batch's own order.
  bool operator==(const Slot&) const = default;
};

// Which slot of a padded batch is which row of packed data. Packing and unpacking both follow it.
struct PackPlan {
  Sizes lengths;  // In the batch's own order.
  Sizes order;    // The sequences, longest first: `sorted_indices`, or 0, 1, 2, ... when nothing is sorted.
  Sizes places;   // The inverse of `order`.
  Sizes batch_sizes;
  Sizes first_rows;  // Where each time step starts in the data.
  // The data's length. It is less than the sum of `batch_sizes` when a length exceeds the time axis.
  int64_t row_count = 0;
  int64_t time_steps = 0;  // The length of the padded batch's time axis.
  bool sorts = false;      // Whether the PackedSequence has `sorted_indices`.
  bool batch_first = false;

  Slot source_of(int64_t row) const;
  // Nothing for padding, and for a sequence that has no length.
  std::optional<int64_t> row_of(Slot slot) const;
};

// Where ragged sequences lie in a padded batch.
struct PadPlan {
  Sizes lengths;
  int64_t time_steps = 0;
  bool batch_first = false;
  bool pads_left = false;

  int64_t first_time_of(int64_t sequence) const { return pads_left ? time_steps - lengths[sequence] : 0; }
};

}  // namespace stridescope
