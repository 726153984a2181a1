#include "export/picture.hpp"

#include <cmath>

#include "player/playback/caption_layout.hpp"

namespace stridescope::exporting {
namespace {

constexpr scene::Size usual_picture = {1280, 720};
constexpr float usual_caption_height = 100;

int whole_pixels(float units, float scale) { return std::max(static_cast<int>(std::lround(units * scale)), 1); }

}  // namespace

int Framing::pixel_width() const { return whole_pixels(size.width, scale); }

int Framing::pixel_height() const { return whole_pixels(size.height, scale); }

float caption_unit(scene::Size size) {
  return std::max(1.0F, std::min(size.width / usual_picture.width, size.height / usual_picture.height));
}

scene::Size size_around(scene::Size stage) {
  const float height_in_units = stage.height / (usual_picture.height - usual_caption_height);
  const float unit = caption_unit({stage.width, height_in_units * usual_picture.height});
  return {stage.width, stage.height + std::round(usual_caption_height * unit)};
}

scene::View stage_view(const Framing& framing) {
  scene::View view = framing.view;
  const auto [width, height] = framing.size;
  view.viewport = {width, height - std::round(usual_caption_height * caption_unit(framing.size))};
  return view;
}

Picture compose(scene::DisplayList stage, const player::Caption& caption, const Framing& framing) {
  const auto [width, height] = stage_view(framing).viewport;
  const scene::Box below = {0, height, width, framing.size.height - height};
  return {.stage = {0, 0, width, height},
          .shapes = std::move(stage.shapes),
          .caption = player::lay_out_caption(caption, below, framing.view.theme, caption_unit(framing.size))};
}

}  // namespace stridescope::exporting
