#pragma once

#include <imgui.h>

#include <array>
#include <functional>
#include <optional>
#include <string_view>

#include "text/metrics.hpp"

namespace stridescope::ui {

// Dear ImGui sizes a font by the height of its line; scenes and CSS size it by its em.
struct Typeface {
  ImFont* font = nullptr;
  float line_height = 1;  // In ems.
};

// `bytes` are those of a TrueType or OpenType file. Nothing if Dear ImGui cannot use them.
std::optional<Typeface> load_typeface(std::string_view bytes);

// One character, placed relative to the pen on the baseline.
struct Glyph {
  float advance = 0;
  bool is_visible = false;
  bool has_own_colors = false;
  ImVec2 low, high;
  ImVec2 texture_low, texture_high;
};

class Fonts {
 public:
  // Finds a typeface for a character that the embedded ones lack.
  using Fallback = std::function<std::optional<Typeface>(ImWchar)>;

  // Needs a Dear ImGui context.
  explicit Fonts(Fallback fallback);

  // Rasterised for a screen with `density` pixels to the unit. Valid until the next call.
  Glyph glyph(ImWchar character, text::Font font, float density) const;

 private:
  Typeface typeface_for(ImWchar character, text::Face face) const;

  std::array<Typeface, 5> faces_;
  Fallback fallback_;
};

// Takes the first character off `utf8`, which is not empty.
ImWchar take_character(std::string_view& utf8);

}  // namespace stridescope::ui
