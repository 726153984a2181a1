#pragma once

#include <cstddef>
#include <span>

namespace stridescope {

inline constexpr size_t normal_block_length = 16;

// Turns whole blocks of uniform numbers in [0, 1) into standard normal ones. The first half of a block gives the radii
// and receives the cosines; the second gives the angles and receives the sines.
void box_muller(std::span<double> blocks);
// The same in float32, rounding at each step as PyTorch's AVX2 kernel does. With the C library's functions about one
// value in 9000 would print differently.
void box_muller(std::span<float> blocks);

}  // namespace stridescope
