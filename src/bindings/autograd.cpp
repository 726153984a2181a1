#include "bindings/autograd.hpp"

#include <algorithm>

#include "bindings/gradients/next_functions.hpp"
#include "bindings/gradients/recording.hpp"

namespace stridescope::bindings {
namespace {

std::string_view current_grad_fn(const TensorObject& object) {
  if (is_stale_view(object)) return object.labels.is_fragile ? unknown_grad_fn : "AsStridedBackward0";
  const std::shared_ptr<History>& history = object.labels.history;
  return history && history->edge ? history->edge.node->name : "";
}

TensorObject& base_or_self(TensorObject& object) { return object.labels.base ? *object.labels.base : object; }

bool records_graph() { return grad_modes().is_enabled && !grad_modes().is_inference; }

void link_view(TensorObject& view, TensorObject& viewed, bool is_one_of_several) {
  view.labels.base = &base_or_self(viewed);
  view.labels.version_seen = view.labels.versions->count;
  view.labels.is_fragile = is_one_of_several || viewed.labels.is_fragile || !records_graph();
}

// The input that an output is a view of: for broadcast_tensors the one in the same place, and else the first.
const Found* viewed_input(const TensorObject& output, const std::vector<Found>& inputs, size_t place) {
  if (inputs.empty()) return nullptr;
  const auto shares = [&](const Found& input) {
    return !input.object->is_array && output.tensor.shares_storage_with(input.object->tensor);
  };
  if (inputs[0].parameter != "tensors") return shares(inputs[0]) ? inputs.data() : nullptr;
  if (place < inputs.size() && shares(inputs[place])) return &inputs[place];
  const auto found = std::find_if(inputs.begin(), inputs.end(), shares);
  return found == inputs.end() ? nullptr : &*found;
}

bool has_several_long_axes(const Tensor& tensor) {
  return std::count_if(tensor.sizes().begin(), tensor.sizes().end(), [](int64_t size) { return size > 1; }) > 1;
}

}  // namespace

bool requires_grad(const TensorObject& object) {
  return object.labels.requires_grad || (object.labels.base && object.labels.base->labels.requires_grad);
}

bool is_leaf(const TensorObject& object) { return current_grad_fn(object).empty(); }

std::string_view grad_fn_of(const TensorObject& object) {
  const std::string_view name = current_grad_fn(object);
  if (name == unknown_grad_fn) python::note("The name of this tensor's grad_fn is not known here, and prints as ?.");
  return name;
}

Value grad_fn_value(TensorObject& object) {
  const std::string_view name = current_grad_fn(object);
  if (name.empty()) return {};
  if (name == unknown_grad_fn) {
    throw python::Unsupported("the name of this tensor's grad_fn is not known here");
  }
  const python::Ref<Node> node = edge_of(object).node;
  node->set_type(grad_fn_type(*node));
  return node;
}

void set_requires_grad(TensorObject& object, bool required, std::string_view refusal) {
  if (!is_leaf(object)) {
    if (required) return;
    raise(Exc::RuntimeError,
          "you can only change requires_grad flags of leaf variables. If you want to use a computed variable in a "
          "subgraph that doesn't require differentiation use var_no_grad = var.detach().");
  }
  if (required && !is_floating(object.tensor.dtype())) raise(Exc::RuntimeError, std::string(refusal));
  if (required && object.labels.is_inference && !grad_modes().is_inference) {
    raise(Exc::RuntimeError, "Setting requires_grad=True on inference tensor outside InferenceMode is not allowed.");
  }
  object.labels.requires_grad = required;
}

bool tracks_gradients(const std::vector<Found>& inputs) {
  return std::any_of(inputs.begin(), inputs.end(), [](const Found& input) { return requires_grad(*input.object); }) &&
         records_graph();
}

void check_writable(const TensorObject& target, const std::vector<Found>& inputs, bool is_through_view) {
  if (!tracks_gradients(inputs)) return;
  const TensorObject& base = target.labels.base ? *target.labels.base : target;
  if (target.labels.is_fragile) {
    unsupported("a write that tracks gradients into a view from split, unbind, iteration or no_grad");
  }
  if ((is_through_view || target.labels.base) && requires_grad(target) && is_leaf(base)) {
    raise(Exc::RuntimeError, "a view of a leaf Variable that requires grad is being used in an in-place operation.");
  }
  if (!is_through_view && !target.labels.requires_grad && !is_leaf(target)) {
    unsupported("a write into a view that was made before its base came to track gradients");
  }
  if (requires_grad(target) && is_leaf(target)) {
    raise(Exc::RuntimeError, "a leaf Variable that requires grad is being used in an in-place operation.");
  }
}

void check_strides_known(const Call& call, const std::vector<Found>& inputs) {
  if (inputs.empty() || !inputs[0].object->labels.has_guessed_strides) return;
  const std::string& name = call.callable->name;
  const bool may_fail = name.starts_with("view") && has_several_long_axes(inputs[0].object->tensor);
  if (may_fail || python::names_in("stride is_contiguous storage_offset dim_order as_strided")(name)) {
    throw python::Unsupported(
        "{} depends on strides that are not known here, as those of some gradients and of attention on a "
        "GPU; call .contiguous() first",
        name);
  }
}

void label_results(const Call& call, const std::vector<Found>& inputs, const Value& result) {
  if (!result.is_object()) return;
  const bool is_differentiable = call.grad_fn != not_differentiable;
  const bool tracks = is_differentiable && tracks_gradients(inputs);
  const bool is_guessed = std::any_of(inputs.begin(), inputs.end(),
                                      [](const Found& input) { return input.object->labels.has_guessed_strides; });
  const bool settles_strides =
      is_guessed && python::names_in("contiguous linear matmul mm bmm layer_norm")(call.callable->name);
  const std::vector<Found> outputs = tensors_in(result);
  std::vector<TensorObject*> tracked;
  for (size_t place = 0; place < outputs.size(); ++place) {
    TensorObject& object = *outputs[place].object;
    const auto is_it = [&](const Found& input) { return input.object.get() == &object; };
    if (settles_strides) object.labels.has_guessed_strides = false;
    if (object.is_array || object.labels.requires_grad || std::any_of(inputs.begin(), inputs.end(), is_it)) continue;
    const Found* viewed = viewed_input(object, inputs, place);
    object.labels.is_inference = viewed ? viewed->object->labels.is_inference : grad_modes().is_inference;
    object.labels.has_guessed_strides = is_guessed && !settles_strides && object.tensor.rank() > (viewed ? 0 : 1);
    if (viewed) object.labels.versions = versions_of(*viewed->object);
    // Each result of broadcast_tensors and meshgrid is a view of one input, made by an op of its own.
    const bool stands_alone = viewed && viewed->parameter == "tensors";
    if (viewed && is_differentiable && !object.labels.is_inference) {
      link_view(object, *viewed->object, !outputs[place].path.empty() && !stands_alone);
    }
    if (!tracks || !is_floating(object.tensor.dtype())) continue;
    if (!stands_alone) {
      tracked.push_back(&object);
    } else if (requires_grad(*viewed->object)) {
      attach(object, *Recording(call, {*viewed}).node());
    }
  }
  if (tracked.empty()) return;
  Recording recording(call, inputs);
  for (TensorObject* object : tracked) attach(*object, *recording.node());
  recording.finish(outputs);
}

void count_write(TensorObject& target) {
  if (target.labels.is_inference && !grad_modes().is_inference) {
    raise(Exc::RuntimeError,
          "Inplace update to inference tensor outside InferenceMode is not allowed.You can make a clone to get a "
          "normal tensor before doing inplace update.See https://github.com/pytorch/rfcs/pull/17 for more details.");
  }
  ++versions_of(target)->count;
}

void label_written(TensorObject& target, const Call& call, const std::vector<Found>& inputs) {
  if (call.grad_fn == not_differentiable || !is_floating(target.tensor.dtype()) || !tracks_gradients(inputs)) {
    return count_write(target);
  }
  TensorObject& base = base_or_self(target);
  Recording recording(call, inputs, &base);
  Node& node = *recording.node();
  if (&base != &target || call.written->is_through_view || is_hidden_view(base)) {
    node.name = is_hidden_view(base) ? "AsStridedBackward0" : "CopySlices";
    node.flow = Flow::Unknown;
    node.saves = Node::Saves::Something;
    for (Node::Input& input : node.inputs) input.is_zero = false;
  }
  count_write(target);
  attach(base, node);
  Versions& versions = *versions_of(base);
  versions.written = base.identity();
  versions.writer = node.name;
  edge_of(target);
  recording.finish({inputs[0]});
}

void label_restrided(TensorObject& target, const Call& call, const std::vector<Found>& inputs) {
  if (!tracks_gradients(inputs)) return count_write(target);
  const Recording recording(call, inputs);
  recording.node()->flow = Flow::Unknown;
  count_write(target);
  attach(target, *recording.node());
}

void rename_grad_fn(TensorObject& result, std::string_view name) {
  if (is_leaf(result)) return;
  Recording recording(name, edge_of(result));
  result.labels.base = {};
  result.labels.is_fragile = false;
  result.labels.versions.reset();
  attach(result, *recording.node());
  recording.finish({{.object = &result}});
}

Value call_composed(std::string_view name, const Value& function, const Args& args) {
  struct Composing {
    Composing() { ++grad_modes().composing; }
    ~Composing() { --grad_modes().composing; }
  };
  Value result;
  {
    const Composing composing;
    result = python::call(function, args);
  }
  TensorObject* made = as_tensor(result);
  if (!made || is_leaf(*made) || made->labels.base) return result;
  if (std::optional<Recording> recording = Recording::of_composed(name, current_grad_fn(*made), args)) {
    attach(*made, *recording->node());
  } else if (Node& node = *edge_of(*made).node; node.op == node.name) {
    // It was given the name of one kernel, which may save any of its arguments.
    for (const Found& input : inputs_of(args)) {
      if (!input.object->is_array) node.saved.push_back(saved_from(*input.object, false));
    }
  }
  return result;
}

}  // namespace stridescope::bindings
