#pragma once

#include <variant>

#include "tensor/error.hpp"
#include "tensor/layout.hpp"

namespace stridescope {

// Resolves a -1. Throws, with a CountMismatch, when the sizes cannot hold exactly `numel` elements.
Sizes infer_sizes(const Sizes& requested, int64_t numel);

// The layout that reads the same elements in the same order with other sizes, or the gap that rules one out.
using ViewPlan = std::variant<Layout, StrideGap>;

// `sizes` holds no -1 and has as many elements as `layout`.
ViewPlan plan_view(const Layout& layout, const Sizes& sizes);

}  // namespace stridescope
