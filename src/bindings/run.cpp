#include "bindings/run.hpp"

#include "bindings/devices/device_values.hpp"
#include "bindings/files/folder.hpp"
#include "bindings/modules.hpp"
#include "bindings/plans.hpp"
#include "bindings/rations.hpp"
#include "bindings/recorder.hpp"
#include "tensor/budget.hpp"

namespace stridescope::bindings {
namespace {

constexpr std::string_view unknown_value_type = "UnknownValue";

// An estimate for the browser on a laptop, where a unit takes 25 to 50 ns in the evaluator.
std::string seconds_for(int64_t fuel) {
  constexpr double seconds_per_fuel = 50e-9;
  const double seconds = static_cast<double>(fuel) * seconds_per_fuel;
  return fmt::format("{:.{}f}", std::max(seconds, 0.1), seconds < 2 ? 1 : 0);
}

// A kernel knows its cost before it starts, so a refusal can state it.
void charge_kernel(int64_t elements, int64_t budget) {
  if (is_planning()) return;
  const int64_t cost = elements / elements_per_fuel;
  try {
    python::charge(cost);
  } catch (python::LimitExceeded& stop) {
    if (!stop.by_one_charge) throw;
    stop.message =
        cost <= budget
            ? worded("this call was not started: it would take about {} s, more than is left of this run's {} s",
                     seconds_for(cost), seconds_for(budget))
            : worded("this call was not started: it would take about {} s, and a run gets {} s", seconds_for(cost),
                     seconds_for(budget));
    throw;
  }
}

StopKind stop_kind_of(python::FailureKind kind) {
  switch (kind) {
    case python::FailureKind::Syntax:
      return StopKind::Syntax;
    case python::FailureKind::Raised:
      return StopKind::Raised;
    case python::FailureKind::Unsupported:
      return StopKind::Unsupported;
    case python::FailureKind::Limit:
      break;
  }
  return StopKind::Limit;
}

Stop stop_from(const python::Failure& failure) {
  const python::Span span = failure.site.focus;
  return {.kind = stop_kind_of(failure.kind),
          .type = failure.type,
          .message = failure.message,
          .span = {span.line, static_cast<size_t>(span.begin), static_cast<size_t>(span.end)},
          .undefined_name = failure.undefined_name,
          .wording = failure.wording};
}

bool has_stop(const Trace& trace, StopKind kind) { return trace.stop && trace.stop->kind == kind; }

// One run of a program, and what it says about another.
struct Attempt {
  Trace trace;
  std::vector<python::Evaluation> evaluations;
  std::optional<Allowance> better;
};

Attempt attempt(std::string_view source, const RunOptions& options, const std::vector<std::string>& expressions,
                const Allowance& allowance) {
  Attempt made;
  Trace& trace = made.trace;
  python::Host host = library_host();
  const int64_t fuel = allowance.fuel;
  // Costly work may use up the whole allowance, and the program must still get to its end.
  host.limits.fuel = allowance.generous_calls < 0 ? fuel : fuel + fuel / 2;
  host.expressions = expressions;
  if (options.has_gpu) report_a_gpu(host);
  Rations rations(source, allowance, host.limits.fuel);
  const BudgetScope budget(
      {.charge = [fuel](int64_t elements) { charge_kernel(elements, fuel); }, .rationing = &rations});
  const Folder folder(options, trace.files);
  std::optional<Recorder> recorder;
  if (options.records_steps) host.observer = &recorder.emplace(source, trace);

  python::Outcome outcome = python::run(source, host);
  rations.finish(outcome.fuel_left);
  if (options.fuel_spent != nullptr) *options.fuel_spent += host.limits.fuel - outcome.fuel_left;
  trace.printed = std::move(outcome.output);
  for (python::Note& note : outcome.notes) trace.notes.push_back({NoteLevel::Info, note.line, std::move(note.message)});
  for (const python::Failure& survived : outcome.survived_errors) {
    if (outcome.error && &survived == &outcome.survived_errors.back() && survived.site == outcome.error->site) break;
    trace.notes.push_back({NoteLevel::Error, survived.site.focus.line, survived.text()});
  }
  if (outcome.error) trace.stop = stop_from(*outcome.error);
  if (rations.has_stopped() && has_stop(trace, StopKind::Unsupported)) trace.stop->type = unknown_value_type;
  if (recorder) recorder->mark_uncaught_failure();
  made.evaluations = std::move(outcome.evaluations);
  made.better = rations.better_allowance(fuel);
  return made;
}

std::vector<python::Evaluation> run_into(Trace& trace, std::string_view source, const RunOptions& options,
                                         const std::vector<std::string>& expressions) {
  Attempt best = attempt(source, options, expressions, {.fuel = options.fuel, .calculates = options.calculates});
  const std::optional<Allowance> better = best.better;
  if (better) {
    Attempt second = attempt(source, options, expressions, *better);
    // The costs were known only from below, so it may have skipped some work after all, or even run out.
    const bool ran_out = has_stop(second.trace, StopKind::Limit);
    const bool got_to_its_end = !best.trace.stop || has_stop(best.trace, StopKind::Raised);
    if (!ran_out || !got_to_its_end) best = std::move(second);
  }
  trace = std::move(best.trace);
  return std::move(best.evaluations);
}

std::vector<python::Evaluation> run_guarded(Trace& trace, std::string_view source, const RunOptions& options,
                                            const std::vector<std::string>& expressions = {}) {
  const auto give_up = [&](const std::string& reason) {
    trace = {.stop =
                 Stop{.kind = StopKind::Unsupported, .type = "Unsupported", .message = "internal error: " + reason}};
  };
  try {
    return run_into(trace, source, options, expressions);
  } catch (const Error& error) {
    give_up(error.message);
  } catch (const std::exception& error) {
    give_up(error.what());
  }
  return {};
}

}  // namespace

Trace run_program(std::string_view source, const RunOptions& options) {
  Trace trace;
  run_guarded(trace, source, options);
  return trace;
}

std::vector<Evaluation> evaluate_after(std::string_view source, const std::vector<std::string>& expressions,
                                       RunOptions options) {
  options.records_steps = false;
  const size_t count = expressions.size();
  Trace trace;
  std::vector<Evaluation> evaluations;
  for (python::Evaluation& found : run_guarded(trace, source, options, expressions)) {
    evaluations.push_back({.text = std::move(found.text)});
    if (found.error) evaluations.back().stop = stop_from(*found.error);
  }
  evaluations.resize(count, {.stop = trace.stop});
  return evaluations;
}

}  // namespace stridescope::bindings
