// The functions that the page calls; web/src/core.ts is the other side. The page owns the events and the frame loop.

#include <emscripten/emscripten.h>
#include <emscripten/html5_webgl.h>

#include <algorithm>
#include <array>
#include <memory>

#include "app/web/browser.hpp"
#include "app/web/page_host.hpp"
#include "player/advised_run.hpp"
#include "player/report.hpp"

namespace stridescope {
namespace {

struct Page {
  BrowserDrafts drafts;
  Application application{drafts, BrowserFont(), "#version 300 es"};
  PageHost host{application};
  std::string answer;  // The last text that was returned, which the page copies at once.
};

Page& page() {
  static Page only;
  return only;
}

// The player, for a command that will need drawing.
player::Player& woken_player() {
  page().application.wake();
  return page().application.player();
}

const char* answer(std::string text) { return (page().answer = std::move(text)).c_str(); }

ImGuiKey key_named(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, ImGuiKey>, 8> keys = {{{" ", ImGuiKey_Space},
                                                                          {"ArrowLeft", ImGuiKey_LeftArrow},
                                                                          {"ArrowRight", ImGuiKey_RightArrow},
                                                                          {"ArrowUp", ImGuiKey_UpArrow},
                                                                          {"ArrowDown", ImGuiKey_DownArrow},
                                                                          {"Home", ImGuiKey_Home},
                                                                          {"End", ImGuiKey_End},
                                                                          {"Escape", ImGuiKey_Escape}}};
  for (const auto& [known, key] : keys) {
    if (known == name) return key;
  }
  return ImGuiKey_None;
}

}  // namespace

extern "C" {

// Gives the theme, or nothing without WebGL 2. It comes before every other call.
EMSCRIPTEN_KEEPALIVE const char* page_start() {
  EmscriptenWebGLContextAttributes attributes;
  emscripten_webgl_init_context_attributes(&attributes);
  attributes.majorVersion = 2;
  attributes.alpha = attributes.depth = attributes.antialias = false;
  attributes.preserveDrawingBuffer = true;  // So that the picture can be copied while no frames are drawn.
  const EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = emscripten_webgl_create_context("canvas", &attributes);
  if (context == 0 || emscripten_webgl_make_context_current(context) != EMSCRIPTEN_RESULT_SUCCESS) return "";
  return answer(theme_json(page().application.screen().widgets().theme()));
}

EMSCRIPTEN_KEEPALIVE const char* page_frame(int pixel_width, int pixel_height, float density, double now) {
  return answer(page().host.draw_frame({pixel_width, pixel_height, density}, now));
}

EMSCRIPTEN_KEEPALIVE void page_resume() { woken_player().resume(); }

EMSCRIPTEN_KEEPALIVE void page_save() { page().application.player().save_draft(); }

EMSCRIPTEN_KEEPALIVE void page_open(const char* source, size_t size) { woken_player().open({source, size}); }

EMSCRIPTEN_KEEPALIVE void page_open_lesson(const char* id, size_t size) { woken_player().open_lesson({id, size}); }

EMSCRIPTEN_KEEPALIVE void page_open_file(const char* name, size_t name_size, const char* contents, size_t size) {
  woken_player().open_file({name, name_size}, {contents, size});
}

// For a file too large to be code, which stays with the browser.
EMSCRIPTEN_KEEPALIVE void page_open_large_file(const char* name, size_t name_size, int id, double size) {
  woken_player().open_tensor_file({name, name_size}, browser_source(id, static_cast<int64_t>(size)));
}

EMSCRIPTEN_KEEPALIVE void page_hold(const char* reason, size_t size) { woken_player().hold({reason, size}); }

EMSCRIPTEN_KEEPALIVE void page_alert(const char* message, size_t size) { woken_player().set_alert({message, size}); }

EMSCRIPTEN_KEEPALIVE void page_type(const char* source, size_t size) { page().host.type({source, size}); }

EMSCRIPTEN_KEEPALIVE void page_set_shape(const char* text, size_t size, bool was_submitted) {
  page().host.set_shape({.text = {text, size}, .was_submitted = was_submitted});
  page().application.wake();
}

EMSCRIPTEN_KEEPALIVE const char* page_run(const char* text, size_t size) {
  const std::string_view source(text, size);
  player::Player& player = woken_player();
  const Trace& trace = player.run_now(source);
  if (player.source() == source) return answer(player::run_json(trace));
  // The editor changed its line ends, and the caller's spans must count the caller's bytes.
  return answer(player::run_json(player::run_with_advice(source, {.effort = bindings::Effort::Long})));
}

EMSCRIPTEN_KEEPALIVE void page_seek(size_t step, float at) {
  player::Player& player = woken_player();
  player.run_pending();
  player.playhead().seek(step, at);
}

EMSCRIPTEN_KEEPALIVE void page_point(float x, float y, bool is_touch) {
  ImGui::GetIO().AddMouseSourceEvent(is_touch ? ImGuiMouseSource_TouchScreen : ImGuiMouseSource_Mouse);
  ImGui::GetIO().AddMousePosEvent(x, y);
}

EMSCRIPTEN_KEEPALIVE void page_leave() { ImGui::GetIO().AddMousePosEvent(-FLT_MAX, -FLT_MAX); }

EMSCRIPTEN_KEEPALIVE void page_press(bool is_down) {
  ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, is_down);
}

EMSCRIPTEN_KEEPALIVE void page_wheel(float notches) { ImGui::GetIO().AddMouseWheelEvent(0, notches); }

EMSCRIPTEN_KEEPALIVE void page_pinch(float x, float y, float factor, float shift_x, float shift_y) {
  page().application.screen().stage().pinch({x, y}, factor, {shift_x, shift_y});
}

// One stroke, down and up: the browser does the repeating. Gives whether the key is one that the player takes.
EMSCRIPTEN_KEEPALIVE bool page_key(const char* text, size_t size, bool is_shifted) {
  ImGuiIO& io = ImGui::GetIO();
  const ImGuiKey key = key_named({text, size});
  if (key == ImGuiKey_None) {
    if (size == 1) io.AddInputCharacter(static_cast<unsigned char>(*text));
    return false;
  }
  io.AddKeyEvent(ImGuiMod_Shift, is_shifted);
  io.AddKeyEvent(key, true);
  io.AddKeyEvent(key, false);
  io.AddKeyEvent(ImGuiMod_Shift, false);
  return true;
}

}  // extern "C"

}  // namespace stridescope

int main() { return 0; }
