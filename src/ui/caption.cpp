#include "ui/caption.hpp"

namespace stridescope::ui {
namespace {

struct Paragraph {
  Font font;
  std::vector<std::string> lines;

  Paragraph(std::string_view utf8, Font face, float width) : font(face) {
    constexpr size_t most_bytes = 1200;  // More than the box can hold at any size.
    if (!utf8.empty()) lines = text::wrapped(utf8.substr(0, most_bytes), font, width);
  }
  float line_height() const { return font.size * 1.4F; }
  float height() const { return line_height() * static_cast<float>(lines.size()); }
};

void draw_paragraph(const Widgets& widgets, Box& rest, const Paragraph& paragraph, Color color) {
  const float height = paragraph.line_height();
  for (size_t line = 0; line < paragraph.lines.size() && rest.height >= height; ++line) {
    const Box row = cut_top(rest, height);
    const bool is_cut_short = rest.height < height && line + 1 < paragraph.lines.size();
    widgets.painter().text(middle_left(row), paragraph.lines[line] + (is_cut_short ? "…" : ""), paragraph.font, color);
  }
}

}  // namespace

void draw_caption(const Widgets& widgets, const Box& box, const player::Caption& caption) {
  constexpr float smallest = 14;
  constexpr float gap = 3;
  const bool is_narrow = box.width < 560;
  Box rest = inset(box, is_narrow ? 16 : std::min(box.width / 24, 40.0F), 2);
  cut_bottom(rest, 8);
  for (int points = std::clamp(static_cast<int>(box.width / 36), 16, 20);; --points) {
    const auto size = static_cast<float>(points);
    const Paragraph sentence(caption.text, {Face::Medium, size}, rest.width);
    const Paragraph detail(caption.detail, {Face::Regular, std::max(size * 0.8F, 12.5F)}, rest.width);
    const float spare = rest.height - sentence.height() - gap - detail.height();
    if (spare < 0 && size > smallest) continue;
    cut_top(rest, std::min(spare / 2, is_narrow ? 4.0F : 14.0F));
    draw_paragraph(widgets, rest, sentence, caption.is_error ? widgets.theme().danger : widgets.theme().ink);
    cut_top(rest, gap - 0.01F);
    draw_paragraph(widgets, rest, detail, widgets.theme().muted);
    return;
  }
}

}  // namespace stridescope::ui
