#include "advice/advice.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "advice/axes/naming.hpp"
#include "advice/culprits.hpp"
#include "advice/first_nan.hpp"
#include "advice/silent/silent.hpp"
#include "tensor/copy.hpp"
#include "tensor/support/run_state.hpp"

namespace stridescope::advice {
namespace {

constexpr size_t most_findings = 16;
constexpr size_t most_fixes = 2;
constexpr int64_t most_evidence_bytes = int64_t{1} << 28;
constexpr int most_looks_per_place = 8;  // A call in a loop is examined only on its first turns.
constexpr size_t most_steps_of_light_run = 500;

const Failing* failure_of(const Step& step) { return std::get_if<Failing>(&step.action); }

// A transcript goes on after its errors, and the last of them is then its stop.
bool is_the_stop(const Trace& trace, const Step& step) {
  const Failing* failure = failure_of(step);
  return failure != nullptr && trace.stop && trace.stop->span.end == step.span.end &&
         trace.stop->message == failure->message;
}

std::optional<Finding> find_error(const Suspect& suspect, Lineage& lineage) {
  if (auto finding = find_packed_as_tensor(suspect)) return finding;
  if (auto finding = find_ragged_list(suspect)) return finding;
  if (auto finding = find_checkpoint_error(suspect)) return finding;
  if (suspect.step().inputs.empty()) return std::nullopt;
  if (auto finding = find_backward_error(suspect)) return finding;
  if (auto finding = find_device_error(suspect)) return finding;
  if (auto finding = find_view_error(suspect)) return finding;
  if (auto finding = find_lengths_error(suspect, lineage)) return finding;
  if (auto finding = find_layer_error(suspect)) return finding;
  if (auto finding = find_choice_error(suspect)) return finding;
  return find_shape_error(suspect);
}

std::optional<Finding> find_mistake(const Suspect& suspect, Lineage& lineage) {
  if (suspect.step().inputs.empty() || suspect.step().outputs.empty()) return std::nullopt;
  if (auto finding = find_overlapping_write(suspect)) return finding;
  if (auto finding = find_lost_swap(suspect)) return finding;
  if (auto finding = find_truncation(suspect)) return finding;
  if (auto finding = find_wrong_lengths(suspect, lineage)) return finding;
  if (auto finding = find_padding_as_state(suspect, lineage)) return finding;
  if (auto finding = find_scramble(suspect, lineage)) return finding;
  for (const auto find : {find_wrong_meeting, find_lengths_on_features, find_layer_on_other_axis, find_all_pairs,
                          find_batch_as_time, find_wrong_attention, find_wrong_softmax, find_softmax_over_batch,
                          find_crossing_along, find_state_after_padding, find_gathered_padding, find_padding_in_loss,
                          find_unmatched_rows, find_foreign_target, find_unpacked_targets, find_lower_layers_state,
                          find_mean_by_padded_length, find_softmax_over_queries, find_wrong_axis_gathered}) {
    if (auto finding = find(suspect, lineage)) return finding;
  }
  return std::nullopt;
}

std::optional<Finding> examine(const Suspect& suspect, Lineage& lineage) {
  if (suspect.step().span.end > suspect.source.size()) return std::nullopt;
  try {
    return failure_of(suspect.step()) ? find_error(suspect, lineage) : find_mistake(suspect, lineage);
  } catch (const Error&) {  // The evidence is too large to build, or cannot be built from such odd tensors.
    return std::nullopt;
  }
}

bool ends_within(const SourceSpan& span, Range range) { return span.end > range.begin && span.end <= range.end; }

// For each pass through that code. A pass ends with the call that the last one ends with. If that call is the op
// `uncounted`, its own copy is left out.
Sizes bytes_copied_within(const Trace& trace, Range range, std::string_view uncounted = {}) {
  const auto last = std::find_if(trace.steps.rbegin(), trace.steps.rend(),
                                 [&](const Step& step) { return ends_within(step.span, range); });
  Sizes passes;
  int64_t bytes = 0;
  for (const Step& step : trace.steps) {
    if (!ends_within(step.span, range)) continue;
    const bool copies = std::holds_alternative<Copying>(step.action) || std::holds_alternative<Padding>(step.action) ||
                        std::holds_alternative<Packing>(step.action);
    const bool ends_pass =
        step.span.begin == last->span.begin && step.span.end == last->span.end && step.op == last->op;
    if (copies && !step.outputs.empty() && !(ends_pass && step.op == uncounted))
      bytes += scene::byte_count(step.outputs[0].tensor);
    if (ends_pass) passes.push_back(std::exchange(bytes, 0));
  }
  return passes;
}

// A pass that the old program never reached is taken to cost what its last one did.
Message cost_of_fix(const Sizes& before, const Sizes& after, bool copies_anyway, bool has_more_passes) {
  int64_t added = 0;
  for (size_t pass = 0; pass < after.size(); ++pass) {
    added += after[pass] - (before.empty() ? 0 : before[std::min(pass, before.size() - 1)]);
  }
  if (added <= 0)
    return copies_anyway || std::ranges::count(before, 0) < std::ssize(before) ? say("copies no more")
                                                                               : say("copies nothing");
  const Message bytes = bytes_words(added);
  if (after.size() == 1) return say("copies {}", bytes);
  return has_more_passes ? say_count(std::ssize(after), "copies {1} in the first {0} pass",
                                     "copies {1} in the first {0} passes", bytes)
                         : say_count(std::ssize(after), "copies {1} in {0} pass", "copies {1} in {0} passes", bytes);
}

// A name that a control sets stays in the call, and the control's line changes instead. Nothing if it cannot hold the
// new value.
std::optional<Proposal> through_controls(Proposal proposal, const Source& source) {
  std::vector<std::string> settings;
  for (Change& change : proposal.changes) {
    const std::string_view name = change.range.of(source);
    const auto value = controlled_value(source, name, change.range.begin);
    if (!value || uses_variable(change.text, name)) continue;
    if (!is_literal(change.text)) return std::nullopt;
    settings.push_back(fmt::format("{} = {}", name, scene::short_name(change.text)));
    change.range = *value;
  }
  if (!settings.empty()) proposal.code = fmt::to_string(fmt::join(settings, ", "));
  return proposal;
}

// Whether a new run executes the code in `range` without error or warning, and stops no earlier than the old one did.
bool gets_past(Trace& rerun, const Source& source, Range range, const Suspect& suspect) {
  if (rerun.stop) {
    const SourceSpan& at = rerun.stop->span;
    const bool is_later_error = suspect.trace.stop && at.line >= suspect.trace.stop->span.line;
    const bool was_stopped_here = is_the_stop(suspect.trace, suspect.step());
    if (ends_within(at, range) || !(was_stopped_here || is_later_error)) return false;
  }
  Lineage lineage(rerun, name_axes(rerun, source));
  int looks = 0;
  for (size_t index = 0; index < rerun.steps.size(); ++index) {
    if (!ends_within(rerun.steps[index].span, range)) continue;
    if (failure_of(rerun.steps[index])) return false;
    if (++looks <= 8 * most_looks_per_place && examine({rerun, index, source}, lineage)) return false;
  }
  // Code such as `packed.data.shape` is no step.
  if (suspect.step().op.starts_with('.')) return !rerun.stop || rerun.stop->span.line != suspect.step().span.line;
  return looks > 0;
}

// Puts what the fixed code gives on its first pass beside what the old code gave.
void add_fixed_result(Finding& finding, const Trace& rerun, Range range) {
  const auto is_inside = [&](const Step& step) { return ends_within(step.span, range); };
  if (!std::exchange(finding.shows_fixed_result, false)) return;
  auto& exhibits = std::get<std::vector<Exhibit>>(finding.diagnosis.evidence);
  const Operand* found = nullptr;
  for (auto step = std::ranges::find_if(rerun.steps, is_inside); step != rerun.steps.end() && is_inside(*step);
       ++step) {
    const Operand* made = finding.result < step->outputs.size() ? &step->outputs[finding.result] : nullptr;
    if (made != nullptr) found = made;
    // A layer that is called piece by piece has its outputs joined, and only then gives a state.
    if (step->flow == "join" && step != rerun.steps.begin() &&
        std::holds_alternative<Recurring>(std::prev(step)->action) && is_inside(*std::prev(step)))
      break;
  }
  if (found == nullptr) return;
  Operand fixed = *found;
  try {
    fixed = {exhibits.back().operand.name, clone(fixed.tensor), fixed.is_array, nullptr,
             fixed.axes};  // For a storage of ours.
    exhibits.push_back(exhibit_along(fixed, finding.coloured_axis, say("as meant"), Verdict::Right));
  } catch (const Error&) {  // It is too large to keep.
    return;
  }
}

class FixTrials {
 public:
  FixTrials(const Runner& run, int most_runs) : run_(run), runs_left_(most_runs) {}

  // Takes up each proposal in turn, until `wanted` of them have worked.
  void add_fixes(std::vector<Fix>& fixes, Finding& finding, const Suspect& suspect, size_t wanted) {
    std::vector<Proposal>& proposals = finding.proposals;
    for (; !proposals.empty() && fixes.size() < wanted && runs_left_ > 0; proposals.erase(proposals.begin())) {
      // Two buttons with one label would be no choice.
      const auto is_namesake = [&](const Fix& fix) { return fix.label.arguments.at(0) == proposals.front().code; };
      if (std::ranges::any_of(fixes, is_namesake)) continue;
      const auto proposal = through_controls(proposals.front(), suspect.source);
      if (auto fix = proposal ? tried(*proposal, finding, suspect) : std::nullopt) fixes.push_back(std::move(*fix));
    }
  }

 private:
  std::optional<Fix> tried(const Proposal& proposal, Finding& finding, const Suspect& suspect) {
    std::string source = changed(suspect.source, proposal.changes);
    if (source == std::string_view(suspect.source)) return std::nullopt;
    Trace rerun = run_(source);
    const bool is_heavy = rerun.steps.size() > most_steps_of_light_run || rerun.unrecorded_steps > 0 ||
                          (rerun.stop && rerun.stop->kind == StopKind::Limit);
    runs_left_ = is_heavy ? 0 : runs_left_ - 1;
    if (!gets_past(rerun, Source(source), shifted(suspect.range(), proposal.changes), suspect)) return std::nullopt;
    add_fixed_result(finding, rerun, shifted(suspect.range(), proposal.changes));

    Range touched = suspect.range();
    for (const Change& change : proposal.changes) {
      touched = {std::min(touched.begin, change.range.begin), std::max(touched.end, change.range.end)};
    }
    // What a call that used to fail copies once it works is no cost of the fix.
    const Range moved = shifted(touched, proposal.changes);
    const Sizes after = bytes_copied_within(rerun, moved, failure_of(suspect.step()) ? suspect.step().op : "");
    const Message cost =
        cost_of_fix(bytes_copied_within(suspect.trace, touched), after, after != bytes_copied_within(rerun, moved),
                    rerun.unrecorded_steps > 0 || rerun.stop);
    return Fix{worded_in("fix and its cost", "{}  {}", proposal.code, cost), std::move(source)};
  }

  const Runner& run_;
  int runs_left_;
};

struct Case {
  size_t step = 0;
  Finding finding;
  std::vector<Fix> fixes;
  std::vector<Note> notes;  // On the lines that led to a failure.
};

// At most one for each place in the source, in the order of the steps. The error that ends the run is never left out.
std::vector<Case> cases_in(const Trace& trace, const Source& source, Lineage lineage) {
  std::vector<Case> cases;
  std::set<int64_t> spoilt;  // What follows from one mistake is not another.
  std::map<size_t, int> looks;
  for (size_t index = 0; index < trace.steps.size(); ++index) {
    const Step& step = trace.steps[index];
    const auto spoil_results = [&] {
      for (const Operand& output : step.outputs) spoilt.insert(output.tensor.storage().id());
    };
    const auto is_spoilt = [&](const Operand& input) { return spoilt.contains(input.tensor.storage().id()); };
    if (!failure_of(step) && std::any_of(step.inputs.begin(), step.inputs.end(), is_spoilt)) {
      spoil_results();
      continue;
    }
    int& looks_here = looks[step.span.end];
    const bool is_spent = ++looks_here > most_looks_per_place || cases.size() >= most_findings;
    if (is_spent && !(is_the_stop(trace, step) && !failure_of(step)->caught)) continue;
    if (auto finding = examine({trace, index, source}, lineage)) {
      Case& found = cases.emplace_back(Case{index, std::move(*finding)});
      if (failure_of(step)) found.notes = name_culprits(found.finding, {trace, index, source});
      if (!failure_of(step)) looks_here = most_looks_per_place;
      // The tensor that a wrong view or write started from may still be used rightly.
      if (!std::holds_alternative<Viewing>(step.action) && !std::holds_alternative<Writing>(step.action))
        spoil_results();
    }
  }
  return cases;
}

// Where the fixes of a failure belong: on the stop, or on the note of an error that a transcript went on after.
// An error that the program catches has neither.
std::vector<Fix>* fixes_of_failure(Trace& trace, const Step& step) {
  const Failing& failure = *failure_of(step);
  if (is_the_stop(trace, step)) return &trace.stop->fixes;
  const auto note = std::find_if(trace.notes.begin(), trace.notes.end(), [&](const Note& each) {
    return each.level == NoteLevel::Error && each.line >= step.span.line && each.fixes.empty() &&
           each.message.text == failure.type + ": " + failure.message;
  });
  return note == trace.notes.end() ? nullptr : &note->fixes;
}

// The stop comes first, and every case gets one fix before any gets a second.
void try_fixes(Trace& trace, const Source& source, std::vector<Case>& cases, FixTrials trials) {
  std::vector<Case*> queue;
  for (Case& each : cases) {
    const Step& step = trace.steps[each.step];
    if (failure_of(step) && fixes_of_failure(trace, step) == nullptr) continue;
    queue.insert(is_the_stop(trace, step) ? queue.begin() : queue.end(), &each);
  }
  for (size_t wanted = 1; wanted <= most_fixes; ++wanted) {
    for (Case* each : queue) trials.add_fixes(each->fixes, each->finding, {trace, each->step, source}, wanted);
  }
}

// The samples of a batch were each made by the same line, and so have one name. PyTorch's message counts them from 0.
void number_namesakes(Step& step) {
  if (!failure_of(step) || (step.op != "stack" && step.op != "cat") || step.inputs.size() < 2) return;
  const Operand first = step.inputs[0];
  const auto is_namesake = [&](const Operand& input) { return input.name == first.name; };
  const auto is_other = [&](const Operand& input) { return input.tensor.sizes() != first.tensor.sizes(); };
  if (!std::ranges::all_of(step.inputs, is_namesake) || std::ranges::none_of(step.inputs, is_other)) return;
  for (size_t place = 0; place < step.inputs.size(); ++place) step.inputs[place].name += fmt::format(" #{}", place);
}

// Information, at most once for each line.
void add_remarks(Trace& trace) {
  std::set<int> remarked_lines;
  std::map<size_t, int> looks;
  for (const Step& step : trace.steps) {
    if (step.diagnosis || step.inputs.empty() || step.outputs.empty() || ++looks[step.span.end] > 1) continue;
    Message message =
        std::holds_alternative<Writing>(step.action) ? describe_shared_write(step) : describe_swapped_sizes(step);
    if (message.empty() || !remarked_lines.insert(step.span.line).second) continue;
    trace.notes.push_back({NoteLevel::Info, step.span.line, std::move(message)});
    if (remarked_lines.size() == most_findings) return;
  }
}

}  // namespace

void advise(Trace& trace, std::string_view text, const Runner& run, int most_runs) {
  const Source source(text);
  // Evidence is built from new tensors. Their storages are numbered past those of any run, so as to pass for none.
  const BudgetScope budget({.memory_bytes = most_evidence_bytes});
  current_run()->last_storage_id = int64_t{1} << 40;

  if (auto missing = step_for_stop(trace, source)) trace.steps.push_back(std::move(*missing));
  for (Step& step : trace.steps) number_namesakes(step);
  std::vector<Case> cases = cases_in(trace, source, Lineage(trace, name_axes(trace, source)));
  try_fixes(trace, source, cases, FixTrials(run, most_runs));
  for (Case& each : cases) {
    Step& step = trace.steps[each.step];
    Diagnosis& diagnosis = each.finding.diagnosis;
    if (!failure_of(step)) {
      trace.notes.push_back(
          {NoteLevel::Warning, step.span.line, sentences(diagnosis.sentence, diagnosis.rule), std::move(each.fixes)});
    } else if (std::vector<Fix>* fixes = fixes_of_failure(trace, step)) {
      if (fixes->empty()) *fixes = std::move(each.fixes);
      trace.notes.insert(trace.notes.end(), each.notes.begin(), each.notes.end());
    }
    if (!diagnosis.sentence.empty() || !diagnosis.culprits.empty())
      step.diagnosis = std::make_shared<const Diagnosis>(std::move(diagnosis));
  }
  add_remarks(trace);
  name_first_nan(trace);
}

}  // namespace stridescope::advice
