#include "python/model/set.hpp"

#include <bit>
#include <optional>

#include "python/model/state.hpp"

namespace stridescope::python {

size_t Set::locate(const Value& key, uint64_t hash) const {
  constexpr size_t linear_probes = 9;
  const size_t mask = table_.size() - 1;
  std::optional<size_t> reusable;
  uint64_t perturbation = hash;
  for (auto start = static_cast<size_t>(hash & mask);;) {
    const size_t last = start + linear_probes <= mask ? start + linear_probes : start;
    for (size_t index = start; index <= last; ++index) {
      state().tick();
      if (!table_[index].was_used) return reusable.value_or(index);
      const Value candidate = table_[index].key;
      if (candidate.is_absent()) reusable = index;
      const bool found = candidate.is_present() && table_[index].hash == hash && equal(candidate, key);
      if (table_.size() != mask + 1) raise(Exc::RuntimeError, "Set changed size during iteration");
      if (found) return index;
    }
    perturbation >>= 5U;
    start = static_cast<size_t>((start * uint64_t{5} + 1 + perturbation) & mask);
  }
}

void Set::insert(const Value& key, uint64_t hash) {
  Slot& slot = table_[locate(key, hash)];
  if (slot.key.is_present()) return;
  filled_ += slot.was_used ? 0 : 1;
  ++used_;
  slot = {key, hash, true};
}

void Set::resize(size_t least_used) {
  const size_t size = std::max(smallest_table, std::bit_ceil(least_used + 1));
  reserve_memory(static_cast<int64_t>(size), sizeof(Slot));
  const std::vector<Slot> old = std::exchange(table_, std::vector<Slot>(size));
  used_ = filled_ = 0;
  for (const Slot& slot : old) {
    if (slot.key.is_present()) insert(slot.key, slot.hash);
  }
}

void Set::make_room_for(size_t more) {
  if ((filled_ + more) * 5 >= (table_.size() - 1) * 3) resize((used_ + more) * 2);
}

bool Set::has(const Value& key) const {
  const size_t index = locate(key, static_cast<uint64_t>(hash(key)));
  return table_[index].key.is_present();
}

void Set::add(const Value& key) {
  insert(key, static_cast<uint64_t>(hash(key)));
  if (filled_ * 5 >= (table_.size() - 1) * 3) resize(used_ * (used_ > 50000 ? 2 : 4));
}

void Set::update(const Value& source) {
  const Set* other = source.as<Set>();
  if (!other) {
    if (const auto* dict = source.as<Dict>()) make_room_for(static_cast<size_t>(dict->size()));
    for (const Value& key : collect(source)) add(key);
    return;
  }
  if (other == this || other->used_ == 0) return;
  make_room_for(other->used_);
  if (filled_ == 0 && table_.size() == other->table_.size() && other->filled_ == other->used_) {
    table_ = other->table_;
    used_ = filled_ = other->used_;
    return;
  }
  for (const Value& key : other->keys()) add(key);
}

bool Set::discard(const Value& key) {
  const size_t index = locate(key, static_cast<uint64_t>(hash(key)));
  if (table_[index].key.is_absent()) return false;
  table_[index].key = Value::absent();
  --used_;
  return true;
}

Value Set::pop() {
  if (used_ == 0) return Value::absent();
  while (table_[pop_position_ %= table_.size()].key.is_absent()) {
    state().tick();
    ++pop_position_;
  }
  --used_;
  return std::exchange(table_[pop_position_++].key, Value::absent());
}

void Set::clear() {
  table_.assign(smallest_table, Slot());
  used_ = filled_ = 0;
}

void Set::swap(Set& other) noexcept {
  std::swap(table_, other.table_);
  std::swap(used_, other.used_);
  std::swap(filled_, other.filled_);
}

Value Set::next_key(size_t& position) const {
  for (; position < table_.size(); state().tick()) {
    if (const Value& key = table_[position++].key; key.is_present()) return key;
  }
  return Value::absent();
}

Values Set::keys() const {
  Values all;
  size_t position = 0;
  for (Value key = next_key(position); key.is_present(); key = next_key(position)) all.push_back(key);
  charge(size());
  return all;
}

}  // namespace stridescope::python
