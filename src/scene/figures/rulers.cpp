#include "scene/figures/rulers.hpp"

#include "text/message.hpp"

namespace stridescope::scene {
namespace {

constexpr float ruler_line = 17;
constexpr float tick_gap = 7;
constexpr int64_t most_ticks = 80;

const Grid::Axis* ruled_axis(const Grid& grid, bool is_across) {
  const size_t depth = is_across ? 1 : 2;
  if (grid.axes().size() < depth) return nullptr;
  return &grid.axes()[grid.axes().size() - depth];
}

// A single axis that wraps has no side to stand along.
bool shows_ticks(const Ruler& ruler, const Grid& grid, bool is_across) {
  const Grid::Axis* axis = ruled_axis(grid, is_across);
  return axis != nullptr && ruler.has_ticks && axis->size <= most_ticks && (!is_across || axis->lines() == 1) &&
         grid.cell().height >= least_font_size;
}

Tick tick_of(const Ruler& ruler, int64_t position) {
  return ruler.tick ? ruler.tick(position) : Tick{fmt::to_string(position), {}};
}

std::string ruler_heading(const Ruler& ruler, const Grid& grid, bool is_across) {
  if (ruler.title.empty() || ruled_axis(grid, is_across) == nullptr) return "";
  return ruler.title + (is_across ? " →" : " ↓");
}

std::string ruler_words(const Ruler& ruler, const Grid& grid, bool is_across) {
  const std::string heading = ruler_heading(ruler, grid, is_across);
  return heading.empty() || ruler.remark.empty() ? heading : heading + " " + ruler.remark;
}

// Beside a grid, each word has a line of its own.
std::vector<std::string> side_remark(const Ruler& ruler) {
  if (ruler.remark.empty()) return {};
  const size_t space = ruler.remark.rfind(' ');
  if (space == std::string::npos) return {ruler.remark};
  return {ruler.remark.substr(0, space), ruler.remark.substr(space + 1)};
}

float row_ticks_width(const Ruler& ruler, const Grid& grid) {
  if (!shows_ticks(ruler, grid, false)) return 0;
  const Positions& rows = ruled_axis(grid, false)->kept;
  float width = 0;
  for (int64_t slot = 0; slot < rows.count(); ++slot)
    width = std::max(width, text::width_of(tick_of(ruler, rows.at(slot)).words, fonts::tick));
  return width + tick_gap;
}

std::string line_above(const Rulers& rulers, const Grid& grid) {
  const std::string down = rulers.is_terse ? ruler_words(rulers.down, grid, false) : "";
  const std::string across = ruler_words(rulers.across, grid, true);
  return down.empty() || across.empty() ? down + across : down + "  " + across;
}

void draw_ticks(Canvas& canvas, const Ruler& ruler, const Grid& grid, bool is_across, float opacity) {
  if (!shows_ticks(ruler, grid, is_across)) return;
  const Grid::Axis& axis = *ruled_axis(grid, is_across);
  const Box bounds = grid.bounds();
  const int64_t first = grid.shown_element(0);
  const auto cell_of = [&](int64_t position) { return grid.box_of(first + (position - axis.kept.at(0)) * axis.step); };
  float free_from = -1e9F;
  for (int64_t slot = 0; slot < axis.size; ++slot) {
    const Tick tick = tick_of(ruler, axis.kept.at(slot));
    const Color color = faded(tick.color.alpha > 0 ? tick.color : canvas.theme().muted, opacity);
    const Point middle = cell_of(axis.kept.at(slot)).center();
    const float half = text::width_of(tick.words, fonts::tick) / 2;
    if (!is_across) {
      canvas.label({bounds.x - tick_gap, middle.y}, Align::Right, tick.words, fonts::tick, color);
    } else if (middle.x - half >= free_from) {
      canvas.label({middle.x, bounds.y - ruler_line / 2 - 1}, Align::Center, tick.words, fonts::tick, color);
      free_from = middle.x + half + 2;
    }
  }
  for (int64_t slot = 1; !ruler.chooser.empty() && slot < axis.size; ++slot) {
    if (!axis.kept.has_gap_before(slot)) continue;
    const int64_t hidden = axis.kept.at(slot - 1) + 1;
    const Box gap = cell_of(hidden);
    Choices choices = canvas.choices();
    choices.positions[ruler.chooser] = hidden;
    canvas.button(
        is_across ? Box{gap.x, bounds.y, gap.width, bounds.height} : Box{bounds.x, gap.y, bounds.width, gap.height},
        text::say("Show {} = {}", ruler.chooser, hidden), std::move(choices));
  }
}

}  // namespace

Point Rulers::margin(const Grid& grid) const {
  Point room = {row_ticks_width(down, grid), shows_ticks(across, grid, true) ? ruler_line : 0};
  if (!line_above(*this, grid).empty()) room.y += ruler_line + 1;
  if (const std::string heading = ruler_heading(down, grid, false); !is_terse && !heading.empty()) {
    float widest = text::width_of(heading, fonts::strong);
    for (const std::string& word : side_remark(down)) widest = std::max(widest, text::width_of(word, fonts::tick));
    room.x += widest + tick_gap;
  }
  return room;
}

float Rulers::width(const Grid& grid) const {
  const float left = margin(grid).x;
  const float line = text::width_of(line_above(*this, grid), fonts::strong);
  return std::max(left + grid.bounds().width, is_terse ? line : left + line);
}

void Rulers::draw(Canvas& canvas, const Grid& grid, float opacity) const {
  if (grid.count() == 0) return;
  const Box bounds = grid.bounds();
  const Point corner = bounds.origin() - margin(grid);
  const Color accent = faded(canvas.theme().accent, opacity);
  if (const std::string line = line_above(*this, grid); !line.empty()) {
    const float centred = bounds.center().x - text::width_of(line, fonts::strong) / 2;
    canvas.label({is_terse ? corner.x : std::max(bounds.x, centred), corner.y + ruler_line / 2}, Align::Left, line,
                 fonts::strong, accent);
  }
  if (const std::string heading = ruler_heading(down, grid, false); !is_terse && !heading.empty()) {
    const std::vector<std::string> words = side_remark(down);
    // Beside a low grid they reach up into the margin, and never below it.
    const float reach = 8 * static_cast<float>(words.size());
    float y = std::min(bounds.center().y, std::max(bounds.bottom() - reach - 8, bounds.y)) - reach;
    canvas.label({corner.x, y}, Align::Left, heading, fonts::strong, accent);
    for (const std::string& word : words) canvas.label({corner.x, y += 16}, Align::Left, word, fonts::tick, accent);
  }
  draw_ticks(canvas, down, grid, false, opacity);
  draw_ticks(canvas, across, grid, true, opacity);
}

void draw_dots(Canvas& canvas, Point middle, bool in_row) {
  constexpr float radius = 1.05F;
  for (const float place : {-3.4F, 0.F, 3.4F}) {
    const Point dot = middle + (in_row ? Point{place, 0} : Point{0, place});
    canvas.plate({.box = Box{dot.x, dot.y}.grown(radius), .radius = radius, .fill = canvas.theme().faint});
  }
}

void draw_gaps(Canvas& canvas, const Grid& grid) {
  for (const Grid::Gap& gap : grid.gaps()) draw_dots(canvas, gap.middle, gap.is_across);
}

}  // namespace stridescope::scene
