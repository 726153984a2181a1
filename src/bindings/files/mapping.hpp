#pragma once

#include "archive/archive.hpp"
#include "trace/file_map.hpp"

namespace stridescope::bindings {

// Reads no elements but those of a few tiny storages.
FileMap map_of(const archive::Listing& listing, std::string name);

}  // namespace stridescope::bindings
