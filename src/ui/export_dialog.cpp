#include "ui/export_dialog.hpp"

namespace stridescope::ui {

void ExportDialog::draw(Widgets& widgets, player::Player& /*player*/, Host& /*host*/, const Stage& /*stage*/) {
  dialog_.draw(
      widgets, text::say("Export"), 520, [](float /*width*/) { return 0.0F; }, [](Box /*content*/) {});
}

}  // namespace stridescope::ui
