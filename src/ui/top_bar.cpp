#include "ui/top_bar.hpp"

#include <fmt/format.h>

#include <cmath>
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
    for (const std::string& draft : drafts) {
      const auto lines = player::lines_of(player::trimmed(draft)).size();
      items.push_back({.label = std::string(player::telling_line(draft).substr(0, 200)),
                       .detail = fmt::format("{} line{}", lines, lines == 1 ? "" : "s"),
                       .heading = std::string(std::exchange(heading, {})),
                       .font = {Face::Mono, 13.5F},
                       .is_current = draft == player.source()});
      sources.emplace_back(draft);
    }
  }

  void add_lessons(const player::Player& player, bool has_summaries) {
    for (const player::Lesson& lesson : player::lessons()) {
      items.push_back({.label = lesson.title,
                       .detail = has_summaries ? lesson.summary : "",
                       .heading = &lesson == &player::lessons().front() ? "EXAMPLES" : "",
                       .is_current = &lesson == player.lesson()});
      sources.emplace_back(lesson.source);
    }
  }
};

void draw_program_menu(Widgets& widgets, const Box& button, player::Player& player, bool is_narrow) {
  constexpr size_t drafts_on_top = 2;
  const Font font = {Face::Medium, is_narrow ? 13.0F : 14.0F};
  if (!is_menu_open("programs", widgets.menu_button("programs", button, player.title(), font))) return;

  const std::span<const std::string> drafts = player.drafts().sources();
  const size_t recent = std::min(drafts.size(), drafts_on_top);
  ProgramList list = {.items = {{.label = "New program"}}, .sources = {""}};
  list.add_drafts(drafts.first(recent), "YOUR CODE", player);
  list.add_lessons(player, !is_narrow);
  list.add_drafts(drafts.subspan(recent), "YOUR EARLIER CODE", player);
  if (const auto chosen = menu(widgets, "programs", button, is_narrow ? 320 : 460, list.items)) {
    player.open(list.sources[*chosen]);
  }
}

}  // namespace

void draw_top_bar(Widgets& widgets, const Box& box, player::Player& player, Host& host) {
  const bool is_narrow = box.width < 620;
  widgets.rule_above({box.x, box.bottom() - 1, box.width, 1});
  Box rest = band(inset(box, is_narrow ? 10 : 20, 0), 32);

  const Font name_font = {Face::SemiBold, is_narrow ? 15.0F : 19.5F};
  const float name_width = widgets.painter().text(middle_left(rest), "Stridescope", name_font, widgets.theme().ink);
  cut_left(rest, std::round(name_width) + (is_narrow ? 8 : 28));

  const Box open = cut_right(rest, is_narrow ? 54 : 72);
  cut_right(rest, 6);
  draw_program_menu(widgets, cut_left(rest, 330), player, is_narrow);
  host.offer_files(widgets, open, widgets.button("open", open, "Open"));
}

}  // namespace stridescope::ui
