#include "ui/transport.hpp"

#include <fmt/format.h>

#include <array>

#include "ui/menu.hpp"
#include "ui/tracks.hpp"

namespace stridescope::ui {
namespace {

using player::Playhead;

void draw_play_buttons(Widgets& widgets, Box box, Playhead& playhead) {
  constexpr float gap = 5;
  const float width = (box.width - 2 * gap) / 3;
  if (widgets.icon_button("previous", cut_left(box, width), Icon::Left)) playhead.previous_beat();
  widgets.tip("Previous beat (←)");
  if (widgets.icon_button("next", cut_right(box, width), Icon::Right)) playhead.next_beat();
  widgets.tip("Next beat (→)");
  const Icon icon = playhead.is_playing() ? Icon::Pause : Icon::Play;
  if (widgets.icon_button("play", inset(box, gap, 0), icon, Emphasis::Strong)) playhead.toggle();
  widgets.tip(playhead.is_playing() ? "Pause (Space)" : "Play (Space)");
}

void draw_speed_menu(Widgets& widgets, const Box& box, Playhead& playhead) {
  constexpr std::array speeds = {0.25F, 0.5F, 1.0F, 1.5F, 2.0F, 4.0F};
  const auto label = [](float speed) { return fmt::format("{}×", speed); };
  if (!is_menu_open("speed", widgets.button("speed", box, label(playhead.speed())))) return;
  std::vector<MenuItem> items;
  items.reserve(speeds.size());
  for (const float speed : speeds) items.push_back({.label = label(speed), .is_current = speed == playhead.speed()});
  if (const auto chosen = menu(widgets, "speed", box, 104, items)) playhead.set_speed(speeds.at(*chosen));
}

void draw_loop_button(Widgets& widgets, Box& row, Playhead& playhead, bool is_narrow) {
  if (!playhead.timeline().can_fold(playhead.index())) return;
  const bool is_folded = playhead.timeline().is_folded(playhead.index());
  const std::string label = fmt::format("{}{}", is_folded ? "Open" : "Fold", is_narrow ? "" : " loop");
  if (widgets.button("loop", cut_right(row, is_narrow ? 52 : 88), label)) playhead.toggle_loop();
  cut_right(row, 6);
}

void draw_unrecorded_count(const Widgets& widgets, Box& row, int64_t count, bool is_narrow) {
  if (count == 0) return;
  const std::string label = is_narrow ? "rest not recorded" : fmt::format("{} more ran, not recorded", count);
  const Box box = cut_right(row, text::width_of(label, small_font) + 20);
  widgets.painter().fill(box, widgets.theme().caution_wash, box.height / 2);
  widgets.painter().centered_text(box, label, small_font, widgets.theme().caution);
  cut_right(row, 6);
}

}  // namespace

void Transport::draw(Widgets& widgets, const Box& box, player::Player& player) {
  Playhead& playhead = player.playhead();
  if (playhead.is_empty()) return;
  const bool is_narrow = box.width < 560;
  const bool is_low = box.height < 110;
  const float buttons_width = is_narrow ? 112 : 134;
  const float gap = is_narrow ? 10 : 26;
  Box rest = inset(box, is_narrow ? 10 : 28, is_low ? 13 : 18);

  Box steps = cut_top(rest, 26);
  if (!is_narrow) {
    const std::string count = fmt::format("Step {} of {}", playhead.index() + 1, playhead.step_count());
    widgets.painter().centered_text(cut_left(steps, buttons_width), count, small_font, widgets.theme().muted);
    cut_left(steps, gap);
  }
  draw_unrecorded_count(widgets, steps, player.shown().unrecorded_steps, box.width < 800);
  draw_loop_button(widgets, steps, playhead, is_narrow);
  draw_step_track(widgets, steps, playhead, first_step_shown_);

  cut_top(rest, is_low ? 10 : 14);
  Box beats = cut_top(rest, 34);
  draw_play_buttons(widgets, cut_left(beats, buttons_width), playhead);
  draw_speed_menu(widgets, cut_right(beats, is_narrow ? 48 : 58), playhead);
  cut_left(beats, gap);
  cut_right(beats, is_narrow ? 10 : 18);
  draw_beat_track(widgets, {beats.x, beats.y + 5, beats.width, 8}, playhead);
  draw_program_track(widgets, box, playhead);
}

void handle_transport_keys(Playhead& playhead) {
  if (ImGui::GetIO().KeyMods != ImGuiMod_None) return;
  if (ImGui::IsKeyPressed(ImGuiKey_Space, false)) playhead.toggle();
  if (ImGui::IsKeyPressed(ImGuiKey_LeftArrow)) playhead.previous_beat();
  if (ImGui::IsKeyPressed(ImGuiKey_RightArrow)) playhead.next_beat();
  if (ImGui::IsKeyPressed(ImGuiKey_Home)) playhead.seek(0, 0);
  if (ImGui::IsKeyPressed(ImGuiKey_End)) playhead.seek(playhead.step_count(), 1);
}

}  // namespace stridescope::ui
