#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace stridescope::archive {

// Bytes that can be read in any order, so that a large file is never held in memory. Copies share what they read from.
struct Source {
  int64_t size = 0;
  // Fills `bytes` from `offset` on, or throws. It is asked only for ranges within `size`.
  std::function<void(int64_t offset, std::span<char> bytes)> read;
};

Source memory_source(std::string bytes);
// The file stays open while a copy of the source lives.
Source file_source(const std::string& path);

}  // namespace stridescope::archive
