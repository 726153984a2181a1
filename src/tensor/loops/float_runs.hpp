#pragma once

#include <cstddef>
#include <span>

namespace stridescope {

// Between doubles and as many float32 elements of a storage, `step` elements apart.
void load_floats(const void* first, ptrdiff_t step, std::span<double> values);
void store_floats(void* first, ptrdiff_t step, std::span<const double> values);

// value * scale + shift, with one rounding.
void scale_and_shift_floats(std::span<float> values, float scale, float shift);

}  // namespace stridescope
