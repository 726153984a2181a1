#include "scene/drawing/notation.hpp"
#include "scene/figures/rulers.hpp"
#include "scene/packing/packed_strip.hpp"
#include "scene/recurrent/recurrent_script.hpp"
#include "scene/recurrent/state_table.hpp"
#include "scene/storyboard.hpp"
#include "text/wording.hpp"

namespace stridescope::scene {
namespace {

// One frame: the input on top, the cell and h_n in the middle, and the output below.
class RecurrentFrame {
 public:
  RecurrentFrame(Canvas& canvas, const Step& step, const RecurrentRows& rows, const RecurrentScript& script,
                 BatchSample sample, std::optional<Slot> held, Moment moment)
      : canvas_(canvas),
        step_(step),
        rows_(rows),
        plan_(rows.plan()),
        script_(script),
        moment_(moment),
        now_(script.walk_of(moment.beat)),
        sample_(std::move(sample)) {
    Sizes marks;
    for (size_t beat = 1; beat < script.result_beat(); ++beat) marks.push_back(script.walk_of(beat).latest());
    if (moment.beat > 0 && moment.beat < script.result_beat()) sample_.watch(now_.latest());
    sample_.fit(
        canvas, held, [&](const Fit& fit) { return place(fit); }, marks);
  }

  void draw() {
    if (has_input_) draw_input();
    if (has_cell_) draw_cell_box();
    draw_states();
    for (int64_t direction = 0; direction < rows_.directions(); ++direction) {
      if (outputs_[direction].size().width > 0) draw_output(direction);
    }
  }

 private:
  Size place(const Fit& fit) {
    is_full_ = fit.brevity == Brevity::Full;
    form_ = with_room_for_words(vector_form(fit), step_.inputs[0]);
    const Size cell = form_.size_at(fit.scale);
    const float room = canvas_.room().width;
    const float title = is_full_ ? 26 : 21;
    const PackedStrip strip(plan_, sample_, cell, room, fit.brevity);
    // A small stage shows the input until the walk is over, and then the output and the states.
    const bool is_over = moment_.beat == script_.result_beat();
    const bool has_all = fit.brevity <= Brevity::Terse;
    has_input_ = has_all || !is_over;
    has_cell_ = has_all || !is_over;
    float top = 0;
    if (has_input_) {
      input_ = strip;
      input_.move_to({0, title});
      top = title + strip.size().height + (is_full_ ? 8 : 2);
    }

    lanes_ = matrix_grid(Positions(2), sample_.places(), Grid::Style::spaced(cell));
    const float legend_width =
        std::max(text::width_of(text::say("input"), fonts::note), text::width_of(text::say("state"), fonts::note));
    const float padding = is_full_ ? 12 : 5;
    lanes_.move_to({is_full_ ? std::max(58.F, legend_width + 16) : padding, top + (is_full_ ? 36 : 25)});
    cell_box_ = {0, top, std::max(is_full_ ? 190.F : 100.F, lanes_.bounds().right() + padding),
                 lanes_.bounds().bottom() + padding - top};
    Size size = {strip.size().width, has_cell_ ? cell_box_.bottom() : 0};
    const float left = has_cell_ ? cell_box_.right() + (is_full_ ? 56 : 10) : 0;
    states_.emplace(rows_, step_.outputs[1], sample_, fit, cell, Point{left, top}, !has_cell_);
    size = {std::max(size.width, states_->box().right()), std::max(size.height, states_->box().bottom())};

    outputs_.assign(static_cast<size_t>(rows_.directions()), {});
    size.height += is_full_ ? 12 : 3;
    for (int64_t direction = 0; direction < rows_.directions(); ++direction) {
      const bool is_wanted = is_over || fit.brevity != Brevity::Least;
      if (!is_full_ && (!is_wanted || direction != (is_over ? 0 : now_.direction))) continue;
      outputs_[direction] = strip;
      outputs_[direction].move_to({0, size.height + title});
      size.height += title + strip.size().height;
    }
    width_ = std::max(size.width, std::min(room, 420.F));
    return {width_, size.height};
  }

  CellLook vector_look(Key key, const Tile& tile, const CellContents& contents, Slot slot) const {
    return slot_look(canvas_, sample_, key, tile, form_, contents, slot);
  }

  // The parts of a time step: rows enter, states change, outputs leave, and finished states park.
  float part_of(int64_t time, int64_t direction, float start, float end) const {
    return between(moment_.through(script_.beat_of(time, direction)), start, end);
  }
  float entering(int64_t time, int64_t direction) const { return part_of(time, direction, 0, 0.33F); }
  float updating(int64_t time, int64_t direction) const { return part_of(time, direction, 0.33F, 0.48F); }
  float leaving(int64_t time, int64_t direction) const { return part_of(time, direction, 0.48F, 0.76F); }
  float parking(int64_t time, int64_t direction) const { return part_of(time, direction, 0.72F, 1); }

  bool is_walking() const { return now_.first < now_.end; }
  Box running_box(int64_t sequence) const { return lanes_.box_of(rows_.sequence_count() + plan_.places[sequence]); }
  Journey from_cell(int64_t sequence, float progress) const {
    return {{recurrent_panel::running, plan_.places[sequence]}, running_box(sequence), progress};
  }

  // The latest slot of a sequence among those that the beat walks.
  std::optional<Slot> slot_now(int64_t sequence) const {
    if (!is_walking() || plan_.lengths[sequence] <= now_.first) return std::nullopt;
    return Slot{std::min(now_.latest(), plan_.lengths[sequence] - 1), sequence};
  }

  void draw_title(const PackedStrip& strip, const std::string& name, const std::string& note) {
    const Point at = strip.origin() - Point{0, is_full_ ? 15.F : 11.F};
    const float x = 12 + canvas_.label(at, Align::Left, name, fonts::title, canvas_.theme().ink);
    if (x + text::width_of(note, fonts::note) <= width_)
      canvas_.label({x, at.y}, Align::Left, note, fonts::note, canvas_.theme().muted);
  }

  void draw_input() {
    draw_title(input_, name_of(step_.inputs[0]),
               text::say("shape {}, by time step", tuple_text(step_.inputs[0].tensor.sizes())));
    for (const Tile& tile : input_.tiles(canvas_.window())) {
      const Slot slot = plan_.source_of(tile.element);
      CellLook look = vector_look({recurrent_panel::input, tile.element}, tile, rows_.input(slot), slot);
      if (moment_.beat < script_.result_beat() && entering(slot.time, now_.direction) > 0) look.strength = left_behind;
      draw_cell(canvas_, look);
    }
    input_.draw_brackets(canvas_, now_.first, now_.end, 1);
  }

  void draw_cell_box() {
    const Theme& theme = canvas_.theme();
    canvas_.plate({.box = cell_box_,
                   .radius = 12,
                   .fill = is_walking() ? theme.accent_wash : theme.panel,
                   .edge = is_walking() ? theme.accent : theme.rule,
                   .edge_width = 1.3F});
    std::string title = text::say_in("recurrent layer", "{} cell", step_.op);
    if (rows_.directions() == 2 && is_walking())
      title = now_.direction == 0 ? text::say("{}, forward", title) : text::say("{}, backward", title);
    canvas_.label(cell_box_.origin() + (is_full_ ? Point{12, 18} : Point{7, 13}), Align::Left,
                  text::elided(title, fonts::heading, cell_box_.width - (is_full_ ? 20 : 12)), fonts::heading,
                  theme.ink);
    const int64_t count = rows_.sequence_count();
    draw_gaps(canvas_, lanes_);
    if (is_full_ && lanes_.cell().height >= 13) {
      const float x = lanes_.bounds().x - 8;
      canvas_.label({x, lanes_.box_of(0).center().y}, Align::Right, text::say("input"), fonts::note, theme.muted);
      canvas_.label({x, lanes_.box_of(count).center().y}, Align::Right, text::say("state"), fonts::note, theme.muted);
    }
    for (const Tile& tile : lanes_.tiles(canvas_.window())) {
      const int64_t place = tile.element % count;
      const auto slot = slot_now(plan_.order[place]);
      if (!slot) {
        draw_slot(canvas_, tile);
      } else if (tile.element < count) {
        const int64_t row = *plan_.row_of(*slot);
        draw_travelling(canvas_, vector_look({recurrent_panel::entering, row}, tile, rows_.input(*slot), *slot),
                        {{recurrent_panel::input, row}, input_.box_of(row), entering(slot->time, now_.direction)});
      } else {
        draw_running_state(tile, *slot, place);
      }
    }
  }

  // The state of the time step before gives way to the new one.
  void draw_running_state(const Tile& tile, Slot slot, int64_t place) {
    const float update = updating(slot.time, now_.direction);
    const Slot before = {now_.direction == 0 ? now_.first - 1 : now_.end, slot.sequence};
    const bool has_before = before.time >= 0 && before.time < plan_.lengths[slot.sequence];
    if (!has_before && update < 0.5F)
      return draw_slot(canvas_, tile, sample_.tint(canvas_.theme(), slot.sequence).edge);
    CellLook look = vector_look({recurrent_panel::running, place}, tile,
                                rows_.output(update < 0.5F ? before : slot, now_.direction), slot);
    look.strength = 0.2F + 1.6F * std::abs(update - 0.5F);
    draw_cell(canvas_, look);
  }

  void draw_states() {
    for (const Tile& tile : states_->grid().tiles(canvas_.window())) {
      const int64_t row = tile.element / rows_.sequence_count();
      const int64_t sequence = tile.element % rows_.sequence_count();
      const int64_t direction = row % rows_.directions();
      const CellLook look = vector_look({recurrent_panel::states, tile.element}, tile, rows_.state(row, sequence),
                                        rows_.last_slot(sequence, direction));
      draw_result_cell(look, rows_.last_slot(sequence, direction), direction, rows_.is_last_layer(row));
    }
    states_->draw_frame(canvas_);
  }

  // It flies out of the cell if that is where it was just seen.
  void draw_result_cell(const CellLook& look, Slot slot, int64_t direction, bool is_in_cell) {
    const float progress =
        look.key.panel == recurrent_panel::states ? parking(slot.time, direction) : leaving(slot.time, direction);
    if (is_in_cell && direction == now_.direction && slot_now(slot.sequence) == slot) {
      draw_travelling(canvas_, look, from_cell(slot.sequence, progress));
    } else {
      draw_appearing(canvas_, look, progress);
    }
  }

  void draw_output(int64_t direction) {
    const PackedStrip& strip = outputs_[static_cast<size_t>(direction)];
    const int64_t width = rows_.state_width();
    draw_title(strip, name_of(step_.outputs[0]),
               rows_.directions() == 1
                   ? text::say("shape {}, by time step", tuple_text(step_.outputs[0].tensor.sizes()))
               : direction == 0 ? text::say("[..., :{}], the forward half", width)
                                : text::say("[..., {}:], the backward half", width));
    for (const Tile& tile : strip.tiles(canvas_.window())) {
      const Slot slot = plan_.source_of(tile.element);
      const Key key = {recurrent_panel::output + static_cast<int>(direction), tile.element};
      CellLook look = vector_look(key, tile, rows_.output(slot, direction), slot);
      if (slot != rows_.last_slot(slot.sequence, direction))
        look.strength = mix(1, 0.45F, moment_.through(script_.result_beat()));
      draw_result_cell(look, slot, direction, true);
    }
    strip.draw_brackets(canvas_, now_.first, direction == now_.direction ? now_.end : 0, 1);
  }

  Canvas& canvas_;
  const Step& step_;
  const RecurrentRows& rows_;
  const PackPlan& plan_;
  const RecurrentScript& script_;
  Moment moment_;
  RecurrentScript::Walk now_;

  BatchSample sample_;
  CellForm form_;
  bool is_full_ = true, has_input_ = true, has_cell_ = true;
  PackedStrip input_;
  Box cell_box_;
  Grid lanes_;  // A row of inputs over a row of states, longest sequence first.
  std::optional<StateTable> states_;
  std::vector<PackedStrip> outputs_;
  float width_ = 0;
};

class RecurrentStoryboard : public Storyboard {
 public:
  RecurrentStoryboard(const Step& step, const Recurring& recurring)
      : step_(step),
        rows_(step, recurring),
        script_(step, recurring),
        sample_(rows_.plan().lengths, rows_.sequence_count(), rows_.time_count(), rows_.plan().order) {}

  std::vector<Beat> beats() const override { return script_.beats(); }
  void draw(Canvas& canvas, Moment moment) const override {
    std::optional<Slot> held;
    if (const auto& key = canvas.held()) {
      held = key->panel == recurrent_panel::states ? Slot{0, key->cell % rows_.sequence_count()}
                                                   : rows_.plan().source_of(key->cell);
    }
    RecurrentFrame(canvas, step_, rows_, script_, sample_, held, moment).draw();
  }

  // A state of the last layer is one of the outputs.
  std::optional<Identity> identity_of(Key key) const override {
    if (key.cell < 0) return std::nullopt;
    if (key.panel == recurrent_panel::states) {
      const int64_t row = key.cell / rows_.sequence_count();
      if (row >= rows_.state_rows()) return std::nullopt;
      if (!rows_.is_last_layer(row)) return Identity{key.panel, key.cell};
      const int64_t direction = row % rows_.directions();
      return Identity{recurrent_panel::output + direction,
                      *rows_.plan().row_of(rows_.last_slot(key.cell % rows_.sequence_count(), direction))};
    }
    if (key.cell >= rows_.plan().row_count) return std::nullopt;
    if (is_input(key)) return Identity{recurrent_panel::input, key.cell};
    const int direction = key.panel - recurrent_panel::output;
    return direction >= 0 && direction < rows_.directions() ? std::optional(Identity{key.panel, key.cell})
                                                            : std::nullopt;
  }

  std::string explain(Key key) const override {
    if (key.panel == recurrent_panel::states)
      return explain_state(key.cell / rows_.sequence_count(), key.cell % rows_.sequence_count());
    const Slot slot = rows_.plan().source_of(key.cell);
    const std::string where = text::say("sequence {}, time step {}", slot.sequence, slot.time);
    if (is_input(key))
      return fmt::format("{}{} = {}\n{}", name_of(step_.inputs[0]), short_list(rows_.index_of(slot)),
                         rows_.input(slot).full(), where);
    const int64_t direction = key.panel - recurrent_panel::output;
    return fmt::format("{} = {}\n{}", output_words(slot, direction), rows_.output(slot, direction).full(), where);
  }

 private:
  static bool is_input(Key key) {
    return key.panel == recurrent_panel::input || key.panel == recurrent_panel::entering;
  }

  std::string output_words(Slot slot, int64_t direction) const {
    std::string index = short_list(rows_.index_of(slot));
    if (rows_.directions() == 2)
      index.insert(index.size() - 1, direction == 0 ? fmt::format(", :{}", rows_.state_width())
                                                    : fmt::format(", {}:", rows_.state_width()));
    return name_of(step_.outputs[0]) + index;
  }

  std::string explain_state(int64_t row, int64_t sequence) const {
    const int64_t direction = row % rows_.directions();
    const std::string equal =
        rows_.is_last_layer(row) ? text::say("equals {}", output_words(rows_.last_slot(sequence, direction), direction))
                                 : text::say("the output holds only the last layer");
    return fmt::format("{}{} = {}\n", name_of(step_.outputs[1]), short_list(rows_.state_index(row, sequence)),
                       rows_.state(row, sequence).full()) +
           text::say("{}, sequence {}", rows_.row_words(row), sequence) + "\n" + equal;
  }

  const Step& step_;
  RecurrentRows rows_;
  RecurrentScript script_;
  BatchSample sample_;
};

}  // namespace

std::unique_ptr<Storyboard> recurrent_storyboard(const Step& step, const Recurring& recurring) {
  return std::make_unique<RecurrentStoryboard>(step, recurring);
}

}  // namespace stridescope::scene
