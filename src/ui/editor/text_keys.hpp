#pragma once

#include "player/documents/text_buffer.hpp"
#include "ui/editor/text_rows.hpp"

namespace stridescope::ui {

// This frame's keys that move the caret, select and copy.
void handle_reading_keys(player::TextBuffer& buffer, const TextRows& rows, size_t rows_per_page);

void take_typed_characters(player::TextBuffer& buffer);

// This frame's keys that change the text.
void handle_editing_keys(player::TextBuffer& buffer, bool is_multiline);

}  // namespace stridescope::ui
