#include "player/advised_run.hpp"

#include "advice/advice.hpp"

namespace stridescope::player {

Trace run_with_advice(std::string_view source, const bindings::RunOptions& options) {
  constexpr int most_runs_while_typing = 4;
  constexpr int most_long_runs = 12;
  Trace trace = bindings::run_program(source, options);
  if (!options.records_steps) return trace;
  advice::advise(
      trace, source, [&](const std::string& changed) { return bindings::run_program(changed, options); },
      options.effort == bindings::Effort::Typing ? most_runs_while_typing : most_long_runs);
  return trace;
}

}  // namespace stridescope::player
