#include "fuzz/exercises.hpp"
#include "python/run.hpp"

namespace stridescope::fuzz {
namespace {

python::Outcome checked_run(std::string_view source, int64_t fuel) {
  python::Outcome outcome =
      python::run(source, {.limits = {.fuel = fuel, .memory_bytes = 16 << 20, .output_bytes = 1 << 16}});
  const auto size = static_cast<int32_t>(source.size());
  if (outcome.error) {
    const python::Span span = outcome.error->site.focus;
    require_no_internal_error(outcome.error->message);
    // A last line without a line feed gets one.
    require(0 <= span.begin && span.begin <= span.end && span.end <= size + 1, "an error lies within the source");
  }
  for (const python::Note& note : outcome.notes) {
    require(note.line >= 0 && note.line <= size + 1, "a note names a line of the source");
  }
  return outcome;
}

}  // namespace

// With no fuel, all the time goes to cleaning and parsing.
void exercise_paste(std::string_view input) { checked_run(input, 0); }

void exercise_python(std::string_view input) {
  constexpr int64_t fuel = 20'000;
  const python::Outcome outcome = checked_run(input, fuel);
  if (input.size() % 8 == 0) require(checked_run(input, fuel).output == outcome.output, "a run repeats exactly");
}

}  // namespace stridescope::fuzz
