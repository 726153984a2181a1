#include "ui/editor/text_keys.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "player/documents/lines.hpp"
#include "ui/widgets/focus.hpp"

namespace stridescope::ui {
namespace {

using player::TextBuffer;

bool is_shortcut(ImGuiKey key) { return ImGui::GetIO().KeyCtrl && !ImGui::GetIO().KeyAlt && ImGui::IsKeyPressed(key); }

size_t place_left(const TextBuffer& buffer) {
  return ImGui::GetIO().KeyCtrl ? buffer.word_before(buffer.caret()) : buffer.character_before(buffer.caret());
}

size_t place_right(const TextBuffer& buffer) {
  return ImGui::GetIO().KeyCtrl ? buffer.word_after(buffer.caret()) : buffer.character_after(buffer.caret());
}

std::optional<size_t> caret_target(const TextBuffer& buffer, const TextRows& rows, size_t rows_per_page) {
  const ImGuiIO& io = ImGui::GetIO();
  const size_t row = rows.row_of(buffer.caret());
  const size_t last_row = rows.rows().size() - 1;
  const float x = rows.x_of(row, buffer.caret());
  const auto up = [&](size_t count) { return row == 0 ? 0 : rows.place_at(row - std::min(row, count), x); };
  const auto down = [&](size_t count) {
    return row == last_row ? buffer.text().size() : rows.place_at(std::min(row + count, last_row), x);
  };
  const bool collapses = buffer.has_selection() && !io.KeyShift;
  if (ImGui::IsKeyPressed(ImGuiKey_LeftArrow)) return collapses ? buffer.selection_begin() : place_left(buffer);
  if (ImGui::IsKeyPressed(ImGuiKey_RightArrow)) return collapses ? buffer.selection_end() : place_right(buffer);
  if (ImGui::IsKeyPressed(ImGuiKey_UpArrow)) return up(1);
  if (ImGui::IsKeyPressed(ImGuiKey_DownArrow)) return down(1);
  if (ImGui::IsKeyPressed(ImGuiKey_PageUp)) return up(rows_per_page);
  if (ImGui::IsKeyPressed(ImGuiKey_PageDown)) return down(rows_per_page);
  if (ImGui::IsKeyPressed(ImGuiKey_Home)) return io.KeyCtrl ? 0 : rows.rows()[row].begin;
  if (ImGui::IsKeyPressed(ImGuiKey_End)) return io.KeyCtrl ? buffer.text().size() : rows.place_at(row, FLT_MAX);
  return std::nullopt;
}

void paste_into(TextBuffer& buffer, bool is_multiline) {
  const char* clipboard = ImGui::GetClipboardText();
  if (clipboard == nullptr) return;
  const std::string text = player::editable(clipboard);
  buffer.insert(is_multiline ? text : player::line_at(text, 1));
}

}  // namespace

void handle_reading_keys(TextBuffer& buffer, const TextRows& rows, size_t rows_per_page) {
  if (const auto place = caret_target(buffer, rows, rows_per_page)) buffer.move_to(*place, ImGui::GetIO().KeyShift);
  if (is_shortcut(ImGuiKey_A)) buffer.select(0, buffer.text().size());
  if ((is_shortcut(ImGuiKey_C) || is_shortcut(ImGuiKey_X)) && buffer.has_selection()) {
    ImGui::SetClipboardText(buffer.selection().c_str());
  }
}

void take_typed_characters(TextBuffer& buffer) {
  ImGuiIO& io = ImGui::GetIO();
  for (const ImWchar character : io.InputQueueCharacters) {
    std::array<char, 5> utf8{};
    ImTextCharToUtf8(utf8.data(), character);
    if (character >= ' ' && character != 0x7F) buffer.insert(utf8.data());
  }
  io.InputQueueCharacters.clear();
}

void handle_editing_keys(TextBuffer& buffer, bool is_multiline) {
  const ImGuiIO& io = ImGui::GetIO();
  take_typed_characters(buffer);
  if (ImGui::IsKeyPressed(ImGuiKey_Backspace)) buffer.erase_towards(place_left(buffer));
  if (ImGui::IsKeyPressed(ImGuiKey_Delete)) buffer.erase_towards(place_right(buffer));
  if (is_shortcut(ImGuiKey_X)) buffer.erase_towards(buffer.caret());
  if (is_shortcut(ImGuiKey_V)) paste_into(buffer, is_multiline);
  if (is_shortcut(ImGuiKey_Z)) io.KeyShift ? buffer.redo() : buffer.undo();
  if (is_shortcut(ImGuiKey_Y)) buffer.redo();
  if (!is_multiline) return;
  if (is_enter_pressed()) buffer.break_line();
  if (ImGui::IsKeyPressed(ImGuiKey_Tab) && !io.KeyAlt) io.KeyShift ? buffer.unindent() : buffer.indent();
}

}  // namespace stridescope::ui
