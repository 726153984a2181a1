#include "sequence/plans.hpp"

#include <algorithm>

namespace stridescope {

Slot PackPlan::source_of(int64_t row) const {
  const int64_t time = std::upper_bound(first_rows.begin(), first_rows.end(), row) - first_rows.begin() - 1;
  return {.time = time, .sequence = order[row - first_rows[time]]};
}

std::optional<int64_t> PackPlan::row_of(Slot slot) const {
  if (slot.sequence < 0 || slot.sequence >= std::ssize(places)) return std::nullopt;
  if (slot.time < 0 || slot.time >= std::ssize(batch_sizes)) return std::nullopt;
  const int64_t place = places[slot.sequence];
  const int64_t row = first_rows[slot.time] + place;
  if (place >= batch_sizes[slot.time] || row >= row_count) return std::nullopt;
  return row;
}

}  // namespace stridescope
