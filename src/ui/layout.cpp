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
  layout.fixes = cut_bottom(rest, std::min(needs.fixes_height, std::round(rest.height * 0.5F)));
  if (needs.tab == Tab::Code) layout.editor = rest;
  if (needs.tab == Tab::Controls) layout.controls = rest;
  if (needs.tab == Tab::Tensors) layout.tensors = rest;
  if (needs.tab == Tab::Output) layout.output = rest;
}

// As many whole rows as `room` has space for, or nothing if too few would show.
float tensors_section_height(size_t rows, float room) {
  constexpr float frame = section_heading_height + 8;
  const auto wanted = static_cast<float>(rows);
  const float shown = std::min(wanted, std::floor((room - frame) / tensor_row_height));
  return rows == 0 || shown < std::min(wanted, 3.0F) ? 0 : frame + shown * tensor_row_height;
}

// The code comes first. Offers come and go as the user types, so they take their room from the output.
void lay_out_sections(ScreenLayout& layout, const SideNeeds& needs) {
  scene::Box rest = layout.side;
  const float height = rest.height;
  const bool has_controls = needs.controls_height > 0;
  const float controls = has_controls ? std::min(needs.controls_height + section_heading_height, height * 0.3F) : 0;
  const float all_lines = static_cast<float>(needs.code_lines + 2) * layout.code_size * 1.5F;
  const float code = std::clamp(all_lines, height * 0.36F, height * 0.55F);
  const float least_output = std::max(height * 0.2F, 150.0F);
  const float spare = height - controls - code - least_output;
  const float tensors = tensors_section_height(needs.tensor_rows, std::min(spare, height * 0.24F));

  scene::Box bottom = cut_bottom(rest, std::round(least_output + std::clamp(spare - tensors, 0.0F, height * 0.1F)));
  layout.offers = cut_bottom(bottom, std::min(needs.offers_height, bottom.height - 80));
  layout.tensors = cut_bottom(rest, tensors);
  layout.controls = cut_bottom(rest, std::round(controls));
  if (needs.fixes_height > 0) {
    layout.fixes = cut_bottom(rest, std::round(std::min(needs.fixes_height + section_heading_height, rest.height / 2)));
  }
  layout.editor = rest;

  const bool must_share = needs.tensor_rows > 0 && layout.tensors.height == 0;
  if (must_share) layout.switcher = cut_top(bottom, section_heading_height);
  (must_share && needs.tab == Tab::Tensors ? layout.tensors : layout.output) = bottom;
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
