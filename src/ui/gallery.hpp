#pragma once

#include "player/player.hpp"
#include "ui/dialog.hpp"
#include "ui/host.hpp"

namespace stridescope::ui {

// The lessons, to choose from.
class Gallery {
 public:
  void open() { dialog_.open(); }
  bool is_busy() const { return false; }
  void draw(Widgets& widgets, player::Player& player, Host& host);

 private:
  Dialog dialog_{"gallery"};
};

}  // namespace stridescope::ui
