#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "scene/drawing/canvas.hpp"
#include "trace/step.hpp"

namespace stridescope::scene {

// The hue of a position along an axis. The last never shares one with the first few, beside which it is drawn.
int64_t hue_of(int64_t position, int64_t size);

// What the colours of a picture stand for.
struct ColorKey {
  struct Swatch {
    std::string words;
    Tint tint;
    bool follows_gap = false;
  };

  std::string title;
  std::vector<Swatch> swatches;
  std::optional<Choices> next;  // What a click on the title changes to.

  static ColorKey of_axis(const Theme& theme, std::string title, const Positions& shown);
};

// The lines above a picture: which slice it shows, what a card is, and the key to its colours.
class Legend {
 public:
  // A chooser for each sliced axis that has none yet, and a remark on the first cards.
  void add_folds(const Operand& operand, const Excerpt& excerpt);
  void set_key(ColorKey key) { key_ = std::move(key); }
  // Says what a label such as "+64" stands for, if a line has room left or `may_take_line`.
  void explain_stride(std::string label, bool may_take_line) {
    stride_ = std::move(label);
    stride_takes_line_ = may_take_line;
  }
  // A button that switches between the excerpt and every cell.
  void offer_all(bool shows_all) { shows_all_ = shows_all; }

  // Lays it out in lines no wider than `width`. It takes no room if it has nothing to say.
  Size arrange(float width, Brevity brevity);
  void draw(Canvas& canvas, Point corner) const;

 private:
  struct Slice {
    std::string axis;
    int64_t position = 0, size = 0;
    Point place;
  };

  float slice_width(const Slice& slice) const;
  std::string size_words(const Slice& slice) const;
  std::string key_words() const;
  std::string switch_words() const;
  float key_width() const;
  void draw_slice(Canvas& canvas, const Slice& slice, Point at) const;
  void draw_key(Canvas& canvas, Point at) const;

  std::vector<Slice> slices_;
  std::string cards_, terse_cards_, stride_;
  ColorKey key_;
  std::optional<bool> shows_all_;
  bool stride_takes_line_ = false;

  // Set by `arrange`. What has no place is left out.
  bool is_terse_ = false;
  size_t slice_count_ = 0, swatch_count_ = 0;
  std::vector<std::pair<Point, std::string>> remarks_;
  std::optional<Point> key_place_, switch_place_;
};

// The cell of an operand that the reader's choices single out.
Index chosen_cell(const Choices& choices, const Operand& operand);

}  // namespace stridescope::scene
