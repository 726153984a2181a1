#pragma once

#include <string_view>
#include <vector>

#include "scene/theme.hpp"

namespace stridescope::ui {

// A colour for the text from `begin` to the next run. Runs are in order, and the first starts at 0.
struct ColorRun {
  size_t begin = 0;
  scene::Color color;
};

// Keywords, numbers, strings and comments. Unlike the lexer, it takes any text, however broken.
std::vector<ColorRun> python_colors(std::string_view source, const scene::Theme& theme);

}  // namespace stridescope::ui
