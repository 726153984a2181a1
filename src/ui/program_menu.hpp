#pragma once

#include "player/player.hpp"
#include "ui/widgets.hpp"

namespace stridescope::ui {

// The button with the program's title, and its menu of drafts and lessons.
void draw_program_menu(Widgets& widgets, const Box& button, player::Player& player);

}  // namespace stridescope::ui
