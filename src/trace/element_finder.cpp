#include "trace/element_finder.hpp"

#include <algorithm>

namespace stridescope {

ElementFinder::ElementFinder(const Layout& layout) : lowest_address_(layout.offset), is_empty_(layout.numel() == 0) {
  if (is_empty_) return;
  int64_t element_step = 1;
  for (int64_t dim = layout.rank() - 1; dim >= 0; --dim) {
    const int64_t size = layout.sizes[dim];
    const int64_t stride = layout.strides[dim];
    if (size > 1 && stride > 0) axes_.push_back({size, stride, element_step});
    if (size > 1 && stride < 0) {
      axes_.push_back({size, -stride, -element_step});
      lowest_address_ += (size - 1) * stride;
      lowest_element_ += (size - 1) * element_step;
    }
    element_step *= size;
  }
  std::stable_sort(axes_.begin(), axes_.end(), [](const Axis& a, const Axis& b) { return a.stride > b.stride; });
  for (size_t i = axes_.size(); i-- > 1;) {
    axes_[i - 1].reach_after = axes_[i].reach_after + (axes_[i].size - 1) * axes_[i].stride;
  }
}

std::optional<int64_t> ElementFinder::at(int64_t address) const {
  if (is_empty_ || address < lowest_address_) return std::nullopt;
  // Nested axes leave one candidate each. Only as_strided can interleave them so that the search needs a bound.
  int64_t tries = 4096;
  const auto found = search(0, address - lowest_address_, tries);
  return found ? std::optional(lowest_element_ + *found) : std::nullopt;
}

std::optional<int64_t> ElementFinder::search(size_t depth, int64_t distance, int64_t& tries) const {
  if (depth == axes_.size()) return distance == 0 ? std::optional<int64_t>(0) : std::nullopt;
  const Axis& axis = axes_[depth];
  for (int64_t i = std::min(axis.size - 1, distance / axis.stride); i >= 0 && tries-- > 0; --i) {
    const int64_t rest = distance - i * axis.stride;
    if (rest > axis.reach_after) break;
    if (const auto found = search(depth + 1, rest, tries)) return *found + i * axis.element_step;
  }
  return std::nullopt;
}

}  // namespace stridescope
