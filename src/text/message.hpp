#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace stridescope::text {

// Every sentence passes through here, whole, so that its English wording can serve as a catalogue key.
std::string fill_in(std::string_view pattern, fmt::format_args arguments);
std::string fill_in(int64_t count, std::string_view one, std::string_view many, fmt::format_args arguments);

// Marks a constant for the catalogues. It is translated when it is given to `say`.
constexpr std::string_view phrase(std::string_view pattern) { return pattern; }

template <typename... Arguments>
std::string say(std::string_view pattern, const Arguments&... arguments) {
  return fill_in(pattern, fmt::make_format_args(arguments...));
}

// `count` picks the pattern, and is its first argument.
template <typename... Arguments>
std::string say_count(int64_t count, std::string_view one, std::string_view many, const Arguments&... arguments) {
  return fill_in(count, one, many, fmt::make_format_args(count, arguments...));
}

}  // namespace stridescope::text
