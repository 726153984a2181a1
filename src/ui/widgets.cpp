#include "ui/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace stridescope::ui {
namespace {

bool was_dragged() {
  constexpr float slack = 12;
  return ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > slack * slack;
}

void set_style(const scene::Theme& theme) {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = style.ItemSpacing = {0, 0};
  style.WindowBorderSize = style.ChildBorderSize = style.PopupBorderSize = 0;
  style.WindowMinSize = {1, 1};
  style.ScrollbarSize = 10;
  style.AntiAliasedLinesUseTex = false;  // Its lines are a whole number of units wide.
  for (ImVec4& color : style.Colors) color = {0, 0, 0, 0};
  style.Colors[ImGuiCol_ScrollbarGrab] = ImColor(to_imgui(theme.outline));
  style.Colors[ImGuiCol_ScrollbarGrabHovered] = ImColor(to_imgui(theme.faint));
  style.Colors[ImGuiCol_ScrollbarGrabActive] = ImColor(to_imgui(theme.muted));
}

}  // namespace

Point pointer() { return from_imgui(ImGui::GetMousePos()); }

bool is_touch() { return ImGui::GetIO().MouseSource == ImGuiMouseSource_TouchScreen; }

float pointer_share(const Box& box) {
  return std::clamp(pointer().x - box.x, 0.0F, box.width) / std::max(box.width, 1.0F);
}

void Widgets::begin_frame() {
  set_style(theme_);
  targets_.clear();
  cover_ = {};
}

void Widgets::draw_cover(const Box& box, Color fill, Color edge) {
  cover_ = box;
  painter_.draw(
      scene::Plate{.box = box.grown(-0.5F), .radius = corner_radius, .fill = fill, .edge = edge, .edge_width = 1});
}

Press Widgets::press(const std::string& name, const Box& box, ImGuiMouseCursor cursor) {
  if (!is_shown(box)) return {};
  ImGui::SetCursorScreenPos(to_imgui(box.origin()));
  const bool was_released = ImGui::InvisibleButton(name.c_str(), {box.width, box.height});
  if (ImGui::IsItemVisible()) targets_.push_back({name, box});
  const Press state = {.is_hovered = ImGui::IsItemHovered(),
                       .is_held = ImGui::IsItemActive(),
                       .was_clicked = was_released && !was_dragged()};
  if (state.is_hovered || state.is_held) ImGui::SetMouseCursor(cursor);
  return state;
}

void Widgets::draw_plate(const Box& box, const Press& state, Emphasis emphasis) const {
  scene::Plate plate = {
      .box = box.grown(-0.5F), .radius = corner_radius, .fill = theme_.paper, .edge = theme_.rule, .edge_width = 1};
  if (state.is_hovered) plate.edge = theme_.outline;
  if (emphasis == Emphasis::Strong) plate.fill = plate.edge = theme_.accent;
  painter_.draw(plate);
  if (state.is_hovered) painter_.fill(box, thinned(theme_.ink, state.is_held ? 0.12F : 0.04F), corner_radius);
}

void Widgets::draw_button(const Box& box, std::string_view label, const Press& state, Emphasis emphasis) const {
  draw_plate(box, state, emphasis);
  painter_.centered_text(box, text::elided(label, button_font, box.width - 8), button_font, ink_on(emphasis));
}

bool Widgets::button(const std::string& name, const Box& box, std::string_view label, Emphasis emphasis) {
  const Press state = press(name, box);
  draw_button(box, label, state, emphasis);
  return state.was_clicked;
}

bool Widgets::icon_button(const std::string& name, const Box& box, Icon shape, Emphasis emphasis) {
  const Press state = press(name, box);
  draw_plate(box, state, emphasis);
  icon(shape, box.center(), ink_on(emphasis));
  return state.was_clicked;
}

bool Widgets::toggle(const std::string& name, const Box& box, bool is_on) {
  const Press state = press(name, box);
  const Box track = band({box.x, box.y, switch_width, box.height}, 22);
  const Color off = state.is_hovered ? theme_.faint : theme_.outline;
  painter_.fill(track, is_on ? theme_.accent : off, 11);
  painter_.fill({is_on ? track.right() - 20 : track.x + 2, track.y + 2, 18, 18}, theme_.paper, 9);
  return state.was_clicked;
}

bool Widgets::menu_button(const std::string& name, const Box& box, std::string_view label, Font font) {
  constexpr float arrow_room = 16;
  const Press state = press(name, box);
  draw_plate(box, state, Emphasis::Plain);
  const std::string shown = text::elided(label, font, box.width - arrow_room - 14);
  const Point start = box.center() - Point{(painter_.width_of(shown, font) + arrow_room) / 2, 0};
  const float width = painter_.text(start, shown, font, theme_.ink);
  icon(Icon::Down, start + Point{width + arrow_room - 4, 0}, theme_.ink);
  return state.was_clicked;
}

void Widgets::icon(Icon shape, Point center, Color color, float scale) const {
  const auto placed = [&](std::vector<Point> points) {
    for (Point& point : points) point = center + point * scale;
    return points;
  };
  const auto stroke = [&](std::vector<Point> points) {
    painter_.draw(scene::Line{.points = placed(std::move(points)), .color = color, .width = 1.7F * scale});
  };
  switch (shape) {
    case Icon::Left:
      return stroke({{2, -5}, {-3, 0}, {2, 5}});
    case Icon::Right:
      return stroke({{-2, -5}, {3, 0}, {-2, 5}});
    case Icon::Check:
      return stroke({{-5, 0}, {-1.5F, 3.5F}, {5, -4}});
    case Icon::Down:
      return painter_.draw(scene::Polygon{placed({{-4, -2}, {4, -2}, {0, 3.5F}}), color});
    case Icon::Play:
      return painter_.draw(scene::Polygon{placed({{-4.5F, -7}, {7, 0}, {-4.5F, 7}}), color});
    case Icon::Pause:
      painter_.fill({center.x - 6, center.y - 7, 4, 14}, color, 1);
      return painter_.fill({center.x + 2, center.y - 7, 4, 14}, color, 1);
  }
}

void Widgets::label(const Box& box, std::string_view utf8, Font font, Color color) const {
  painter_.text(middle_left(box), text::elided(utf8, font, box.width), font, color);
}

void Widgets::rule_above(const Box& box) const { painter_.fill({box.x, box.y, box.width, 1}, theme_.rule); }

void Widgets::tip(std::string_view utf8) {
  if (is_touch() || !ImGui::IsItemHovered()) return;
  const float screen_width = ImGui::GetIO().DisplaySize.x;
  const std::string shown = text::elided(utf8, small_font, screen_width - 40);
  const float width = std::ceil(painter_.width_of(shown, small_font)) + 20;
  const float left = std::max(std::min(pointer().x - width / 2, screen_width - width - 8), 8.0F);
  const Box box = {std::floor(left), std::floor(ImGui::GetItemRectMin().y) - 32, width, 26};
  ImGui::SetNextWindowPos(to_imgui(box.origin()));
  ImGui::SetNextWindowSize({box.width, box.height});
  if (!ImGui::BeginTooltip()) return;
  draw_cover(box, theme_.ink, theme_.ink);
  painter_.centered_text(box, shown, small_font, theme_.paper);
  ImGui::EndTooltip();
}

void Widgets::scroll_area(const char* name, const Box& box, float content_height,
                          const std::function<void(const Box&)>& draw_content) const {
  if (!is_shown(box)) return;
  ImGui::SetCursorScreenPos(to_imgui(box.origin()));
  ImGui::SetNextWindowContentSize({0, content_height});
  if (ImGui::BeginChild(name, {box.width, box.height})) {
    const bool is_swiped = is_touch() && ImGui::IsMouseDragging(ImGuiMouseButton_Left) &&
                           ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows);
    if (is_swiped) ImGui::SetScrollY(ImGui::GetScrollY() - ImGui::GetIO().MouseDelta.y);
    draw_content({box.x, box.y - ImGui::GetScrollY(), box.width, content_height});
  }
  ImGui::EndChild();
}

}  // namespace stridescope::ui
