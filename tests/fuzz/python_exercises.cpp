#include <algorithm>
#include <utility>

#include "fuzz/exercises.hpp"
#include "python/builtins/builtins.hpp"
#include "python/model/state.hpp"
#include "python/paste/cleaner.hpp"
#include "python/run.hpp"
#include "python/unicode.hpp"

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

void exercise_paste(std::string_view input) {
  // Setting up a whole run takes far longer than cleaning, so only some inputs get one.
  if (input.size() % 16 == 0) checked_run(input, 0);
  if (python::find_malformed_utf8(input) != std::string_view::npos) return;
  const python::Host host;
  python::Outcome outcome;
  python::State state(host, outcome);
  python::create_builtin_types(state);  // The cleaner tries the parser on lines, which makes constants.
  python::CleanupLog log;
  for (const python::CellText& cell : python::clean_paste(python::split_lines(input), log)) {
    const auto& origins = cell.code.origins;
    require(origins.size() == cell.code.bytes.size(), "every byte has a place in the paste");
    require(python::find_malformed_utf8(cell.code.bytes) == std::string_view::npos, "no character is cut");
    const auto is_earlier = [](auto a, auto b) { return a.offset < b.offset; };
    require(std::is_sorted(origins.begin(), origins.end(), is_earlier), "the code keeps its order");
    require(origins.empty() || std::cmp_less_equal(origins.back().offset, input.size()), "places lie in the paste");
  }
}

void exercise_python(std::string_view input) {
  constexpr int64_t fuel = 20'000;
  const python::Outcome outcome = checked_run(input, fuel);
  if (input.size() % 8 == 0) require(checked_run(input, fuel).output == outcome.output, "a run repeats exactly");
}

}  // namespace stridescope::fuzz
