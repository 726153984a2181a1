#include "scene/theme.hpp"

namespace stridescope::scene {
namespace {

constexpr Theme dark_theme = {.name = "dark",
                              .is_dark = true,
                              .paper = rgb(0x12151e),
                              .panel = rgb(0x1a1e2a),
                              .rule = rgb(0x323949),
                              .outline = rgb(0x525c73),
                              .ink = rgb(0xe9ecf5),
                              .muted = rgb(0xa9b2c7),
                              .faint = rgb(0x8791a9),
                              .accent = rgb(0x82aaff),
                              .accent_wash = rgb(0x212d4b),
                              .good = rgb(0x5fd3a2),
                              .good_wash = rgb(0x16352b),
                              .caution = rgb(0xf0b95a),
                              .caution_wash = rgb(0x392d14),
                              .danger = rgb(0xff9280),
                              .danger_wash = rgb(0x45211f),
                              .plain = {rgb(0x202533), rgb(0x626d86)},
                              .tints = {{{rgb(0x553d12), rgb(0xf0b040)},
                                         {rgb(0x16405f), rgb(0x62b8f2)},
                                         {rgb(0x124838), rgb(0x45cf9f)},
                                         {rgb(0x562a46), rgb(0xea94c6)},
                                         {rgb(0x484514), rgb(0xdcd458)},
                                         {rgb(0x38316c), rgb(0xafa4f7)},
                                         {rgb(0x5e2e17), rgb(0xf79560)},
                                         {rgb(0x303f47), rgb(0xa0bac7)}}}};

// Dark on white, which a projector in a lit room shows best.
constexpr Theme high_contrast_theme = {.name = "high-contrast",
                                       .paper = rgb(0xffffff),
                                       .panel = rgb(0xffffff),
                                       .rule = rgb(0x8a8a8a),
                                       .outline = rgb(0x404040),
                                       .ink = rgb(0x000000),
                                       .muted = rgb(0x242424),
                                       .faint = rgb(0x484848),
                                       .accent = rgb(0x0030b0),
                                       .accent_wash = rgb(0xdde7ff),
                                       .good = rgb(0x004d2e),
                                       .good_wash = rgb(0xd5f5e4),
                                       .caution = rgb(0x633800),
                                       .caution_wash = rgb(0xffecbf),
                                       .danger = rgb(0x900c00),
                                       .danger_wash = rgb(0xffe0d9),
                                       .plain = {rgb(0xf4f4f4), rgb(0x303030)},
                                       .tints = {{{rgb(0xffd685), rgb(0x5c3700)},
                                                  {rgb(0xa8d8ff), rgb(0x003c69)},
                                                  {rgb(0x9fe8c8), rgb(0x00452f)},
                                                  {rgb(0xf9bfe0), rgb(0x6b144a)},
                                                  {rgb(0xf7f285), rgb(0x474300)},
                                                  {rgb(0xcfc8ff), rgb(0x30218a)},
                                                  {rgb(0xffbf9e), rgb(0x692300)},
                                                  {rgb(0xcbd9de), rgb(0x223842)}}}};

}  // namespace

std::optional<Theme> theme_named(std::string_view name) {
  for (const Theme& theme : {Theme(), dark_theme, high_contrast_theme}) {
    if (theme.name == name) return theme;
  }
  return std::nullopt;
}

}  // namespace stridescope::scene
