#include "app/web/browser_files.hpp"

#include <emscripten/em_js.h>

#include "player/tensor_files.hpp"

// clang-format off
EM_JS(bool, browser_read_file, (int id, double offset, char* bytes, size_t size), {
  return Module["services"].readFile(id, offset, HEAPU8.subarray(bytes >>> 0, (bytes >>> 0) + size));
})
EM_JS(void, browser_download, (const char* name, const char* bytes, size_t size), {
  Module["services"].download(UTF8ToString(name), HEAPU8.slice(bytes >>> 0, (bytes >>> 0) + size));
})
// clang-format on

namespace stridescope {

archive::Source browser_source(int id, int64_t size) {
  return {size, [id](int64_t offset, std::span<char> bytes) {
            if (browser_read_file(id, static_cast<double>(offset), bytes.data(), bytes.size())) return;
            throw Error{.message = "the file cannot be read. If it has changed or moved, open it again"};
          }};
}

void download(const WrittenFile& file) {
  browser_download(player::plain_file_name(file.name).c_str(), file.bytes->data(), file.bytes->size());
}

}  // namespace stridescope
