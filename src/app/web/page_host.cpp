#include "app/web/page_host.hpp"

#include <nlohmann/json.hpp>

#include <utility>

#include "app/screen_json.hpp"
#include "app/web/frame_json.hpp"
#include "player/readouts/report.hpp"

namespace stridescope {
namespace {

using nlohmann::json;

const char* cursor_name(ImGuiMouseCursor cursor) {
  if (cursor == ImGuiMouseCursor_Hand) return "pointer";
  if (cursor == ImGuiMouseCursor_ResizeEW) return "col-resize";
  return cursor == ImGuiMouseCursor_ResizeAll ? "grab" : "default";
}

json page_json(Application& application) {
  const player::Player& player = application.player();
  const ui::Widgets& widgets = application.screen().widgets();
  json frame = screen_json(application);
  frame["unit"] = application.magnification();
  frame["cursor"] = cursor_name(ImGui::GetMouseCursor());
  frame["explanation"] = application.screen().stage().explanation();
  frame["document"] = player.document().number();
  frame["continuesEdit"] = player.is_edit_continued();
  frame["marks"] = marks_json(player);
  frame["cover"] = box_json(widgets.cover(), application.magnification());
  frame["hasMenu"] = widgets.focus().top_layer() == ui::Layer::Menu;
  return frame;
}

// Notes the new value, and says whether it differs from the one that the page has.
template <typename Value>
bool is_news(Value& on_page, const Value& value) {
  if (on_page == value) return false;
  on_page = value;
  return true;
}

}  // namespace

void PageHost::type(const std::string& source, player::Edit kind) {
  player::Player& player = application_.player();
  const bool was_current = on_page_.revision == player.revision();
  player.type(source, kind);
  // Of a lesson's file that was pasted only the code is kept, and the editor must be given that.
  if (was_current && player.source() == source) on_page_.revision = player.revision();
}

void PageHost::copy_text(const std::string& text) {
  to_copy_ = text;
  copying_ = Copying::Waiting;
}

void PageHost::show_editor(ui::Widgets& widgets, const scene::Box& box, float font_size,
                           std::span<const player::LineAxes> axes) {
  if (!std::equal(axes.begin(), axes.end(), axes_.begin(), axes_.end())) axes_.assign(axes.begin(), axes.end());
  widgets.key_target("editor", box, {.role = ui::Role::Field});
  editor_ = box;
  code_size_ = font_size;
}

void PageHost::show_output(ui::Widgets& widgets, const scene::Box& box) {
  widgets.key_target("output field", box, {.role = ui::Role::Field});
  output_ = box;
}

ui::Host::Field PageHost::show_field(ui::Widgets& widgets, const scene::Box& box, FieldKind kind) {
  const bool is_shape = kind == FieldKind::Shape;
  widgets.key_target(is_shape ? "shape field" : "filter field", box, {.role = ui::Role::Field});
  (is_shape ? shape_ : filter_) = box;
  return is_shape ? shape_field_ : filter_field_;
}

void PageHost::ask(const Asking& asking) {
  if (is_news(asking_, asking)) shape_field_ = {};
}

void PageHost::offer_files(ui::Widgets& /*widgets*/, const scene::Box& /*button*/, bool was_clicked) {
  wants_file_ = was_clicked;
}

std::string PageHost::save_bytes(const std::string& name, std::string bytes) {
  download({name, std::make_shared<const std::string>(std::move(bytes))});
  return name;
}

void PageHost::add_news(json& frame) {
  const player::Player& player = application_.player();
  const ui::Widgets& widgets = application_.screen().widgets();
  const bool is_reworded = is_news(on_page_.wording, text::wording_revision());
  const bool is_new_run = is_news(on_page_.run_count, player.run_count());
  const bool is_new_step = is_news(on_page_.step, player.playhead().index());
  const bool is_new_listed =
      is_news(on_page_.listed, player.playhead().shows_listed() ? player.playhead().listed_count() : 0);
  const bool is_resized = is_news(on_page_.unit, application_.magnification());
  if (is_reworded) frame["words"] = words_json();
  if (is_reworded || is_new_run || is_new_step || is_new_listed) frame["tables"] = tables_json(player.playhead());
  if (is_news(on_page_.theme, widgets.theme().name)) frame["colors"] = colors_json(widgets.theme());
  if (is_news(on_page_.asking, asking_)) {
    frame["asking"]["question"] = asking_.question;
    frame["asking"]["example"] = asking_.example;
  }
  if (is_news(on_page_.revision, player.revision())) frame["source"] = player.source();
  if (is_news(on_page_.axes, axes_) || is_new_run || frame.contains("source")) frame["axes"] = axes_json(axes_);
  if (is_news(on_page_.passages, player::output_of(player))) frame["passages"] = passages_json(on_page_.passages);
  if (is_news(on_page_.targets, widgets.targets()) || is_resized) {
    frame["mirrors"] = mirrors_json(on_page_.targets, on_page_.unit);
  }
}

std::string PageHost::draw_frame(const Surface& surface, double now) {
  editor_ = output_ = shape_ = filter_ = {};
  application_.draw_frame(*this, surface, now);
  shape_field_.was_submitted = false;

  const float unit = application_.magnification();
  json frame = page_json(application_);
  frame["editor"] = box_json(editor_, unit);
  frame["output"] = box_json(output_, unit);
  frame["shape"] = box_json(shape_, unit);
  frame["filter"] = box_json(filter_, unit);
  frame["codeSize"] = code_size_ * unit;
  frame["wantsFile"] = std::exchange(wants_file_, false);
  if (std::exchange(wants_paste_, false)) frame["wantsPaste"] = true;
  if (!to_copy_.empty()) frame["toCopy"] = std::exchange(to_copy_, {});
  if (!to_open_.empty()) frame["toOpen"] = std::exchange(to_open_, {});
  add_news(frame);
  return player::json_text(frame);
}

std::string theme_json(const scene::Theme& theme) { return player::json_text(colors_json(theme)); }

}  // namespace stridescope
