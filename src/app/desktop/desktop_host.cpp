#include "app/desktop/desktop_host.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <utility>

#include "player/documents/files.hpp"
#include "player/documents/lines.hpp"
#include "player/documents/opening.hpp"
#include "player/documents/tensor_files.hpp"
#include "ui/editor/text_keys.hpp"

namespace stridescope {
namespace {

scene::Color color_of(player::Tone tone, const scene::Theme& theme) {
  const std::array colors = {theme.ink, theme.muted, theme.caution, theme.danger};
  return colors.at(static_cast<size_t>(tone));
}

void paste_program(player::Player& player) {
  const char* pasted = ImGui::GetClipboardText();
  if (pasted != nullptr && !player::trimmed(pasted).empty()) player.paste(pasted);
}

// Outside the editor, undo still takes back what a control did, and a paste is a whole program.
void handle_shortcuts(player::TextBuffer& buffer, player::Player& player) {
  if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_Z)) buffer.undo();
  if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z)) buffer.redo();
  if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_V)) paste_program(player);
}

player::ChosenFile chosen_file(const std::string& path) {
  std::error_code ignored;
  try {
    const bool is_stream = path == "-" || std::filesystem::is_other(path, ignored);
    return {path, is_stream ? archive::memory_source(player::read_file(path)) : archive::file_source(path)};
  } catch (const Error& error) {
    return {.path = path, .problem = error.message};
  }
}

// Why one cannot be read is said when it is opened or imported.
std::string text_if_readable(const player::ChosenFile& file) {
  try {
    return player::text_of(file.path, file.contents);
  } catch (const player::FileError&) {
    return "";
  } catch (const Error&) {
    return "";
  }
}

// The modules in the program's folder that it names in an import, and those that they name.
void add_modules_beside(const player::ChosenFile& program, player::Player& player) {
  constexpr size_t most_modules = 64;
  if (!program.path.ends_with(".py") || !program.problem.empty()) return;
  const std::filesystem::path folder = std::filesystem::path(program.path).parent_path();
  std::vector<player::ChosenFile> found = {program};
  for (size_t next = 0; next < found.size() && found.size() <= most_modules; ++next) {
    const std::string source = text_if_readable(found[next]);
    for (std::string_view line : player::lines_of(source)) {
      line = player::trimmed(line);
      if (!line.starts_with("import ") && !line.starts_with("from ")) continue;
      while (!line.empty()) {
        const auto length =
            static_cast<size_t>(std::ranges::find_if_not(line, player::is_name_character) - line.begin());
        const std::string name = std::string(line.substr(0, length)) + ".py", path = (folder / name).string();
        line.remove_prefix(std::max<size_t>(length, 1));
        std::error_code ignored;
        if (length == 0 || !std::filesystem::is_regular_file(path, ignored) ||
            std::ranges::count(found, path, &player::ChosenFile::path) > 0)
          continue;
        player::ChosenFile module = chosen_file(path);
        if (!module.problem.empty()) continue;
        player.add_file({name, module.contents});
        found.push_back(std::move(module));
      }
    }
  }
}

}  // namespace

void DesktopHost::open_paths(const std::vector<std::string>& paths) {
  try {
    std::vector<player::ChosenFile> files;
    files.reserve(paths.size());
    for (const std::string& path : paths) files.push_back(chosen_file(path));
    for (const player::ChosenFile& file : files) add_modules_beside(file, player_);
    player::open_files(player_, files);
  } catch (const player::FileError& error) {
    player_.set_alert(error.what());
  }
}

void DesktopHost::save_file(const WrittenFile& file) {
  try {
    player_.set_notice(text::say("Saved {}", player::save_beside_others(file, files_.folder().string())));
  } catch (const player::FileError& error) {
    player_.set_alert(error.what());
  }
}

void DesktopHost::copy_text(const std::string& text) {
  glfwGetError(nullptr);
  ImGui::SetClipboardText(text.c_str());
  copying_ = glfwGetError(nullptr) == GLFW_NO_ERROR ? Copying::Done : Copying::Refused;
}

void DesktopHost::paste_clipboard() {
  sync_.around([this] { paste_program(player_); });
}

std::string DesktopHost::save_bytes(const std::string& name, std::string bytes) {
  return player::save_beside_others({name, std::make_shared<const std::string>(std::move(bytes))},
                                    files_.folder().string());
}

void DesktopHost::begin_frame() {
  if (!is_typing()) sync_.around([this] { handle_shortcuts(editor_.buffer(), player_); });
}

void DesktopHost::show_editor(ui::Widgets& widgets, const scene::Box& box, float font_size,
                              std::span<const player::LineAxes> axes) {
  std::optional<size_t> clicked;
  sync_.around([&] { clicked = editor_.draw(widgets, box, font_size, player::marks_of(player_), axes); });
  if (clicked) player_.playhead().play_step(*clicked);
}

void DesktopHost::show_output(ui::Widgets& widgets, const scene::Box& box) {
  const bool is_recolored = std::exchange(output_theme_, widgets.theme().name) != widgets.theme().name;
  if (std::vector<player::Passage> passages = player::output_of(player_); is_recolored || passages != passages_) {
    passages_ = std::move(passages);
    std::string text;
    std::vector<ui::ColorRun> colors = {ui::ColorRun()};
    for (const player::Passage& passage : passages_) {
      if (!text.empty()) text += '\n';
      colors.push_back({text.size(), color_of(passage.tone, widgets.theme())});
      text += passage.text;
    }
    output_.show(std::move(text), std::move(colors));
  }
  output_.draw(widgets, box, 12.5F);
}

ui::Host::Field DesktopHost::show_field(ui::Widgets& widgets, const scene::Box& box, FieldKind kind) {
  ui::TextView& field = kind == FieldKind::Shape ? shape_ : filter_;
  const std::string hint = kind == FieldKind::Shape ? asking_.example : text::say("Filter");
  const scene::Theme& theme = widgets.theme();
  widgets.painter().draw(scene::Plate{.box = box.grown(-0.5F),
                                      .radius = ui::corner_radius,
                                      .fill = theme.paper,
                                      .edge = field.has_keys() ? theme.accent : theme.outline,
                                      .edge_width = 1});
  if (field.buffer().text().empty()) widgets.label(ui::inset(box, 10, 0), hint, {text::Face::Mono, 13}, theme.faint);
  field.draw(widgets, box, 13);
  return {.text = field.buffer().text(), .was_submitted = field.has_keys() && ui::is_enter_pressed()};
}

void DesktopHost::ask(const Asking& asking) {
  if (asking_ != asking) shape_.buffer().reset("");
  asking_ = asking;
}

void DesktopHost::offer_files(ui::Widgets& widgets, const scene::Box& button, bool was_clicked) {
  if (const auto path = files_.draw(widgets, button, was_clicked)) open_paths({path->string()});
}

}  // namespace stridescope
