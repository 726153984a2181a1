#include "ui/stage/stage.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stridescope::ui {
namespace {

constexpr float zoom_per_notch = 1.4F;

void draw_empty_stage(const Widgets& widgets, const Box& box, const player::Player& player) {
  const scene::Theme& theme = widgets.theme();
  constexpr float cell = 34;
  constexpr float pitch = 40;
  const Point corner = box.center() - Point{(3 * pitch + cell) / 2, 2 * pitch + 10};
  for (const float row : {0.0F, 1.0F}) {
    for (const float column : {0.0F, 1.0F, 2.0F, 3.0F}) {
      widgets.painter().draw(scene::Plate{.box = {corner.x + column * pitch, corner.y + row * pitch, cell, cell},
                                          .radius = 6,
                                          .edge = theme.outline,
                                          .edge_width = 1.2F,
                                          .dashed = true});
    }
  }
  if (!player.is_up_to_date()) return;  // The code is running or waiting, and other parts say so.
  const bool stopped = player.latest().stop.has_value();
  Box line = {box.x, box.center().y + 8, box.width, 28};
  widgets.painter().centered_text(
      line, stopped ? text::say("The program stops before it makes a tensor") : text::say("No tensors yet"),
      {Face::Medium, box.width < 480 ? 16.0F : 19.0F}, theme.ink);
  line.y += line.height;
  widgets.painter().centered_text(line,
                                  stopped ? text::say("The line is marked in the code.")
                                          : text::say("Type or paste PyTorch code, or choose a lesson."),
                                  {Face::Regular, 14.5F}, theme.muted);
}

void draw_comparison_switch(Widgets& widgets, Box strip, player::Playhead& playhead, const std::string& label) {
  constexpr float gap = 10;
  Box box = cut_right(strip, switch_width + gap + text::width_of(label, button_font) + 1);
  if (widgets.toggle("compare", box, playhead.is_comparing(), label)) playhead.toggle_comparison();
  cut_left(box, switch_width + gap);
  widgets.label(box, label, button_font, widgets.theme().ink);
}

// The editor holds only the program, so a line of another file is quoted here.
void draw_imported_line(const Widgets& widgets, Box strip, const ImportedLine& place) {
  const scene::Theme& theme = widgets.theme();
  widgets.painter().draw(scene::Plate{.box = strip, .radius = 7, .fill = theme.panel});
  strip = inset(strip, 10, 0);
  const std::string name = fmt::format("{}:{}", place.file, place.line);
  const Font name_font = {Face::MonoBold, 13};
  const float name_width = std::min(std::ceil(text::width_of(name, name_font)) + 12, strip.width / 2);
  widgets.label(cut_left(strip, name_width), name, name_font, theme.accent);
  widgets.label(strip, place.code, {Face::Mono, 13}, theme.ink);
}

}  // namespace

// A cell's key and a camera mean something within one step only.
void Stage::follow(const player::Player& player) {
  const Step* step = player.playhead().is_empty() ? nullptr : &player.playhead().step();
  const bool is_new_run = player.run_count() != run_count_ && !player.is_stale();
  if (step != step_ || player.run_count() != run_count_) scene_.reset();
  // A pin belongs to the steps that it was followed through.
  const std::span<const Step> steps = player.playhead().timeline().steps();
  if (is_new_run || steps.data() != steps_.data()) view_.pin = nullptr;
  steps_ = steps;
  run_count_ = player.run_count();
  if (step == step_ && !is_new_run) return;
  step_ = step;
  view_.earlier_color_axis = step == nullptr ? "" : scene::color_axis_after(steps.first(player.playhead().index()));
  start_afresh();
}

void Stage::start_afresh() {
  if (!grips_.is_dragging()) navigator_ = {};
  view_.focus.reset();
  view_.choices.pinned.reset();
  view_.choices.shows_all = false;
  frame_ = {};
}

// They are those of the frame before, which is what the reader sees.
void Stage::take_buttons(Widgets& widgets) {
  for (size_t i = 0; i < frame_.buttons.size(); ++i) {
    const scene::Button& button = frame_.buttons[i];
    const Press state =
        widgets.press(fmt::format("stage button {}", i), button.box.moved(box_.origin()), {.label = button.label});
    if (state.is_hovered) widgets.tip(button.label);
    if (state.was_clicked) choose(button.choices);
  }
}

void Stage::choose(scene::Choices choices) {
  if (choices.shows_all != view_.choices.shows_all) navigator_.fit();
  view_.choices = std::move(choices);
  view_.focus.reset();
}

void Stage::pin(std::optional<scene::Key> cell) {
  view_.choices.pinned = cell == view_.choices.pinned ? std::nullopt : cell;
  // A click beside the cells keeps the trail, which may have taken many steps to get here.
  if (cell) view_.pin = view_.choices.pinned && scene_ ? scene_->pin_at(*cell, steps_) : nullptr;
}

void Stage::draw(Widgets& widgets, Box box, player::Player& player) {
  grips_.take_pointer(widgets, box_, frame_, player);
  player::Playhead& playhead = player.playhead();
  follow(player);
  pin_bar_.draw(widgets, box, playhead, view_);
  follow(player);  // The bar may have gone to another step.
  if (step_ != nullptr && step_->imported && box.height > 120)
    draw_imported_line(widgets, inset(cut_top(box, 38), 16, 5), *step_->imported);
  if (const auto& comparison = playhead.comparison()) {
    draw_comparison_switch(widgets, inset(cut_top(box, 36), 16, 0).moved({0, 4}), playhead, comparison->label);
  }
  if (std::exchange(view_.compares, playhead.is_comparing()) != playhead.is_comparing()) start_afresh();
  explanation_.clear();
  box_ = box;
  if (box.height < 40 || step_ == nullptr) {
    zooms_.clear();
    navigator_.arrive();
  }
  if (box.height < 40) return;
  if (step_ == nullptr) return draw_empty_stage(widgets, box, player);

  if (!scene_) scene_.emplace(*step_);
  view_.viewport = {box.width, box.height};
  navigator_.resize(view_.viewport);
  view_.theme = widgets.theme();
  const std::string fit_label = text::say("Fit to window");
  const Box fit_button = {box.right() - 12 - button_width(fit_label), box.y + 28, button_width(fit_label), 30};
  const bool is_fitted = navigator_.is_fitted();
  const Press fit = is_fitted ? Press() : widgets.press("fit", fit_button, {.label = fit_label});
  if (fit.was_clicked) navigator_.fit();
  take_buttons(widgets);
  // The margin is left to the divider.
  handle_pointer(
      widgets.press("stage", inset(box, 6, 0), is_fitted ? ImGuiMouseCursor_Arrow : ImGuiMouseCursor_ResizeAll));
  if (grips_.has_pointer()) view_.focus.reset();
  move_camera(!playhead.reduces_motion());
  frame_ = scene_->draw(playhead.at(), view_);
  if (view_.focus) explanation_ = scene_->explain(*view_.focus);
  widgets.painter().draw(frame_, box);
  grips_.draw(widgets, box, frame_, player, !explanation_.empty());
  if (!is_fitted) widgets.draw_button(fit_button, fit_label, fit, Emphasis::Plain);
}

void Stage::handle_pointer(const Press& state) {
  const ImGuiIO& io = ImGui::GetIO();
  const Point place = pointer() - box_.origin();
  if (state.is_hovered && io.MouseWheel != 0) zooms_.push_back({place, std::pow(zoom_per_notch, io.MouseWheel)});
  if (state.is_held && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) navigator_.pan_by(from_imgui(io.MouseDelta));

  if (state.was_clicked) pin(scene_->cell_at(frame_, place));

  if (is_touch()) {
    follows_mouse_ = false;
    if (state.was_clicked) view_.focus = scene_->cell_at(frame_, place);
    return;
  }
  if (state.is_hovered && (from_imgui(io.MouseDelta) != Point() || !view_.focus)) follows_mouse_ = true;
  if (follows_mouse_) view_.focus = state.is_hovered ? scene_->cell_at(frame_, place) : std::nullopt;
  follows_mouse_ = follows_mouse_ && state.is_hovered;
}

void Stage::move_camera(bool glides) {
  constexpr float usual_frame_seconds = 1.0F / 60;
  // After a rest, the time since the last frame is no part of the glide.
  const float seconds = navigator_.is_moving() ? ImGui::GetIO().DeltaTime : usual_frame_seconds;
  for (const Zoom& zoom : std::exchange(zooms_, {})) {
    // Zooming out of an excerpt leads to the whole tensor.
    const auto widening =
        std::ranges::find_if(frame_.buttons, [](const auto& button) { return button.choices.shows_all; });
    if (zoom.factor < 1 && navigator_.is_fitted() && !navigator_.is_moving() && widening != frame_.buttons.end())
      view_.choices.shows_all = true;
    navigator_.zoom_about(zoom.place, zoom.factor, scene_->grain_at(frame_, zoom.place));
    if (zoom.follows_fingers) navigator_.arrive();
  }
  glides ? navigator_.advance(seconds) : navigator_.arrive();
  view_.camera = navigator_.camera();
}

void Stage::pinch(Point center, float factor, Point shift) {
  if (!box_.contains(center) || !(factor > 0)) return;
  navigator_.pan_by(shift);
  if (factor != 1) zooms_.push_back({center - box_.origin(), factor, true});
}

void Stage::move_focus(Point direction) {
  follows_mouse_ = false;
  if (view_.focus) {
    if (const auto next = scene::neighbour_of(frame_, *view_.focus, direction)) view_.focus = next;
    return;
  }
  const auto is_resting = [](const scene::Cell& cell) { return !cell.moving; };
  const auto first = std::find_if(frame_.cells.begin(), frame_.cells.end(), is_resting);
  if (first != frame_.cells.end()) view_.focus = first->key;
}

void Stage::handle_keys() {
  const Point middle = {box_.width / 2, box_.height / 2};
  for (const ImWchar character : ImGui::GetIO().InputQueueCharacters) {
    if (character == '+' || character == '=') zooms_.push_back({middle, zoom_per_notch});
    if (character == '-') zooms_.push_back({middle, 1 / zoom_per_notch});
    if (character == '0') navigator_.fit();
    if (character == 'v' || character == 'V') toggle_colors_by_value(view_.choices);
  }
  if (ImGui::IsKeyPressed(ImGuiKey_Enter) && view_.focus && !follows_mouse_) pin(view_.focus);
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) {
    view_.focus = view_.choices.pinned = std::nullopt;
    view_.pin = nullptr;
  }
  if (!ImGui::GetIO().KeyShift) return;
  if (ImGui::IsKeyPressed(ImGuiKey_LeftArrow)) move_focus({-1, 0});
  if (ImGui::IsKeyPressed(ImGuiKey_RightArrow)) move_focus({1, 0});
  if (ImGui::IsKeyPressed(ImGuiKey_UpArrow)) move_focus({0, -1});
  if (ImGui::IsKeyPressed(ImGuiKey_DownArrow)) move_focus({0, 1});
}

}  // namespace stridescope::ui
