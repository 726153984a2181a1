#pragma once

#include "player/playhead.hpp"
#include "ui/widgets.hpp"

namespace stridescope::ui {

// Enough for the step with the most tensors, so that the panel keeps its size while the program plays.
float tensors_height(const player::Playhead& playhead);

// The tensors that variables hold after the current step. `box` includes the row of column headings.
void draw_tensors(Widgets& widgets, const Box& box, const player::Playhead& playhead);

}  // namespace stridescope::ui
