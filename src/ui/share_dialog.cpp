#include "ui/share_dialog.hpp"

namespace stridescope::ui {

void ShareDialog::draw(Widgets& widgets, player::Player& /*player*/, Host& /*host*/) {
  dialog_.draw(
      widgets, text::say("Share"), 520, [](float /*width*/) { return 0.0F; }, [](Box /*content*/) {});
}

}  // namespace stridescope::ui
