#include "ui/editor/text_rows.hpp"

#include <algorithm>
#include <numeric>

namespace stridescope::ui {
namespace {

std::vector<float> advances_of(const Painter& painter, std::string_view text, Font font) {
  const float space = painter.width_of(" ", font);
  std::vector<float> advances(text.size());
  for (std::string_view rest = text; !rest.empty();) {
    const size_t place = text.size() - rest.size();
    const ImWchar character = take_character(rest);
    if (character < 0x80) {
      advances[place] = character == '\t' ? 4 * space : space;
    } else {
      advances[place] = std::max(painter.width_of(text.substr(place, text.size() - rest.size() - place), font), 1.0F);
    }
  }
  return advances;
}

}  // namespace

TextRows::TextRows(const Painter& painter, std::string_view text, Font font, float width)
    : advances_(advances_of(painter, text, font)) {
  float x = 0;
  size_t last_gap = 0;
  for (size_t place = 0; place < text.size(); ++place) {
    const Row row = rows_.back();
    if (text[place] == '\n') {
      rows_.back().end = place;
      rows_.push_back({.begin = place + 1, .line = row.line + 1});
      x = 0;
      continue;
    }
    if (x + advances_[place] > width && advances_[place] > 0 && place > row.begin && text[place] != ' ') {
      const size_t split = last_gap > row.begin ? last_gap : place;
      rows_.back().end = split;
      rows_.push_back({.begin = split, .end = place, .line = row.line, .starts_line = false});
      x = x_of(rows_.size() - 1, place);
    }
    x += advances_[place];
    if (text[place] == ' ' || text[place] == '(') last_gap = place + 1;
  }
  rows_.back().end = text.size();
}

size_t TextRows::row_of(size_t place) const {
  const auto next =
      std::partition_point(rows_.begin(), rows_.end(), [&](const Row& row) { return row.begin <= place; });
  return static_cast<size_t>(next - rows_.begin()) - 1;
}

float TextRows::x_of(size_t row, size_t place) const {
  const float* advances = advances_.data();
  return std::accumulate(advances + rows_[row].begin, advances + std::clamp(place, rows_[row].begin, rows_[row].end),
                         0.0F);
}

size_t TextRows::place_at(size_t row, float x) const {
  size_t last_character = rows_[row].begin;
  for (size_t place = rows_[row].begin; place < rows_[row].end; ++place) {
    if (advances_[place] == 0) continue;
    if (x < advances_[place] / 2) return place;
    x -= advances_[place];
    last_character = place;
  }
  // The end of a wrapped row is the start of the next.
  const bool is_wrapped = row + 1 < rows_.size() && !rows_[row + 1].starts_line;
  return is_wrapped ? last_character : rows_[row].end;
}

}  // namespace stridescope::ui
