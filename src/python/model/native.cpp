#include "python/native.hpp"

#include <algorithm>

#include "python/model/members.hpp"
#include "python/model/state.hpp"
#include "python/unicode.hpp"

namespace stridescope::python {
namespace {

class CallbackIterator final : public Iterator {
 public:
  CallbackIterator(Type& type, std::function<Value()> callback) : Iterator(type), callback_(std::move(callback)) {}

  Value next() override {
    if (finished_) return Value::absent();
    const DepthGuard guard;
    Value item = callback_();
    finished_ = item.is_absent();
    return item;
  }

 private:
  std::function<Value()> callback_;
  bool finished_ = false;
};

void check_arity(const NativeFunction& function, const Args& args) {
  const auto [least, most] = function.arity;
  const int given = static_cast<int>(args.size()) - (function.owner ? 1 : 0);
  if (args.keywords.empty() && given >= least && given <= most) return;
  const std::string name = function.owner ? function.owner->name + "." + function.name : function.name;
  if (given < 0) raise(Exc::TypeError, "unbound method {}() needs an argument", name);
  if (!args.keywords.empty()) raise(Exc::TypeError, "{}() takes no keyword arguments", name);
  if (most == 0) raise(Exc::TypeError, "{}() takes no arguments ({} given)", name, given);
  if (least == 1 && most == 1) raise(Exc::TypeError, "{}() takes exactly one argument ({} given)", name, given);
  const int bound = given < least ? least : most;
  const char* qualifier = least == most ? "" : given < least ? "at least " : "at most ";
  raise(Exc::TypeError, "{} expected {}{} argument{}, got {}", function.name, qualifier, bound, bound == 1 ? "" : "s",
        given);
}

// C3 linearisation: repeatedly take the first head that is in no other list's tail.
std::vector<Type*> merge_orders(const std::vector<Type*>& bases) {
  if (bases.size() == 1) return bases[0]->mro;
  std::vector<std::span<Type* const>> orders;
  orders.reserve(bases.size() + 1);
  for (const Type* base : bases) orders.emplace_back(base->mro);
  orders.emplace_back(bases);
  const auto is_free = [&orders](std::span<Type* const> candidate) {
    return std::none_of(orders.begin(), orders.end(), [&](std::span<Type* const> order) {
      charge(static_cast<int64_t>(order.size()));
      return std::find(order.begin() + 1, order.end(), candidate[0]) != order.end();
    });
  };
  std::vector<Type*> merged;
  while (std::erase_if(orders, [](std::span<Type* const> order) { return order.empty(); }), !orders.empty()) {
    const auto chosen = std::find_if(orders.begin(), orders.end(), is_free);
    if (chosen == orders.end()) {
      std::string names;
      for (const Type* base : bases) names += (names.empty() ? "" : ", ") + base->name;
      raise(Exc::TypeError, "Cannot create a consistent method resolution order (MRO) for bases {}", names);
    }
    merged.push_back(chosen->front());
    for (auto& order : orders) order = order.subspan(order[0] == merged.back() ? 1 : 0);
  }
  return merged;
}

}  // namespace

Value Args::keyword(std::string_view name) const {
  for (const Keyword& given : keywords) {
    if (given.name == name) return given.value;
  }
  return Value::absent();
}

Args Args::without_first() const {
  Args rest = *this;
  if (!positional.empty()) rest.positional = positional.subspan(1);
  return rest;
}

void Args::bind_into(std::span<const std::string_view> names, size_t required, std::span<Value> bound) const {
  if (size() > names.size()) {
    raise(Exc::TypeError, "{}() takes at most {} argument{} ({} given)", callee, names.size(),
          names.size() == 1 ? "" : "s", size());
  }
  for (size_t i = 0; i < names.size(); ++i) bound[i] = optional(i);
  for (const Keyword& given : keywords) {
    const auto index = static_cast<size_t>(std::find(names.begin(), names.end(), given.name) - names.begin());
    if (index == names.size()) raise_unexpected_keyword(callee, given.name, names);
    if (index < size()) {
      raise(Exc::TypeError, "argument for {}() given by name ('{}') and position ({})", callee, given.name, index + 1);
    }
    bound[index] = given.value;
  }
  for (size_t i = 0; i < required; ++i) {
    if (bound[i].is_absent())
      raise(Exc::TypeError, "{}() missing required argument '{}' (pos {})", callee, names[i], i + 1);
  }
}

const Value& Args::missing(size_t index) const {
  raise(Exc::TypeError, "{} expected at least {} argument{}, got {}", callee, index + 1, index == 0 ? "" : "s", size());
}

void Args::wrong_self() const {
  raise(Exc::TypeError, "descriptor '{}' doesn't apply to a '{}' object", callee, type_name(positional[0]));
}

NativeFunction::NativeFunction(std::string_view function_name, NativeFn function, Arity counts, Type* method_of)
    : Object(builtin_type(Builtin::Native), Kind::Native),
      name(function_name),
      body(std::move(function)),
      arity(counts),
      owner(method_of) {}

Value NativeFunction::call(Args args) const {
  if (arity.least >= 0) check_arity(*this, args);
  args.callee = name;
  return body(args);
}

Value make_function(std::string_view name, NativeFn body, Arity arity) {
  return make<NativeFunction>(name, std::move(body), arity);
}

RealNames names_in(std::string_view names) {
  return [names](std::string_view name) { return is_one_of(name, names); };
}

Type::Type(Type* metatype, std::string_view simple_name, std::vector<Type*> base_types)
    : Object(metatype, Kind::Type),
      name(simple_name),
      qualified_name(simple_name),
      message_name(simple_name),
      bases(std::move(base_types)),
      mro(merge_orders(bases)) {
  mro.insert(mro.begin(), this);
  for (const Type* base : bases) instances_have_dict |= base->instances_have_dict;
  state().count_allocation(sizeof(Type) + mro.size() * sizeof(Value));
  state().all_types.emplace_back(this);
}

Type& Type::def(std::string_view method, NativeFn body, Arity arity) {
  return set(method, make<NativeFunction>(method, std::move(body), arity, this));
}

Type& Type::def_static(std::string_view method, NativeFn body, Arity arity) {
  return set(method, make_function(method == "__new__" ? std::string_view(name) : method, std::move(body), arity));
}

Type& Type::def_class(std::string_view method, NativeFn body, Arity arity) {
  return set(method, make<Decorated>(Kind::ClassMethod, make<NativeFunction>(method, std::move(body), arity, this)));
}

Type& Type::def_property(std::string_view property, NativeFn getter) {
  return set(property, make<Property>(make_function(property, std::move(getter)), Value()));
}

Type& Type::def_property(std::string_view property, NativeFn getter, NativeFn setter) {
  return set(property,
             make<Property>(make_function(property, std::move(getter)), make_function(property, std::move(setter))));
}

Type& Type::set(std::string_view attribute, Value value) {
  attributes().define(attribute, std::move(value));
  return *this;
}

const Value* Type::lookup(Name attribute) const {
  state().fuel_at_hand -= static_cast<int64_t>(mro.size() / 4);
  for (const Type* type : mro) {
    const Dict* members = type->attributes_if_any();
    if (const Value* found = members ? members->find(attribute) : nullptr) return found;
  }
  return nullptr;
}

bool Type::is_subclass_of(const Type& other) const { return std::find(mro.begin(), mro.end(), &other) != mro.end(); }

Type& make_type(std::string_view name, Type* base) {
  const size_t dot = name.rfind('.');
  const bool has_module = dot != std::string_view::npos;
  const Ref<Type> type = make<Type>(&builtin_type(Builtin::Type), has_module ? name.substr(dot + 1) : name,
                                    std::vector<Type*>{base ? base : &builtin_type(Builtin::Object)});
  if (has_module) type->module = name.substr(0, dot);
  return *type;
}

Type& cached_type(Type& (*build)()) {
  Type*& type = state().cached_types[build];
  if (!type) type = &build();
  return *type;
}

Type& builtin_type(Builtin which) { return *state().types[static_cast<size_t>(which)]; }

std::string full_name(const Type& type) {
  return type.module == "builtins" ? type.qualified_name : type.module + "." + type.qualified_name;
}

Module::Module(std::string module_name)
    : Object(builtin_type(Builtin::Module), Kind::Module), name(std::move(module_name)) {
  set("__name__", name);
}

Module& Module::def(std::string_view function, NativeFn body, Arity arity) {
  return set(function, make_function(function, std::move(body), arity));
}

Module& Module::set(std::string_view attribute, Value value) {
  attributes().define(attribute, std::move(value));
  return *this;
}

Type& make_iterator_type(std::string_view name) {
  Type& type = make_type(name);
  type.def("__iter__", [](const Args& args) { return args[0]; }, {0});
  return type.def("__next__",
                  [](const Args& args) {
                    Value item = args.self<Iterator>().next();
                    if (item.is_absent()) raise_value(exception_type(Exc::StopIteration));
                    return item;
                  },
                  {0});
}

Type& iterator_type(std::string_view name) {
  auto& known = state().types_by_name;
  auto found = known.find(name);
  if (found == known.end()) found = known.emplace(name, &make_iterator_type(name)).first;
  return *found->second;
}

Value make_iterator(std::string_view type_name, std::function<Value()> next) {
  return make<CallbackIterator>(iterator_type(type_name), std::move(next));
}

}  // namespace stridescope::python
