// The pointer, the keys and the focus, as web/src/pointer.ts, keyboard.ts and focus.ts pass them on.

#include <emscripten/emscripten.h>

#include <array>

#include "app/web/page.hpp"

namespace stridescope {
namespace {

ImGuiKey key_named(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, ImGuiKey>, 12> keys = {{{" ", ImGuiKey_Space},
                                                                           {"ArrowLeft", ImGuiKey_LeftArrow},
                                                                           {"ArrowRight", ImGuiKey_RightArrow},
                                                                           {"ArrowUp", ImGuiKey_UpArrow},
                                                                           {"ArrowDown", ImGuiKey_DownArrow},
                                                                           {"PageUp", ImGuiKey_PageUp},
                                                                           {"PageDown", ImGuiKey_PageDown},
                                                                           {"Home", ImGuiKey_Home},
                                                                           {"End", ImGuiKey_End},
                                                                           {"Tab", ImGuiKey_Tab},
                                                                           {"Enter", ImGuiKey_Enter},
                                                                           {"Escape", ImGuiKey_Escape}}};
  for (const auto& [known, key] : keys) {
    if (known == name) return key;
  }
  const bool is_letter = name.size() == 1 && name[0] >= 'a' && name[0] <= 'z';
  return is_letter ? static_cast<ImGuiKey>(ImGuiKey_A + (name[0] - 'a')) : ImGuiKey_None;
}

// The page counts in CSS pixels.
scene::Point in_units(float x, float y) { return scene::Point{x, y} * (1 / page().application.magnification()); }

ui::Focus& woken_focus() {
  page().application.wake();
  return page().application.screen().widgets().focus();
}

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE void page_point(float x, float y, bool is_touch) {
  const scene::Point place = in_units(x, y);
  ImGui::GetIO().AddMouseSourceEvent(is_touch ? ImGuiMouseSource_TouchScreen : ImGuiMouseSource_Mouse);
  ImGui::GetIO().AddMousePosEvent(place.x, place.y);
}

EMSCRIPTEN_KEEPALIVE void page_leave() { ImGui::GetIO().AddMousePosEvent(-FLT_MAX, -FLT_MAX); }

EMSCRIPTEN_KEEPALIVE void page_press(bool is_down) {
  ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, is_down);
}

EMSCRIPTEN_KEEPALIVE void page_wheel(float notches) { ImGui::GetIO().AddMouseWheelEvent(0, notches); }

EMSCRIPTEN_KEEPALIVE void page_pinch(float x, float y, float factor, float shift_x, float shift_y) {
  page().application.screen().stage().pinch(in_units(x, y), factor, in_units(shift_x, shift_y));
}

// One stroke, down and up: the browser does the repeating. Gives whether the key is one that the program takes.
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

EMSCRIPTEN_KEEPALIVE bool page_has_input() { return Application::has_input(); }

EMSCRIPTEN_KEEPALIVE void page_focus(const char* name, size_t size, bool is_visible) {
  woken_focus().move_to({name, size}, is_visible);
}

EMSCRIPTEN_KEEPALIVE void page_activate(const char* name, size_t size) { woken_focus().activate({name, size}); }

// The browser left full screen.
EMSCRIPTEN_KEEPALIVE void page_stop_presenting() {
  ui::Screen& screen = page().application.screen();
  if (screen.mode() == ui::Mode::Presenting) screen.set_mode(ui::Mode::Normal);
  page().application.wake();
}

EMSCRIPTEN_KEEPALIVE void page_follow_browser() {
  page().application.settings().set_system(browser_choices());
  page().application.apply_settings();
}

}  // extern "C"

}  // namespace stridescope
