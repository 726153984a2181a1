#include "scene/grid.hpp"

#include <cmath>

namespace stridescope::scene {
namespace {

constexpr float smallest_tile = 7;
constexpr float smallest_block = 14;

int64_t lines_of(const Grid::Axis& axis) { return (axis.size - 1) / axis.columns + 1; }

Size extent_of(const Grid::Axis& axis) {
  return {as_float(axis.columns - 1) * axis.pitch.width + axis.item.width,
          as_float(lines_of(axis) - 1) * axis.pitch.height + axis.item.height};
}

// Safe for values beyond any integer.
int64_t whole_within(float value, int64_t least, int64_t most) {
  if (!(value > as_float(least))) return least;
  return value >= as_float(most) ? most : static_cast<int64_t>(value);
}

int64_t wrapped_columns(int64_t size, const Grid::Style& style) {
  const float room = (style.wrap_width + style.gap.width) / (style.cell.width + style.gap.width);
  const int64_t fitting = whole_within(room, 1, size);
  const int64_t unit = style.wrap_unit <= fitting ? style.wrap_unit : 1;
  const int64_t lines = (size - 1) / (fitting - fitting % unit) + 1;
  if (fitting == size) return size;
  const int64_t even = (size - 1) / lines + 1;
  return (even + unit - 1) / unit * unit;
}

// A few blocks stay in one row or one column, where the axis is easy to follow; many wrap.
int64_t block_columns(const Grid::Axis& axis, float aspect) {
  const float ideal = std::sqrt(aspect * as_float(axis.size) * axis.pitch.height / axis.pitch.width);
  if (axis.size <= 3) return ideal * ideal >= as_float(axis.size) ? axis.size : 1;
  const int64_t lines = whole_within(as_float(axis.size) / ideal + 0.5F, 1, axis.size);
  return (axis.size - 1) / lines + 1;
}

// The items along one direction that a window shows, taken `step` at a time.
struct Stretch {
  int64_t first = 0, end = 0, step = 1;
};

Stretch visible_stretch(int64_t count, float pitch, float start, float end, float scale) {
  const int64_t step = whole_within(std::ceil(smallest_tile / (pitch * scale)), 1, count);
  const int64_t first = whole_within(start / pitch, 0, count);
  return {first - first % step, whole_within(end / pitch + 1, 0, count), step};
}

}  // namespace

CellForm CellForm::of(int64_t count, const std::function<std::string(int64_t)>& text_of) {
  constexpr int64_t most_samples = 64;
  const int64_t samples = std::min(count, most_samples);
  CellForm form;
  for (int64_t i = 0; i < samples; ++i) {
    int letters = 0;
    int lines = 1;
    // From the end, where counting sequences have their longest numbers.
    for (const char letter : text_of(count - 1 - i * (count / samples))) {
      letters = letter == '\n' ? 0 : letters + 1;
      if (letter == '\n') ++lines;
      form.letters = std::max(form.letters, letters);
      form.lines = std::max(form.lines, lines);
    }
  }
  return form;
}

Size CellForm::size_at(float scale, const Sizes& sizes) const {
  const float letter_width = lines > 1 ? 7.8F : 8.6F;
  Size size = {std::max(46.F, as_float(letters) * letter_width + 12) * scale * stretch,
               std::max(46.F, as_float(lines) * 15 + 10) * scale};
  if (sizes.size() == 2 && std::min(sizes[0], sizes[1]) > 0 && std::max(sizes[0], sizes[1]) > 24) {
    const auto thickened = [](float side, int64_t count) {
      return std::max(side, std::min(20.F, 90 / as_float(count)));
    };
    if (sizes[0] > 4 * sizes[1]) size.width = thickened(size.width, sizes[1]);
    if (sizes[1] > 4 * sizes[0]) size.height = thickened(size.height, sizes[0]);
  }
  return size;
}

Grid::Style Grid::Style::spaced(Size cell) {
  const float gap = 0.125F * std::min({cell.width, cell.height, 56.F});
  return {.cell = cell, .gap = {gap, gap}};
}

Grid::Grid(const Sizes& sizes, const Style& style)
    : cell_(style.cell), extent_(style.cell), count_(count_elements(sizes)) {
  if (count_ == 0) return;
  axes_.resize(sizes.size());
  for (size_t dim = sizes.size(); dim-- > 0;) {
    const size_t depth = sizes.size() - 1 - dim;
    Axis& axis = axes_[dim];
    axis.size = sizes[dim];
    Size gap = style.gap;
    if (depth >= 2) {
      // A share of the block keeps blocks apart in an overview, where the gap between cells is nothing.
      axis.inset = std::max(style.gap.width, 0.05F * std::min(extent_.width, extent_.height));
      gap = {axis.inset * 1.6F, axis.inset * 1.6F};
    }
    axis.item = {extent_.width + 2 * axis.inset, extent_.height + 2 * axis.inset};
    axis.pitch = {axis.item.width + gap.width, axis.item.height + gap.height};
    if (depth == 0) axis.columns = dim == 0 ? wrapped_columns(axis.size, style) : axis.size;
    if (depth >= 2) axis.columns = block_columns(axis, dim == 0 ? style.aspect : style.aspect * 2);
    extent_ = extent_of(axis);
  }
}

Box Grid::box_of(int64_t element) const {
  Point corner = origin_;
  for (size_t dim = axes_.size(); dim-- > 0;) {
    const Axis& axis = axes_[dim];
    const int64_t index = element % axis.size;
    element /= axis.size;
    corner.x += as_float(index % axis.columns) * axis.pitch.width + axis.inset;
    corner.y += as_float(index / axis.columns) * axis.pitch.height + axis.inset;
  }
  return {corner.x, corner.y, cell_.width, cell_.height};
}

struct Grid::Walk {
  Window window;
  bool wants_blocks = false;
  std::vector<Tile> tiles;
  std::vector<Box> blocks;
};

// `patch` is the size that one tile has to cover, in each direction where outer items have been taken together.
void Grid::walk(Walk& state, size_t dim, Point origin, int64_t element, Size patch) const {
  if (dim == axes_.size()) {
    const Box own = box_of(element);
    const Box box = {own.x, own.y, std::max(own.width, patch.width), std::max(own.height, patch.height)};
    state.tiles.push_back({element, box, patch != Size{}});
    return;
  }
  const Axis& axis = axes_[dim];
  const auto& [view, scale] = state.window;
  const bool is_block = axis.inset > 0 && std::min(axis.item.width, axis.item.height) * scale >= smallest_block;
  if (state.wants_blocks && !is_block) return;

  const Stretch across =
      visible_stretch(axis.columns, axis.pitch.width, view.x - origin.x, view.right() - origin.x, scale);
  const Stretch down =
      visible_stretch(lines_of(axis), axis.pitch.height, view.y - origin.y, view.bottom() - origin.y, scale);
  for (int64_t line = down.first; line < down.end; line += down.step) {
    for (int64_t column = across.first; column < across.end; column += across.step) {
      const int64_t index = line * axis.columns + column;
      if (index >= axis.size) break;
      const Point corner = origin + Point{as_float(column) * axis.pitch.width, as_float(line) * axis.pitch.height};
      Size cover = patch;
      const auto covered = [](int64_t step, int64_t left, float pitch) {
        return as_float(std::min(step, left)) * pitch;
      };
      if (across.step > 1)
        cover.width = std::max(cover.width, covered(across.step, axis.columns - column, axis.pitch.width));
      if (down.step > 1)
        cover.height = std::max(cover.height, covered(down.step, lines_of(axis) - line, axis.pitch.height));
      if (state.wants_blocks) state.blocks.push_back({corner.x, corner.y, axis.item.width, axis.item.height});
      walk(state, dim + 1, corner + Point{axis.inset, axis.inset}, element * axis.size + index, cover);
    }
  }
}

std::vector<Tile> Grid::tiles(const Window& window) const {
  Walk state{.window = window};
  if (count_ > 0) walk(state, 0, origin_, 0, {});
  return std::move(state.tiles);
}

std::vector<Box> Grid::blocks(const Window& window) const {
  Walk state{.window = window, .wants_blocks = true};
  if (count_ > 0) walk(state, 0, origin_, 0, {});
  return std::move(state.blocks);
}

float useful_stretch(const CellForm& form, float scale) {
  constexpr float legible_letter = 6.8F;
  const Size cell = CellForm{form.letters, form.lines}.size_at(scale);
  return cell.height < 14.5F ? 1 : std::max(1.F, (as_float(form.letters) * legible_letter + 6) / cell.width);
}

std::optional<float> largest_scale(Size room, const std::function<Size(float)>& size_at, float least, float most) {
  const auto fits = [&](float scale) {
    const Size size = size_at(scale);
    return size.width <= room.width + 0.01F && size.height <= room.height + 0.01F;
  };
  float low = least;
  float high = most;
  if (fits(high)) return high;
  if (!fits(low)) return std::nullopt;
  while (high > low * 1.01F) {
    const float middle = std::sqrt(low * high);
    (fits(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace stridescope::scene
