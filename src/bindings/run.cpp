#include "bindings/run.hpp"

#include "bindings/files/folder.hpp"
#include "bindings/modules.hpp"
#include "bindings/plans.hpp"
#include "bindings/recorder.hpp"
#include "tensor/budget.hpp"

namespace stridescope::bindings {
namespace {

// One unit of fuel is a syntax node, which takes about as long as a kernel does for this many elements.
constexpr int64_t elements_per_fuel = 8;

constexpr int64_t typing_fuel = 8'000'000;
constexpr int64_t long_fuel = 100'000'000;

int64_t fuel_for(const RunOptions& options) {
  return options.fuel.value_or(options.effort == Effort::Typing ? typing_fuel : long_fuel);
}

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
    stop.out_of_fuel = cost <= long_fuel;
    stop.message =
        stop.out_of_fuel
            ? fmt::format("this call was not started: it would take about {} s, more than is left of this run's {} s",
                          seconds_for(cost), seconds_for(budget))
            : fmt::format("this call was not started: it would take about {} s, and the longest run gets {} s",
                          seconds_for(cost), seconds_for(long_fuel));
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

Stop stop_from(const python::Failure& failure, Effort effort) {
  const python::Span span = failure.site.focus;
  return {.kind = stop_kind_of(failure.kind),
          .type = failure.type,
          .message = failure.message,
          .span = {span.line, static_cast<size_t>(span.begin), static_cast<size_t>(span.end)},
          .undefined_name = failure.undefined_name,
          .may_run_longer = failure.out_of_fuel && effort == Effort::Typing};
}

std::vector<python::Evaluation> run_into(Trace& trace, std::string_view source, const RunOptions& options,
                                         std::vector<std::string> expressions) {
  const int64_t fuel = fuel_for(options);
  const BudgetScope budget({.charge = [fuel](int64_t elements) { charge_kernel(elements, fuel); }});
  const Folder folder(options, trace.files);
  std::optional<Recorder> recorder;
  python::Host host = library_host();
  host.limits.fuel = fuel;
  host.expressions = std::move(expressions);
  if (options.records_steps) host.observer = &recorder.emplace(source, trace);

  python::Outcome outcome = python::run(source, host);
  trace.printed = std::move(outcome.output);
  for (python::Note& note : outcome.notes) trace.notes.push_back({NoteLevel::Info, note.line, std::move(note.message)});
  for (const python::Failure& survived : outcome.survived_errors) {
    if (outcome.error && &survived == &outcome.survived_errors.back() && survived.site == outcome.error->site) break;
    trace.notes.push_back({NoteLevel::Error, survived.site.focus.line, survived.text()});
  }
  if (outcome.error) trace.stop = stop_from(*outcome.error, options.effort);
  if (recorder) recorder->mark_uncaught_failure();
  return std::move(outcome.evaluations);
}

std::vector<python::Evaluation> run_guarded(Trace& trace, std::string_view source, const RunOptions& options,
                                            std::vector<std::string> expressions = {}) {
  const auto give_up = [&](const std::string& reason) {
    trace = {.stop =
                 Stop{.kind = StopKind::Unsupported, .type = "Unsupported", .message = "internal error: " + reason}};
  };
  try {
    return run_into(trace, source, options, std::move(expressions));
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

std::vector<Evaluation> evaluate_after(std::string_view source, std::vector<std::string> expressions,
                                       RunOptions options) {
  options.records_steps = false;
  const size_t count = expressions.size();
  Trace trace;
  std::vector<Evaluation> evaluations;
  for (python::Evaluation& found : run_guarded(trace, source, options, std::move(expressions))) {
    evaluations.push_back({.text = std::move(found.text)});
    if (found.error) evaluations.back().stop = stop_from(*found.error, options.effort);
  }
  evaluations.resize(count, {.stop = trace.stop});
  return evaluations;
}

}  // namespace stridescope::bindings
