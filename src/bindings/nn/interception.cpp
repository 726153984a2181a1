// Subclasses of Tensor, and other kinds of argument, whose ops are written in Python.
#include <algorithm>

#include "bindings/dispatch.hpp"
#include "bindings/nn/nn.hpp"

namespace stridescope::bindings {
namespace {

struct InterceptingClasses {
  std::vector<python::Type*> types;
};

// It may be an item of nested lists, as in the data of a tensor.
bool is_within(const python::Type& type, const Value& value, int levels) {
  const auto* sequence = value.as<python::Sequence>();
  if (!sequence) return &python::type_of(value) == &type;
  python::charge(std::ssize(sequence->items) / 8);
  return levels > 0 && std::any_of(sequence->items.begin(), sequence->items.end(),
                                   [&](const Value& item) { return is_within(type, item, levels - 1); });
}

bool is_among_arguments(const python::Type& type, const Args& args) {
  const auto holds_one = [&](const Value& value) { return is_within(type, value, 4); };
  const auto names_one = [&](const python::Keyword& keyword) { return holds_one(keyword.value); };
  return std::any_of(args.positional.begin(), args.positional.end(), holds_one) ||
         std::any_of(args.keywords.begin(), args.keywords.end(), names_one);
}

}  // namespace

Value intercept_ops(const Args& args) {
  python::run_state<InterceptingClasses>().types.push_back(&args.self<python::Type>());
  return {};
}

Value run_intercepted(const Callable& callable, const Args& args) {
  for (python::Type* type : python::run_state<InterceptingClasses>().types) {
    if (!is_among_arguments(*type, args)) continue;
    const auto op = [&callable](const Args& plain) { return dispatch(callable, plain); };
    Values all = {callable.name, python::make_function(callable.name, op)};
    all.insert(all.end(), args.positional.begin(), args.positional.end());
    return python::call_method(*type, "_run_op", {all, args.keywords});
  }
  return Value::absent();
}

}  // namespace stridescope::bindings
