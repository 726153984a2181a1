#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace stridescope::python {

class Dict;
class Iterator;
class Object;
class Type;

namespace heap {
// Set while a finished run frees all of its objects at once, cycles included.
inline constinit thread_local bool closing = false;
void destroy(Object* object) noexcept;
}  // namespace heap

// The C++ classes that the evaluator tells apart without a dynamic_cast.
enum class Kind : uint8_t {
  Other,
  BigInt,
  Str,
  Bytes,
  List,
  Tuple,
  Dict,
  Set,
  Slice,
  Range,
  Iterator,
  Native,
  Function,
  Method,
  Property,
  Type,
  Module,
  Exception,
  StaticMethod,
  ClassMethod,
  Super,
  Unavailable,
};

// Anything with an identity. Objects belong to the run that made them: no Value may outlive it.
// Derive from this to give a native type its C++ payload, and create it with `make`.
class Object {
 public:
  explicit Object(Type& type, Kind kind = Kind::Other) : Object(&type, kind) {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object();

  Kind kind() const { return kind_; }
  Type& type() const { return *type_; }
  void set_type(Type& type) { type_ = &type; }

  // What `id` gives. It counts objects, so that it is the same in every run.
  int64_t identity() const { return 0x7f0000000000 + int64_t{serial_} * 16; }

  // The `__dict__`, made on first use.
  Dict& attributes();
  Dict* attributes_if_any() const { return attributes_; }

  // Bytes owned beyond the object itself, counted against the memory limit.
  virtual int64_t footprint() const { return 0; }

  uint32_t reference_count() const { return references_; }
  void retain() { ++references_; }
  static void release(Object* object) {
    if (!heap::closing && --object->references_ == 0) heap::destroy(object);
  }

 protected:
  Object(Type* type, Kind kind);

 private:
  friend class Heap;
  uint32_t references_ = 0;
  uint32_t serial_ = 0;
  Kind kind_;
  Type* type_;  // Types live until the run ends.
  Dict* attributes_ = nullptr;
  Object* previous_ = nullptr;
  Object* next_ = nullptr;
};

// A counted pointer to an object of a known class.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(T* object) : object_(object) {
    if (object_) object_->retain();
  }
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ && !heap::closing) Object::release(object_);
  }

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  T* object_ = nullptr;
};

template <class T, class... Arguments>
Ref<T> make(Arguments&&... arguments) {
  return Ref<T>(new T(std::forward<Arguments>(arguments)...));
}

// Whether its Kind identifies the class. Iterators share one, so theirs says nothing about a subclass.
template <class T>
concept HasKind = requires {
  T::matches(Kind::Other);
}
&&(std::same_as<T, Iterator> || !requires(T & object) { object.next(); });

// Any Python value. None (the default), bools, 64-bit ints and floats are held inline.
class Value {
 public:
  Value() = default;
  template <std::integral T>
  Value(T number) : tag_(std::same_as<T, bool> ? Tag::Bool : Tag::Int), as_{.integer = static_cast<int64_t>(number)} {}
  Value(double number) : tag_(Tag::Float), as_{.real = number} {}
  Value(std::string text);
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  Value(Object& object) : tag_(Tag::Object), as_{.object = &object} { object.retain(); }
  template <class T>
  Value(const Ref<T>& object) : Value(static_cast<Object&>(*object)) {}

  Value(const Value& other) : tag_(other.tag_), as_(other.as_) {
    if (tag_ == Tag::Object) as_.object->retain();
  }
  Value(Value&& other) noexcept : tag_(other.tag_), as_(other.as_) { other.tag_ = Tag::None; }
  Value& operator=(Value other) noexcept {
    const Tag tag = tag_;
    const Payload payload = as_;
    tag_ = other.tag_;
    as_ = other.as_;
    other.tag_ = tag;
    other.as_ = payload;
    return *this;
  }
  ~Value() {
    if (tag_ == Tag::Object) Object::release(as_.object);
  }

  // "No value": an argument that was not passed, a failed look-up, the end of an iterator. Programs never see it.
  static Value absent() {
    Value value;
    value.tag_ = Tag::Absent;
    return value;
  }
  bool is_absent() const { return tag_ == Tag::Absent; }
  bool is_present() const { return tag_ != Tag::Absent; }
  // Passed, and not None.
  bool is_given() const { return tag_ != Tag::Absent && tag_ != Tag::None; }

  bool is_none() const { return tag_ == Tag::None; }
  bool is_bool() const { return tag_ == Tag::Bool; }
  // Bools are ints, as in Python. Ints beyond 64 bits are objects of Kind::BigInt.
  bool is_int() const { return tag_ == Tag::Int || tag_ == Tag::Bool; }
  bool is_float() const { return tag_ == Tag::Float; }
  bool is_object() const { return tag_ == Tag::Object; }
  bool is(Kind kind) const { return tag_ == Tag::Object && as_.object->kind() == kind; }
  // Python's `is`.
  bool is(const Value& other) const;

  // These do not check or convert; `to_index` and `to_float` do.
  bool as_bool() const { return as_.integer != 0; }
  int64_t as_int() const { return as_.integer; }
  double as_float() const { return as_.real; }
  Object& object() const { return *as_.object; }

  // The object, if it is a T (also when its Python type is a subclass); else null.
  template <class T>
  T* as() const {
    if (tag_ != Tag::Object) return nullptr;
    if constexpr (HasKind<T>) {
      return T::matches(as_.object->kind()) ? static_cast<T*>(as_.object) : nullptr;
    } else {
      return dynamic_cast<T*>(as_.object);
    }
  }

 private:
  enum class Tag : uint8_t { None, Absent, Bool, Int, Float, Object };
  union Payload {
    int64_t integer;
    double real;
    Object* object;
  };
  Tag tag_ = Tag::None;
  Payload as_{.integer = 0};
};

using Values = std::vector<Value>;

constexpr uint64_t hash_text(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325U;  // FNV-1a.
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  return hash >> 1U;
}

// An attribute's name with its hash. It does not own the text.
struct Name {
  consteval Name(const char* literal) : text(literal), hash(hash_text(text)) {}
  constexpr Name(std::string_view name) : text(name), hash(hash_text(name)) {}
  Name(const std::string& name) : Name(std::string_view(name)) {}
  constexpr Name(std::string_view name, uint64_t known_hash) : text(name), hash(known_hash) {}

  std::string_view text;
  uint64_t hash;
};

}  // namespace stridescope::python
