#include "ui/bars/top_bar.hpp"

#include <algorithm>
#include <cmath>

#include "ui/bars/program_menu.hpp"
#include "ui/bars/settings_menu.hpp"

namespace stridescope::ui {
namespace {

constexpr float least_title_width = 190;
constexpr float most_title_width = 340;

std::string language_name() { return std::string(text::name_of(text::current_language())); }

float language_button_width() { return button_width(language_name()) + 14; }

void draw_logo(const Widgets& widgets, Point center) {
  constexpr float side = 9;
  int64_t tint = 0;
  for (const float y : {-side - 1, 1.0F}) {
    for (const float x : {-side - 1, 1.0F}) {
      widgets.painter().fill({center.x + x, center.y + y, side, side}, widgets.theme().tint(tint++).edge, 2);
    }
  }
}

}  // namespace

TopBar::TopBar(Widgets& widgets, const Box& box, player::Player& player, player::Settings& settings)
    : widgets_(widgets),
      player_(player),
      settings_(settings),
      rest_(band(inset(box, box.width < 900 ? 10 : 20, 0), is_phone() ? 40 : 32)),
      gap_(box.width < 900 ? 6 : 8) {
  widgets.rule_above({box.x, box.bottom() - 1, box.width, 1});
}

Box TopBar::next_place(float width) {
  const Box place = cut_left(rest_, width);
  cut_left(rest_, gap_);
  return place;
}

void TopBar::draw_name() {
  if (rest_.width < 290) return;
  draw_logo(widgets_, next_place(22).center());
  if (rest_.width < 680) return;
  constexpr Font font = {Face::SemiBold, 19};
  next_place(std::round(widgets_.painter().text(middle_left(rest_), "Stridescope", font, widgets_.theme().ink)) + 14);
}

void TopBar::command_button(const std::string& name, const std::string& label, Command command, Emphasis emphasis) {
  if (widgets_.button(name, next_place(button_width(label)), label, emphasis)) command_ = command;
}

void TopBar::command_icon(const std::string& name, Icon icon, const std::string& spoken, Command command) {
  if (widgets_.icon_button(name, next_place(rest_.height + 2), icon, spoken)) command_ = command;
}

bool TopBar::is_icon_menu_open(const std::string& name, const Box& button, Icon icon, const std::string& spoken) {
  const Press state = widgets_.press(name, button, {.role = Role::MenuButton, .label = spoken});
  widgets_.draw_plate(button, state, Emphasis::Plain);
  widgets_.icon(icon, button.center(), widgets_.theme().ink);
  widgets_.tip(spoken);
  return is_menu_open(name, state.was_clicked);
}

void TopBar::draw_programs(const Box& button) {
  if (const Command chosen = draw_program_menu(widgets_, button, player_); chosen != Command::None) command_ = chosen;
}

void TopBar::draw_language_menu() {
  const Box button = next_place(language_button_width());
  const bool was_clicked =
      widgets_.menu_button("language", button, language_name(), button_font, text::say("Language"));
  if (!is_menu_open("language", was_clicked)) return;
  SettingsMenu menu(settings_);
  menu.add_languages();
  menu.draw(widgets_, "language", button);
}

void TopBar::draw_settings_menu(bool has_languages) {
  const Box button = next_place(rest_.height + 2);
  if (!is_icon_menu_open("settings", button, Icon::Settings, text::say("Settings"))) return;
  SettingsMenu menu(settings_);
  menu.add_looks();
  if (has_languages) menu.add_languages();
  menu.draw(widgets_, "settings", button);
}

Box TopBar::draw_overflow_menu(bool has_present) {
  const Box button = next_place(rest_.height + 2);
  if (!is_icon_menu_open("more", button, Icon::More, text::say("More"))) return button;
  SettingsMenu menu(settings_);
  menu.add_command("open", text::say("Open"), Command::Open);
  menu.add_command("share", text::say("Share"), Command::Share);
  menu.add_command("export", text::say("Export"), Command::Export);
  if (has_present) menu.add_command("present", text::say("Present"), Command::TogglePresenting);
  menu.add_command("keys", text::say("Keys"), Command::Keys);
  menu.add_languages();
  menu.add_looks();
  command_ = menu.draw(widgets_, "more", button);
  return button;
}

Command TopBar::draw(Host& host, bool wants_file) {
  draw_name();
  command_button("lessons", text::say("Lessons"), Command::Lessons);

  const std::string open = text::say("Open");
  const std::string share = text::say("Share");
  const std::string to_file = text::say("Export");
  const std::string present = text::say("Present");
  const float icon = rest_.height + 2 + gap_;
  const float present_width = button_width(present) + gap_;
  const float room = rest_.width - least_title_width;
  const float all =
      button_width(open) + button_width(share) + button_width(to_file) + 3 * gap_ + 2 * icon + present_width;
  const bool has_all = all <= room;
  const bool has_language = all + language_button_width() + gap_ <= room;
  const bool has_present = icon + present_width <= room;
  float right = has_all ? all : icon + (has_present ? present_width : 0);
  if (has_language) right += language_button_width() + gap_;
  Box title = next_place(rest_.width - right);
  draw_programs(cut_left(title, most_title_width));

  if (has_all) {
    const Box button = next_place(button_width(open));
    host.offer_files(widgets_, button, widgets_.button("open", button, open) || wants_file);
    command_button("share", share, Command::Share);
    command_button("export", to_file, Command::Export);
    if (has_language) draw_language_menu();
    draw_settings_menu(!has_language);
    command_icon("keys", Icon::Help, text::say("Keys"), Command::Keys);
  } else {
    const Box button = draw_overflow_menu(!has_present);
    host.offer_files(widgets_, button, command_ == Command::Open || wants_file);
  }
  if (has_present) command_button("present", present, Command::TogglePresenting, Emphasis::Strong);
  return command_;
}

Command TopBar::draw_for_presenting(bool shows_side) {
  const std::string side = shows_side ? text::say("Hide code") : text::say("Show code");
  const float icon = rest_.height + 2 + gap_;
  const bool is_roomy = rest_.width >= 600;
  if (is_roomy) {
    command_button("lessons", text::say("Lessons"), Command::Lessons);
    command_icon("previous lesson", Icon::Left, text::say("Previous lesson"), Command::PreviousLesson);
  }
  Box middle = next_place(rest_.width - (is_roomy ? button_width(side) + gap_ + 3 * icon : 3 * icon));
  draw_programs(cut_left(middle, std::min(middle.width - icon, most_title_width)));
  cut_left(middle, gap_);
  if (widgets_.icon_button("next lesson", cut_left(middle, icon - gap_), Icon::Right, text::say("Next lesson"))) {
    command_ = Command::NextLesson;
  }
  if (is_roomy) {
    command_button("code", side, Command::ToggleSide);
  } else {
    command_icon("code", Icon::Panel, side, Command::ToggleSide);
  }
  draw_settings_menu(true);
  if (is_roomy) command_icon("keys", Icon::Help, text::say("Keys"), Command::Keys);
  command_icon("leave", Icon::Close, text::say("Stop presenting (Escape)"), Command::TogglePresenting);
  return command_;
}

}  // namespace stridescope::ui
