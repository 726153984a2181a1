#include <algorithm>
#include <bit>

#include "python/model/members.hpp"
#include "python/model/numbers.hpp"
#include "python/model/state.hpp"
#include "python/unknown_number.hpp"

namespace stridescope::python {
namespace {

// A list or tuple whose behaviour no subclass can have changed.
Sequence* plain_sequence(const Value& value) {
  auto* sequence = value.as<Sequence>();
  return sequence && (is_plain(*sequence, Builtin::List) || is_plain(*sequence, Builtin::Tuple)) ? sequence : nullptr;
}

std::string text_result(Name method, const Args& args, const char* activity) {
  const DepthGuard guard(activity);
  const Value result = call_special(method, args);
  if (!result.is(Kind::Str)) raise(Exc::TypeError, "{} returned non-string (type {})", method.text, type_name(result));
  charge(result.as<Str>()->length() / 16);
  return result.as<Str>()->text();
}

// The protocol of sequences that have only `__getitem__`.
Value iterate_by_index(const Value& sequence) {
  return make_iterator("iterator", [sequence, index = int64_t{0}]() mutable {
    try {
      return get_item(sequence, index++);
    } catch (const Raised& raised) {
      if (!raised.is(Exc::IndexError) && !raised.is(Exc::StopIteration)) throw;
      return Value::absent();
    }
  });
}

}  // namespace

Value require_special(Name name, const Args& args, fmt::string_view complaint) {
  Value result = call_special(name, args);
  if (result.is_present()) return result;
  refuse_real_name(type_of(args[0]), name.text);
  raise_formatted(Exc::TypeError, complaint, fmt::make_format_args(type_name(args[0])));
}

Type& type_of(const Value& value) {
  if (value.is_object()) return value.object().type();
  if (value.is_float()) return builtin_type(Builtin::Float);
  return builtin_type(value.is_bool() ? Builtin::Bool : value.is_int() ? Builtin::Int : Builtin::None);
}

// An error that names the class of a stand-in is not one that the real value would cause, so the stand-in stops first.
const std::string& type_name(const Value& value) {
  const Type& type = type_of(require_known(value));
  if (!type.is_native && type.lookup("__refuse__")) call_method(value, "__refuse__");
  const auto* method = value.as<Method>();
  if (method && method->function.is(Kind::Native)) return builtin_type(Builtin::Native).message_name;
  return type.message_name;
}

bool is_instance(const Value& value, const Type& type) { return type_of(value).is_subclass_of(type); }

bool is_callable(const Value& value) { return type_of(value).lookup("__call__") != nullptr; }

Value call_with_self(const Value& callable, const Value& self, const Args& args) {
  Values all;
  all.reserve(args.size() + 1);
  all.push_back(self);
  all.insert(all.end(), args.positional.begin(), args.positional.end());
  return call(callable, Args(all, args.keywords));
}

Value call_method(const Value& object, Name method, const Args& args) {
  return call(get_attribute(object, method), args);
}

Value get_item(const Value& container, const Value& key) {
  if (const Sequence* sequence = key.is_int() ? plain_sequence(container) : nullptr) {
    if (key.as_int() >= 0 && key.as_int() < sequence->size()) return sequence->items[static_cast<size_t>(key.as_int())];
  }
  if (const auto* type = container.as<Type>(); type && !type->type().lookup("__getitem__")) {
    const Value hook = find_attribute(container, "__class_getitem__");
    if (hook.is_absent()) raise(Exc::TypeError, "type '{}' is not subscriptable", type->message_name);
    return call(hook, {key});
  }
  return require_special("__getitem__", {container, key}, "'{}' object is not subscriptable");
}

void set_item(const Value& container, const Value& key, const Value& value) {
  require_special("__setitem__", {container, key, value}, "'{}' object does not support item assignment");
}

void delete_item(const Value& container, const Value& key) {
  require_special("__delitem__", {container, key}, "'{}' object doesn't support item deletion");
}

bool contains(const Value& container, const Value& item) {
  if (const Value answer = call_special("__contains__", {container, item}); answer.is_present()) return truth(answer);
  refuse_real_name(type_of(container), "__contains__");
  if (!is_iterable(container)) raise(Exc::TypeError, "argument of type '{}' is not iterable", type_name(container));
  const Value iterator = iterate(container);
  for (Value element = next(iterator); element.is_present(); element = next(iterator)) {
    if (equal(element, item)) return true;
  }
  return false;
}

int64_t length(const Value& value) {
  if (const Sequence* sequence = plain_sequence(value)) return sequence->size();
  const int64_t count = to_index(require_special("__len__", {value}, "object of type '{}' has no len()"));
  if (count < 0) raise(Exc::ValueError, "__len__() should return >= 0");
  return count;
}

bool truth(const Value& value) {
  if (value.is_int()) return value.as_bool();
  if (value.is_float()) return value.as_float() != 0;
  if (!value.is_object()) return false;
  if (const Sequence* sequence = plain_sequence(value)) return !sequence->items.empty();
  const Value answer = call_special("__bool__", {value});
  if (answer.is_absent()) return !type_of(value).lookup("__len__") || length(value) != 0;
  if (!require_known(answer).is_bool())
    raise(Exc::TypeError, "__bool__ should return bool, returned {}", type_name(answer));
  return answer.as_bool();
}

// CPython's, since it decides the order of a set.
int64_t hash_tuple(const Values& items) {
  constexpr uint64_t prime_1 = 11400714785074694791U;
  constexpr uint64_t prime_2 = 14029467366897019727U;
  constexpr uint64_t prime_5 = 2870177450012600261U;
  const DepthGuard guard;
  uint64_t mixed = prime_5;
  for (const Value& item : items) mixed = std::rotl(mixed + static_cast<uint64_t>(hash(item)) * prime_2, 31) * prime_1;
  charge(static_cast<int64_t>(items.size()));
  mixed += items.size() ^ (prime_5 ^ 3527539U);
  return mixed == UINT64_MAX ? 1546275796 : static_cast<int64_t>(mixed);
}

int64_t hash(const Value& value) {
  if (const auto* text = value.as<Str>()) return static_cast<int64_t>(text->name().hash);
  if (is_number(value)) return hash_number(value);
  if (!value.is_object()) return 0xfca86420;
  const Value* method = type_of(value).lookup("__hash__");
  if (!method || method->is_none()) raise(Exc::TypeError, "unhashable type: '{}'", type_name(value));
  const Value result = call_member(Value(*method), {value});
  if (!is_integer(result)) raise(Exc::TypeError, "__hash__ method should return an integer");
  return result.is_int() && result.as_int() != -1 ? result.as_int() : hash_number(result);
}

bool is_iterable(const Value& value) {
  return type_of(value).lookup("__iter__") || type_of(value).lookup("__getitem__");
}

Value iterate(const Value& iterable) {
  if (!type_of(iterable).lookup("__iter__") && is_iterable(iterable)) return iterate_by_index(iterable);
  Value iterator = require_special("__iter__", {iterable}, "'{}' object is not iterable");
  if (!iterator.is(Kind::Iterator) && !type_of(iterator).lookup("__next__")) {
    raise(Exc::TypeError, "iter() returned non-iterator of type '{}'", type_name(iterator));
  }
  return iterator;
}

Value next(const Value& iterator) {
  state().tick();
  if (auto* native = iterator.as<Iterator>()) return native->next();
  try {
    return require_special("__next__", {iterator}, "'{}' object is not an iterator");
  } catch (const Raised& raised) {
    if (!raised.is(Exc::StopIteration)) throw;
    return Value::absent();
  }
}

Values collect(const Value& iterable) {
  if (const Sequence* sequence = plain_sequence(iterable)) {
    reserve_memory(sequence->size());
    return sequence->items;
  }
  if (const auto* range = iterable.as<Range>()) reserve_memory(range->values.count);
  const Ref<List> items = make<List>();  // On the heap, so that it is weighed while it grows.
  const Value iterator = iterate(iterable);
  for (Value item = next(iterator); item.is_present(); item = next(iterator)) {
    state().count_allocation(2 * sizeof(Value));
    items->items.push_back(std::move(item));
  }
  return std::move(items->items);
}

std::string repr(const Value& value) {
  if (is_number(value)) return number_repr(value);
  if (!value.is_object()) return "None";
  return text_result("__repr__", {value}, " while getting the repr of an object");
}

std::string str(const Value& value) {
  if (!value.is_object()) return repr(value);
  return text_result("__str__", {value}, " while getting the str of an object");
}

std::string format(const Value& value, std::string_view spec) {
  if (spec.empty() && !value.is_object()) return repr(value);
  return text_result("__format__", {value, spec}, "");
}

bool is_index(const Value& value) { return value.is_int() || type_of(value).lookup("__index__"); }

Value to_integer(const Value& value) {
  if (value.is_int()) return value.as_int();
  if (value.is(Kind::BigInt)) return value;
  const Value result = require_special("__index__", {value}, "'{}' object cannot be interpreted as an integer");
  if (!is_integer(require_known(result)))
    raise(Exc::TypeError, "__index__ returned non-int (type {})", type_name(result));
  return to_integer(result);
}

int64_t to_index(const Value& value) {
  if (value.is_int()) return value.as_int();
  const Value integer = to_integer(value);
  if (!integer.is_int()) raise(Exc::OverflowError, "Python int too large to convert to C ssize_t");
  return integer.as_int();
}

double to_float(const Value& value) {
  if (value.is_float()) return value.as_float();
  if (value.is_int()) return static_cast<double>(value.as_int());
  if (const auto* big = value.as<BigIntObject>()) return big->number.to_double();
  if (!type_of(value).lookup("__float__") && is_index(value)) return to_float(to_integer(value));
  const Value result = require_special("__float__", {value}, "must be real number, not {}");
  if (!require_known(result).is_float())
    raise(Exc::TypeError, "{}.__float__ returned non-float (type {})", type_name(value), type_name(result));
  return result.as_float();
}

const std::string& to_text(const Value& value) {
  if (!value.is(Kind::Str)) raise(Exc::TypeError, "must be str, not {}", type_name(value));
  return value.as<Str>()->text();
}

ReprGuard::ReprGuard(const Object& object) {
  std::vector<const Object*>& shown = state().being_shown;
  is_repeat_ = std::find(shown.begin(), shown.end(), &object) != shown.end();
  shown.push_back(&object);
}

ReprGuard::~ReprGuard() { state().being_shown.pop_back(); }

std::string join_reprs(const Values& items) {
  std::string text;
  for (const Value& item : Values(items)) {
    const std::string shown = repr(item);
    grow_text(text, text.empty() ? shown : ", " + shown);
    charge(2);
  }
  return text;
}

void grow_text(std::string& text, std::string_view more) {
  const size_t needed = text.size() + more.size();
  if (needed > text.capacity()) reserve_memory(static_cast<int64_t>(needed), 2);
  text += more;
}

}  // namespace stridescope::python
