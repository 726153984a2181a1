#include "bindings/kept_memory.hpp"

namespace stridescope::bindings {
namespace {

constexpr int64_t mebibyte = int64_t{1} << 20U;
constexpr std::array<int64_t, 3> caps_by_kind = {128 * mebibyte, 320 * mebibyte, 48 * mebibyte};
constexpr int64_t bytes_per_description = 256;

}  // namespace

KeptMemory::Kind KeptMemory::kind_of(const Storage& storage) const {
  const auto kept = versions_.find(storage.id());
  if (kept != versions_.end()) return kept->second >= storage.version() ? Kind::AlreadyKept : Kind::Rewritten;
  return storage.byte_count() < mebibyte ? Kind::Small : Kind::Large;
}

bool KeptMemory::has_room_in(Kind kind) const {
  const auto slot = static_cast<size_t>(kind);
  return kind == Kind::AlreadyKept || bytes_.at(slot) < caps_by_kind.at(slot);
}

bool KeptMemory::has_room_for(const Storage& storage) const { return has_room_in(kind_of(storage)); }

void KeptMemory::keep(const Storage& storage) {
  const Kind kind = kind_of(storage);
  if (kind == Kind::AlreadyKept) return;
  versions_[storage.id()] = storage.version();
  bytes_.at(static_cast<size_t>(kind)) += storage.byte_count();
}

void KeptMemory::keep_descriptions(size_t count) {
  bytes_[static_cast<size_t>(Kind::Small)] += static_cast<int64_t>(count) * bytes_per_description;
}

}  // namespace stridescope::bindings
