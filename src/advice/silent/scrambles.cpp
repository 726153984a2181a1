// A view or a reshape that gives the shape of a transpose, but keeps the reading order.
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "advice/silent/silent.hpp"
#include "tensor/copy.hpp"
#include "tensor/iteration/axes.hpp"
#include "tensor/views.hpp"

namespace stridescope::advice {
namespace {

// How far after a reshaping its use is looked for.
constexpr size_t most_steps_to_use = 64;

// The result that was meant: the input seen in the shape `split`, with its axes in `order`, in the result's shape.
struct Intent {
  Sizes split;
  Dims order;
  int64_t colored_axis = 0;  // Of `split`: the things that get mixed up.
};

Dims swapped_order(int64_t rank, int64_t a, int64_t b) {
  Dims order = counting(rank);
  std::swap(order[a], order[b]);
  return order;
}

std::string reordering_code(const Dims& order) {
  Dims moved;
  for (int64_t axis = 0; axis < std::ssize(order); ++axis) {
    if (order[axis] != axis) moved.push_back(axis);
  }
  return moved.size() == 2 ? fmt::format("transpose({})", spelled_out(moved))
                           : fmt::format("permute({})", spelled_out(order));
}

// The user's own sizes in the order of `split`, where they are written one by one.
std::string split_code(const Suspect& suspect, const CallText& call, const Intent& intent) {
  const size_t rank = intent.split.size();
  if (call.arguments().size() != rank || suspect.step().outputs[0].tensor.sizes().size() != rank)
    return spelled_out(intent.split);
  std::vector<std::string_view> sizes(rank);
  for (size_t axis = 0; axis < rank; ++axis)
    sizes[intent.order[axis]] = call.arguments()[axis].value.of(suspect.source);
  return fmt::to_string(fmt::join(sizes, ", "));
}

std::optional<Proposal> with_transpose(const Suspect& suspect, const Intent& intent, const Sizes& reordered) {
  const auto call = suspect.call();
  if (!call || call->arguments().empty()) return std::nullopt;
  const bool is_function = call->receiver().of(suspect.source) == "torch";
  const Range sizes = {call->arguments()[is_function ? call->arguments().size() - 1 : 0].value.begin,
                       call->arguments().back().value.end};
  std::string code = reordering_code(intent.order);
  if (intent.split != suspect.input().sizes()) {
    code = fmt::format("{}({}).{}", is_function ? "reshape" : call->name().of(suspect.source),
                       split_code(suspect, *call, intent), code);
  }
  if (reordered != suspect.step().outputs[0].tensor.sizes())
    code += fmt::format(".reshape({})", sizes.of(suspect.source));
  if (!is_function) return suspect.proposal({{{call->name().begin, call->whole().end}, code}}, code);
  const std::string moved = code_followed_by(suspect.source, call->arguments()[0].value, "." + code);
  return suspect.proposal({{call->whole(), moved}}, code);
}

Finding scramble_finding(const Suspect& suspect, const Intent& intent, Message sentence) {
  const Operand& result = suspect.step().outputs[0];
  const Layout split = Layout::contiguous(intent.split);
  const Tensor meant = permute(view(contiguous(result.tensor), intent.split), intent.order);
  Layout meant_order = meant.layout();
  meant_order.offset = 0;
  const int64_t part_size = split.strides[intent.colored_axis];
  const auto parts = numbered_parts(std::min<int64_t>(intent.split[intent.colored_axis], 4096));
  const std::string code = reordering_code(intent.order);
  Finding finding = {
      {say("scramble"), std::move(sentence),
       say("{} keeps the reading order and only cuts it anew. Moving an axis takes {}.", suspect.step().op, code),
       std::vector<Exhibit>{
           {result, say("scrambled"), Verdict::Wrong, Layout::contiguous(result.tensor.sizes()), part_size, parts},
           {{code, reshape(meant, result.tensor.sizes())},
            say("as meant"),
            Verdict::Right,
            meant_order,
            part_size,
            parts}}}};
  auto proposal = with_transpose(suspect, intent, meant.sizes());
  // A later view may need the result to be contiguous, as it was.
  if (proposal && meant.sizes() == result.tensor.sizes()) {
    finding.propose(proposal);
    proposal->changes[0].text += ".contiguous()";
    proposal->code = "…" + code + ".contiguous()";
  }
  finding.propose(proposal);
  return finding;
}

// The order of the input's axes that has the result's sizes, if that order changes how the elements are read.
std::optional<Dims> order_of_sizes(const Sizes& from, const Sizes& to) {
  if (from.size() != to.size() || !std::is_permutation(from.begin(), from.end(), to.begin())) return std::nullopt;
  Sizes long_from = from;
  Sizes long_to = to;
  std::erase(long_from, 1);
  std::erase(long_to, 1);
  if (long_from == long_to) return std::nullopt;
  Dims order;
  for (const int64_t size : to) {
    int64_t axis = 0;
    while (from[axis] != size || std::find(order.begin(), order.end(), axis) != order.end()) ++axis;
    order.push_back(axis);
  }
  return order;
}

// Such an op gives each axis a meaning.
bool tells_axes_apart(const Step& step) {
  constexpr std::array<std::string_view, 7> layers = {"matmul",    "linear",     "embedding", "convolution",
                                                      "attention", "multi_head", "class_loss"};
  return std::holds_alternative<Recurring>(step.action) || std::holds_alternative<Packing>(step.action) ||
         std::ranges::count(layers, step.flow) > 0;
}

// Arithmetic with a tensor from elsewhere, whose shape the result was given in order to fit.
bool pairs_with_another(const Step& step, const Tensor& result) {
  return std::holds_alternative<Computing>(step.action) && step.flow == "elementwise" &&
         std::any_of(step.inputs.begin(), step.inputs.end(),
                     [&](const Operand& other) {
                       return other.tensor.sizes() == result.sizes() && !other.tensor.shares_storage_with(result);
                     }) &&
         step.outputs[0].tensor.dtype() != DType::Bool;
}

bool is_shaped_for_use(const Suspect& suspect) {
  const Tensor& result = suspect.step().outputs[0].tensor;
  const std::vector<Step>& steps = suspect.trace.steps;
  for (size_t index = suspect.index + 1; index < std::min(steps.size(), suspect.index + most_steps_to_use); ++index) {
    const auto is_result = [&](const Operand& input) {
      return input.tensor.shares_storage_with(result) && input.tensor.layout() == result.layout();
    };
    const Step& user = steps[index];
    const bool needs_shape = tells_axes_apart(user) || pairs_with_another(user, result);
    if (needs_shape && std::any_of(user.inputs.begin(), user.inputs.end(), is_result)) return true;
  }
  return false;
}

bool has_meaningful_axes(const Suspect& suspect, const Lineage& lineage) {
  if (const Step* maker = lineage.maker_of(suspect.input());
      maker != nullptr && (tells_axes_apart(*maker) || maker->flow == "stack") &&
      maker->outputs[0].tensor.layout() == suspect.input().layout()) {
    return true;
  }
  return is_shaped_for_use(suspect);
}

// The result has the batch size in front, or swapped there with time, but no axis of it keeps the sequences apart.
std::optional<Finding> mixed_sequences(const Suspect& suspect, Lineage& lineage) {
  const Sizes& from = suspect.input().sizes();
  const Sizes& to = suspect.step().outputs[0].tensor.sizes();
  if (!lineage.has_batches() || from.size() < 2 || to.size() < 2) return std::nullopt;
  const bool is_swap = to[0] == from[1] && to[1] == from[0];
  if (!is_swap && std::find(from.begin() + 1, from.end(), to[0]) == from.end()) return std::nullopt;
  const auto axis = batch_axis(lineage, suspect.input());
  if (!axis || batch_axis(lineage, suspect.step().outputs[0].tensor) || (*axis == 0 ? !is_swap : to[0] != from[*axis]))
    return std::nullopt;
  Dims order = counting(std::ssize(from));
  std::rotate(order.begin(), order.begin() + std::max<int64_t>(*axis, 1),
              order.begin() + std::max<int64_t>(*axis, 1) + 1);
  return scramble_finding(suspect, {from, order, *axis},
                          say("{} holds its {} sequences along dim {}, and shape {} mixes them with one another.",
                              suspect.input_name(), from[*axis], *axis, tuple_text(to)));
}

Dims newly_mixed_axes(const Step& step) {
  const std::vector<std::string>&before = step.inputs[0].axes, &after = step.outputs[0].axes;
  Dims mixed;
  for (int64_t axis = 0; axis < std::ssize(after) && std::ranges::count(before, mixed_axis) == 0; ++axis) {
    if (after[axis] == mixed_axis) mixed.push_back(axis);
  }
  return mixed;
}

// A program that also transposes the tensor into that shape is comparing the two.
bool is_compared_with_transpose(const Suspect& suspect) {
  return std::ranges::any_of(suspect.trace.steps, [&](const Step& step) {
    return (step.flow == "transpose" || step.flow == "permute" || step.flow == "movedim") && !step.outputs.empty() &&
           !step.inputs.empty() && step.inputs[0].tensor.shares_storage_with(suspect.input()) &&
           step.inputs[0].tensor.layout() == suspect.input().layout();
  });
}

bool is_side_of_image(std::string_view code) {
  constexpr std::array<std::string_view, 6> names = {"h", "w", "H", "W", "height", "width"};
  return std::ranges::count(names, code.substr(code.rfind('.') + 1)) > 0;
}

// The sizes' own names say that two axes are to change places, as in `x.view(T, B, C)` of a (B, T, C).
std::optional<Finding> misnamed_sizes(const Suspect& suspect) {
  const Dims mixed = newly_mixed_axes(suspect.step());
  const auto call = suspect.call();
  Sizes split = suspect.step().outputs[0].tensor.sizes();
  if (mixed.size() != 2 || !call || call->arguments().size() != split.size()) return std::nullopt;
  const std::string_view first = call->arguments()[mixed[0]].value.of(suspect.source);
  const std::string_view second = call->arguments()[mixed[1]].value.of(suspect.source);
  const std::string had = fmt::format("·{}·", fmt::join(suspect.step().inputs[0].axes, "·"));
  const auto place_of_name = [&](std::string_view name) {
    return had.find(fmt::format("·{}·", name.substr(name.rfind('.') + 1)));
  };
  if (place_of_name(first) == std::string::npos || place_of_name(second) >= place_of_name(first)) return std::nullopt;
  // People write a square image's sides in either order, and mean no transpose by it.
  const bool are_sides = is_side_of_image(first) && is_side_of_image(second) && split[mixed[0]] == split[mixed[1]];
  if (are_sides || is_compared_with_transpose(suspect)) return std::nullopt;
  std::swap(split[mixed[0]], split[mixed[1]]);
  return scramble_finding(suspect, {split, swapped_order(std::ssize(split), mixed[0], mixed[1]), mixed[0]},
                          say("In {}, {} comes before {}. The new shape only swaps their sizes, and so mixes the two.",
                              suspect.input_name(), second, first));
}

// (batch, tokens, heads × width) and (batch, heads, tokens, width), in either direction.
// With as many heads as tokens, only the axes' names tell.
bool are_joined_and_split_heads(const Sizes& joined, const Sizes& split, bool is_mixed) {
  return joined.size() == 3 && split.size() == 4 && joined[0] == split[0] && joined[1] == split[2] && split[1] > 1 &&
         split[2] > 1 && split[3] > 1 && (split[1] != split[2] || is_mixed);
}

std::optional<Finding> mixed_heads(const Suspect& suspect) {
  const Sizes& from = suspect.input().sizes();
  const Sizes& to = suspect.step().outputs[0].tensor.sizes();
  const Dims mixed = newly_mixed_axes(suspect.step());
  const bool is_mixed = !mixed.empty() && mixed[0] == 1;
  if (are_joined_and_split_heads(from, to, is_mixed)) {
    return scramble_finding(suspect, {{to[0], to[2], to[1], to[3]}, swapped_order(4, 1, 2), 1},
                            say("Shape {} deals out the {} tokens of {} among {} heads, instead of their features.",
                                tuple_text(to), from[1], suspect.input_name(), to[1]));
  }
  if (!are_joined_and_split_heads(to, from, is_mixed)) return std::nullopt;
  return scramble_finding(suspect, {from, swapped_order(4, 1, 2), 2},
                          say("Each row of shape {} joins different tokens of {}, instead of one token's {} heads.",
                              tuple_text(to), suspect.input_name(), from[1]));
}

int64_t cells_before(const Sizes& sizes, int64_t axis) { return count_elements(part(sizes, 0, axis)); }

// Moves one axis to where `before` positions precede it, and splits the axis that this place falls in.
std::optional<Intent> with_axis_moved(Sizes split, int64_t axis, int64_t before) {
  int64_t place = 0;
  for (; place < std::ssize(split) && before > 1; ++place) {
    if (place == axis) continue;
    if (before < split[place] && split[place] % before == 0) {
      split.insert(split.begin() + place + 1, split[place] / before);
      split[place] = before;
      if (axis > place) ++axis;
    }
    if (before % split[place] != 0) return std::nullopt;
    before /= split[place];
  }
  Dims order = counting(std::ssize(split));
  order.erase(order.begin() + axis);
  order.insert(order.begin() + place - (place > axis ? 1 : 0), axis);
  return Intent{split, order, axis};
}

// The code of each size of the result, if they are written one by one.
std::vector<std::string_view> sizes_in_code(const Suspect& suspect) {
  auto call = suspect.call();
  const size_t rank = suspect.step().outputs[0].tensor.sizes().size();
  if (!call || call->arguments().empty() || call->name().of(suspect.source) != suspect.step().op) return {};
  const SyntaxNode* last = suspect.source.expression_ending(call->arguments().back().value);
  if (last != nullptr && last->kind == SyntaxNode::Kind::Display)
    call = CallText::ending(suspect.source, range_of(*last));
  std::vector<std::string_view> sizes;
  for (size_t axis = 0; call && call->arguments().size() == rank && axis < rank; ++axis)
    sizes.push_back(call->arguments()[axis].value.of(suspect.source));
  return sizes;
}

// Whether a size's code is that of an input's axis: by the axis's name, or as `x.size(1)`.
bool is_size_of(const Suspect& suspect, const Axes& axes, std::string_view code, int64_t axis) {
  const std::string name = text_of(axes[axis]), &tensor = suspect.step().inputs[0].name;
  for (const int64_t number : {axis, axis - std::ssize(axes)}) {
    if (code == fmt::format("{}.size({})", tensor, number) || code == fmt::format("{}.shape[{}]", tensor, number))
      return true;
  }
  const auto has_it = [&](const Axis& other) {
    return ("·" + text_of(other) + "·").find("·" + name + "·") != std::string::npos;
  };
  return is_programs_name(axes[axis]) && code.substr(code.rfind('.') + 1) == name && is_name(name) &&
         std::ranges::count_if(axes, has_it) == 1;
}

// Whether the input is a convolution's result, perhaps after steps that keep its channels.
bool is_feature_map(const Lineage& lineage, const Tensor& tensor) {
  const Step* maker = maker_before(lineage, tensor, {"elementwise", "channel_norm", "pool"});
  return maker != nullptr && maker->flow == "convolution" && tensor.rank() > 3 &&
         maker->outputs[0].tensor.rank() == tensor.rank() && maker->outputs[0].tensor.sizes()[1] == tensor.sizes()[1] &&
         lineage.maker_of(tensor)->outputs[0].tensor.layout() == tensor.layout();
}

// A size of the result stands for an axis of the input, but at a place where a reshape cannot keep that axis.
std::optional<Finding> displaced_axis(const Suspect& suspect, const Lineage& lineage) {
  const Sizes &from = suspect.input().sizes(), &to = suspect.step().outputs[0].tensor.sizes();
  std::vector<std::pair<int64_t, int64_t>> displaced;
  for (int64_t axis = 0; axis < std::ssize(from); ++axis) {
    const auto keeps_it = [&](int64_t place) {
      return to[place] == from[axis] && cells_before(to, place) == cells_before(from, axis);
    };
    if (from[axis] < 2 || std::ranges::any_of(counting(std::ssize(to)), keeps_it)) continue;
    for (int64_t place = 0; place < std::ssize(to); ++place) {
      if (to[place] == from[axis]) displaced.emplace_back(axis, place);
    }
  }
  // After padding, a new cut shifts each row on purpose, as relative positions do.
  const Step* maker = lineage.maker_of(suspect.input());
  if (displaced.empty() || (maker != nullptr && (maker->flow == "pad" || maker->flow == "join"))) return std::nullopt;
  const std::vector<std::string_view> code = sizes_in_code(suspect);
  std::erase_if(displaced, [&](const auto& claim) {
    const auto [axis, place] = claim;
    if (!code.empty() && is_size_of(suspect, lineage.axes_of(suspect.index).inputs[0], code[place], axis)) return false;
    return axis != 1 || place + 1 != std::ssize(to) || to.size() >= from.size() ||
           count_elements(part(from, 2)) == from[1] || from.back() == from[1] ||
           !is_feature_map(lineage, suspect.input()) || !is_shaped_for_use(suspect);
  });
  for (const auto& [axis, place] : displaced) {
    const auto intent = with_axis_moved(from, axis, cells_before(to, place));
    if (!intent || is_compared_with_transpose(suspect)) continue;
    Sizes moved;
    for (const int64_t each : intent->order) moved.push_back(intent->split[each]);
    const auto is_mended = [&](const auto& other) {
      const int64_t split_axis =
          other.first + (intent->split.size() > from.size() && intent->split[other.first] != from[other.first] ? 1 : 0);
      return cells_before(moved, std::ranges::find(intent->order, split_axis) - intent->order.begin()) ==
             cells_before(to, other.second);
    };
    if (!std::ranges::all_of(displaced, is_mended)) continue;
    return scramble_finding(
        suspect, *intent,
        say("The size of dim {} of {} is given to dim {} of shape {}, but other elements lie along that.",
            dim_words(suspect.step().inputs[0], axis), suspect.input_name(), place, tuple_text(to)));
  }
  return std::nullopt;
}

// (batch, channels, height, width) as (batch, patches, channels × side × side), which gives strips and no squares.
std::optional<Finding> strips_for_patches(const Suspect& suspect) {
  const Sizes &from = suspect.input().sizes(), &to = suspect.step().outputs[0].tensor.sizes();
  if (from.size() != 4 || to.size() != 3 || to[0] != from[0] || to[1] == from[1] || to[1] < 2) return std::nullopt;
  const int64_t side = std::llround(std::sqrt(static_cast<double>(to[2]) / static_cast<double>(from[1])));
  if (side < 2 || side * side * from[1] != to[2] || from[2] % side != 0 || from[3] % side != 0 || to[2] == from[3])
    return std::nullopt;
  const std::vector<std::string_view> code = sizes_in_code(suspect);
  const bool has_square = !code.empty() && std::ranges::count(code[2], '*') >= 2;
  const auto is_linear = [](const Step* reader) { return reader->flow == "linear"; };
  if ((from[1] != 1 && from[1] != 3) || from[2] != from[3] ||
      (!has_square && std::ranges::none_of(readers_of(suspect, suspect.step().outputs[0].tensor), is_linear)) ||
      is_compared_with_transpose(suspect))
    return std::nullopt;
  return scramble_finding(suspect,
                          {{from[0], from[1], from[2] / side, side, from[3] / side, side}, {0, 2, 4, 1, 3, 5}, 2},
                          say("Each row of shape {} is a strip of {}, and no patch of {} × {} pixels.", tuple_text(to),
                              suspect.input_name(), side, side));
}

// An einops pattern takes an axis apart as "(h b)" that was put together as "(b h)".
std::optional<Finding> swapped_factors(const Suspect& suspect, const Lineage& lineage) {
  const Operand &input = suspect.step().inputs[0], &result = suspect.step().outputs[0];
  const Step* viewer = viewer_of(suspect, input.tensor);
  const Step* maker = viewer != nullptr ? viewer : lineage.maker_of(input.tensor);
  if (maker == nullptr || maker->outputs[0].tensor.layout() != input.tensor.layout()) return std::nullopt;
  const auto is_long = [&](const std::string& name) {
    const auto axis = std::ranges::find(result.axes, name);
    return axis != result.axes.end() && result.tensor.sizes()[axis - result.axes.begin()] > 1;
  };
  for (int64_t axis = 0; axis < input.tensor.rank(); ++axis) {
    const Axis taken = axis_called(input.axis_name(axis), Witness::Variable, 0),
               given = axis_called(maker->outputs[0].axis_name(axis), Witness::Variable, 0);
    const std::vector<std::string> now = factor_names(taken), before = factor_names(given);
    if (!are_merged_in_other_orders(taken, given) || !std::ranges::all_of(now, is_long)) continue;
    const std::string written = fmt::format("({})", fmt::join(now, " ")),
                      meant = fmt::format("({})", fmt::join(before, " "));
    const std::string_view code = suspect.range().of(suspect.source);
    const size_t place = code.find(written);
    if (place >= code.find("->")) continue;
    const int64_t first =
        std::search(result.axes.begin(), result.axes.end(), now.begin(), now.end()) - result.axes.begin();
    if (first == std::ssize(result.axes)) continue;
    Intent intent = {result.tensor.sizes(), counting(result.tensor.rank()), first};
    for (int64_t factor = 0; factor < std::ssize(now); ++factor) {
      intent.order[first + factor] = first + (std::ranges::find(before, now[factor]) - before.begin());
      intent.split[intent.order[first + factor]] = result.tensor.sizes()[first + factor];
    }
    Finding finding = scramble_finding(suspect, intent,
                                       say("Dim {} of {} was put together as {}, and is taken apart as {}.", axis,
                                           suspect.input_name(), meant, written));
    finding.diagnosis.rule = say("The first name in a group is the one that changes most slowly.");
    const size_t begin = suspect.range().begin + place;
    finding.proposals = {Proposal{meant, {{{begin, begin + written.size()}, meant}}}};
    return finding;
  }
  return std::nullopt;
}

bool regroups(const Step& step) {
  const Tensor& result = step.outputs[0].tensor;
  return step.flow == "regroup" && result.numel() > 0 && result.dtype() == step.inputs[0].tensor.dtype() &&
         !step.inputs[0].is_array;
}

}  // namespace

Message describe_swapped_sizes(const Step& step) {
  const auto order =
      regroups(step) ? order_of_sizes(step.inputs[0].tensor.sizes(), step.outputs[0].tensor.sizes()) : std::nullopt;
  if (!order) return "";
  return say("{} swaps the sizes of {} but keeps its reading order. Swapping the axes would take {}.", step.op,
             name_of(step.inputs[0]), reordering_code(*order));
}

std::optional<Finding> find_scramble(const Suspect& suspect, Lineage& lineage) {
  if (!regroups(suspect.step())) return std::nullopt;
  const Tensor& result = suspect.step().outputs[0].tensor;
  if (auto finding = mixed_sequences(suspect, lineage)) return finding;
  if (auto finding = mixed_heads(suspect)) return finding;
  if (auto finding = misnamed_sizes(suspect)) return finding;
  if (auto finding = swapped_factors(suspect, lineage)) return finding;
  const Sizes& from = suspect.input().sizes();
  const auto order = order_of_sizes(from, result.sizes());
  if (!order || !has_meaningful_axes(suspect, lineage)) {
    auto finding = displaced_axis(suspect, lineage);
    return finding ? finding : strips_for_patches(suspect);
  }
  const int64_t first_moved = std::mismatch(from.begin(), from.end(), result.sizes().begin()).first - from.begin();
  return scramble_finding(suspect, {from, *order, first_moved},
                          say("Shape {} swaps the sizes of {}, {}, but not its axes: the elements are scrambled.",
                              tuple_text(result.sizes()), suspect.input_name(), tuple_text(from)));
}

}  // namespace stridescope::advice
