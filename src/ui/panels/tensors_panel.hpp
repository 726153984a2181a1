#pragma once

#include "player/playback/playhead.hpp"
#include "ui/widgets/widgets.hpp"

namespace stridescope::ui {

// The tensors that variables hold after the current step. `box` includes the row of column headings.
void draw_tensors(Widgets& widgets, const Box& box, const player::Playhead& playhead);

// Those that the panel has for this step besides one for each tensor.
size_t further_tensor_lines(const Step& step, float width);

}  // namespace stridescope::ui
