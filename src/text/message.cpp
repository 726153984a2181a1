#include "text/message.hpp"

namespace stridescope::text {

std::string fill_in(std::string_view pattern, fmt::format_args arguments) { return fmt::vformat(pattern, arguments); }

}  // namespace stridescope::text
