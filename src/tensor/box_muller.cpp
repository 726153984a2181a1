#include "tensor/box_muller.hpp"

#include <cmath>
#include <initializer_list>
#include <numbers>

namespace stridescope {
namespace {

float horner(float x, std::initializer_list<float> coefficients) {
  float value = 0;
  for (const float coefficient : coefficients) value = std::fma(value, x, coefficient);
  return value;
}

// The approximations and their coefficients are those of the Cephes library.
float cephes_log(float value) {
  int power = 0;
  const float fraction = std::frexp(value, &power);
  const bool is_low = fraction < 0.707106781186547524F;
  const float x = is_low ? (fraction - 1) + fraction : fraction - 1;
  const auto exponent = static_cast<float>(is_low ? power - 1 : power);
  const float square = x * x;
  const float series =
      x * horner(x, {7.0376836292E-2F, -1.1514610310E-1F, 1.1676998740E-1F, -1.2420140846E-1F, 1.4249322787E-1F,
                     -1.6668057665E-1F, 2.0000714765E-1F, -2.4999993993E-1F, 3.3333331174E-1F});
  // log(2) comes in two parts, of which the large one multiplies exactly.
  const float tail = std::fma(-square, 0.5F, std::fma(series, square, exponent * -2.12194440e-4F));
  return std::fma(exponent, 355.0F / 512, x + tail);
}

// For an angle that is not negative.
NormalPair cephes_cosine_and_sine(float angle) {
  const unsigned octant = (static_cast<unsigned>(angle * 1.27323954473516F) + 1) & ~1U;
  float x = angle;
  for (const float part_of_quarter_pi : {0.78515625F, 2.4187564849853515625e-4F, 3.77489497744594108e-8F}) {
    x = std::fma(static_cast<float>(octant), -part_of_quarter_pi, x);
  }
  const float square = x * x;
  const float cosine_series =
      square * horner(square, {2.443315711809948E-5F, -1.388731625493765E-3F, 4.166664568298827E-2F});
  const float cosine = std::fma(cosine_series, square, -square * 0.5F) + 1;
  const float sine = std::fma(square * horner(square, {-1.9515295891E-4F, 8.3321608736E-3F, -1.6666654611E-1F}), x, x);
  switch (octant / 2 % 4) {
    case 0:
      return {cosine, sine};
    case 1:
      return {-sine, cosine};
    case 2:
      return {-cosine, -sine};
    default:
      return {sine, -cosine};
  }
}

}  // namespace

NormalPair box_muller(double for_radius, double for_angle) {
  const double radius = std::sqrt(-2 * std::log(1 - for_radius));
  const double angle = 2 * std::numbers::pi * for_angle;
  return {radius * std::cos(angle), radius * std::sin(angle)};
}

NormalPair box_muller_float32(float for_radius, float for_angle) {
  const float radius = std::sqrt(-2 * cephes_log(1 - for_radius));
  const NormalPair unit = cephes_cosine_and_sine(2 * std::numbers::pi_v<float> * for_angle);
  return {radius * static_cast<float>(unit.cosine), radius * static_cast<float>(unit.sine)};
}

}  // namespace stridescope
