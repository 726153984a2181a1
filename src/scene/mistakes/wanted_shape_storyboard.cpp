#include <numeric>

#include "scene/drawing/notation.hpp"
#include "scene/figures/board.hpp"
#include "scene/mistakes/mistakes.hpp"
#include "scene/views/stride_arcs.hpp"
#include "text/message.hpp"

namespace stridescope::scene {
namespace {

// A reshaping that fails: the input's cells fill the wanted shape for as long as they can.
class WantedShapeStoryboard : public BoardStoryboard {
 public:
  std::optional<Identity> identity_of(Key key) const override { return BoardStoryboard::identity_of(as_input(key)); }
  std::string explain(Key key) const override { return BoardStoryboard::explain(as_input(key)); }

 protected:
  WantedShapeStoryboard(const Step& told, const Sizes& drawn, const Sizes& requested)
      : BoardStoryboard(told), bands(step, input()) {
    // The variable that the input is a view of explains where its strides come from.
    const std::vector<Operand> aliases = aliases_of(step, input());
    if (!input().is_contiguous() && input().numel() <= 24 && !aliases.empty() && aliases[0].tensor.is_contiguous() &&
        aliases[0].tensor.numel() <= 24) {
      board.add(Panel::of_tensor(aliases[0]));
    }
    source_ = static_cast<int>(board.add(Panel::of_tensor(step.inputs[0])));
    board.add_op_arrow(step.op);
    board.add({.kind = PanelKind::Wanted,
               .operand = {text::say("wanted"), input().with_layout(Layout::contiguous(drawn))},
               .note = tuple_text(requested)});
  }

  const Tensor& input() const { return step.inputs[0].tensor; }

  Tint tint_at(const Canvas& canvas, const Board& placed, int64_t address) const {
    return placed.coloring ? placed.coloring->tint(canvas.theme(), address) : bands.tint(canvas.theme(), address);
  }

  // In the input and in the wanted shape.
  void keep_in_sight(const Sizes& elements, const Dims& axes = {}) {
    board.panels[source_].wanted = board.panels[source_ + 1].wanted = elements;
    board.panels[source_].acted = axes;
    // A small input may have its base beside it, and then keeps the bands of their storage.
    if (source_ > 0) return;
    board.coloring.emplace(step, input(), std::vector<Coloring::Subject>{{0, input().layout()}}, true);
    if (axes.empty()) return;
    board.panels[1].leader = 0;
    board.panels[1].from_leader = [](int64_t element) { return element; };
  }

  // For a phone: only the input and what follows it. The panels keep their ids.
  Board laid_out_sparely(Canvas& canvas) const {
    Board spare = board;
    spare.panels.erase(spare.panels.begin(), spare.panels.begin() + source_);
    spare.link_before -= source_;
    for (Panel& panel : spare.panels) panel.id -= source_;
    Board placed = spare.laid_out(canvas);
    for (Panel& panel : placed.panels) panel.id += source_;
    return placed;
  }

  // `progress_of` is asked about each element that the input has; `marked` elements are ringed.
  void draw_attempt(Canvas& canvas, const Board& placed, const std::function<float(int64_t)>& progress_of,
                    const std::function<Color(int64_t)>& ring_of) const {
    const int first = placed.panels[0].id;
    const Panel& source = placed.panels[source_ - first];
    const Panel& wanted = placed.panels[source_ - first + 1];
    if (first < source_) draw_banded(canvas, placed.panels[0], bands);
    draw_op_arrow(canvas, placed, step.op, canvas.theme().danger);
    for (const Panel& panel : placed.panels) draw_panel_frame(canvas, panel);
    const auto look_of = [&](const Tile& tile) {
      CellLook look = source.look_of(canvas, tile, tint_at(canvas, placed, source.address_of(tile.element)));
      look.ring = ring_of(tile.element);
      return look;
    };
    for (const Tile& tile : source.grid.tiles(canvas.window())) draw_cell(canvas, look_of(tile));
    for (const Tile& tile : wanted.grid.tiles(canvas.window())) {
      if (tile.element >= input().numel()) {
        draw_slot(canvas, tile, ring_of(tile.element));
        continue;
      }
      CellLook look = look_of(tile);
      look.key.panel = wanted.id;
      draw_travelling(canvas, look,
                      {{source.id, tile.element}, source.grid.box_of(tile.element), progress_of(tile.element)});
    }
  }

  StorageBands bands;

 private:
  Key as_input(Key key) const { return key.panel == source_ + 1 ? Key{source_, key.cell} : key; }

  int source_ = 0;  // The panel of the input. That of the wanted shape follows it.
};

// The reading path through storage, up to the jump that no stride can make.
class StrideGapStoryboard : public WantedShapeStoryboard {
 public:
  StrideGapStoryboard(const Step& told, const StrideGap& gap)
      : WantedShapeStoryboard(told, gap.requested, gap.requested),
        gap_(gap),
        run_(count_elements(Sizes(input().sizes().begin() + gap.dim + 1, input().sizes().end()))) {
    Panel strip = storage_panel(step, input(), text::say("storage"));
    strip.has_hops = true;
    strip.wanted = {address_of(run_), address_of(run_ - 1)};
    keep_in_sight({run_, run_ - 1}, {gap.dim, inner_axis()});
    board.add(std::move(strip));
  }

  std::vector<Beat> beats() const override {
    using text::say;
    const std::string name = name_of(step.inputs[0]);
    const std::string shape = tuple_text(gap_.requested);
    std::string steps = first_hop() > 1 ? "…" : "";
    for (int64_t element = first_hop(); element < run_; ++element)
      steps += (steps.empty() ? "" : ", ") + step_text(distance_to(element));
    return {
        {say("read"),
         say("{} has to fill shape {} with the elements of {} in reading order.", op_words(step.op), shape, name),
         say("It may not copy them: it can only choose one fixed step per axis."), 3},
        {say("jump"),
         say("Reading {} in order steps {} through storage, then jumps {}.", name, steps, step_text(distance_to(run_))),
         why_no_view(shape), 3}};
  }

  int64_t inner_axis() const {
    int64_t inner = gap_.dim + 1;
    while (inner + 1 < input().rank() && input().sizes()[inner] == 1) ++inner;
    return inner;
  }

  std::string why_no_view(const std::string& shape) const {
    const std::string_view outer = step.inputs[0].axis_name(gap_.dim), inner = step.inputs[0].axis_name(inner_axis());
    if (outer.empty() || inner.empty() || outer == mixed_axis || inner == mixed_axis)
      return text::say("A view has one fixed step per axis, so no strides give shape {}. The data has to be copied.",
                       shape);
    return text::say(
        "No fixed step leads through both {} and {}, so no strides give shape {}. The data has to be copied.", outer,
        inner, shape);
  }

  void draw(Canvas& canvas, Moment moment) const override {
    // A phone has no room for the message as well, and shows it with the program's output.
    const Board placed = canvas.is_narrow() ? laid_out_sparely(canvas) : laid_out_over_message(canvas, board, step);
    const Theme& theme = canvas.theme();
    const Panel& strip = placed.panels.back();
    const auto progress_of = [&](int64_t element) {
      return element < run_    ? staggered(moment.through(0), element, run_, 0.7F)
             : element == run_ ? moment.through(1)
                               : 0;
    };
    const Color alarm = faded(theme.danger, moment.through(1));
    draw_attempt(canvas, placed, progress_of, [&](int64_t element) { return element == run_ ? alarm : Color{}; });
    const ElementFinder in_input(input().layout());
    for (const Tile& tile : strip.grid.tiles(canvas.window())) {
      CellLook look = strip.look_of(canvas, tile, tint_at(canvas, placed, tile.element));
      name_after(look, placed.panels[placed.panels.size() - 3], in_input.at(tile.element));
      if (tile.element == address_of(run_)) look.ring = alarm;
      draw_cell(canvas, look);
    }
    draw_stride_arc(canvas, strip.grid, {address_of(run_ - 1), address_of(run_), theme.danger, true, 2.4F},
                    progress_of(run_));
    for (int64_t element = first_hop(); element < run_; ++element) {
      draw_stride_arc(canvas, strip.grid, {address_of(element - 1), address_of(element), theme.accent},
                      progress_of(element));
    }
  }

 private:
  int64_t address_of(int64_t element) const { return input().layout().address_of_element(element); }
  int64_t distance_to(int64_t element) const { return address_of(element) - address_of(element - 1); }
  // Only the last few steps before the jump are shown.
  int64_t first_hop() const { return std::max<int64_t>(1, run_ - 5); }

  const StrideGap& gap_;
  int64_t run_;  // The number of elements that are read before the jump.
};

// The shape to draw for a request: a -1 becomes the size that leaves the last part unfilled. Empty if there is none.
Sizes drawable_sizes(const CountMismatch& mismatch) {
  constexpr int64_t most_cells = int64_t{1} << 40;
  Sizes sizes = mismatch.requested;
  const auto inferred = std::find(sizes.begin(), sizes.end(), -1);
  if (inferred != sizes.end()) *inferred = 1;
  if (std::any_of(sizes.begin(), sizes.end(), [](int64_t size) { return size <= 0; })) return {};
  const int64_t count = count_elements(sizes);
  if (count > most_cells || mismatch.numel > most_cells) return {};
  if (inferred != sizes.end()) *inferred = mismatch.numel / count + 1;
  return sizes;
}

// Cells left over, or places left empty.
class CountMismatchStoryboard : public WantedShapeStoryboard {
 public:
  CountMismatchStoryboard(const Step& told, const CountMismatch& mismatch)
      : WantedShapeStoryboard(told, drawable_sizes(mismatch), mismatch.requested),
        requested_(mismatch.requested),
        places_(count_elements(drawable_sizes(mismatch))) {
    const int64_t filled = std::min(places_, input().numel());
    keep_in_sight({filled, filled - 1});
  }

  std::vector<Beat> beats() const override {
    using text::say;
    const std::string name = name_of(step.inputs[0]);
    const int64_t count = input().numel();
    std::string caption =
        text::say_count(count, "Shape {1} has {2} places, but {3} has {0} element.",
                        "Shape {1} has {2} places, but {3} has {0} elements.", tuple_text(requested_), places_, name);
    if (std::find(requested_.begin(), requested_.end(), -1) != requested_.end()) {
      caption = say("No size can stand for the -1 in {}: {} is not a multiple of {}.", tuple_text(requested_), count,
                    -count_known());
    }
    return {{say("count"), caption, say("A new shape has to hold exactly as many elements as the old one."), 3}};
  }

  void draw(Canvas& canvas, Moment moment) const override {
    const int64_t placed_count = std::min(places_, input().numel());
    const Color alarm = faded(canvas.theme().danger, between(moment.through(0), 0.8F, 1));
    draw_attempt(
        canvas, laid_out_over_message(canvas, board, step),
        [&](int64_t element) { return staggered(between(moment.through(0), 0, 0.8F), element, placed_count, 0.6F); },
        [&](int64_t element) { return element >= placed_count ? alarm : Color{}; });
  }

 private:
  // Negative, since it includes the -1.
  int64_t count_known() const {
    return std::accumulate(requested_.begin(), requested_.end(), int64_t{1}, std::multiplies<>());
  }

  const Sizes& requested_;
  int64_t places_;
};

}  // namespace

std::unique_ptr<Storyboard> wanted_shape_storyboard(const Step& step, const Failing& failing) {
  if (step.inputs.empty()) return nullptr;
  const Tensor& input = step.inputs[0].tensor;
  // A cause may concern a tensor inside the call rather than its first input.
  if (const auto* gap = std::get_if<StrideGap>(&failing.cause)) {
    const bool is_about_input = gap->dim + 1 < input.rank() && input.sizes()[gap->dim] > 1 &&
                                input.strides()[gap->dim] == gap->found &&
                                count_elements(gap->requested) == input.numel();
    if (is_about_input && input.numel() > 0) return std::make_unique<StrideGapStoryboard>(step, *gap);
  }
  if (const auto* mismatch = std::get_if<CountMismatch>(&failing.cause)) {
    if (mismatch->numel == input.numel() && !drawable_sizes(*mismatch).empty()) {
      return std::make_unique<CountMismatchStoryboard>(step, *mismatch);
    }
  }
  return nullptr;
}

}  // namespace stridescope::scene
