#pragma once

#include "python/syntax/ast.hpp"

namespace stridescope::python {

// The variables of one call, class body or comprehension. Inner functions keep the whole of it alive.
struct Environment final : Object {
  Environment(const ast::Scope& names, Ref<Environment> outer)
      : Object(builtin_type(Builtin::Object)),
        scope(names),
        parent(std::move(outer)),
        slots(names.slots.size(), Value::absent()) {}
  int64_t footprint() const override { return static_cast<int64_t>(slots.size() * sizeof(Value)); }

  const ast::Scope& scope;
  Ref<Environment> parent;  // Null directly under the module.
  Values slots;             // Absent while unbound.
};

// A function written in Python.
struct Function final : Object {
  static bool matches(Kind kind) { return kind == Kind::Function; }
  Function(const ast::Function& definition, Module& home, Ref<Environment> outer)
      : Object(builtin_type(Builtin::Function), Kind::Function),
        code(definition),
        module(home),
        closure(std::move(outer)) {}

  const ast::Function& code;
  Module& module;
  Ref<Environment> closure;
  Values defaults;  // One per named parameter; absent where there is none.
  std::string name, qualified_name;
};

// Such as "Encoder.forward" or "outer.<locals>.inner".
std::string qualified_name(const ast::Scope& scope);
Value docstring(const ast::Nodes& body);

// Fills the function's parameters, with CPython's errors.
void bind_parameters(const Function& function, const Args& args, Values& slots);
// A function of these parameters that returns them as a tuple. Those after the first `positional` are keyword-only.
Value make_binder(const std::string& name, const Values& parameters, size_t positional, const Dict& defaults);

// What `type(name, bases, members)` does.
Value create_class(Type& metatype, const Value& name, const Value& bases, const Dict& members,
                   std::span<const Keyword> options);
// What calling a class does.
Value instantiate(Type& type, const Args& args);

}  // namespace stridescope::python
