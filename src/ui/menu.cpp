#include "ui/menu.hpp"

#include <algorithm>
#include <cmath>

namespace stridescope::ui {
namespace {

constexpr float menu_padding = 6;
constexpr float group_heading_height = 30;

float row_height(const MenuItem& item) { return item.detail.empty() ? 34 : 48; }

float content_height(std::span<const MenuItem> items) {
  float height = 0;
  for (const MenuItem& item : items) height += row_height(item) + (item.heading.empty() ? 0 : group_heading_height);
  return height;
}

Box menu_box(const Box& button, float width, float height) {
  constexpr float margin = 8;
  constexpr float gap = 4;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float below = screen.y - margin - button.bottom() - gap;
  const float above = button.y - gap - margin;
  const bool drops = height <= below || below >= above;
  width = std::min(width, screen.x - 2 * margin);
  height = std::min(height, drops ? below : above);
  return {std::floor(std::min(button.x, screen.x - margin - width)),
          std::floor(drops ? button.bottom() + gap : button.y - gap - height), std::floor(width), std::floor(height)};
}

bool menu_row(Widgets& widgets, const std::string& name, Box row, const MenuItem& item) {
  const scene::Theme& theme = widgets.theme();
  const Press state = widgets.press(name, row);
  if (state.is_hovered) widgets.painter().fill(row, theme.accent_wash, 5);
  row = inset(row, 10, 6);
  if (item.is_current) widgets.icon(Icon::Check, cut_right(row, 16).center(), theme.accent);
  if (!item.detail.empty()) widgets.label(cut_bottom(row, 17), item.detail, small_font, theme.muted);
  widgets.label(row, item.label, item.font, item.is_current ? theme.accent : theme.ink);
  return state.was_clicked;
}

}  // namespace

bool is_menu_open(const std::string& name, bool was_clicked) {
  if (was_clicked) ImGui::OpenPopup(name.c_str());
  return ImGui::IsPopupOpen(name.c_str());
}

std::optional<size_t> menu(Widgets& widgets, const std::string& name, const Box& button, float width,
                           std::span<const MenuItem> items) {
  const Box box = menu_box(button, width, content_height(items) + 2 * menu_padding);
  ImGui::SetNextWindowPos(to_imgui(box.origin()));
  ImGui::SetNextWindowSize({box.width, box.height});
  if (!ImGui::BeginPopup(name.c_str(), ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollbar)) return std::nullopt;

  std::optional<size_t> chosen;
  widgets.draw_cover(box, widgets.theme().paper, widgets.theme().outline);
  widgets.scroll_area("items", inset(box, menu_padding, menu_padding), content_height(items), [&](Box rest) {
    rest.width = ImGui::GetContentRegionAvail().x;
    for (size_t index = 0; index < items.size(); ++index) {
      const MenuItem& item = items[index];
      if (!item.heading.empty()) {
        const Box heading = cut_top(rest, group_heading_height);
        widgets.label(inset(heading, 10, 0).moved({0, 3}), item.heading, heading_font, widgets.theme().muted);
      }
      ImGui::PushID(static_cast<int>(index));
      if (menu_row(widgets, name + ": " + item.label, cut_top(rest, row_height(item)), item)) chosen = index;
      ImGui::PopID();
    }
  });
  if (chosen || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return chosen;
}

}  // namespace stridescope::ui
