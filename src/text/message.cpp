#include "text/message.hpp"

namespace stridescope::text {

std::string fill_in(std::string_view pattern, fmt::format_args arguments) { return fmt::vformat(pattern, arguments); }

std::string fill_in(int64_t count, std::string_view one, std::string_view many, fmt::format_args arguments) {
  return fill_in(count == 1 ? one : many, arguments);
}

}  // namespace stridescope::text
