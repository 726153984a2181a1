#include "tensor/loops/box_muller.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "tensor/loops/vectors.hpp"

namespace stridescope {
namespace {

constexpr size_t half_block = normal_block_length / 2;

Float32x4 four_of(float value) { return Float32x4{value, value, value, value}; }

// a * b + c, for processors with no fused instruction. Rounding to a double first could in principle change the float,
// but does not for any of the 2^24 radii and angles that the generator can give.
inline Float32x4 fused(Float32x4 a, Float32x4 b, Float32x4 c) {
  return narrowed(widened_low(a) * widened_low(b) + widened_low(c),
                  widened_high(a) * widened_high(b) + widened_high(c));
}

// The highest power first.
template <typename... Coefficients>
inline Float32x4 horner(Float32x4 x, float first, Coefficients... others) {
  Float32x4 value = four_of(first);
  ((value = fused(value, x, four_of(others))), ...);
  return value;
}

// The approximations and their coefficients are those of the Cephes library.
Float32x4 cephes_log(Float32x4 value) {
  // As frexp: the fraction is in [0.5, 1).
  const auto bits = std::bit_cast<Int32x4>(value);
  const Int32x4 power = (bits >> 23) - 126;
  const auto fraction = std::bit_cast<Float32x4>((bits & 0x007FFFFF) | 0x3F000000);

  const Int32x4 is_low = fraction < 0.707106781186547524F;
  const Float32x4 x = is_low ? (fraction - 1) + fraction : fraction - 1;
  const Float32x4 exponent = __builtin_convertvector(is_low ? power - 1 : power, Float32x4);
  const Float32x4 square = x * x;
  const Float32x4 series =
      x * horner(x, 7.0376836292E-2F, -1.1514610310E-1F, 1.1676998740E-1F, -1.2420140846E-1F, 1.4249322787E-1F,
                 -1.6668057665E-1F, 2.0000714765E-1F, -2.4999993993E-1F, 3.3333331174E-1F);
  // log(2) comes in two parts, of which the large one multiplies exactly, as a half does.
  const Float32x4 tail = fused(series, square, exponent * -2.12194440e-4F) - square * 0.5F;
  return exponent * (355.0F / 512) + (x + tail);
}

struct Direction {
  Float32x4 cosine, sine;
};

// For angles in one turn.
Direction cephes_direction(Float32x4 angle) {
  const Int32x4 octant = (__builtin_convertvector(angle * 1.27323954473516F, Int32x4) + 1) & ~1;
  const Float32x4 eighths = __builtin_convertvector(octant, Float32x4);
  // A quarter of pi comes in three parts, of which the first two multiply exactly.
  const Float32x4 x = fused(eighths, four_of(-3.77489497744594108e-8F),
                            (angle - eighths * 0.78515625F) - eighths * 2.4187564849853515625e-4F);
  const Float32x4 square = x * x;
  const Float32x4 cosine_series =
      square * horner(square, 2.443315711809948E-5F, -1.388731625493765E-3F, 4.166664568298827E-2F);
  const Float32x4 cosine = fused(cosine_series, square, -square * 0.5F) + 1;
  const Float32x4 sine = fused(square * horner(square, -1.9515295891E-4F, 8.3321608736E-3F, -1.6666654611E-1F), x, x);

  const Int32x4 quarter_turn = (octant & 2) != 0;
  const Int32x4 half_turn = (octant & 4) != 0;
  const Direction turned = {quarter_turn ? -sine : cosine, quarter_turn ? cosine : sine};
  return {half_turn ? -turned.cosine : turned.cosine, half_turn ? -turned.sine : turned.sine};
}

Float32x4 square_roots(Float32x4 v) {
  return Float32x4{std::sqrt(v[0]), std::sqrt(v[1]), std::sqrt(v[2]), std::sqrt(v[3])};
}

// Calls `action` on each four numbers in the first half of a block.
template <typename Action>
void for_each_four(std::span<float> blocks, const Action& action) {
  for (size_t block = 0; block < blocks.size(); block += normal_block_length) {
    for (size_t i = 0; i < half_block; i += 4) action(blocks.data() + block + i);
  }
}

}  // namespace

void box_muller(std::span<double> blocks) {
  for (size_t block = 0; block < blocks.size(); block += normal_block_length) {
    for (size_t i = block; i < block + half_block; ++i) {
      const double radius = std::sqrt(-2 * std::log(1 - blocks[i]));
      const double angle = 2 * std::numbers::pi * blocks[i + half_block];
      blocks[i] = radius * std::cos(angle);
      blocks[i + half_block] = radius * std::sin(angle);
    }
  }
}

// Two short passes, because the processor overlaps the turns of a short loop.
void box_muller(std::span<float> blocks) {
  for_each_four(blocks, [](float* first) { store_at(first, -2 * cephes_log(1 - load_as<Float32x4>(first))); });
  for_each_four(blocks, [](float* first) {
    const Float32x4 radius = square_roots(load_as<Float32x4>(first));
    const Direction unit = cephes_direction(2 * std::numbers::pi_v<float> * load_as<Float32x4>(first + half_block));
    store_at(first, radius * unit.cosine);
    store_at(first + half_block, radius * unit.sine);
  });
}

}  // namespace stridescope
