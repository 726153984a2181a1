#pragma once

#include <ctime>

namespace stridescope {

// The processor time that `work` takes, the system's included. Unlike the wall clock it ignores other programs.
template <typename Work>
double seconds_of(const Work& work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
  };
  const double start = now();
  work();
  return now() - start;
}

}  // namespace stridescope
