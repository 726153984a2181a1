#pragma once

#include <optional>
#include <string>

#include "player/player.hpp"
#include "ui/widgets.hpp"

namespace stridescope::ui {

// The current step's picture, with zooming, panning and pointing at cells.
class Stage {
 public:
  void draw(Widgets& widgets, Box box, player::Player& player);
  // Shift and the arrows move among cells, Escape lets go of them; +, - and 0 zoom.
  void handle_keys();
  // Two fingers spread by `factor` around `center`, which moved by `shift`.
  void pinch(Point center, float factor, Point shift);

  const scene::View& view() const { return view_; }
  float zoom() const { return view_.camera.zoom; }
  // The address arithmetic of the cell that is pointed at, if there is one.
  const std::string& explanation() const { return explanation_; }

 private:
  void follow(const player::Player& player);
  void start_afresh();
  void handle_pointer(const Press& state);
  void zoom_about(Point place, float factor);
  void pan_by(Point shift);
  void move_focus(Point direction);

  Box box_;
  scene::View view_;
  scene::DisplayList frame_;
  std::string explanation_;
  const Step* step_ = nullptr;
  int64_t run_count_ = 0;
  bool follows_mouse_ = false;  // Until a key or a finger takes the focus over.
};

}  // namespace stridescope::ui
