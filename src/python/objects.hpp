#pragma once

#include <span>

#include "python/value.hpp"

// The built-in objects that native code reads and makes. Test for one with `value.as<List>()`.
namespace stridescope::python {

class Str final : public Object {
 public:
  static bool matches(Kind kind) { return kind == Kind::Str; }
  explicit Str(std::string utf8);

  const std::string& text() const { return text_; }
  int64_t length() const { return length_; }  // In code points.
  bool is_ascii() const { return length_ == static_cast<int64_t>(text_.size()); }
  Name name() const;
  // The bytes of `count` code points from `start`, found in constant time.
  std::string_view part(int64_t start, int64_t count) const;
  // Only for a string that nothing else refers to, since a str never changes.
  void extend(const Str& more);
  int64_t footprint() const override { return static_cast<int64_t>(text_.capacity()); }

 private:
  size_t offset_of(int64_t position) const;

  std::string text_;
  int64_t length_;
  mutable uint64_t hash_ = 0;
  mutable std::vector<size_t> landmarks_;  // The offsets of evenly spaced code points, as far as any was asked for.
};

class Bytes final : public Object {
 public:
  static bool matches(Kind kind) { return kind == Kind::Bytes; }
  explicit Bytes(std::string content);
  int64_t footprint() const override { return static_cast<int64_t>(data.size()); }

  std::string data;
};

// A list or a tuple.
class Sequence : public Object {
 public:
  static bool matches(Kind kind) { return kind == Kind::List || kind == Kind::Tuple; }
  int64_t size() const { return static_cast<int64_t>(items.size()); }
  int64_t footprint() const override { return static_cast<int64_t>(items.capacity() * sizeof(Value)); }

  Values items;

 protected:
  Sequence(Type& type, Kind kind, Values values);
};

class List final : public Sequence {
 public:
  static bool matches(Kind kind) { return kind == Kind::List; }
  explicit List(Values values = {});
};

class Tuple final : public Sequence {
 public:
  static bool matches(Kind kind) { return kind == Kind::Tuple; }
  explicit Tuple(Values values = {});
  // An instance of a subclass of tuple, such as a named tuple.
  Tuple(Type& type, Values values) : Sequence(type, Kind::Tuple, std::move(values)) {}
};

// Keeps the order of insertion.
class Dict final : public Object {
 public:
  struct Entry {
    Value key;  // Absent once the entry is erased.
    Value value;
    uint64_t hash;
  };

  static bool matches(Kind kind) { return kind == Kind::Dict; }
  Dict();

  int64_t size() const { return size_; }
  // Absent when there is no such key.
  Value get(const Value& key) const;
  void set(const Value& key, Value value);
  Value erase(const Value& key);
  void clear();

  // The same for string keys, without making a Str.
  const Value* find(Name name) const;
  void define(Name name, Value value);

  // A copy of the live entries, so that it stays valid while Python code runs.
  std::vector<Entry> items() const;
  const std::vector<Entry>& entries_with_gaps() const { return entries_; }
  // Where the first live entry is among them.
  size_t first_position() const { return first_position_; }
  int64_t footprint() const override;

 private:
  int32_t locate(const Value& key, uint64_t hash) const;
  int32_t locate(Name name) const;
  void append(Entry entry);
  void rebuild_slots();
  void link(int32_t index);

  std::vector<Entry> entries_;
  std::vector<int32_t> slots_;  // Open addressing into `entries_`; -1 is free.
  int64_t size_ = 0;
  size_t used_slots_ = 0;
  size_t first_position_ = 0;
};

// The `count` positions start, start + step, ...
struct Progression {
  int64_t start, stop, step, count;
  int64_t at(int64_t index) const {
    return static_cast<int64_t>(static_cast<uint64_t>(start) +
                                static_cast<uint64_t>(index) * static_cast<uint64_t>(step));
  }
};

class Slice final : public Object {
 public:
  static bool matches(Kind kind) { return kind == Kind::Slice; }
  Slice(Value from, Value to, Value by);
  // The positions that it selects from a sequence of this length.
  Progression indices(int64_t length) const;

  Value start, stop, step;  // None where left out.
};

class Range final : public Object {
 public:
  static bool matches(Kind kind) { return kind == Kind::Range; }
  Range(int64_t start, int64_t stop, int64_t step);

  Progression values;
};

Value make_list(Values items);
Value make_tuple(Values items);
Value make_bytes(std::string data);
Values to_values(std::span<const int64_t> numbers);

Value ellipsis();
Value not_implemented();

}  // namespace stridescope::python
