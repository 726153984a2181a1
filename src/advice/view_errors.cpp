// Errors about how a tensor lies in its storage.
#include <algorithm>

#include "advice/checks.hpp"

namespace stridescope::advice {
namespace {

constexpr int64_t most_listed_addresses = 4096;

Finding incompatible_view(const Suspect& suspect) {
  Finding finding;
  const auto call = suspect.call();
  if (!call) return finding;
  const std::string_view name = call->name().of(suspect.source);
  if (name == "view" || name == "view_as") {
    const std::string copying = name == "view" ? "reshape" : "reshape_as";
    finding.propose(suspect.proposal({{call->name(), copying}}, copying + "(…)"));
  }
  const Range start = {call->name().begin, call->name().begin};
  finding.propose(suspect.proposal({{start, "contiguous()."}}, fmt::format("contiguous().{}(…)", name)));
  return finding;
}

// One size becomes -1, from the last to the first, wherever the others then divide the count.
Finding miscounted_shape(const Suspect& suspect, const CountMismatch& mismatch) {
  Finding finding;
  auto call = suspect.call();
  if (!call || call->arguments().empty()) return finding;
  if (const auto tuple = CallText::ending(suspect.source, call->arguments().back().value);
      tuple && tuple->arguments().size() == mismatch.requested.size()) {
    call = tuple;
  }
  const Sizes& sizes = mismatch.requested;
  if (call->arguments().size() != sizes.size()) return finding;
  for (size_t free = sizes.size(); free-- > 0;) {
    Sizes others = sizes;
    others[free] = 1;
    // A -1 elsewhere keeps the size that its axis had, if it had one.
    std::vector<Change> changes = {{call->arguments()[free].value, "-1"}};
    if (const size_t inferred = std::find(others.begin(), others.end(), -1) - others.begin(); inferred < sizes.size()) {
      others[inferred] = inferred < suspect.input().sizes().size() ? suspect.input().sizes()[inferred] : 1;
      changes.push_back({call->arguments()[inferred].value, fmt::to_string(others[inferred])});
    }
    if (*std::min_element(others.begin(), others.end()) <= 0 || mismatch.numel % count_elements(others) != 0) continue;
    others[free] = -1;
    finding.propose(suspect.proposal(changes, suspect.step().op + tuple_text(others)));
  }
  return finding;
}

bool repeats_elements(const Tensor& tensor, int64_t axis) {
  return tensor.strides()[axis] == 0 && tensor.sizes()[axis] > 1;
}

std::optional<int64_t> repeating_axis(const Tensor& tensor) {
  for (int64_t axis = 0; axis < tensor.rank(); ++axis) {
    if (repeats_elements(tensor, axis)) return axis;
  }
  return std::nullopt;
}

std::optional<Finding> write_to_expanded(const Suspect& suspect) {
  const Operand& target = suspect.step().inputs[0];
  const Tensor& tensor = target.tensor;
  const auto axis = repeating_axis(tensor);
  if (!axis) return std::nullopt;

  std::vector<Exhibit::Part> parts = numbered_parts(std::min(tensor.storage_numel(), most_listed_addresses));
  parts[tensor.offset() % std::ssize(parts)].is_at_fault = true;
  Finding finding = {
      {say("overlap"),
       say("{} steps by 0 along dim {}, so {} of its cells are the one element storage[{}].", name_of(target), *axis,
           tensor.sizes()[*axis], tensor.offset()),
       say("A write would change that element several times over. clone() gives each cell a place of its own."),
       std::vector<Exhibit>{{target, say("expanded"), Verdict::Wrong, tensor.layout(), 1, parts},
                            {.operand = target,
                             .order = Layout::contiguous({tensor.storage_numel()}),
                             .parts = parts,
                             .is_storage = true}}}};

  for (size_t index = suspect.index; index-- > 0;) {
    const Step& step = suspect.trace.steps[index];
    if (!std::holds_alternative<Viewing>(step.action) || step.outputs.size() != 1 || step.inputs.empty()) continue;
    const Tensor& view = step.outputs[0].tensor;
    if (view.shares_storage_with(tensor) && repeating_axis(view) && !repeating_axis(step.inputs[0].tensor)) {
      const Range end = {step.span.end, step.span.end};
      finding.propose(
          Suspect{suspect.trace, index, suspect.source}.proposal({{end, ".clone()"}}, step.op + "(…).clone()"));
      break;
    }
  }
  return finding;
}

}  // namespace

std::optional<Finding> find_view_error(const Suspect& suspect) {
  const Cause& cause = std::get<Failing>(suspect.step().action).cause;
  if (std::holds_alternative<StrideGap>(cause)) return incompatible_view(suspect);
  if (const auto* mismatch = std::get_if<CountMismatch>(&cause)) return miscounted_shape(suspect, *mismatch);
  if (suspect.message().starts_with("unsupported operation: more than one element")) return write_to_expanded(suspect);
  return std::nullopt;
}

}  // namespace stridescope::advice
