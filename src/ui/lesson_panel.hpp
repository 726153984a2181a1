#pragma once

#include "player/player.hpp"
#include "ui/widgets.hpp"

namespace stridescope::ui {

// The open lesson's prose and questions.
class LessonPanel {
 public:
  // With its margins; 0 when there is nothing to show. It may be given less, and then scrolls.
  float height(const player::Player& player, float width) const;
  void draw(Widgets& widgets, const Box& box, player::Player& player);
  // PageDown, before the playhead sees it. Gives whether it was used up, as by revealing an answer.
  bool take_click(player::Player& player);
};

}  // namespace stridescope::ui
