#include <cmath>
#include <numbers>

#include "tensor/random.hpp"

namespace stridescope {

void Generator::manual_seed(uint64_t seed) {
  seed_ = seed;
  state_[0] = static_cast<uint32_t>(seed);
  for (uint32_t i = 1; i < state_.size(); ++i) state_[i] = 1812433253U * (state_[i - 1] ^ (state_[i - 1] >> 30U)) + i;
  next_ = state_.size();
  spare_normal_.reset();
}

void Generator::twist() {
  constexpr size_t shift = 397;
  for (size_t i = 0; i < state_.size(); ++i) {
    const uint32_t mixed = (state_[i] & 0x80000000U) | (state_[(i + 1) % state_.size()] & 0x7FFFFFFFU);
    state_[i] = state_[(i + shift) % state_.size()] ^ (mixed >> 1U) ^ ((mixed & 1U) != 0 ? 0x9908B0DFU : 0U);
  }
  next_ = 0;
}

uint32_t Generator::next32() {
  if (next_ == state_.size()) twist();
  uint32_t bits = state_[next_++];
  bits ^= bits >> 11U;
  bits ^= (bits << 7U) & 0x9D2C5680U;
  bits ^= (bits << 15U) & 0xEFC60000U;
  return bits ^ (bits >> 18U);
}

uint64_t Generator::next64() {
  const uint64_t high = next32();
  return (high << 32U) | next32();
}

float Generator::next_float() { return static_cast<float>(next32() & 0xFFFFFFU) * 0x1p-24F; }
double Generator::next_double() { return static_cast<double>(next64() & ((uint64_t{1} << 53U) - 1)) * 0x1p-53; }

// Box-Muller gives two numbers at a time.
double Generator::next_normal() {
  if (spare_normal_) {
    const double spare = *spare_normal_;
    spare_normal_.reset();
    return spare;
  }
  const double angle = 2 * std::numbers::pi * next_double();
  const double radius = std::sqrt(-2 * std::log1p(-next_double()));
  spare_normal_ = radius * std::sin(angle);
  return radius * std::cos(angle);
}

}  // namespace stridescope
