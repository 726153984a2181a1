#include "python/builtins/builtins.hpp"

#include "python/unicode.hpp"

namespace stridescope::python {
namespace {

// In the order of Builtin.
constexpr std::array<std::string_view, 23> builtin_type_names{
    "object",   "type",   "NoneType", "bool",   "int",          "float",       "str",   "bytes",
    "list",     "tuple",  "dict",     "set",    "frozenset",    "slice",       "range", "builtin_function_or_method",
    "function", "method", "property", "module", "staticmethod", "classmethod", "super"};

Value make_singleton(std::string_view type_name, const char* shown) {
  return make<Object>(make_type(type_name).def("__repr__", [shown](const Args&) -> Value { return shown; }));
}

}  // namespace

// The types refer to each other, so all of them exist before any gets its members.
void create_builtin_types(State& run) {
  static_assert(builtin_type_names.size() == std::tuple_size_v<decltype(run.types)>);
  const auto create = [&run](size_t index, std::vector<Type*> bases) {
    if (!run.types[index]) run.types[index] = make<Type>(nullptr, builtin_type_names[index], std::move(bases)).get();
  };
  create(0, {});
  create(static_cast<size_t>(Builtin::Int), {run.types[0]});
  create(static_cast<size_t>(Builtin::Bool), {&builtin_type(Builtin::Int)});
  for (size_t index = 0; index < run.types.size(); ++index) create(index, {run.types[0]});
  for (Type* type : run.types) type->set_type(builtin_type(Builtin::Type));
}

void install_builtins(State& run) {
  create_builtin_types(run);
  Module& builtins = *(run.builtins = run.modules["builtins"] = make<Module>("builtins"));
  for (Type* type : run.types) {
    if (!is_one_of(type->name, "NoneType builtin_function_or_method function method module"))
      builtins.set(type->name, *type);
  }
  run.ellipsis = make_singleton("ellipsis", "Ellipsis");
  run.not_implemented = make_singleton("NotImplementedType", "NotImplemented");
  builtins.set("Ellipsis", run.ellipsis).set("NotImplemented", run.not_implemented).set("__debug__", true);
  builtins.real_names = names_in(
      "__annotations__ __build_class__ __builtins__ __doc__ __file__ __import__ __loader__ __package__ __spec__ aiter "
      "anext "
      "breakpoint bytearray compile complex copyright credits eval exec input license memoryview open "
      "BaseExceptionGroup ExceptionGroup BlockingIOError BrokenPipeError BytesWarning ChildProcessError "
      "ConnectionAbortedError ConnectionRefusedError ConnectionResetError EncodingWarning InterruptedError "
      "ProcessLookupError PythonFinalizationError UnicodeTranslateError UnicodeWarning");
  install_core_types();
  install_callable_types();
  install_exceptions(builtins);
  install_number_types();
  install_sequence_types();
  install_range_and_slice();
  install_str();
  install_bytes();
  install_dict();
  install_sets();
  install_functions(builtins);
  install_iteration(builtins);
  if (const auto added = run.host.modules.find("builtins"); added != run.host.modules.end())
    added->second.build(builtins);
}

Type& class_argument(const Args& args, const Type& base) {
  Type& type = args.self<Type>();
  if (!type.is_subclass_of(base))
    raise(Exc::TypeError, "{0}.__new__({1}): {1} is not a subtype of {0}", base.name, type.name);
  return type;
}

Value only_argument(const Args& args, std::string_view class_name) {
  if (!args.keywords.empty()) raise(Exc::TypeError, "{}() takes no keyword arguments", class_name);
  if (args.size() > 2) raise(Exc::TypeError, "{} expected at most 1 argument, got {}", class_name, args.size() - 1);
  return args.optional(1);
}

void define_comparisons(Type& type, Value (*body)(CompareOp, const Value&, const Value&)) {
  using enum CompareOp;
  for (const CompareOp op : {Eq, Ne, Lt, Le, Gt, Ge}) {
    type.def(method_name(op).text, [op, body](const Args& args) { return body(op, args[0], args[1]); }, {1});
  }
}

void define_generic_alias(Type& type) {
  type.def_class("__class_getitem__",
                 [](const Args& args) { return call_method(import_module("typing"), "_Alias", args); });
}

size_t checked_position(const Value& index, int64_t size, std::string_view complaint) {
  if (index.is(Kind::BigInt)) raise(Exc::IndexError, "cannot fit 'int' into an index-sized integer");
  const int64_t position = to_index(index);
  if (position < -size || position >= size) raise(Exc::IndexError, std::string(complaint));
  return static_cast<size_t>(position < 0 ? position + size : position);
}

std::string repeat_text(const std::string& text, int64_t count) {
  if (text.empty() || count <= 0) return "";
  reserve_memory(count, static_cast<int64_t>(text.size()));
  const size_t size = text.size() * static_cast<size_t>(count);
  std::string repeated = text;
  repeated.reserve(size);
  while (repeated.size() < size) repeated.append(repeated, 0, size - repeated.size());
  return repeated;
}

Progression search_window(const Args& args, size_t first_argument, int64_t size) {
  const auto bound = [&args](size_t index) { return index < args.size() ? args[index] : Value(); };
  return make<Slice>(bound(first_argument), bound(first_argument + 1), Value())->indices(size);
}

}  // namespace stridescope::python
