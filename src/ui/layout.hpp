#pragma once

#include <optional>

#include "scene/geometry.hpp"

namespace stridescope::ui {

enum class Mode : uint8_t { Normal, Presenting, Embedded };
enum class Tab : uint8_t { Lesson, Controls, Code, Outline, Tensors, Output };

inline constexpr float section_heading_height = 34;
inline constexpr float tensor_row_height = 21;

// What the side panel has to hold.
struct SideNeeds {
  size_t code_lines = 0, tensor_rows = 0;
  float lesson_height = 0, controls_height = 0, fixes_height = 0, offers_height = 0;
  float tree_height = 0, sizes_height = 0;
  Tab tab = Tab::Code;                 // Used only where the sections have to take turns.
  bool is_hidden = false;              // Only while presenting.
  std::optional<float> width, height;  // As the user dragged it, beside the stage or below it.
};

// Where everything goes. A part that is not shown has an empty box.
struct ScreenLayout {
  bool is_stacked = false;  // The side panel lies below the stage, as on a phone.
  scene::Box top_bar, stage, caption, transport, side;
  scene::Box tabs, lesson, tree, editor, fixes, controls, sizes, tensors, output, offers;  // Within `side`.
  scene::Box switcher;  // The heading over the output, when the tensors have no room of their own and share its place.
  float code_size = 14;
};

// How much larger than usual everything is drawn on a screen of this size, in the system's own units.
float magnification(scene::Size screen, Mode mode);

// `screen` has been divided by the magnification.
ScreenLayout lay_out(scene::Size screen, Mode mode, const SideNeeds& needs);

}  // namespace stridescope::ui
