#pragma once

#include "python/run.hpp"

// The parts of Python's standard library that we have. `name.py` in this folder is the module `name`; a module may also
// have native members, which its source sees as globals.
namespace stridescope::python {

std::optional<ModuleDefinition> standard_module(std::string_view name);
// What `math`, `OrderedDict` or `List` means when its import was left out.
std::optional<ConventionalImport> standard_convention(std::string_view name);

void build_math(Module& module);
void build_random(Module& module);

}  // namespace stridescope::python
