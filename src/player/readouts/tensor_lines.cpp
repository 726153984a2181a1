#include "player/readouts/tensor_lines.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace stridescope::player {
namespace {

using ColumnWidths = decltype(TensorLines::widths);

std::string storage_text(const TensorRow& row) {
  return row.sharers.empty() ? text::say("own") : text::say("with {}", row.sharers);
}

float cell_width(std::string_view words, size_t column) {
  return text::width_of(words, tensor_columns.at(column).font) + tensor_column_gap;
}

// Names can be read when shortened, and numbers cannot. The storage goes first, since the tip also tells it.
void fit_columns(ColumnWidths& widths, float width, float least_words, bool is_any_shared) {
  const auto excess = [&] { return std::accumulate(widths.begin(), widths.end(), -width); };
  const auto shorten = [&](float& column) { column -= std::max(std::min(excess(), column - least_words), 0.0F); };
  shorten(widths[3]);
  if (excess() > (is_any_shared ? std::max(widths[0] - least_words, 0.0F) : 0)) widths[3] = 0;
  shorten(widths[0]);
  shorten(widths[1]);
  const float scale = width / (width + excess());
  for (float& column : widths) column *= scale;
}

}  // namespace

TensorLines tensor_lines(const std::vector<TensorRow>& rows, float width) {
  TensorLines table;
  ColumnWidths& widths = table.widths;
  for (size_t column = 0; column < widths.size(); ++column) {
    widths.at(column) =
        text::width_of(text::say(tensor_columns.at(column).heading), column_heading_font) + 2 * tensor_column_gap;
  }
  const float least_words = std::max(80.0F, widths[0]);
  bool is_any_shared = false;
  for (const TensorRow& row : rows) {
    widths[0] = std::max(widths[0], std::min(cell_width(row.name, 0), 180.0F));
    widths[1] = std::max(widths[1], cell_width(row.shape, 1));
    widths[2] = std::max(widths[2], cell_width(row.strides, 2));
    widths[3] = std::max(widths[3], std::min(cell_width(storage_text(row), 3), 120.0F));
    is_any_shared = is_any_shared || !row.sharers.empty();
  }
  const bool is_stacked = std::min(widths[0], least_words) + widths[1] + widths[2] > width;
  if (is_stacked) {
    widths = {std::max(widths[0], least_words), std::max(widths[1], widths[2]), 0, widths[3]};
  }
  const float shape_room = width - widths[2] - std::max(least_words, 90.0F);
  const auto has_names_inside = [&](const TensorRow& row) { return cell_width(row.named_shape, 1) <= shape_room; };
  for (const TensorRow& row : rows) {
    if (has_names_inside(row)) widths[1] = std::max(widths[1], cell_width(row.named_shape, 1));
  }
  fit_columns(widths, width, least_words, is_any_shared);

  for (size_t index = 0; index < rows.size(); ++index) {
    const TensorRow& row = rows[index];
    const auto add = [&](TensorLine line, const std::string& numbers) {
      for (std::string& part : text::wrapped(numbers, tensor_columns[1].font, widths[1] - tensor_column_gap + 1)) {
        line.cells[1] = std::move(part);
        table.lines.push_back(std::exchange(line, {index, TensorLine::Kind::Numbers}));
      }
    };
    add({index, TensorLine::Kind::First, {row.name, "", row.strides, storage_text(row)}},
        has_names_inside(row) ? row.named_shape : row.shape);
    if (!has_names_inside(row) && row.named_shape != row.shape)
      table.lines.push_back({index, TensorLine::Kind::Axes, {"", row.axes}});
    if (is_stacked) add({index, TensorLine::Kind::Numbers, {text::say("strides")}}, row.strides);
  }
  return table;
}

}  // namespace stridescope::player
