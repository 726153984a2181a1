#pragma once

#include "python/run.hpp"

namespace stridescope::bindings {

// tf.nest under all its import paths, the little of TensorFlow that goes with it, and torch.utils._pytree.
void add_nest_modules(python::Host& host);

}  // namespace stridescope::bindings
