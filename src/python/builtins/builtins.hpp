#pragma once

#include "python/model/members.hpp"
#include "python/model/state.hpp"

namespace stridescope::python {

// Makes the built-in types and the `builtins` module of a run.
void create_builtin_types(State& run);
void install_builtins(State& run);

void install_core_types();
void install_callable_types();
void install_exceptions(Module& builtins);
void install_number_types();
void install_sequence_types();
void install_range_and_slice();
void install_str();
void install_bytes();
void install_dict();
void install_sets();
void install_functions(Module& builtins);
void install_iteration(Module& builtins);

// The class that `__new__` was called for, which must derive from `base`.
Type& class_argument(const Args& args, const Type& base);
// A new object of the built-in class T, as an instance of the class that `__new__` was called for.
template <class T, class... Arguments>
Value make_for_class(const Args& args, Arguments&&... arguments) {
  const Ref<T> object = make<T>(std::forward<Arguments>(arguments)...);
  object->set_type(class_argument(args, object->type()));
  return object;
}

// For a constructor that takes one optional argument; absent if it was left out.
Value only_argument(const Args& args, std::string_view class_name);

// Defines all six comparisons; `body` returns `not_implemented()` to decline.
void define_comparisons(Type& type, Value (*body)(CompareOp, const Value&, const Value&));
// Lets the class be subscripted in annotations and aliases: `list[int]`.
void define_generic_alias(Type& type);

// Turns an index that may be negative into a position; raises IndexError with `complaint`.
size_t checked_position(const Value& index, int64_t size, std::string_view complaint);
// `count` copies of a str's or a bytes' content.
std::string repeat_text(const std::string& text, int64_t count);
// The positions that a method's optional `start` and `end` arguments select.
Progression search_window(const Args& args, size_t first_argument, int64_t size);

// Stable. `key` may be absent or None.
void sort_values(Values& items, const Value& key, bool reverse);

}  // namespace stridescope::python
