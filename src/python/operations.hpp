#pragma once

#include "python/native.hpp"

// What Python's syntax and builtins do to any value. All of these may run Python code, and raise as Python does.
namespace stridescope::python {

enum class BinaryOp : uint8_t { Add, Sub, Mul, MatMul, TrueDiv, FloorDiv, Mod, Pow, LShift, RShift, And, Or, Xor };
enum class UnaryOp : uint8_t { Neg, Pos, Invert };
enum class CompareOp : uint8_t { Eq, Ne, Lt, Le, Gt, Ge };

Type& type_of(const Value& value);
// As in error messages: "int", "Tensor".
const std::string& type_name(const Value& value);
bool is_instance(const Value& value, const Type& type);

Value call(const Value& callable, const Args& args = {});
Value call_method(const Value& object, Name method, const Args& args = {});
bool is_callable(const Value& value);

Value get_attribute(const Value& object, Name name);
// Absent where `get_attribute` would raise AttributeError.
Value find_attribute(const Value& object, Name name);
void set_attribute(const Value& object, Name name, const Value& value);
void delete_attribute(const Value& object, Name name);

Value get_item(const Value& container, const Value& key);
void set_item(const Value& container, const Value& key, const Value& value);
void delete_item(const Value& container, const Value& key);
bool contains(const Value& container, const Value& item);
int64_t length(const Value& value);

Value binary(BinaryOp op, const Value& left, const Value& right);
Value in_place(BinaryOp op, const Value& left, const Value& right);
Value unary(UnaryOp op, const Value& operand);
Value compare(CompareOp op, const Value& left, const Value& right);
// As containers compare their elements: identical, or `==` is true.
bool equal(const Value& left, const Value& right);
bool truth(const Value& value);
int64_t hash(const Value& value);

bool is_iterable(const Value& value);
Value iterate(const Value& iterable);
// Absent at the end.
Value next(const Value& iterator);
Values collect(const Value& iterable);

std::string repr(const Value& value);
std::string str(const Value& value);
std::string format(const Value& value, std::string_view spec);
// The shortest text that reads back as the same float, as `repr` writes it.
std::string float_repr(double number);

// An int, or anything with `__index__`.
bool is_index(const Value& value);
int64_t to_index(const Value& value);
// A float, an int, or anything with `__float__` or `__index__`.
double to_float(const Value& value);
// The text of a str; anything else raises TypeError.
const std::string& to_text(const Value& value);

}  // namespace stridescope::python
