#include "scene/arithmetic/sheet_layout.hpp"

#include <fmt/format.h>

#include <cmath>

#include "scene/drawing/notation.hpp"

namespace stridescope::scene {
namespace {

// Large cells are not worth a second line.
constexpr float largest_wrapped_scale = 0.75F;
constexpr Size too_large_for_any_room = {1e9F, 1e9F};

// Chooses the excerpts for a fit, which do not depend on its scale.
class SheetCutter {
 public:
  SheetCutter(const Worksheet& sheet, const Index& anchor, const Fit& fit)
      : sheet_(sheet), anchor_(anchor), fit_(fit), sources_(sheet.flow->sources(anchor).value_or(flow::Regions())) {
    constexpr int64_t most_in_blocks = 72, most_axes_in_blocks = 4;
    shows_blocks_ =
        fit.is_whole() && fit.brevity == Brevity::Full && !sheet.slices_always &&
        std::ranges::all_of(sheet.parts, [](const SheetPart& part) {
          return part.operand.tensor.numel() <= most_in_blocks && part.operand.tensor.rank() <= most_axes_in_blocks;
        });
    const SheetPart& result = sheet.result_part();
    result_ = Excerpt::around(result.operand.tensor.sizes(), result.drawn, fit.most, anchor);
    result_.cards.clear();
  }

  Excerpt excerpt_of(const SheetPart& part) const {
    const Sizes& sizes = part.operand.tensor.sizes();
    if (shows_blocks_) return Excerpt::whole(sizes);
    if (!part.input) return result_;
    const flow::Blocks read = part.read_for(anchor_, sources_);
    Excerpt excerpt = {.drawn = part.drawn, .at = Index(sizes.size())};
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
      if (!read.empty()) excerpt.at[axis] = read[0][axis].first;
      if (follows_result(part, static_cast<int64_t>(axis))) excerpt.at[axis] = anchor_[part.uses[axis].to];
    }
    for (const int64_t axis : part.drawn) excerpt.kept.push_back(positions_of(part, axis, read));
    return excerpt;
  }

  bool follows_result(const SheetPart& part, int64_t axis) const {
    using enum flow::AxisUse::How;
    const flow::AxisUse& use = part.uses[axis];
    return (use.how == Same || use.how == Stretched || use.how == UpTo || use.how == Whole) && use.to >= 0 &&
           part.operand.tensor.sizes()[axis] == sheet_.result_part().operand.tensor.sizes()[use.to];
  }

 private:
  Positions positions_of(const SheetPart& part, int64_t axis, const flow::Blocks& read) const {
    const int64_t size = part.operand.tensor.sizes()[axis];
    const flow::AxisUse& use = part.uses[axis];
    if (fit_.is_whole()) return Positions(size);
    if (follows_result(part, axis)) return Positions::elided(size, fit_.most, {anchor_[use.to]});
    const std::optional<Index> picked = part.picked_for ? part.picked_for(anchor_) : std::nullopt;
    if (use.how == flow::AxisUse::How::Whole)
      return Positions::elided(size, fit_.most, picked ? Sizes{(*picked)[axis]} : Sizes());
    Sizes wanted;
    const auto want = [&](const flow::Blocks& blocks) {
      for (const flow::Block& block : blocks) {
        for (int64_t i = 0; i < std::min(block[axis].count, fit_.most + 2); ++i) wanted.push_back(block[axis].at(i));
      }
    };
    want(read);
    // What the other cells on screen read comes next, so that pointing at them shows it too.
    for (size_t side = 0; side < result_.drawn.size(); ++side) {
      Index cell = anchor_;
      for (int64_t slot = 0; slot < result_.kept[side].count(); ++slot) {
        cell[result_.drawn[side]] = result_.kept[side].at(slot);
        want(part.read_for(cell, sheet_.flow->sources(cell).value_or(flow::Regions())));
      }
    }
    const bool has_room = fit_.brevity < Brevity::Bare && fit_.most > 3;
    return Positions::elided(size, fit_.most + (has_room ? 2 : 0), wanted);
  }

  const Worksheet& sheet_;
  const Index& anchor_;
  Fit fit_;
  flow::Regions sources_;
  Excerpt result_;
  bool shows_blocks_ = false;
};

// "x[0, 2]" for a part of which a slice is drawn that the legend does not name.
std::string sliced_title(const SheetPart& part, const Excerpt& excerpt, const SheetCutter& cutter) {
  const Sizes& sizes = part.operand.tensor.sizes();
  flow::Block block = flow::whole_block(sizes);
  bool needs_it = false;
  for (int64_t axis = 0; axis < std::ssize(sizes); ++axis) {
    if (excerpt.is_drawn(axis)) continue;
    block[axis] = {excerpt.at[axis]};
    needs_it = needs_it || (sizes[axis] > 1 && !cutter.follows_result(part, axis));
  }
  return needs_it ? block_text(part.operand, block) : part.title;
}

// A shape after the name goes first, and so do the slices at the end of an index, which say nothing.
std::string briefer_title(std::string title, const SheetPart& part) {
  constexpr float widest = 118;
  if (part.is_stretched && text::width_of(title, fonts::title) > widest) title = name_of(part.operand);
  while (title.ends_with(", :]") && text::width_of(title, fonts::title) > widest) title.erase(title.size() - 4, 3);
  return text::elided(title, fonts::title, widest);
}

void label_rulers(TensorFigure& figure, const SheetPart& part, const Worksheet& sheet, const Index& anchor,
                  const SheetCutter& cutter, Brevity brevity) {
  constexpr float widest_word = 64;
  const Dims& drawn = figure.excerpt().drawn;
  for (size_t back = 1; back <= std::min<size_t>(drawn.size(), 2); ++back) {
    const int64_t axis = drawn[drawn.size() - back];
    Ruler& ruler = back == 1 ? figure.rulers.across : figure.rulers.down;
    const bool can_choose = cutter.follows_result(part, axis) && sheet.result_part().operand.tensor.storage().id() >= 0;
    ruler.chooser = can_choose ? axis_label(sheet.result_part().operand, part.uses[axis].to) : "";
    // Which axis is gathered is all that a reduction is about.
    const bool is_gathered =
        !sheet.is_product && part.input && sheet.flow->kind() != flow::Kind::Window &&
        (part.uses[axis].how == flow::AxisUse::How::Whole || part.uses[axis].how == flow::AxisUse::How::UpTo);
    const bool keeps_title = is_gathered || (brevity == Brevity::Bare && (sheet.is_product || sheet.hue_axis));
    if (brevity >= Brevity::Bare && !keeps_title) ruler.title.clear();
    const auto words = part.words.find(axis);
    if (words == part.words.end()) {
      ruler.has_ticks = brevity < Brevity::Least;
      continue;
    }
    ruler.tick = [=, word_of = words->second](int64_t position) {
      const std::string word = word_of(anchor, position);
      return Tick{word.empty() ? fmt::to_string(position) : text::elided(word, fonts::tick, widest_word), {}};
    };
    if (back == 1 && part.margin.empty()) figure.form.letters = std::max(figure.form.letters, 4);
  }
}

std::vector<std::optional<TensorFigure>> figures_for(const Worksheet& sheet, const Index& anchor, const Fit& fit,
                                                     int first_panel) {
  const SheetCutter cutter(sheet, anchor, fit);
  std::vector<std::optional<TensorFigure>> figures(sheet.parts.size());
  CellForm shared;
  for (size_t i = 0; i < sheet.parts.size(); ++i) {
    const SheetPart& part = sheet.parts[i];
    if (part.left_out_from && fit.brevity >= *part.left_out_from) continue;
    TensorFigure& figure = figures[i].emplace(first_panel + static_cast<int>(i), part.operand, cutter.excerpt_of(part));
    figure.title = sliced_title(part, figure.excerpt(), cutter);
    figure.has_chips =
        !part.is_stretched && part.margin.empty() && sheet.result_part().operand.tensor.storage().id() >= 0;
    if (part.restyle && part.margin.empty()) figure.form.letters = std::max(figure.form.letters, 4);
    label_rulers(figure, part, sheet, anchor, cutter, fit.brevity);
    shared = {std::max(shared.letters, figure.form.letters), std::max(shared.lines, figure.form.lines)};
    if (fit.brevity >= Brevity::Bare) figure.title = briefer_title(figure.title, part);
  }
  if (!sheet.is_product) return figures;
  // Only the columns of the result and of the factor above it, and the rows of all three, have to line up.
  shared.letters = std::max(figures[1]->form.letters, figures[sheet.result]->form.letters);
  figures[0]->form.lines = shared.lines;
  figures[1]->form = figures[sheet.result]->form = shared;
  figures[sheet.result]->title.clear();
  figures[sheet.result]->rulers = {.down = {.has_ticks = false}, .across = {.has_ticks = false}};
  for (size_t side = 0; side < 2 && fit.brevity >= Brevity::Terse; ++side) {
    // The name moves onto the line of the rulers' titles.
    TensorFigure& factor = *figures[side];
    if (fit.brevity >= Brevity::Bare && side == 1) factor.rulers.across.title.clear();
    if (fit.brevity >= Brevity::Bare && side == 0) factor.rulers.down.title.clear();
    Ruler& first = factor.rulers.down.title.empty() && side == 0 ? factor.rulers.across : factor.rulers.down;
    first.title = std::exchange(factor.title, "") + (first.title.empty() ? "" : "  " + first.title);
  }
  return figures;
}

float remarks_width(const Worksheet& sheet, const TensorFigure& result, Index cell) {
  const Excerpt& excerpt = result.excerpt();
  float width = 0;
  for (int64_t slot = 0; slot < excerpt.kept[0].count(); ++slot) {
    cell[excerpt.drawn[0]] = excerpt.kept[0].at(slot);
    width = std::max(width, text::width_of(sheet.remark(cell).words, fonts::note));
  }
  return remark_gap + width;
}

// Places arranged figures from the origin on, and gives the room that they take.
class SheetPlacer {
 public:
  SheetPlacer(SheetLayout& layout, const Worksheet& sheet, Brevity brevity, float beside_result)
      : layout_(layout), sheet_(sheet), is_tight_(brevity >= Brevity::Bare), beside_result_(beside_result) {}

  Size as_product(bool names_result) {
    TensorFigure &left = *layout_.figures[0], &top = *layout_.figures[1], &result = *layout_.figures[sheet_.result];
    const float gap = is_tight_ ? 6 : 14;
    top.move_to({left.box().width + gap, 0});
    const float heading = left.grid().bounds().y - left.box().y;
    const Point corner = {top.grid().bounds().x, std::max(top.box().bottom() + gap, heading)};
    top.move_to({top.box().x, corner.y - gap - top.box().height});
    result.move_grid_to(corner);
    left.move_to({0, corner.y - heading});
    Size size = {std::max(top.box().right(), result.box().right()), result.box().bottom()};
    float x = top.box().right() + 2 * gap;
    for (size_t i = 2; i < sheet_.result; ++i) {
      if (!layout_.figures[i]) continue;
      TensorFigure& added = *layout_.figures[i];
      added.move_to({x, 0});
      x = added.box().right() + gap;
      size = {std::max(size.width, added.box().right()), std::max(size.height, added.box().bottom())};
      names_result = names_result && added.box().bottom() < corner.y;
    }
    layout_.result_title.reset();
    if (!names_result) return size;
    layout_.result_title = Point{result.grid().bounds().right() + gap, corner.y + 10};
    const float title = std::max(text::width_of(sheet_.result_part().title, fonts::title),
                                 text::width_of(axes_text(sheet_.result_part().operand), fonts::fact));
    return {std::max(size.width, layout_.result_title->x + title), std::max(size.height, corner.y + 40)};
  }

  // The results follow the inputs, or else stand on a line below them.
  Size in_lines(bool wraps) {
    layout_.marks.clear();
    const size_t count = sheet_.parts.size();
    if (!wraps) return place_line(0, count, 0, false);
    const Size inputs = place_line(0, sheet_.result, 0, false);
    const Size results = place_line(sheet_.result, count, inputs.height + (is_tight_ ? 6.F : 22.F), true);
    return {std::max(inputs.width, results.width), results.height};
  }

 private:
  // Grids start level with each other, whatever stands above them.
  Size place_line(size_t first, size_t end, float y, bool is_wrapped) {
    float heading = 0, least_height = 1e9F;
    for (size_t i = first; i < end; ++i) {
      if (!layout_.figures[i]) continue;
      const TensorFigure& figure = *layout_.figures[i];
      heading = std::max(heading, figure.grid().bounds().y - figure.box().y);
      least_height = std::min(least_height, figure.grid().bounds().height);
    }
    Size size;
    const float gap = is_tight_ ? 4 : 14;
    for (size_t i = first; i < end; ++i) {
      if (!layout_.figures[i]) continue;
      TensorFigure& figure = *layout_.figures[i];
      if (size.width > 0) size.width += gap;
      const bool is_result = i == sheet_.result, is_arrow = is_result && (size.width > 0 || is_wrapped);
      if (is_arrow || (i > first && i < sheet_.result && !sheet_.sign.empty())) {
        const std::string words = !is_arrow ? sheet_.sign : is_tight_ && !is_wrapped ? "" : sheet_.arrow;
        const float width = std::max(is_arrow ? (is_tight_ ? 16.F : 44.F) : 0.F,
                                     text::width_of(words, is_arrow ? fonts::fact : fonts::title));
        layout_.marks.push_back({words,
                                 {size.width + width / 2, y + heading + least_height / 2},
                                 is_arrow ? std::min(width / 2, 22.F) : 0});
        size.width += width;
      }
      if (size.width > 0) size.width += gap;
      figure.move_to({size.width, y + heading - (figure.grid().bounds().y - figure.box().y)});
      const float right = is_result ? figure.grid().bounds().right() + beside_result_ : 0;
      size = {std::max(right, figure.box().right()), std::max(size.height, figure.box().bottom())};
    }
    return size;
  }

  SheetLayout& layout_;
  const Worksheet& sheet_;
  bool is_tight_;
  float beside_result_;
};

Legend legend_for(const Canvas& canvas, const Worksheet& sheet, const SheetLayout& layout) {
  Legend legend;
  const SheetPart& result = sheet.result_part();
  legend.add_folds(result.operand, layout.figures[sheet.result]->excerpt());
  if (canvas.choices().color_by == ColorBy::Value) return legend;
  if (result.is_colored_by_value) legend.set_key(layout.scale.key(canvas.theme()));
  if (!sheet.hue_axis || !layout.figures[sheet.hue_axis->first]) return legend;
  const auto [part, axis] = *sheet.hue_axis;
  const Excerpt& excerpt = layout.figures[part]->excerpt();
  const auto side = std::ranges::find(excerpt.drawn, axis);
  if (side != excerpt.drawn.end()) {
    legend.set_key(ColorKey::of_axis(canvas.theme(), axis_label(sheet.parts[part].operand, axis),
                                     excerpt.kept[side - excerpt.drawn.begin()]));
  }
  return legend;
}

bool can_be_whole(const Worksheet& sheet) {
  constexpr int64_t longest_whole_axis = 32;
  return std::ranges::all_of(sheet.parts, [](const SheetPart& part) {
    return std::ranges::all_of(part.drawn,
                               [&](int64_t axis) { return part.operand.tensor.sizes()[axis] <= longest_whole_axis; });
  });
}

void shift_figures(SheetLayout& layout, Point by) {
  for (std::optional<TensorFigure>& figure : layout.figures) {
    if (figure) figure->move_to(figure->box().origin() + by);
  }
  for (SheetLayout::Mark& mark : layout.marks) mark.middle = mark.middle + by;
  if (layout.result_title) layout.result_title = *layout.result_title + by;
}

}  // namespace

SheetLayout SheetLayout::of(Canvas& canvas, const Worksheet& sheet, const Index& anchor, int first_panel) {
  SheetLayout layout;
  if (sheet.result_part().is_colored_by_value) layout.scale.include(sheet.result_part().operand.tensor);
  const Size room = canvas.room();
  std::optional<Fit> cut_for;
  float beside_result = 0;
  canvas.fit([&](const Fit& fit) {
    if (fit.is_whole() && !can_be_whole(sheet)) return too_large_for_any_room;
    if (!cut_for || cut_for->most != fit.most || cut_for->brevity != fit.brevity) {
      cut_for = fit;
      layout.figures = figures_for(sheet, anchor, fit, first_panel);
      layout.legend = legend_for(canvas, sheet, layout);
      layout.has_remarks = sheet.remark && fit.brevity < Brevity::Bare;
      beside_result = layout.has_remarks ? remarks_width(sheet, *layout.figures[sheet.result], anchor) : 0;
    }
    // The titles of rulers stay above the grids, which brings the figures close together.
    const Fit terse = {fit.scale, fit.most, std::max(fit.brevity, Brevity::Terse)};
    for (std::optional<TensorFigure>& figure : layout.figures) {
      if (figure) figure->arrange(terse);
    }
    const bool is_tight = fit.brevity >= Brevity::Bare || room.height < 400;
    const bool has_legend = fit.brevity < Brevity::Bare || !sheet.result_part().is_colored_by_value;
    const Size key = layout.legend.arrange(room.width, has_legend ? fit.brevity : Brevity::Least);
    const float above = key.height + (key.height > 0 && !is_tight ? 8.F : 0.F), below = is_tight ? 24 : 46;

    SheetPlacer placer(layout, sheet, fit.brevity, beside_result);
    const auto crowding = [&](Size size) {
      return std::max(size.width / room.width, (size.height + above + below) / room.height);
    };
    const bool has_inputs =
        std::any_of(layout.figures.begin(), layout.figures.begin() + static_cast<std::ptrdiff_t>(sheet.result),
                    [](const auto& figure) { return figure.has_value(); });
    const bool wraps = !sheet.is_product && has_inputs && fit.scale <= largest_wrapped_scale &&
                       crowding(placer.in_lines(true)) * 1.1F < crowding(placer.in_lines(false));
    const Size placed = sheet.is_product ? placer.as_product(fit.brevity < Brevity::Bare) : placer.in_lines(wraps);
    const float width = std::max(placed.width, room.width);
    shift_figures(layout, {(width - placed.width) / 2, above});
    layout.legend_corner = {(width - key.width) / 2, 0};
    layout.line_font = {text::Face::MonoBold, room.width < 480 ? 12.F : is_tight ? 14.F : 17.F};
    layout.line = {0, above + placed.height + below - 18, width, 18};
    return Size{width, layout.line.bottom()};
  });
  return layout;
}

}  // namespace stridescope::scene
