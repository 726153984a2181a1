// A libFuzzer program for each parser, chosen by STRIDESCOPE_FUZZ_TARGET. `./dev fuzz` runs them.

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "archive/exercise.hpp"

namespace {

// Inputs of another kind are dropped, so that a target's time goes to its own parser.
bool belongs_to(std::string_view target, std::string_view input) {
  if (target == "zip") return input.starts_with("PK");
  if (target == "legacy") return input.starts_with("\x80");
  if (target == "npy") return input.starts_with("\x93NUMPY");
  return input.size() > 8 && input[8] == '{';
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer looks for this name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const target = std::getenv("STRIDESCOPE_FUZZ_TARGET");
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  if (target == nullptr || belongs_to(target, input)) {
    stridescope::archive::exercise(input, stridescope::archive::written_formats[size % 5]);
  }
  return 0;
}
