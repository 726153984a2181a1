#include "ui/controls_panel.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ui/menu.hpp"

namespace stridescope::ui {
namespace {

using player::Control;
using player::Setting;

constexpr Font control_font = {Face::Mono, 14};
constexpr float control_row_height = 36;
constexpr float control_margin = 20;
constexpr float stepper_gap = 6;

float names_width(const std::vector<Control>& controls) {
  float widest = 0;
  for (const Control& control : controls) widest = std::max(widest, text::width_of(control.name, control_font));
  return std::ceil(std::min(widest, 150.0F)) + 12;
}

float stepper_width(int64_t value) { return std::ceil(text::width_of(std::to_string(value), control_font)) + 41; }

// The steppers of a list, from (0, 0), in as many rows as they need.
std::vector<Box> stepper_boxes(const player::Lengths& lengths, float width) {
  std::vector<Box> boxes;
  Point pen;
  for (const int64_t value : lengths.values) {
    if (pen.x > 0 && pen.x + stepper_width(value) > width) pen = {0, pen.y + control_row_height};
    boxes.push_back({pen.x, pen.y, stepper_width(value), control_row_height});
    pen.x += stepper_width(value) + stepper_gap;
  }
  return boxes;
}

float control_height(const Control& control, float width) {
  const auto* lengths = std::get_if<player::Lengths>(&control.setting);
  return lengths != nullptr ? stepper_boxes(*lengths, width).back().bottom() : control_row_height;
}

// Draws one control. Each call gives the new setting, if the user changed it.
class ControlView {
 public:
  ControlView(Widgets& widgets, std::string name, const Box& box)
      : widgets_(widgets), theme_(widgets.theme()), name_(std::move(name)), box_(box) {}

  std::optional<Setting> operator()(const player::Switch& setting) const {
    if (!widgets_.toggle(name_, {box_.x, box_.y, switch_width, control_row_height}, setting.is_on)) return std::nullopt;
    return player::Switch{.is_on = !setting.is_on};
  }

  std::optional<Setting> operator()(player::Number setting) const {
    const Box box = {box_.x, box_.y, stepper_width(setting.value) + 24, control_row_height};
    const int64_t value = setting.is_slider
                              ? slider(setting)
                              : stepper(name_, box, setting.value, setting.bounds, {theme_.paper, theme_.outline});
    if (value == setting.value) return std::nullopt;
    setting.value = value;
    return setting;
  }

  std::optional<Setting> operator()(const player::Lengths& setting) const {
    player::Lengths changed = setting;
    const std::vector<Box> boxes = stepper_boxes(setting, box_.width);
    for (size_t row = 0; row < boxes.size(); ++row) {
      changed.values[row] = stepper(fmt::format("{}[{}]", name_, row), boxes[row].moved(box_.origin()),
                                    setting.values[row], setting.bounds, theme_.tint(static_cast<int64_t>(row)));
    }
    if (changed.values == setting.values) return std::nullopt;
    return changed;
  }

  std::optional<Setting> operator()(player::Choice setting) const {
    float widest = 30;
    for (const std::string& option : setting.options) widest = std::max(widest, text::width_of(option, control_font));
    const Box button = band({box_.x, box_.y, std::min(std::ceil(widest) + 44, box_.width), control_row_height}, 30);
    const std::string shown = setting.chosen < setting.options.size() ? setting.options[setting.chosen] : "…";
    if (!is_menu_open(name_, widgets_.menu_button(name_, button, shown, control_font))) return std::nullopt;
    std::vector<MenuItem> items;
    items.reserve(setting.options.size());
    for (const std::string& option : setting.options) {
      items.push_back({.label = option, .font = control_font, .is_current = option == shown});
    }
    const auto chosen = menu(widgets_, name_, button, widest + 64, items);
    if (!chosen) return std::nullopt;
    setting.chosen = *chosen;
    return setting;
  }

 private:
  int64_t stepper(const std::string& name, const Box& reach, int64_t value, const player::Bounds& bounds,
                  const scene::Tint& tint) const {
    const Box box = band(reach, 30);
    widgets_.painter().draw(scene::Plate{
        .box = box.grown(-0.6F), .radius = corner_radius, .fill = tint.fill, .edge = tint.edge, .edge_width = 1.2F});
    widgets_.painter().centered_text(box, std::to_string(value), control_font, theme_.ink);
    int64_t result = value;
    for (const bool is_up : {false, true}) {
      const int64_t next = bounds.moved(value, is_up ? 1 : -1);
      const Box half = {is_up ? reach.center().x : reach.x, reach.y, reach.width / 2, reach.height};
      const Press state = next == value ? Press() : widgets_.press(name + (is_up ? " up" : " down"), half);
      const Point center = {is_up ? box.right() - 11 : box.x + 11, box.center().y};
      if (state.is_hovered) widgets_.painter().fill({center.x - 7, box.y + 4, 14, 22}, thinned(theme_.ink, 0.1F), 4);
      widgets_.icon(is_up ? Icon::Right : Icon::Left, center, thinned(theme_.ink, next == value ? 0.22F : 1), 0.75F);
      if (state.was_clicked) result = next;
    }
    return result;
  }

  int64_t slider(const player::Number& setting) const {
    const player::Bounds& bounds = setting.bounds;
    Box reach = box_;
    const float number_width = text::width_of(std::to_string(bounds.max), control_font) + 22;
    widgets_.label(cut_right(reach, number_width).moved({10, 0}), std::to_string(setting.value), control_font,
                   theme_.ink);
    const Box track = band(inset(reach, 8, 0), 6);
    const auto range = static_cast<float>(std::max<int64_t>(bounds.max - bounds.min, 1));
    const float done = track.width * std::clamp(static_cast<float>(setting.value - bounds.min) / range, 0.0F, 1.0F);
    widgets_.painter().fill(track, theme_.rule, 3);
    widgets_.painter().fill({track.x, track.y, done, track.height}, theme_.accent, 3);
    widgets_.painter().fill({track.x + done - 8, track.center().y - 8, 16, 16}, theme_.accent, 8);
    if (!widgets_.press(name_, reach).is_held) return setting.value;
    return bounds.moved(bounds.min, std::llround(pointer_share(track) * range / static_cast<float>(bounds.step)));
  }

  Widgets& widgets_;
  const scene::Theme& theme_;
  std::string name_;
  Box box_;
};

}  // namespace

float controls_height(const std::vector<Control>& controls, float width) {
  const float value_width = width - 2 * control_margin - names_width(controls);
  float height = 0;
  for (const Control& control : controls) height += control_height(control, value_width);
  return controls.empty() ? 0 : height + 8;
}

void draw_controls(Widgets& widgets, const Box& box, player::Player& player) {
  const std::vector<Control>& controls = player.controls();
  std::optional<std::string> edited;
  widgets.scroll_area("controls", box, controls_height(controls, box.width), [&](const Box& content) {
    Box values = inset(content, control_margin, 0);
    const Box names = cut_left(values, names_width(controls));
    for (size_t index = 0; index < controls.size(); ++index) {
      const Control& control = controls[index];
      const Box row = cut_top(values, control_height(control, values.width));
      widgets.label({names.x, row.y, names.width - 8, control_row_height}, control.name, control_font,
                    widgets.theme().ink);
      ImGui::PushID(static_cast<int>(index));
      if (const auto setting = std::visit(ControlView(widgets, control.name, row), control.setting)) {
        edited = player::with_setting(player.source(), control, *setting);
      }
      ImGui::PopID();
    }
  });
  if (edited) player.apply(std::move(*edited));
}

}  // namespace stridescope::ui
