#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <vector>

#include "app/application.hpp"
#include "app/web/browser_files.hpp"
#include "app/web/browser_settings.hpp"
#include "player/readouts/readout.hpp"

namespace stridescope {

// On the page, text is DOM. This host only notes where it belongs, and tells the page after each frame.
class PageHost : public ui::Host {
 public:
  explicit PageHost(Application& application) : application_(application) {}

  void type(const std::string& source, player::Edit kind);
  void set_copying(Copying copying) { copying_ = copying; }
  void set_shape(Field field) { shape_field_ = std::move(field); }
  void set_filter(std::string words) { filter_field_.text = std::move(words); }

  // Draws, then gives the JSON that web/src/frame.ts describes.
  std::string draw_frame(const Surface& surface, double now);

  void show_editor(ui::Widgets& widgets, const scene::Box& box, float font_size,
                   std::span<const player::LineAxes> axes) override;
  void show_output(ui::Widgets& widgets, const scene::Box& box) override;
  Field show_field(ui::Widgets& widgets, const scene::Box& box, FieldKind kind) override;
  void ask(const Asking& asking) override;
  void offer_files(ui::Widgets& widgets, const scene::Box& button, bool was_clicked) override;
  void save_file(const WrittenFile& file) override { download(file); }
  std::string save_bytes(const std::string& name, std::string bytes) override;
  void copy_text(const std::string& text) override;
  void paste_clipboard() override { wants_paste_ = true; }
  Copying copying() const override { return copying_; }
  std::string page_address() const override { return browser_address(); }
  void open_address(const std::string& address) override { to_open_ = address; }
  // The page passes on only the keys that no text has taken.
  bool is_typing() const override { return false; }

 private:
  // What the page was last told, of the things that are sent only when they change.
  struct Told {
    int64_t revision = 0, run_count = 0, wording = -1;
    size_t step = 0;
    int64_t listed = 0;
    std::vector<player::LineAxes> axes;
    float unit = 0;
    std::string_view theme;
    Asking asking;
    std::vector<player::Passage> passages;
    std::vector<ui::Target> targets;
  };

  void add_news(nlohmann::json& frame);

  Application& application_;
  scene::Box editor_, output_, shape_, filter_;
  std::vector<player::LineAxes> axes_;
  float code_size_ = 14;
  bool wants_file_ = false, wants_paste_ = false;
  Field shape_field_, filter_field_;
  Asking asking_;
  std::string to_copy_, to_open_;
  Copying copying_ = Copying::Waiting;
  Told on_page_;
};

// The theme's colours by name, as JSON, for the page's style sheet.
std::string theme_json(const scene::Theme& theme);

}  // namespace stridescope
