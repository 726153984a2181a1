#include "ui/layout.hpp"

#include <cmath>

#include "ui/boxes.hpp"

namespace stridescope::ui {
namespace {

constexpr float narrowest_side = 300;
constexpr float narrowest_stage = 440;
constexpr float lowest_side_without_tabs = 560;

void lay_out_tabs(ScreenLayout& layout, const SideNeeds& needs) {
  scene::Box rest = layout.side;
  layout.tabs = cut_top(rest, 38);
  layout.offers = cut_bottom(rest, needs.offers_height);
  if (needs.tab == Tab::Code) layout.editor = rest;
  if (needs.tab == Tab::Controls) layout.controls = rest;
  if (needs.tab == Tab::Tensors) layout.tensors = rest;
  if (needs.tab == Tab::Output) layout.output = rest;
}

// Offers come and go as the user types, so they take their room from the output and the editor stays still.
void lay_out_sections(ScreenLayout& layout, const SideNeeds& needs) {
  scene::Box rest = layout.side;
  const auto section = [&](float content_height, float largest_share) {
    const float wanted = content_height > 0 ? content_height + section_heading_height : 0;
    return cut_bottom(rest, std::round(std::min(wanted, layout.side.height * largest_share)));
  };
  const bool has_controls = needs.controls_height > 0;
  layout.output = cut_bottom(rest, std::round(std::max(rest.height * (has_controls ? 0.19F : 0.28F), 136.0F)));
  layout.offers = cut_bottom(layout.output, std::min(needs.offers_height, layout.output.height - 80));
  layout.tensors = section(needs.tensors_height, has_controls ? 0.17F : 0.21F);
  layout.controls = section(needs.controls_height, 0.27F);
  layout.editor = rest;
}

float side_width(float screen_width, std::optional<float> dragged) {
  const float usual = screen_width < 1000 ? 340 : std::clamp(screen_width * 0.295F, 396.0F, 560.0F);
  return std::round(std::clamp(dragged.value_or(usual), narrowest_side, screen_width - narrowest_stage));
}

}  // namespace

ScreenLayout lay_out(scene::Size screen, const SideNeeds& needs) {
  ScreenLayout layout;
  scene::Box rest = {0, 0, screen.width, screen.height};
  const bool is_low = screen.height < 560;
  layout.is_stacked = screen.width < narrowest_side + narrowest_stage || (screen.width < 900 && screen.height > 1000);
  layout.top_bar = cut_top(rest, layout.is_stacked || is_low ? 46 : 52);
  layout.side = layout.is_stacked ? cut_bottom(rest, std::round(screen.height * 0.28F))
                                  : cut_left(rest, side_width(screen.width, needs.width));
  layout.transport = cut_bottom(rest, layout.is_stacked || is_low ? 96 : 116);
  layout.caption = cut_bottom(rest, is_low ? 64 : 100);
  layout.stage = rest;
  layout.code_size = layout.side.width < 420 ? 13 : 14;
  if (layout.is_stacked || layout.side.height < lowest_side_without_tabs) {
    lay_out_tabs(layout, needs);
  } else {
    lay_out_sections(layout, needs);
  }
  return layout;
}

}  // namespace stridescope::ui
