#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stridescope::fuzz {

// The contents of a folder's files whose names end so, in the order of their names. Paths start at the project's root.
std::vector<std::string> files_in(const std::filesystem::path& folder, std::string_view ending = "");

// Good inputs for a target, from which bad ones are made.
std::vector<std::string> seeds_of(std::string_view target);

}  // namespace stridescope::fuzz
