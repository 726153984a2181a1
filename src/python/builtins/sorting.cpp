#include <algorithm>

#include "python/builtins/builtins.hpp"

// The standard sorts may run out of bounds when comparisons contradict each other, as NaNs and user code can.
namespace stridescope::python {
namespace {

struct Keyed {
  const Value* key;
  const Value* item;
};

bool precedes(const Keyed& a, const Keyed& b) {
  charge(1);
  return truth(compare(CompareOp::Lt, *a.key, *b.key));
}

// Takes the leading run, then inserts the rest. CPython compares in this order, which shows in its error messages.
void sort_short(std::span<Keyed> entries) {
  if (entries.size() < 2) return;
  const bool descends = precedes(entries[1], entries[0]);
  auto sorted_end = entries.begin() + 2;
  while (sorted_end != entries.end() && precedes(sorted_end[0], sorted_end[-1]) == descends) ++sorted_end;
  if (descends) std::reverse(entries.begin(), sorted_end);
  for (; sorted_end != entries.end(); ++sorted_end) {
    std::rotate(std::upper_bound(entries.begin(), sorted_end, *sorted_end, precedes), sorted_end, sorted_end + 1);
  }
}

void sort_entries(std::span<Keyed> entries) {
  constexpr size_t longest_short = 63;
  if (entries.size() <= longest_short) return sort_short(entries);
  const std::span<Keyed> left = entries.first(entries.size() / 2);
  const std::span<Keyed> right = entries.subspan(left.size());
  sort_entries(left);
  sort_entries(right);
  std::vector<Keyed> merged(entries.size());
  std::merge(left.begin(), left.end(), right.begin(), right.end(), merged.begin(), precedes);
  std::copy(merged.begin(), merged.end(), entries.begin());
}

}  // namespace

void sort_values(Values& items, const Value& key, bool reverse) {
  reserve_memory(static_cast<int64_t>(items.size()), 4 * sizeof(Value));
  Values keys;
  for (size_t i = 0; key.is_given() && i < items.size(); ++i) keys.push_back(call(key, {items[i]}));
  std::vector<Keyed> entries(items.size());
  for (size_t i = 0; i < items.size(); ++i) entries[i] = {keys.empty() ? &items[i] : &keys[i], &items[i]};
  // Reversing before and after keeps equal items in their order.
  if (reverse) std::reverse(entries.begin(), entries.end());
  sort_entries(entries);
  if (reverse) std::reverse(entries.begin(), entries.end());
  Values sorted;
  sorted.reserve(entries.size());
  for (const Keyed& entry : entries) sorted.push_back(*entry.item);
  items = std::move(sorted);
}

}  // namespace stridescope::python
