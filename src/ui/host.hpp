#pragma once

#include <string>

#include "player/outline/line_axes.hpp"
#include "trace/file_access.hpp"
#include "ui/widgets/widgets.hpp"

namespace stridescope::ui {

// What the page and the desktop each do in their own way: text that is edited or selected, and files.
// A part that is not asked for during a frame is not shown.
class Host {
 public:
  struct Field {
    std::string text;
    bool was_submitted = false;
  };

  enum class FieldKind : uint8_t { Shape, Filter };
  struct Asking {
    std::string question, example;
    bool operator==(const Asking&) const = default;
  };

  enum class Copying : uint8_t { Waiting, Done, Refused };

  virtual ~Host() = default;

  // Comes first in each frame on which no menu or dialog is open, whichever parts are shown.
  virtual void begin_frame() {}
  virtual void show_editor(Widgets& widgets, const Box& box, float font_size,
                           std::span<const player::LineAxes> axes) = 0;
  virtual void show_output(Widgets& widgets, const Box& box) = 0;
  virtual Field show_field(Widgets& widgets, const Box& box, FieldKind kind) = 0;
  // What the field for a shape is for now. It is emptied when that changes.
  virtual void ask(const Asking& asking) = 0;
  // Called on every frame, for the Open button.
  virtual void offer_files(Widgets& widgets, const Box& button, bool was_clicked) = 0;
  // The user asked for a file that the program wrote.
  virtual void save_file(const WrittenFile& file) = 0;
  // A download on the page, and a new file in the Open menu's folder on the desktop. Gives the name or the path that
  // it got. Throws player::FileError.
  virtual std::string save_bytes(const std::string& name, std::string bytes) = 0;
  virtual void copy_text(const std::string& text) = 0;
  // Fills the empty program from the clipboard, if that has text. A browser answers later, and may refuse.
  virtual void paste_clipboard() = 0;
  // What became of the last `copy_text`. A browser answers later.
  virtual Copying copying() const = 0;
  // The page's own address without its # part; empty on the desktop.
  virtual std::string page_address() const = 0;
  // In a new tab. The desktop has no addresses to open.
  virtual void open_address(const std::string& /*address*/) {}
  // The keys belong to some text, and not to the player.
  virtual bool is_typing() const = 0;
};

}  // namespace stridescope::ui
