#include "app/web/page_host.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>
#include <utility>

#include "player/report.hpp"

namespace stridescope {
namespace {

using nlohmann::json;

json box_json(const scene::Box& box) {
  return ui::is_shown(box) ? json::array({box.x, box.y, box.width, box.height}) : json();
}

// The editor counts UTF-16 units.
size_t utf16_size(std::string_view utf8) {
  size_t units = 0;
  while (!utf8.empty()) units += ui::take_character(utf8) > 0xFFFF ? 2 : 1;
  return units;
}

json span_json(const std::optional<SourceSpan>& span, std::string_view source) {
  if (!span) return {};
  json result;
  result["line"] = span->line;
  result["from"] = utf16_size(source.substr(0, span->begin));
  result["to"] = utf16_size(source.substr(0, span->end));
  return result;
}

json marks_json(const player::Player& player) {
  const player::Marks marks = player::marks_of(player);
  json result;
  result["lit"] = span_json(marks.lit, player.source());
  result["warnedLines"] = marks.warned_lines;
  result["litFails"] = marks.lit_fails;
  result["error"] = span_json(marks.error, player.source());
  return result;
}

json passages_json(const std::vector<player::Passage>& passages) {
  constexpr std::array tones = {"plain", "quiet", "warning", "error"};
  json list = json::array();
  for (const player::Passage& passage : passages) {
    json& entry = list.emplace_back();
    entry["tone"] = tones.at(static_cast<size_t>(passage.tone));
    entry["text"] = passage.text;
  }
  return list;
}

json place_json(const player::Playhead& playhead) {
  json place;
  place["step"] = playhead.index();
  place["op"] = playhead.is_empty() ? "" : playhead.step().op;
  place["at"] = playhead.at();
  place["beat"] = playhead.beat();
  place["isPlaying"] = playhead.is_playing();
  return place;
}

const char* cursor_name(ImGuiMouseCursor cursor) {
  if (cursor == ImGuiMouseCursor_Hand) return "pointer";
  if (cursor == ImGuiMouseCursor_ResizeEW) return "col-resize";
  return cursor == ImGuiMouseCursor_ResizeAll ? "grab" : "default";
}

json screen_json(Application& application) {
  const player::Player& player = application.player();
  const player::Caption caption = player::caption_of(player);
  json frame;
  frame["wantsFrame"] = application.wants_frame();
  frame["title"] = player.title();
  frame["cursor"] = cursor_name(ImGui::GetMouseCursor());
  frame["caption"] = caption.detail.empty() ? caption.text : caption.text + " " + caption.detail;
  frame["explanation"] = application.screen().stage().explanation();
  frame["marks"] = marks_json(player);
  frame["place"] = place_json(player.playhead());
  frame["cover"] = box_json(application.screen().widgets().cover());
  frame["hasMenu"] = ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
  json& targets = frame["targets"] = json::object();
  for (const ui::Target& target : application.screen().widgets().targets()) {
    if (ui::is_shown(target.box)) targets[target.name] = box_json(target.box);
  }
  return frame;
}

}  // namespace

void PageHost::type(std::string source) {
  application_.player().type(std::move(source));
  revision_on_page_ = application_.player().revision();
}

void PageHost::show_editor(ui::Widgets& /*widgets*/, const scene::Box& box, float font_size) {
  editor_ = box;
  code_size_ = font_size;
}

ui::Host::Field PageHost::show_shape_field(ui::Widgets& /*widgets*/, const scene::Box& box) {
  shape_ = box;
  return shape_field_;
}

void PageHost::offer_files(ui::Widgets& /*widgets*/, const scene::Box& /*button*/, bool was_clicked) {
  wants_file_ = was_clicked;
}

std::string PageHost::save_bytes(const std::string& name, std::string bytes) {
  download({name, std::make_shared<const std::string>(std::move(bytes))});
  return name;
}

std::string PageHost::draw_frame(const Surface& surface, double now) {
  editor_ = output_ = shape_ = {};
  application_.draw_frame(*this, surface, now);
  shape_field_.was_submitted = false;

  json frame = screen_json(application_);
  frame["editor"] = box_json(editor_);
  frame["output"] = box_json(output_);
  frame["shape"] = box_json(shape_);
  frame["codeSize"] = code_size_;
  frame["wantsFile"] = std::exchange(wants_file_, false);
  if (!to_copy_.empty()) frame["toCopy"] = std::exchange(to_copy_, {});
  if (!to_open_.empty()) frame["toOpen"] = std::exchange(to_open_, {});
  const player::Player& player = application_.player();
  if (std::exchange(revision_on_page_, player.revision()) != player.revision()) frame["source"] = player.source();
  if (std::vector<player::Passage> passages = player::output_of(player); passages != passages_on_page_) {
    frame["passages"] = passages_json(passages);
    passages_on_page_ = std::move(passages);
  }
  return player::json_text(frame);
}

std::string theme_json(const scene::Theme& theme) {
  json colors;
  const auto add = [&](const char* name, scene::Color color) {
    colors[name] = fmt::format("#{:02x}{:02x}{:02x}", color.red, color.green, color.blue);
  };
  add("paper", theme.paper);
  add("outline", theme.outline);
  add("ink", theme.ink);
  add("muted", theme.muted);
  add("faint", theme.faint);
  add("accent", theme.accent);
  add("accent-wash", theme.accent_wash);
  add("good", theme.good);
  add("caution", theme.caution);
  add("caution-wash", theme.caution_wash);
  add("danger", theme.danger);
  add("danger-wash", theme.danger_wash);
  return player::json_text(colors);
}

}  // namespace stridescope
