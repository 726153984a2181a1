#include "scene/batch_figure.hpp"
#include "scene/notation.hpp"
#include "scene/storyboard.hpp"
#include "text/message.hpp"

namespace stridescope::scene {
namespace {

// The staircase of lengths, with the cells that jut out past the sequence before them.
class UnsortedStoryboard : public Storyboard {
 public:
  UnsortedStoryboard(const Step& step, const UnsortedLengths& unsorted)
      : unsorted_(unsorted), batch_{step.inputs[0], unsorted.batch_first}, figure_(0, batch_, unsorted.batch_first) {}

  std::vector<Beat> beats() const override {
    const int64_t culprit = unsorted_.position;
    return {{text::say("order"),
             text::say("Sequence {} has length {}, but sequence {} before it has only {}.", culprit,
                       unsorted_.lengths[culprit], culprit - 1, unsorted_.lengths[culprit - 1]),
             text::say("Packing needs the longest first. With enforce_sorted=False it sorts them itself."), 3}};
  }

  void draw(Canvas& canvas, Moment moment) const override {
    const Theme& theme = canvas.theme();
    BatchFigure figure = figure_;
    CellForm form = batch_.cell_form();
    const float least_width = std::min(canvas.room().width, 380.F);
    canvas.fit_sheet(batch_.slot_count(), form, [&](float scale) {
      figure.arrange(canvas, form, scale);
      return Size{std::max(least_width, figure.box().width), figure.box().height};
    });
    figure.draw_title(canvas, name_of(batch_.operand), fonts::title, {batch_.shape_words()}, fonts::note,
                      std::max(least_width, figure.box().width));
    figure.draw_times(canvas);
    for (const Tile& tile : figure.grid().tiles(canvas.window())) {
      const auto [time, sequence] = figure.slot_of(tile.element);
      CellLook look = figure.look_of(canvas, tile, batch_.at({time, sequence}), sequence);
      const bool is_real = time < unsorted_.lengths[sequence];
      if (is_real && sequence == unsorted_.position && time >= unsorted_.lengths[sequence - 1]) {
        look.ring = faded(theme.danger, between(moment.through(0), 0.3F, 0.6F));
      }
      draw_as_padding(canvas, look, is_real ? 0 : between(moment.through(0), 0, 0.3F));
    }
    for (const int64_t lane : figure.labelled_lanes(canvas)) {
      figure.draw_number(canvas, lane, lane, 1);
      const bool is_involved = lane == unsorted_.position || lane + 1 == unsorted_.position;
      figure.draw_length(canvas, lane, unsorted_.lengths[lane], is_involved ? theme.danger : theme.muted);
    }
  }

  std::optional<Identity> identity_of(Key key) const override {
    return figure_.has(key) ? std::optional(Identity{0, key.cell}) : std::nullopt;
  }

  std::string explain(Key key) const override {
    const Slot slot = figure_.slot_of(key.cell);
    return fmt::format("{}{} = {}", name_of(batch_.operand), list_text(batch_.index_of(slot)), batch_.at(slot).full());
  }

 private:
  const UnsortedLengths& unsorted_;
  Batch batch_;
  BatchFigure figure_;  // Not yet arranged.
};

}  // namespace

std::unique_ptr<Storyboard> unsorted_storyboard(const Step& step, const UnsortedLengths& unsorted) {
  // pack_sequence fails in the same way, but its inputs are the sequences themselves.
  const Tensor& first = step.inputs[0].tensor;
  const bool is_batch = first.rank() >= 2 && (step.inputs.size() == 1 || step.inputs[1].tensor.rank() == 1) &&
                        first.sizes()[unsorted.batch_first ? 0 : 1] == std::ssize(unsorted.lengths);
  return is_batch && unsorted.position > 0 ? std::make_unique<UnsortedStoryboard>(step, unsorted) : nullptr;
}

}  // namespace stridescope::scene
