#include "tensor/storage.hpp"

#include <cstdlib>
#include <cstring>

#include "tensor/checks.hpp"
#include "tensor/run_state.hpp"

namespace stridescope {
namespace {

// calloc, because large blocks then come from the system already zeroed.
std::shared_ptr<std::byte> allocate_bytes(int64_t byte_count) {
  check_memory(byte_count, 1);
  auto* bytes = static_cast<std::byte*>(std::calloc(byte_count == 0 ? 1 : static_cast<size_t>(byte_count), 1));
  if (bytes == nullptr) fail(ErrorKind::Limit, "this needs {} bytes of memory, and the system has no more", byte_count);
  current_run()->bytes_in_use += byte_count;
  return {bytes, [run = current_run(), byte_count](std::byte* block) {
            run->bytes_in_use -= byte_count;
            std::free(block);
          }};
}

}  // namespace

Storage::Storage(int64_t byte_count)
    : id_(++current_run()->last_storage_id), byte_count_(byte_count), bytes_(allocate_bytes(byte_count)) {}

std::byte* Storage::mutable_data() {
  if (bytes_.use_count() > 1) {
    grow(byte_count_);
  } else {
    ++version_;
  }
  return bytes_.get();
}

void Storage::grow(int64_t byte_count) {
  std::shared_ptr<std::byte> own = allocate_bytes(byte_count);
  charge_elements(byte_count_ / 8);
  std::memcpy(own.get(), bytes_.get(), static_cast<size_t>(byte_count_));
  bytes_ = std::move(own);
  byte_count_ = byte_count;
  ++version_;
}

std::shared_ptr<Storage> Storage::snapshot() const { return std::make_shared<Storage>(*this); }

}  // namespace stridescope
