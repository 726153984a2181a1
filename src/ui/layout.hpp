#pragma once

#include <optional>

#include "scene/geometry.hpp"

namespace stridescope::ui {

enum class Tab : uint8_t { Code, Controls, Tensors, Output };

inline constexpr float section_heading_height = 34;

// What the side panel has to hold.
struct SideNeeds {
  float controls_height = 0, tensors_height = 0, offers_height = 0;
  Tab tab = Tab::Code;         // Used only where the sections have to take turns.
  std::optional<float> width;  // As the user dragged it.
};

// Where everything goes. A part that is not shown has an empty box.
struct ScreenLayout {
  bool is_stacked = false;  // The side panel lies below the stage, as on a phone.
  scene::Box top_bar, stage, caption, transport, side;
  scene::Box tabs, editor, controls, tensors, output, offers;  // Within `side`.
  float code_size = 14;
};

ScreenLayout lay_out(scene::Size screen, const SideNeeds& needs);

}  // namespace stridescope::ui
