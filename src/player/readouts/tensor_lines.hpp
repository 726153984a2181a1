#pragma once

#include <array>

#include "player/readouts/tensor_table.hpp"
#include "text/message.hpp"
#include "text/metrics.hpp"

// The table of tensors at one width. Names may be shortened, but shapes and strides never are.
namespace stridescope::player {

struct TensorColumn {
  std::string_view heading;
  text::Font font;
};

inline constexpr text::Font column_heading_font = {text::Face::SemiBold, 12};
inline constexpr std::array<TensorColumn, 4> tensor_columns = {
    {{text::phrase("TENSORS"), {text::Face::MonoBold, 12.5F}},
     {text::phrase("SHAPE"), {text::Face::Mono, 12.5F}},
     {text::phrase("STRIDES"), {text::Face::Mono, 12.5F}},
     {text::phrase("STORAGE"), {text::Face::Regular, 13}}}};
// What each column keeps free at its end.
inline constexpr float tensor_column_gap = 10;

struct TensorLine {
  enum class Kind : uint8_t {
    First,    // With the tensor's name.
    Numbers,  // Strides under their shape, or the rest of either. Its first cell is a label.
    Axes,     // The names that did not fit beside the sizes. They may run on through the later columns.
  };

  size_t row = 0;
  Kind kind = Kind::First;
  std::array<std::string, tensor_columns.size()> cells;
};

struct TensorLines {
  std::array<float, tensor_columns.size()> widths{};  // 0 for a column that is left out.
  std::vector<TensorLine> lines;
};

TensorLines tensor_lines(const std::vector<TensorRow>& rows, float width);

}  // namespace stridescope::player
