// What programs and library code see of autograd.
#include "bindings/autograd.hpp"
#include "bindings/dispatch.hpp"
#include "bindings/gradients/backward.hpp"
#include "bindings/gradients/graph.hpp"
#include "bindings/gradients/pass_step.hpp"
#include "bindings/gradients/recording.hpp"
#include "bindings/nn/nn.hpp"
#include "bindings/session.hpp"
#include "python/eval/function.hpp"
#include "tensor/iteration/checks.hpp"
#include "tensor/support/unknown.hpp"

namespace stridescope::bindings {
namespace {

Value read_data(const Args& args) {
  Value data = dispatch(callable_named("Tensor", "detach"), args, "data");
  // Unlike `detach`, it hides its writes from autograd.
  as_tensor(data)->labels.versions.reset();
  return data;
}

Value replace_data(const Args& args) {
  const TensorObject* data = as_tensor(args[1]);
  if (!data) raise(Exc::TypeError, "Variable data has to be a tensor, but got {}", python::type_name(args[1]));
  auto& self = args.self<TensorObject>();
  if (requires_grad(self) && !is_floating(data->tensor.dtype())) {
    raise(Exc::RuntimeError, "data set to a tensor that requires gradients must be floating point or complex dtype");
  }
  self.tensor = data->tensor;
  return {};
}

Value read_grad(const Args& args) {
  const auto& self = args.self<TensorObject>();
  const std::shared_ptr<History>& history = self.labels.history;
  if (history && history->grad && !history->grad->is_none()) return *history->grad;
  if (!is_leaf(self) && !(history && history->retains_grad) && !python::in_library_code()) {
    python::note("Only a leaf keeps its gradient, so this .grad is None. Call retain_grad() on the tensor to keep it.");
  }
  return {};
}

void check_fits_as_grad(const TensorObject& self, const Value& value) {
  const TensorObject* given = as_tensor(value);
  if (!given) {
    raise(Exc::TypeError, "assigned grad expected to be a Tensor or None but got grad of type {}",
          python::type_name(value));
  }
  if (given == &self) raise(Exc::RuntimeError, "can't assign Variable as its own grad");
  const Tensor& grad = given->tensor;
  if (grad.dtype() != self.tensor.dtype()) {
    raise(Exc::RuntimeError,
          "attempting to assign a gradient with dtype '{}' to a tensor with grad_dtype '{}'. The gradient must match "
          "the tensor's grad_dtype (defaults to the tensor's dtype). You can set the tensor's grad_dtype attribute "
          "with a specific dtype, or None to allow any dtype. Set grad_dtype with caution. Diverging the dtypes of a "
          "tensor and its gradient may break downstream systems that assume they match.",
          cpp_type_name(grad.dtype()), scalar_type_name(self.tensor.dtype()));
  }
  if (grad.device() != self.tensor.device()) {
    if (grad.device().kind == self.tensor.device().kind) unsupported("a gradient on another GPU than its tensor");
    const auto kind_of = [](const Tensor& tensor) { return tensor.device().text().substr(0, 4); };
    raise(Exc::RuntimeError,
          "attempting to assign a gradient with device type '{}' to a tensor with device type '{}'. Please ensure that "
          "the gradient and the tensor are on the same device",
          kind_of(grad), kind_of(self.tensor));
  }
  if (grad.sizes() != self.tensor.sizes()) {
    raise(Exc::RuntimeError,
          "attempting to assign a gradient of size '{}' to a tensor of size '{}'. Please ensure that the gradient and "
          "the tensor are the same size",
          list_text(grad.sizes()), list_text(self.tensor.sizes()));
  }
}

Value assign_grad(const Args& args) {
  auto& self = args.self<TensorObject>();
  if (!args[1].is_none()) check_fits_as_grad(self, args[1]);
  *grad_of(self) = args[1];
  return {};
}

Value retain_grad(const Args& args) {
  auto& self = args.self<TensorObject>();
  if (!requires_grad(self)) raise(Exc::RuntimeError, "can't retain_grad on Tensor that has requires_grad=False");
  if (is_leaf(self)) return {};
  const Edge edge = edge_of(self);
  edge.node->outputs[edge.output].retained = grad_of(self);
  history_of(self).retains_grad = true;
  return {};
}

Value detach_in_place(const Args& args) {
  auto& self = args.self<TensorObject>();
  if (self.labels.base) unsupported("detach_ on a view");
  self.labels.requires_grad = false;
  history_of(self).edge = {};
  return self;
}

Value read_version(const Args& args) {
  auto& self = args.self<TensorObject>();
  if (self.labels.is_inference) raise(Exc::RuntimeError, "Inference tensors do not track version counter.");
  return versions_of(self)->count;
}

// hooks_of(tensor, are_after_accumulating): the dict that holds them.
Value hooks_of(const Args& args) {
  auto& self = args.self<TensorObject>();
  History& history = history_of(self);
  const Edge edge = is_leaf(self) ? Edge{} : edge_of(self);
  Value& own = edge ? edge.node->outputs[edge.output].hooks : history.hooks;
  Value& hooks = python::truth(args[1]) ? history.hooks_after_accumulating : own;
  if (hooks.is_none()) hooks = python::make<python::Dict>();
  return hooks;
}

// hooks_of_node(tensor): the list of those that see the gradients on both sides of its grad_fn.
Value hooks_of_node(const Args& args) {
  const Edge edge = edge_of(args.self<TensorObject>());
  if (!edge) return python::make_list({});
  if (edge.node->hooks.is_none()) edge.node->hooks = python::make_list({});
  return edge.node->hooks;
}

Values tensors_for_pass(const Value& listed) {
  Values tensors = python::collect(listed);
  for (const Value& each : tensors) {
    if (!as_tensor(each)) unsupported("a backward pass with a {}", python::type_name(each));
  }
  return tensors;
}

// run_pass(outputs, gradients, inputs, retain_graph, create_graph, accumulates)
Value run_pass(const Args& args) {
  return python::make_tuple(
      run_backward({tensors_for_pass(args[0]), python::collect(args[1]), tensors_for_pass(args[2]),
                    python::truth(args[3]), python::truth(args[4]), python::truth(args[5])}));
}

// attach_function(context, name, inputs, outputs, saved): gives the outputs the node of a torch.autograd.Function.
Value attach_function(const Args& args) {
  std::vector<Edge> edges;
  for (const Value& input : tensors_for_pass(args[2])) edges.push_back(edge_of(*as_tensor(input)));
  const auto node = python::make<Node>(lasting_label(python::to_text(args[1])));
  node->op = node->name;
  node->context = args[0];
  for (Edge& edge : edges) node->add_input(std::move(edge));
  for (const Value& output : tensors_for_pass(args[3])) attach(*as_tensor(output), *node);
  for (const Value& value : tensors_for_pass(args[4])) {
    node->saves = Node::Saves::Something;
    node->saved.push_back(saved_from(*as_tensor(value), true));
    if (edge_of(*as_tensor(value)).node.get() == node.get()) node->saved.back().base = 0;
  }
  if (!node->saved.empty()) count_saving_node();
  return {};
}

// lose_values(tensor, by_step, writes): what a write that depends on gradients does.
Value lose_values(const Args& args) {
  auto& self = args.self<TensorObject>();
  forget(self.tensor, python::truth(args[1]) ? unknown::stepped : unknown::gradient);
  for (int64_t left = python::to_index(args[2]); left > 0; --left) count_write(self);
  return self;
}

// stop_at_saving(count, exception): the op that brings `saving_count` there raises it.
Value stop_at_saving(const Args& args) {
  saving_nodes().last = python::to_index(args[0]);
  saving_nodes().stop = args[1];
  return {};
}

// The function gives the mode, and sets it when it has an argument.
python::NativeFn mode_switch(bool GradModes::*mode) {
  return [mode](const Args& args) {
    if (args.size() > 0) grad_modes().*mode = python::truth(args[0]);
    return Value(grad_modes().*mode);
  };
}

}  // namespace

void define_autograd_members(python::Type& tensor) {
  tensor.def_property(
      "requires_grad", [](const Args& args) { return Value(requires_grad(args.self<TensorObject>())); },
      [](const Args& args) {
        if (!args[1].is_bool()) raise(Exc::RuntimeError, "requires_grad must be a bool");
        set_requires_grad(args.self<TensorObject>(), args[1].as_bool(),
                          "only Tensors of floating point and complex dtype can require gradients");
        return Value();
      });
  tensor.def("requires_grad_", [](const Args& args) {
    const auto [required] = args.without_first().bind<1>({"requires_grad"}, 0);
    set_requires_grad(args.self<TensorObject>(), required.is_absent() || python::truth(required),
                      "only Tensors of floating point dtype can require gradients");
    return args[0];
  });
  tensor.def("detach_", detach_in_place, {0}).def("retain_grad", retain_grad, {0});
  tensor.def_property("data", read_data, replace_data).def_property("grad", read_grad, assign_grad);
  tensor.def_property("_version", read_version).def_property("retains_grad", [](const Args& args) {
    return Value(history_of(args.self<TensorObject>()).retains_grad);
  });
  tensor.def("is_inference", [](const Args& args) { return Value(args.self<TensorObject>().labels.is_inference); },
             {0});
  for (const std::string_view name : {"backward", "register_hook", "register_post_accumulate_grad_hook"}) {
    tensor.def(name, [name](const Args& args) {
      const Value method = python::get_attribute(python::import_module("torch.autograd._tensor").find("Tensor"), name);
      if (name != "backward") return python::call(method, args);
      return step_if_failing(name, args, [&] { return python::call(method, args); });
    });
  }
}

void define_gradient_natives(python::Module& module) {
  module.def("grad_mode", mode_switch(&GradModes::is_enabled), {0, 1});
  module.def("inference", mode_switch(&GradModes::is_inference), {0, 1});
  module.def("anomaly_mode", mode_switch(&GradModes::detects_anomalies), {0, 1});
  module.def("cpu_draw_count", [](const Args&) { return Value(session().cpu_draw_count); }, {0});
  module.def("printed_count", [](const Args&) { return Value(python::printed().size()); }, {0});
  module.def("hooks_of_node", hooks_of_node, {1});
  module.def("is_generator_function",
             [](const Args& args) {
               const auto* function = args[0].as<python::Function>();
               return Value(function && function->code.scope->is_generator);
             },
             {1});
  module.def("guess_strides",
             [](const Args& args) {
               args.self<TensorObject>().labels.has_guessed_strides = true;
               return args[0];
             },
             {1});
  module.def("pass_as_step", run_pass_as_step, {3});
  module.def("report_gradient",
             [](const Args& args) {
               report_gradient(args.self<TensorObject>(), args[1]);
               return Value();
             },
             {2});
  module.def("saving_count", [](const Args&) { return Value(saving_nodes().count); }, {0});
  module.def("stop_at_saving", stop_at_saving, {2});
  module.def("hooks_of", hooks_of, {2}).def("run_pass", translating_errors(run_pass), {6});
  module.def("attach_function", attach_function, {5}).def("lose_values", translating_errors(lose_values), {3});
}

}  // namespace stridescope::bindings
