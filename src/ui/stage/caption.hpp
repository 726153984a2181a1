#pragma once

#include "player/readouts/readout.hpp"
#include "ui/widgets/widgets.hpp"

namespace stridescope::ui {

// The box keeps its height, so that the stage never jumps: long captions are set smaller instead.
void draw_caption(const Widgets& widgets, const Box& box, const player::Caption& caption);

}  // namespace stridescope::ui
