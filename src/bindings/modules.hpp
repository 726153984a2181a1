#pragma once

#include "python/run.hpp"

namespace stridescope::bindings {

// The modules that a program can import, and the names that it may use without importing them.
python::Host library_host();

}  // namespace stridescope::bindings
