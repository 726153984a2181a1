#pragma once

#include <string>
#include <vector>

#include "archive/archive.hpp"

namespace stridescope::archive {

// A JSON list of the leaves in order. Only this reads elements, and only those of tensors with at most 10,000.
std::string leaves_json(const Listing& listing);
// The same for people: a line for each leaf, with a tensor's layout, record and bytes in place of its values.
std::string leaves_table(const Listing& listing);

// The classes and functions that the pickle would have Python call, other than those that we read as data.
std::vector<std::string> unknown_classes(const Listing& listing);

}  // namespace stridescope::archive
