#pragma once

#include "app/desktop/file_menu.hpp"
#include "player/documents/editor_sync.hpp"
#include "player/readouts/readout.hpp"
#include "ui/editor/text_view.hpp"
#include "ui/host.hpp"

namespace stridescope {

class DesktopHost : public ui::Host {
 public:
  explicit DesktopHost(player::Player& player) : player_(player) {}

  void open_paths(const std::vector<std::string>& paths);

  void begin_frame() override;
  void show_editor(ui::Widgets& widgets, const scene::Box& box, float font_size,
                   std::span<const player::LineAxes> axes) override;
  void show_output(ui::Widgets& widgets, const scene::Box& box) override;
  Field show_field(ui::Widgets& widgets, const scene::Box& box, FieldKind kind) override;
  void ask(const Asking& asking) override;
  void offer_files(ui::Widgets& widgets, const scene::Box& button, bool was_clicked) override;
  void save_file(const WrittenFile& file) override;
  std::string save_bytes(const std::string& name, std::string bytes) override;
  void copy_text(const std::string& text) override;
  void paste_clipboard() override;
  Copying copying() const override { return copying_; }
  std::string page_address() const override { return ""; }
  bool is_typing() const override {
    return editor_.has_keys() || output_.has_keys() || shape_.has_keys() || filter_.has_keys();
  }

 private:
  player::Player& player_;
  Asking asking_;
  ui::TextView editor_{"editor", ui::TextView::Kind::Code};
  ui::TextView output_{"output field", ui::TextView::Kind::Output};
  ui::TextView shape_{"shape field", ui::TextView::Kind::Field};
  ui::TextView filter_{"filter field", ui::TextView::Kind::Field};
  player::EditorSync sync_{player_, editor_.buffer()};
  Copying copying_ = Copying::Waiting;
  std::vector<player::Passage> passages_;
  std::string_view output_theme_;
  FileMenu files_;
};

}  // namespace stridescope
