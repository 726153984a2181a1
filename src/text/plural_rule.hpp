#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace stridescope::text {

// Which form a count takes. `rule` is the C expression in `n` of a Plural-Forms header; nothing if it is malformed.
std::optional<uint64_t> plural_form(std::string_view rule, int64_t count);

}  // namespace stridescope::text
