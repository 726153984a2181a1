// An index, a mask or the target of a loss that does not fit the tensor which it chooses from.
#include <algorithm>

#include "advice/checks.hpp"
#include "tensor/copy.hpp"
#include "tensor/iteration/axes.hpp"

namespace stridescope::advice {
namespace {

constexpr int64_t most_searched_indices = int64_t{1} << 16;

// The input that holds a number, with the cells that do.
struct StrayIndex {
  size_t input = 0;
  std::string place;  // Of the first such cell, as a subscript.
  Exhibit exhibit;
};

std::optional<StrayIndex> index_holding(const Suspect& suspect, const OutOfRange& range) {
  for (size_t input = suspect.step().inputs.size(); input-- > 0;) {
    const Tensor& index = suspect.input(input);
    if (is_floating(index.dtype()) || !index.is_known() || index.numel() > most_searched_indices) continue;
    const bool is_chosen_from = input == 0 && !suspect.step().argument("weight");
    const Sizes values = to_int64s(index);
    const auto found = std::ranges::find(values, range.given);
    if (is_chosen_from || found == values.end()) continue;
    const Layout order = Layout::contiguous(index.sizes());
    Exhibit exhibit = {suspect.step().inputs[input], say("allowed: {} to {}", range.least, range.most), Verdict::Wrong,
                       order};
    for (const int64_t value : values) exhibit.parts.push_back({.is_at_fault = value == range.given});
    const std::string subscript =
        index.rank() == 0 ? "" : "[" + spelled_out(order.index_of(found - values.begin())) + "]";
    return StrayIndex{input, suspect.input_name(input) + subscript, std::move(exhibit)};
  }
  return std::nullopt;
}

std::optional<Finding> position_out_of_range(const Suspect& suspect) {
  const OutOfRange* range = suspect.out_of_range(OutOfRange::What::Position);
  if (range == nullptr) return std::nullopt;
  const int64_t size = range->most + 1;
  const auto stray = index_holding(suspect, *range);
  const Message rule = size == 0 ? say("An empty axis has no positions.")
                                 : say("Positions count from 0, so the last one is {}.", range->most);
  if (stray && suspect.step().flow == "embedding") {
    Finding finding = {
        {say("index"),
         say("{} is {}, but the layer was made with {}={}.", stray->place, range->given, "num_embeddings", size), rule,
         std::vector{stray->exhibit}}};
    finding.propose(
        suspect.with_layer_size("num_embeddings", std::ranges::max(to_int64s(suspect.input(stray->input))) + 1));
    return finding;
  }

  // The subscripts before it may have added or taken axes.
  const Sizes& sizes = suspect.input().sizes();
  const bool is_as_told = range->axis < std::ssize(sizes) && sizes[range->axis] == size;
  const int64_t axis = is_as_told ? range->axis : std::ranges::find(sizes, size) - sizes.begin();
  if (axis == std::ssize(sizes)) return std::nullopt;
  const std::string dim = dim_words(suspect.step().inputs[0], axis);
  Finding finding = {{say("index"),
                      stray ? say("{} is {}, but dim {} of {} has only {}.", stray->place, range->given, dim,
                                  suspect.input_name(), size)
                            : say("Position {} is asked for, but dim {} of {} has only {}.", range->given, dim,
                                  suspect.input_name(), size),
                      rule, ShapeTable{{suspect.row(0, {axis})}, axis_headings(std::ssize(sizes))}}};
  if (stray) finding.diagnosis.evidence = std::vector{stray->exhibit};
  finding.faults = {{Fault::Kind::Size, 0, axis, range->given + 1}};
  const auto call = suspect.call();
  if (stray && range->given == size) finding.propose(suspect.with_input_followed_by(stray->input, ".sub(1)"));
  if (stray || !call || size == 0) return finding;
  for (const CallText::Argument& argument : call->arguments()) {
    if (argument.value.of(suspect.source) == fmt::to_string(range->given))
      finding.propose(suspect.proposal({{argument.value, range->given < 0 ? "0" : "-1"}}, "[-1]"));
  }
  return finding;
}

std::optional<Finding> class_out_of_range(const Suspect& suspect) {
  const OutOfRange* range = suspect.out_of_range(OutOfRange::What::Class);
  const auto stray = range ? index_holding(suspect, *range) : std::nullopt;
  if (!stray) return std::nullopt;
  Finding finding = {{say("index"),
                      say_count(range->most + 1, "{1} is {2}, but {3} has scores for only {0} class.",
                                "{1} is {2}, but {3} has scores for only {0} classes.", stray->place, range->given,
                                suspect.input_name()),
                      say("Classes count from 0, so the last one is {}.", range->most), std::vector{stray->exhibit}}};
  finding.faults = {{Fault::Kind::Size, 0, suspect.input().rank() > 1 ? 1 : 0, range->given + 1}};
  if (range->given == range->most + 1) finding.propose(suspect.with_input_followed_by(stray->input, ".sub(1)"));
  if (range->given < 0) finding.propose(suspect.with_argument(SIZE_MAX, "ignore_index", fmt::to_string(range->given)));
  return finding;
}

std::optional<Finding> fractional_index(const Suspect& suspect) {
  if (!suspect.lacks(UnmetNeed::Need::WholeNumbers)) return std::nullopt;
  const Step& step = suspect.step();
  const Given* indices = step.argument("indices");
  const size_t input =
      indices && indices->kind == Given::Kind::Input ? static_cast<size_t>(indices->number) : step.inputs.size() - 1;
  Finding finding = {{say("dtype"),
                      say("{} is {}, but {} reads it as positions.", suspect.input_name(input),
                          dtype_name(suspect.input(input).dtype()), op_words(step.op)),
                      say("Positions and classes are int64.")}};
  finding.propose(suspect.with_input_followed_by(input, ".long()"));
  return finding;
}

Finding unfit_attention_mask(const Suspect& suspect, size_t mask, const ShapeMismatch& told) {
  const Dims marked = differing_axes(told.found, told.wanted);
  Finding finding = {
      {say("mask"),
       say("{} has shape {}, but {} needs shape {} here.", suspect.input_name(mask), tuple_text(told.found), told.name,
           tuple_text(told.wanted)),
       say("It has a row for each query and a column for each key. Without batch_first=True, dim 0 counts them."),
       ShapeTable{{suspect.row(mask, marked), {say("expected"), told.wanted, marked}}}}};
  if (!marked.empty()) finding.faults = {{Fault::Kind::Size, mask, marked[0], told.wanted[marked[0]]}};
  if (const auto maker = suspect.layer_maker())
    finding.propose(Proposal{"batch_first=True", {maker->with_argument(SIZE_MAX, "batch_first", "True")}});
  return finding;
}

// PyTorch's message gives one size, and the keys give the whole shape.
std::optional<Finding> unfit_padding_mask(const Suspect& suspect) {
  const Step& step = suspect.step();
  const Given *keys = step.argument("1"), *given = step.argument("3"), *batch_first = step.argument("batch_first");
  const auto is_input = [](const Given* each) { return each != nullptr && each->kind == Given::Kind::Input; };
  if (step.flow != "multi_head" || !is_input(keys) || !is_input(given) ||
      !std::get<Failing>(step.action).message.starts_with("Expected key_padded_mask"))
    return std::nullopt;
  const auto mask = static_cast<size_t>(given->number);
  const Sizes &sizes = suspect.input(static_cast<size_t>(keys->number)).sizes(), &found = suspect.input(mask).sizes();
  if (sizes.size() != 3 || found.size() != 2) return std::nullopt;
  const bool is_batch_first = batch_first != nullptr && batch_first->number != 0;
  const Sizes wanted = is_batch_first ? Sizes{sizes[0], sizes[1]} : Sizes{sizes[1], sizes[0]};
  Finding finding = unfit_attention_mask(suspect, mask, {.found = found, .wanted = wanted, .name = "key_padding_mask"});
  finding.diagnosis.rule =
      say("It has a row for each sequence and a column for each key. Without batch_first=True, dim 1 counts the "
          "sequences.");
  if (found == Sizes{wanted[1], wanted[0]}) finding.propose(suspect.with_input_followed_by(mask, ".T"));
  return finding;
}

std::optional<Finding> unfit_mask(const Suspect& suspect) {
  const ShapeMismatch* told = suspect.mismatch(ShapeRule::Mask);
  const auto mask = told ? suspect.input_shaped(told->found, 1) : std::nullopt;
  if (mask && !told->name.empty()) return unfit_attention_mask(suspect, *mask, *told);
  if (!mask || told->wanted != suspect.input().sizes()) return std::nullopt;
  const Dims marked = differing_axes(told->found, part(told->wanted, told->along));
  if (marked.empty()) return std::nullopt;
  const int64_t own = marked[0], axis = told->along + own;
  ShapeTable table = {{suspect.row(0, {axis}), suspect.row(*mask, {own})}, axis_headings(suspect.input().rank())};
  table.rows[1].first_column = told->along;
  Finding finding = {{say("mask"),
                      say("Along dim {}, {} has {} but {} has {}.", dim_words(suspect.step().inputs[0], axis),
                          suspect.input_name(), told->wanted[axis], suspect.input_name(*mask), told->found[own]),
                      say("A mask in a subscript lines up from the left, and does not broadcast."), table}};
  finding.faults = {{Fault::Kind::Size, 0, axis, told->found[own]},
                    {Fault::Kind::Size, *mask, own, told->wanted[axis]}};
  if (told->found.size() == 2) finding.propose(suspect.with_input_followed_by(*mask, ".T"));
  if (told->found[own] == 1) finding.propose(suspect.with_input_followed_by(*mask, fmt::format(".squeeze({})", own)));
  return finding;
}

// Scores with their classes last, as a sequence model gives them, or a target with an axis of size 1 too many or few.
void propose_matching_target(Finding& finding, const Suspect& suspect, size_t target, const Sizes& wanted) {
  const Sizes& scores = suspect.input().sizes();
  const Sizes& given = suspect.input(target).sizes();
  if (scores.size() > 2 && given == part(scores, 0, std::ssize(scores) - 1))
    finding.propose(suspect.with_input_followed_by(0, ".movedim(-1, 1)"));
  for (int64_t axis = 0; axis < std::ssize(given) && given.size() == wanted.size() + 1; ++axis) {
    if (given[axis] == 1) finding.propose(suspect.with_input_followed_by(target, fmt::format(".squeeze({})", axis)));
  }
  if (joined({given, {1}}) == wanted) finding.propose(suspect.with_input_followed_by(target, ".unsqueeze(-1)"));
  if (wanted.size() == 1 && given.size() > 1 && count_elements(given) == wanted[0])
    finding.propose(suspect.with_input_followed_by(target, ".flatten()"));
  if (given == scores && wanted != scores) finding.propose(suspect.with_input_followed_by(target, ".argmax(1)"));
}

std::optional<Finding> unfit_target(const Suspect& suspect) {
  const ShapeMismatch* told = suspect.mismatch(ShapeRule::Target);
  const auto target = told ? suspect.input_shaped(told->found, 1) : std::nullopt;
  if (!target) return std::nullopt;
  const Sizes& scores = suspect.input().sizes();
  const bool has_classes = told->wanted != scores;
  const bool has_rank = told->found.size() == told->wanted.size();
  Dims marked = differing_axes(told->found, told->wanted);
  if (marked.empty()) marked = {std::min(std::ssize(told->found), std::ssize(told->wanted))};
  Finding finding = {
      {say("target"),
       say("{} has shape {}, so its target needs shape {}, but {} has {}.", suspect.input_name(), tuple_text(scores),
           tuple_text(told->wanted), suspect.input_name(*target), tuple_text(told->found)),
       has_classes
           ? say("Dim 1 of the scores holds the classes. The target has one class for each of the other places.")
           : say("This loss pairs the cells one to one, and does not broadcast."),
       ShapeTable{{suspect.row(0, {}), suspect.row(*target, marked), {say("expected"), told->wanted, marked}}}}};
  const int64_t axis = marked[0];
  if (has_rank) {
    finding.faults = {{Fault::Kind::Size, 0, has_classes && axis > 0 ? axis + 1 : axis, told->found[axis]},
                      {Fault::Kind::Size, *target, axis, told->wanted[axis]}};
  } else {
    finding.faults = {
        {.kind = Fault::Kind::Rank, .input = 0, .wanted = std::ssize(told->found) + (has_classes ? 1 : 0)},
        {.kind = Fault::Kind::Rank, .input = *target, .wanted = std::ssize(told->wanted)}};
  }
  propose_matching_target(finding, suspect, *target, told->wanted);
  return finding;
}

}  // namespace

std::optional<Finding> find_choice_error(const Suspect& suspect) {
  for (const auto find :
       {position_out_of_range, class_out_of_range, fractional_index, unfit_padding_mask, unfit_mask, unfit_target}) {
    if (auto finding = find(suspect)) return finding;
  }
  return std::nullopt;
}

}  // namespace stridescope::advice
