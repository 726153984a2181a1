#include "ui/gallery.hpp"

namespace stridescope::ui {

void Gallery::draw(Widgets& widgets, player::Player& /*player*/, Host& /*host*/) {
  dialog_.draw(
      widgets, text::say("Lessons"), 520, [](float /*width*/) { return 0.0F; }, [](Box /*content*/) {});
}

}  // namespace stridescope::ui
