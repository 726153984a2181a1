#pragma once

#include "player/player.hpp"
#include "ui/host.hpp"

namespace stridescope::ui {

// The name, the menu of examples and drafts, and Open.
void draw_top_bar(Widgets& widgets, const Box& box, player::Player& player, Host& host);

}  // namespace stridescope::ui
