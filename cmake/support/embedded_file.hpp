#pragma once

#include <span>
#include <string_view>

namespace stridescope::embedded {

// A file that is compiled into the program. Both views live as long as the program, and a zero byte follows each.
struct File {
  std::string_view name;
  std::string_view bytes;
};

// The bytes of the file called `name`; empty if there is none.
inline std::string_view bytes_of(std::span<const File> files, std::string_view name) {
  for (const File& file : files) {
    if (file.name == name) return file.bytes;
  }
  return {};
}

// Comes before reading embedded Python. The page gets most of that after its first picture, and starts over if it is
// wanted sooner.
#ifdef __EMSCRIPTEN__
void will_read(std::string_view source);
#else
inline void will_read(std::string_view /*source*/) {}
#endif

}  // namespace stridescope::embedded
