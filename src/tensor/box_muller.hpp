#pragma once

namespace stridescope {

struct NormalPair {
  double cosine = 0;
  double sine = 0;
};

// Two standard normal numbers from two uniform ones in [0, 1).
NormalPair box_muller(double for_radius, double for_angle);
// The same in float32, rounding at each step as PyTorch's AVX2 kernel does. With the C library's functions about one
// value in 9000 would print differently.
NormalPair box_muller_float32(float for_radius, float for_angle);

}  // namespace stridescope
