#include "python/library/library.hpp"

#include <typeinfo>

#include "embedded/python_sources.hpp"
#include "python/eval/function.hpp"
#include "python/model/members.hpp"
#include "python/model/state.hpp"
#include "python/syntax/lexer.hpp"
#include "python/unicode.hpp"
#include "python/unknown_number.hpp"

namespace stridescope::python {
namespace {

void build_collections(Module& module) {
  module.def("_is_keyword", [](const Args& args) -> Value { return is_keyword(to_text(args[0])); });
  module.def("_named_tuple_type", [](const Args& args) -> Value {
    std::vector<std::string> fields;
    for (const Value& field : collect(args[1])) fields.push_back(to_text(field));
    return make_named_tuple_type(to_text(args[0]), fields, collect(args[2]));
  });
}

void build_copy(Module& module) {
  // Whether its attributes are all that there is to it, with no payload in C++.
  module.def("_is_plain_object", [](const Args& args) -> Value {
    const Object& object = args.self<Object>();
    return typeid(object) == typeid(Object);
  });
  module.def("_attributes", [](const Args& args) -> Value { return args.self<Object>().attributes(); });
}

void build_dataclasses(Module& module) {
  module.def("_make_binder", [](const Args& args) {
    const Value defaults = call(builtin_type(Builtin::Dict), {args[3]});
    return make_binder(to_text(args[0]), collect(args[1]), static_cast<size_t>(to_index(args[2])),
                       *defaults.as<Dict>());
  });
}

void build_importlib(Module& module) {
  module.def("_import", [](const Args& args) -> Value { return import_module(to_text(args[0])); });
}

void build_operator(Module& module) {
  // `__add__` gives "add" and "iadd"; a keyword gets an underscore, as in "and_".
  const auto bare = [](Name method) {
    const std::string name(method.text.substr(2, method.text.size() - 4));
    return is_keyword(name) ? name + "_" : name;
  };
  for (int index = 0; index <= static_cast<int>(BinaryOp::Xor); ++index) {
    const auto op = static_cast<BinaryOp>(index);
    module.def(bare(names_of(op).forward), [op](const Args& args) { return binary(op, args[0], args[1]); }, {2});
    module.def(bare(names_of(op).in_place), [op](const Args& args) { return in_place(op, args[0], args[1]); }, {2});
  }
  for (int index = 0; index <= static_cast<int>(CompareOp::Ge); ++index) {
    const auto op = static_cast<CompareOp>(index);
    module.def(bare(method_name(op)), [op](const Args& args) { return compare(op, args[0], args[1]); }, {2});
  }
  module.def("index", [](const Args& args) { return args[0].is(Kind::BigInt) ? args[0] : Value(to_index(args[0])); },
             {1});
}

void build_sys(Module& module) {
  module.def("_write", [](const Args& args) {
    print(to_text(args[0]));
    return Value();
  });
  module.supply = [](std::string_view name) {
    return is_one_of(name, "executable platform version version_info") ? import_module("_machine").find(name)
                                                                       : Value::absent();
  };
  module.def("getrecursionlimit", [](const Args&) -> Value { return state().recursion_limit; }, {0});
  module.def("setrecursionlimit",
             [](const Args& args) {
               state().recursion_limit = to_index(args[0]);
               return Value();
             },
             {1});
}

class TimeDoubt final : public Doubt {
 public:
  void on_shown() const override {
    note("Times print as ?, since a run here says nothing about the speed of PyTorch.");
  }
  [[noreturn]] void stop() const override { unsupported("depending on a time, which is unknown here,"); }
};

void build_time(Module& module) {
  module.def("_unknown_seconds", [doubt = std::make_shared<const TimeDoubt>()](const Args&) -> Value {
    return make<UnknownNumber>(builtin_type(Builtin::Float), doubt);
  });
  module.def("_is_known", [](const Args& args) -> Value { return !args[0].as<UnknownNumber>(); });
}

using Builder = void (*)(Module&);

Builder native_part(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, Builder>, 9> builders{{{"dataclasses", build_dataclasses},
                                                                          {"copy", build_copy},
                                                                          {"collections", build_collections},
                                                                          {"importlib", build_importlib},
                                                                          {"math", build_math},
                                                                          {"operator", build_operator},
                                                                          {"random", build_random},
                                                                          {"sys", build_sys},
                                                                          {"time", build_time}}};
  for (const auto& [module, builder] : builders) {
    if (module == name) return builder;
  }
  return nullptr;
}

// A skipped library has any name but these: `import *` must not hide a builtin.
bool may_be_skipped(std::string_view name) {
  return (!name.starts_with("__") || name == "__version__") && !state().builtins->attributes().find(name);
}

// Libraries that only show or record what they are given. Empty for any other.
std::string_view skipped_package(std::string_view module) {
  std::string_view package = module.substr(0, module.find('.'));
  for (const std::string_view part : {"torch.autograd.profiler", "torch.profiler", "torch.utils.tensorboard"}) {
    if (module.starts_with(part)) package = part;
  }
  constexpr std::string_view packages =
      "comet_ml matplotlib matplotlib_inline mlflow mpl_toolkits neptune plotly seaborn tensorboardX "
      "torch.autograd.profiler torch.profiler torch.utils.tensorboard visdom wandb";
  return is_one_of(package, packages) && may_be_skipped(module.substr(module.rfind('.') + 1)) ? package : "";
}

void build_skipped(Module& module) {
  module.supply = [package = skipped_package(module.name)](std::string_view name) {
    if (!may_be_skipped(name)) return Value::absent();
    return call_method(import_module("_skipped"), "member", {package, name});
  };
}

}  // namespace

std::optional<ModuleDefinition> standard_module(std::string_view name) {
  if (!skipped_package(name).empty()) return ModuleDefinition{build_skipped};
  if (is_one_of(name, "tqdm.auto tqdm.autonotebook tqdm.notebook tqdm.std")) name = "tqdm";
  const std::string_view source = embedded::bytes_of(embedded::python_sources(), fmt::format("library/{}.py", name));
  if (source.empty()) return std::nullopt;
  const auto build = [native = native_part(name)](Module& module) {
    module.real_names = [](std::string_view attribute) { return !attribute.starts_with("__"); };
    if (native) native(module);
  };
  return ModuleDefinition{build, source};
}

std::optional<ConventionalImport> standard_convention(std::string_view name) {
  if (is_one_of(name, "collections copy functools io itertools math operator os random sys typing warnings")) {
    return ConventionalImport{std::string(name), ""};
  }
  if (name == "plt") return ConventionalImport{"matplotlib.pyplot", ""};
  constexpr std::array<std::pair<const char*, std::string_view>, 5> members{
      {{"collections", "Counter OrderedDict defaultdict deque namedtuple"},
       {"typing", "Any Callable Dict List NamedTuple Optional Tuple Union"},
       {"dataclasses", "dataclass"},
       {"io", "BytesIO"},
       {"tqdm", "tqdm"}}};
  for (const auto& [module, names] : members) {
    if (is_one_of(name, names)) return ConventionalImport{module, std::string(name)};
  }
  return std::nullopt;
}

}  // namespace stridescope::python
