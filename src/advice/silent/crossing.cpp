// One sequence reaches another, other than by attention.
#include <fmt/format.h>

#include <algorithm>

#include "advice/silent/silent.hpp"

namespace stridescope::advice {
namespace {

constexpr int64_t most_joined_positions = 1024;

// Empty for an axis that is too long.
std::vector<Mark> marks_along(Lineage& lineage, const Tensor& tensor, int64_t axis) {
  std::vector<Mark> marks;
  if (tensor.numel() == 0 || tensor.sizes()[axis] > most_joined_positions || !lineage.is_marked(tensor)) return marks;
  for (Index cell(tensor.rank()); cell[axis] < tensor.sizes()[axis]; ++cell[axis])
    marks.push_back(lineage.mark_at(tensor, cell));
  return marks;
}

// The one axis along which a step carries a state or slides a window.
std::optional<int64_t> walked_axis(const Step& step) {
  const int64_t rank = step.inputs[0].tensor.rank();
  if (const auto* recurring = std::get_if<Recurring>(&step.action))
    return recurring->is_packed ? std::nullopt
                                : std::optional<int64_t>(rank == 3 && recurring->plan.batch_first ? 1 : 0);
  const bool slides = step.flow == "convolution" && step.inputs.size() > 1 && step.inputs[1].tensor.rank() == 3 &&
                      step.inputs[1].tensor.sizes()[2] > 1;
  return slides ? std::optional(rank - 1) : std::nullopt;
}

// Documents that all end, or all start, with one token are meant to follow one another.
bool have_separators(const Sizes& targets, const Sizes& crossings) {
  const auto all_hold_one = [&](int64_t shift) {
    const auto differs = [&](int64_t at) {
      return targets[std::max<int64_t>(at + shift, 0)] != targets[std::max<int64_t>(crossings[0] + shift, 0)];
    };
    return std::ranges::none_of(crossings, differs);
  };
  return crossings.size() > 1 ? all_hold_one(0) || all_hold_one(-1)
                              : crossings[0] > 0 && targets[crossings[0] - 1] == targets.back();
}

// A loss compares a row of one sequence with the target of another.
Finding mismatched_target(const Suspect& suspect, const std::vector<Mark>& guesses, const std::vector<Mark>& targets,
                          int64_t row, Message label, Message rule) {
  const std::vector<Operand>& inputs = suspect.step().inputs;
  return wrong_result(suspect, std::move(label),
                      say("Row {} of {} belongs to sequence {}, but its target belongs to sequence {}.", row,
                          suspect.input_name(), guesses[row].sequence, targets[row].sequence),
                      std::move(rule),
                      {sequences_exhibit(inputs[0], 0, guesses, row), sequences_exhibit(inputs[1], 0, targets, row)});
}

}  // namespace

std::optional<Finding> find_crossing_along(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  const std::optional<int64_t> time = walked_axis(step);
  const std::vector<Mark> marks = time ? marks_along(lineage, suspect.input(), *time) : std::vector<Mark>();
  if (!holds_several_sequences(marks) || std::ranges::any_of(marks, [](const Mark& mark) { return mark.sequence < 0; }))
    return std::nullopt;
  const Sizes lengths = lengths_among(marks);
  // A program that also runs a piece alone is comparing the two.
  const auto takes_a_piece = [&](const Step& other) {
    return other.op == step.op && !other.inputs.empty() && other.inputs[0].tensor.rank() == suspect.input().rank() &&
           other.inputs[0].tensor.sizes()[*time] == lengths[0];
  };
  if (std::ranges::any_of(suspect.trace.steps, takes_a_piece)) return std::nullopt;
  Finding finding =
      wrong_result(suspect, say("sequences meet"),
                   say("{} runs along dim {} of {}, and at position {} from sequence {} on into sequence {}.", step.op,
                       dim_words(step.inputs[0], *time), suspect.input_name(), lengths[0], marks[0].sequence,
                       marks[lengths[0]].sequence),
                   say("It knows nothing of the boundaries, so each sequence needs a call of its own."),
                   {sequences_exhibit(step.inputs[0], *time, marks, lengths[0])}, -1);
  const auto each = call_on(suspect, "piece");
  if (!each) return finding;
  const std::string pieces = code_followed_by(suspect.source, *suspect.input_code(0),
                                              fmt::format(".split([{}], {})", spelled_out(lengths), *time));
  const bool has_state = std::holds_alternative<Recurring>(step.action);
  std::string code = fmt::format("torch.cat([{}{} for piece in {}], {})", *each, has_state ? "[0]" : "", pieces, *time);
  if (has_state) code = fmt::format("({}, {}[1])", code, *call_on(suspect, pieces + "[-1]"));
  finding.propose(Proposal{say("each sequence alone"), {{suspect.call()->whole(), code}}});
  return finding;
}

std::optional<Finding> find_softmax_over_batch(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  const Sizes& sizes = suspect.input().sizes();
  const Given* dim = step.flow == "line" && step.op.ends_with("softmax") ? step.argument("dim") : nullptr;
  if (dim == nullptr || dim->kind != Given::Kind::Integer || sizes.size() < 2) return std::nullopt;
  const int64_t rank = std::ssize(sizes), axis = (dim->number + rank) % rank;
  int64_t other = rank - 1;
  while (other >= 0 && (other == axis || sizes[other] < 2)) --other;
  // A square compares the samples with one another on purpose.
  if (other < 0 || sizes[axis] < 2 || std::ranges::count(sizes, sizes[axis]) > 1 || axis == rank - 1)
    return std::nullopt;
  const Axis& along = lineage.axes_of(suspect.index).inputs[0][axis];
  const bool is_named_so =
      along.size() == 1 && witness_of(along) >= Witness::Variable && is_called_batch(text_of(along));
  if (!is_named_so && batch_axis(lineage, suspect.input()) != axis) return std::nullopt;
  // A program that shows what each `dim` does only prints the result, or tries another too.
  const auto uses_it = [](const Step* reader) { return reader->inputs.size() > 1; };
  const auto tries_another = [&](const Step& each) {
    return each.op == step.op && each.span.end != step.span.end && !each.inputs.empty() &&
           each.inputs[0].tensor.shares_storage_with(suspect.input());
  };
  if (std::ranges::none_of(readers_of(suspect, step.outputs[0].tensor), uses_it) ||
      std::ranges::any_of(suspect.trace.steps, tries_another))
    return std::nullopt;
  Finding finding = wrong_result(suspect, say("sequences meet"),
                                 say("{} works along dim {} of {}, which holds the {} samples.", step.op,
                                     dim_words(step.inputs[0], axis), suspect.input_name(), sizes[axis]),
                                 say("A sample's result then depends on the others in its batch."),
                                 {exhibit_along(step.inputs[0], axis, {})}, axis);
  propose_dim(finding, suspect, other);
  return finding;
}

std::optional<Finding> find_foreign_target(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  if (step.flow != "class_loss" || step.inputs.size() < 2 || suspect.input(1).rank() != 1 ||
      suspect.input().rank() != 2 || step.outputs[0].tensor.rank() > 0 || !suspect.input(1).is_known() ||
      !is_integer(suspect.input(1).dtype()))
    return std::nullopt;
  const std::vector<Mark> targets = marks_along(lineage, suspect.input(1), 0);
  if (!holds_several_sequences(targets)) return std::nullopt;
  const std::vector<Mark> guesses = marks_along(lineage, suspect.input(), 0);
  const Sizes labels = to_int64s(suspect.input(1));
  const int64_t ignored = ignored_class_of(step);
  Sizes crossings;
  for (int64_t row = 0; row < std::ssize(guesses); ++row) {
    const Mark &guess = guesses[row], &target = targets[row];
    // Sequences that were padded apart may be numbered apart, so only the step over a boundary counts.
    const bool is_over_boundary =
        row > 0 && guess.sequence == targets[row - 1].sequence && guess.sequence != target.sequence;
    if (guess.sequence >= 0 && target.sequence >= 0 && is_over_boundary && labels[row] != ignored)
      crossings.push_back(row);
  }
  if (crossings.empty() || have_separators(labels, crossings)) return std::nullopt;
  Finding finding = mismatched_target(suspect, guesses, targets, crossings[0], say("sequences meet"),
                                      say("The last token of a sequence has no next one to predict."));
  auto proposal = suspect.with_input_followed_by(
      1, fmt::format(".index_fill(0, torch.tensor([{}]), {})", spelled_out(crossings), ignored));
  if (proposal) proposal->code = say("ignore those targets");
  finding.propose(proposal);
  return finding;
}

std::optional<Finding> find_unpacked_targets(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  if (!step.flow.ends_with("loss") || step.inputs.size() < 2 || suspect.input().rank() == 0 ||
      suspect.input(1).rank() == 0 || !lineage.has_batches())
    return std::nullopt;
  const std::vector<Mark> targets = marks_along(lineage, suspect.input(1), 0);
  if (!holds_several_sequences(targets) || !std::ranges::is_sorted(targets, {}, &Mark::sequence)) return std::nullopt;
  const std::vector<Mark> guesses = marks_along(lineage, suspect.input(), 0);
  const auto is_alike = [](const Mark& a, const Mark& b) { return a.sequence == b.sequence; };
  const auto row = std::ranges::mismatch(guesses, targets, is_alike).in1 - guesses.begin();
  if (row == std::ssize(guesses) || !guesses[0].is_state || !std::ranges::is_permutation(guesses, targets, is_alike) ||
      std::ranges::any_of(targets, &Mark::is_blank))
    return std::nullopt;
  Finding finding =
      mismatched_target(suspect, guesses, targets, row, say("rows differ"),
                        say("Packed data lists one time step after another, not one sequence after another."));
  if (const auto code = suspect.input_code(1)) {
    const std::string pieces =
        code_followed_by(suspect.source, *code, fmt::format(".split([{}])", spelled_out(lengths_among(targets))));
    finding.propose(
        Proposal{"pack_sequence(…).data",
                 {{*code, fmt::format("torch.nn.utils.rnn.pack_sequence({}, enforce_sorted=False).data", pieces)}}});
  }
  return finding;
}

}  // namespace stridescope::advice
