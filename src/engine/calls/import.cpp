#include "engine/calls/import.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>

#include "engine/advised_run.hpp"
#include "engine/calls/logged_steps.hpp"

namespace stridescope::engine {
namespace {

// Empty for a kind that a later version added.
Message wording_of_remark(const Remark& remark) {
  const std::string& kind = remark.kind;
  if (kind == "loop") {
    return worded_count(remark.number, "Only the first {} pass of this loop is recorded.",
                        "Only the first {} passes of this loop are recorded.");
  }
  if (kind == "fused") return worded("PyTorch runs this encoder on the sequences without padding, so it is one step.");
  if (kind == "workers")
    return worded("What this loader's workers do is not recorded. With num_workers=0 it would be.");
  if (kind == "uncompiled") return worded("While they are recorded, compiled models run uncompiled.");
  if (kind == "complex") return worded("Complex numbers are shown as pairs of floats along a last axis.");
  if (kind == "dtype") return worded("Tensors of {} are shown as integers of the same width.", remark.text);
  if (kind == "device") return worded("Tensors on {} are shown as if they were on the CPU.", remark.text);
  if (kind == "unstrided") return worded("Tensors without plain strides, such as sparse ones, are left out.");
  if (kind == "missed") return worded("A call here could not be recorded: {}", remark.text);
  return "";
}

// As src/recorder/stridescope words them.
constexpr std::array recorded_reasons = {
    phrase("only small tensors are recorded with their values"),
    phrase("the run was recorded with values=False"),
    phrase("tensors on the meta device have none"),
    phrase("the memory was not initialized"),
    phrase("they could not be read when the run was recorded"),
    phrase("they would have made this notebook too large"),
};

// Once for each reason, at the first call that it concerns.
void note_unrecorded_values(const CallLog& log, Trace& trace) {
  std::set<std::string_view> waiting(recorded_reasons.begin(), recorded_reasons.end());
  for (const LoggedCall& call : log.calls) {
    for (const auto* operands : {&call.inputs, &call.outputs}) {
      for (const Operand& operand : *operands) {
        const WhyUnknown* why = operand.tensor.storage().unknown();
        if (why == nullptr || waiting.erase(why->because) == 0) continue;
        trace.notes.push_back({NoteLevel::Info, call.span.line,
                               worded("Values shown as ? are not known, because {}.", worded(why->because))});
      }
    }
  }
}

Message origin_of_log(const CallLog& log) {
  return log.has_values
             ? worded("Recorded from PyTorch {}. It holds source text, output and the values of small tensors.",
                      log.pytorch_version)
             : worded("Recorded from PyTorch {}. It holds source text, shapes and lengths, but no other values.",
                      log.pytorch_version);
}

}  // namespace

recording::Recording import_calls(const archive::Source& file) {
  CallLog log = read_call_log(file);
  Trace trace = {.printed = std::move(log.printed), .stop = log.stop, .unrecorded_steps = log.unrecorded_calls};
  std::vector<size_t> steps_before = {0};  // By call.
  rehearse(log, [&](const LoggedCall& call, std::optional<Rehearsal> rehearsal) {
    std::ranges::move(steps_of(call, std::ssize(steps_before), std::move(rehearsal)), std::back_inserter(trace.steps));
    steps_before.push_back(trace.steps.size());
  });
  trace.scope_shapes = std::move(log.returns);
  for (ScopeShapes& shapes : trace.scope_shapes) shapes.end_step = steps_before[shapes.end_step];
  note_unrecorded_values(log, trace);
  explain_recorded(trace, log.source);
  for (const Remark& remark : log.remarks) {
    Message message = wording_of_remark(remark);
    if (!message.empty()) trace.notes.push_back({NoteLevel::Info, std::max(remark.line, 0), std::move(message)});
  }
  trace.notes.push_back({NoteLevel::Info, 0, origin_of_log(log)});
  return {std::move(log.source), std::move(trace)};
}

}  // namespace stridescope::engine
