#include "tensor/loops/float_runs.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "tensor/loops/vectors.hpp"

namespace stridescope {
namespace {

constexpr ptrdiff_t float_bytes = sizeof(float);

// The product is exact in a double, so the sum is rounded twice: to a double and then to a float. That differs from
// rounding once only when the double falls midway between two floats, and only then is the library's slow way needed.
float fused_float(float a, float b, float c) {
  constexpr uint64_t dropped_bits = (uint64_t{1} << 29U) - 1;
  const double sum = static_cast<double>(a) * b + c;
  const bool is_midway = (std::bit_cast<uint64_t>(sum) & dropped_bits) == dropped_bits / 2 + 1;
  return is_midway || std::fabs(sum) < std::numeric_limits<float>::min() ? std::fma(a, b, c) : static_cast<float>(sum);
}

}  // namespace

void load_floats(const void* first, ptrdiff_t step, std::span<double> values) {
  const auto* bytes = static_cast<const std::byte*>(first);
  ptrdiff_t done = 0;
  for (; step == 1 && done + 4 <= std::ssize(values); done += 4) {
    const auto floats = load_as<Float32x4>(bytes + done * float_bytes);
    store_at(values.data() + done, widened_low(floats));
    store_at(values.data() + done + 2, widened_high(floats));
  }
  for (; done < std::ssize(values); ++done) values[done] = load_as<float>(bytes + done * step * float_bytes);
}

void store_floats(void* first, ptrdiff_t step, std::span<const double> values) {
  auto* bytes = static_cast<std::byte*>(first);
  ptrdiff_t done = 0;
  for (; step == 1 && done + 4 <= std::ssize(values); done += 4) {
    const double* four = values.data() + done;
    store_at(bytes + done * float_bytes, narrowed(load_as<Float64x2>(four), load_as<Float64x2>(four + 2)));
  }
  for (; done < std::ssize(values); ++done)
    store_at(bytes + done * step * float_bytes, static_cast<float>(values[done]));
}

void scale_and_shift_floats(std::span<float> values, float scale, float shift) {
  size_t done = 0;
  for (; scale == 1 && done + 4 <= values.size(); done += 4)
    store_at(values.data() + done, load_as<Float32x4>(values.data() + done) + shift);
  for (float& value : values.subspan(done)) value = fused_float(value, scale, shift);
}

}  // namespace stridescope
