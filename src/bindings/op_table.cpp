#include <algorithm>
#include <stdexcept>

#include "bindings/dispatch.hpp"
#include "bindings/nn/nn.hpp"
#include "bindings/numpy/native.hpp"
#include "bindings/op.hpp"
#include "bindings/ops/groups.hpp"

namespace stridescope::bindings {
namespace {

const std::vector<OpGroup>& op_groups() {
  static const std::vector<OpGroup> groups = {
      creation_ops(),  random_ops(),    query_ops(),      conversion_ops(), view_ops(),       subscript_ops(),
      rearrange_ops(), selection_ops(), arithmetic_ops(), pointwise_ops(),  reduction_ops(),  linalg_ops(),
      sorting_ops(),   product_ops(),   composed_ops(),   sequence_ops(),   activation_ops(), layer_ops(),
      lookup_ops(),    window_ops(),    recurrent_ops(),  array_ops(),      jagged_ops(),
  };
  return groups;
}

// A method has the overloads that name an `input`, without it and without `out`.
std::vector<Signature> method_overloads(const std::vector<Signature>& overloads) {
  std::vector<Signature> kept;
  for (Signature signature : overloads) {
    if (std::erase_if(signature.parameters, [](const Parameter& p) { return p.name == "input"; }) == 0) continue;
    std::erase_if(signature.parameters, [](const Parameter& p) { return p.name == "out"; });
    kept.push_back(std::move(signature));
  }
  return kept;
}

void add_callables(std::vector<Callable>& table, const OpGroup& group, const Op& op) {
  const std::vector<Signature> overloads = parse_signatures(op.signatures);
  const auto add = [&](Traits needed, std::string name, Traits form) {
    if ((op.traits & needed) == 0) return;
    table.push_back(
        {std::move(name), &group, &op, form, form == trait::function ? overloads : method_overloads(overloads)});
  };
  for (const std::string_view name : split_text(op.names, " ")) {
    add(trait::function, std::string(name), trait::function);
    add(trait::method, std::string(name), trait::method);
    add(trait::in_place, std::string(name) + "_", trait::method);
    add(trait::property, std::string(name), trait::property);
  }
}

std::string_view owner_of(const Callable& callable) {
  return callable.has_receiver() ? callable.group->class_name : callable.group->module;
}

python::NativeFn dispatcher_of(const Callable& callable) {
  return [&callable](const Args& args) { return dispatch(callable, args); };
}

}  // namespace

std::span<const Callable> callables() {
  static const std::vector<Callable> table = [] {
    std::vector<Callable> all;
    for (const OpGroup& group : op_groups()) {
      for (const Op& op : group.ops) add_callables(all, group, op);
    }
    return all;
  }();
  return table;
}

const Callable& callable_named(std::string_view owner, std::string_view name) {
  for (const Callable& callable : callables()) {
    if (callable.name == name && owner_of(callable) == owner) return callable;
  }
  throw std::logic_error(fmt::format("the op table has no {}.{}", owner, name));
}

void define_functions(python::Module& module) {
  for (const Callable& callable : callables()) {
    if (!callable.has_receiver() && owner_of(callable) == module.name)
      module.def(callable.name, dispatcher_of(callable));
  }
}

void define_methods(python::Type& type) {
  for (const Callable& callable : callables()) {
    if (owner_of(callable) != type.name) continue;
    if (callable.form == trait::method) type.def(callable.name, dispatcher_of(callable));
    if (callable.form == trait::property) type.def_property(callable.name, dispatcher_of(callable));
  }
}

}  // namespace stridescope::bindings
