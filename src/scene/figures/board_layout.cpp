#include <cmath>

#include "scene/drawing/notation.hpp"
#include "scene/figures/board.hpp"
#include "scene/figures/cell_contents.hpp"
#include "scene/figures/panel_excerpts.hpp"

namespace stridescope::scene {
namespace {

constexpr Size terse_arrow = {16, 60};

// One way to arrange a board.
struct Arrangement {
  float aspect = 1.5;
  bool wraps = false;       // Tensors may continue on further lines.
  bool has_map = false;     // The link is the richer figure, not the arrow.
  bool sinks_link = false;  // The link stands beside the first strip.
  bool has_hops = true;
  float scale = 0;
  float strip_share = 0.7F;  // The scale of the strips over that of the tensors.
  float gap = 0;
};

// A board at one fit.
class BoardLayout {
 public:
  BoardLayout(Board& board, const Canvas& canvas, const Fit& fit)
      : board_(board),
        fit_(fit),
        room_(canvas.room()),
        is_full_(fit.brevity == Brevity::Full),
        least_gap_(!canvas.is_narrow() ? 26
                   : is_full_          ? 12
                                       : 6),
        row_gap_(is_full_ || room_.height > 420 ? 14 : 5) {
    board_.brevity = fit.brevity;
    choose_excerpts(board_.panels, fit, canvas);
    for (Panel& panel : board_.panels) {
      const bool is_needed =
          fit.brevity == Brevity::Bare && (fit.is_whole() || (panel.has_hops && !board_.hops_may_go));
      panel.is_left_out = panel.kind == PanelKind::Storage && fit.brevity > Brevity::Terse && !is_needed;
      // A figure above the tensors is the point of its picture.
      panel.is_left_out = panel.is_left_out || is_header_alone();
      panel.offers_colors = board_.coloring && board_.coloring->has_subject(panel.id) &&
                            (panel.leader < 0 || has_axis_names(panel.operand));
      panel.band_height = std::clamp(std::min(room_.width, room_.height) * 0.11F, 24.F, 60.F);
      panel.prepare_heading(room_);
      hops_.push_back(panel.has_hops);
      most_cells_ = std::max(most_cells_, as_float(panel.tensor().numel()));
      has_blocks_ = has_blocks_ || (fit.is_whole() && panel.tensor().rank() > 2);
    }
    if (fit.brevity == Brevity::Bare) level_headings();
    arrange_legend(canvas);
    choose_forms();
  }

  // The arrangement with the largest tensors. A less plain one has to be clearly better.
  Arrangement choose() {
    Arrangement best;
    float best_merit = 0;
    const bool may_map =
        board_.map_size && fit_.brevity <= Brevity::Terse && !(fit_.is_whole() && most_cells_ > most_small_cells);
    const bool may_drop_hops = board_.hops_may_go && !is_full_;
    for (const auto& [wraps, map, sinks, plainness] : {std::tuple(false, true, false, 1.F),
                                                       {false, true, true, 0.85F},
                                                       {true, true, false, 0.72F},
                                                       {true, true, true, 0.7F},
                                                       {false, false, false, 1.F},
                                                       {true, false, false, 0.72F}}) {
      // An excerpt's chips say what the map does, but a small tensor has only the map.
      const bool needs_map = may_map && fit_.is_whole() && (is_full_ || best_merit > 0);
      if ((map && !may_map) || (!map && needs_map) || (map && !fit_.is_whole() && (wraps || sinks))) continue;
      for (const float aspect : {1.5F, 0.7F, 4.F}) {
        if ((aspect != 1.5F && !has_blocks_) || best_merit > 0.85F) continue;
        Arrangement way = {.aspect = aspect,
                           .wraps = wraps,
                           .has_map = map,
                           .sinks_link = sinks,
                           .strip_share = most_cells_ <= 20 ? 1 : 0.7F,
                           .gap = least_gap_};
        if (maximise(way, &Arrangement::scale, fit_.scale, 1.2F) == 0 && may_drop_hops) {
          way.has_hops = false;
          maximise(way, &Arrangement::scale, fit_.scale, 1.2F);
        }
        if (way.scale * plainness > best_merit * 1.05F)
          std::tie(best, best_merit) = std::pair(way, way.scale * plainness);
      }
    }
    return best;
  }

  // Spends the room that is left: on the strips, and then on air between the tensors.
  Size finish(Arrangement way) {
    if (way.scale == 0) return place({.wraps = true, .has_hops = false, .scale = fit_.scale, .gap = least_gap_});
    maximise(way, &Arrangement::strip_share, way.strip_share, std::clamp(1 / way.scale, 1.F, 1.4F));
    if (!way.wraps) maximise(way, &Arrangement::gap, least_gap_, way.has_map || fit_.is_whole() ? 64 : 32);
    return place(way);
  }

 private:
  bool is_header_alone() const {
    return board_.header_size.height > 0 && fit_.brevity == Brevity::Least && !fit_.is_whole();
  }

  // Where one shape goes under its name they all do, so that the grids stay level.
  void level_headings() {
    float height = 0;
    for (const Panel& panel : board_.panels) height = std::max(height, panel.heading.height);
    for (Panel& panel : board_.panels) {
      if (panel.kind != PanelKind::Storage) panel.heading.height = height;
    }
  }

  void arrange_legend(const Canvas& canvas) {
    Legend& legend = board_.legend;
    for (const Panel& panel : board_.panels) {
      if (panel.kind == PanelKind::Tensor && panel.leader < 0) legend.add_folds(panel.operand, panel.excerpt);
    }
    if (board_.coloring) legend.set_key(board_.coloring->choose(board_.panels, canvas));
    if (board_.key_of) legend.set_key(board_.key_of(canvas.theme()));
    const bool leaves_out = std::ranges::any_of(
        board_.panels, [](const Panel& panel) { return !panel.excerpt.is_all_of(panel.tensor().sizes()); });
    if (leaves_out || canvas.choices().shows_all) legend.offer_all(canvas.choices().shows_all);
    const auto strided = std::ranges::find_if(board_.panels, [](const Panel& panel) {
      return panel.kind == PanelKind::Tensor && panel.tensor().numel() > 1 && !panel.excerpt.drawn.empty();
    });
    // Only a terse excerpt has the word nowhere else.
    if (strided != board_.panels.end() && fit_.brevity <= Brevity::Terse) {
      legend.explain_stride(step_text(shown_strides(strided->operand)[strided->excerpt.drawn.back()]),
                            !is_full_ && !fit_.is_whole());
    }
    // Small tensors need no chooser, and their strip is a key to the colours.
    const bool is_dispensable = fit_.is_whole() && fit_.brevity > Brevity::Terse && !canvas.choices().shows_all;
    if (is_dispensable || is_header_alone()) legend = {};
    legend_size_ = legend.arrange(room_.width, fit_.brevity);
  }

  // Cells that are named by coordinates borrow their names from one another, and so share a form.
  void choose_forms() {
    CellForm named;
    for (Panel& panel : board_.panels) {
      panel.label_axes = panel.kind == PanelKind::Tensor ? panel.excerpt.drawn : Dims();
      Dims& axes = panel.label_axes;
      const int64_t colored = board_.coloring ? board_.coloring->axis_in(panel) : -1;
      const bool has_names =
          std::ranges::none_of(axes, [&](int64_t axis) { return coordinate_text(panel.operand, axis, 0).empty(); });
      const bool is_brief =
          axes.size() > 1 && fit_.brevity > (has_names || room_.width > 700 ? Brevity::Terse : Brevity::Full);
      if (axes.size() == 2 && axes[1] == colored && (has_names || is_brief)) std::swap(axes[0], axes[1]);
      if (is_brief) axes.resize(1);
      if (panel.kind == PanelKind::Wanted) {
        panel.form = board_.panels[panel.id - 1].form;
        continue;
      }
      const bool is_elided_strip = !panel.addresses.empty() && panel.is_large();
      Sizes samples = is_elided_strip
                          ? panel.addresses
                          : Grid(panel.tensor().sizes(), panel.excerpt, Grid::Style::spaced({1, 1})).samples();
      // The last element has the longest coordinates, which another panel may borrow.
      if (panel.shows_coordinates() && !samples.empty()) samples.push_back(panel.tensor().numel() - 1);
      panel.form = with_room_for_words(form_holding(samples,
                                                    [&](int64_t element) {
                                                      CellLook look;
                                                      panel.write_text(look, element);
                                                      return look;
                                                    }),
                                       panel.operand);
      if (panel.shows_coordinates())
        named = {std::max(named.letters, panel.form.letters), std::max(named.lines, panel.form.lines)};
    }
    const bool has_cards =
        std::ranges::any_of(board_.panels, [](const Panel& panel) { return !panel.excerpt.cards.empty(); });
    for (Panel& panel : board_.panels) {
      if (panel.shows_coordinates() || has_cards)
        panel.form = {std::max(named.letters, panel.form.letters), named.lines};
    }
  }

  // Sets one number of an arrangement to the largest value that fits, or to 0.
  float maximise(Arrangement& way, float Arrangement::*number, float least, float most) {
    const auto size_at = [&](float value) {
      way.*number = value;
      return place(way);
    };
    return way.*number = largest_scale(room_, size_at, least, most).value_or(0);
  }

  Size place(const Arrangement& way) {
    Point pen = {0, legend_size_.height > 0 ? legend_size_.height + row_gap_ - 5 : 0};
    Size size = legend_size_;
    const auto put = [&](Size item, bool starts_line) {
      if (pen.x > 0 && (starts_line || (way.wraps && pen.x + item.width > room_.width + 0.01F)))
        pen = {0, size.height + row_gap_};
      const Box box = {pen.x, pen.y, item.width, item.height};
      pen.x += item.width + way.gap;
      size = {std::max(size.width, box.right()), std::max(size.height, box.bottom())};
      return box;
    };
    if (board_.header_size.height > 0) {
      board_.header = put(board_.header_size, true);
      pen = {0, size.height + row_gap_};
    }
    board_.has_map = way.has_map;
    const Size link = way.has_map ? board_.map_size(fit_.brevity) : is_full_ ? board_.link_size : terse_arrow;
    bool is_first_strip = true;
    for (Panel& panel : board_.panels) {
      if (panel.is_left_out) continue;
      const bool is_strip = panel.kind == PanelKind::Storage;
      const bool follows_link = way.sinks_link ? is_strip && std::exchange(is_first_strip, false)
                                               : panel.id > 0 && panel.id == static_cast<int>(board_.link_before);
      if (follows_link) board_.link = put(link, is_strip);
      const float width = is_strip && follows_link ? std::max(100.F, room_.width - pen.x) : room_.width;
      panel.has_hops = hops_[panel.id] && way.has_hops;
      panel.arrange(scale_of(panel, way, width), way.aspect, {width, room_.height});
      panel.move_to(put({panel.box.width, panel.box.height}, is_strip && !follows_link).origin());
      if (follows_link) board_.link_is_wrapped = panel.box.y > board_.link.y;
    }
    const bool has_footer = board_.footer_height > 0 && fit_.brevity <= Brevity::Terse;
    board_.footer = has_footer ? put({std::min(room_.width, 720.F), board_.footer_height}, true) : Box();
    return size;
  }

  float scale_of(const Panel& panel, const Arrangement& way, float width) const {
    const float cells = std::max(1.F, as_float(panel.tensor().numel()));
    // Beside a grid that is too fine to read, a small one keeps its text.
    const float scale = way.scale < legible_scale
                            ? std::min(0.7F, way.scale * std::max(1.F, std::sqrt(most_cells_ / cells / 4)))
                            : way.scale;
    if (panel.kind != PanelKind::Storage) return scale;
    // A strip reads best as one line, so its cells give way a little to stay on one.
    const float one_line = width / (cells * (CellForm{panel.form.letters}.size_at(1).width + 6));
    const float own = std::min(scale * way.strip_share, one_line >= legible_scale ? one_line : 1.2F);
    return std::max(own, std::min(scale, legible_scale));
  }

  Board& board_;
  Fit fit_;
  Size room_;
  bool is_full_;
  float least_gap_, row_gap_;
  Size legend_size_;
  std::vector<bool> hops_;
  float most_cells_ = 1;
  bool has_blocks_ = false;
};

}  // namespace

Board Board::laid_out(Canvas& canvas) const {
  Board placed = canvas.laid_out_once([&] { return searched(canvas); });
  placed.legend.draw(canvas, {});
  return placed;
}

Board Board::searched(Canvas& canvas) const {
  const bool is_large = std::ranges::any_of(
      panels, [](const Panel& panel) { return panel.kind != PanelKind::Storage && panel.is_large(); });
  const std::vector<Fit> fits = canvas.fits();
  for (auto fit = fits.begin();; ++fit) {
    if (is_large && fit->is_whole() && fit->scale >= legible_scale) continue;
    Board placed = *this;
    BoardLayout layout(placed, canvas, *fit);
    const Arrangement way = layout.choose();
    if (way.scale == 0 && std::next(fit) != fits.end()) continue;
    canvas.set_sheet(layout.finish(way));
    return placed;
  }
}

}  // namespace stridescope::scene
