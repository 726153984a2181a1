#include "engine/advised_run.hpp"

#include <algorithm>

#include "advice/advice.hpp"
#include "engine/define.hpp"
#include "engine/missing_library.hpp"
#include "engine/model_call.hpp"
#include "flow/tokens/stories.hpp"

namespace stridescope::engine {

Trace run_with_advice(std::string_view source, const bindings::RunOptions& options, bool trials_calculate) {
  constexpr int64_t most_trial_runs = 12;
  bindings::RunOptions trial_options = options;
  trial_options.calculates = options.calculates && trials_calculate;
  int64_t fuel_spent = 1;
  bindings::RunOptions metered = options;
  metered.fuel_spent = &fuel_spent;
  Trace trace = bindings::run_program(source, metered);
  // All trials together get a fifth of one run's limit, and the first is always made.
  const auto trial_runs = static_cast<int>(std::clamp<int64_t>(options.fuel / 5 / fuel_spent, 1, most_trial_runs));
  if (options.records_steps) {
    advice::advise(
        trace, source, [&](const std::string& changed) { return bindings::run_program(changed, trial_options); },
        trial_runs);
  }
  if (trace.stop) {
    Stop& stop = *trace.stop;
    choose_question(source, stop);
    if (auto fix = options.records_steps ? without_missing_library(source, stop, options) : std::nullopt)
      stop.fixes.push_back(std::move(*fix));
  }
  if (auto offer = options.records_steps ? offer_to_call_model(source, trace, options) : std::nullopt)
    trace.notes.push_back(std::move(*offer));
  return trace;
}

void explain_recorded(Trace& trace, std::string_view source) {
  flow::find_token_stories(trace.steps);
  advice::advise(trace, source, nullptr, 0);
}

}  // namespace stridescope::engine
