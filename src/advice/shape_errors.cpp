// Shapes that do not fit together. The cause says which rule was broken, and the step's inputs say by whom.
#include <algorithm>
#include <array>
#include <map>

#include "advice/checks.hpp"

namespace stridescope::advice {
namespace {

Sizes last_two_swapped(Sizes sizes) {
  if (sizes.size() >= 2) std::iter_swap(sizes.rbegin(), sizes.rbegin() + 1);
  return sizes;
}

std::string swap_code(const Tensor& tensor) { return tensor.rank() == 2 ? ".T" : ".transpose(-2, -1)"; }

std::optional<Finding> dimension_out_of_range(const Suspect& suspect) {
  const OutOfRange* range = suspect.out_of_range(OutOfRange::What::Dim);
  if (range == nullptr) return std::nullopt;
  const int64_t rank = suspect.input().rank();
  const int64_t given = range->given;
  ShapeTable table = {{suspect.row(0, {rank})}, axis_headings(rank)};
  table.headings.emplace_back(fmt::format("dim {}", given));
  Finding finding = {
      {say("dim"),
       say_count(rank, "{1} has {0} axis, so {2} has no dim {3} to work on.",
                 "{1} has {0} axes, so {2} has no dim {3} to work on.", suspect.input_name(),
                 op_words(suspect.step().op), given),
       say("Axes count from 0, or from -1 backwards: here a dim lies between {} and {}.", range->least, range->most),
       table}};
  finding.faults = {{.kind = Fault::Kind::Rank, .wanted = given < 0 ? -given : given + 1}};
  const auto call = suspect.call();
  if (!call) return finding;
  const std::string nearest = fmt::to_string(given < 0 ? 0 : range->most);
  for (const CallText::Argument& argument : call->arguments()) {
    const bool is_dim = argument.keyword == "dim" || argument.keyword == "axis";
    for (const Range place : is_dim&& is_name(argument.value.of(suspect.source))
                                 ? std::vector{argument.value}
                                 : occurrences(suspect.source, argument.value, fmt::to_string(given))) {
      finding.propose(suspect.proposal({{place, nearest}}, "dim=" + nearest));
    }
  }
  return finding;
}

// Counted from the last axis, which is 1. With `first_is_fixed`, only the second shape may stretch.
std::optional<int64_t> broadcast_clash(const Sizes& a, const Sizes& b, bool first_is_fixed) {
  for (int64_t back = 1; back <= std::min(std::ssize(a), std::ssize(b)); ++back) {
    const int64_t left = a.end()[-back];
    const int64_t right = b.end()[-back];
    if (left != right && left != -1 && right != 1 && (left != 1 || first_is_fixed)) return back;
  }
  return std::nullopt;
}

// For a sentence that gives only sizes. Each fault is a size.
void name_faulty_axes(Finding& finding, const Suspect& suspect) {
  std::vector<Message> named;
  for (const Fault& fault : finding.faults) {
    const std::string_view name = suspect.step().inputs[fault.input].axis_name(fault.axis);
    if (!name.empty() && name != mixed_axis)
      named.push_back(say("In {}, that axis is {}.", suspect.input_name(fault.input), std::string(name)));
  }
  if (named.size() == 2) {
    const auto &one = named[0].arguments, &other = named[1].arguments;
    named = {say("That is {1} of {0} against {3} of {2}.", one[0], one[1], other[0], other[1])};
  }
  if (!named.empty()) finding.diagnosis.sentence = sentences(finding.diagnosis.sentence, named[0]);
}

Finding broadcast_finding(ShapeRow a, ShapeRow b, int64_t back, Message rule) {
  const int64_t columns = std::max(std::ssize(a.sizes), std::ssize(b.sizes));
  for (ShapeRow* row : {&a, &b}) {
    row->marked = {std::ssize(row->sizes) - back};
    row->first_column = columns - std::ssize(row->sizes);
  }
  return {{say("broadcast"),
           say("Lined up from the last axis, {} has {} where {} has {}.", a.name, a.sizes.end()[-back], b.name,
               b.sizes.end()[-back]),
           std::move(rule), ShapeTable{{a, b}, axis_headings(columns, -columns)}}};
}

// Such as "[:, None, :, None]", which puts each axis under its namesake. Empty unless each has one, in that order.
// Of two namesakes it takes the later, as a mask of keys does.
std::string subscript_by_names(const Operand& narrow, const Operand& wide) {
  std::string subscript = "]";
  int64_t waiting = narrow.tensor.rank();
  for (int64_t axis = wide.tensor.rank(); axis-- > 0;) {
    const bool is_namesake =
        waiting > 0 && !wide.axis_name(axis).empty() && narrow.axis_name(waiting - 1) == wide.axis_name(axis);
    waiting -= is_namesake ? 1 : 0;
    subscript.insert(0, fmt::format("{}{}", axis == 0 ? "[" : ", ", is_namesake ? ":" : "None"));
  }
  return waiting == 0 && narrow.tensor.rank() < wide.tensor.rank() ? subscript : "";
}

// Axes of size 1 that would line an input up with the other shape, or else its transpose.
void propose_alignments(Finding& finding, const Suspect& suspect, size_t input, const Sizes& other, bool is_fixed) {
  const Sizes& sizes = suspect.input(input).sizes();
  const auto propose_if_fits = [&](const Sizes& moved, const std::string& code) {
    if (broadcast_clash(other, moved, is_fixed)) return;
    finding.propose(suspect.with_input_followed_by(input, code));
    // No size is amiss then, but an axis is missing.
    if (moved.size() > sizes.size() && sizes.size() < other.size())
      finding.faults = {{.kind = Fault::Kind::Rank, .input = input, .wanted = std::ssize(other)}};
  };
  for (int64_t axis = std::ssize(sizes); axis > 0 && sizes.size() < other.size(); --axis) {
    Sizes moved = sizes;
    moved.insert(moved.begin() + axis, 1);
    propose_if_fits(moved, fmt::format(".unsqueeze({})", axis));
  }
  Sizes trailing = sizes;
  std::string subscript = "[...";
  while (trailing.size() < other.size()) {
    trailing.push_back(1);
    subscript += ", None";
    if (trailing.size() > sizes.size() + 1) propose_if_fits(trailing, subscript + "]");
  }
  propose_if_fits(last_two_swapped(sizes), swap_code(suspect.input(input)));
  // Two vectors meet in every pair.
  if (sizes.size() == 1 && other.size() == 1 && !is_fixed) propose_if_fits({sizes[0], 1}, ".unsqueeze(1)");
}

// Two sizes that are nearly equal are most often two lengths. `faults` has one for each.
void propose_cutting_or_padding(Finding& finding, const Suspect& suspect) {
  const bool is_first_longer = finding.faults[0].wanted < finding.faults[1].wanted;
  const Fault longer = finding.faults[is_first_longer ? 0 : 1], shorter = finding.faults[is_first_longer ? 1 : 0];
  const int64_t lacking = shorter.wanted - longer.wanted;
  if (lacking > longer.wanted / 4) return;
  std::string subscript = "[", sides;
  for (int64_t axis = 0; axis < longer.axis; ++axis) subscript += ":, ";
  for (int64_t axis = shorter.axis + 1; axis < suspect.input(shorter.input).rank(); ++axis) sides += "0, 0, ";
  finding.propose(suspect.with_input_followed_by(longer.input, fmt::format("{}:{}]", subscript, longer.wanted)));
  finding.propose(
      suspect.with_input_passed_to(shorter.input, "torch.nn.functional.pad", fmt::format("({}0, {})", sides, lacking)));
}

std::optional<Finding> operands_do_not_broadcast(const Suspect& suspect) {
  const ShapeMismatch* stretching = suspect.mismatch(ShapeRule::Broadcast);
  const bool is_in_place = suspect.mismatch(ShapeRule::InPlace) != nullptr;
  const auto refused = stretching ? broadcast_clash(stretching->wanted, stretching->found, false) : std::nullopt;
  if (!is_in_place && !refused) return std::nullopt;
  const auto is_told = [&](int64_t size) {
    return size == stretching->found.end()[-*refused] || size == stretching->wanted.end()[-*refused];
  };
  const size_t count = std::min<size_t>(suspect.step().inputs.size(), 8);
  for (size_t second = 1; second < count; ++second) {
    for (size_t first = 0; first < second; ++first) {
      const Sizes& a = suspect.input(first).sizes();
      const Sizes& b = suspect.input(second).sizes();
      const auto back = broadcast_clash(a, b, is_in_place);
      if (!back || !(is_in_place || (is_told(a.end()[-*back]) && is_told(b.end()[-*back])))) continue;
      Finding finding =
          broadcast_finding(suspect.row(first, {}), suspect.row(second, {}), *back,
                            is_in_place ? say("A tensor that is written in place cannot stretch.")
                                        : say("Sizes broadcast when they are equal, or one of them is 1."));
      finding.faults = {{Fault::Kind::Size, first, std::ssize(a) - *back, b.end()[-*back]},
                        {Fault::Kind::Size, second, std::ssize(b) - *back, a.end()[-*back]}};
      name_faulty_axes(finding, suspect);
      if (is_in_place) finding.propose(suspect.out_of_place());
      const bool are_vectors = a.size() == 1 && b.size() == 1;
      if (are_vectors) propose_cutting_or_padding(finding, suspect);
      propose_alignments(finding, suspect, second, a, is_in_place);
      if (!is_in_place) propose_alignments(finding, suspect, first, b, false);
      const std::vector<Operand>& inputs = suspect.step().inputs;
      const std::string by_names = subscript_by_names(inputs[second], inputs[first]);
      if (finding.proposals.empty() && !by_names.empty())
        finding.propose(suspect.with_input_followed_by(second, by_names));
      if (finding.proposals.empty()) propose_cutting_or_padding(finding, suspect);
      return finding;
    }
  }
  return std::nullopt;
}

// expand, and an assignment to a subscript.
std::optional<Finding> tensor_does_not_stretch(const Suspect& suspect) {
  const ShapeMismatch* mismatch = suspect.mismatch(ShapeRule::Stretch);
  if (mismatch == nullptr) return std::nullopt;
  const Sizes& target = mismatch->wanted;
  const Sizes& given = mismatch->found;
  const auto back = broadcast_clash(target, given, true);
  if (!back) return std::nullopt;
  for (size_t input = suspect.step().inputs.size(); input-- > 0;) {
    if (suspect.input(input).sizes() != given) continue;
    Finding finding = broadcast_finding({say("the target"), target}, suspect.row(input, {}), *back,
                                        say("Only an axis of size 1 can stretch."));
    finding.faults = {{Fault::Kind::Size, input, std::ssize(given) - *back, target.end()[-*back]}};
    name_faulty_axes(finding, suspect);
    propose_alignments(finding, suspect, input, target, true);
    return finding;
  }
  return std::nullopt;
}

// Two axes that a product walks together.
Finding unequal_pair(const Suspect& suspect, const std::array<Fault, 2>& pair, Message rule) {
  const auto& [one, other] = pair;
  Finding finding = {{say("product"),
                      say("Dim {} of {} has {}, but dim {} of {} has {}.", one.axis, suspect.input_name(one.input),
                          other.wanted, other.axis, suspect.input_name(other.input), one.wanted),
                      std::move(rule),
                      ShapeTable{{suspect.row(one.input, {one.axis}), suspect.row(other.input, {other.axis})}}}};
  finding.faults = {one, other};
  for (const Fault& fault : {other, one})
    finding.propose(suspect.with_input_followed_by(fault.input, swap_code(suspect.input(fault.input))));
  return finding;
}

std::optional<Finding> einsum_sizes_differ(const Suspect& suspect) {
  const Given* equation = suspect.step().flow == "einsum" ? suspect.step().argument("equation") : nullptr;
  if (equation == nullptr || equation->text.find('.') != std::string::npos) return std::nullopt;
  std::map<char, Fault> seen;
  Fault place;
  for (const char letter : equation->text.substr(0, equation->text.find('-'))) {
    if (letter == ',') place = {.input = place.input + 1};
    if (letter == ',' || letter == ' ') continue;
    if (place.input >= suspect.step().inputs.size() || place.axis >= suspect.input(place.input).rank())
      return std::nullopt;
    place.wanted = suspect.input(place.input).sizes()[place.axis];
    Fault first = place.wanted != 1 ? seen.emplace(letter, place).first->second : place;
    if (first.wanted != place.wanted) {
      std::swap(first.wanted, place.wanted);
      return unequal_pair(suspect, {first, place},
                          say("Both are called {}, so they have to be equal.", std::string(1, letter)));
    }
    ++place.axis;
  }
  return std::nullopt;
}

std::optional<Finding> attention_parts_differ(const Suspect& suspect) {
  const std::vector<Operand>& inputs = suspect.step().inputs;
  if (suspect.step().flow != "attention" || inputs.size() < 3 ||
      std::min({suspect.input(0).rank(), suspect.input(1).rank(), suspect.input(2).rank()}) < 2)
    return std::nullopt;
  for (const size_t first : {0, 1}) {
    const Tensor &one = suspect.input(first), &other = suspect.input(first + 1);
    const int64_t back = first == 0 ? 1 : 2;
    if (one.size(-back) != other.size(-back)) {
      return unequal_pair(suspect,
                          {Fault{Fault::Kind::Size, first, one.rank() - back, other.size(-back)},
                           Fault{Fault::Kind::Size, first + 1, other.rank() - back, one.size(-back)}},
                          say("Queries and keys need the same number of features, and each key needs one value."));
    }
  }
  Sizes scores = suspect.input(0).sizes();
  scores.back() = suspect.input(1).size(-2);
  const auto back = inputs.size() > 3 ? broadcast_clash(scores, suspect.input(3).sizes(), false) : std::nullopt;
  if (!back) return std::nullopt;
  Finding finding = broadcast_finding({say("scores"), scores}, suspect.row(3, {}), *back,
                                      say("Sizes broadcast when they are equal, or one of them is 1."));
  finding.faults = {{Fault::Kind::Size, 3, suspect.input(3).rank() - *back, scores.end()[-*back]}};
  // The batch stays first, and the keys last.
  std::string subscript = "[:";
  for (int64_t rank = suspect.input(3).rank(); rank < std::ssize(scores); ++rank) subscript += ", None";
  if (subscript.size() > 2) finding.propose(suspect.with_input_followed_by(3, subscript + "]"));
  return finding;
}

// bmm, which does not broadcast.
std::optional<Finding> batches_differ(const Suspect& suspect) {
  const int64_t first = suspect.input(0).sizes()[0], second = suspect.input(1).sizes()[0];
  if (suspect.input(0).rank() != 3 || first == second) return std::nullopt;
  Finding finding = {{say("product"),
                      say("Along dim {}, {} has {} but {} has {}.", dim_words(suspect.step().inputs[0], 0),
                          suspect.input_name(0), first, suspect.input_name(1), second),
                      say("The matrices of the two batches are multiplied one to one."),
                      ShapeTable{{suspect.row(0, {0}), suspect.row(1, {0})}, axis_headings(3)}}};
  finding.faults = {{Fault::Kind::Size, 0, 0, second}, {Fault::Kind::Size, 1, 0, first}};
  return finding;
}

std::optional<Finding> inner_sizes_differ(const Suspect& suspect) {
  if (!suspect.mismatch(ShapeRule::Product) || suspect.step().inputs.size() != 2) return std::nullopt;
  const Tensor& a = suspect.input(0);
  const Tensor& b = suspect.input(1);
  if (a.rank() == 0 || b.rank() == 0) return std::nullopt;
  const int64_t inner = std::max<int64_t>(0, b.rank() - 2);
  if (a.sizes().back() == b.sizes()[inner]) return batches_differ(suspect);

  ShapeTable table = {{suspect.row(0, {a.rank() - 1}), suspect.row(1, {inner})}};
  table.rows[0].first_column = std::max<int64_t>(0, inner - (a.rank() - 1));
  table.rows[1].first_column = std::max<int64_t>(0, a.rank() - 1 - inner);
  Finding finding = {{say("product"),
                      say_count(a.sizes().back(), "Each row of {1} has {0} element, but each column of {2} has {3}.",
                                "Each row of {1} has {0} elements, but each column of {2} has {3}.",
                                suspect.input_name(0), suspect.input_name(1), b.sizes()[inner]),
                      say("A matrix product pairs them one to one: (n, k) @ (k, m) gives (n, m)."), table}};
  finding.faults = {{Fault::Kind::Size, 0, a.rank() - 1, b.sizes()[inner]},
                    {Fault::Kind::Size, 1, inner, a.sizes().back()}};
  name_faulty_axes(finding, suspect);
  if (b.sizes().back() == a.sizes().back()) finding.propose(suspect.with_input_followed_by(1, swap_code(b)));
  if (last_two_swapped(a.sizes()).back() == b.sizes()[inner]) {
    finding.propose(suspect.with_input_followed_by(0, swap_code(a)));
  }
  return finding;
}

// The first input and the one that disagrees with it.
ShapeTable pair_table(const Suspect& suspect, size_t other, const Dims& marked) {
  return {{suspect.row(0, marked), suspect.row(other, marked)},
          axis_headings(std::max(suspect.input(0).rank(), suspect.input(other).rank()))};
}

std::optional<Finding> ranks_differ(const Suspect& suspect) {
  if (!suspect.mismatch(ShapeRule::Join) && !suspect.mismatch(ShapeRule::Stack)) return std::nullopt;
  for (size_t other = 1; other < suspect.step().inputs.size(); ++other) {
    const int64_t first_rank = suspect.input(0).rank();
    const int64_t rank = suspect.input(other).rank();
    if (rank == first_rank) continue;
    const int64_t least = std::min(rank, first_rank);
    Finding finding = {
        {say("axes"),
         say("{} has shape {} and {} has shape {}: their numbers of axes differ.", suspect.input_name(0),
             tuple_text(suspect.input(0).sizes()), suspect.input_name(other), tuple_text(suspect.input(other).sizes())),
         say("{} does not broadcast. unsqueeze adds an axis of size 1.", suspect.step().op),
         pair_table(suspect, other, {least})}};
    finding.faults = {
        {.kind = Fault::Kind::Rank, .input = rank == least ? other : 0, .wanted = std::max(rank, first_rank)}};
    for (int64_t axis = 0; axis <= least; ++axis) {
      finding.propose(suspect.with_input_followed_by(rank == least ? other : 0, fmt::format(".unsqueeze({})", axis)));
    }
    return finding;
  }
  return std::nullopt;
}

void propose_transposed(Finding& finding, const Suspect& suspect, size_t other) {
  if (last_two_swapped(suspect.input(other).sizes()) == suspect.input(0).sizes()) {
    finding.propose(suspect.with_input_followed_by(other, swap_code(suspect.input(other))));
  }
}

// The first input and another, which differ along the marked axes.
Finding unequal_items(const Suspect& suspect, size_t other, const Dims& marked, Message label, Message rule) {
  const int64_t axis = marked[0];
  const int64_t first_size = suspect.input(0).sizes()[axis], other_size = suspect.input(other).sizes()[axis];
  Finding finding = {{std::move(label),
                      say("Along dim {}, {} has {} but {} has {}.", dim_words(suspect.step().inputs[0], axis),
                          suspect.input_name(0), first_size, suspect.input_name(other), other_size),
                      std::move(rule), pair_table(suspect, other, marked)}};
  finding.faults = {{Fault::Kind::Size, 0, axis, other_size}, {Fault::Kind::Size, other, axis, first_size}};
  return finding;
}

std::optional<Finding> cat_sizes_differ(const Suspect& suspect) {
  const ShapeMismatch* mismatch = suspect.mismatch(ShapeRule::Join);
  if (mismatch == nullptr || mismatch->item >= std::ssize(suspect.step().inputs)) return std::nullopt;
  const auto other = static_cast<size_t>(mismatch->item);
  const Dims differing = differing_axes(suspect.input(0).sizes(), suspect.input(other).sizes());
  Dims marked = differing;
  std::erase(marked, mismatch->along);
  if (marked.empty()) return std::nullopt;
  Finding finding =
      unequal_items(suspect, other, marked, say("join"),
                    say("Tensors that are joined along dim {} have to agree on every other axis.", mismatch->along));
  if (differing.size() == 1) finding.propose(suspect.with_argument(1, "dim", fmt::to_string(differing[0])));
  propose_transposed(finding, suspect, other);
  propose_cutting_or_padding(finding, suspect);
  return finding;
}

std::optional<Finding> stack_sizes_differ(const Suspect& suspect) {
  const ShapeMismatch* mismatch = suspect.mismatch(ShapeRule::Stack);
  if (mismatch == nullptr || mismatch->item >= std::ssize(suspect.step().inputs)) return std::nullopt;
  const auto other = static_cast<size_t>(mismatch->item);
  const Dims marked = differing_axes(suspect.input(0).sizes(), suspect.input(other).sizes());
  if (marked.empty()) return std::nullopt;
  Finding finding =
      unequal_items(suspect, other, marked, say("stack"),
                    say("stack needs equal shapes. Sequences of different lengths have to be padded first."));
  propose_transposed(finding, suspect, other);
  const auto call = suspect.call();
  const auto list = call ? call->argument(0, "tensors") : std::nullopt;
  if (marked.size() != 1 || !list || call->name().of(suspect.source) != "stack") return finding;
  // Grey pictures among coloured ones.
  const Sizes channels = {mismatch->wanted[0], mismatch->found[0]};
  if (mismatch->found.size() == 3 && (channels == Sizes{1, 3} || channels == Sizes{3, 1}))
    finding.propose(suspect.with_input_followed_by(channels[0] == 1 ? 0 : other, ".expand(3, -1, -1)"));
  const std::string_view items = list->of(suspect.source);
  if (marked[0] == 0) {
    const std::string padding = fmt::format("torch.nn.utils.rnn.pad_sequence({}, batch_first=True)", items);
    finding.propose(suspect.proposal({{call->whole(), padding}}, "pad_sequence(…)"));
    return finding;  // Joining them would run too, and leave no batch.
  }
  const std::string joining = fmt::format("torch.cat({}, dim={})", items, marked[0]);
  finding.propose(suspect.proposal({{call->whole(), joining}}, "torch.cat(…)"));
  return finding;
}

}  // namespace

std::optional<Finding> find_ragged_list(const Suspect& suspect) {
  const ShapeMismatch* mismatch = suspect.mismatch(ShapeRule::Stack);
  if (mismatch == nullptr || mismatch->along == 0) return std::nullopt;
  Finding finding = {{say("stack"),
                      say("Along dim {}, the first list has {} but a later one has {}.", mismatch->along,
                          mismatch->wanted[0], mismatch->found[0]),
                      say("A tensor's rows are equally long. Sequences of different lengths have to be padded first."),
                      ShapeTable{{{say("first"), mismatch->wanted, {0}}, {say("later"), mismatch->found, {0}}},
                                 axis_headings(1, mismatch->along)}}};
  const auto call = suspect.call();
  if (const auto rows = call ? call->argument(0, "data") : std::nullopt) {
    const std::string padding =
        fmt::format("torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in {}], batch_first=True)",
                    rows->of(suspect.source));
    finding.propose(Proposal{"pad_sequence(…)", {{call->whole(), padding}}});
  }
  return finding;
}

std::optional<Finding> find_shape_error(const Suspect& suspect) {
  for (const auto find :
       {dimension_out_of_range, einsum_sizes_differ, attention_parts_differ, inner_sizes_differ,
        operands_do_not_broadcast, tensor_does_not_stretch, ranks_differ, cat_sizes_differ, stack_sizes_differ}) {
    if (auto finding = find(suspect)) return finding;
  }
  return std::nullopt;
}

}  // namespace stridescope::advice
