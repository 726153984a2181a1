#pragma once

#include "python/native.hpp"

namespace stridescope::bindings {

// Whether the real module or class, such as "torch.nn" or "torch.Tensor", has an attribute. One that it has and we lack
// is unsupported; any other is a true AttributeError. For an owner with no recorded list, every name might be real.
python::RealNames real_names_of(std::string_view owner);

}  // namespace stridescope::bindings
