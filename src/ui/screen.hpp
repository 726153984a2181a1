#pragma once

#include "player/player.hpp"
#include "ui/host.hpp"
#include "ui/layout.hpp"
#include "ui/offers_panel.hpp"
#include "ui/stage.hpp"
#include "ui/transport.hpp"

namespace stridescope::ui {

// The whole interface. It owns only what is not the player's: the camera, the open tab, the width of the side panel.
class Screen {
 public:
  Screen(const Fonts& fonts, player::Player& player) : widgets_(fonts), player_(player) {}

  // Within a Dear ImGui frame.
  void draw(Host& host);

  const Widgets& widgets() const { return widgets_; }
  Stage& stage() { return stage_; }

 private:
  ScreenLayout current_layout();
  void draw_side(const ScreenLayout& layout, Host& host);
  void draw_tabs(const Box& box);
  void draw_switcher(const Box& box);
  void draw_divider(const Box& side);

  Widgets widgets_;
  player::Player& player_;
  Stage stage_;
  Transport transport_;
  OffersPanel offers_;
  SideNeeds side_;
};

}  // namespace stridescope::ui
