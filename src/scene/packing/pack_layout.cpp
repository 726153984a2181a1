#include "scene/packing/pack_layout.hpp"

#include <cmath>

#include "scene/packing/packed_fields.hpp"

namespace stridescope::scene {
namespace {

constexpr float counts_label_width = 100;
constexpr float data_title_width = 100;
constexpr float index_line_height = 18;

}  // namespace

// A list of sequences has no layout of its own, and reads best as rows.
PackLayout::PackLayout(const Packing& packing)
    : sorts(packing.plan.sorts),
      batch(pack_panel::batch, {packing.padded, packing.plan.batch_first}, packing.plan.batch_first || packing.ragged),
      sorted(pack_panel::sorted, {packing.padded, packing.plan.batch_first}, batch.in_rows()),
      sample(packing.plan.lengths, Batch{packing.padded, packing.plan.batch_first}.sequence_count(),
             Batch{packing.padded, packing.plan.batch_first}.time_steps(), packing.plan.order) {}

Size PackLayout::place(const Canvas& canvas, const Packing& packing, int64_t time_count, const Fit& fit,
                       bool data_is_beside) {
  const float room = canvas.room().width;
  const bool in_rows = batch.in_rows();
  const bool is_full = fit.brevity == Brevity::Full;
  shares_place = sorts && fit.brevity > Brevity::Terse;
  has_counts = fit.brevity != Brevity::Least;
  // The staircase of lengths tells more than the brackets under the data and the line of indices do.
  const bool is_cramped = fit.most > 2 && fit.brevity == Brevity::Bare && fit.scale >= legible_scale;
  wire_depth_ = is_full ? 40 : 16;
  batch.arrange(form, fit, sample.sequences(), sample.times());
  sorted.arrange(form, fit, sample.places(), sample.times());

  const Size cell = batch.grid().cell();
  Grid::Style style = Grid::Style::spaced(cell);
  const Size plain = CellForm{count_letters}.size_at(std::max(fit.scale, legible_scale));
  style.cell = in_rows ? Size{cell.width, plain.height} : Size{plain.width, cell.height};
  const Positions one(1);
  counts = in_rows ? matrix_grid(one, sample.times(), style) : matrix_grid(sample.times(), one, style);
  const float counts_gap = is_full ? 18 : 8;
  const float counts_width = in_rows || !has_counts ? 0 : counts_gap + std::max(plain.width, counts_label_width - 12);

  if (sorts && !shares_place) {
    const float spare = room - 2 * batch.box().width - counts_width;
    const float least = is_full ? 44 : 20;
    sorted.move_to({batch.box().width + std::clamp(spare, least, data_is_beside ? least : in_rows ? 150.F : 190.F), 0});
  } else if (in_rows && has_counts) {
    batch.move_to({counts_label_width - batch.grid().bounds().x, 0});
    sorted.move_to(batch.box().origin());
  }
  const Box last = ordered().grid().bounds().joined((shares_place ? batch : ordered()).grid().bounds());
  counts.move_to(in_rows ? Point{last.x, last.bottom() + counts_gap} : Point{last.right() + counts_gap, last.y});

  const float under_rows = has_counts && time_count > 0 ? counts.bounds().bottom() : last.bottom();
  const float top = in_rows ? under_rows + (is_full ? 6 : 0) : batch.box().bottom() + (has_wires() ? wire_depth_ : 0);
  const float left = data_is_beside ? ordered().box().right() + counts_width + 24
                     : is_full      ? batch.grid().bounds().x
                                    : 0;
  data =
      PackedStrip(packing.plan, sample, cell, std::max(room - left, 200.F), is_cramped ? Brevity::Least : fit.brevity);
  // The title of the data fits beside the counts of a sorted batch.
  const float title = is_full ? 30 : in_rows && has_wires() && last.x > 2 * counts_label_width ? 10 : 27;
  data.move_to({left, data_is_beside ? last.y + 12 : top + title});

  // The titles and the fields want some width even when the grids are small.
  const float right = std::max(std::max(ordered().box().right(), batch.box().right()) + counts_width,
                               left + std::max(data.size().width, data_title_width));
  width = std::max(right, std::min(room, sorts ? std::max(800.F, last.x + 350) : 800));
  const float bottom = std::max(top, data.origin().y + data.size().height);
  has_fields = is_full;
  const bool has_index_line = sorts && !is_full && has_counts && !is_cramped;
  fields = {0, bottom + (is_full ? 8 : 0), width,
            is_full          ? packed_fields_height(width)
            : has_index_line ? index_line_height
                             : 0};
  return {width, fields.bottom()};
}

void PackLayout::fit(Canvas& canvas, const Packing& packing, int64_t time_count, std::optional<Slot> held,
                     const Sizes& marks) {
  const Batch padded = {packing.padded, packing.plan.batch_first};
  const CellForm plain = padded.cell_form();
  count_letters = static_cast<int>(fmt::to_string(padded.sequence_count()).size());
  const auto place_at = [&](const Fit& fit) {
    form = form_at(plain, fit);
    form.letters = std::max(form.letters, count_letters);
    const Size below = place(canvas, packing, time_count, fit, false);
    // A tall batch leaves room to its right, and none below.
    const bool is_tall = fit.is_whole() && (batch.in_rows() ? padded.sequence_count() : padded.time_steps()) > 8;
    return is_tall && below.height > canvas.room().height ? place(canvas, packing, time_count, fit, true) : below;
  };
  brevity = sample.fit(canvas, held, place_at, marks).brevity;
}

Curve PackLayout::wire(int64_t sequence, int64_t place) const {
  const Point start = batch.outlet(sequence);
  const Point end = sorted.inlet(place);
  if (batch.in_rows()) return Curve::sideways(start, end);
  // Longer wires hang lower, so that they nest.
  const float longest = sorted.grid().bounds().right() - batch.grid().bounds().x;
  const Point sag = {0, wire_depth_ * 4 / 3 * (0.35F + 0.65F * (end.x - start.x) / longest)};
  return {start, start + sag, end + sag, end};
}

}  // namespace stridescope::scene
