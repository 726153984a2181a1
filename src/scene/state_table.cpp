#include "scene/state_table.hpp"

#include <fmt/format.h>

namespace stridescope::scene {

CellLook vector_look(const Canvas& canvas, Key key, const Tile& tile, const CellContents& contents, int64_t sequence) {
  CellLook look = {.key = key,
                   .tile = tile,
                   .form = vector_form,
                   .tint = canvas.theme().tint(sequence),
                   .is_deck = contents.is_vector()};
  if (has_text(canvas, tile)) {
    look.text = contents.brief();
    look.text.resize(std::min(look.text.size(), look.text.find('\n')));
    look.terse_text = contents.terse();
    look.word = contents.word();
  }
  return look;
}

StateTable::StateTable(const Canvas& canvas, const RecurrentRows& rows, Size cell, Point origin)
    : rows_(&rows),
      grid_({rows.state_rows(), rows.sequence_count()}, Grid::Style::spaced(cell)),
      is_terse_(canvas.is_narrow()) {
  grid_.move_to(origin + Point{0, 46});
  const float words = is_terse_ ? 0 : 12 + text::width_of(rows.row_words(rows.state_rows() - 1), fonts::note);
  box_ = {origin.x, origin.y, std::max(110.F, grid_.bounds().width + words), grid_.bounds().bottom() - origin.y};
}

void StateTable::draw_frame(Canvas& canvas, const std::string& title) const {
  const Theme& theme = canvas.theme();
  canvas.label(box_.origin() + Point{0, 11}, Align::Left, text::elided(title, fonts::title, box_.width), fonts::title,
               theme.ink);
  const int64_t columns = rows_->sequence_count();
  for (int64_t sequence = 0; sequence < columns; sequence += columns / 64 + 1) {
    const Box cell = grid_.box_of(sequence);
    canvas.label_if_free({cell.center().x, cell.y - 12}, fmt::to_string(sequence), fonts::strong,
                         theme.tint(sequence).edge);
  }
  for (int64_t row = 0; !is_terse_ && grid_.cell().height >= 13 && row < rows_->state_rows(); ++row) {
    canvas.label({grid_.bounds().right() + 12, grid_.box_of(row * columns).center().y}, Align::Left,
                 rows_->row_words(row), fonts::note, theme.muted);
  }
}

}  // namespace stridescope::scene
