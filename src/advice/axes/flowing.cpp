#include <algorithm>

#include "advice/axes/regrouping.hpp"
#include "advice/axes/step_axes.hpp"

namespace stridescope::advice {
namespace {

using Use = flow::AxisUse::How;
using SizeWords = std::vector<std::string>;

// How many arguments stand before those that a method would take: one in `torch.reshape(x, ...)`.
size_t leading_tensors(const SyntaxNode& call, const SizeNames& sizes) {
  const SyntaxNode& callee = sizes.source().part(call, 0);
  if (callee.kind != SyntaxNode::Kind::Attribute) return 1;
  const std::string& owner = sizes.source().part(callee, 0).name;
  return owner == "torch" || owner == "np" || owner == "numpy" || owner == "F" || owner == "functional" ? 1 : 0;
}

// `x[:, :T]`
SizeWords words_of_slices(const SyntaxNode& call, const SizeNames& sizes, const std::vector<flow::AxisUse>& uses,
                          size_t rank) {
  SizeWords words(rank);
  size_t axis = 0;
  for (size_t place = 1; place < call.parts.size() && axis < uses.size(); ++place) {
    const std::string_view code = sizes.source().text_of(sizes.source().part(call, place));
    if (code == "None") continue;
    if (code == "...") break;
    const std::string_view stop = code.substr(std::min(code.find_first_not_of(": "), code.size()));
    if (code.starts_with(':') && !code.starts_with("::") && is_name(stop) && !whole_number(stop) && uses[axis].to >= 0)
      words[uses[axis].to] = stop;
    if (uses[axis++].how == Use::Chosen) break;
  }
  return words;
}

// The name that the code gives to each size of the result.
SizeWords words_of_sizes(const Step& step, size_t output, const flow::Flow& flow, const SizeNames& sizes) {
  const size_t rank = step.outputs[output].tensor.sizes().size();
  const SyntaxNode* call = sizes.call_of(step);
  SizeWords words(rank);
  if (call == nullptr || !sizes.is_direct(*call, step)) return words;
  if (step.inputs.empty()) {
    words = sizes.names_of(sizes_of_creation(step, *call, sizes));
    words.resize(rank);
    return words;
  }
  const std::vector<flow::AxisUse>& uses = flow.inputs()[0].axes;
  const size_t skipped = leading_tensors(*call, sizes);
  const std::string& rule = step.flow;
  if (rule == "subscript") return words_of_slices(*call, sizes, uses, rank);
  const bool takes_sizes = !step.op.ends_with("_as") && !step.op.starts_with("atleast") && step.op != "ravel";
  if ((rule == "regroup" || rule == "expand" || rule == "repeat") && takes_sizes && step.outputs.size() == 1)
    return sizes.names_of_sizes(*call, rank, skipped);
  if (rule == "one_hot" && rank > 0) words.back() = sizes.name_of_argument(*call, 1, "num_classes");
  for (const flow::AxisUse& use : uses) {
    if (rule == "unflatten" && use.how == Use::Regrouped) {
      const SizeWords parts = sizes.names_of_sizes(*call, use.size, skipped + 1);
      std::copy(parts.begin(), parts.end(), words.begin() + use.to);
    }
    if (use.how != Use::Moved || use.to < 0) continue;
    if (rule == "interleave")
      words[use.to] = step.inputs.size() == 1 ? sizes.name_of_argument(*call, skipped, "repeats") : "";
    const Given* size = step.argument(skipped == 0 ? "split_size" : "split_size_or_sections");
    if (size != nullptr && size->kind == Given::Kind::Integer &&
        size->number == step.outputs[output].tensor.sizes()[use.to])
      words[use.to] = sizes.name_of_argument(*call, skipped, "split_size");
    if (size != nullptr && size->kind == Given::Kind::List)
      words[use.to] = sizes.names_of_sizes(*call, step.outputs.size(), skipped)[output];
  }
  return words;
}

// Each element `times` over, as a whole or one by one.
Axis repeated_axis(const Axis& axis, int64_t size, int64_t new_size, const std::string& word, bool interleaves) {
  if (size <= 1) return new_axis(new_size, {word, Witness::Variable});
  const int64_t times = new_size / size;
  Axis repeated = axis;
  const AxisName name = {word.empty() ? std::to_string(times) : word,
                         word.empty() ? witness_of(axis) : Witness::Variable};
  repeated.insert(interleaves ? repeated.end() : repeated.begin(), new_axis(times, name)[0]);
  return repeated;
}

// A third of "3·C" is C.
Axis narrowed_axis(const Axis& axis, int64_t size, int64_t new_size) {
  // A part of "H+W" may be either.
  if (witness_of(axis) == Witness::Setting && text_of(axis).find('+') != std::string::npos) return new_axis(new_size);
  Axis product = axis_called(text_of(axis), witness_of(axis), 0);
  const auto is_the_count = [&](const Factor& factor) {
    return new_size > 0 && size % new_size == 0 && factor.name().text == std::to_string(size / new_size);
  };
  if (product.size() < 2 || std::erase_if(product, is_the_count) != 1) return resized_axis(axis, new_size);
  return new_axis(new_size, {text_of(product), witness_of(axis)});
}

Axis joined_axis(const std::vector<const Axis*>& pieces, int64_t size, bool is_list_of_items) {
  constexpr size_t most_named = 3;
  const auto named =
      std::find_if(pieces.begin(), pieces.end(), [](const Axis* piece) { return !text_of(*piece).empty(); });
  const Axis& lead = named != pieces.end() ? **named : *pieces[0];
  // More of T is T, but H·W with one more is no longer that.
  const auto is_alike = [&](const Axis* piece) {
    return text_of(*piece) == text_of(lead) || (text_of(*piece).empty() && lead.size() == 1);
  };
  if (std::all_of(pieces.begin(), pieces.end(), is_alike))
    return is_list_of_items ? new_axis(size) : resized_axis(lead, size);
  AxisName sum = {"", Witness::Setting};
  for (const Axis* piece : pieces) {
    if (text_of(*piece).empty() || pieces.size() > most_named) return new_axis(size);
    (sum.text += sum.text.empty() ? "" : "+") += text_of(*piece);
    sum.witness = std::min(sum.witness, witness_of(*piece));
  }
  return new_axis(size, sum);
}

// What reaches one axis of a result.
struct Arrivals {
  const Axis* kept = nullptr;  // The best named of those that keep their positions.
  std::vector<const Axis*> moved;
  int64_t moved_size = 0;
  bool are_moved_uneven = false;
  Axis masked;  // The axes that one mask thins out into it.
};

std::vector<Arrivals> arrivals_at(const Step& step, const flow::Flow& flow, const std::vector<Axes>& inputs,
                                  const Sizes& shape) {
  std::vector<Arrivals> arrivals(shape.size());
  for (size_t input = 0; input < inputs.size(); ++input) {
    const flow::InputFlow& given = flow.inputs()[input];
    for (size_t axis = 0; axis < given.axes.size(); ++axis) {
      const flow::AxisUse& use = given.axes[axis];
      if (use.to < 0 || use.how == Use::Stretched || (use.how == Use::Block && input > 0)) continue;
      Arrivals& at = arrivals[use.to];
      const Axis& own = inputs[input][axis];
      const auto merit = [](const Axis& each) { return std::min(witness_of(each), Witness::Variable); };
      const bool keeps_positions = use.how == Use::Whole && input == 0 && step.flow != "reduce" &&
                                   step.inputs[0].tensor.sizes()[axis] == shape[use.to];
      if (use.how == Use::Same || use.how == Use::UpTo || keeps_positions) {
        if (at.kept == nullptr || merit(own) > merit(*at.kept)) at.kept = &own;
      } else if (use.how == Use::Chosen && input == 0) {
        at.masked.insert(at.masked.end(), own.begin(), own.end());
      } else if (use.how != Use::Chosen) {
        at.are_moved_uneven |= !at.moved.empty() && at.moved_size != step.inputs[input].tensor.sizes()[axis];
        at.moved.push_back(&own);
        at.moved_size = step.inputs[input].tensor.sizes()[axis];
      }
    }
  }
  return arrivals;
}

// The positions of the best k are ranks, and no longer those of the axis that they came from.
void name_ranks(const Step& step, const SizeNames& sizes, Axes& axes) {
  const Given* dim = step.argument("dim");
  const int64_t given = dim != nullptr && dim->kind == Given::Kind::Integer ? dim->number : -1;
  const int64_t axis = given < 0 ? given + std::ssize(axes) : given;
  if (axis < 0 || axis >= std::ssize(axes)) return;
  const SyntaxNode* call = sizes.call_of(step);
  const bool is_spelt = call != nullptr && sizes.is_direct(*call, step);
  axes[axis] =
      new_axis(step.outputs[0].tensor.sizes()[axis],
               {is_spelt ? sizes.name_of_argument(*call, leading_tensors(*call, sizes), "k") : "", Witness::Variable});
}

// The `n` of `[torch.ones(n) for n in lengths]` is the length of one item, and not that of them all.
bool joins_items(const Arrivals& at, const SizeNames& sizes) {
  const auto is_a_length = [&](const Axis* piece) {
    return witness_of(*piece) == Witness::Variable &&
           ((at.are_moved_uneven && at.moved.size() > 2) || sizes.is_loop_variable(text_of(*piece)));
  };
  return std::all_of(at.moved.begin(), at.moved.end(), is_a_length);
}

}  // namespace

std::vector<const SyntaxNode*> sizes_of_creation(const Step& step, const SyntaxNode& call, const SizeNames& sizes) {
  const std::string& op = step.op;
  const size_t rank = step.outputs[0].tensor.sizes().size();
  const size_t count = call.parts.size() - 1;
  if (op == "arange" && count > 0) {
    const SyntaxNode* second = sizes.argument(call, 1, "end");
    const bool counts = second == nullptr || (sizes.source().text_of(sizes.source().part(call, 1)) == "0" &&
                                              sizes.argument(call, 2, "step") == nullptr);
    return {counts ? sizes.argument(call, second == nullptr ? 0 : 1, "end") : nullptr};
  }
  if (op == "randperm") return {sizes.argument(call, 0, "n")};
  if (op == "linspace") return {sizes.argument(call, 2, "steps")};
  if (op == "eye") {
    const SyntaxNode *rows = sizes.argument(call, 0, "n"), *columns = sizes.argument(call, 1, "m");
    return {rows, columns != nullptr ? columns : rows};
  }
  const bool takes_data = op.ends_with("tensor") || op.ends_with("array") || op.ends_with("_like");
  const bool is_legacy = op.ends_with("Tensor");
  if (takes_data || (is_legacy && (count == 0 || sizes.source().part(call, 1).kind == SyntaxNode::Kind::Display)))
    return {};
  const bool is_sized = step.argument("size") != nullptr || step.outputs[0].is_array || is_legacy;
  const bool lists_sizes = !(op == "randint" || op == "normal" || op == "uniform") || rank > 1;
  return is_sized && (lists_sizes || count > 1) ? sizes.listed_sizes(call, rank, 0) : std::vector<const SyntaxNode*>();
}

Axes flowed_axes(const Step& step, size_t output, const std::vector<Axes>& inputs, const SizeNames& sizes) {
  const Sizes& shape = step.outputs[output].tensor.sizes();
  const flow::Flow flow(step, output);
  const SizeWords words = words_of_sizes(step, output, flow, sizes);
  const bool regroups = step.flow == "regroup" || step.flow == "flatten" || step.flow == "unflatten";
  if (regroups && flow.kind() == flow::Kind::Move)
    return regrouped_axes(inputs[0], flow.inputs()[0].axes, shape, words);

  const std::vector<Arrivals> arrivals = arrivals_at(step, flow, inputs, shape);
  const bool repeats = step.flow == "repeat" || step.flow == "interleave";
  Axes axes;
  for (size_t to = 0; to < shape.size(); ++to) {
    const Arrivals& at = arrivals[to];
    const AxisName word = {words[to], Witness::Variable};
    if (at.kept != nullptr && (at.masked.empty() || witness_of(*at.kept) > witness_of(at.masked) ||
                               witness_of(*at.kept) >= Witness::Variable)) {
      axes.push_back(*at.kept);
      // An axis of size 1 is repeated once, which says nothing unless it has no name.
      if (!repeats || shape[to] == 1) suggest_name(axes.back(), word);
    } else if (!at.masked.empty()) {
      axes.push_back(resized_axis(at.masked, shape[to]));
    } else if (at.moved.empty()) {
      axes.push_back(axis_called(word.text, word.witness, shape[to]));
    } else if (at.moved.size() > 1) {
      axes.push_back(joined_axis(at.moved, shape[to], joins_items(at, sizes)));
    } else if (at.moved_size == shape[to]) {
      axes.push_back(*at.moved[0]);
    } else if (repeats && step.inputs.size() == 1) {
      axes.push_back(repeated_axis(*at.moved[0], at.moved_size, shape[to], word.text, step.flow == "interleave"));
    } else if (!word.text.empty() && step.flow == "narrow") {
      axes.push_back(axis_called(word.text, word.witness, shape[to]));
    } else {
      axes.push_back(repeats ? new_axis(shape[to]) : narrowed_axis(*at.moved[0], at.moved_size, shape[to]));
      if (!word.text.empty() && witness_of(axes.back()) < Witness::Order) axes.back()[0].own_name = word;
    }
  }
  if (step.op == "topk") name_ranks(step, sizes, axes);
  return axes;
}

}  // namespace stridescope::advice
