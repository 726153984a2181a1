#include <emscripten/em_js.h>

#include "embedded/file.hpp"

// clang-format off
EM_JS(void, browser_will_read, (const char* bytes, size_t size), {
  Module["services"].willRead(HEAPU8.subarray(bytes, bytes + size));
})
// clang-format on

void stridescope::embedded::will_read(std::string_view source) { browser_will_read(source.data(), source.size()); }
