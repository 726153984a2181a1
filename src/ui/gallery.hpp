#pragma once

#include <map>

#include "player/player.hpp"
#include "player/thumbnail.hpp"
#include "ui/dialog.hpp"
#include "ui/host.hpp"

namespace stridescope::ui {

// The lessons by chapter, to choose from.
class Gallery {
 public:
  void open();
  // Thumbnails are still to be made.
  bool is_busy() const { return dialog_.is_open() && is_waiting_; }
  void draw(Widgets& widgets, player::Player& player, Host& host);

 private:
  struct Picture {
    scene::DisplayList cover;
    player::Thumbnail shrunk;
    scene::Size size;
  };

  void draw_card(Widgets& widgets, const Box& box, const player::Lesson& lesson, player::Player& player);
  void draw_thumbnail(Widgets& widgets, const Box& box, const player::Lesson& lesson);

  Dialog dialog_{"gallery"};
  std::map<std::string, Picture> thumbnails_;  // By id. Each is made when its card first comes into sight.
  Color thumbnail_ink_;                        // Tells the theme that they were drawn in.
  int covers_left_ = 0;                        // On this frame.
  bool is_waiting_ = false;
  bool has_just_opened_ = false;
};

}  // namespace stridescope::ui
