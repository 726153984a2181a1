#include "export/footage.hpp"

#include "text/message.hpp"

namespace stridescope::exporting {
namespace {

scene::DisplayList stage_without_steps(const scene::View& view) {
  const text::Font font = {text::Face::Medium, std::max(view.viewport.width / 64, 14.0F)};
  const scene::Box whole = {0, 0, view.viewport.width, view.viewport.height};
  return {
      .shapes = {scene::Label{whole, text::say("The program stops before it makes a tensor"), font, view.theme.muted}}};
}

}  // namespace

Footage::Footage(const Trace& trace, size_t first_step, size_t step_count, const Framing& framing) : framing_(framing) {
  const auto steps = std::span(trace.steps).subspan(first_step, step_count);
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
  const scene::View view = stage_view(framing_);
  if (steps_.empty()) return compose(stage_without_steps(view), caption(), framing_);
  if (!scene_) scene_.emplace(playhead_.step());
  return compose(scene_->draw(playhead_.at(), view), caption(), framing_);
}

}  // namespace stridescope::exporting
