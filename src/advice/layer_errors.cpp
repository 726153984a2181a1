// An input or an initial state that does not fit a layer.
#include <algorithm>

#include "advice/checks.hpp"
#include "tensor/iteration/axes.hpp"

namespace stridescope::advice {
namespace {

// The input has another size on one axis than the layer was made with. `wanted` is the whole shape that would do.
Finding unfit_size(const Suspect& suspect, int64_t axis, const Sizes& wanted, const Message& label, Message sentence,
                   Message rule) {
  std::vector<Message> headings(wanted.size());
  headings[axis] = label;
  Finding finding = {{label, std::move(sentence), std::move(rule),
                      ShapeTable{{suspect.row(0, {axis}), {say("expected"), wanted, {axis}}}, headings}}};
  finding.faults = {{Fault::Kind::Size, 0, axis, wanted[axis]}};
  if (!suspect.mismatch(ShapeRule::Window))
    finding.faults.push_back({.kind = Fault::Kind::Setting, .wanted = wanted[axis]});
  return finding;
}

// The width that the layer takes, if the cause is about the width of the first input.
std::optional<int64_t> expected_width(const Suspect& suspect) {
  if (suspect.input().rank() == 0) return std::nullopt;
  const int64_t width = suspect.input().sizes().back();
  if (const ShapeMismatch* told = suspect.mismatch(ShapeRule::Features))
    return told->wanted.back() != width ? std::optional(told->wanted.back()) : std::nullopt;
  // A linear layer, and an LSTM on packed input, leave the check to their matrix product.
  const ShapeMismatch* product = suspect.mismatch(ShapeRule::Product);
  const bool is_layer = is_recurrent_layer(suspect.step()) || suspect.step().flow == "linear";
  if (!is_layer || !product || product->found.back() != width || product->wanted.size() != 2) return std::nullopt;
  return product->wanted[0];
}

std::optional<Finding> wrong_input_width(const Suspect& suspect) {
  const auto expected = expected_width(suspect);
  if (!expected) return std::nullopt;
  const Sizes& sizes = suspect.input().sizes();
  const int64_t last = std::ssize(sizes) - 1;
  std::string parameter = suspect.cause<ShapeMismatch>()->name;
  if (parameter.empty()) parameter = is_recurrent_layer(suspect.step()) ? "input_size" : "in_features";
  Finding finding = unfit_size(suspect, last, with_entry(sizes, last, *expected), say("features"),
                               say("The last axis of {} has {}, but the layer was made with {}={}.",
                                   suspect.input_name(), sizes.back(), parameter, *expected),
                               say("A layer reads the last axis as the features of one position."));

  if (*expected == 1) finding.propose(suspect.with_input_followed_by(0, ".unsqueeze(-1)"));
  finding.propose(suspect.with_layer_size(parameter, sizes.back()));
  if (last > 0 && sizes[last - 1] == *expected) {
    finding.propose(suspect.with_input_followed_by(0, fmt::format(".transpose({}, {})", last - 1, last)));
  }
  if (last > 1 && count_elements({sizes.begin() + 1, sizes.end()}) == *expected) {
    finding.proposals.clear();
    finding.propose(suspect.with_input_followed_by(0, ".flatten(1)"));
  }
  return finding;
}

std::optional<Finding> wrong_channels(const Suspect& suspect) {
  const ShapeMismatch* told = suspect.mismatch(ShapeRule::Channels);
  const Sizes& sizes = suspect.input().sizes();
  if (told == nullptr || told->found.size() < 2) return std::nullopt;
  const int64_t axis = sizes.size() < told->found.size() ? 0 : 1;  // The kernel gave an unbatched input its batch.
  const int64_t expected = told->wanted[1];
  if (axis >= std::ssize(sizes) || sizes[axis] != told->found[1]) return std::nullopt;
  Finding finding = unfit_size(
      suspect, axis, with_entry(sizes, axis, expected), say("channels"),
      say("Dim {} of {} has {}, but the layer was made with {}={}.", dim_words(suspect.step().inputs[0], axis),
          suspect.input_name(), sizes[axis], told->name, expected),
      axis == 0 ? say("With one axis fewer than a batch has, the first axis is read as the channels.")
                : say("The layer reads the axis after the batch as the channels."));
  if (sizes.back() == expected)
    finding.propose(suspect.with_input_followed_by(0, fmt::format(".movedim(-1, {})", axis)));
  if (axis == 0 && expected == 1) finding.propose(suspect.with_input_followed_by(0, ".unsqueeze(1)"));
  finding.propose(suspect.with_layer_size(told->name, sizes[axis]));
  if (sizes[axis] == 1) {
    const Sizes copies = with_entry(Sizes(sizes.size(), -1), axis, expected);
    finding.propose(suspect.with_input_followed_by(0, fmt::format(".expand({})", spelled_out(copies))));
  }
  return finding;
}

std::optional<Finding> kernel_too_large(const Suspect& suspect) {
  const ShapeMismatch* told = suspect.mismatch(ShapeRule::Window);
  const Sizes& sizes = suspect.input().sizes();
  if (told == nullptr || told->found.size() > sizes.size()) return std::nullopt;
  for (size_t side = 0; side < told->found.size(); ++side) {
    const int64_t lacking = told->wanted[side] - told->found[side];
    if (lacking <= 0) continue;
    const auto axis = static_cast<int64_t>(sizes.size() - told->found.size() + side);
    Finding finding = unfit_size(
        suspect, axis, with_entry(sizes, axis, sizes[axis] + lacking), say("window"),
        say("Dim {} of {} has {}, but the kernel needs at least {}.", dim_words(suspect.step().inputs[0], axis),
            suspect.input_name(), sizes[axis], sizes[axis] + lacking),
        say("A kernel has to fit into the padded input at least once."));
    finding.propose(suspect.with_layer_size("padding", (told->wanted[side] - sizes[axis] + 1) / 2, 4));
    return finding;
  }
  return std::nullopt;
}

// Of any operand but a state.
std::optional<Finding> wrong_input_rank(const Suspect& suspect) {
  const ShapeMismatch* told = suspect.mismatch(ShapeRule::Rank);
  const auto input = told && told->item == 0 ? suspect.input_shaped(told->found) : std::nullopt;
  if (!input) return std::nullopt;
  const int64_t rank = std::ssize(told->found), wanted = std::ssize(told->wanted);
  Finding finding = {{say("axes"),
                      say_count(wanted, "{1} has shape {2}, but this call takes {0} axis.",
                                "{1} has shape {2}, but this call takes {0} axes.", suspect.input_name(*input),
                                tuple_text(told->found)),
                      say("unsqueeze adds an axis of size 1, and squeeze or flatten takes one away."),
                      ShapeTable{{suspect.row(*input, {rank < wanted ? rank : 0})}}}};
  finding.faults = {{.kind = Fault::Kind::Rank, .input = *input, .wanted = wanted}};
  const auto propose = [&](const std::string& suffix) {
    finding.propose(suspect.with_input_followed_by(*input, suffix));
  };
  const Given* dim = suspect.step().argument("dim");
  if (rank < wanted) propose(fmt::format(".unsqueeze({})", dim ? dim->number : 0));
  for (int64_t axis = 0; axis < rank && rank > wanted; ++axis) {
    if (told->found[axis] == 1) propose(fmt::format(".squeeze({})", axis));
  }
  if (rank > wanted) propose(".flatten(0, 1)");
  return finding;
}

std::optional<Finding> batch_of_one(const Suspect& suspect) {
  if (!suspect.lacks(UnmetNeed::Need::SeveralValues) || suspect.step().op != "batch_norm") return std::nullopt;
  Finding finding = {{say("channels"),
                      say("{} has shape {}, so each channel has one value, and that has no variance.",
                          suspect.input_name(), tuple_text(suspect.input().sizes())),
                      say("Call eval() to use the running statistics, or give the DataLoader drop_last=True."),
                      ShapeTable{{suspect.row(0, {0})}, axis_headings(suspect.input().rank())}}};
  finding.faults = {{Fault::Kind::Size, 0, 0, 2}};
  if (const auto call = suspect.call())
    finding.propose(suspect.proposal({followed_by(suspect.source, call->callee(), ".eval()")}, "eval()"));
  return finding;
}

std::optional<Finding> wrong_input_dtype(const Suspect& suspect) {
  const std::vector<Operand>& inputs = suspect.step().inputs;
  if (!suspect.lacks(UnmetNeed::Need::SameDtype)) return std::nullopt;
  for (size_t other = 1; other < inputs.size(); ++other) {
    const DType found = suspect.input().dtype(), wanted = suspect.input(other).dtype();
    if (found == wanted) continue;
    Finding finding = {{say("dtype"),
                        say("{} is {}, but {} is {}.", suspect.input_name(), dtype_name(found),
                            suspect.input_name(other), dtype_name(wanted)),
                        say("{} does not convert its operands.", op_words(suspect.step().op))}};
    const auto cast = [](DType dtype) { return fmt::format(".to(torch.{})", dtype_name(dtype)); };
    finding.propose(is_floating(wanted) ? suspect.with_input_followed_by(0, cast(wanted))
                                        : suspect.with_input_followed_by(other, cast(found)));
    return finding;
  }
  return std::nullopt;
}

std::optional<Proposal> without_initial_state(const Suspect& suspect) {
  const auto call = suspect.call();
  if (!call || call->arguments().size() != 2) return std::nullopt;
  const Range state = {call->arguments()[0].value.end, call->arguments()[1].value.end};
  return suspect.proposal({{state, ""}}, say("start from zeros"));
}

// An LSTM's two states are usually wrong alike, so one fix transposes both.
std::optional<Proposal> with_states_transposed(const Suspect& suspect, const Sizes& given) {
  std::vector<Change> changes;
  for (size_t input = 1; input < suspect.step().inputs.size(); ++input) {
    if (suspect.input(input).sizes() != given) continue;
    const auto one = suspect.with_input_followed_by(input, ".transpose(0, 1)");
    if (!one) return std::nullopt;
    changes.push_back(one->changes[0]);
  }
  return suspect.proposal(changes, say("transpose(0, 1) on the state"));
}

// The state fits the batch, had the layer only been told where that lies.
std::optional<Proposal> with_other_batch_axis(const Suspect& suspect, int64_t batch) {
  const auto maker = suspect.layer_maker();
  if (!maker || suspect.input().rank() != 3 || suspect.input().sizes()[0] != batch) return std::nullopt;
  return Proposal{"batch_first=True", {maker->with_argument(SIZE_MAX, "batch_first", "True")}};
}

std::optional<Finding> wrong_state_size(const Suspect& suspect) {
  const ShapeMismatch* told = suspect.mismatch(ShapeRule::State);
  if (told == nullptr || told->found.size() != 3 || told->wanted.size() != 3) return std::nullopt;
  const Sizes& wanted = told->wanted;
  const Sizes& given = told->found;
  const auto state = suspect.input_shaped(given, 1);
  const Message name = state ? Message(suspect.input_name(*state)) : say("the initial state");
  const Dims marked = differing_axes(given, wanted);
  Finding finding = {
      {say("state"),
       say("{} has shape {}, but the layer starts from shape {}.", name, tuple_text(given), tuple_text(wanted)),
       say("A state is (layers × directions, batch, hidden size), even with batch_first=True."),
       ShapeTable{{{name, given, marked}, {say("expected"), wanted, marked}},
                  {say("layers"), say("batch"), say("hidden")}}}};
  if (state && !marked.empty()) finding.faults = {{Fault::Kind::Size, *state, marked[0], wanted[marked[0]]}};
  if (marked == Dims{1}) finding.propose(with_other_batch_axis(suspect, given[1]));
  if (wanted == Sizes{given[1], given[0], given[2]}) finding.propose(with_states_transposed(suspect, given));
  finding.propose(without_initial_state(suspect));
  return finding;
}

// A state with too few axes, the state of a cell, and whatever a packed LSTM's first product makes of a wrong state.
std::optional<Finding> unfit_state(const Suspect& suspect) {
  const std::vector<Operand>& inputs = suspect.step().inputs;
  if (!is_recurrent_layer(suspect.step()) || inputs.size() < 2) return std::nullopt;
  const auto state = std::find_if(inputs.begin() + 1, inputs.end(),
                                  [](const Operand& input) { return is_floating(input.tensor.dtype()); });
  if (state == inputs.end() || state->tensor.rank() == 0) return std::nullopt;
  const Sizes& given = state->tensor.sizes();
  const int64_t last = state->tensor.rank() - 1;
  Message sentence;
  Dims marked = {last};
  if (const ShapeMismatch* ranks = suspect.mismatch(ShapeRule::Rank)) {
    sentence =
        say_count(std::ssize(ranks->wanted), "{1} has shape {2}, but this input needs a state with {0} axis.",
                  "{1} has shape {2}, but this input needs a state with {0} axes.", name_of(*state), tuple_text(given));
    marked = {std::ssize(ranks->wanted) > last + 1 ? last + 1 : 0};
  } else if (const ShapeMismatch* cell = suspect.mismatch(ShapeRule::State);
             cell && (cell->found.size() != cell->wanted.size() || cell->found[0] != cell->wanted[0])) {
    sentence = say("{} has shape {}, but the layer starts from shape {}.", name_of(*state), tuple_text(given),
                   tuple_text(cell->wanted));
    marked = {0};
  } else if (cell) {
    sentence = say("The last axis of {} has {}, but the layer was made with hidden_size={}.", name_of(*state),
                   cell->found.back(), cell->wanted.back());
  } else if (const ShapeMismatch* product = suspect.mismatch(ShapeRule::Product)) {
    sentence = say("The last axis of {} has {}, but the layer was made with hidden_size={}.", name_of(*state),
                   product->found.back(), product->wanted[0]);
  } else {
    return std::nullopt;
  }
  Finding finding = {{say("state"), sentence,
                      say("Without an initial state, a layer starts from zeros of the right shape."),
                      ShapeTable{{{name_of(*state), given, marked}}}}};
  if (marked[0] > last && state + 1 == inputs.end()) {
    finding.propose(suspect.with_input_followed_by(state - inputs.begin(), ".unsqueeze(0)"));
  }
  finding.propose(without_initial_state(suspect));
  return finding;
}

}  // namespace

std::optional<Finding> find_layer_error(const Suspect& suspect) {
  for (const auto find : {wrong_input_width, wrong_channels, kernel_too_large, wrong_input_rank, batch_of_one,
                          wrong_input_dtype, wrong_state_size, unfit_state}) {
    if (auto finding = find(suspect)) return finding;
  }
  return std::nullopt;
}

}  // namespace stridescope::advice
