#include "tensor/loops/arithmetic.hpp"

#include <cmath>
#include <functional>

#include "tensor/loops/vectors.hpp"

namespace stridescope {
namespace {

template <typename Operation>
void combine_runs(double* x, const double* y, ptrdiff_t count, Operation operation) {
  for (ptrdiff_t i = 0; i < count; i += 2)
    store_at(x + i, operation(load_as<Float64x2>(x + i), load_as<Float64x2>(y + i)));
}

}  // namespace

void add_runs(double* x, const double* y, ptrdiff_t count) { combine_runs(x, y, count, std::plus()); }
void subtract_runs(double* x, const double* y, ptrdiff_t count) { combine_runs(x, y, count, std::minus()); }
void multiply_runs(double* x, const double* y, ptrdiff_t count) { combine_runs(x, y, count, std::multiplies()); }
void divide_runs(double* x, const double* y, ptrdiff_t count) { combine_runs(x, y, count, std::divides()); }

double multiply_and_add(double a, double b, double c) {
  const bool product_is_exact = a == static_cast<float>(a) && b == static_cast<float>(b);
  return product_is_exact ? a * b + c : std::fma(a, b, c);
}

}  // namespace stridescope
