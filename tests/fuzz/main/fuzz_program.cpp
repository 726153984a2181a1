// The libFuzzer program for everything but tensor files. STRIDESCOPE_FUZZ_TARGET chooses the exercise.

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "fuzz/exercises.hpp"
#include "fuzz/recordings.hpp"
#include "fuzz/seeds.hpp"

namespace {

std::string_view chosen_target() {
  const char* target = std::getenv("STRIDESCOPE_FUZZ_TARGET");
  return target == nullptr ? "python" : target;
}

}  // namespace

// A folder as the last argument is the corpus, and gets the target's seeds.
// NOLINTNEXTLINE(readability-identifier-naming, readability-non-const-parameter): libFuzzer looks for this.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const std::filesystem::path corpus = (*arguments)[*count - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  int number = 0;
  for (const std::string& seed : stridescope::fuzz::seeds_of(chosen_target())) {
    std::ofstream(corpus / ("seed-" + std::to_string(++number)), std::ios::binary) << seed;
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer has this name.
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

// Changed bytes are seldom JSON any more, so a recording mostly has one of its parts changed.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer looks for this name.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  const std::string input(data, data + size);
  const bool has_parts = chosen_target() == "recording" && input.starts_with('{') && nlohmann::json::accept(input);
  if (!has_parts || seed % 8 == 0) return LLVMFuzzerMutate(data, size, most);
  std::mt19937 random(seed);
  const std::string changed = stridescope::fuzz::with_part_changed(input, random).substr(0, most);
  std::ranges::copy(changed, data);
  return changed.size();
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer looks for this name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto exercise = stridescope::fuzz::exercise_named(chosen_target());
  exercise({reinterpret_cast<const char*>(data), size});
  return 0;
}
