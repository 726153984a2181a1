#pragma once

#include "bindings/call.hpp"
#include "tensor/error.hpp"

namespace stridescope::bindings {

// Binds the arguments, runs the op, labels its results for autograd, and records the step under `step_name`, or else
// under the callable's name. A call from library code, or from inside another op, is no step.
Value dispatch(const Callable& callable, const Args& args, std::string_view step_name = {});

// Throws the Python exception, or the stop, that a kernel's error stands for.
[[noreturn]] void raise_error(const Error& error);

// For a native function outside the op table that calls kernels.
python::NativeFn translating_errors(python::NativeFn body);

// Runs `work`. An error that it raises outside any step becomes a failing step on `operands`.
Value step_if_failing(std::string_view op, const Args& operands, const std::function<Value()>& work);

// What library code written in Python uses to shape the trace:
//   _as_one_step(name, function, *args, **kwargs) records the whole call as one step;
//   _as_steps(function, *args, **kwargs) records each op that it calls, as if the user had;
//   _without_steps(function, *args, **kwargs) records nothing;
//   _step_if_failing(name, work, *operands) is the function above.
void define_step_functions(python::Module& module);

}  // namespace stridescope::bindings
