#include "scene/figures/cells.hpp"

#include <cmath>

#include "scene/values/values.hpp"

namespace stridescope::scene {
namespace {

// On screen. Below this size a cell loses its outline.
constexpr float smallest_outlined = 11;
constexpr float fully_outlined = 15;
constexpr float smallest_deck = 20;

float side_of(const Box& box) { return std::min(box.width, box.height); }
float outline_share(const Canvas& canvas, const Box& box) {
  return between(side_of(box) / std::max(1.F, canvas.fitted_scale()), 9, fully_outlined);
}
Box shown_box(const Canvas& canvas, const Tile& tile) { return tile.shown ? *tile.shown : canvas.on_screen(tile.box); }
float radius_for(const Box& box) { return std::min(side_of(box) * 0.15F, 14.F); }

float font_size_for(const Box& box, int letters, int lines) {
  const float usual = lines == 1 ? std::max(box.height * 0.38F, std::min(13.F, box.height * 0.62F))
                                 : box.height * 0.92F / (as_float(lines) * 1.15F + 0.45F);
  const float widest = (box.width - std::max(3.F, box.width * 0.25F - 5)) / (as_float(letters) * 0.6F);
  return std::floor(std::min({usual, widest, 72.F}));
}

void draw_centred(Canvas& canvas, Point middle, std::string line, text::Font font, Color ink, Layer layer) {
  const float width = text::width_of(line, font);
  canvas.add(Label{{middle.x - width / 2, middle.y - font.size / 2, width, font.size}, std::move(line), font, ink},
             layer);
}

float least_cell_font(const Canvas& canvas) { return least_font_size * canvas.fitted_scale(); }

bool holds_text(const Box& box, float letters, float lines, float size) {
  return letters * 0.6F * size <= box.width - 1 && lines * size * 1.05F <= box.height;
}

void draw_cell_text(Canvas& canvas, const CellLook& look, const Box& box, Color ink, Layer layer) {
  std::vector<std::string> lines = text::wrapped(look.text, {}, 1e9);
  if (lines.empty()) return;
  const float least = least_cell_font(canvas);
  const auto letters_of = [](const std::string& line) { return text::width_of(line, {text::Face::Mono, 1}) / 0.6F; };
  float letters = 0;
  for (const std::string& line : lines) letters = std::max(letters, letters_of(line));
  if (!look.subtext.empty() && holds_text(box, letters_of(look.subtext), 2, least)) lines.push_back(look.subtext);
  const int widest = std::max(look.form.letters, static_cast<int>(std::lround(letters)));
  float size = std::max(least, font_size_for(box, widest, look.form.lines));
  if (!holds_text(box, letters, as_float(std::ssize(lines)), size)) {
    size = least;
    const std::string terse = look.terse_text + (look.form.lines > 1 ? "…" : "");
    // Among cells that show their values, a blank one would look empty.
    lines = {!look.terse_text.empty() && holds_text(box, letters_of(terse), 1, size) ? terse : "…"};
    if (!holds_text(box, std::max(1.F, as_float(look.form.letters) - 1), 1, size)) return;
  }

  float y = box.center().y - as_float(std::ssize(lines) - 1) * size * 1.1F / 2;
  for (size_t i = 0; i < lines.size(); ++i, y += size * 1.1F) {
    const bool is_quiet = i > 0 && !look.subtext.empty();
    draw_centred(canvas, {box.center().x, y}, lines[i],
                 {text::Face::Mono, is_quiet ? std::max(least, std::floor(size * 0.82F)) : size},
                 is_quiet ? mix(ink, canvas.theme().paper, 0.25F) : ink, layer);
  }
}

// A word that is too long for the grid's font shrinks, and then loses its middle. False if nothing of it would be left.
bool draw_cell_word(Canvas& canvas, const CellLook& look, const Box& box, Color ink, Layer layer) {
  const float least = least_cell_font(canvas);
  const float room = box.width - std::max(3.F, box.width * 0.1F);
  const float usual = std::max(least, font_size_for(box, look.form.letters, 1));
  const float fitting = std::floor(room / text::width_of(look.word, {text::Face::Medium, 1}));
  const text::Font font = {text::Face::Medium, std::clamp(fitting, std::max(least, usual * 0.7F), usual)};
  const std::string word = text::elided(look.word, font, room);
  if (font.size > box.height * 0.8F || (word != look.word && room < 2.5F * font.size)) return false;

  const text::Font small = {text::Face::Mono, std::max(least, std::floor(usual * 0.62F))};
  const std::string number = look.is_deck ? look.terse_text + "…" : look.text;
  const float height = usual + small.size * 1.3F;
  Point middle = box.center();
  if (height <= box.height * 0.82F && text::width_of(number, small) <= room) {
    draw_centred(canvas, middle + Point{0, (height - small.size) / 2 + 1}, number, small,
                 mix(ink, canvas.theme().paper, 0.25F), layer);
    middle.y -= (height - usual) / 2;
  }
  draw_centred(canvas, middle, word, font, ink, layer);
  return true;
}

Plate overview_plate(const Theme& theme, const CellLook& look, const Box& box, bool is_lit) {
  Color fill = patch_color(theme, look.tint, look.strength * (look.style == CellStyle::Repeat ? 0.7F : 1));
  if (look.style == CellStyle::Padding) fill = mix(theme.paper, vacancy_color(theme), look.strength);
  if (look.ring.alpha > 0) fill = mix(fill, opaque(look.ring), 0.5F * as_float(look.ring.alpha) / 255);
  return {.box = box, .fill = is_lit ? theme.ink : fill};
}

Plate cell_plate(const Canvas& canvas, const CellLook& look, const Box& box) {
  const Theme& theme = canvas.theme();
  Plate plate = {
      .box = box,
      .radius = radius_for(box),
      .fill = look.tint.fill,
      .edge = look.tint.edge,
      .edge_width = (side_of(box) < 24 ? 1.F : 1.4F) *
                    std::max(1.F, std::min(canvas.detail_scale(), std::max(canvas.fitted_scale(), side_of(box) / 46)))};
  if (look.style == CellStyle::Padding) {
    plate.fill = theme.paper;
    plate.edge = mix(theme.rule, theme.outline, 0.3F);
    plate.hatch = mix(theme.paper, theme.rule, 0.85F * look.strength);
  } else if (look.style == CellStyle::Repeat) {
    plate.fill = mix(theme.paper, plate.fill, 0.5F);
    plate.dashed = true;
  }
  plate.fill = mix(theme.paper, plate.fill, look.strength);
  plate.edge = mix(theme.paper, plate.edge, look.strength);
  return plate;
}

std::string text_of_look(const CellLook& look) {
  return look.subtext.empty() ? look.text : look.text + "\n" + look.subtext;
}

void paint_cell(Canvas& canvas, CellLook look, Cell cell) {
  const Theme& theme = canvas.theme();
  const Layer layer = cell.moving ? Layer::Flying : Layer::Resting;
  if (!cell.box.overlaps(canvas.screen())) return;
  if (!look.text.empty()) show_value(canvas, look);
  cell.lit = canvas.is_lit(look.key);
  cell.word = look.word;

  const float outlined = look.tile.is_patch ? 0 : outline_share(canvas, cell.box);
  if (outlined <= 0) {
    canvas.add(overview_plate(theme, look, cell.box, cell.lit), layer);
  } else {
    Plate plate = cell_plate(canvas, look, cell.box);
    if (outlined < 1) {
      const Color flat = overview_plate(theme, look, cell.box, false).fill;
      plate.fill = mix(flat, plate.fill, outlined);
      plate.edge = mix(flat, plate.edge, outlined);
      plate.radius *= outlined;
    }
    if (look.is_deck && side_of(cell.box) >= smallest_deck) {
      const float depth = side_of(cell.box) * 0.07F;
      plate.box = {cell.box.x + depth, cell.box.y, cell.box.width - depth, cell.box.height - depth};
      Plate behind = plate;
      behind.fill = mix(theme.paper, plate.fill, 0.6F);
      behind.edge = mix(theme.paper, plate.edge, 0.45F);
      canvas.add(behind, layer);
      plate.box = plate.box.moved({-depth, depth});
    }
    if (cell.lit || look.ring.alpha > 0) {
      const float share = cell.lit ? 1 : as_float(look.ring.alpha) / 255;
      plate.edge = mix(plate.edge, cell.lit ? theme.ink : opaque(look.ring), share);
      plate.edge_width *= 1 + 1.1F * share;
      plate.dashed = false;
    }
    canvas.add(plate, layer);
    const Color ink = look.ink.alpha > 0 ? look.ink : look.style == CellStyle::Padding ? theme.faint : theme.ink;
    const float legibility = cell.lit ? 1 : std::min(1.F, look.strength * 1.15F);
    const Color color = mix(theme.paper, ink, legibility);
    if (look.word.empty() || !draw_cell_word(canvas, look, plate.box, color, layer)) {
      draw_cell_text(canvas, look, plate.box, color, layer);
    }
  }
  canvas.add(std::move(cell));
}

}  // namespace

bool has_text(const Canvas& canvas, const Tile& tile) {
  return !tile.is_patch && side_of(shown_box(canvas, tile)) >= smallest_outlined;
}

Color patch_color(const Theme& theme, const Tint& tint, float strength) {
  const Color full = mix(tint.fill, tint.edge, 0.36F);
  return strength < 1 ? mix(theme.paper, full, strength) : full;
}

Color vacancy_color(const Theme& theme) { return mix(theme.panel, theme.rule, 0.25F); }

void draw_blocks(Canvas& canvas, const Grid& grid) {
  const Theme& theme = canvas.theme();
  for (const Box& block : grid.blocks(canvas.window())) {
    if (!block.overlaps(canvas.screen())) continue;
    canvas.add(Plate{.box = block,
                     .radius = std::min(grid.cell().width, grid.cell().height) / 5 * canvas.detail_scale(),
                     .edge = mix(theme.rule, theme.outline, 0.6F),
                     .edge_width = 1.1F * canvas.detail_scale()},
               Layer::Back);
  }
}

void draw_cell(Canvas& canvas, const CellLook& look) {
  paint_cell(canvas, look, {.key = look.key, .box = shown_box(canvas, look.tile), .text = text_of_look(look)});
}

void draw_slot(Canvas& canvas, const Tile& tile, Color color) {
  const Box box = shown_box(canvas, tile);
  if (!has_text(canvas, tile)) {
    canvas.add(Plate{.box = box, .fill = vacancy_color(canvas.theme())}, Layer::Back);
    return;
  }
  canvas.add(Plate{.box = box,
                   .radius = radius_for(box),
                   .edge = color.alpha > 0 ? color : canvas.theme().outline,
                   .edge_width = 1.2F * canvas.detail_scale(),
                   .dashed = true},
             Layer::Back);
}

void draw_appearing(Canvas& canvas, CellLook look, float progress) {
  if (progress < 0.3F) draw_slot(canvas, look.tile);
  if (progress <= 0) return;
  look.strength *= mix(0.2F, 1, eased(progress));
  draw_cell(canvas, look);
}

void draw_travelling(Canvas& canvas, const CellLook& look, const Journey& journey) {
  if (journey.progress < 1) draw_slot(canvas, look.tile);
  if (journey.progress <= 0) return;

  Box start = journey.start;
  // From the gap of an excerpt, a cell sets off at its own size, which holds its text.
  const bool is_from_gap = start.width < 0.55F * look.tile.box.width || start.height < 0.55F * look.tile.box.height;
  if (look.tile.is_patch || is_from_gap) start = look.tile.box.moved(start.center() - look.tile.box.center());
  const bool is_moving = journey.progress < 1;
  const float share = eased(journey.progress);
  Box box = mix(start, look.tile.box, share);
  if (is_moving && journey.route) {
    box = box.moved(journey.route(share) - box.origin());
  } else if (is_moving && !journey.has_trail && !look.tile.is_patch) {
    // A slight arch keeps a cell that moves along a row from hiding the cells that it passes.
    box.y -= std::min(40.F, std::abs(look.tile.box.x - start.x) * 0.1F) * 4 * share * (1 - share);
  }
  if (is_moving && journey.has_trail) {
    canvas.line({box.center(), look.tile.box.center()}, faded(look.tint.edge, 0.8F), 1.3F, Layer::Marks, true);
  }
  paint_cell(canvas, look,
             {.key = look.key,
              .box = is_moving ? canvas.on_screen(box) : shown_box(canvas, look.tile),
              .from = journey.from,
              .text = text_of_look(look),
              .moving = is_moving});
}

}  // namespace stridescope::scene
