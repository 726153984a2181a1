#include "python/objects.hpp"

#include <algorithm>
#include <bit>

#include "python/model/members.hpp"
#include "python/model/numbers.hpp"
#include "python/model/state.hpp"
#include "python/unicode.hpp"

namespace stridescope::python {
namespace {

Progression make_progression(int64_t start, int64_t stop, int64_t step) {
  const auto wide = [](int64_t number) { return static_cast<uint64_t>(number); };
  if (step > 0 ? start >= stop : start <= stop) return {start, stop, step, 0};
  const uint64_t distance = step > 0 ? wide(stop) - wide(start) : wide(start) - wide(stop);
  const uint64_t count = (distance - 1) / (step > 0 ? wide(step) : 0 - wide(step)) + 1;
  if (count > wide(INT64_MAX)) unsupported("a range of more than 2**63 numbers");
  return {start, stop, step, static_cast<int64_t>(count)};
}

int64_t slice_bound(const Value& bound) {
  if (const auto* big = bound.as<BigIntObject>()) return big->number.is_negative() ? -INT64_MAX : INT64_MAX;
  if (!is_index(bound)) raise(Exc::TypeError, "slice indices must be integers or None or have an __index__ method");
  return std::max(to_index(bound), -INT64_MAX);
}

}  // namespace

Value::Value(std::string text) : Value(*new Str(std::move(text))) {}

bool Value::is(const Value& other) const {
  if (tag_ != other.tag_) return false;
  switch (tag_) {
    case Tag::Object:
      return as_.object == other.as_.object;
    case Tag::Float:
      return std::bit_cast<uint64_t>(as_.real) == std::bit_cast<uint64_t>(other.as_.real);
    case Tag::Bool:
    case Tag::Int:
      return as_.integer == other.as_.integer;
    default:
      return true;
  }
}

Str::Str(std::string utf8) : Object(builtin_type(Builtin::Str), Kind::Str), text_(std::move(utf8)) {
  const bool ascii = std::all_of(text_.begin(), text_.end(), [](char byte) { return (byte & 0x80) == 0; });
  length_ = ascii ? static_cast<int64_t>(text_.size()) : count_code_points(text_);
  state().count_allocation(text_.size());
}

Name Str::name() const {
  if (hash_ == 0) hash_ = hash_text(text_);
  return {text_, hash_};
}

size_t Str::offset_of(int64_t position) const {
  constexpr size_t spacing = 32;
  if (position == length_) return text_.size();
  const auto wanted = static_cast<size_t>(position);
  if (is_ascii()) return wanted;
  const auto skip = [this](size_t offset, size_t count) {
    for (; count > 0; --count) decode_utf8(text_, offset);
    return offset;
  };
  if (wanted < spacing) return skip(0, wanted);
  while (landmarks_.size() < wanted / spacing) {
    state().tick();
    landmarks_.push_back(skip(landmarks_.empty() ? 0 : landmarks_.back(), spacing));
  }
  return skip(landmarks_[wanted / spacing - 1], wanted % spacing);
}

std::string_view Str::part(int64_t start, int64_t count) const {
  if (count <= 0) return {};
  const size_t begin = offset_of(start);
  return std::string_view(text_).substr(begin, offset_of(start + count) - begin);
}

void Str::extend(const Str& more) {
  charge(static_cast<int64_t>(more.text_.size() / 16));
  grow_text(text_, more.text_);
  length_ += more.length_;
  hash_ = 0;
}

Bytes::Bytes(std::string content) : Object(builtin_type(Builtin::Bytes), Kind::Bytes), data(std::move(content)) {
  state().count_allocation(data.size());
}

Sequence::Sequence(Type& type, Kind kind, Values values) : Object(type, kind), items(std::move(values)) {
  state().count_allocation(items.size() * sizeof(Value));
}

List::List(Values values) : Sequence(builtin_type(Builtin::List), Kind::List, std::move(values)) {}

Tuple::Tuple(Values values) : Tuple(builtin_type(Builtin::Tuple), std::move(values)) {}

Slice::Slice(Value from, Value to, Value by)
    : Object(builtin_type(Builtin::Slice), Kind::Slice),
      start(std::move(from)),
      stop(std::move(to)),
      step(std::move(by)) {}

Progression Slice::indices(int64_t length) const {
  const int64_t stride = step.is_none() ? 1 : slice_bound(step);
  if (stride == 0) raise(Exc::ValueError, "slice step cannot be zero");
  const int64_t lowest = stride < 0 ? -1 : 0;
  const int64_t highest = length + lowest;
  const auto resolve = [&](const Value& bound, int64_t fallback) {
    if (bound.is_none()) return fallback;
    const int64_t position = slice_bound(bound);
    return std::clamp(position < 0 ? position + length : position, lowest, highest);
  };
  const int64_t first = resolve(start, stride < 0 ? highest : lowest);
  return make_progression(first, resolve(stop, stride < 0 ? lowest : highest), stride);
}

Range::Range(int64_t start, int64_t stop, int64_t step)
    : Object(builtin_type(Builtin::Range), Kind::Range), values(make_progression(start, stop, step)) {}

Value make_list(Values items) { return make<List>(std::move(items)); }
Value make_tuple(Values items) { return make<Tuple>(std::move(items)); }
Value make_bytes(std::string data) { return make<Bytes>(std::move(data)); }
Values to_values(std::span<const int64_t> numbers) { return {numbers.begin(), numbers.end()}; }

Value ellipsis() { return state().ellipsis; }
Value not_implemented() { return state().not_implemented; }

}  // namespace stridescope::python
