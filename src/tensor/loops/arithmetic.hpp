#pragma once

#include <cstddef>

namespace stridescope {

// x[i] = x[i] op y[i], for an even count or with room for one more.
void add_runs(double* x, const double* y, ptrdiff_t count);
void subtract_runs(double* x, const double* y, ptrdiff_t count);
void multiply_runs(double* x, const double* y, ptrdiff_t count);
void divide_runs(double* x, const double* y, ptrdiff_t count);

// As std::fma, which WebAssembly does in software, but quick where both factors came from floats.
double multiply_and_add(double a, double b, double c);

}  // namespace stridescope
