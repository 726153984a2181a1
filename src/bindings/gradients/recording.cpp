#include "bindings/gradients/recording.hpp"

#include <algorithm>

#include "bindings/autograd.hpp"
#include "bindings/nn/nn.hpp"

namespace stridescope::bindings {
namespace {

// For an op that is not listed, anything may have been saved.
const Derivative unlisted_derivative{
    .needs = {{.name = "*", .is_certain = false}, {.name = "result", .is_certain = false}}};

bool names(const Need& need, const Found& input) { return need.name == "*" || need.name == input.parameter; }

// The axis of `result` with the same size and stride as each of `input`. Empty if that is ambiguous.
Dims axes_after_permuting(const Layout& input, const Layout& result) {
  Dims axes;
  for (int64_t dim = 0; dim < input.rank(); ++dim) {
    for (int64_t other = 0; other < result.rank(); ++other) {
      if (input.sizes[dim] == result.sizes[other] && input.strides[dim] == result.strides[other]) axes.push_back(other);
    }
    if (std::ssize(axes) != dim + 1) return {};
  }
  return axes;
}

Dims axes_after_summing(int64_t rank, const Dims& summed, bool keeps_dims) {
  Dims axes;
  for (int64_t dim = 0, next = 0; dim < rank; ++dim) {
    const auto is_it = [&](int64_t each) { return wrap_dim(each, rank) == dim; };
    const bool is_summed = summed.empty() || std::any_of(summed.begin(), summed.end(), is_it);
    axes.push_back(is_summed ? -1 : next);
    if (!is_summed || keeps_dims) ++next;
  }
  return axes;
}

}  // namespace

Recording::Recording(const Call& call, std::vector<Found> inputs, TensorObject* rewritten)
    : call_(&call), inputs_(std::move(inputs)) {
  const std::string_view names = call.callable->op->names;
  connect(names.substr(0, names.find(' ')), call.grad_fn, rewritten);
  node_->op = call.callable->name;
  // PyTorch casts or pads first, with a node of its own.
  const bool is_prepared = call.has("dtype") || call.value("padding").is(python::Kind::Str);
  if (grad_modes().composing == 0 && !is_prepared) node_->kernel = names.substr(0, names.find(' '));
  if (call.flag("sparse")) node_->is_missing = true;
  if (node_->flow == Flow::Passes && call.has("alpha") && call.real("alpha") != 1) node_->flow = Flow::PassesFirst;
}

Recording::Recording(std::string_view grad_fn, Edge before)
    : derivative_(derivative_of(grad_fn, "")), node_(python::make<Node>(grad_fn)) {
  node_->op = grad_fn;
  node_->flow = Flow::Passes;
  node_->add_input(std::move(before));
}

std::optional<Recording> Recording::of_composed(std::string_view function, std::string_view grad_fn, const Args& args) {
  static constexpr std::string_view positions[] = {"0", "1", "2"};
  const Derivative* derivative = derivative_of(function, grad_fn);
  // Rows of the op table have names in common with functions in Python, but never go by position.
  const bool is_listed = derivative && (function == "interpolate" ||
                                        (!derivative->needs.empty() && derivative->needs[0].name == positions[0]));
  if (!is_listed) return std::nullopt;
  Recording recording;
  const auto add = [&](const Value& value, std::string_view name) {
    if (TensorObject* object = as_tensor(value)) recording.inputs_.push_back({.object = object, .parameter = name});
  };
  for (size_t at = 0; at < args.size(); ++at) add(args[at], positions[std::min(at, std::size(positions) - 1)]);
  for (const python::Keyword& keyword : args.keywords) add(keyword.value, keyword.name);
  recording.connect(lasting_label(std::string(function)), grad_fn, nullptr);
  // Else PyTorch expands them first.
  const std::vector<Found>& inputs = recording.inputs_;
  if (inputs.size() == 2 && inputs[0].object->tensor.sizes() == inputs[1].object->tensor.sizes())
    recording.node_->kernel = recording.node_->op;
  return recording;
}

void Recording::connect(std::string_view op, std::string_view grad_fn, TensorObject* rewritten) {
  const Derivative* listed = derivative_of(op, grad_fn);
  derivative_ = listed ? listed : &unlisted_derivative;
  std::vector<Edge> edges;
  for (const Found& input : inputs_) {
    TensorObject& object = *input.object;
    if (object.labels.is_inference && object.labels.requires_grad) {
      unsupported("tracking the gradient of a tensor that was made in inference mode");
    }
    if (Edge edge = edge_of(rewritten && &input == inputs_.data() ? *rewritten : object)) {
      edges.push_back(std::move(edge));
      connected_.push_back(&input);
    }
  }
  node_ = python::make<Node>(grad_fn.empty() ? unknown_grad_fn : grad_fn);
  Node& node = *node_;
  node.op = op;
  node.is_missing = derivative_->is_missing;
  node.flow = derivative_->flow;
  if (node.flow == Flow::PassesFirst && (edges.empty() || connected_[0] != inputs_.data())) node.flow = Flow::Follows;
  node.had_row_major_operands = std::all_of(inputs_.begin(), inputs_.end(), [&](const Found& input) {
    const Layout& layout = input.object->tensor.layout();
    return node.flow == Flow::Multiplies ? layout.is_contiguous() : is_row_major(layout);
  });
  for (size_t at = 0; at < edges.size(); ++at) {
    const bool is_zero = derivative_->zeroes_first && connected_[at] == inputs_.data();
    node.add_input(std::move(edges[at]), reads_for(*connected_[at]), is_zero);
    if (!node.inputs.empty()) node.inputs.back().parameter = connected_[at]->parameter;
  }

  if (derivative_->saves_its_own || grad_fn == "CopySlices") node.saves = Node::Saves::Something;
  for (const Need& need : derivative_->needs) {
    if (!need.is_saved || !is_wanted(need)) continue;
    if (need.takes_number && is_number(call_->value(need.name))) node.saves = Node::Saves::Something;
    for (const Found& input : inputs_) {
      if (names(need, input) && !input.object->is_array) save_input(need, input, rewritten != nullptr);
    }
  }
}

bool Recording::is_wanted(const Need& need) const {
  return need.only_for.empty() || std::any_of(inputs_.begin(), inputs_.end(), [&](const Found& input) {
           return input.parameter == need.only_for && requires_grad(*input.object);
         });
}

uint32_t Recording::reads_for(const Found& input) const {
  constexpr size_t bit_count = 31;
  uint32_t reads = 0;
  for (const Need& need : derivative_->needs) {
    if (need.is_mask || (!need.only_for.empty() && need.only_for != input.parameter)) continue;
    if (need.name == "result") reads |= Node::result_bit;
    for (size_t at = 0; at < std::min(connected_.size(), bit_count); ++at) {
      if (names(need, *connected_[at])) reads |= 1U << at;
    }
  }
  return reads;
}

void Recording::save_input(const Need& need, const Found& input, bool is_in_place) {
  node_->saves = Node::Saves::Something;
  // An in-place op saves a clone of what it overwrites.
  if (is_in_place && &input == inputs_.data()) return;
  const Tensor& first = inputs_[0].object->tensor;
  const Sizes& sizes = input.object->tensor.sizes();
  bool is_certain = need.is_certain && grad_modes().composing == 0;
  if (need.form != Need::Form::Itself) {
    is_certain = is_certain && call_->tensor("weight").rank() == 2 &&
                 (first.rank() == 2 || (first.rank() > 2 && first.is_contiguous()));
  }
  SavedTensor saved = saved_from(*input.object, is_certain);
  if (is_certain && (need.form == Need::Form::Transposed || (need.form == Need::Form::Rows && sizes.size() > 2))) {
    saved.sizes = {count_elements({sizes.begin(), sizes.end() - 1}), sizes.back()};
    if (need.form == Need::Form::Transposed) std::swap(saved.sizes[0], saved.sizes[1]);
    if (requires_grad(*input.object)) saved.maker = "AsStridedBackward0";
    saved.is_view = true;
  }
  node_->saved.push_back(std::move(saved));
}

void Recording::find_axes(const Tensor& result) {
  const Layout& input = inputs_[0].object->tensor.layout();
  node_->axes = node_->flow == Flow::Spreads
                    ? axes_after_summing(input.rank(), call_->ints("dim"), call_->flag("keepdim"))
                    : axes_after_permuting(input, result.layout());
  if (std::ssize(node_->axes) != input.rank()) node_->flow = Flow::Unknown;
}

void Recording::finish(const std::vector<Found>& results) {
  if (!derivative_) return;
  Node& node = *node_;
  node.is_second_missing = derivative_->is_second_missing;
  if (call_ && !call_->written) {
    TensorObject& result = *results[0].object;
    if (node.name == "CopySlices" || (node.op == "pad_packed_sequence" && node.name == "TransposeBackward0")) {
      versions_of(result)->is_exact = false;
    }
    // The bias is added in place.
    if (node.op == "linear" && node.name == "AddBackward0") versions_of(result)->count = 1;
  }
  if (node.flow == Flow::Spreads || node.flow == Flow::Permutes) find_axes(results[0].object->tensor);
  for (const Need& need : derivative_->needs) {
    if (!need.name.starts_with("result")) continue;
    node.saves = Node::Saves::Something;
    const size_t place = need.name == "result" ? 0 : 1;
    if (place >= results.size()) continue;
    // Inside a composed function, only the label of its kernel says what that saves.
    SavedTensor saved = saved_from(*results[place].object, need.is_certain && (!call_ || grad_modes().composing == 0));
    saved.base = 0;
    node.saved.push_back(std::move(saved));
  }
  if (derivative_ == &unlisted_derivative) node.saves = Node::Saves::Unknown;
  if (!node.saved.empty() || derivative_->saves_its_own) count_saving_node();
}

void count_saving_node() {
  SavingNodes& saving = saving_nodes();
  if (++saving.count == saving.last) python::raise_value(saving.stop);
}

}  // namespace stridescope::bindings
