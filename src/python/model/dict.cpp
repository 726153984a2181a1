#include <bit>

#include "python/model/state.hpp"

namespace stridescope::python {
namespace {

// Ints hash to themselves, so the bits are spread before the low ones pick a slot.
size_t first_slot(uint64_t hash, size_t slot_count) {
  return static_cast<size_t>((hash * 0x9E3779B97F4A7C15U) >> 32U) & (slot_count - 1);
}

}  // namespace

Dict::Dict() : Object(builtin_type(Builtin::Dict), Kind::Dict) {}

int32_t Dict::locate(const Value& key, uint64_t hash) const {
  // Comparing keys can run Python code that resizes the table, so no reference into it is kept.
  for (size_t step = 0; step < slots_.size(); ++step) {
    state().tick();
    const int32_t index = slots_[(first_slot(hash, slots_.size()) + step) & (slots_.size() - 1)];
    if (index < 0) break;
    const auto position = static_cast<size_t>(index);
    if (position >= entries_.size() || entries_[position].hash != hash) continue;
    const Value candidate = entries_[position].key;
    if (candidate.is_present() && equal(candidate, key) && position < entries_.size() &&
        entries_[position].key.is(candidate)) {
      return index;
    }
  }
  return -1;
}

int32_t Dict::locate(Name name) const {
  if (slots_.empty()) return -1;
  for (size_t slot = first_slot(name.hash, slots_.size()); slots_[slot] >= 0; slot = (slot + 1) & (slots_.size() - 1)) {
    const auto position = static_cast<size_t>(slots_[slot]);
    if (position >= entries_.size() || entries_[position].hash != name.hash) continue;
    const Str* key = entries_[position].key.as<Str>();
    if (key && key->text() == name.text) return slots_[slot];
  }
  return -1;
}

void Dict::link(int32_t index) {
  size_t slot = first_slot(entries_[static_cast<size_t>(index)].hash, slots_.size());
  while (slots_[slot] >= 0) slot = (slot + 1) & (slots_.size() - 1);
  slots_[slot] = index;
  ++used_slots_;
}

void Dict::rebuild_slots() {
  std::erase_if(entries_, [](const Entry& entry) { return entry.key.is_absent(); });
  slots_.assign(std::bit_ceil(entries_.size() * 3 + 8), -1);
  used_slots_ = first_position_ = 0;
  for (size_t index = 0; index < entries_.size(); ++index) link(static_cast<int32_t>(index));
}

void Dict::append(Entry entry) {
  if (used_slots_ * 3 >= slots_.size() * 2) rebuild_slots();
  state().count_allocation(2 * sizeof(Entry));
  entries_.push_back(std::move(entry));
  link(static_cast<int32_t>(entries_.size() - 1));
  ++size_;
}

Value Dict::get(const Value& key) const {
  const int32_t index = locate(key, static_cast<uint64_t>(hash(key)));
  return index < 0 ? Value::absent() : entries_[static_cast<size_t>(index)].value;
}

void Dict::set(const Value& key, Value value) {
  const auto key_hash = static_cast<uint64_t>(hash(key));
  const int32_t index = locate(key, key_hash);
  if (index < 0) return append({key, std::move(value), key_hash});
  entries_[static_cast<size_t>(index)].value = std::move(value);
}

Value Dict::erase(const Value& key) {
  const int32_t index = locate(key, static_cast<uint64_t>(hash(key)));
  if (index < 0) return Value::absent();
  Entry erased = std::exchange(entries_[static_cast<size_t>(index)], Entry{Value::absent(), {}, 0});
  --size_;
  while (!entries_.empty() && entries_.back().key.is_absent()) entries_.pop_back();
  if (entries_.empty()) first_position_ = 0;
  while (first_position_ < entries_.size() && entries_[first_position_].key.is_absent()) ++first_position_;
  return std::move(erased.value);
}

void Dict::clear() {
  slots_.clear();
  entries_.clear();
  size_ = 0;
  used_slots_ = first_position_ = 0;
}

const Value* Dict::find(Name name) const {
  const int32_t index = locate(name);
  return index < 0 ? nullptr : &entries_[static_cast<size_t>(index)].value;
}

void Dict::define(Name name, Value value) {
  const int32_t index = locate(name);
  if (index < 0) return append({name.text, std::move(value), name.hash});
  entries_[static_cast<size_t>(index)].value = std::move(value);
}

std::vector<Dict::Entry> Dict::items() const {
  state().fuel_at_hand -= static_cast<int64_t>(entries_.size());
  std::vector<Entry> live;
  live.reserve(static_cast<size_t>(size_));
  for (const Entry& entry : entries_) {
    if (entry.key.is_present()) live.push_back(entry);
  }
  return live;
}

int64_t Dict::footprint() const {
  return static_cast<int64_t>(entries_.capacity() * sizeof(Entry) + slots_.capacity() * sizeof(int32_t));
}

}  // namespace stridescope::python
