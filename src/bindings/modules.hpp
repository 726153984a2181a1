#pragma once

#include "python/run.hpp"

namespace stridescope::bindings {

// A module has the functions of its op groups, then what `build` adds, then what its Python source defines.
struct LibraryModule {
  std::string_view name;
  std::string_view source_path;  // Below src/bindings.
  void (*build)(python::Module& module) = nullptr;
};

// The modules that a program can import, and the names that it may use without importing them.
python::Host library_host();

}  // namespace stridescope::bindings
