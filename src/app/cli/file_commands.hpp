#pragma once

#include <string>

#include "app/cli/console.hpp"

namespace stridescope {

ExitStatus inspect_file(const std::string& path, bool as_json);
ExitStatus convert_file(const std::string& input, const std::string& output, bool as_libtorch);

}  // namespace stridescope
