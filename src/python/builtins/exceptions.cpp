#include "python/builtins/builtins.hpp"

namespace stridescope::python {
namespace {

struct ExceptionFamily {
  std::string_view base, children;
};

constexpr std::array<ExceptionFamily, 13> exception_families{{
    {"BaseException", "Exception GeneratorExit KeyboardInterrupt SystemExit"},
    {"Exception",
     "ArithmeticError AssertionError AttributeError BufferError EOFError ImportError LookupError MemoryError "
     "NameError OSError ReferenceError RuntimeError StopAsyncIteration StopIteration SyntaxError SystemError "
     "TypeError ValueError Warning"},
    {"ArithmeticError", "FloatingPointError OverflowError ZeroDivisionError"},
    {"ImportError", "ModuleNotFoundError"},
    {"LookupError", "IndexError KeyError"},
    {"NameError", "UnboundLocalError"},
    {"OSError",
     "ConnectionError FileExistsError FileNotFoundError IsADirectoryError NotADirectoryError PermissionError "
     "TimeoutError"},
    {"RuntimeError", "NotImplementedError RecursionError"},
    {"SyntaxError", "IndentationError"},
    {"IndentationError", "TabError"},
    {"ValueError", "UnicodeError"},
    {"UnicodeError", "UnicodeDecodeError UnicodeEncodeError"},
    {"Warning",
     "DeprecationWarning FutureWarning ImportWarning PendingDeprecationWarning ResourceWarning RuntimeWarning "
     "SyntaxWarning UserWarning"},
}};

Values after_self(const Args& args) {
  const auto rest = args.without_first().positional;
  return {rest.begin(), rest.end()};
}

Value exception_text(const Args& args) {
  const Values parts = args.self<Exception>().args;
  if (parts.size() == 1) return is_instance(args[0], exception_type(Exc::KeyError)) ? repr(parts[0]) : str(parts[0]);
  if ((parts.size() == 2 || parts.size() == 3) && is_instance(args[0], exception_type(Exc::OSError))) {
    return fmt::format("[Errno {}] {}{}", str(parts[0]), str(parts[1]), parts.size() == 3 ? ": " + repr(parts[2]) : "");
  }
  return parts.empty() ? "" : repr(make_tuple(parts));
}

Value first_argument(const Args& args) {
  const Values& parts = args.self<Exception>().args;
  return parts.empty() ? Value() : parts[0];
}

void install_base_exception(Type& type) {
  type.instances_have_dict = true;
  type.real_names = names_in("__traceback__ __suppress_context__ add_note");
  type.set("__cause__", {}).set("__context__", {});
  type.def_new([](const Args& args) -> Value {
    return make<Exception>(class_argument(args, exception_type(Exc::BaseException)), after_self(args));
  });
  type.def("__init__", [](const Args& args) {
    if (!args.keywords.empty()) raise(Exc::TypeError, "{}() takes no keyword arguments", type_name(args[0]));
    args.self<Exception>().args = after_self(args);
    return Value();
  });
  type.def("__str__", exception_text).def("with_traceback", [](const Args& args) { return args[0]; }, {1});
  type.def("__repr__", [](const Args& args) -> Value {
    return fmt::format("{}({})", type_of(args[0]).name, join_reprs(args.self<Exception>().args));
  });
  type.def_property(
      "args", [](const Args& args) { return make_tuple(args.self<Exception>().args); },
      [](const Args& args) {
        args.self<Exception>().args = collect(args[1]);
        return Value();
      });
}

}  // namespace

void install_exceptions(Module& builtins) {
  auto& known = state().types_by_name;
  const auto add = [&](std::string_view name, Type* base) -> Type& {
    Type& type = make_type(name, base);
    known.emplace(name, &type);
    builtins.set(name, type);
    return type;
  };
  install_base_exception(add("BaseException", nullptr));
  for (const ExceptionFamily& family : exception_families) {
    for (size_t start = 0, end = 0; start < family.children.size(); start = end + 1) {
      end = std::min(family.children.find(' ', start), family.children.size());
      add(family.children.substr(start, end - start), known.find(family.base)->second);
    }
  }
  builtins.set("IOError", exception_type(Exc::OSError)).set("EnvironmentError", exception_type(Exc::OSError));
  exception_type(Exc::StopIteration).def_property("value", first_argument);
  exception_type(Exc::SystemExit).def_property("code", first_argument);
  exception_type(Exc::OSError).real_names = names_in("errno strerror filename");
  exception_type(Exc::AttributeError).real_names = names_in("name obj");
  exception_type(Exc::ImportError).real_names = names_in("name msg path");
}

}  // namespace stridescope::python
