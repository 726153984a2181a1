#include "bindings/dispatch.hpp"

#include "bindings/autograd.hpp"
#include "bindings/causes.hpp"
#include "bindings/devices/autocast.hpp"
#include "bindings/devices/mixing.hpp"
#include "bindings/devices/placement.hpp"
#include "bindings/nn/nn.hpp"
#include "bindings/out_argument.hpp"
#include "bindings/step_scope.hpp"

namespace stridescope::bindings {
namespace {

// Binding arguments and making objects costs about as much as this many syntax nodes.
constexpr int64_t fuel_per_call = 80;

Exc exception_for(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::Value:
      return Exc::ValueError;
    case ErrorKind::Index:
      return Exc::IndexError;
    case ErrorKind::Type:
      return Exc::TypeError;
    case ErrorKind::NotImplemented:
      return Exc::NotImplementedError;
    case ErrorKind::Assertion:
      return Exc::AssertionError;
    default:
      return Exc::RuntimeError;
  }
}

// These mean the same for every op.
void accept_placement(const Call& call) {
  for (const std::string_view name : {"layout", "pin_memory", "non_blocking"}) call.ignore(name);
}

void refuse_unread_arguments(const Call& call) {
  for (const Argument& argument : call.arguments) {
    const Parameter& parameter = *argument.parameter;
    if (!argument.was_passed || argument.was_read || argument.value.is_none()) continue;
    const bool is_default = !parameter.is_required() && !argument.value.as<TensorObject>() &&
                            python::equal(argument.value, parameter.default_value());
    if (!is_default) unsupported("the argument '{}' of {}", parameter.name, call.callable->name);
  }
}

// A result that shares the receiver's storage is a new layout for it, as in t_(). Any other is its new contents.
Value run_in_place(Call& call, const std::vector<Found>& inputs) {
  TensorObject& target = call.object("input");
  if (call.grad_fn != not_differentiable) check_writable(target, inputs, false);
  const Value result = call.callable->op->run(call);
  const TensorObject& made = *result.as<TensorObject>();
  if (&made != &target && made.tensor.shares_storage_with(target.tensor)) {
    target.tensor = made.tensor;
    label_restrided(target, call, inputs);
    return target;
  }
  if (&made != &target) store_result_of(call, inputs, made.tensor);
  if (!call.written) call.written = WrittenPart{.region = target.tensor.layout()};
  return target;
}

Value run_in_its_form(Call& call, const std::vector<Found>& inputs) {
  if (call.has("out")) return run_into_out(call, inputs);
  return call.in_place ? run_in_place(call, inputs) : call.callable->op->run(call);
}

Value run_on_device(Call& call, const std::vector<Found>& inputs) {
  Placement placement(call, inputs);
  try {
    Value result = run_in_its_form(call, inputs);
    placement.finish(result);
    return result;
  } catch (const Error& error) {
    placement.check_holds_on_gpu(error);
    throw;
  }
}

Value run_op(Call& call, const std::vector<Found>& inputs) {
  accept_placement(call);
  check_strides_known(call, inputs);
  const Value result = run_on_device(call, inputs);
  if (call.written) {
    label_written(call.object(call.has("out") ? "out" : "input"), call, inputs);
  } else {
    label_results(call, inputs, result);
  }
  if (TensorObject* made = as_tensor(result); made && call.flag("requires_grad")) {
    set_requires_grad(*made, true);
  }
  refuse_unread_arguments(call);
  return result;
}

// Runs `body`, and tells the step about any error on its way out.
template <class Body>
Value watching_errors(StepScope& step, const Body& body) {
  try {
    return body();
  } catch (const Error& error) {
    if (error.kind != ErrorKind::Unsupported && error.kind != ErrorKind::Limit) {
      step.fail({python::exception_type(exception_for(error.kind)).name, error.message, error.cause});
    }
    raise_error(error);
  } catch (const python::Raised& raised) {
    step.fail(raised);
    throw;
  }
}

Value run_as_one_step(const Args& args) {
  const Args rest = args.without_first().without_first();
  const std::string& name = python::to_text(args[0]);
  StepScope step(name, rest, StepScope::Origin::Library);
  return watching_errors(step, [&] {
    const std::vector<Found> inputs = inputs_of(rest);
    step.begin(nullptr, inputs);
    check_devices_of_composed(name, rest);
    const LibraryDevice device(inputs);
    Value result = call_with_autocast(name, rest, [&](const Args& cast) { return call_composed(name, args[1], cast); });
    step.finish(nullptr, result);
    return result;
  });
}

Value run_without_steps(const Args& args) {
  const Args none;
  const StepScope unfinished("", none, StepScope::Origin::Library);
  return python::call(args[0], args.without_first());
}

}  // namespace

Value dispatch(const Callable& callable, const Args& args, std::string_view step_name) {
  if (Value result = run_intercepted(callable, args); result.is_present()) return result;
  python::charge(callable.has(trait::query) ? fuel_per_call / 4 : fuel_per_call);
  StepScope step(step_name.empty() ? callable.name : step_name, args,
                 callable.has(trait::query) ? StepScope::Origin::Query : StepScope::Origin::Op);
  return watching_errors(step, [&] {
    Call call = bind_call(callable, args);
    const std::vector<Found> inputs = inputs_of(call);
    step.begin(&call, inputs);
    Value result = autocast_arguments(call, inputs) ? run_op(call, inputs_of(call)) : run_op(call, inputs);
    step.finish(&call, result);
    return result;
  });
}

void raise_error(const Error& error) {
  const Message wording = error.wording.empty() ? Message(error.message) : error.wording;
  if (error.kind == ErrorKind::Unsupported) throw python::Unsupported(wording);
  if (error.kind == ErrorKind::Limit) throw python::LimitExceeded(wording);
  python::raise_value(
      with_cause(python::call(python::exception_type(exception_for(error.kind)), {error.message}), error.cause));
}

python::NativeFn translating_errors(python::NativeFn body) {
  return [inner = std::move(body)](const Args& args) -> Value {
    try {
      return inner(args);
    } catch (const Error& error) {
      raise_error(error);
    }
  };
}

Value step_if_failing(std::string_view op, const Args& operands, const std::function<Value()>& work) {
  const int64_t failures = failed_step_count();
  try {
    return work();
  } catch (const python::Raised& raised) {
    if (failed_step_count() == failures && raised.value->site == python::current_site()) {
      StepScope(op, operands, StepScope::Origin::Library).fail(raised);
    }
    throw;
  }
}

void define_step_functions(python::Module& module) {
  module.def("_as_one_step", run_as_one_step);
  module.def("_step_if_failing", [](const Args& args) {
    return step_if_failing(python::to_text(args[0]), args.without_first().without_first(),
                           [&] { return python::call(args[1]); });
  });
  module.def("_without_steps", run_without_steps);
  module.def("_caused", give_cause);
  module.def("_as_steps", [](const Args& args) {
    const LibraryStepsShown shown;
    return python::call(args[0], args.without_first());
  });
}

}  // namespace stridescope::bindings
