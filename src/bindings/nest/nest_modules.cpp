#include "bindings/nest/nest_modules.hpp"

#include "bindings/nest/outlines.hpp"
#include "bindings/recorder.hpp"
#include "bindings/step_scope.hpp"
#include "embedded/bindings_sources.hpp"

namespace stridescope::bindings {
namespace {

// `argument` is the place of a value in the program's call, or None.
std::string argument_name(const std::string& op, const Value& argument, std::string_view fallback) {
  const std::string name = argument.is_none() ? "" : Recorder::current()->argument_text(op, argument.as_int());
  return name.empty() ? std::string(fallback) : name;
}

// `side` is (node, argument), then perhaps the route to the mark, and then the marked node's child without a partner.
NamedOutline named_outline(const std::string& op, const Value& side, std::string_view fallback,
                           const Values& replacements = {}) {
  const Values parts = python::collect(side);
  std::optional<OutlineMark> mark;
  if (parts.size() > 2 && !parts[2].is_none()) {
    mark.emplace();
    for (const Value& child : python::collect(parts[2])) mark->route.push_back(child.as_int());
    if (parts.size() > 3 && !parts[3].is_none()) mark->odd_child = parts[3].as_int();
  }
  return {argument_name(op, parts.at(1), fallback), outline_of(parts[0], replacements, mark)};
}

// (op, side, result, sorts_keys), then for a pack or a map (new leaves, the argument that gave them).
Value show_nesting(NestCall::Kind kind, const Args& args) {
  const std::string& op = python::to_text(args[0]);
  const Args no_tensors;
  StepScope step(op, no_tensors, StepScope::Origin::Library);
  const auto describe = [&]() -> Action {
    const bool flattens = kind == NestCall::Kind::Flatten;
    return NestCall{
        .kind = kind,
        .tree = named_outline(op, args[1], "structure", flattens ? Values() : python::collect(args[4])),
        .partner = flattens ? "" : argument_name(op, args[5], kind == NestCall::Kind::Pack ? "flat_sequence" : ""),
        .sorts_keys = python::truth(args[3]),
        .is_spec = kind == NestCall::Kind::Pack && !python::truth(args[3])};
  };
  step.finish_as(describe, args[2]);
  return {};
}

NestComparison::Difference difference_named(std::string_view name) {
  constexpr std::array<std::string_view, 6> names = {"none", "leaf", "type", "length", "keys", "count"};
  return static_cast<NestComparison::Difference>(std::find(names.begin(), names.end(), name) - names.begin());
}

// (op, side, side, difference, error or None)
Value show_comparison(const Args& args) {
  const std::string& op = python::to_text(args[0]);
  const Args no_tensors;
  StepScope step(op, no_tensors, StepScope::Origin::Library);
  if (!step.is_step()) return {};
  const auto difference = difference_named(python::to_text(args[3]));
  const bool is_count = difference == NestComparison::Difference::Count;
  const NestComparison comparison = {named_outline(op, args[1], is_count ? "structure" : "first"),
                                     named_outline(op, args[2], is_count ? "flat_sequence" : "second"), difference};
  if (args[4].is_none()) {
    step.finish_as([&]() -> Action { return comparison; }, {});
  } else {
    step.fail({.type = python::type_of(args[4]).name, .message = python::str(args[4]), .nests = comparison});
  }
  return {};
}

void build_trees(python::Module& module) {
  module.def("show_flatten", [](const Args& args) { return show_nesting(NestCall::Kind::Flatten, args); });
  module.def("show_pack", [](const Args& args) { return show_nesting(NestCall::Kind::Pack, args); });
  module.def("show_map", [](const Args& args) { return show_nesting(NestCall::Kind::Map, args); });
  module.def("show_comparison", show_comparison);
  module.def("type_name", [](const Args& args) -> Value { return python::type_name(args[0]); });
  module.def("refuse_graph", [](const Args&) -> Value {
    throw python::Unsupported(
        "building or running a TensorFlow graph is out of scope: only nests, placeholders and the state sizes of "
        "cells are supported");
  });
}

// A module has a source of its own, or is another name for one that has, or only holds other modules.
struct TensorFlowModule {
  std::string_view name;
  std::string_view source_path;
  std::string_view same_as;
};

constexpr TensorFlowModule tensorflow_modules[] = {
    {"tensorflow", "nest/tensorflow.py"},
    {"tensorflow.nest", "nest/tf_nest.py"},
    {"tensorflow.nn"},
    {"tensorflow.nn.rnn_cell", "nest/rnn_cell.py"},
    {"tensorflow.compat"},
    {"tensorflow.compat.v1", "", "tensorflow"},
    {"tensorflow.compat.v1.nest", "", "tensorflow.nest"},
    {"tensorflow.compat.v1.nn"},
    {"tensorflow.compat.v1.nn.rnn_cell", "", "tensorflow.nn.rnn_cell"},
    {"tensorflow.compat.v2", "", "tensorflow"},
    {"tensorflow.contrib"},
    {"tensorflow.contrib.framework"},
    {"tensorflow.contrib.framework.nest", "", "tensorflow.nest"},
    {"tensorflow.contrib.rnn", "", "tensorflow.nn.rnn_cell"},
    {"tensorflow.python"},
    {"tensorflow.python.ops"},
    {"tensorflow.python.ops.rnn_cell", "", "tensorflow.nn.rnn_cell"},
    {"tensorflow.python.ops.rnn_cell_impl", "", "tensorflow.nn.rnn_cell"},
    {"tensorflow.python.util"},
    {"tensorflow.python.util.nest", "", "tensorflow.nest"},
};

}  // namespace

void add_nest_modules(python::Host& host) {
  const auto source = [](std::string_view path) { return embedded::bytes_of(embedded::bindings_sources(), path); };
  for (const TensorFlowModule& entry : tensorflow_modules) {
    const auto build = [&entry](python::Module& module) {
      module.real_names = [](std::string_view name) { return name == "__version__" || !name.starts_with("__"); };
      if (entry.same_as.empty()) return;
      module.supply = [&entry](std::string_view name) { return python::import_module(entry.same_as).find(name); };
    };
    host.modules[std::string(entry.name)] = {build, source(entry.source_path)};
  }
  host.modules["_trees"] = {build_trees, source("nest/trees.py")};
  host.modules["torch.utils._pytree"] = {nullptr, source("nest/pytree.py")};
  host.modules["_recorded_nests"] = {nullptr, source("nest/recorded.py")};
  host.modules.try_emplace("torch.utils");
  host.conventional_imports["tf"] = {"tensorflow", ""};
  host.conventional_imports["nest"] = {"tensorflow.nest", ""};
  host.conventional_imports["rnn_cell"] = {"tensorflow.nn.rnn_cell", ""};
  host.conventional_imports["pytree"] = {"torch.utils._pytree", ""};
}

}  // namespace stridescope::bindings
