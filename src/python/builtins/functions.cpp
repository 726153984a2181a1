#include <algorithm>
#include <unordered_set>

#include "python/builtins/builtins.hpp"
#include "python/eval/frame.hpp"
#include "python/model/formatting.hpp"
#include "python/model/numbers.hpp"
#include "python/unicode.hpp"
#include "python/unknown_number.hpp"

namespace stridescope::python {
namespace {

struct NumbersIdentified {
  std::unordered_set<int64_t> ids;
};

// Past the small ints, two equal numbers may or may not have one id in CPython.
Value identity_of(const Args& args) {
  const Value& value = args[0];
  if (value.is_object()) return value.object().identity();
  const bool is_boxed = value.is_float() || (value.is_int() && (value.as_int() < -5 || value.as_int() > 256));
  const int64_t id = 0x7e0000000000 + (hash(value) & 0xFFFFFFFF) * 32 + (value.is_float() ? 16 : 0);
  if (is_boxed && !in_library_code() && !run_state<NumbersIdentified>().ids.insert(id).second) {
    unsupported("a second id() of an equal number, which depends on how Python stores it,");
  }
  return id;
}

Value print_values(const Args& args) {
  Args options = args;
  options.positional = {};
  const auto given = options.bind<4>({"sep", "end", "file", "flush"}, 0);
  const auto text_option = [&given](size_t index, const char* name, const char* fallback) -> std::string {
    if (!given[index].is_given()) return fallback;
    if (!given[index].is(Kind::Str))
      raise(Exc::TypeError, "{} must be None or a string, not {}", name, type_name(given[index]));
    return to_text(given[index]);
  };
  const std::string separator = text_option(0, "sep", " ");
  const std::string end = text_option(1, "end", "\n");
  Value file = given[2];
  if (const auto sys = state().modules.find("sys"); !file.is_given() && sys != state().modules.end())
    file = sys->second->find("stdout");
  const auto write = [&file](const std::string& text) {
    if (!file.is_given()) return print(text);
    call_method(file, "write", {text});
  };
  for (size_t i = 0; i < args.size(); ++i) {
    if (i > 0) write(separator);
    write(str(args[i]));
  }
  write(end);
  return {};
}

// As in Python, an object may say through `__class__` what it stands for.
bool claims_to_be(const Value& subject, const Type& type) {
  const Type& own = type_of(subject);
  if (own.is_native || own.lookup("__class__") == builtin_type(Builtin::Object).lookup("__class__")) return false;
  const auto* claimed = find_attribute(subject, "__class__").as<Type>();
  return claimed && claimed->is_subclass_of(type);
}

// `isinstance` and `issubclass`, which differ in the hook that they offer a metaclass.
bool belongs_to(const Value& subject, const Value& classes, bool is_instance_check) {
  if (auto* type = classes.as<Type>(); type && is_plain(*type, Builtin::Type) && is_instance_check) {
    const Value* own_test = type->is_native ? type->attributes().find("__instancecheck__") : nullptr;
    return (own_test ? truth(call(Value(*own_test), {subject})) : is_instance(subject, *type)) ||
           claims_to_be(subject, *type);
  }
  const DepthGuard guard;
  if (const auto* several = classes.as<Tuple>()) {
    return std::any_of(several->items.begin(), several->items.end(),
                       [&](const Value& one) { return belongs_to(subject, one, is_instance_check); });
  }
  if (!is_instance_check && !subject.is(Kind::Type)) raise(Exc::TypeError, "issubclass() arg 1 must be a class");
  const Value answer =
      call_special(is_instance_check ? Name("__instancecheck__") : Name("__subclasscheck__"), {classes, subject});
  if (answer.is_present()) return truth(answer);
  if (const auto* type = classes.as<Type>())
    return (is_instance_check ? type_of(subject) : *subject.as<Type>()).is_subclass_of(*type);
  raise(Exc::TypeError, is_instance_check ? "isinstance() arg 2 must be a type, a tuple of types, or a union"
                                          : "issubclass() arg 2 must be a class, a tuple of classes, or a union");
}

Name attribute_name(const Value& name) {
  if (!name.is(Kind::Str)) raise(Exc::TypeError, "attribute name must be string, not '{}'", type_name(name));
  return name.as<Str>()->name();
}

Value local_variables(const Args&) {
  const Ref<Dict> variables = make<Dict>();
  state().frame->visit_locals(
      [&variables](std::string_view name, const Value& value) { variables->define(name, value); });
  return variables;
}

void install_reflection(Module& builtins) {
  builtins.def("isinstance", [](const Args& args) -> Value { return belongs_to(args[0], args[1], true); }, {2});
  builtins.def("issubclass", [](const Args& args) -> Value { return belongs_to(args[0], args[1], false); }, {2});
  builtins.def("callable", [](const Args& args) -> Value { return is_callable(args[0]); }, {1});
  builtins.def("hasattr",
               [](const Args& args) -> Value { return find_attribute(args[0], attribute_name(args[1])).is_present(); },
               {2});
  builtins.def("getattr",
               [](const Args& args) {
                 if (args.size() == 2) return get_attribute(args[0], attribute_name(args[1]));
                 const Value value = find_attribute(args[0], attribute_name(args[1]));
                 return value.is_present() ? value : args[2];
               },
               {2, 3});
  builtins.def("setattr",
               [](const Args& args) {
                 set_attribute(args[0], attribute_name(args[1]), args[2]);
                 return Value();
               },
               {3});
  builtins.def("delattr",
               [](const Args& args) {
                 delete_attribute(args[0], attribute_name(args[1]));
                 return Value();
               },
               {2});
  builtins.def("globals", [](const Args&) -> Value { return state().frame->module().attributes(); }, {0});
  builtins.def("locals", local_variables, {0});
  builtins.def("vars",
               [](const Args& args) {
                 Value members = args.size() == 0 ? local_variables(args) : find_attribute(args[0], "__dict__");
                 if (members.is_absent()) raise(Exc::TypeError, "vars() argument must have __dict__ attribute");
                 return members;
               },
               {0, 1});
  builtins.def("id", identity_of, {1});
  for (const char* name : {"dir", "help"}) {
    builtins.def(name, [name](const Args&) { return call_method(import_module("_skipped"), "look_up", {name}); },
                 {0, 1});
  }
}

Value power(const Args& args) {
  const auto [base, exponent, modulus] = args.bind<3>({"base", "exp", "mod"}, 2);
  if (!modulus.is_given()) return binary(BinaryOp::Pow, base, exponent);
  if (!is_integer(base) || !is_integer(exponent) || !is_integer(modulus)) {
    raise(Exc::TypeError, "pow() 3rd argument not allowed unless all arguments are integers");
  }
  if (!truth(modulus)) raise(Exc::ValueError, "pow() 3rd argument cannot be 0");
  if (to_big_int(exponent).is_negative()) unsupported("pow() with a modulus and a negative exponent");
  Value result = binary(BinaryOp::Mod, 1, modulus);
  Value square = base;
  for (Value rest = exponent; truth(rest); rest = binary(BinaryOp::RShift, rest, 1)) {
    if (truth(binary(BinaryOp::And, rest, 1)))
      result = binary(BinaryOp::Mod, binary(BinaryOp::Mul, result, square), modulus);
    square = binary(BinaryOp::Mod, binary(BinaryOp::Mul, square, square), modulus);
  }
  return result;
}

Value divide_with_remainder(const Args& args) {
  if (is_number(stand_in_for(args[0])) && is_number(stand_in_for(args[1]))) {
    if ((args[0].is_float() || args[1].is_float()) && !truth(stand_in_for(args[1])))
      raise(Exc::ZeroDivisionError, "float divmod()");
    return make_tuple({binary(BinaryOp::FloorDiv, args[0], args[1]), binary(BinaryOp::Mod, args[0], args[1])});
  }
  Value result = call_special("__divmod__", args);
  if (result.is_present()) return result;
  if (!is_number(args[0])) refuse_real_name(type_of(args[0]), "__divmod__");
  refuse_real_name(type_of(args[1]), "__rdivmod__");
  raise(Exc::TypeError, "unsupported operand type(s) for divmod(): '{}' and '{}'", type_name(args[0]),
        type_name(args[1]));
}

void install_arithmetic(Module& builtins) {
  builtins.def(
      "abs", [](const Args& args) { return require_special("__abs__", {args[0]}, "bad operand type for abs(): '{}'"); },
      {1});
  builtins.def("round", [](const Args& args) {
    const auto [number, places] = args.bind<2>({"number", "ndigits"}, 1);
    return require_special("__round__", places.is_given() ? Values{number, places} : Values{number},
                           "type {} doesn't define __round__ method");
  });
  builtins.def("pow", power).def("divmod", divide_with_remainder, {2});
  builtins.def("bin", [](const Args& args) -> Value { return format(to_integer(args[0]), "#b"); }, {1});
  builtins.def("oct", [](const Args& args) -> Value { return format(to_integer(args[0]), "#o"); }, {1});
  builtins.def("hex", [](const Args& args) -> Value { return format(to_integer(args[0]), "#x"); }, {1});
}

Value character_of(const Args& args) {
  const int64_t code = to_index(args[0]);
  if (code < 0 || code > 0x10FFFF) raise(Exc::ValueError, "chr() arg not in range(0x110000)");
  return to_utf8(std::u32string(1, static_cast<char32_t>(code)));
}

Value code_of(const Args& args) {
  const Value& text = args[0];
  if (!text.is(Kind::Str) && !text.is(Kind::Bytes))
    raise(Exc::TypeError, "ord() expected string of length 1, but {} found", type_name(text));
  if (length(text) != 1)
    raise(Exc::TypeError, "ord() expected a character, but string of length {} found", length(text));
  return text.is(Kind::Str) ? Value(to_code_points(to_text(text))[0]) : get_item(text, 0);
}

}  // namespace

void install_functions(Module& builtins) {
  install_reflection(builtins);
  install_arithmetic(builtins);
  builtins.def("print", print_values).def("chr", character_of, {1}).def("ord", code_of, {1});
  builtins.def("len", [](const Args& args) -> Value { return length(args[0]); }, {1});
  builtins.def("hash", [](const Args& args) -> Value { return hash(args[0]); }, {1});
  builtins.def("repr", [](const Args& args) -> Value { return repr(args[0]); }, {1});
  builtins.def("ascii", [](const Args& args) { return convert_for_format(args[0], 'a'); }, {1});
  builtins.def("format",
               [](const Args& args) -> Value { return format(args[0], args.size() > 1 ? to_text(args[1]) : ""); },
               {1, 2});
  for (const std::string_view name : {"exit", "quit"}) {
    builtins.def(name, [](const Args& args) -> Value { raise_value(call(exception_type(Exc::SystemExit), args)); },
                 {0, 1});
  }
  builtins.def("__unsupported__", [](const Args& args) -> Value { unsupported(message_in(args)); });
  builtins.def("__note__", [](const Args& args) {
    note(message_in(args));
    return Value();
  });
}

Message message_in(const Args& args) {
  if (args.size() == 0) return {};
  Message message = worded(to_text(args[0]));
  for (size_t place = 1; place < args.size(); ++place) message.arguments.emplace_back(str(args[place]));
  charge(std::ssize(message.text) / 4);
  for (const Message& argument : message.arguments) charge(std::ssize(argument.text) / 4);
  return message;
}

}  // namespace stridescope::python
