#include "bindings/autograd.hpp"

#include <algorithm>
#include <map>

#include "bindings/session.hpp"

namespace stridescope::bindings {
namespace {

constexpr std::string_view unknown_grad_fn = "?";

// Once its base is written to, PyTorch describes a view anew, by its strides.
std::string_view current_grad_fn(const TensorObject& object) {
  const GradLabels& labels = object.labels;
  const bool is_stale = labels.base && labels.base->labels.writes != labels.writes &&
                        (!labels.grad_fn.empty() || labels.base->labels.requires_grad);
  if (!is_stale) return labels.grad_fn;
  return labels.is_fragile ? unknown_grad_fn : "AsStridedBackward0";
}

TensorObject& base_or_self(TensorObject& object) { return object.labels.base ? *object.labels.base : object; }

void link_view(TensorObject& view, TensorObject& viewed, bool is_one_of_several) {
  TensorObject& base = base_or_self(viewed);
  view.labels.base = &base;
  view.labels.writes = base.labels.writes;
  view.labels.is_fragile = is_one_of_several || viewed.labels.is_fragile || !session().grad_enabled;
}

struct GradFnTypes {
  std::map<std::string_view, python::Type*> by_name;
};

}  // namespace

bool requires_grad(const TensorObject& object) {
  return object.labels.requires_grad || (object.labels.base && object.labels.base->labels.requires_grad);
}

bool is_leaf(const TensorObject& object) { return current_grad_fn(object).empty(); }

std::string_view grad_fn_of(const TensorObject& object) {
  const std::string_view name = current_grad_fn(object);
  if (name == unknown_grad_fn) {
    throw python::Unsupported(
        "the name of this tensor's grad_fn is not known here; print it after .detach() to see its values");
  }
  return name;
}

Value grad_fn_value(const TensorObject& object) {
  const std::string_view name = grad_fn_of(object);
  if (name.empty()) return {};
  python::Type*& type = python::run_state<GradFnTypes>().by_name[name];
  if (!type) {
    type = &python::make_type(name);
    type->real_names = [](std::string_view attribute) { return !attribute.starts_with("__"); };
  }
  return python::make<python::Object>(*type);
}

void set_requires_grad(TensorObject& object, bool required, std::string_view refusal) {
  if (!is_leaf(object)) {
    if (required) return;
    raise(Exc::RuntimeError,
          "you can only change requires_grad flags of leaf variables. If you want to use a computed variable in a "
          "subgraph that doesn't require differentiation use var_no_grad = var.detach().");
  }
  if (required && !is_floating(object.tensor.dtype())) raise(Exc::RuntimeError, std::string(refusal));
  object.labels.requires_grad = required;
}

bool tracks_gradients(const std::vector<Found>& inputs) {
  return std::any_of(inputs.begin(), inputs.end(), [](const Found& input) { return requires_grad(*input.object); }) &&
         session().grad_enabled;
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
  if (!is_through_view && target.labels.grad_fn.empty() && !is_leaf(target)) {
    unsupported("a write into a view that was made before its base came to track gradients");
  }
  if (requires_grad(target) && is_leaf(target)) {
    raise(Exc::RuntimeError, "a leaf Variable that requires grad is being used in an in-place operation.");
  }
}

void set_grad_fn(const Value& value, std::string_view name) {
  TensorObject* object = as_tensor(value);
  if (!object || !is_floating(object->tensor.dtype()) || name == not_differentiable) return;
  object->labels.requires_grad = true;
  object->labels.grad_fn = name.empty() ? unknown_grad_fn : name;
}

void label_results(const Call& call, const std::vector<Found>& inputs, const Value& result) {
  if (inputs.empty() || call.grad_fn == not_differentiable) return;
  const bool tracks = tracks_gradients(inputs);
  for (const Found& output : tensors_in(result)) {
    TensorObject& object = *output.object;
    const auto is_it = [&](const Found& input) { return input.object.get() == &object; };
    if (object.is_array || object.labels.requires_grad || std::any_of(inputs.begin(), inputs.end(), is_it)) continue;
    TensorObject& first = *inputs[0].object;
    if (!first.is_array && object.tensor.shares_storage_with(first.tensor))
      link_view(object, first, !output.path.empty());
    if (tracks) set_grad_fn(object, call.grad_fn);
  }
}

void label_written(TensorObject& target, const Call& call, const std::vector<Found>& inputs) {
  TensorObject& base = base_or_self(target);
  const bool tracks = tracks_gradients(inputs);
  ++base.labels.writes;
  const bool is_through_view = &base != &target || (call.written && call.written->is_through_view);
  if (!tracks || call.grad_fn == not_differentiable) return;
  set_grad_fn(base, is_through_view ? "CopySlices" : call.grad_fn);
  if (&base != &target) set_grad_fn(target, "AsStridedBackward0");
}

}  // namespace stridescope::bindings
