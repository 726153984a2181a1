#include "ui/panels/tensors_panel.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "player/readouts/tensor_table.hpp"
#include "ui/layout.hpp"

namespace stridescope::ui {
namespace {

constexpr Font tensor_font = {Face::Mono, 12.5F};
constexpr Font tensor_name_font = {Face::MonoBold, 12.5F};
constexpr std::array column_headings = {text::phrase("TENSORS"), text::phrase("SHAPE"), text::phrase("STRIDES"),
                                        text::phrase("STORAGE")};

using Columns = std::array<float, column_headings.size()>;

float rows_height(size_t count) { return static_cast<float>(count) * tensor_row_height + 8; }

std::string storage_text(const player::TensorRow& row) {
  return row.sharers.empty() ? text::say("own") : text::say("with {}", row.sharers);
}

// Each column gets a share by its need, starting from that of its heading.
Columns column_widths(const std::vector<player::TensorRow>& rows, float width) {
  constexpr float gap = 10;
  Columns widths{};
  for (size_t column = 0; column < widths.size(); ++column) {
    widths.at(column) = text::width_of(text::say(column_headings.at(column)), heading_font) + 2 * gap;
  }
  for (const player::TensorRow& row : rows) {
    const Columns needed = {std::min(text::width_of(row.name, tensor_name_font), 170.0F),
                            text::width_of(row.shape, tensor_font), text::width_of(row.strides, tensor_font),
                            std::min(text::width_of(storage_text(row), small_font), 110.0F)};
    for (size_t column = 0; column < widths.size(); ++column) {
      widths.at(column) = std::max(widths.at(column), needed.at(column) + gap);
    }
  }
  // Names can be read when shortened, and numbers cannot. The storage goes first, since the tip also tells it.
  const float narrowest_words =
      std::max(80.0F, text::width_of(text::say(column_headings.front()), heading_font) + 2 * gap);
  const auto excess = [&] { return std::accumulate(widths.begin(), widths.end(), -width); };
  const auto shorten = [&](float& words) { words -= std::max(std::min(excess(), words - narrowest_words), 0.0F); };
  shorten(widths.back());
  const bool is_any_shared =
      std::any_of(rows.begin(), rows.end(), [](const player::TensorRow& row) { return !row.sharers.empty(); });
  const float spared_by_names = is_any_shared ? std::max(widths.front() - narrowest_words, 0.0F) : 0;
  if (excess() > spared_by_names) widths.back() = 0;
  shorten(widths.front());
  const float scale = width / std::accumulate(widths.begin(), widths.end(), 0.0F);
  for (float& column : widths) column *= scale;
  return widths;
}

// The fields of one object differ only after the dot, so that part is kept.
std::string_view name_within(std::string_view name, float width) {
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos || text::width_of(name, tensor_name_font) <= width ? name : name.substr(dot);
}

void draw_tensor_row(Widgets& widgets, Box box, const player::TensorRow& row, const Columns& widths) {
  constexpr float cell_margin = 6;
  const scene::Theme& theme = widgets.theme();
  if (widgets.press("tensor " + row.name, box, ImGuiMouseCursor_Arrow).is_hovered)
    widgets.tip(player::sentence_of(row));
  const auto cell = [&](size_t column, std::string_view content, Font font, Color color) {
    Box place = cut_left(box, widths.at(column));
    cut_right(place, cell_margin);
    widgets.label(place, content, font, color);
  };
  cell(0, name_within(row.name, widths.front() - cell_margin), tensor_name_font, theme.ink);
  cell(1, row.shape, tensor_font, theme.ink);
  cell(2, row.strides, tensor_font, theme.ink);
  if (widths.back() > 0) cell(3, storage_text(row), small_font, row.sharers.empty() ? theme.muted : theme.accent);
}

// Where the names of its axes do not fit beside the numbers, a tensor has them on a line of their own. Counts those.
size_t move_names_into_shapes(std::vector<player::TensorRow>& rows, float width) {
  float strides_width = 0;
  for (const player::TensorRow& row : rows)
    strides_width = std::max(strides_width, text::width_of(row.strides, tensor_font));
  size_t own_lines = 0;
  for (player::TensorRow& row : rows) {
    if (text::width_of(row.named_shape, tensor_font) + strides_width <= width - 144) row.shape = row.named_shape;
    own_lines += row.shape == row.named_shape ? 0 : 1;
  }
  return own_lines;
}

}  // namespace

size_t lines_of_axis_names(const Step& step, float width) {
  std::vector<player::TensorRow> rows = player::tensor_table(step);
  return move_names_into_shapes(rows, width);
}

void draw_tensors(Widgets& widgets, const Box& box, const player::Playhead& playhead) {
  auto rows = playhead.is_empty() ? std::vector<player::TensorRow>() : player::tensor_table(playhead.step());
  const size_t line_count = rows.size() + move_names_into_shapes(rows, box.width);
  const Columns widths = column_widths(rows, std::max(box.width - 34, 1.0F));
  Box rest = box;
  Box headings = inset(cut_top(rest, section_heading_height), 20, 0).moved({0, 3});
  for (size_t column = 0; column < widths.size() && widths.at(column) > 0; ++column) {
    widgets.label(cut_left(headings, widths.at(column)), text::say(column_headings.at(column)), heading_font,
                  widgets.theme().muted);
  }
  widgets.scroll_area("tensors", rest, rows_height(line_count), [&](Box content) {
    cut_left(content, 20);
    if (rows.empty()) {
      widgets.label({content.x, content.y, content.width, tensor_row_height},
                    text::say("No variable holds a tensor yet."), small_font, widgets.theme().muted);
    }
    for (const player::TensorRow& row : rows) {
      const Box line = cut_top(content, tensor_row_height);
      if (line.overlaps(rest)) draw_tensor_row(widgets, line, row, widths);
      if (row.shape == row.named_shape) continue;
      Box names = cut_top(content, tensor_row_height).moved({0, -3});
      cut_left(names, widths.front());
      if (names.overlaps(rest)) widgets.label(names, row.axes, tensor_font, widgets.theme().muted);
    }
  });
}

}  // namespace stridescope::ui
