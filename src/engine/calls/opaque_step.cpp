#include "engine/calls/opaque_step.hpp"

#include <algorithm>
#include <array>

namespace stridescope::engine {
namespace {

constexpr size_t most_shown_items = 48;

std::string slice_text_of(const Passed& slice) {
  std::string text;
  for (size_t part = 0; part < slice.items.size(); ++part) {
    const Passed& bound = slice.items[part];
    const bool is_given = bound.kind != Passed::Kind::None;
    if (part == 1 || (part == 2 && is_given)) text += ':';
    if (is_given) text += bound.kind == Passed::Kind::Integer ? std::to_string(bound.number) : "?";
  }
  return text;
}

// Adds the tensors in it to `inputs`, once for each time that they are passed.
Given given_for(const Passed& passed, const LoggedCall& call, std::vector<Operand>& inputs) {
  switch (passed.kind) {
    case Passed::Kind::None:
      return {};
    case Passed::Kind::Flag:
      return {Given::Kind::Flag, passed.number};
    case Passed::Kind::Integer:
      return {Given::Kind::Integer, passed.number};
    case Passed::Kind::Input:
      inputs.push_back(call.inputs[static_cast<size_t>(passed.number)]);
      return {Given::Kind::Input, std::ssize(inputs) - 1};
    case Passed::Kind::Jagged:
    case Passed::Kind::Other:
      if (passed.items.empty()) return {.kind = Given::Kind::Other, .text = passed.text};
      return given_for(passed.items[0], call, inputs);
    case Passed::Kind::Real:
      return {.kind = Given::Kind::Real, .text = passed.text};
    case Passed::Kind::Text:
      return {.kind = Given::Kind::Text, .text = passed.text};
    case Passed::Kind::Slice:
      return {.kind = Given::Kind::Other, .text = slice_text_of(passed)};
    case Passed::Kind::Ellipsis:
      return {.kind = Given::Kind::Other, .text = "Ellipsis"};
    case Passed::Kind::Constant:
      return {.kind = Given::Kind::Other, .text = "torch." + passed.text};
    default:
      break;
  }
  Given list = {Given::Kind::List};
  for (const Passed& item : passed.items) list.items.push_back(given_for(item, call, inputs));
  return list.items.size() < most_shown_items ? list : Given{.kind = Given::Kind::Other, .text = "<list>"};
}

// No pass is rehearsed, since the log has no graph.
Failing with_cause_of_pass(Failing failure) {
  using Need = UnmetNeed::Need;
  constexpr std::array<std::pair<std::string_view, Need>, 4> causes = {{
      {"created only for scalar outputs", Need::OneNumber},
      {"does not have a grad_fn", Need::Graph},
      {"through the graph a second time", Need::KeptGraph},
      {"modified by an inplace operation", Need::Unchanged},
  }};
  for (const auto& [words, need] : causes) {
    if (failure.message.find(words) != std::string::npos) failure.cause = UnmetNeed{need};
  }
  return failure;
}

Action action_told_by_storages(const LoggedCall& call) {
  if (call.failure) return call.owner == "torch.autograd" ? with_cause_of_pass(*call.failure) : *call.failure;
  if (call.listing)
    return StateAccess{call.name == "state_dict" ? StateAccess::Kind::Taking : StateAccess::Kind::Loading};
  if (call.inputs.empty()) return call.lacks_input ? Action(Computing{}) : Creation{};
  const Tensor& first = call.inputs[0].tensor;
  const auto shares = [&](const Operand& output) { return output.tensor.shares_storage_with(first); };
  if (!std::ranges::all_of(call.outputs, shares)) return Computing{};
  const Tensor& after = call.outputs[0].tensor;
  const bool is_written = after.storage().version() != first.storage().version() && after.layout() == first.layout();
  return is_written ? Action(Writing{}) : Viewing{};
}

}  // namespace

Step opaque_step_of(const LoggedCall& call) {
  const std::string& name = call.name;
  const bool is_operator = name.size() > 4 && name.starts_with("__") && name.ends_with("__");
  Step step = {.op = is_operator ? name.substr(2, name.size() - 4) : name,
               .action = action_told_by_storages(call),
               .outputs = call.outputs};
  if (call.listing) step.listing = std::make_shared<const TensorListing>(*call.listing);
  // As in every step, `out` comes first.
  const auto out = std::ranges::find(call.keywords, "out", &NamedValues::value_type::first);
  const Given given_out = out != call.keywords.end() ? given_for(out->second, call, step.inputs) : Given{};
  for (size_t place = 0; place < call.arguments.size(); ++place) {
    Given given = given_for(call.arguments[place], call, step.inputs);
    if (place < most_shown_items) step.arguments.push_back({std::to_string(place), std::move(given)});
  }
  for (const auto& [keyword, passed] : call.keywords)
    step.arguments.push_back({keyword, keyword == "out" ? given_out : given_for(passed, call, step.inputs)});
  if (step.inputs.empty()) step.inputs = call.inputs;
  for (size_t place = 0; place < step.inputs.size(); ++place) {
    std::string& shown = step.inputs[place].name;
    if (shown.empty()) shown = step.inputs.size() == 1 ? "input" : "input" + std::to_string(place + 1);
  }
  return step;
}

}  // namespace stridescope::engine
