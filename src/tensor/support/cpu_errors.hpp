#pragma once

#include "tensor/error.hpp"

namespace stridescope {

// For an error about dtypes that one of the CPU's kernels raises. A GPU has other kernels, so there it is unsupported.
[[noreturn]] void fail_in_cpu_kernel(Error error);

}  // namespace stridescope
