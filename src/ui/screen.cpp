#include "ui/screen.hpp"

#include <algorithm>

#include "player/tensor_table.hpp"
#include "ui/caption.hpp"
#include "ui/controls_panel.hpp"
#include "ui/fixes_panel.hpp"
#include "ui/tensors_panel.hpp"
#include "ui/top_bar.hpp"

namespace stridescope::ui {

ScreenLayout Screen::current_layout() {
  const scene::Size size = {ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y};
  if (side_.tab == Tab::Controls && player_.controls().empty()) side_.tab = Tab::Code;
  side_.controls_height = controls_height(player_.controls(), lay_out(size, side_).side.width);
  side_.code_lines = static_cast<size_t>(std::count(player_.source().begin(), player_.source().end(), '\n')) + 1;
  // The most of any step, so that the panels keep their sizes while the program plays.
  side_.tensor_rows = player::most_live_tensors(player_.playhead().timeline().steps());
  side_.fixes_height = fixes_height(player_);
  side_.offers_height = OffersPanel::height(player_);
  return lay_out(size, side_);
}

void Screen::draw(Host& host) {
  widgets_.begin_frame();
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({ImGui::GetIO().DisplaySize.x + 1, ImGui::GetIO().DisplaySize.y + 1});
  ImGui::Begin("screen", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoNav);

  widgets_.painter().fill({0, 0, ImGui::GetWindowWidth(), ImGui::GetWindowHeight()}, widgets_.theme().paper);
  if (!host.is_typing() && !ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup)) {
    stage_.handle_keys();
    handle_transport_keys(player_.playhead());
  }
  const ScreenLayout layout = current_layout();
  stage_.draw(widgets_, layout.stage, player_);
  draw_caption(widgets_, layout.caption, player::caption_of(player_));
  draw_side(layout, host);
  transport_.draw(widgets_, layout.transport, player_);
  draw_top_bar(widgets_, layout.top_bar, player_, host);
  ImGui::End();
}

void Screen::draw_side(const ScreenLayout& layout, Host& host) {
  const bool has_tabs = is_shown(layout.tabs);
  // What is left of a section below its heading. A tab is heading enough.
  const auto body_of = [&](Box section, std::string_view heading) {
    if (has_tabs) return inset(section, 0, 4);
    widgets_.rule_above(section);
    const Box row = inset(cut_top(section, section_heading_height), 20, 0).moved({0, 3});
    widgets_.label(row, heading, heading_font, widgets_.theme().muted);
    return section;
  };
  // The host's text must leave the divider free.
  const auto clear_of_divider = [&](Box box) {
    cut_right(box, layout.is_stacked ? 0 : 1);
    return box;
  };

  widgets_.painter().fill(layout.side, widgets_.theme().panel);
  if (has_tabs) draw_tabs(layout.tabs);
  if (is_shown(layout.editor)) host.show_editor(widgets_, clear_of_divider(layout.editor), layout.code_size);
  if (is_shown(layout.fixes)) draw_fixes(widgets_, body_of(layout.fixes, "FIX IT"), player_);
  if (is_shown(layout.controls)) draw_controls(widgets_, body_of(layout.controls, "TRY IT"), player_);
  const bool has_switcher = is_shown(layout.switcher);
  if (has_switcher) draw_switcher(layout.switcher);
  if (is_shown(layout.tensors)) {
    if (!has_tabs && !has_switcher) widgets_.rule_above(layout.tensors);
    draw_tensors(widgets_, layout.tensors, player_.playhead());
  }
  if (is_shown(layout.output)) {
    host.show_output(widgets_, clear_of_divider(has_switcher ? layout.output : body_of(layout.output, "OUTPUT")));
  }
  offers_.draw(widgets_, layout.offers, player_, host);
  if (layout.is_stacked) {
    widgets_.rule_above(layout.side);
  } else {
    draw_divider(layout.side);
  }
}

void Screen::draw_tabs(const Box& box) {
  const scene::Theme& theme = widgets_.theme();
  widgets_.rule_above({box.x, box.bottom() - 1, box.width, 1});
  std::vector<std::pair<Tab, std::string>> tabs = {
      {Tab::Code, "Code"}, {Tab::Tensors, "Tensors"}, {Tab::Output, "Output"}};
  if (!player_.controls().empty()) tabs.insert(tabs.begin() + 1, {Tab::Controls, "Try it"});
  Box rest = box;
  for (const auto& [tab, label] : tabs) {
    Box place = cut_left(rest, box.width / static_cast<float>(tabs.size()));
    if (widgets_.press("tab " + label, place).was_clicked) side_.tab = tab;
    Color color = tab == side_.tab ? theme.accent : theme.muted;
    if (tab == Tab::Output && player_.latest().stop) color = theme.danger;
    widgets_.painter().centered_text(place, label, button_font, color);
    if (tab == side_.tab) widgets_.painter().fill(inset(cut_bottom(place, 2), 12, 0), color);
  }
}

void Screen::draw_switcher(const Box& box) {
  const scene::Theme& theme = widgets_.theme();
  widgets_.rule_above(box);
  Box rest = inset(box, 10, 0);
  for (const Tab tab : {Tab::Output, Tab::Tensors}) {
    const std::string heading = tab == Tab::Output ? "OUTPUT" : "TENSORS";
    const Box place = cut_left(rest, text::width_of(heading, heading_font) + 20);
    const Press state = widgets_.press("tab " + heading, place);
    if (state.was_clicked) side_.tab = tab;
    const bool is_current = (side_.tab == Tab::Tensors) == (tab == Tab::Tensors);
    if (is_current) widgets_.painter().fill({place.x + 10, place.y, place.width - 20, 2}, theme.accent);
    const Color color = is_current || state.is_hovered ? theme.accent : theme.muted;
    const bool hides_error = tab == Tab::Output && !is_current && player_.latest().stop;
    widgets_.painter().centered_text(place.moved({0, 2}), heading, heading_font, hides_error ? theme.danger : color);
  }
}

void Screen::draw_divider(const Box& side) {
  const Press state = widgets_.press("divider", {side.right() - 1, side.y, 7, side.height}, ImGuiMouseCursor_ResizeEW);
  if (state.is_held && ImGui::IsMousePosValid()) side_.width = pointer().x;
  const bool is_lit = state.is_hovered || state.is_held;
  widgets_.painter().fill({side.right() - 1, side.y, is_lit ? 3.0F : 1.0F, side.height},
                          is_lit ? widgets_.theme().accent : widgets_.theme().rule);
}

}  // namespace stridescope::ui
