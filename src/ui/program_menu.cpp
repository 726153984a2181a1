#include "ui/program_menu.hpp"

#include <utility>

#include "player/lines.hpp"
#include "ui/menu.hpp"

namespace stridescope::ui {
namespace {

// The items of the menu, and the program that each opens.
struct ProgramList {
  std::vector<MenuItem> items;
  std::vector<std::string_view> sources;

  void add_drafts(std::span<const std::string> drafts, std::string_view heading, const player::Player& player) {
    const std::string current = player.shareable_source();
    for (const std::string& draft : drafts) {
      const auto lines = std::ssize(player::lines_of(player::trimmed(draft)));
      items.push_back({.label = std::string(player::telling_line(draft).substr(0, 200)),
                       .detail = text::say_count(lines, "{} line", "{} lines"),
                       .heading = std::string(std::exchange(heading, {})),
                       .font = {Face::Mono, 13.5F},
                       .is_current = draft == current});
      sources.emplace_back(draft);
    }
  }

  void add_lessons(const player::Player& player, bool has_summaries) {
    for (const player::Lesson& lesson : player::lessons()) {
      items.push_back({.label = player::title_of(lesson),
                       .detail = has_summaries ? player::in_users_language(lesson, lesson.summary) : "",
                       .heading = &lesson == &player::lessons().front() ? text::say("LESSONS") : "",
                       .is_current = player.lesson() != nullptr && player.lesson()->id == lesson.id});
      sources.emplace_back(lesson.text);
    }
  }
};

}  // namespace

void draw_program_menu(Widgets& widgets, const Box& button, player::Player& player) {
  const bool is_narrow = is_phone();
  constexpr size_t drafts_on_top = 2;
  const Font font = {Face::Medium, is_narrow ? 13.0F : 14.0F};
  const bool was_clicked = widgets.menu_button("programs", button, player.title(), font, text::say("Program"));
  if (!is_menu_open("programs", was_clicked)) return;

  const std::span<const std::string> drafts = player.drafts().sources();
  const size_t recent = std::min(drafts.size(), drafts_on_top);
  ProgramList list = {.items = {{.label = text::say("New program")}}, .sources = {""}};
  list.add_drafts(drafts.first(recent), text::say("YOUR CODE"), player);
  list.add_lessons(player, !is_narrow);
  list.add_drafts(drafts.subspan(recent), text::say("YOUR EARLIER CODE"), player);
  if (const auto chosen = menu(widgets, "programs", button, is_narrow ? 320 : 460, list.items)) {
    player.open(list.sources[*chosen]);
  }
}

}  // namespace stridescope::ui
