#pragma once

#include <vector>

#include "tensor/layout.hpp"

namespace stridescope {

// An axis of a view walks along (part of) an axis of its input.
struct AxisLink {
  int64_t from = 0;
  int64_t to = 0;
  bool operator==(const AxisLink&) const = default;
};

enum class ViewKind : uint8_t {
  Unchanged,
  Reordered,  // The same axes in another order.
  Regrouped,  // The same reading order: axes merge or split, and axes of size 1 come or go.
  Broadcast,  // Elements repeat along axes of stride 0.
  Narrowed,   // Some of the elements: each axis follows one of the input's.
  Restrided,  // Anything else: windows, diagonals, free strides.
};

struct AxisRelation {
  ViewKind kind = ViewKind::Unchanged;
  std::vector<AxisLink> links;

  Dims sources_of(int64_t to) const;
  Dims targets_of(int64_t from) const;
};

// Reads what a view op did from its two layouts alone, so that every op, and every chain of them, has a picture.
AxisRelation relate_axes(const Layout& input, const Layout& view);

}  // namespace stridescope
