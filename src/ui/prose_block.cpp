#include "ui/prose_block.hpp"

#include "text/characters.hpp"

namespace stridescope::ui {
namespace {

// Cuts a paragraph wherever a line may end. Code stays in one piece.
std::vector<player::Prose> words_of(const player::Prose& prose, std::string_view plain) {
  std::vector<player::Prose> words(1);
  auto stretch = prose.begin();
  size_t used = 0;
  for (const std::string_view piece : text::unbreakable_pieces(plain)) {
    for (size_t left = piece.size(); left > 0 && stretch != prose.end();) {
      const size_t taken = std::min(left, stretch->text.size() - used);
      player::Prose& word = words.back();
      if (word.empty() || word.back().style != stretch->style) word.push_back({.style = stretch->style});
      word.back().text += stretch->text.substr(used, taken);
      left -= taken;
      used += taken;
      if (used == stretch->text.size()) {
        ++stretch;
        used = 0;
      }
    }
    if (used == 0 || stretch->style != player::Style::Code) words.emplace_back();
  }
  return words;
}

}  // namespace

ProseBlock::ProseBlock(const player::Prose& prose, Font font, float width)
    : font_(font), width_(width), line_height_(paragraph_height("x", font, width)), spoken_(player::plain_text(prose)) {
  for (const player::Prose& word : words_of(prose, spoken_)) add_word(word);
}

Font ProseBlock::font_of(player::Style style) const {
  if (style == player::Style::Code) return {Face::Mono, font_.size - 1};
  return style == player::Style::Bold ? Font{Face::SemiBold, font_.size} : font_;
}

// A space at its end may hang over the margin.
float ProseBlock::width_of(const player::Prose& word) const {
  float width = 0;
  for (const player::Stretch& stretch : word) {
    std::string_view shown = stretch.text;
    if (&stretch == &word.back() && shown.ends_with(' ')) shown.remove_suffix(1);
    width += text::width_of(shown, font_of(stretch.style));
  }
  return width;
}

void ProseBlock::add_word(const player::Prose& word) {
  const float width = width_of(word);
  if (pen_.x > 0 && pen_.x + width > width_) break_line();
  for (const player::Stretch& stretch : word) {
    if (pen_.x + width_of({stretch}) <= width_) {
      add_fragment(stretch);
      continue;
    }
    for (const std::string& line : text::wrapped(stretch.text, font_of(stretch.style), width_)) {
      if (pen_.x > 0) break_line();
      add_fragment({stretch.style, line});
    }
    if (stretch.text.ends_with(' ')) add_fragment({stretch.style, " "});
  }
}

void ProseBlock::add_fragment(const player::Stretch& stretch) {
  const float width = text::width_of(stretch.text, font_of(stretch.style));
  fragments_.push_back({stretch, {pen_.x, pen_.y, width, line_height_}});
  pen_.x += width;
}

void ProseBlock::draw(Widgets& widgets, Point origin, Color color) const {
  widgets.read_out({origin.x, origin.y, width_, height()}, spoken_);
  for (const Fragment& fragment : fragments_) {
    const Box box = fragment.box.moved(origin);
    if (fragment.stretch.style == player::Style::Code) {
      widgets.painter().fill(inset(box, -1.5F, 1.5F), thinned(widgets.theme().ink, 0.07F), 3);
    }
    widgets.painter().text(middle_left(box), fragment.stretch.text, font_of(fragment.stretch.style), color);
  }
}

}  // namespace stridescope::ui
