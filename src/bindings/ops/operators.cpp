// Python's operators, each as a row of the op table under another name.
#include "bindings/dispatch.hpp"
#include "bindings/ops/groups.hpp"

namespace stridescope::bindings {
namespace {

struct OperatorRow {
  std::string_view dunder;
  std::string_view op;
  // The function for `number op tensor`, when it is not `op`, and whether that function takes the number first.
  std::string_view reflected;
  bool number_comes_first = false;
};

constexpr OperatorRow arithmetic_operators[] = {
    {"add", "add"},
    {"sub", "sub", "rsub"},
    {"mul", "mul"},
    {"truediv", "div", "_rdiv"},
    {"floordiv", "floor_divide", "", true},
    {"mod", "remainder", "", true},
    {"pow", "pow", "", true},
    {"and", "bitwise_and"},
    {"or", "bitwise_or"},
    {"xor", "bitwise_xor"},
    {"lshift", "bitwise_left_shift", "", true},
    {"rshift", "bitwise_right_shift", "", true},
};

bool is_operand(const Value& value) { return is_number(value) || as_tensor(value); }

// Declining lets Python try the other operand, and then word the TypeError.
python::NativeFn operator_for(const Callable& callable, std::string_view step_name, bool swaps = false) {
  return [&callable, step_name, swaps](const Args& args) {
    if (!is_operand(args[1])) return python::not_implemented();
    return swaps ? dispatch(callable, {args[1], args[0]}, step_name)
                 : dispatch(callable, {args[0], args[1]}, step_name);
  };
}

void define_unary_operator(python::Type& type, std::string_view dunder, std::string_view op) {
  type.def(dunder, [&callable = callable_named("Tensor", op)](const Args& args) { return dispatch(callable, args); });
}

}  // namespace

void define_operators(python::Type& tensor) {
  for (const OperatorRow& row : arithmetic_operators) {
    const Callable& reflected = callable_named("torch", row.reflected.empty() ? row.op : row.reflected);
    tensor.def(fmt::format("__{}__", row.dunder), operator_for(callable_named("Tensor", row.op), ""));
    tensor.def(fmt::format("__i{}__", row.dunder),
               operator_for(callable_named("Tensor", fmt::format("{}_", row.op)), ""));
    tensor.def(fmt::format("__r{}__", row.dunder), operator_for(reflected, row.op, row.number_comes_first));
  }
  for (const std::string_view name : {"eq", "ne", "lt", "le", "gt", "ge"}) {
    tensor.def(fmt::format("__{}__", name), operator_for(callable_named("Tensor", name), ""));
  }
  tensor.def("__matmul__", [&matmul = callable_named("Tensor", "matmul")](const Args& args) {
    return as_tensor(args[1]) ? dispatch(matmul, args) : python::not_implemented();
  });
  define_unary_operator(tensor, "__neg__", "neg");
  define_unary_operator(tensor, "__pos__", "positive");
  define_unary_operator(tensor, "__abs__", "abs");
  tensor.def("__invert__", [&invert = callable_named("Tensor", "bitwise_not")](const Args& args) {
    if (is_floating(args.self<TensorObject>().tensor.dtype())) {
      raise(Exc::TypeError, "~ (operator.invert) is only implemented on integer and Boolean-type tensors");
    }
    return dispatch(invert, args);
  });
}

}  // namespace stridescope::bindings
