#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "trace/trace.hpp"

namespace stridescope::player {

// Reads "2, 3", "(2, 3)", "[2 3]", "2x3" or "torch.Size([2, 3])".
std::optional<Sizes> parse_shape(std::string_view text);

// The program with a random tensor given to the name that `stop` found undefined, just above the statement that uses
// it.
std::string with_definition(std::string_view source, const Stop& stop, const Sizes& shape);

}  // namespace stridescope::player
