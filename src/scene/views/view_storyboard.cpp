#include "scene/drawing/notation.hpp"
#include "scene/figures/board.hpp"
#include "scene/views/acted_axes.hpp"
#include "scene/views/axis_map.hpp"
#include "scene/views/stride_arcs.hpp"
#include "scene/views/view_captions.hpp"
#include "scene/zoom/patches.hpp"
#include "text/message.hpp"
#include "trace/element_finder.hpp"

namespace stridescope::scene {
namespace {

// The input, its views, and the one storage under them all.
class ViewStoryboard : public BoardStoryboard {
 public:
  explicit ViewStoryboard(const Step& told)
      : BoardStoryboard(told),
        relation_(relate_axes(input().layout(), step.outputs[0].tensor.layout())),
        map_(step.op, step.inputs[0], step.outputs[0], relation_),
        in_input_(input().layout()) {
    constexpr size_t most_views = 4;
    board.add(Panel::of_tensor(step.inputs[0]));
    board.add_op_arrow(step.op);
    if (step.outputs.size() == 1 && std::max(input().rank(), step.outputs[0].tensor.rank()) <= 8)
      board.map_size = [this](Brevity brevity) { return map_.size(brevity); };
    for (size_t i = 0; i < std::min(step.outputs.size(), most_views); ++i) {
      const bool is_alone = step.outputs.size() == 1;
      const std::string words =
          is_alone ? text::say("view · 0 bytes copied") : text::say("view {} of {}", i + 1, step.outputs.size());
      board.add(Panel::of_tensor(step.outputs[i], {words, Tone::Accent}));
    }
    Panel strip = storage_panel(step, input(), text::say("storage"));
    strip.has_hops = step.outputs.size() == 1 && step.outputs[0].tensor.numel() > 1;
    board.add(std::move(strip));
    board.hops_may_go = true;
    relate_panels();
  }

  std::vector<Beat> beats() const override { return view_beats(step, relation_); }

  void draw(Canvas& canvas, Moment moment) const override {
    const Board placed = board.laid_out(canvas);
    const Panel& source = placed.panels.front();
    const Panel& strip = placed.panels.back();
    const float reveal = between(moment.through(0), 0.8F, 1);
    if (placed.has_map) {
      map_.draw(canvas, placed.link, placed.brevity, moment.through(0));
      veil_map(canvas, placed, moment.through(1));
    } else {
      draw_op_arrow(canvas, placed, step.op, canvas.theme().muted);
    }
    for (const Panel& panel : placed.panels) {
      const bool is_view = &panel != &source && &panel != &strip;
      draw_panel_frame(canvas, panel, is_view ? reveal : 1);
      if (is_view) {
        draw_view_cells(canvas, placed, panel, moment.through(1));
      } else {
        draw_read_cells(canvas, placed, panel, reveal);
      }
    }
    if (strip.has_hops) draw_first_steps(canvas, placed.panels[1], strip, moment.through(1));
  }

 private:
  const Tensor& input() const { return step.inputs[0].tensor; }
  size_t view_count() const { return board.panels.size() - 2; }

  // The map steps back while the cells pass over it, so that its numbers are not read as theirs.
  static void veil_map(Canvas& canvas, const Board& placed, float progress) {
    const float opacity = 0.93F * std::min(between(progress, 0, 0.12F), 1 - between(progress, 0.85F, 1));
    const Box way = placed.panels[0].grid.bounds().joined(placed.panels[1].grid.bounds());
    if (opacity > 0 && way.overlaps(placed.link))
      canvas.plate({.box = placed.link.grown(2), .fill = faded(canvas.theme().paper, opacity)}, Layer::Marks);
  }

  // The side with more axes at work chooses the excerpt and the colours, and the other shows the same cells.
  void relate_panels() {
    std::vector<Panel>& panels = board.panels;
    for (size_t i = 1; i <= view_count(); ++i) {
      const Layout& view = panels[i].tensor().layout();
      const ElementMap to_input = by_address(view, input().layout());
      const ActedAxes acted = acted_axes(step.inputs, view.sizes, [&](int64_t element) {
        const auto own = to_input(element);
        return own ? std::optional(Origin{0, *own}) : std::nullopt;
      });
      panels[i].acted = acted.output;
      if (i == 1) panels[0].acted = acted.input;
    }
    // Where each piece starts, and then where it ends.
    for (const bool is_end : {false, true}) {
      for (size_t i = 1; i <= view_count(); ++i) {
        const Layout& view = panels[i].tensor().layout();
        if (view.numel() == 0 || view.numel() >= input().numel()) continue;
        if (const auto own = in_input_.at(view.address_of_element(is_end ? view.numel() - 1 : 0)))
          panels[0].wanted.push_back(*own);
      }
    }
    const bool view_leads = panels[1].acted.size() > panels[0].acted.size() || relation_.kind == ViewKind::Restrided;
    leader_ = view_count() == 1 && view_leads && panels[1].tensor().numel() > 0 ? 1 : 0;
    const Layout& lead = panels[leader_].tensor().layout();
    std::vector<Coloring::Subject> subjects = {{leader_, lead}};
    for (size_t i = 0; i <= view_count(); ++i) {
      if (i == leader_) continue;
      panels[i].leader = static_cast<int>(leader_);
      panels[i].from_leader = by_address(lead, panels[i].tensor().layout());
      subjects.push_back({i, panels[i].tensor().layout()});
    }
    panels.back().leader = view_count() == 1 ? 1 : 0;
    // A view that repeats or skips elements cannot name them all.
    if (leader_ == 1 && relation_.kind != ViewKind::Regrouped) std::swap(subjects[0], subjects[1]);
    namer_ = subjects[0].panel;
    board.coloring.emplace(step, input(), std::move(subjects), relation_.kind == ViewKind::Regrouped);
    if (view_count() > 1 && panels[0].is_large())
      board.key_of = [this](const Theme& theme) { return key_of_views(theme); };
    for (size_t i = 1; i <= view_count(); ++i) in_views_.emplace_back(panels[i].tensor().layout());
  }

  ColorKey key_of_views(const Theme& theme) const {
    ColorKey key = {.title = text::say("view")};
    for (size_t i = 0; i < view_count(); ++i) {
      key.swatches.push_back(
          {text::elided(name_of(step.outputs[i]), fonts::tick, 80), theme.tint(static_cast<int64_t>(i))});
    }
    return key;
  }

  // The pieces of a large tensor each take a colour.
  Shading shading_of(const Canvas& canvas, const Board& placed, const Panel& panel) const {
    return {canvas, panel.grid, [&](int64_t element) {
              const int64_t address = panel.address_of(element);
              if (!placed.key_of) return placed.coloring->tint(canvas.theme(), address);
              const auto view =
                  std::ranges::find_if(in_views_, [&](const ElementFinder& in) { return in.at(address).has_value(); });
              return view == in_views_.end() ? canvas.theme().plain : canvas.theme().tint(view - in_views_.begin());
            }};
  }

  // For a place in storage that this step does not reach: the variable that does.
  std::string owner_of(int64_t address) const {
    for (const Operand& alias : aliases_of(step, input())) {
      if (alias.tensor.numel() < input().storage_numel() && ElementFinder(alias.tensor.layout()).at(address))
        return text::elided(name_of(alias), fonts::tick, 30);
    }
    return "–";
  }

  // Cells that no view reaches fade.
  void draw_read_cells(Canvas& canvas, const Board& placed, const Panel& panel, float fade) const {
    std::vector<Footprint> views;
    for (size_t i = 1; i <= view_count(); ++i)
      views.emplace_back(canvas, panel, input().layout(), board.panels[i].tensor().layout());
    const Shading shading = shading_of(canvas, placed, panel);
    const Panel& namer = placed.panels[namer_];
    for (const Tile& tile : panel.grid.tiles(canvas.window())) {
      const int64_t address = panel.address_of(tile.element);
      CellLook look = panel.look_of(canvas, tile, shading.tint(tile));
      if (!look.text.empty() && namer.shows_coordinates()) {
        const auto element = in_namer().at(address);
        name_after(look, namer, element);
        if (!element && panel.kind == PanelKind::Storage) look.text = owner_of(address);
      }
      float read = 0;
      for (const Footprint& view : views) read = std::max(read, view.share_of(tile, address));
      look.strength = mix(1, tile.is_patch ? 0.25F : 0.45F, fade * (1 - read));
      draw_cell(canvas, look);
    }
  }

  const ElementFinder& in_namer() const { return namer_ == 0 ? in_input_ : in_views_[0]; }

  // A cell comes from the input or, when only the view reaches it, from the storage.
  void draw_view_cells(Canvas& canvas, const Board& placed, const Panel& view, float progress) const {
    const Shading shading = shading_of(canvas, placed, view);
    for (const Tile& tile : view.grid.tiles(canvas.window())) {
      const int64_t address = view.address_of(tile.element);
      const auto element = in_input_.at(address);
      const Panel& source = element ? placed.panels.front() : placed.panels.back();
      const Key from = {source.id, element.value_or(address)};
      CellLook look = view.look_of(canvas, tile, shading.tint(tile));
      if (!look.text.empty()) name_after(look, placed.panels[namer_], in_namer().at(address));
      const float own = progress_in_order(progress, view.grid, tile.element, 0.55F);
      if (source.is_left_out) {
        draw_appearing(canvas, look, own);
      } else {
        draw_travelling(canvas, look, {from, source.grid.box_of(from.cell), own});
      }
    }
  }

  // The view's first row above the strip, and its step to the second row below.
  static void draw_first_steps(Canvas& canvas, const Panel& panel, const Panel& strip, float progress) {
    constexpr int64_t most_hops = 5;
    const Operand& view = panel.operand;
    const int64_t start = panel.address_of(panel.grid.shown_element(0));
    const int64_t unit = view.is_array ? item_size(view.tensor.dtype()) : 1;
    bool is_below = false;
    for (int64_t dim = view.tensor.rank() - 1; dim >= 0; --dim) {
      if (!panel.excerpt.is_drawn(dim)) continue;
      const int64_t stride = view.tensor.strides()[dim];
      const int64_t count = std::min(view.tensor.sizes()[dim] - 1, is_below || stride == 0 ? 1 : most_hops);
      for (int64_t i = 0; i < count; ++i) {
        const StrideArc jump = {start + i * stride,
                                start + (i + 1) * stride,
                                is_below ? canvas.theme().muted : canvas.theme().accent,
                                is_below,
                                1.8F,
                                unit};
        draw_stride_arc(canvas, strip.grid, jump,
                        is_below ? between(progress, 0.6F, 1) : staggered(between(progress, 0, 0.6F), i, count, 0.75F));
      }
      if (count > 0 && std::exchange(is_below, true)) break;
    }
  }

  AxisRelation relation_;
  AxisMap map_;
  ElementFinder in_input_;
  std::vector<ElementFinder> in_views_;
  size_t leader_ = 0;
  size_t namer_ = 0;  // The panel whose coordinates name the cells.
};

// A model has thousands of views, and most are only ever asked for their captions.
class DeferredView : public Storyboard {
 public:
  explicit DeferredView(const Step& step) : step_(step) {}

  std::vector<Beat> beats() const override {
    return view_beats(step_, relate_axes(step_.inputs[0].tensor.layout(), step_.outputs[0].tensor.layout()));
  }
  void draw(Canvas& canvas, Moment moment) const override { whole().draw(canvas, moment); }
  std::optional<Identity> identity_of(Key key) const override { return whole().identity_of(key); }
  std::string explain(Key key) const override { return whole().explain(key); }
  std::string color_axis(const std::string& earlier) const override { return whole().color_axis(earlier); }

 private:
  const Storyboard& whole() const {
    if (!whole_) whole_ = std::make_unique<ViewStoryboard>(step_);
    return *whole_;
  }

  const Step& step_;
  mutable std::unique_ptr<Storyboard> whole_;
};

}  // namespace

std::unique_ptr<Storyboard> view_storyboard(const Step& step) { return std::make_unique<DeferredView>(step); }

}  // namespace stridescope::scene
