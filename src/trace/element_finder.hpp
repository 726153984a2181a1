#pragma once

#include <optional>
#include <vector>

#include "tensor/layout.hpp"

namespace stridescope {

// Runs a layout's address arithmetic backwards, without visiting its elements.
class ElementFinder {
 public:
  explicit ElementFinder(const Layout& layout);

  // An element, in reading order, that lives at `address`. Along an axis of stride 0 it is the first.
  std::optional<int64_t> at(int64_t address) const;

 private:
  struct Axis {
    int64_t size = 0;
    int64_t stride = 0;        // Positive: an axis that runs backwards is walked from its far end.
    int64_t element_step = 0;  // Negative for such an axis.
    int64_t reach_after = 0;   // How far the later axes can move together.
  };

  std::optional<int64_t> search(size_t depth, int64_t distance, int64_t& tries) const;

  std::vector<Axis> axes_;  // Largest stride first, without the axes that never move.
  int64_t lowest_address_ = 0;
  int64_t lowest_element_ = 0;
  bool is_empty_ = false;
};

}  // namespace stridescope
