#pragma once

#include "python/run.hpp"

namespace stridescope::bindings {

// torch.save and torch.load, safetensors, NumPy's files, and the parts of `open` and `os` that go with them.
// `host` must already have torch and numpy.
void add_file_modules(python::Host& host);

}  // namespace stridescope::bindings
