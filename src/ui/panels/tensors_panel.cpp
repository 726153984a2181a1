#include "ui/panels/tensors_panel.hpp"

#include <algorithm>

#include "player/readouts/tensor_lines.hpp"
#include "ui/layout.hpp"

namespace stridescope::ui {
namespace {

using player::tensor_columns;
using player::TensorLine;

player::TensorLines lines_in_panel(const std::vector<player::TensorRow>& rows, float width) {
  return player::tensor_lines(rows, std::max(width - 34, 100.0F));
}

// The fields of one object differ only after the dot, so that part is kept.
std::string_view name_within(std::string_view name, float width) {
  const size_t dot = name.rfind('.');
  const bool fits = text::width_of(name, tensor_columns[0].font) <= width;
  return dot == std::string_view::npos || fits ? name : name.substr(dot);
}

void draw_tensor_line(Widgets& widgets, Box box, const TensorLine& line, const player::TensorRow& row,
                      std::span<const float> widths) {
  const scene::Theme& theme = widgets.theme();
  const bool is_first = line.kind == TensorLine::Kind::First;
  if (is_first && widgets.press("tensor " + row.name, box, ImGuiMouseCursor_Arrow).is_hovered)
    widgets.tip(player::sentence_of(row));
  // A tensor's lines stand closer to each other than to the next tensor's.
  if (!is_first) box = box.moved({0, -3});
  const auto cell = [&](size_t column) {
    Box place = cut_left(box, widths[column]);
    cut_right(place, player::tensor_column_gap - 4);
    return place;
  };
  const Box name = cell(0);
  widgets.label(name, name_within(line.cells[0], name.width), is_first ? tensor_columns[0].font : small_font,
                is_first ? theme.ink : theme.muted);
  if (line.kind == TensorLine::Kind::Axes)
    return widgets.label(box, line.cells[1], tensor_columns[1].font, theme.muted);
  for (size_t column = 1; column < widths.size(); ++column) {
    const Color color = column < 3 ? theme.ink : row.sharers.empty() ? theme.muted : theme.accent;
    if (widths[column] > 0) widgets.label(cell(column), line.cells.at(column), tensor_columns.at(column).font, color);
  }
}

}  // namespace

size_t further_tensor_lines(const Step& step, float width) {
  const std::vector<player::TensorRow> rows = player::tensor_table(step);
  return lines_in_panel(rows, width).lines.size() - rows.size();
}

void draw_tensors(Widgets& widgets, const Box& box, const player::Playhead& playhead) {
  const auto rows = playhead.is_empty() ? std::vector<player::TensorRow>() : player::tensor_table(playhead.step());
  const player::TensorLines table = lines_in_panel(rows, box.width);
  Box rest = box;
  Box headings = cut_top(rest, section_heading_height).moved({20, 3});
  for (size_t column = 0; column < tensor_columns.size(); ++column) {
    if (table.widths.at(column) == 0) continue;
    widgets.label(cut_left(headings, table.widths.at(column)), text::say(tensor_columns.at(column).heading),
                  player::column_heading_font, widgets.theme().muted);
  }
  const float height = static_cast<float>(table.lines.size()) * tensor_row_height + 8;
  widgets.scroll_area("tensors", rest, height, [&](Box content) {
    cut_left(content, 20);
    if (rows.empty()) {
      widgets.label({content.x, content.y, content.width, tensor_row_height},
                    text::say("No variable holds a tensor yet."), small_font, widgets.theme().muted);
    }
    for (const TensorLine& line : table.lines) {
      const Box place = cut_top(content, tensor_row_height);
      if (place.overlaps(rest)) draw_tensor_line(widgets, place, line, rows[line.row], table.widths);
    }
  });
}

}  // namespace stridescope::ui
