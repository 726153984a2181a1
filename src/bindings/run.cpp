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

// In the browser a unit takes 25 to 50 ns in the evaluator, and up to 130 ns in the slowest kernels.
python::Limits limits_for(Effort effort) {
  constexpr int64_t typing_fuel = 8'000'000;
  constexpr int64_t long_fuel = 100'000'000;
  return {.fuel = effort == Effort::Typing ? typing_fuel : long_fuel};
}

void charge_kernel(int64_t elements) {
  if (!is_planning()) python::charge(elements / elements_per_fuel);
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

void run_into(Trace& trace, std::string_view source, const RunOptions& options) {
  const BudgetScope budget({.charge = charge_kernel});
  const Folder folder(options, trace.files);
  std::optional<Recorder> recorder;
  python::Host host = library_host();
  host.limits = limits_for(options.effort);
  host.limits.fuel = options.fuel.value_or(host.limits.fuel);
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
}

}  // namespace

Trace run_program(std::string_view source, const RunOptions& options) {
  Trace trace;
  const auto give_up = [&](const std::string& reason) {
    trace = {.stop =
                 Stop{.kind = StopKind::Unsupported, .type = "Unsupported", .message = "internal error: " + reason}};
  };
  try {
    run_into(trace, source, options);
  } catch (const Error& error) {
    give_up(error.message);
  } catch (const std::exception& error) {
    give_up(error.what());
  }
  return trace;
}

}  // namespace stridescope::bindings
