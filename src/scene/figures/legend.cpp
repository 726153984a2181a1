#include "scene/figures/legend.hpp"

#include <algorithm>

#include "scene/figures/axis_chips.hpp"
#include "scene/figures/rulers.hpp"
#include "text/message.hpp"

namespace stridescope::scene {
namespace {

constexpr float legend_line = 24;
constexpr float stepper_width = 18;
constexpr float swatch_gap = 3;
constexpr float swatch_dots = 14;
constexpr text::Font legend_font = {text::Face::Regular, 12.5F};

float swatch_width(const ColorKey::Swatch& swatch) {
  return std::max(19.F, text::width_of(swatch.words, fonts::tick) + 8);
}

// As wide as the last position, so that the buttons stay under the pointer.
float position_width(int64_t size) { return text::width_of(fmt::to_string(size - 1), fonts::strong) + 6; }

}  // namespace

int64_t hue_of(int64_t position, int64_t size) {
  const auto hues = std::ssize(Theme{}.tints);
  const int64_t hue = position % hues;
  return position == size - 1 && size > hues && hue < 5 ? 5 : hue;
}

ColorKey ColorKey::of_axis(const Theme& theme, std::string title, const Positions& shown) {
  constexpr int64_t most_swatches = 8;
  const Positions listed = shown.count() > most_swatches ? Positions::elided(shown.size(), 4) : shown;
  ColorKey key = {.title = std::move(title)};
  for (int64_t slot = 0; slot < listed.count(); ++slot) {
    key.swatches.push_back({fmt::to_string(listed.at(slot)), theme.tint(hue_of(listed.at(slot), listed.size())),
                            slot > 0 && listed.has_gap_before(slot)});
  }
  return key;
}

void Legend::add_folds(const Operand& operand, const Excerpt& excerpt) {
  const Sizes& sizes = operand.tensor.sizes();
  if (operand.tensor.numel() == 0) return;
  std::string names, counts;
  for (int64_t axis = 0; axis < std::ssize(sizes); ++axis) {
    const std::string label = axis_label(operand, axis);
    if (excerpt.is_card(axis)) {
      names += (names.empty() ? "" : " × ") + label;
      counts += (counts.empty() ? "" : " × ") + fmt::to_string(sizes[axis]);
    } else if (!excerpt.is_drawn(axis) && sizes[axis] > 1 && std::ranges::count(slices_, label, &Slice::axis) == 0) {
      slices_.push_back({label, excerpt.at[axis], sizes[axis], {}});
    }
  }
  if (names.empty() || !cards_.empty()) return;
  cards_ = text::say("One card is all {} of {}.", counts, names);
  terse_cards_ = text::say("card: {}", names);
}

// The range of the indices, so that the one that is shown is not taken for a size.
std::string Legend::size_words(const Slice& slice) const {
  return is_terse_ ? "" : text::say("of 0–{}", slice.size - 1);
}

float Legend::slice_width(const Slice& slice) const {
  return text::width_of(slice.axis + " =", fonts::strong) + 2 * stepper_width + position_width(slice.size) +
         text::width_of(size_words(slice), legend_font) + 8;
}

std::string Legend::key_words() const { return is_terse_ ? key_.title : text::say("Colour: {}", key_.title); }

std::string Legend::switch_words() const { return *shows_all_ ? text::say("Show fewer") : text::say("Show all"); }

float Legend::key_width() const {
  float width = text::width_of(key_words(), legend_font) + (key_.next ? 16 : 4);
  for (size_t i = 0; i < swatch_count_; ++i)
    width += swatch_width(key_.swatches[i]) + swatch_gap + (key_.swatches[i].follows_gap ? swatch_dots : 0);
  return width + (swatch_count_ < key_.swatches.size() ? swatch_dots : 0);
}

Size Legend::arrange(float width, Brevity brevity) {
  is_terse_ = brevity != Brevity::Full;
  const float gap = is_terse_ ? 8 : 22;
  const float usual_height = legend_line * (brevity == Brevity::Full ? 3 : brevity == Brevity::Terse ? 2 : 1);
  const bool has_key = !key_.title.empty() && brevity != Brevity::Least;
  // Colours mean nothing without their key, so the choosers leave it room, on a second line if need be.
  float most_height = has_key ? std::max(usual_height, 2 * legend_line) : usual_height;
  swatch_count_ = std::min<size_t>(key_.swatches.size(), 2);
  const float least_key = has_key ? gap + key_width() : 0;
  Point pen;
  Size size;
  const auto put = [&](float item, float left_free = 0) -> std::optional<Point> {
    const Point place = pen.x + item > width ? Point{0, size.height} : pen;
    const float end = place.x + item + (place.y + 2 * legend_line > most_height ? left_free : 0);
    if (end > width || place.y + legend_line > most_height) return std::nullopt;
    pen = {place.x + item + gap, place.y};
    size = {std::max(size.width, place.x + item), place.y + legend_line};
    return place + Point{0, legend_line / 2 - 1};
  };
  remarks_.clear();
  const auto put_remark = [&](const std::string& words, float left_free = 0) {
    const auto place = words.empty() ? std::nullopt : put(text::width_of(words, legend_font), left_free);
    if (place) remarks_.emplace_back(*place, words);
    return place.has_value();
  };

  const std::string lead = is_terse_ ? text::say("Slice") : text::say("Showing the slice");
  if (!slices_.empty() && text::width_of(lead, legend_font) + 6 + slice_width(slices_[0]) <= width && put_remark(lead))
    pen.x += 6 - gap;
  for (slice_count_ = 0; slice_count_ < slices_.size(); ++slice_count_) {
    const auto place = put(slice_width(slices_[slice_count_]), least_key);
    if (!place) break;
    slices_[slice_count_].place = *place;
  }
  key_place_ = switch_place_ = std::nullopt;
  if (!is_terse_) put_remark(cards_, least_key);
  if (has_key) {
    // A terse key gives up swatches to stay on its line.
    const float room = is_terse_ && pen.x - gap + least_key <= width ? width - pen.x : width;
    swatch_count_ = key_.swatches.size();
    while (swatch_count_ > 2 && key_width() > room) --swatch_count_;
    key_place_ = put(key_width());
  }
  most_height = std::max(usual_height, size.height);
  if (is_terse_) put_remark(terse_cards_, shows_all_ ? gap + Canvas::pill_width(switch_words()) : 0);
  if (shows_all_ && (*shows_all_ || !is_terse_ || pen.x + Canvas::pill_width(switch_words()) <= width))
    switch_place_ = put(Canvas::pill_width(switch_words()));
  if (!stride_takes_line_) most_height = size.height;
  if (!stride_.empty() && !put_remark(text::say("{} is a stride: the step in storage", stride_)))
    put_remark(text::say("{}: stride", stride_));
  return size;
}

void Legend::draw_slice(Canvas& canvas, const Slice& slice, Point at) const {
  const Theme& theme = canvas.theme();
  canvas.label(at, Align::Left, slice.axis + " =", fonts::strong, theme.ink);
  at.x += text::width_of(slice.axis + " =", fonts::strong) + 4;
  const Box box = {at.x, at.y - 10, 2 * stepper_width + position_width(slice.size), 20};
  canvas.plate({.box = box, .radius = 10, .fill = theme.accent_wash});
  canvas.label(box.center(), Align::Center, fmt::to_string(slice.position), fonts::strong, theme.ink);
  for (const bool goes_on : {false, true}) {
    const float side = goes_on ? 1 : -1;
    const Point tip = box.center() + Point{side * (box.width / 2 - 7), 0};
    canvas.line({tip + Point{-4 * side, -4}, tip, tip + Point{-4 * side, 4}}, theme.accent, 1.6F, Layer::Marks);
    Choices choices = canvas.choices();
    choices.pinned.reset();
    const int64_t last = slice.size - 1;
    const int64_t position =
        goes_on ? (slice.position == last ? 0 : slice.position + 1) : (slice.position == 0 ? last : slice.position - 1);
    choices.positions[slice.axis] = position;
    canvas.button({goes_on ? box.center().x : box.x - 4, box.y - 3, box.width / 2 + 4, box.height + 6},
                  text::say("Show {} = {}", slice.axis, position), std::move(choices));
  }
  if (!is_terse_) canvas.label({box.right() + 4, at.y}, Align::Left, size_words(slice), legend_font, theme.muted);
}

void Legend::draw_key(Canvas& canvas, Point at) const {
  const Theme& theme = canvas.theme();
  if (key_.next) canvas.button({at.x - 3, at.y - 12, key_width() + 6, 24}, text::say("Change the colours"), *key_.next);
  canvas.label(at, Align::Left, key_words(), legend_font, theme.muted);
  float x = at.x + text::width_of(key_words(), legend_font) + 4 + swatch_gap;
  if (key_.next) {
    canvas.line({{x - 2, at.y - 2}, {x + 1.5F, at.y + 2}, {x + 5, at.y - 2}}, theme.accent, 1.5F, Layer::Marks);
    x += 12;
  }
  for (size_t i = 0; i < swatch_count_; ++i) {
    const ColorKey::Swatch& swatch = key_.swatches[i];
    if (swatch.follows_gap) {
      draw_dots(canvas, {x + (swatch_dots - swatch_gap) / 2, at.y}, true);
      x += swatch_dots;
    }
    const Box box = {x, at.y - 9, swatch_width(swatch), 18};
    canvas.plate({.box = box, .radius = 4, .fill = swatch.tint.fill, .edge = swatch.tint.edge, .edge_width = 1});
    canvas.label(box.center(), Align::Center, swatch.words, fonts::tick, theme.ink);
    x = box.right() + swatch_gap;
  }
  if (swatch_count_ < key_.swatches.size()) draw_dots(canvas, {x + 5, at.y}, true);
}

void Legend::draw(Canvas& canvas, Point corner) const {
  const Theme& theme = canvas.theme();
  for (size_t i = 0; i < slice_count_; ++i) draw_slice(canvas, slices_[i], corner + slices_[i].place);
  for (const auto& [place, words] : remarks_)
    canvas.label(corner + place, Align::Left, words, legend_font, theme.muted);
  if (key_place_) draw_key(canvas, corner + *key_place_);
  if (!switch_place_) return;
  const Point at = corner + *switch_place_;
  canvas.pill(at, switch_words(), theme.accent, theme.panel);
  Choices choices = canvas.choices();
  choices.shows_all = !*shows_all_;
  canvas.button({at.x, at.y - 12, Canvas::pill_width(switch_words()), 24}, switch_words(), std::move(choices));
}

Index chosen_cell(const Choices& choices, const Operand& operand) {
  const Sizes& sizes = operand.tensor.sizes();
  Index cell(sizes.size());
  for (int64_t axis = 0; !choices.positions.empty() && axis < std::ssize(sizes); ++axis) {
    const auto chosen = choices.positions.find(axis_label(operand, axis));
    if (chosen != choices.positions.end() && chosen->second >= 0 && chosen->second < sizes[axis])
      cell[axis] = chosen->second;
  }
  return cell;
}

}  // namespace stridescope::scene
