#include "engine/calls/logged_steps.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "engine/calls/opaque_step.hpp"
#include "recording/consistency.hpp"

namespace stridescope::engine {
namespace {

// Puts what was recorded in the place of what a rehearsal made.
class RecordedResults {
 public:
  RecordedResults(const LoggedCall& call, const Tensors& rehearsed) : call_(call), rehearsed_(rehearsed) {
    for (const Operand& input : call.inputs) input_ids_.insert(input.tensor.storage().id());
    for (size_t place = 0; place < rehearsed.size(); ++place) places_.emplace(rehearsed[place].storage().id(), place);
  }

  // The same sizes, and views of the same inputs. Strides may differ, as they do between devices and versions.
  bool fit() const {
    if (rehearsed_.size() != call_.outputs.size()) return false;
    for (size_t place = 0; place < rehearsed_.size(); ++place) {
      const Tensor &ours = rehearsed_[place], &real = call_.outputs[place].tensor;
      if (ours.sizes() != real.sizes()) return false;
      if ((is_input(ours) || is_input(real)) && !ours.shares_storage_with(real)) return false;
    }
    return true;
  }

  bool are_all_inputs() const {
    return std::ranges::all_of(rehearsed_, [&](const Tensor& result) { return is_input(result); });
  }

  void put_into(Step& step) const {
    for (Operand& input : step.inputs) {
      if (!is_input(input.tensor)) replace(input, 0);
    }
    for (size_t place = 0; place < step.outputs.size(); ++place) replace(step.outputs[place], place);
    if (step.outputs.empty()) return;
    const std::string& name = step.outputs[0].name;
    if (auto* packing = std::get_if<Packing>(&step.action)) {
      Operand& made = packing->reversed ? packing->padded : packing->data;
      replace(made, 0);
      made.name = packing->reversed && !packing->ragged ? name : name_of_holder(name);
    } else if (auto* padding = std::get_if<Padding>(&step.action)) {
      if (!padding->reversed) replace(padding->padded, 0);
      if (padding->reversed) padding->list_name = name_of_holder(name);
    }
  }

 private:
  bool is_input(const Tensor& tensor) const { return input_ids_.contains(tensor.storage().id()); }

  static std::string name_of_holder(const std::string& name) {
    const bool is_item = name.ends_with(".data") || name.ends_with("[0]");
    return is_item ? name.substr(0, name.find_last_of(".[")) : name;
  }

  // A call may have thousands of results, and `likely` is then the right one.
  void replace(Operand& operand, size_t likely) const {
    const Tensor& ours = operand.tensor;
    const auto [first, last] = places_.equal_range(ours.storage().id());
    if (first == last) return;
    const auto is_it = [&](size_t place) {
      return place < rehearsed_.size() && rehearsed_[place].shares_storage_with(ours) &&
             rehearsed_[place].layout() == ours.layout();
    };
    for (auto other = first; other != last && !is_it(likely); ++other) likely = other->second;
    if (is_it(likely)) {
      operand.name = call_.outputs[likely].name;
      operand.tensor = call_.outputs[likely].tensor;
    } else if (is_input(ours)) {  // The part that a write changed.
      operand.tensor = {call_.outputs[first->second].tensor.shared_storage(), ours.layout(), ours.dtype()};
      recording::check_consistency(operand.tensor);
    }
  }

  const LoggedCall& call_;
  const Tensors& rehearsed_;
  std::set<int64_t> input_ids_;
  std::multimap<int64_t, size_t> places_;
};

// Only the cause is ours. The message stays that of the version and the device that raised it.
bool adopt_failure(const LoggedCall& call, Rehearsal& rehearsal) {
  auto* ours = rehearsal.steps.empty() ? nullptr : std::get_if<Failing>(&rehearsal.steps.back().action);
  if (ours == nullptr || ours->type != call.failure->type) return false;
  ours->message = call.failure->message;
  ours->caught = call.failure->caught;
  return true;
}

bool adopt_results(const LoggedCall& call, Rehearsal& rehearsal) {
  const RecordedResults results(call, rehearsal.results);
  if (!results.fit() || (rehearsal.steps.empty() && !results.are_all_inputs())) return false;
  try {
    for (Step& step : rehearsal.steps) {
      results.put_into(step);
      recording::check_consistency(step);
    }
  } catch (const Error&) {
    return false;
  }
  return true;
}

void name_nests(Step& step, const std::vector<std::string>& names) {
  const auto rename = [&](std::string& name, size_t place) {
    if (place < names.size() && !names[place].empty()) name = names[place];
  };
  if (auto* nest = std::get_if<NestCall>(&step.action)) {
    rename(nest->tree.name, 0);
    rename(nest->partner, 1);
    rename(nest->result_name, 2);
  } else if (auto* failure = std::get_if<Failing>(&step.action); failure != nullptr && failure->nests) {
    rename(failure->nests->first.name, 0);
    rename(failure->nests->second.name, 1);
  }
}

std::vector<Step> unplaced_steps_of(const LoggedCall& call, std::optional<Rehearsal> rehearsal) {
  const bool is_understood = !call.listing && rehearsal && rehearsal->has_raised == call.failure.has_value() &&
                             (call.failure ? adopt_failure(call, *rehearsal) : adopt_results(call, *rehearsal));
  const bool has_operands = !call.outputs.empty() || call.listing || (call.failure && call.nest_names.empty());
  if (!is_understood) return has_operands ? std::vector{opaque_step_of(call)} : std::vector<Step>();
  for (Step& step : rehearsal->steps) name_nests(step, call.nest_names);
  return std::move(rehearsal->steps);
}

// The modules inside a layer that was recorded whole, such as the layers of a fused encoder.
std::shared_ptr<const std::vector<Scope>> scopes_within(const LoggedCall& call, int64_t number, const Step& step) {
  const std::span<const Scope> rehearsed = step.scopes();
  if (rehearsed.size() < 2 || !call.scope || call.scope->empty()) return call.scope;
  constexpr int64_t ids_of_a_call = int64_t{1} << 32;  // Above those of the recorder.
  std::vector<Scope> scopes = *call.scope;
  const Scope& layer = call.scope->back();
  for (Scope inner : rehearsed.subspan(1)) {
    inner.id += number * ids_of_a_call;
    inner.line = layer.line;
    if (!layer.path.empty()) inner.path = layer.path + "." + inner.path;
    scopes.push_back(std::move(inner));
  }
  return std::make_shared<const std::vector<Scope>>(std::move(scopes));
}

}  // namespace

std::vector<Step> steps_of(const LoggedCall& call, int64_t number, std::optional<Rehearsal> rehearsal) {
  std::vector<Step> steps = unplaced_steps_of(call, std::move(rehearsal));
  for (Step& step : steps) {
    step.span = call.span;
    step.scope = scopes_within(call, number, step);
    step.live = call.live ? call.live : std::make_shared<const std::vector<Operand>>();
    step.printed_size = call.printed_size;
  }
  return steps;
}

}  // namespace stridescope::engine
