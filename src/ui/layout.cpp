#include "ui/layout.hpp"

#include <cmath>

#include "ui/widgets/boxes.hpp"

namespace stridescope::ui {
namespace {

constexpr float narrowest_side = 300;
constexpr float narrowest_stage = 440;
constexpr float one_row_transport = 54;
constexpr float low_transport = 36;
constexpr float lowest_side_without_tabs = 560;

void lay_out_tabs(ScreenLayout& layout, const SideNeeds& needs) {
  scene::Box rest = layout.side;
  layout.tabs = cut_top(rest, layout.is_stacked ? 44 : 38);
  // A phone has no room for these beside the prose or the tree.
  if (!(layout.is_stacked && needs.tab == Tab::Lesson) && !(rest.height < 320 && needs.tab == Tab::Outline)) {
    layout.offers = cut_bottom(rest, needs.offers_height);
    layout.fixes = cut_bottom(rest, std::min(needs.fixes_height, std::round(rest.height * 0.5F)));
  }
  // With room, the controls stay in reach under the lesson and under the code that they edit.
  const float controls = needs.controls_height + 10;
  if ((needs.tab == Tab::Lesson || needs.tab == Tab::Code) && needs.controls_height > 0 &&
      rest.height - controls >= 280) {
    layout.controls = cut_bottom(rest, std::round(controls));
  }
  const bool has_sizes = needs.tab == Tab::Tensors || (needs.tab == Tab::Code && rest.height >= 320);
  if (has_sizes) layout.sizes = cut_bottom(rest, needs.sizes_height);
  if (needs.tab == Tab::Outline) layout.tree = rest;
  if (needs.tab == Tab::Lesson) layout.lesson = rest;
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
  layout.lesson = cut_top(rest, std::round(std::min(needs.lesson_height, rest.height * 0.36F)));
  // The tree may have the room that a short program does not need.
  const float all_lines = static_cast<float>(needs.code_lines + 2) * layout.code_size * 1.5F;
  const float most_tree = std::max(rest.height * 0.34F, rest.height - all_lines - 260);
  layout.tree = cut_top(rest, std::round(std::min(needs.tree_height, most_tree)));
  const float height = rest.height - needs.sizes_height;
  const bool has_controls = needs.controls_height > 0;
  const float controls =
      has_controls ? std::min(needs.controls_height + section_heading_height, layout.side.height * 0.26F) : 0;
  const float code = std::clamp(all_lines, height * 0.36F, height * (needs.tree_height > 0 ? 0.8F : 0.55F));
  const float least_output = std::max(height * 0.2F, needs.lesson_height > 0 ? 96.0F
                                                     : needs.tree_height > 0 ? 116.0F + needs.offers_height
                                                                             : 150.0F);
  const float spare = height - controls - code - least_output;
  const float tensors = tensors_section_height(needs.tensor_rows, std::min(spare, height * 0.24F));

  scene::Box bottom = cut_bottom(rest, std::round(least_output + std::clamp(spare - tensors, 0.0F, height * 0.1F)));
  layout.offers = cut_bottom(bottom, std::min(needs.offers_height, bottom.height - 50));
  layout.tensors = cut_bottom(rest, tensors);
  layout.sizes = cut_bottom(rest, needs.sizes_height);
  layout.controls = cut_bottom(rest, std::round(controls));
  if (needs.fixes_height > 0) {
    layout.fixes = cut_bottom(rest, std::round(std::min(needs.fixes_height + section_heading_height, rest.height / 2)));
  }
  layout.editor = rest;

  const bool must_share = needs.tensor_rows > 0 && layout.tensors.height == 0;
  if (must_share) layout.switcher = cut_top(bottom, section_heading_height);
  (must_share && needs.tab == Tab::Tensors ? layout.tensors : layout.output) = bottom;
}

float side_width(float screen_width, float wanted) {
  return std::round(std::clamp(wanted, narrowest_side, screen_width - narrowest_stage));
}

float side_height(float screen_height, const SideNeeds& needs) {
  const float usual = screen_height * (needs.lesson_height > 0 ? 0.3F : 0.28F);
  return std::round(std::max(std::min(needs.height.value_or(usual), screen_height - 300), std::min(usual, 44.0F)));
}

ScreenLayout lay_out_side_by_side(scene::Size screen, const SideNeeds& needs) {
  const bool is_low = screen.height < 560;
  const float usual = screen.width < 1000 ? 340
                                          : std::clamp(screen.width * (needs.tree_height > 0 ? 0.39F : 0.295F), 396.0F,
                                                       needs.tree_height > 0 ? 640.0F : 560.0F);
  const float transport = is_low ? 92 : 116;
  ScreenLayout layout;
  layout.stage = {0, 0, screen.width, screen.height};
  layout.top_bar = cut_top(layout.stage, is_low ? 44 : 52);
  layout.side = cut_left(layout.stage, side_width(screen.width, needs.width.value_or(usual)));
  layout.transport = cut_bottom(layout.stage, screen.height < 420 ? one_row_transport : transport);
  layout.caption = cut_bottom(layout.stage, is_low ? 64 : 100);
  layout.code_size = layout.side.width < 420 || needs.tree_height > 0 ? 13 : 14;
  layout.side.height < lowest_side_without_tabs ? lay_out_tabs(layout, needs) : lay_out_sections(layout, needs);
  return layout;
}

// A phone on its side has no height to spare, so the top bar stays over the side panel.
ScreenLayout lay_out_landscape(scene::Size screen, const SideNeeds& needs) {
  ScreenLayout layout = {.code_size = 12};
  layout.stage = {0, 0, screen.width, screen.height};
  const float usual = std::min(screen.width * 0.42F, 340.0F);
  layout.side = cut_left(layout.stage, std::round(std::clamp(needs.width.value_or(usual), 240.0F, screen.width - 300)));
  layout.top_bar = cut_top(layout.side, 44);
  layout.transport = cut_bottom(layout.stage, one_row_transport);
  layout.caption = cut_bottom(layout.stage, 56);
  lay_out_tabs(layout, needs);
  return layout;
}

ScreenLayout lay_out_stacked(scene::Size screen, const SideNeeds& needs, bool hides_side) {
  ScreenLayout layout = {.is_stacked = true, .code_size = screen.width < 420 ? 13.0F : 14.0F};
  layout.stage = {0, 0, screen.width, screen.height};
  layout.top_bar = cut_top(layout.stage, screen.width < 560 ? 52 : 44);
  layout.side = cut_bottom(layout.stage, hides_side ? 0 : side_height(screen.height, needs));
  layout.transport = cut_bottom(layout.stage, screen.height < 760 ? one_row_transport : 104);
  layout.caption = cut_bottom(layout.stage, screen.height < 560 ? 64 : 92);
  lay_out_tabs(layout, needs);
  return layout;
}

// The caption has the whole width.
ScreenLayout lay_out_presenting(scene::Size screen, const SideNeeds& needs) {
  ScreenLayout layout = {.code_size = 12};
  layout.stage = {0, 0, screen.width, screen.height};
  layout.top_bar = cut_top(layout.stage, 38);
  layout.transport = cut_bottom(layout.stage, low_transport);
  layout.caption = cut_bottom(layout.stage, 72);
  if (needs.is_hidden) return layout;
  if (needs.tab == Tab::Code && screen.width < 760 && screen.height >= 440 &&
      needs.fixes_height + needs.offers_height == 0) {
    // Beside the stage of a 4:3 projector most lines would wrap, so a few whole ones go above it.
    layout.side = layout.editor = cut_top(layout.stage, 84);
    layout.tabs = cut_left(layout.editor, 104);
  } else {
    const float width = std::clamp(needs.width.value_or(screen.width * 0.43F), 240.0F, screen.width - 340);
    layout.side = cut_left(layout.stage, std::round(width));
    lay_out_tabs(layout, needs);
  }
  return layout;
}

// Only the picture and what plays it. The controls go beside it or below it, if either leaves it room.
ScreenLayout lay_out_embedded(scene::Size screen, const SideNeeds& needs) {
  constexpr float controls_width = 330;
  ScreenLayout layout;
  scene::Box rest = {0, 0, screen.width, screen.height};
  const float controls = std::round(needs.controls_height) + section_heading_height;
  const bool has_controls = needs.controls_height > 0;
  layout.transport = cut_bottom(rest, screen.height >= 600   ? 90
                                      : screen.height >= 320 ? one_row_transport
                                                             : low_transport);
  layout.is_stacked = screen.width < controls_width + 620 || rest.height - controls >= 520;
  if (!layout.is_stacked) {
    layout.side = cut_right(rest, has_controls ? controls_width : 0);
  } else {
    layout.side = cut_bottom(rest, has_controls && rest.height - controls >= 370 ? controls : 0);
  }
  layout.controls = layout.side;
  layout.caption = cut_bottom(rest, std::round(std::clamp(screen.height * 0.16F, 56.0F, 88.0F)));
  layout.stage = rest;
  return layout;
}

}  // namespace

// No text is under 12 units, so a presentation that is 480 units high has none under 1/40 of the wall. An upright
// screen is held in the hand.
float magnification(scene::Size screen, Mode mode) {
  const auto to_fit = [&](float width, float height) { return std::min(screen.width / width, screen.height / height); };
  if (mode != Mode::Presenting) return std::max(to_fit(1920, 1000), 1.0F);
  return std::max(screen.width > screen.height ? screen.height / 480 : to_fit(600, 480), 1.0F);
}

ScreenLayout lay_out(scene::Size screen, Mode mode, const SideNeeds& needs) {
  if (mode == Mode::Embedded) return lay_out_embedded(screen, needs);
  if (mode == Mode::Normal && screen.height < 440 && screen.width >= 560) return lay_out_landscape(screen, needs);
  if (mode == Mode::Presenting && screen.width >= 590 && screen.width > screen.height)
    return lay_out_presenting(screen, needs);
  const bool is_stacked =
      screen.width < narrowest_side + narrowest_stage || (screen.width < 900 && screen.height > 1000);
  if (is_stacked || mode == Mode::Presenting)
    return lay_out_stacked(screen, needs, mode == Mode::Presenting && needs.is_hidden);
  return lay_out_side_by_side(screen, needs);
}

}  // namespace stridescope::ui
