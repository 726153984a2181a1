#pragma once

#include <string_view>

namespace stridescope::bindings {

// Whether torch.load(weights_only=True) accepts a pickle that names this class or function.
bool is_trusted_global(std::string_view name);

}  // namespace stridescope::bindings
