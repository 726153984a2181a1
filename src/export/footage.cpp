#include "export/footage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "text/message.hpp"

namespace stridescope::exporting {
namespace {

constexpr float imported_line_height = 34;

scene::DisplayList stage_without_steps(const scene::View& view) {
  const text::Font font = {text::Face::Medium, std::max(view.viewport.width / 64, 14.0F)};
  const scene::Box whole = {0, 0, view.viewport.width, view.viewport.height};
  return {
      .shapes = {scene::Label{whole, text::say("The program stops before it makes a tensor"), font, view.theme.muted}}};
}

// Whoever sees the picture has no other way to tell that its call is not in the program itself.
void quote_imported_line(scene::DisplayList& stage, const ImportedLine& place, scene::Box strip,
                         const scene::Theme& theme) {
  const float unit = strip.height / imported_line_height;
  const float margin = strip.width < 560 * unit ? 6 * unit : std::min(strip.width / 24, 40 * unit) - 10 * unit;
  const scene::Box plate = {margin, strip.y + 3 * unit, strip.width - 2 * margin, 28 * unit};
  stage.shapes.emplace_back(scene::Plate{.box = strip, .fill = theme.paper});
  stage.shapes.emplace_back(scene::Plate{.box = plate, .radius = 7 * unit, .fill = theme.panel});
  float x = plate.x + 10 * unit;
  const auto write = [&](std::string_view words, text::Face face, scene::Color color, float room) {
    const text::Font font = {face, 13 * unit};
    const std::string fitted = text::elided(words, font, room);
    const float width = text::width_of(fitted, font);
    stage.shapes.emplace_back(scene::Label{{x, plate.y, width, plate.height}, fitted, font, color});
    x += width + 12 * unit;
  };
  write(fmt::format("{}:{}", place.file, place.line), text::Face::MonoBold, theme.accent, plate.width / 2);
  write(place.code, text::Face::Mono, theme.ink, plate.right() - 10 * unit - x);
}

}  // namespace

Footage::Footage(const Trace& trace, size_t first_step, size_t step_count, Framing framing)
    : framing_(std::move(framing)) {
  const auto steps = std::span(trace.steps).subspan(first_step, step_count);
  first_color_axis_ = scene::color_axis_after(std::span(trace.steps).first(first_step));
  steps_.assign(steps.begin(), steps.end());
  if (first_step + step_count == trace.steps.size()) stop_ = trace.stop;
  playhead_.load(steps_);
}

void Footage::seek(size_t step, float at) {
  if (step != playhead_.index()) scene_.reset();
  playhead_.seek(step, at);
  if (framing_.view.compares) playhead_.toggle_comparison();
}

player::Caption Footage::caption() const { return player::caption_of(playhead_, stop_); }

Picture Footage::picture() {
  if (steps_.empty()) return compose(stage_without_steps(stage_view(framing_)), caption(), framing_);
  if (!scene_) {
    scene_.emplace(playhead_.step());
    const size_t step = playhead_.index();
    framing_.view.earlier_color_axis = step == 0 ? first_color_axis_ : scene::color_axis_after(steps().first(step));
  }
  scene::View view = stage_view(framing_);
  const auto [width, height] = view.viewport;
  const ImportedLine* imported = height > 120 ? playhead_.step().imported.get() : nullptr;
  const float strip = imported ? std::round(imported_line_height * caption_unit(framing_.size)) : 0;
  view.viewport.height -= strip;
  scene::DisplayList stage = scene_->draw(playhead_.at(), view);
  if (imported) quote_imported_line(stage, *imported, {0, height - strip, width, strip}, view.theme);
  return compose(std::move(stage), caption(), framing_);
}

}  // namespace stridescope::exporting
