#pragma once

#include <vector>

#include "player/readouts/readout.hpp"
#include "scene/scene.hpp"

namespace stridescope::exporting {

// How large a picture is, and how its stage is looked at.
struct Framing {
  scene::Size size = {1280, 720};  // In the units in which text and cells are laid out, the caption included.
  float scale = 1;                 // Pixels to the unit.
  scene::View view;                // Its viewport is not used.

  int pixel_width() const;
  int pixel_height() const;
};

// The caption grows with a large picture, as the stage's own text does.
float caption_unit(scene::Size size);

// The size of a picture whose stage has this size.
scene::Size size_around(scene::Size stage);

// One frame, as every format draws it: the stage's display list, and the caption below.
struct Picture {
  scene::Box stage;  // At the top left. The shapes are clipped to it.
  std::vector<scene::Shape> shapes;
  std::vector<scene::Label> caption;  // Drawn from their left ends.
  bool operator==(const Picture&) const = default;
};

// The view in which to draw the stage of a picture.
scene::View stage_view(const Framing& framing);

Picture compose(scene::DisplayList stage, const player::Caption& caption, const Framing& framing);

}  // namespace stridescope::exporting
