#pragma once

#include "player/prose.hpp"
#include "ui/widgets.hpp"

namespace stridescope::ui {

// A paragraph with code and bold text in it, wrapped to a width.
class ProseBlock {
 public:
  // `font` is that of the plain text.
  ProseBlock(const player::Prose& prose, Font font, float width);

  float height() const { return pen_.y + line_height_; }
  // Also reads it out.
  void draw(Widgets& widgets, Point origin, Color color) const;

 private:
  struct Fragment {
    player::Stretch stretch;
    Box box;
  };

  Font font_of(player::Style style) const;
  float width_of(const player::Prose& word) const;
  void add_word(const player::Prose& word);
  void add_fragment(const player::Stretch& stretch);
  void break_line() { pen_ = {0, pen_.y + line_height_}; }

  Font font_;
  float width_, line_height_;
  std::string spoken_;
  std::vector<Fragment> fragments_;
  Point pen_;
};

}  // namespace stridescope::ui
