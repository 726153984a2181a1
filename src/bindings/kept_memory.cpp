#include "bindings/kept_memory.hpp"

namespace stridescope::bindings {
namespace {

constexpr int64_t mebibyte = int64_t{1} << 20U;
constexpr std::array<int64_t, 3> caps_by_kind = {128 * mebibyte, 320 * mebibyte, 48 * mebibyte};
constexpr int64_t bytes_per_description = 256;
constexpr int64_t bytes_per_described_axis = 8 * sizeof(int64_t);

}  // namespace

KeptMemory::Kind KeptMemory::kind_of(const Storage& storage) const {
  if (storage.unknown() == &no_room_in_trace) return Kind::AlreadyKept;
  const auto kept = versions_.find(storage.id());
  if (kept != versions_.end() && kept->second >= storage.version()) return Kind::AlreadyKept;
  if (kept != versions_.end() && storage.bytes_held() > 0) return Kind::Rewritten;
  return storage.bytes_held() < mebibyte ? Kind::Small : Kind::Large;
}

bool KeptMemory::has_room_in(Kind kind) const {
  const auto slot = static_cast<size_t>(kind);
  return kind == Kind::AlreadyKept || bytes_.at(slot) < caps_by_kind.at(slot);
}

bool KeptMemory::has_room_for(const Storage& storage) const { return has_room_in(kind_of(storage)); }

Tensor KeptMemory::fitted(const Tensor& snapshot) const {
  const Storage& storage = snapshot.storage();
  if (has_room_for(storage) || kind_of(storage) == Kind::Small) return snapshot;
  auto bare = std::make_shared<Storage>(storage.byte_count(), no_room_in_trace);
  bare->set_identity(storage.id(), storage.version());
  bare->set_device(storage.device());
  return {std::move(bare), snapshot.layout(), snapshot.dtype()};
}

bool KeptMemory::has_room_for_listed(const Storage& storage) const {
  const Kind kind = kind_of(storage);
  const auto slot = static_cast<size_t>(kind);
  return kind == Kind::AlreadyKept || bytes_.at(slot) + storage.bytes_held() < caps_by_kind.at(slot) / 2;
}

void KeptMemory::keep(const Storage& storage) {
  const Kind kind = kind_of(storage);
  if (kind == Kind::AlreadyKept) return;
  versions_[storage.id()] = storage.version();
  bytes_.at(static_cast<size_t>(kind)) += storage.bytes_held();
}

void KeptMemory::keep_description(const Layout& layout) {
  bytes_[static_cast<size_t>(Kind::Small)] += bytes_per_description + layout.rank() * bytes_per_described_axis;
}

}  // namespace stridescope::bindings
