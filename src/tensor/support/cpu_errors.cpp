#include "tensor/support/cpu_errors.hpp"

#include <utility>

#include "tensor/iteration/checks.hpp"
#include "tensor/support/run_state.hpp"

namespace stridescope {

void fail_in_cpu_kernel(Error error) {
  if (current_run()->device.kind == Device::Kind::Cuda)
    fail_unsupported("what a GPU does with these dtypes is not known here. The CPU says: {}", error.message);
  throw std::move(error);
}

}  // namespace stridescope
