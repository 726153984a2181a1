// Errors about how a tensor lies in its storage.
#include <algorithm>

#include "advice/checks.hpp"
#include "tensor/axes.hpp"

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

int64_t nearest_divisor(int64_t count, int64_t wanted) {
  constexpr int64_t farthest = 4096;
  for (int64_t distance = 0; distance < farthest && wanted <= count; ++distance) {
    if (wanted - distance > 1 && count % (wanted - distance) == 0) return wanted - distance;
    if (count % (wanted + distance) == 0) return wanted + distance;
  }
  return 1;
}

// The sizes with a -1 on one axis, and on each other the nearest size that still divides the count.
Sizes nearest_sizes(Sizes sizes, size_t free, int64_t count) {
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    sizes[axis] = axis == free ? -1 : nearest_divisor(count, std::max<int64_t>(sizes[axis], 1));
    count /= std::abs(sizes[axis]);
  }
  return sizes;
}

// The shapes that change the fewest of the sizes that were written.
Finding miscounted_shape(const Suspect& suspect, const CountMismatch& mismatch) {
  const Sizes& requested = mismatch.requested;
  auto call = suspect.call();
  if (!call || call->arguments().empty() || mismatch.numel == 0) return {};
  if (const auto tuple = CallText::ending(suspect.source, call->arguments().back().value);
      tuple && tuple->arguments().size() == requested.size()) {
    call = tuple;
  }
  if (call->arguments().size() != requested.size()) return {};
  Finding finding;
  const bool infers = std::find(requested.begin(), requested.end(), -1) != requested.end();
  for (size_t free = requested.size(); free-- > 0;) {
    if (infers && requested[free] != -1) continue;
    const Sizes sizes = nearest_sizes(requested, free, mismatch.numel);
    std::vector<Change> changes;
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
      if (sizes[axis] != requested[axis])
        changes.push_back({call->arguments()[axis].value, fmt::to_string(sizes[axis])});
    }
    finding.propose(suspect.proposal(changes, suspect.step().op + tuple_text(sizes)));
  }
  std::stable_sort(finding.proposals.begin(), finding.proposals.end(),
                   [](const Proposal& a, const Proposal& b) { return a.changes.size() < b.changes.size(); });
  return finding;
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
