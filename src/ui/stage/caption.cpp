#include "ui/stage/caption.hpp"

#include "player/playback/caption_layout.hpp"

namespace stridescope::ui {

void draw_caption(const Widgets& widgets, const Box& box, const player::Caption& caption) {
  for (const scene::Label& line : player::lay_out_caption(caption, box, widgets.theme())) {
    widgets.painter().text(middle_left(line.box), line.text, line.font, line.color);
  }
}

}  // namespace stridescope::ui
