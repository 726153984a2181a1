#include "ui/lesson_panel.hpp"

namespace stridescope::ui {

float LessonPanel::height(const player::Player& player, float width) const {
  return player.lesson() == nullptr ? 0 : paragraph_height(player.lesson()->summary, prose_font, width - 40) + 24;
}

void LessonPanel::draw(Widgets& widgets, const Box& box, player::Player& player) {
  if (player.lesson() == nullptr) return;
  widgets.scroll_area("lesson", box, height(player, box.width), [&](const Box& content) {
    Box rest = inset(content, 20, 12);
    widgets.paragraph(rest, player.lesson()->summary, prose_font, widgets.theme().ink);
  });
}

bool LessonPanel::take_click(player::Player& /*player*/) { return false; }

}  // namespace stridescope::ui
