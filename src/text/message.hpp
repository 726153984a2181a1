#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace stridescope::text {

// Every sentence of a scene passes through here, whole, so that its English wording can serve as a catalogue key.
std::string fill_in(std::string_view pattern, fmt::format_args arguments);

template <typename... Arguments>
std::string say(std::string_view pattern, const Arguments&... arguments) {
  return fill_in(pattern, fmt::make_format_args(arguments...));
}

// `count` picks the pattern, and is its first argument.
template <typename... Arguments>
std::string say_count(int64_t count, std::string_view one, std::string_view many, const Arguments&... arguments) {
  return say(count == 1 ? one : many, count, arguments...);
}

}  // namespace stridescope::text
