#pragma once

#include "python/native.hpp"

namespace stridescope::python {

// A set or a frozenset. It probes and grows as CPython's does, because programs print the order that results.
class Set final : public Object {
 public:
  static bool matches(Kind kind) { return kind == Kind::Set; }
  explicit Set(Type& type = builtin_type(Builtin::Set)) : Object(type, Kind::Set), table_(smallest_table) {}

  int64_t size() const { return static_cast<int64_t>(used_); }
  bool has(const Value& key) const;
  void add(const Value& key);
  // Adds everything in an iterable.
  void update(const Value& source);
  bool discard(const Value& key);
  // Absent when empty.
  Value pop();
  void clear();
  void swap(Set& other) noexcept;

  // The first key at or after `position`, which moves past it; absent at the end.
  Value next_key(size_t& position) const;
  Values keys() const;
  int64_t footprint() const override { return static_cast<int64_t>(table_.size() * sizeof(Slot)); }

 private:
  static constexpr size_t smallest_table = 8;
  struct Slot {
    Value key = Value::absent();
    uint64_t hash = 0;
    bool was_used = false;  // An erased key leaves this behind, so that probing goes on past it.
  };

  // The key's slot, or the one that it would go to.
  size_t locate(const Value& key, uint64_t hash) const;
  void insert(const Value& key, uint64_t hash);
  void resize(size_t least_used);
  void make_room_for(size_t more);

  std::vector<Slot> table_;
  size_t used_ = 0, filled_ = 0, pop_position_ = 0;
};

}  // namespace stridescope::python
