#pragma once

#include "scene/drawing/canvas.hpp"
#include "trace/axis_relation.hpp"

namespace stridescope::scene {

// The size and stride of each axis before and after a view op, wired to show which axis became which.
class AxisMap {
 public:
  AxisMap(const std::string& op, const Operand& input, const Operand& view, AxisRelation relation);

  // A terse map has no title, and shorter wires.
  Size size(Brevity brevity) const;
  // The chips of the input's axes slide down their wires, and so swap, merge or split.
  void draw(Canvas& canvas, const Box& box, Brevity brevity, float progress) const;

 private:
  struct Chip {
    int64_t size = 0, stride = 0;
    std::string name;
    float left = 0, width = 0;  // Of its place in the row, which a long name widens.
  };

  float name_height() const { return has_names_ ? 16 : 0; }
  static float row_width(const std::vector<Chip>& chips);
  Box chip_box(const Box& box, Brevity brevity, bool is_result, int64_t dim) const;
  static void draw_chip(Canvas& canvas, const Box& box, const Chip& chip, bool is_changed, float opacity, Layer layer);

  std::string op_;
  std::vector<Chip> before_, after_;
  AxisRelation relation_;
  bool has_names_ = false;
  float chip_width_ = 32;
  float legend_width_ = 44;
};

}  // namespace stridescope::scene
