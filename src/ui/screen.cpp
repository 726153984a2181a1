#include "ui/screen.hpp"

#include <algorithm>
#include <array>

#include "ui/bars/embed_button.hpp"
#include "ui/bars/notice_bar.hpp"
#include "ui/bars/top_bar.hpp"
#include "ui/stage/caption.hpp"

namespace stridescope::ui {
namespace {

Command command_of_keys() {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.InputQueueCharacters.contains('?')) return Command::Keys;
  if (io.KeyCtrl || io.KeyAlt || io.KeySuper) return Command::None;
  if (ImGui::IsKeyPressed(ImGuiKey_P, false)) return Command::TogglePresenting;
  if (ImGui::IsKeyPressed(ImGuiKey_C, false)) return Command::ToggleSide;
  if (ImGui::IsKeyPressed(ImGuiKey_L, false)) return Command::Lessons;
  if (ImGui::IsKeyPressed(ImGuiKey_N, false)) return io.KeyShift ? Command::PreviousLesson : Command::NextLesson;
  return Command::None;
}

std::optional<player::Guide::Stride> stride_of_keys() {
  if (ImGui::GetIO().KeyMods != ImGuiMod_None) return std::nullopt;
  if (ImGui::IsKeyPressed(ImGuiKey_O)) return player::Guide::Stride::Over;
  if (ImGui::IsKeyPressed(ImGuiKey_I)) return player::Guide::Stride::Into;
  if (ImGui::IsKeyPressed(ImGuiKey_U)) return player::Guide::Stride::Out;
  return std::nullopt;
}

bool has_user_acted() {
  constexpr std::array keys = {ImGuiKey_Space,    ImGuiKey_LeftArrow, ImGuiKey_RightArrow, ImGuiKey_PageUp,
                               ImGuiKey_PageDown, ImGuiKey_Home,      ImGuiKey_End,        ImGuiKey_Escape};
  const auto is_pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(key, false); };
  return ImGui::IsMouseClicked(ImGuiMouseButton_Left) || std::any_of(keys.begin(), keys.end(), is_pressed);
}

}  // namespace

void Screen::set_mode(Mode mode) {
  if (mode == Mode::Presenting && mode_ != mode) side_.show(Tab::Code);
  mode_ = mode;
  player_.set_presenting(mode == Mode::Presenting);
}

void Screen::draw(Host& host) {
  widgets_.set_theme(settings_.theme());
  widgets_.begin_frame();
  const scene::Size size = screen_size();
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({size.width + 1, size.height + 1});
  ImGui::Begin("screen", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoNav);
  widgets_.painter().fill({0, 0, ImGui::GetWindowWidth(), ImGui::GetWindowHeight()}, widgets_.theme().paper);

  if (has_user_acted() || !widgets_.focus().activated().empty()) player_.set_alert("");

  // A command may change the mode, and with it the size of a unit, so this frame keeps the one it began with.
  const Mode mode = mode_;
  const float side_width = lay_out(size, mode, side_.needs()).side.width;
  const ScreenLayout layout = lay_out(size, mode, side_.measure(side_width > 0 ? side_width : size.width, mode));
  if (widgets_.focus().top_layer() == Layer::Screen) host.begin_frame();
  draw_top_bar(layout.top_bar, host);
  if (widgets_.focus().top_layer() == Layer::Screen) handle_keys(host);
  side_.draw(layout, mode, host);
  Box stage = layout.stage;
  obey(draw_notice_bar(widgets_, stage, player_, host));
  if (mode == Mode::Normal) {
    const Command way_in = start_bar_.draw(widgets_, stage, player_);
    wants_file_ = way_in == Command::Open;
    obey(way_in);
    if (way_in == Command::NewProgram) host.paste_clipboard();
  }
  draw_breadcrumb(stage);
  stage_.draw(widgets_, stage, player_);
  draw_caption(widgets_, layout.caption, player::caption_of(player_));
  draw_transport(layout.transport, host);
  ImGui::End();

  gallery_.draw(widgets_, player_, host);
  share_dialog_.draw(widgets_, player_, host);
  export_dialog_.draw(widgets_, player_, host, stage_);
  keys_dialog_.draw(widgets_);
  drafts_dialog_.draw(widgets_, player_);
  widgets_.end_frame();
}

void Screen::draw_top_bar(const Box& box, Host& host) {
  if (!is_shown(box)) return;
  TopBar bar(widgets_, box, player_, settings_);
  obey(mode_ == Mode::Presenting ? bar.draw_for_presenting(!side_.needs().is_hidden)
                                 : bar.draw(host, std::exchange(wants_file_, false)));
}

// It keeps its room at the top level too, so that the picture stays where it is.
void Screen::draw_breadcrumb(Box& stage) {
  const player::ProgramOutline* outline = guide_.outline();
  if (outline == nullptr || stage.height < 220) return;
  const bool is_large = stage.height >= 400 && !is_phone();
  const Box row = inset(cut_top(stage, is_large ? 30 : 18), is_phone() ? 16 : 24, 0).moved({0, is_large ? 6.0F : 3.0F});
  const std::string trail = outline->breadcrumb();
  widgets_.label(row, trail, {Face::Regular, is_large ? 14.5F : 12.5F}, widgets_.theme().muted);
  widgets_.read_out(row, trail);
}

void Screen::draw_transport(const Box& box, Host& host) {
  const bool is_embedded = mode_ == Mode::Embedded;
  const Box end = transport_.draw(widgets_, box, player_, is_embedded ? embed_button_width(box.width) : 0);
  if (is_embedded) draw_embed_button(widgets_, end, player_, host);
}

void Screen::handle_clicker() {
  const bool is_forward = ImGui::IsKeyPressed(ImGuiKey_PageDown);
  if (!is_forward && !ImGui::IsKeyPressed(ImGuiKey_PageUp)) return;
  if (widgets_.focus().role() == Role::Field) widgets_.focus().move_to("", false);
  is_forward ? clicker_.forward(mode_ != Mode::Embedded) : clicker_.back();
  side_.follow_clicker();
}

void Screen::handle_keys(const Host& host) {
  player::Playhead& playhead = player_.playhead();
  const bool is_presenting = mode_ == Mode::Presenting;
  if (is_presenting || !host.is_typing()) handle_clicker();  // A clicker works wherever the focus was left.
  if (host.is_typing()) return;
  if (is_presenting && ImGui::IsKeyPressed(ImGuiKey_Escape)) set_mode(Mode::Normal);
  stage_.handle_keys();
  handle_transport_keys(playhead, widgets_.focus().role());
  if (const auto stride = stride_of_keys()) guide_.step(*stride);
  if (mode_ != Mode::Embedded) obey(command_of_keys());
}

void Screen::obey(Command command) {
  switch (command) {
    case Command::Lessons:
      return gallery_.open();
    case Command::NextLesson:
      return open_neighbouring_lesson(1);
    case Command::PreviousLesson:
      return open_neighbouring_lesson(-1);
    case Command::NewProgram:
      player_.open("");
      side_.show(Tab::Code);
      return widgets_.focus().send_to("editor");
    case Command::Drafts:
      return drafts_dialog_.open(player_);
    case Command::Share:
      return share_dialog_.open();
    case Command::Export:
      return export_dialog_.open();
    case Command::TogglePresenting:
      return set_mode(mode_ == Mode::Presenting ? Mode::Normal : Mode::Presenting);
    case Command::ToggleSide:
      return side_.toggle_hidden();
    case Command::Keys:
      return keys_dialog_.open();
    case Command::Open:  // The host has seen to it.
    case Command::None:
      return;
  }
}

// Where there is none, as from the user's own code, the gallery opens.
void Screen::open_neighbouring_lesson(int direction) {
  const player::Lesson* open = player_.lesson();
  const player::Lesson* neighbour = open != nullptr ? player::lesson_after(*open, direction) : nullptr;
  neighbour != nullptr ? player_.open_lesson(neighbour->id) : gallery_.open();
}

}  // namespace stridescope::ui
