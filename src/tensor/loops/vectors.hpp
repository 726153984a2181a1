#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>

// This folder holds the innermost loops, which even the page compiles for speed. They are written in the compiler's
// vector types, of the 16 bytes that SSE2, NEON and WebAssembly all have, and give the same bits on each.
namespace stridescope {

inline constexpr ptrdiff_t vector_bytes = 16;

using UInt8x16 = uint8_t __attribute__((vector_size(vector_bytes)));
using UInt16x8 = uint16_t __attribute__((vector_size(vector_bytes)));
using UInt32x4 = uint32_t __attribute__((vector_size(vector_bytes)));
using UInt64x2 = uint64_t __attribute__((vector_size(vector_bytes)));
using Int32x4 = int32_t __attribute__((vector_size(vector_bytes)));
using Float32x4 = float __attribute__((vector_size(vector_bytes)));
using Float64x2 = double __attribute__((vector_size(vector_bytes)));

// Neither needs an aligned address.
template <typename Value>
Value load_as(const void* address) {
  Value value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <typename Value>
void store_at(void* address, Value value) {
  std::memcpy(address, &value, sizeof value);
}

// Conversions of the two low lanes. GCC does not find SSE2's instructions for them by itself.
#ifdef __SSE2__
inline Float64x2 widened_low(Float32x4 floats) { return _mm_cvtps_pd(floats); }
inline Float32x4 narrowed_low(Float64x2 doubles) { return _mm_cvtpd_ps(doubles); }
#else
// Clang picks WebAssembly's instructions only while it sees each conversion alone, and else converts lane by lane.
inline Float32x4 kept_apart(Float32x4 floats) {
#ifdef __wasm_simd128__
  asm("" : "+r"(floats));
#endif
  return floats;
}
inline Float64x2 widened_low(Float32x4 floats) {
  const Float32x4 whole = kept_apart(floats);
  return __builtin_convertvector(__builtin_shufflevector(whole, whole, 0, 1), Float64x2);
}
inline Float32x4 narrowed_low(Float64x2 doubles) {
  return kept_apart(__builtin_convertvector(__builtin_shufflevector(doubles, Float64x2{}, 0, 1, 2, 3), Float32x4));
}
#endif

inline Float64x2 widened_high(Float32x4 floats) {
  return widened_low(__builtin_shufflevector(floats, floats, 2, 3, 2, 3));
}

inline Float32x4 narrowed(Float64x2 low, Float64x2 high) {
  return __builtin_shufflevector(narrowed_low(low), narrowed_low(high), 0, 1, 4, 5);
}

inline Float64x2 rounded_to_float(Float64x2 doubles) { return widened_low(narrowed_low(doubles)); }

}  // namespace stridescope
