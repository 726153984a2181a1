// web/src/links.ts is the other side.

#include <emscripten/emscripten.h>

#include "app/links.hpp"
#include "app/web/page.hpp"

namespace stridescope {

extern "C" {

EMSCRIPTEN_KEEPALIVE void page_adopt_link_settings(const char* fragment, size_t size) {
  adopt_link_settings(page().application, {fragment, size});
}

EMSCRIPTEN_KEEPALIVE void page_follow_link(const char* fragment, size_t size) {
  follow_link(page().application, {fragment, size});
}

}  // extern "C"

}  // namespace stridescope
