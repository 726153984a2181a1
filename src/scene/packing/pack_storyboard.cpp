#include <cmath>
#include <numbers>

#include "scene/drawing/notation.hpp"
#include "scene/figures/rulers.hpp"
#include "scene/packing/pack_layout.hpp"
#include "scene/packing/pack_script.hpp"
#include "scene/packing/packed_fields.hpp"
#include "scene/storyboard.hpp"
#include "text/message.hpp"

namespace stridescope::scene {
namespace {

// One frame of packing, or of unpacking, in which the same cells make the same journeys the other way.
class PackFrame {
 public:
  PackFrame(Canvas& canvas, const Packing& packing, const PackScript& script, PackLayout layout, Moment moment)
      : canvas_(canvas),
        theme_(canvas.theme()),
        packing_(packing),
        plan_(packing.plan),
        batch_{packing.padded, plan_.batch_first},
        script_(script),
        moment_(moment),
        now_(script.times_of(moment.beat)),
        layout_(std::move(layout)) {}

  void draw() {
    draw_time_band();
    // Where the two batches share a place, the one that the cells are going to has it.
    const bool shows_sorted = plan_.sorts && (moment_.beat >= *script_.sort_beat()) != packing_.reversed;
    if (!layout_.shares_place || !shows_sorted) draw_batch();
    if (layout_.shares_place ? shows_sorted : plan_.sorts) draw_sorted();
    if (layout_.has_wires()) draw_wires();
    if (layout_.has_counts) draw_counts();
    draw_data();
    if (layout_.has_fields) {
      const float fields = packing_.reversed ? 1 : between(moment_.through(script_.result_beat()), 0, 0.5F);
      draw_packed_fields(canvas_, layout_.fields, packing_, fields);
    } else if (layout_.fields.height > 0 && (packing_.reversed || moment_.beat >= *script_.sort_beat())) {
      draw_index_line(canvas_, layout_.fields, index_words(), 1);
    }
  }

 private:
  Color hue_of_sequence(int64_t sequence) const { return layout_.sample.tint(theme_, sequence).edge; }
  CellLook look_in(const BatchFigure& figure, const Tile& tile, Slot slot) const {
    const Key key = figure.key_of(figure.slot_of(tile.element));
    return slot_look(canvas_, layout_.sample, key, tile, figure.form(), batch_.at(slot), slot);
  }

  int64_t lane_count() const { return std::ssize(plan_.order); }

  // How far the sequence at this place of the sorted order has got along its wire.
  float sorting(int64_t place) const {
    return staggered(moment_.through(*script_.sort_beat()), place, lane_count(), 0.6F);
  }

  // How far a cell has got between the sorted batch and the data.
  float flying(int64_t time, int64_t place) const {
    return staggered(moment_.through(script_.beat_of(time)), place, plan_.batch_sizes[time], 0.45F);
  }

  // How far a slot has turned into padding.
  float padding(int64_t time) const {
    const size_t beat = packing_.reversed ? script_.pad_beat().value_or(0) : PackScript::opening_beat;
    return staggered(moment_.through(beat), time, batch_.time_steps(), 0.5F);
  }

  // Rows run along their wire like a train. Columns dip towards theirs.
  Journey along_wire(Slot slot, int64_t place, const Tile& destination) const {
    const BatchFigure& source = packing_.reversed ? layout_.sorted : layout_.batch;
    const Slot lane = {slot.time, packing_.reversed ? place : slot.sequence};
    const Box start = source.box_of(lane);
    if (layout_.shares_place) return {source.key_of(lane), start, std::max(sorting(place), 1e-4F), false, {}};
    const Curve wire = layout_.wire(slot.sequence, place);
    const auto route = [=, in_rows = source.in_rows(), end = destination.box](float share) {
      const float x = mix(start.x, end.x, share);
      if (!in_rows) return Point{x, end.y + 26 * std::sin(share * std::numbers::pi_v<float>)};
      const float along = eased(between(x + end.width / 2, wire.start.x, wire.end.x));
      return Point{x, mix(wire.start.y, wire.end.y, along) - end.height / 2};
    };
    return {source.key_of(lane), start, sorting(place), false, route};
  }

  // A cell of the figure that exchanges cells with the data.
  void draw_ordered_cell(CellLook look, Slot slot, int64_t place) {
    const auto row = plan_.row_of(slot);
    if (!packing_.reversed) {
      if (!row) return draw_as_padding(canvas_, look, padding(slot.time));
      if (flying(slot.time, place) > 0) look.strength = left_behind;
      return draw_cell(canvas_, look);
    }
    if (plan_.sorts && sorting(place) > 0) look.strength = left_behind;
    if (!row) {
      look.style = CellStyle::Padding;
      return draw_appearing(canvas_, look, padding(slot.time));
    }
    draw_travelling(canvas_, look,
                    {{pack_panel::data, *row}, layout_.data.box_of(*row), flying(slot.time, place), has_trails()});
  }

  void draw_batch() {
    const BatchFigure& figure = layout_.batch;
    const int64_t padded = batch_.slot_count() - plan_.row_count;
    const std::string shape = packing_.ragged
                                  ? text::say_count(lane_count(), "a list of {} sequence", "a list of {} sequences")
                                  : batch_.shape_words();
    const std::string share = text::say("{}, {} of {} cells are padding", shape, padded, batch_.slot_count());
    figure.draw_title(canvas_, name_of(packing_.padded), fonts::title, {packing_.ragged ? shape : share, shape},
                      fonts::note, (layout_.has_wires() ? layout_.sorted.box().x : layout_.width) - figure.box().x);
    figure.draw_times(canvas_, now_.first, plan_.sorts ? 0 : now_.end);

    for (const Tile& tile : figure.grid().tiles(canvas_.window())) {
      const Slot slot = figure.slot_of(tile.element);
      const bool is_real = plan_.row_of(slot).has_value();
      if (packing_.ragged && !is_real) continue;
      const int64_t place = slot.sequence < lane_count() ? plan_.places[slot.sequence] : 0;
      CellLook look = look_in(figure, tile, slot);
      if (!plan_.sorts) {
        draw_ordered_cell(look, slot, place);
      } else if (packing_.reversed) {
        if (!is_real) look.style = CellStyle::Padding;
        draw_travelling(canvas_, look, along_wire(slot, place, tile));
      } else {
        draw_as_padding(canvas_, look, is_real ? 0 : padding(slot.time));
      }
    }
    // Beside rows, the lengths stand where the wires run, so the two take turns.
    const bool shares_with_wires = layout_.has_wires() && figure.in_rows();
    const float shown =
        packing_.reversed ? moment_.through(script_.result_beat()) : moment_.through(PackScript::opening_beat);
    for (const int64_t lane : figure.labelled_lanes(canvas_)) {
      figure.draw_number(canvas_, lane, lane, hue_of_sequence(lane));
      const float opacity =
          shares_with_wires ? (packing_.reversed ? 0 : shown * (1 - between(sorting(0), 0, 0.15F))) : shown;
      if (lane >= lane_count()) continue;
      figure.draw_length(canvas_, lane, plan_.lengths[lane], faded(theme_.muted, opacity));
      figure.offer_end(canvas_, {plan_.lengths[lane] - 1, lane});
    }
  }

  // `sorted_indices` fills as the sequences arrive; `unsorted_indices` is there from the start.
  std::string index_words() const {
    if (packing_.reversed) return "unsorted_indices = " + short_list(plan_.places);
    const auto arrived = std::partition_point(plan_.order.begin(), plan_.order.end(),
                                              [&](int64_t sequence) { return sorting(plan_.places[sequence]) > 0.8F; });
    std::string words = "sorted_indices = " + short_list({plan_.order.begin(), arrived});
    if (arrived != plan_.order.end()) words.insert(words.size() - 1, arrived == plan_.order.begin() ? "…" : ", …");
    return words;
  }

  void draw_sorted() {
    const BatchFigure& figure = layout_.sorted;
    const std::string indices = index_words();
    figure.draw_title(
        canvas_, text::say("longest first"), fonts::heading,
        layout_.has_fields ? std::vector{indices, indices.substr(indices.find('['))} : std::vector<std::string>(),
        fonts::fact, layout_.width - figure.box().x);
    figure.draw_times(canvas_, now_.first, now_.end);
    for (const Tile& tile : figure.grid().tiles(canvas_.window())) {
      const auto [time, place] = figure.slot_of(tile.element);
      if (place >= lane_count()) continue;
      const Slot slot = {time, plan_.order[place]};
      const bool is_real = plan_.row_of(slot).has_value();
      if (packing_.ragged && !is_real) continue;
      CellLook look = look_in(figure, tile, slot);
      if (packing_.reversed || moment_.beat > *script_.sort_beat()) {
        draw_ordered_cell(look, slot, place);
      } else {
        if (!is_real) look.style = CellStyle::Padding;
        draw_travelling(canvas_, look, along_wire(slot, place, tile));
      }
    }
    for (const int64_t place : figure.labelled_lanes(canvas_)) {
      if (place >= lane_count()) break;
      const int64_t sequence = plan_.order[place];
      const float arrived = packing_.reversed ? 1 : between(sorting(place), 0.8F, 1);
      figure.draw_number(canvas_, place, sequence, faded(hue_of_sequence(sequence), arrived));
      figure.draw_length(canvas_, place, plan_.lengths[sequence], faded(theme_.muted, arrived));
    }
  }

  void draw_wires() {
    constexpr int64_t most_wires = 40;
    const Positions& places = layout_.sample.places();
    for (int64_t slot = 0; slot < places.count() && places.at(slot) < lane_count();
         slot += places.count() / most_wires + 1) {
      const int64_t place = places.at(slot);
      const int64_t sequence = plan_.order[place];
      const float laid = packing_.reversed ? 1 : between(sorting(place), 0, 0.4F);
      const bool is_busy = moment_.beat == *script_.sort_beat();
      if (laid > 0)
        canvas_.line(layout_.wire(sequence, place).points(laid),
                     faded(hue_of_sequence(sequence), is_busy ? 0.85F : 0.55F), 1.7F);
    }
  }

  void draw_time_band() {
    if (now_.first == now_.end) return;
    const BatchFigure& figure = layout_.ordered();
    const bool is_full = layout_.brevity == Brevity::Full;
    Box band = figure.box_of({now_.first, 0})
                   .joined(layout_.has_counts ? layout_.counts.box_of(now_.end - 1)
                                              : figure.box_of({now_.end - 1, lane_count() - 1}))
                   .grown(std::min(4.F, figure.grid().cell().height / 10));
    band = band.joined(
        band.moved(figure.in_rows() ? Point{0, is_full ? -22.F : -16.F} : Point{is_full ? -38.F : -28.F, 0}));
    canvas_.plate({.box = band, .radius = 9, .fill = theme_.accent_wash});
  }

  void draw_counts() {
    const Box box = layout_.counts.bounds();
    if (layout_.batch.in_rows()) {
      canvas_.label({box.x - 11, box.center().y}, Align::Right, "batch_sizes", fonts::strong, theme_.ink);
    } else {
      canvas_.label({box.x, box.y - 11}, Align::Left, "batch_sizes", fonts::strong, theme_.ink);
    }
    const CellForm form = {layout_.count_letters};
    draw_gaps(canvas_, layout_.counts);
    for (const Tile& tile : layout_.counts.tiles(canvas_.window())) {
      if (tile.element >= script_.time_count()) continue;
      const CellLook look = {{pack_panel::counts, tile.element},
                             tile,
                             form,
                             theme_.plain,
                             fmt::to_string(plan_.batch_sizes[tile.element])};
      draw_appearing(canvas_, look,
                     packing_.reversed ? 1 : between(moment_.through(script_.beat_of(tile.element)), 0, 0.3F));
    }
  }

  void draw_data() {
    const BatchFigure& source = layout_.ordered();

    const std::string name = packing_.data.name.empty() ? "data" : short_name(packing_.data.name) + ".data";
    canvas_.label(layout_.data.origin() - Point{0, layout_.brevity == Brevity::Full ? 17.F : 13.F}, Align::Left,
                  text::width_of(name, fonts::title) <= (layout_.brevity == Brevity::Full ? 200 : 96) ? name : "data",
                  fonts::title, theme_.ink);
    for (const Tile& tile : layout_.data.tiles(canvas_.window())) {
      const Slot slot = plan_.source_of(tile.element);
      const Slot lane = {slot.time, plan_.places[slot.sequence]};
      CellLook look = slot_look(canvas_, layout_.sample, {pack_panel::data, tile.element}, tile, source.form(),
                                {packing_.data, {tile.element}}, slot);
      const float progress = flying(lane.time, lane.sequence);
      if (packing_.reversed) {
        if (progress > 0) look.strength = left_behind;
        draw_cell(canvas_, look);
      } else {
        draw_travelling(canvas_, look, {source.key_of(lane), source.box_of(lane), progress, has_trails()});
      }
    }
    layout_.data.draw_brackets(canvas_, now_.first, now_.end,
                               packing_.reversed ? between(moment_.through(PackScript::opening_beat), 0, 0.6F) : 1);
  }

  bool has_trails() const { return lane_count() * (now_.end - now_.first) <= 12; }

  Canvas& canvas_;
  const Theme& theme_;
  const Packing& packing_;
  const PackPlan& plan_;
  Batch batch_;
  const PackScript& script_;
  Moment moment_;
  PackScript::Times now_;
  PackLayout layout_;
};

class PackStoryboard : public Storyboard {
 public:
  PackStoryboard(const Step& step, const Packing& packing)
      : packing_(packing), script_(step, packing), figures_(packing) {}

  std::vector<Beat> beats() const override { return script_.beats(); }
  void draw(Canvas& canvas, Moment moment) const override {
    Sizes marks;
    for (size_t beat = 0; beat < script_.result_beat(); ++beat) marks.push_back(script_.times_of(beat).first);
    PackLayout layout = figures_;
    layout.sample.watch(script_.times_of(moment.beat).first);
    layout.fit(canvas, packing_, script_.time_count(), canvas.held() ? slot_of(*canvas.held()) : std::nullopt, marks);
    PackFrame(canvas, packing_, script_, std::move(layout), moment).draw();
  }

  std::optional<Identity> identity_of(Key key) const override {
    if (is_count(key)) return Identity{-1, key.cell};
    const auto slot = slot_of(key);
    return slot ? std::optional(Identity{slot->sequence, slot->time}) : std::nullopt;
  }

  std::string explain(Key key) const override {
    const PackPlan& plan = packing_.plan;
    if (is_count(key)) {
      return text::say_count(plan.batch_sizes[key.cell], "batch_sizes[{1}] = {0}\n{0} sequence is longer than {1}",
                             "batch_sizes[{1}] = {0}\n{0} sequences are longer than {1}", key.cell);
    }
    const Slot slot = *slot_of(key);
    const Batch batch = {packing_.padded, plan.batch_first};
    const std::string index =
        packing_.ragged ? fmt::format("[{}][{}]", slot.sequence, slot.time) : short_list(batch.index_of(slot));
    const std::string held = fmt::format("{}{} = {}\n", name_of(packing_.padded), index, batch.at(slot).full());
    if (!plan.row_of(slot)) return held + text::say("padding, which has no row in data");
    return held + text::say("data[{0}]: t={1} starts at row {2}, + place {3} = {0}", *plan.row_of(slot), slot.time,
                            plan.first_rows[slot.time], plan.places[slot.sequence]);
  }

 private:
  bool is_count(Key key) const {
    return key.panel == pack_panel::counts && key.cell >= 0 && key.cell < script_.time_count();
  }

  std::optional<Slot> slot_of(Key key) const {
    const PackPlan& plan = packing_.plan;
    if (figures_.batch.has(key)) return figures_.batch.slot_of(key.cell);
    if (figures_.sorted.has(key)) {
      const auto [time, place] = figures_.sorted.slot_of(key.cell);
      if (place < std::ssize(plan.order)) return Slot{time, plan.order[place]};
    }
    if (key.panel == pack_panel::data && key.cell >= 0 && key.cell < plan.row_count) return plan.source_of(key.cell);
    return std::nullopt;
  }

  const Packing& packing_;
  PackScript script_;
  PackLayout figures_;  // Not yet fitted.
};

}  // namespace

std::unique_ptr<Storyboard> pack_storyboard(const Step& step, const Packing& packing) {
  return std::make_unique<PackStoryboard>(step, packing);
}

}  // namespace stridescope::scene
