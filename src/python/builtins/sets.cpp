#include <algorithm>

#include "python/builtins/builtins.hpp"
#include "python/model/set.hpp"

namespace stridescope::python {
namespace {

// An empty set or frozenset, as `model` is.
Ref<Set> empty_like(const Set& model) {
  Type& frozen = builtin_type(Builtin::FrozenSet);
  return make<Set>(model.type().is_subclass_of(frozen) ? frozen : builtin_type(Builtin::Set));
}

Ref<Set> filled_like(const Set& model, const Value& source) {
  Ref<Set> set = empty_like(model);
  set->update(source);
  return set;
}

Ref<Set> to_set(const Set& model, const Value& source) {
  return source.is(Kind::Set) ? source.as<Set>() : filled_like(model, source);
}

// A set can be looked for, as the frozenset that it equals.
Value as_key(const Value& value) {
  return value.is(Kind::Set) ? call(builtin_type(Builtin::FrozenSet), {value}) : value;
}

bool is_subset(const Set& part, const Set& whole) {
  const Values keys = part.keys();
  return std::all_of(keys.begin(), keys.end(), [&whole](const Value& key) { return whole.has(key); });
}

// Which operand is walked decides the order of the result, so these choose as CPython does.
Ref<Set> intersect(Set& self, const Value& other) {
  const Set* other_set = other.as<Set>();
  const bool walks_self = other_set && other_set->size() > self.size();
  Ref<Set> result = empty_like(self);
  for (const Value& key : collect(walks_self ? Value(self) : other)) {
    if ((walks_self ? *other_set : self).has(key)) result->add(key);
  }
  return result;
}

void discard_all(Set& self, const Value& other) {
  for (const Value& key : collect(other)) self.discard(key);
}

Ref<Set> subtract(Set& self, const Value& other) {
  const Set* other_set = other.as<Set>();
  if (!other_set || self.size() / 4 > other_set->size()) {
    Ref<Set> result = filled_like(self, self);
    discard_all(*result, other);
    return result;
  }
  Ref<Set> result = empty_like(self);
  for (const Value& key : self.keys()) {
    if (!other_set->has(key)) result->add(key);
  }
  return result;
}

void toggle_all(Set& self, const Value& other) {
  for (const Value& key : to_set(self, other)->keys()) {
    if (!self.discard(key)) self.add(key);
  }
}

Ref<Set> combine(BinaryOp op, Set& self, const Value& other) {
  if (op == BinaryOp::And) return intersect(self, other);
  if (op == BinaryOp::Sub) return subtract(self, other);
  Ref<Set> result = filled_like(self, op == BinaryOp::Or ? Value(self) : other);
  if (op == BinaryOp::Or) {
    result->update(other);
  } else {
    toggle_all(*result, self);
  }
  return result;
}

void combine_in_place(BinaryOp op, Set& self, const Value& other) {
  if (op == BinaryOp::Or) return self.update(other);
  if (op == BinaryOp::Sub) return discard_all(self, other);
  if (op == BinaryOp::Xor) return toggle_all(self, other);
  self.swap(*intersect(self, other));
}

struct SetOperation {
  BinaryOp op;
  std::string_view name, in_place_name;
  Arity arity() const { return op == BinaryOp::Xor ? Arity{1} : Arity{0, Arity::any}; }
};
constexpr std::array<SetOperation, 4> set_operations{
    {{BinaryOp::Or, "union", "update"},
     {BinaryOp::And, "intersection", "intersection_update"},
     {BinaryOp::Sub, "difference", "difference_update"},
     {BinaryOp::Xor, "symmetric_difference", "symmetric_difference_update"}}};

Value compare_sets(CompareOp op, const Value& left, const Value& right) {
  const Set* a = left.as<Set>();
  const Set* b = right.as<Set>();
  if (!a || !b) return not_implemented();
  if (op == CompareOp::Ne) return a->size() != b->size() || !is_subset(*a, *b);
  return truth(compare(op, a->size(), b->size())) && (op >= CompareOp::Gt ? is_subset(*b, *a) : is_subset(*a, *b));
}

Value set_repr(const Args& args) {
  const auto& self = args.self<Set>();
  if (self.size() == 0) return self.type().name + "()";
  const std::string braces = "{" + join_reprs(self.keys()) + "}";
  return is_plain(self, Builtin::Set) ? braces : self.type().name + "(" + braces + ")";
}

Value iterate_set(const Args& args) {
  const Ref<Set> set = &args.self<Set>();
  return make_iterator("set_iterator", [set, size = set->size(), position = size_t{0}]() mutable {
    if (set->size() != size) raise(Exc::RuntimeError, "Set changed size during iteration");
    return set->next_key(position);
  });
}

Value hash_frozen_set(const Args& args) {
  uint64_t mixed = 0;
  for (const Value& key : args.self<Set>().keys()) {
    const auto bits = static_cast<uint64_t>(hash(key));
    mixed ^= ((bits ^ 89869747U) ^ (bits << 16U)) * 3644798167U;
  }
  mixed ^= (static_cast<uint64_t>(args.self<Set>().size()) + 1) * 1927868237U;
  mixed ^= (mixed >> 11U) ^ (mixed >> 25U);
  return static_cast<int64_t>(mixed * 69069U + 907133923U);
}

void install_shared_set_methods(Type& type) {
  define_comparisons(type, compare_sets);
  define_generic_alias(type);
  type.def("__repr__", set_repr, {0}).def("__iter__", iterate_set, {0});
  type.def("__len__", [](const Args& args) -> Value { return args.self<Set>().size(); }, {0});
  type.def("__contains__", [](const Args& args) -> Value { return args.self<Set>().has(as_key(args[1])); }, {1});
  type.def("copy", [](const Args& args) -> Value { return filled_like(args.self<Set>(), args[0]); }, {0});
  type.def("issubset",
           [](const Args& args) -> Value { return is_subset(args.self<Set>(), *to_set(args.self<Set>(), args[1])); },
           {1});
  type.def("issuperset",
           [](const Args& args) -> Value { return is_subset(*to_set(args.self<Set>(), args[1]), args.self<Set>()); },
           {1});
  type.def("isdisjoint", [](const Args& args) -> Value { return intersect(args.self<Set>(), args[1])->size() == 0; },
           {1});
  for (const SetOperation& operation : set_operations) {
    type.def(names_of(operation.op).forward.text,
             [op = operation.op](const Args& args) {
               return args[1].is(Kind::Set) ? Value(combine(op, args.self<Set>(), args[1])) : not_implemented();
             },
             {1});
    type.def(
        operation.name,
        [op = operation.op](const Args& args) -> Value {
          Ref<Set> result =
              args.size() == 1 ? filled_like(args.self<Set>(), args[0]) : combine(op, args.self<Set>(), args[1]);
          for (size_t i = 2; i < args.size(); ++i) combine_in_place(op, *result, args[i]);
          return result;
        },
        operation.arity());
  }
}

void install_mutable_set(Type& type) {
  type.set("__hash__", {}).def_new([](const Args& args) { return make_for_class<Set>(args); });
  type.def("__init__",
           [](const Args& args) {
             args.self<Set>().clear();
             if (args.size() > 1) args.self<Set>().update(args[1]);
             return Value();
           },
           {0, 1});
  for (const SetOperation& operation : set_operations) {
    type.def(names_of(operation.op).in_place.text,
             [op = operation.op](const Args& args) {
               if (!args[1].is(Kind::Set)) return not_implemented();
               combine_in_place(op, args.self<Set>(), args[1]);
               return args[0];
             },
             {1});
    type.def(
        operation.in_place_name,
        [op = operation.op](const Args& args) {
          for (const Value& other : args.without_first().positional) combine_in_place(op, args.self<Set>(), other);
          return Value();
        },
        operation.arity());
  }
  type.def("add",
           [](const Args& args) {
             args.self<Set>().add(args[1]);
             return Value();
           },
           {1});
  for (const std::string_view name : {"discard", "remove"}) {
    type.def(name,
             [](const Args& args) {
               if (!args.self<Set>().discard(as_key(args[1])) && args.callee == "remove") raise_key_error(args[1]);
               return Value();
             },
             {1});
  }
  type.def("pop",
           [](const Args& args) {
             if (args.self<Set>().size() == 0) raise_key_error("pop from an empty set");
             return args.self<Set>().pop();
           },
           {0});
  type.def("clear",
           [](const Args& args) {
             args.self<Set>().clear();
             return Value();
           },
           {0});
}

}  // namespace

void install_sets() {
  install_shared_set_methods(builtin_type(Builtin::Set));
  install_mutable_set(builtin_type(Builtin::Set));
  Type& frozen = builtin_type(Builtin::FrozenSet);
  install_shared_set_methods(frozen);
  frozen.def("__hash__", hash_frozen_set, {0}).def_new([](const Args& args) -> Value {
    const Ref<Set> set = make<Set>(class_argument(args, builtin_type(Builtin::FrozenSet)));
    if (const Value source = only_argument(args, "frozenset"); source.is_present()) set->update(source);
    return set;
  });
}

}  // namespace stridescope::python
