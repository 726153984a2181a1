#pragma once

#include "player/player.hpp"
#include "ui/dialog.hpp"
#include "ui/host.hpp"

namespace stridescope::ui {

// Links to what is on the screen.
class ShareDialog {
 public:
  void open() { dialog_.open(); }
  void draw(Widgets& widgets, player::Player& player, Host& host);

 private:
  Dialog dialog_{"share dialog"};
};

}  // namespace stridescope::ui
