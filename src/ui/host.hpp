#pragma once

#include <string>

#include "trace/filing.hpp"
#include "ui/widgets.hpp"

namespace stridescope::ui {

// What the page and the desktop each do in their own way: text that is edited or selected, and files.
// A part that is not asked for during a frame is not shown.
class Host {
 public:
  struct Field {
    std::string text;
    bool was_submitted = false;
  };

  virtual ~Host() = default;

  virtual void show_editor(Widgets& widgets, const Box& box, float font_size) = 0;
  virtual void show_output(Widgets& widgets, const Box& box) = 0;
  virtual Field show_shape_field(Widgets& widgets, const Box& box) = 0;
  // Called on every frame, for the Open button.
  virtual void offer_files(Widgets& widgets, const Box& button, bool was_clicked) = 0;
  // The user asked for a file that the program wrote.
  virtual void save_file(const WrittenFile& file) = 0;
  // The keys belong to some text, and not to the player.
  virtual bool is_typing() const = 0;
};

}  // namespace stridescope::ui
