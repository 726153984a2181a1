#include "tensor/storage.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <cstdlib>
#include <cstring>

#include "tensor/checks.hpp"
#include "tensor/run_state.hpp"

namespace stridescope {
namespace {

constexpr size_t cache_line_bytes = 64;

// A block that is about to be written whole then takes one page fault for every 2 MiB, instead of 512.
void ask_for_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] size_t byte_count) {
#ifdef __linux__
  constexpr size_t huge_page_bytes = size_t{2} << 20U;
  if (std::align(huge_page_bytes, huge_page_bytes, start, byte_count) == nullptr) return;
  madvise(start, byte_count - byte_count % huge_page_bytes, MADV_HUGEPAGE);
#endif
}

// The bytes start on a cache line. Zeros come from calloc, because the system gives large blocks already zeroed.
std::shared_ptr<std::byte> allocate_bytes(int64_t byte_count, bool zeroed) {
  check_memory(byte_count, 1);
  size_t room = static_cast<size_t>(byte_count) + cache_line_bytes;
  void* const block = zeroed ? std::calloc(room, 1) : std::malloc(room);
  if (block == nullptr) fail(ErrorKind::Limit, "this needs {} bytes of memory, and the system has no more", byte_count);
  if (!zeroed) ask_for_huge_pages(block, room);
  void* start = block;
  std::align(cache_line_bytes, static_cast<size_t>(byte_count), start, room);
  current_run()->bytes_in_use += byte_count;
  return {static_cast<std::byte*>(start), [run = current_run(), block, byte_count](std::byte* /*start*/) {
            run->bytes_in_use -= byte_count;
            std::free(block);
          }};
}

}  // namespace

Storage::Storage(int64_t byte_count)
    : id_(++current_run()->last_storage_id), byte_count_(byte_count), bytes_(allocate_bytes(byte_count, true)) {}

Storage::Storage(int64_t byte_count, Unfilled /*tag*/)
    : id_(++current_run()->last_storage_id), byte_count_(byte_count), bytes_(allocate_bytes(byte_count, false)) {}

std::byte* Storage::mutable_data() {
  if (bytes_.use_count() > 1) {
    grow(byte_count_);
  } else {
    ++version_;
  }
  return bytes_.get();
}

void Storage::grow(int64_t byte_count) {
  std::shared_ptr<std::byte> own = allocate_bytes(byte_count, byte_count > byte_count_);
  charge_elements(byte_count_ / 8);
  std::memcpy(own.get(), bytes_.get(), static_cast<size_t>(byte_count_));
  bytes_ = std::move(own);
  byte_count_ = byte_count;
  ++version_;
}

std::shared_ptr<Storage> Storage::snapshot() const { return std::make_shared<Storage>(*this); }

}  // namespace stridescope
