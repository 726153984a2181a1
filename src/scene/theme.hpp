#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace stridescope::scene {

// Not premultiplied. The default is invisible.
struct Color {
  uint8_t red = 0, green = 0, blue = 0, alpha = 0;
  bool operator==(const Color&) const = default;
};

constexpr Color rgb(uint32_t hex) {
  return {static_cast<uint8_t>(hex >> 16U), static_cast<uint8_t>(hex >> 8U), static_cast<uint8_t>(hex), 255};
}

struct Tint {
  Color fill, edge;
};

// The default is the light theme.
struct Theme {
  std::string_view name = "light";
  bool is_dark = false;
  Color paper = rgb(0xffffff);
  Color panel = rgb(0xf5f6fa);
  Color rule = rgb(0xd9dde6);
  Color outline = rgb(0xb6bdcc);
  Color ink = rgb(0x1a2033);
  Color muted = rgb(0x535d75);
  Color faint = rgb(0x677087);
  Color accent = rgb(0x2156d6);
  Color accent_wash = rgb(0xe7edfc);
  Color good = rgb(0x00764d);
  Color good_wash = rgb(0xdff4ea);
  Color caution = rgb(0x915700);
  Color caution_wash = rgb(0xfdf0d5);
  Color danger = rgb(0xb92a15);
  Color danger_wash = rgb(0xfbe0da);
  Tint plain = {rgb(0xf5f6fa), rgb(0xaab2c4)};
  // Hues after Okabe and Ito, which stay apart for colour-blind readers.
  std::array<Tint, 8> tints = {{{rgb(0xfce3b6), rgb(0x955c00)},
                                {rgb(0xc6e3f8), rgb(0x0a69a8)},
                                {rgb(0xc3ebdb), rgb(0x007553)},
                                {rgb(0xf2d2e5), rgb(0xa3427c)},
                                {rgb(0xf7f3b5), rgb(0x706a00)},
                                {rgb(0xd9d5f6), rgb(0x5847b8)},
                                {rgb(0xfacdb8), rgb(0xad4409)},
                                {rgb(0xd5e0e4), rgb(0x476270)}}};

  const Tint& tint(int64_t number) const { return tints[static_cast<size_t>(number) % tints.size()]; }
};

inline constexpr std::array<std::string_view, 3> theme_names = {"light", "dark", "high-contrast"};

std::optional<Theme> theme_named(std::string_view name);

}  // namespace stridescope::scene
