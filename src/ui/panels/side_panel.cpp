#include "ui/panels/side_panel.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/panels/controls_panel.hpp"
#include "ui/panels/fixes_panel.hpp"
#include "ui/panels/sizes_panel.hpp"
#include "ui/panels/tensors_panel.hpp"

namespace stridescope::ui {
namespace {

constexpr std::array tab_labels = {text::phrase("Lesson"),  text::phrase("Try it"),  text::phrase("Code"),
                                   text::phrase("Outline"), text::phrase("Tensors"), text::phrase("Output")};

std::string_view english_label(Tab tab) { return tab_labels.at(static_cast<size_t>(tab)); }

}  // namespace

std::vector<Tab> SidePanel::tabs(Mode mode) const {
  std::vector<Tab> shown;
  if (needs_.lesson_height > 0) shown.push_back(Tab::Lesson);
  if (!player_.controls().empty()) shown.push_back(Tab::Controls);
  shown.push_back(Tab::Code);
  if (needs_.tree_height > 0) shown.push_back(Tab::Outline);
  if (mode != Mode::Presenting || shown.size() < 3) shown.push_back(Tab::Tensors);
  shown.push_back(Tab::Output);
  return shown;
}

const SideNeeds& SidePanel::measure(float width, Mode mode) {
  needs_.lesson_height = lesson_.height(player_, width);
  needs_.controls_height = controls_height(player_.controls(), width);
  needs_.code_lines = static_cast<size_t>(std::count(player_.source().begin(), player_.source().end(), '\n')) + 1;
  // The most of any step, so that the panels keep their sizes while the program plays.
  needs_.tensor_rows = player_.playhead().timeline().most_live_tensors();
  constexpr size_t most_rows_in_sight = 10;
  if (!player_.playhead().is_empty() && needs_.tensor_rows < most_rows_in_sight)
    needs_.tensor_rows += further_tensor_lines(player_.playhead().timeline().steps().back(), width);
  needs_.fixes_height = fixes_height(player_);
  needs_.offers_height = OffersPanel::height(player_);
  needs_.tree_height = TreePanel::height(guide_.wanted_rows());
  needs_.sizes_height = sizes_height(guide_.named_sizes(), width);
  // Someone who opens a checkpoint has come for its tensors.
  const bool has_listing = player_.read_opened_file() && guide_.listing() != nullptr;
  if (!std::exchange(had_listing_, has_listing) && has_listing && widgets_.focus().role() != Role::Field) {
    needs_.tab = Tab::Outline;
  }

  // A lesson that was opened shows its prose first. One that was arrived at by typing leaves the editor in place.
  const bool was_opened = std::exchange(document_, player_.document().number()) != player_.document().number();
  const bool is_new_lesson = std::exchange(lesson_before_, player_.lesson()) != player_.lesson();
  const bool shows_prose = was_opened || (is_new_lesson && widgets_.focus().role() != Role::Field);
  if (was_opened) follow_clicker();
  if (shows_prose && mode == Mode::Normal && player_.lesson() != nullptr) needs_.tab = Tab::Lesson;
  const std::vector<Tab> shown = tabs(mode);
  if (std::find(shown.begin(), shown.end(), needs_.tab) == shown.end()) needs_.tab = Tab::Code;
  return needs_;
}

void SidePanel::show(Tab tab) {
  needs_.tab = tab;
  needs_.is_hidden = false;
}

void SidePanel::follow_clicker() {
  if (player_.question() != nullptr) {
    if (!before_questions_) before_questions_ = needs_;
    show(Tab::Lesson);
  } else if (const std::optional<SideNeeds> before = std::exchange(before_questions_, std::nullopt)) {
    needs_.tab = before->tab;
    needs_.is_hidden = before->is_hidden;
  }
}

// What is left of a section below its heading. A tab is heading enough.
Box SidePanel::body_of(const ScreenLayout& layout, Box section, const std::string& heading) {
  if (section.y > layout.side.y && section.y != layout.tabs.bottom()) widgets_.rule_above(section);
  if (is_shown(layout.tabs)) {
    cut_top(section, 6);
    return section;
  }
  const Box row = inset(cut_top(section, section_heading_height), 20, 0).moved({0, 3});
  widgets_.label(row, heading, heading_font, widgets_.theme().muted);
  widgets_.read_out(row, heading, Role::Heading);
  return section;
}

void SidePanel::draw(const ScreenLayout& layout, Mode mode, Host& host) {
  if (!is_shown(layout.side)) return;
  const bool has_tabs = is_shown(layout.tabs);
  const bool has_switcher = is_shown(layout.switcher);
  // The host's text must leave the divider free.
  const auto clear_of_divider = [&](Box box) {
    cut_right(box, layout.is_stacked ? 0 : 1);
    return box;
  };

  widgets_.painter().fill(layout.side, widgets_.theme().panel);
  if (has_tabs) layout.tabs.width < layout.side.width ? draw_tab_column(layout.tabs, mode) : draw_tab_row(layout, mode);
  if (is_shown(layout.lesson)) {
    if (!has_tabs) widgets_.painter().fill(layout.lesson, widgets_.theme().paper);
    lesson_.draw(widgets_, host, layout.lesson, player_);
    if (!has_tabs) widgets_.rule_above(layout.editor.moved({0, -1}));
  }
  if (is_shown(layout.tree)) {
    tree_.draw(widgets_, clear_of_divider(layout.tree), guide_, host, !has_tabs);
    if (!has_tabs) widgets_.rule_above(layout.editor.moved({0, -1}));
  }
  if (is_shown(layout.editor)) {
    host.show_editor(widgets_, clear_of_divider(layout.editor), layout.code_size, guide_.line_axes());
  }
  if (is_shown(layout.fixes)) draw_fixes(widgets_, body_of(layout, layout.fixes, text::say("FIX IT")), player_);
  if (is_shown(layout.controls))
    draw_controls(widgets_, body_of(layout, layout.controls, text::say("TRY IT")), player_);
  if (is_shown(layout.sizes)) {
    widgets_.rule_above(layout.sizes);
    draw_sizes(widgets_, layout.sizes, guide_.named_sizes());
  }
  if (has_switcher) draw_switcher(layout.switcher);
  if (is_shown(layout.tensors)) {
    if (!has_tabs && !has_switcher) widgets_.rule_above(layout.tensors);
    draw_tensors(widgets_, layout.tensors, player_.playhead());
  }
  if (is_shown(layout.output)) {
    const Box body = has_switcher ? layout.output : body_of(layout, layout.output, text::say("OUTPUT"));
    host.show_output(widgets_, clear_of_divider(body));
  }
  offers_.draw(widgets_, layout.offers, player_, host);
  const bool is_above_stage = layout.side.bottom() <= layout.stage.y;
  if (layout.is_stacked || is_above_stage) {
    widgets_.rule_above(layout.side.moved({0, is_above_stage ? layout.side.height : 0}));
  } else if (mode == Mode::Embedded) {
    widgets_.painter().fill({layout.side.x, layout.side.y, 1, layout.side.height}, widgets_.theme().rule);
  } else {
    draw_divider(layout);
  }
}

Press SidePanel::draw_tab(Tab tab, Box place, Font font, bool is_in_column) {
  const scene::Theme& theme = widgets_.theme();
  const std::string label = text::say(english_label(tab));
  const bool is_current = tab == needs_.tab;
  const Press state = widgets_.press(fmt::format("tab {}", english_label(tab)), place,
                                     {.role = Role::Option, .label = label, .is_on = is_current});
  if (state.was_clicked) needs_.tab = tab;
  Color color = is_current || state.is_hovered ? theme.accent : theme.muted;
  if (tab == Tab::Output && player_.latest().stop) color = theme.danger;
  if (is_in_column) {
    widgets_.label(inset(place, 10, 0).moved({4, 0}), label, font, color);
  } else {
    widgets_.painter().centered_text(place, text::elided(label, font, place.width - 2), font, color);
  }
  if (is_current)
    widgets_.painter().fill(is_in_column ? cut_right(place, 2) : inset(cut_bottom(place, 2), 5, 0), color);
  return state;
}

void SidePanel::draw_tab_column(Box box, Mode mode) {
  widgets_.painter().fill({box.right() - 1, box.y, 1, box.height}, widgets_.theme().rule);
  const std::vector<Tab> shown = tabs(mode);
  const float height = box.height / static_cast<float>(shown.size());
  for (const Tab tab : shown) draw_tab(tab, cut_top(box, height), {Face::Medium, 13}, true);
}

// Below the stage, the row is also a handle that makes the panel higher or lower.
void SidePanel::draw_tab_row(const ScreenLayout& layout, Mode mode) {
  const scene::Theme& theme = widgets_.theme();
  const Box& box = layout.tabs;
  widgets_.rule_above({box.x, box.bottom() - 1, box.width, 1});
  if (layout.is_stacked) widgets_.painter().fill({box.center().x - 16, box.y + 4, 32, 3}, theme.outline, 1.5F);
  const std::vector<Tab> shown = tabs(mode);
  float words = 0;
  for (const Tab tab : shown) words += text::width_of(text::say(english_label(tab)), button_font);
  const auto count = static_cast<float>(shown.size());
  const float squeeze = std::min((box.width - 10 * count) / words, 1.0F);
  const Font font = {button_font.face, std::max(button_font.size * squeeze, 12.0F)};
  Box rest = box;
  for (const Tab tab : shown) {
    const float width =
        text::width_of(text::say(english_label(tab)), button_font) * squeeze + (box.width - words * squeeze) / count;
    const Press state = draw_tab(tab, cut_left(rest, width), font, false);
    if (state.was_clicked && layout.side.height < 120) needs_.height.reset();
    if (state.is_held && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 12) && ImGui::IsMousePosValid()) {
      needs_.height = screen_size().height - pointer().y + box.height / 2;
    }
  }
}

void SidePanel::draw_switcher(const Box& box) {
  const scene::Theme& theme = widgets_.theme();
  widgets_.rule_above(box);
  Box rest = inset(box, 10, 0);
  for (const Tab tab : {Tab::Output, Tab::Tensors}) {
    const bool is_output = tab == Tab::Output;
    const std::string heading = is_output ? text::say("OUTPUT") : text::say("TENSORS");
    const bool is_current = (needs_.tab == Tab::Tensors) != is_output;
    const Box place = cut_left(rest, text::width_of(heading, heading_font) + 20);
    const Press state = widgets_.press(is_output ? "tab OUTPUT" : "tab TENSORS", place,
                                       {.role = Role::Option, .label = heading, .is_on = is_current});
    if (state.was_clicked) needs_.tab = tab;
    if (is_current) widgets_.painter().fill({place.x + 10, place.y, place.width - 20, 2}, theme.accent);
    const Color color = is_current || state.is_hovered ? theme.accent : theme.muted;
    const bool hides_error = is_output && !is_current && player_.latest().stop;
    widgets_.painter().centered_text(place.moved({0, 2}), heading, heading_font, hides_error ? theme.danger : color);
  }
}

void SidePanel::draw_divider(const ScreenLayout& layout) {
  constexpr float nudge_width = 24;
  constexpr float knob_room = 6;
  const Box& side = layout.side;
  // It ends above the timeline, whose knob starts where the two meet.
  const Box grip = {side.right() - 1, side.y, 7, std::min(side.bottom(), layout.transport.y - knob_room) - side.y};
  const Meaning meaning = {.role = Role::Slider,
                           .label = text::say("Width of the side panel"),
                           .now = side.width,
                           .max = std::round(screen_size().width)};
  const Press state = widgets_.press("divider", grip, meaning, ImGuiMouseCursor_ResizeEW);
  if (state.is_held && ImGui::IsMousePosValid()) needs_.width = pointer().x;
  if (state.nudge != 0) needs_.width = side.width + nudge_width * static_cast<float>(state.nudge);
  const bool is_lit = state.is_hovered || state.is_held;
  const float top = std::min(side.y, layout.stage.y);
  widgets_.painter().fill({side.right() - 1, top, is_lit ? 3.0F : 1.0F, side.bottom() - top},
                          is_lit ? widgets_.theme().accent : widgets_.theme().rule);
}

}  // namespace stridescope::ui
