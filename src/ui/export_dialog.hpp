#pragma once

#include "player/player.hpp"
#include "ui/dialog.hpp"
#include "ui/exporter.hpp"
#include "ui/host.hpp"
#include "ui/stage.hpp"

namespace stridescope::ui {

// Saves the stage as a picture or an animation.
class ExportDialog {
 public:
  void open() { dialog_.open(); }
  void draw(Widgets& widgets, player::Player& player, Host& host, const Stage& stage);
  // Frames keep coming while this holds.
  bool is_busy() const { return false; }
  void set_exporter(Exporter& exporter) { exporter_ = &exporter; }

 private:
  Dialog dialog_{"export dialog"};
  Exporter* exporter_ = nullptr;
};

}  // namespace stridescope::ui
