#include "scene/arithmetic/sheet_painter.hpp"

#include <cmath>

namespace stridescope::scene {
namespace {

using Phase = SheetBeat::Phase;

constexpr float unread_strength = 0.42F;

bool any_block_holds(const flow::Blocks& blocks, const Index& cell) {
  return std::ranges::any_of(blocks, [&](const flow::Block& block) {
    return std::equal(block.begin(), block.end(), cell.begin(),
                      [](const flow::Range& range, int64_t position) { return range.holds(position); });
  });
}

// The cell of the result that a key stands for or, failing that, is first read by.
std::optional<Index> result_cell_for(const Worksheet& sheet, int first_panel, std::optional<Key> key) {
  const int64_t place = key ? int64_t{key->panel} - first_panel : -1;
  if (place < 0 || place >= std::ssize(sheet.parts)) return std::nullopt;
  const SheetPart& part = sheet.parts[place];
  Index cell = part.operand.tensor.layout().index_of(key->cell);
  if (!part.input || part.is_stretched) return cell;
  const auto own = part.inside_margin(cell, sheet.step->inputs[*part.input].tensor);
  const auto targets = own ? sheet.flow->targets(*part.input, *own) : std::nullopt;
  if (!targets || targets->empty()) return std::nullopt;
  Index reached = targets->front().at(0);
  for (size_t axis = 0; axis < reached.size(); ++axis) {
    if (targets->front().axes[axis].holds(sheet.usual_cell[axis])) reached[axis] = sheet.usual_cell[axis];
  }
  return reached;
}

Index anchor_of(const Canvas& canvas, const Worksheet& sheet, int first_panel) {
  if (auto held = result_cell_for(sheet, first_panel, canvas.held())) return *held;
  const Operand& result = sheet.result_part().operand;
  const Index chosen = chosen_cell(canvas.choices(), result);
  Index cell = sheet.usual_cell;
  for (int64_t axis = 0; axis < std::ssize(cell); ++axis) {
    if (canvas.choices().positions.contains(axis_label(result, axis))) cell[axis] = chosen[axis];
  }
  return cell;
}

class SheetPainter {
 public:
  SheetPainter(Canvas& canvas, const Worksheet& sheet, int first_panel, Phase phase, float progress)
      : canvas_(canvas),
        sheet_(sheet),
        first_panel_(first_panel),
        anchor_(anchor_of(canvas, sheet, first_panel)),
        layout_(canvas.laid_out_once([&] { return SheetLayout::of(canvas, sheet, anchor_, first_panel); })),
        worked_(anchor_) {
    constexpr float share_of_one = 0.5F;
    stretch_ = phase == Phase::Stretch ? progress : 1;
    one_ = phase == Phase::Stretch ? 0 : phase == Phase::One ? progress : 1;
    rest_ = phase == Phase::Still ? 1 : phase == Phase::Rest ? progress : 0;
    if (phase == Phase::Both) {
      one_ = between(progress, 0, share_of_one);
      rest_ = between(progress, share_of_one, 1);
    }
    const Grid& grid = result().grid();
    const bool points_at_result = canvas.focus() && canvas.focus()->key.panel >= result_panel() &&
                                  canvas.focus()->key.panel < first_panel + std::ssize(sheet.parts);
    is_sweeping_ = !points_at_result && rest_ > 0 && rest_ < 1 && sheet.flow->kind() != flow::Kind::LookUp &&
                   sheet.flow->kind() != flow::Kind::Elementwise;
    if (points_at_result) worked_ = result_layout().index_of(canvas.focus()->key.cell);
    if (is_sweeping_) {
      const auto order = static_cast<int64_t>(rest_ * as_float(grid.shown_count()));
      worked_ = result_layout().index_of(grid.shown_element(std::min(order, grid.shown_count() - 1)));
    }
    sources_ = sheet.flow->sources(worked_).value_or(flow::Regions());
  }

  void draw(const std::function<const Working&(const Index&)>& work) const {
    const Theme& theme = canvas_.theme();
    layout_.legend.draw(canvas_, layout_.legend_corner);
    for (const SheetLayout::Mark& mark : layout_.marks) draw_mark(mark);
    for (size_t i = 0; i < sheet_.parts.size(); ++i) {
      if (!layout_.figures[i]) continue;
      layout_.figures[i]->draw_frame(canvas_);
      i < sheet_.result ? draw_input(i) : draw_result(i);
    }
    if (const auto& at = layout_.result_title) {
      canvas_.label(*at, Align::Left, sheet_.result_part().title, fonts::title, theme.ink);
      canvas_.label(*at + Point{0, 21}, Align::Left, axes_text(sheet_.result_part().operand), fonts::fact, theme.muted);
    }
    if (layout_.has_remarks) draw_remarks();
    // A line that changed with every frame could not be read.
    constexpr int64_t most_lines_in_a_sweep = 6;
    if (one_ <= 0 || (is_sweeping_ && result().grid().shown_count() > most_lines_in_a_sweep)) return;
    const Working& working = work(worked_);
    canvas_.label(layout_.line.center(), Align::Center, working.fitted(layout_.line_font, layout_.line.width),
                  layout_.line_font,
                  faded(working.outcome == "nan" ? theme.danger : theme.ink, between(one_, 0, 0.4F)));
  }

 private:
  const TensorFigure& result() const { return *layout_.figures[sheet_.result]; }
  const Layout& result_layout() const { return sheet_.result_part().operand.tensor.layout(); }
  int result_panel() const { return first_panel_ + static_cast<int>(sheet_.result); }

  void draw_mark(const SheetLayout::Mark& mark) const {
    const Color color = canvas_.theme().muted;
    if (mark.reach == 0) {
      canvas_.label(mark.middle, Align::Center, mark.words, fonts::title, color);
      return;
    }
    canvas_.arrow({mark.middle - Point{mark.reach, 0}, mark.middle + Point{mark.reach, 0}}, color, 1.6F);
    if (!mark.words.empty()) canvas_.label(mark.middle - Point{0, 15}, Align::Center, mark.words, fonts::fact, color);
  }

  void style(const SheetPart& part, CellLook& look, const Index& cell) const {
    // Coordinates keep the order of the tensor's axes, even where it is drawn on its side.
    if (!part.operand.tensor.is_known() && !std::ranges::is_sorted(part.drawn) && sheet_.is_product)
      write_coordinates(look, part.operand, {part.drawn[1], part.drawn[0]}, look.key.cell);
    const std::optional<int64_t> own = part.hue_at ? part.hue_at(cell) : std::nullopt;
    if (const std::optional<int64_t> hue = own ? own : part.hue) look.tint = canvas_.theme().tint(*hue);
    if (const auto value = part.is_colored_by_value ? number_at(part.operand.tensor, cell) : std::nullopt)
      look.tint = layout_.scale.tint(canvas_.theme(), *value);
    if (part.restyle) part.restyle(look, cell);
  }

  // The cell that a stretched one repeats.
  static Index original_of(const SheetPart& part, Index cell) {
    for (size_t axis = 0; part.is_stretched && axis < cell.size(); ++axis) {
      if (part.uses[axis].how == flow::AxisUse::How::Stretched) cell[axis] = 0;
    }
    return cell;
  }

  void draw_input(size_t place) const {
    const SheetPart& part = sheet_.parts[place];
    const TensorFigure& figure = *layout_.figures[place];
    const flow::Blocks read = part.read_for(worked_, sources_);
    const float emphasis = between(one_, 0, 0.25F);
    std::vector<CellLook> lit;
    figure.each_cell(canvas_, [&](CellLook look, const Index& cell) {
      style(part, look, cell);
      const bool is_read = any_block_holds(read, cell) && !(part.skips_hatched && look.style == CellStyle::Padding);
      // Where one cell is read, its outline tells it, and the others can keep their colours.
      const bool pales = !sources_.empty() && sheet_.flow->kind() != flow::Kind::Elementwise &&
                         (sheet_.flow->kind() != flow::Kind::LookUp || rest_ == 0);
      if (!is_read && pales) look.strength = mix(1, unread_strength, emphasis);
      if (is_read) lit.push_back(look);
      Index original = original_of(part, cell);
      for (size_t axis = 0; axis < cell.size(); ++axis) {
        if (!figure.excerpt().is_drawn(static_cast<int64_t>(axis))) original[axis] = cell[axis];
      }
      if (original == cell) return draw_cell(canvas_, look);
      if (look.style == CellStyle::Solid) look.style = CellStyle::Repeat;
      const int64_t from = element_at(part.operand.tensor.sizes(), original);
      draw_travelling(canvas_, look, {{look.key.panel, from}, figure.grid().box_of(from), stretch_});
    });
    if (emphasis <= 0) return;
    outline(figure, lit, emphasis);
    if (one_ < 1) send_to_result(lit);
  }

  // Around the cells that are read if they lie together, and else around each.
  void outline(const TensorFigure& figure, const std::vector<CellLook>& lit, float emphasis) const {
    if (lit.empty()) return;
    const Color color = faded(canvas_.theme().ink, emphasis);
    const auto ring = [&](const Box& box) {
      canvas_.plate({.box = box.grown(1.5F), .radius = 7, .edge = color, .edge_width = 1.8F}, Layer::Marks);
    };
    Box around = lit[0].tile.box;
    for (const CellLook& look : lit) around = around.joined(look.tile.box);
    const std::vector<Tile> tiles = figure.grid().tiles(canvas_.window());
    const auto inside =
        std::ranges::count_if(tiles, [&](const Tile& tile) { return around.contains(tile.box.center()); });
    if (inside == std::ssize(lit)) return ring(around);
    for (const CellLook& look : lit) ring(look.tile.box);
  }

  // Copies of the cells fly to the worked one in turn, so that those of a pair arrive together.
  void send_to_result(const std::vector<CellLook>& lit) const {
    const Box goal = result().grid().box_of(element_at(result_layout().sizes, worked_));
    for (size_t i = 0; i < lit.size(); ++i) {
      const float own = staggered(between(one_, 0.25F, 0.9F), static_cast<int64_t>(i), std::ssize(lit), 0.55F);
      if (own <= 0 || own >= 1) continue;
      CellLook look = lit[i];
      const Journey journey = {look.key, std::exchange(look.tile.box, goal), own};
      look.tile.shown.reset();
      draw_travelling(canvas_, look, journey);
    }
  }

  // In a look-up, the place on screen of the cell that this one is a copy of.
  std::optional<Journey> journey_to(const Index& cell, float progress) const {
    const auto origin = sheet_.flow->kind() == flow::Kind::LookUp ? sheet_.flow->origin(cell) : std::nullopt;
    for (size_t i = 0; origin && i < sheet_.result; ++i) {
      if (sheet_.parts[i].input != origin->input || !layout_.figures[i]) continue;
      return Journey{{first_panel_ + static_cast<int>(i), origin->element},
                     layout_.figures[i]->grid().box_of(origin->element),
                     progress};
    }
    return std::nullopt;
  }

  void draw_result(size_t place) const {
    const TensorFigure& figure = *layout_.figures[place];
    const int64_t count = figure.grid().shown_count();
    figure.each_cell(canvas_, [&](CellLook look, const Index& cell) {
      style(sheet_.parts[place], look, cell);
      if (cell == worked_) look.ring = canvas_.theme().ink;
      if (cell == anchor_ || cell == worked_)
        return draw_appearing(canvas_, look, rest_ > 0 ? 1 : between(one_, 0.7F, 1));
      const int64_t order = figure.grid().order_of(look.key.cell);
      if (is_sweeping_) return draw_appearing(canvas_, look, as_float(order) < rest_ * as_float(count) ? 1 : 0);
      const float own = staggered(rest_, order, count, 0.65F);
      const auto journey = journey_to(cell, own);
      journey ? draw_travelling(canvas_, look, *journey) : draw_appearing(canvas_, look, own);
    });
  }

  void draw_remarks() const {
    const Excerpt& excerpt = result().excerpt();
    Index cell = anchor_;
    for (int64_t slot = 0; slot < excerpt.kept[0].count(); ++slot) {
      cell[excerpt.drawn[0]] = excerpt.kept[0].at(slot);
      const RowRemark remark = sheet_.remark(cell);
      const float y = result().grid().box_of(element_at(result_layout().sizes, cell)).center().y;
      const Color color = remark.is_alarming ? canvas_.theme().danger : canvas_.theme().muted;
      if (remark.words.empty()) continue;
      canvas_.label({result().grid().bounds().right() + remark_gap, y}, Align::Left, remark.words, fonts::note,
                    faded(color, between(rest_, 0.8F, 1)));
    }
  }

  Canvas& canvas_;
  const Worksheet& sheet_;
  int first_panel_;
  Index anchor_;  // The cell that the figures are cut around.
  SheetLayout layout_;
  Index worked_;
  flow::Regions sources_;
  float stretch_ = 1, one_ = 1, rest_ = 1;
  bool is_sweeping_ = false;
};

}  // namespace

void draw_worksheet(Canvas& canvas, const Worksheet& sheet, int first_panel, SheetBeat::Phase phase, float progress,
                    const std::function<const Working&(const Index&)>& work) {
  SheetPainter(canvas, sheet, first_panel, phase, progress).draw(work);
}

}  // namespace stridescope::scene
