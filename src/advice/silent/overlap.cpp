// A write that reads cells which it also changes.
#include <algorithm>

#include "advice/silent/silent.hpp"
#include "tensor/iteration/walk.hpp"

namespace stridescope::advice {
namespace {

constexpr int64_t most_coloured_addresses = int64_t{1} << 16;

// By address: one hue for the cells that are only read, another for those only written, and a third for the overlap.
std::vector<Exhibit::Part> parts_by_role(const Tensor& read, const Tensor& written) {
  const int64_t count = written.storage_numel();
  if (std::max({count, read.numel(), written.numel()}) > most_coloured_addresses || read.storage_numel() != count)
    return {{}};
  constexpr int64_t only_read = 1, only_written = 0, both = 3, untouched = 7;
  std::vector<Exhibit::Part> parts(count, {.hue = untouched});
  for (const int64_t address : list_addresses(read.layout())) parts[address].hue = only_read;
  for (const int64_t address : list_addresses(written.layout())) {
    Exhibit::Part& part = parts[address];
    part.is_at_fault = part.hue == only_read || part.is_at_fault;
    part.hue = part.is_at_fault ? both : only_written;
  }
  return parts;
}

}  // namespace

std::optional<Finding> find_overlapping_write(const Suspect& suspect) {
  const auto* writing = std::get_if<Writing>(&suspect.step().action);
  if (writing == nullptr || !writing->overlap || writing->overlap->addresses.empty()) return std::nullopt;
  const size_t position = writing->overlap->input;
  const Operand& read = suspect.step().inputs.at(position);
  Operand written = suspect.step().inputs[0];
  // An assignment writes to a part of the variable that its step names.
  for (const SyntaxNode& node : suspect.source.nodes()) {
    if (node.kind == SyntaxNode::Kind::Assignment && range_of(node).end == suspect.range().end &&
        suspect.step().flow == "assign")
      written.name = suspect.source.text_of(suspect.source.part(node, 0));
  }
  const std::vector<Exhibit::Part> parts = parts_by_role(read.tensor, written.tensor);
  Finding finding = {
      {say("overlap"),
       say("The write to {} reads {}, and the two overlap: storage[{}] is both read and written.", name_of(written),
           name_of(read), writing->overlap->addresses.front()),
       say("PyTorch may read such a cell after it has changed it, and smear one value along. clone() reads them all "
           "first."),
       std::vector<Exhibit>{{read, say("is read"), Verdict::Neutral, read.tensor.layout(), 1, parts},
                            {{written.name, suspect.step().outputs[0].tensor},
                             say("is written"),
                             Verdict::Wrong,
                             written.tensor.layout(),
                             1,
                             parts}}}};
  finding.shows_fixed_result = true;
  finding.propose(suspect.with_input_followed_by(position, ".clone()"));
  return finding;
}

std::optional<Finding> find_lost_swap(const Suspect& suspect) {
  constexpr size_t most_steps_between = 8;
  const auto copies_within = [](const Step& step) {
    const auto* writing = std::get_if<Writing>(&step.action);
    return writing != nullptr && !writing->addresses && (step.flow == "assign" || step.flow == "overwrite") &&
           step.inputs.size() == 2 && step.inputs[0].tensor.shares_storage_with(step.inputs[1].tensor) &&
           step.inputs[0].tensor.layout() != step.inputs[1].tensor.layout();
  };
  const Step& step = suspect.step();
  for (size_t index = suspect.index;
       copies_within(step) && index-- > 0 && suspect.index - index < most_steps_between;) {
    const Step& first = suspect.trace.steps[index];
    if (!std::holds_alternative<Writing>(first.action)) continue;
    if (!copies_within(first) || !first.inputs[0].tensor.shares_storage_with(suspect.input()) ||
        first.inputs[0].tensor.layout() != suspect.input(1).layout() ||
        first.inputs[1].tensor.layout() != suspect.input().layout())
      return std::nullopt;
    Finding finding =
        wrong_result(suspect, say("overlap"),
                     say("{} is a view of the cells that line {} has just overwritten, so the swap loses their values.",
                         suspect.input_name(1), first.span.line),
                     say("Indexing with numbers or slices copies nothing. clone() keeps the old values."),
                     {exhibit_along({suspect.input_name(1), first.inputs[0].tensor}, -1, say("before the write"))}, -1);
    if (const Step* viewer = viewer_of(suspect.at(first), suspect.input(1)))
      finding.propose(suspect.at(*viewer).proposal({{{viewer->span.end, viewer->span.end}, ".clone()"}}, "….clone()"));
    return finding;
  }
  return std::nullopt;
}

}  // namespace stridescope::advice
