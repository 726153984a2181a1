#include "bindings/step_scope.hpp"

#include <algorithm>

#include "bindings/causes.hpp"
#include "bindings/flows.hpp"
#include "bindings/rations.hpp"
#include "bindings/recorded_arguments.hpp"
#include "bindings/recorder.hpp"

namespace stridescope::bindings {
namespace {

struct OpenSteps {
  int count = 0;
  int shown_libraries = 0;
  int64_t failures = 0;
};

OpenSteps& open_steps() { return python::run_state<OpenSteps>(); }

Tensors tensors_of(const std::vector<Found>& found) {
  Tensors tensors;
  for (const Found& each : found) tensors.push_back(each.object->tensor);
  return tensors;
}

// NumPy's functions share a few rows, so their names say more.
std::string_view flow_rule_of(std::string_view op, const Call* call) {
  if (call == nullptr) return flow_rule_named(op);
  const std::string_view named = is_array_function(*call) ? flow_rule_named(op, true) : "";
  return named.empty() ? call->callable->op->flow.rule : named;
}

}  // namespace

StepScope::StepScope(std::string_view op, const Args& args, Origin origin) : args_(args) {
  Rations::current().count_call();
  Recorder* recorder = Recorder::current();
  if (origin == Origin::Query) query_ = op;
  if (!recorder || origin == Origin::Query || open_steps().count > 0) return;
  if (origin == Origin::Op && python::in_library_code() && open_steps().shown_libraries == 0) return;
  recorder_ = recorder;
  is_kept_ = recorder->prepare_for_step();
  // `__getitem__` is recorded as "getitem".
  step_.op = op.starts_with("__") ? op.substr(2, op.size() - 4) : op;
  step_.printed_size = python::printed().size();
  ++open_steps().count;
}

StepScope::~StepScope() {
  if (recorder_) --open_steps().count;
}

void StepScope::begin(const Call* call, const std::vector<Found>& inputs) {
  if (is_kept_) take_inputs(call, inputs);
}

void StepScope::take_inputs(const Call* call, const std::vector<Found>& inputs) {
  has_begun_ = true;
  inputs_ = inputs;
  step_.flow = flow_rule_of(step_.op, call);
  step_.arguments = call ? recorded_arguments(*call, inputs) : recorded_arguments(args_, inputs);
  // `2 - x` runs as rsub(x, 2), and is recorded as the sub(2, x) that was written.
  const bool is_reflected = call && (call->callable->name == "rsub" || call->callable->name == "_rdiv");
  if (is_reflected && step_.op != call->callable->name) std::swap(step_.arguments[0].value, step_.arguments[1].value);
  for (const Found& input : inputs) {
    step_.inputs.push_back(
        {recorder_->name_of(input), recorder_->snapshot_of(input.object->tensor), input.object->is_array});
  }
  if (inputs.empty()) return;
  subject_ = recorder_->name_of_holder(inputs[0]);
  // In `[row[0] for row in rows]` the first item is rows[0][0], but the list is not rows[0].
  const bool is_list = inputs.size() > 1 && inputs[1].holder.is(inputs[0].holder) && inputs[1].path.starts_with('[');
  const bool is_guessed = is_list && recorder_->variable_holding(inputs[0].holder).empty();
  if (is_guessed && step_.inputs[1].name != subject_ + inputs[1].path) subject_ = inputs[0].parameter;
}

void StepScope::finish(const Call* call, const Value& result) {
  if (!recorder_ || (call && !call->is_step)) return;
  const bool writes = call && call->written;
  const std::vector<Found> outputs = writes ? std::vector<Found>{} : tensors_in(result);
  if (outputs.empty() && !writes) return;
  if (!is_kept_) {
    recorder_->count_unrecorded();
    return;
  }
  if (writes) {
    describe_write(*call);
  } else {
    step_.action = action_for(call, outputs);
  }
  for (const Found& shown : writes ? inputs_ : outputs) {
    if (const WhyUnknown* why = shown.object->tensor.storage().unknown()) Rations::current().note(*why);
  }
  recorder_->add(std::move(step_), outputs, subject_);
}

void StepScope::finish_as(const std::function<Action()>& describe, const Value& result,
                          const std::vector<Found>& outputs) {
  if (!recorder_) return;
  if (!is_kept_) {
    recorder_->count_unrecorded();
    return;
  }
  step_.action = describe();
  recorder_->add(std::move(step_), outputs, subject_);
  recorder_->await_name_of(result);
}

void StepScope::list(const std::function<TensorListing()>& make_listing) {
  if (is_kept_) step_.listing = recorder_->keep_listing(make_listing());
}

void StepScope::describe_write(const Call& call) {
  const WrittenPart& written = *call.written;
  Operand& before = step_.inputs.at(0);
  before.tensor = before.tensor.with_layout(written.region);
  step_.outputs = {{before.name, inputs_[0].object->tensor.snapshot().with_layout(written.region), before.is_array}};
  step_.action = Writing{written_addresses(call), overlap_in(call, step_.inputs)};
}

Action StepScope::action_for(const Call* call, const std::vector<Found>& outputs) {
  if (call && call->action) return *call->action;
  if (call && call->has("out")) {
    // What a resized `out` held before has no part in the result.
    const std::ptrdiff_t count = std::ssize(outputs);
    step_.inputs.erase(step_.inputs.begin(), step_.inputs.begin() + count);
    step_.arguments = recorded_arguments(*call, {inputs_.begin() + count, inputs_.end()});
    return step_.inputs.empty() ? Action(Creation{}) : Computing{};
  }
  if (inputs_.empty()) return Creation{};
  const auto is_view = [&](const Found& output) {
    return output.object->tensor.shares_storage_with(step_.inputs[0].tensor);
  };
  if (std::all_of(outputs.begin(), outputs.end(), is_view)) return Viewing{};
  if (!call || !call->callable->op->flow.plan) return Computing{};
  Action action = make_plan(*call, tensors_of(outputs));
  if (std::holds_alternative<Creation>(action)) {
    step_.inputs.clear();
    step_.arguments = recorded_arguments(*call, {});
  }
  return action;
}

void StepScope::fail(Failing failure) {
  if (!query_.empty() && failure.type == "IndexError")
    return StepScope("." + std::string(query_), args_, Origin::Op).fail(std::move(failure));
  // That error only tells that a checkpoint has all that it needs.
  if (!recorder_ || failure.type == "_StopRecomputationError") return;
  ++open_steps().failures;
  if (!has_begun_) take_inputs(nullptr, inputs_of(args_));
  step_.action = std::move(failure);
  recorder_->add_failure(std::move(step_), is_kept_);
}

void StepScope::fail(const python::Raised& raised) {
  fail(Failing{raised.value->type().name, python::str(raised.value), cause_of(*raised.value)});
}

int64_t failed_step_count() { return open_steps().failures; }

LibraryStepsShown::LibraryStepsShown() { ++open_steps().shown_libraries; }
LibraryStepsShown::~LibraryStepsShown() { --open_steps().shown_libraries; }

}  // namespace stridescope::bindings
