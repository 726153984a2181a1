#pragma once

#include "player/player.hpp"
#include "ui/widgets.hpp"

namespace stridescope::ui {

// The buttons and the timeline below the stage.
class Transport {
 public:
  void draw(Widgets& widgets, const Box& box, player::Player& player);

 private:
  size_t first_step_shown_ = 0;
};

// Space, Left, Right, Home and End.
void handle_transport_keys(player::Playhead& playhead);

}  // namespace stridescope::ui
