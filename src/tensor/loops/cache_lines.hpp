#pragma once

#include "tensor/loops/vectors.hpp"

// A large copy spends its time waiting for memory. These fetch lines of the cache early, or not at all.
namespace stridescope {

inline constexpr ptrdiff_t line_bytes = 64;

#ifdef __wasm__
inline constexpr bool has_prefetch = false;
#else
inline constexpr bool has_prefetch = true;
#endif

// Asks for a line in the second cache, where it evicts nothing that is in use. It may lie outside the storage.
inline void prefetch(const std::byte* base, ptrdiff_t distance) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(base) + distance), 0, 2);
}

// Where there is no prefetch, a byte is read from each line of some runs, so that the waits overlap.
inline void touch_lines(const std::byte* first, ptrdiff_t run_count, ptrdiff_t step, ptrdiff_t run_bytes) {
  for (ptrdiff_t start = 0; !has_prefetch && start < run_bytes; start += line_bytes) {
    for (ptrdiff_t run = 0; run < run_count; ++run) {
      [[maybe_unused]] const std::byte seen = *static_cast<const volatile std::byte*>(first + (run * step + start));
    }
  }
}

inline void copy_line(std::byte* to, const std::byte* from) {
#pragma GCC unroll 4
  for (ptrdiff_t start = 0; start < line_bytes; start += vector_bytes)
    store_at(to + start, load_as<UInt8x16>(from + start));
}

// Whole lines can be written without reading them into the cache first, on some processors.
#ifdef __SSE2__
inline bool can_stream(const std::byte* to, ptrdiff_t byte_count) {
  return byte_count % line_bytes == 0 && reinterpret_cast<uintptr_t>(to) % line_bytes == 0;
}
inline void stream_line(std::byte* to, const std::byte* from) {
#pragma GCC unroll 4
  for (ptrdiff_t start = 0; start < line_bytes; start += vector_bytes)
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + start), load_as<__m128i>(from + start));
}
inline void end_streaming() { _mm_sfence(); }
#else
inline bool can_stream(const std::byte* /*to*/, ptrdiff_t /*byte_count*/) { return false; }
inline void stream_line(std::byte* to, const std::byte* from) { copy_line(to, from); }
inline void end_streaming() {}
#endif

}  // namespace stridescope
