#include "ui/editor/text_view.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/editor/text_keys.hpp"
#include "ui/widgets/chips.hpp"

namespace stridescope::ui {

float TextView::row_height() const { return std::round(font_.size * 1.5F); }

float TextView::top_margin() const {
  if (kind_ == Kind::Field) return 5;
  return kind_ == Kind::Code ? 10 : 0;
}

float TextView::gutter_width() const {
  if (kind_ != Kind::Code) return kind_ == Kind::Output ? 20 : 10;
  return rows_.rows().back().line < 1000 ? 42 : 60;
}

Box TextView::row_box(const Box& content, size_t row) const {
  const auto crowded = std::lower_bound(crowded_rows_.begin(), crowded_rows_.end(), row);
  const auto above = static_cast<float>(row) + static_cast<float>(crowded - crowded_rows_.begin());
  return {content.x, content.y + top_margin() + above * row_height(), content.width, row_height()};
}

// From the top of the content.
size_t TextView::row_at(float y) const {
  size_t low = 0, high = rows_.rows().size() - 1;
  while (low < high) {
    const size_t middle = (low + high + 1) / 2;
    if (row_box({}, middle).y <= y) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

void TextView::place_axes(std::span<const player::LineAxes> axes) {
  axes_ = std::vector(axes.begin(), axes.end());
  axes_rows_.clear();
  crowded_rows_.clear();
  const std::vector<TextRows::Row>& rows = rows_.rows();
  for (const player::LineAxes& line : axes_) {
    const auto next =
        std::partition_point(rows.begin() + 1, rows.end(), [&](const auto& row) { return row.line <= line.line; });
    const auto row = static_cast<size_t>(next - rows.begin()) - 1;
    axes_rows_.push_back(row);
    if (rows_.x_of(row, rows[row].end) + 6 + axis_chips_width(line.chips) > wrapped_width_)
      crowded_rows_.push_back(row);
  }
}

// In a column, where the line leaves room for that.
Box TextView::axes_box(const Box& content, size_t place) const {
  constexpr float column_width = 128;
  const size_t row = axes_rows_[place];
  const bool is_below = std::binary_search(crowded_rows_.begin(), crowded_rows_.end(), row);
  // A row of their own may reach into the gutter.
  const float width = std::min(axis_chips_width(axes_[place].chips), wrapped_width_ + gutter_width() - 4);
  const float text_end = is_below ? 0 : rows_.x_of(row, rows_.rows()[row].end) + 6;
  const float left = std::min(std::max(wrapped_width_ - column_width, text_end), wrapped_width_ - width);
  return {content.x + gutter_width() + left, row_box(content, row).y + (is_below ? row_height() : 0), width,
          row_height()};
}

void TextView::show(std::string text, std::vector<ColorRun> colors) {
  to_reveal_ = text.size();
  buffer_.reset(std::move(text));
  colors_ = std::move(colors);
}

void TextView::wrap(const Widgets& widgets, const Box& box, Font font) {
  const float width = kind_ == Kind::Field ? FLT_MAX : box.width - gutter_width() - 12;
  const bool has_colors = std::exchange(colored_for_, widgets.theme().name) == widgets.theme().name;
  if (has_colors && wrapped_revision_ == buffer_.revision() && wrapped_width_ == width && font_ == font) return;
  wrapped_revision_ = buffer_.revision();
  wrapped_width_ = width;
  font_ = font;
  rows_ = TextRows(widgets.painter(), buffer_.text(), font, width);
  place_axes(axes_);
  if (kind_ != Kind::Output) colors_ = python_colors(buffer_.text(), widgets.theme());
}

void TextView::handle_keys(Focus& focus, const Box& box) {
  if (focus.has_moved()) is_passed_through_ = focus.is_visible();
  if (is_passed_through_ && ImGui::IsKeyPressed(ImGuiKey_Tab)) return;
  const size_t caret = buffer_.caret();
  const int64_t revision = buffer_.revision();
  // What shares a slow frame with a shortcut was typed before it.
  if (kind_ != Kind::Output && ImGui::GetIO().KeyCtrl) take_typed_characters(buffer_);
  handle_reading_keys(buffer_, rows_, static_cast<size_t>(std::max(box.height / row_height() - 1, 1.0F)));
  if (kind_ != Kind::Output) handle_editing_keys(buffer_, kind_ == Kind::Code);
  if (buffer_.caret() != caret || buffer_.revision() != revision) {
    to_reveal_ = buffer_.caret();
    is_passed_through_ = false;
  }
  if (kind_ == Kind::Code && !is_passed_through_) focus.keep_tab();
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) {
    focus.move_to("", false);
    has_keys_ = false;
  }
  // Makes Dear ImGui keep letters and other keys in their order when they come faster than frames.
  ImGui::GetCurrentContext()->WantTextInputNextFrame = 1;
}

void TextView::handle_pointer(Widgets& widgets, const Box& box, const Box& content) {
  const Press state = widgets.press(name_, box, {.role = Role::Field}, ImGuiMouseCursor_TextInput);
  const bool is_new_press = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  if (is_new_press && state.is_held) {
    widgets.focus().move_to(name_, false);
    has_keys_ = true;
    is_passed_through_ = false;
  }
  if (!state.is_held || !ImGui::IsMousePosValid()) return;

  const Point place = pointer() - content.origin();
  const size_t pointed = rows_.place_at(row_at(place.y), place.x - gutter_width());
  if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    buffer_.select_word(pointed);
  } else if (is_new_press || ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2)) {
    buffer_.move_to(pointed, !is_new_press || ImGui::GetIO().KeyShift);
    to_reveal_ = pointed;
  }
}

// The text never moves under someone who is typing.
void TextView::follow(const player::Marks& marks) {
  const std::optional<SourceSpan>& mark = marks.lit ? marks.lit : marks.error;
  if (!mark || followed_ == mark->begin) return;
  followed_ = mark->begin;
  if (!has_keys_) to_reveal_ = mark->begin;
}

void TextView::scroll_to(size_t place, const Box& box) const {
  const float margin = std::min(row_height() * (has_keys_ ? 0.5F : 3), (box.height - row_height()) / 2);
  const Box row = row_box({}, rows_.row_of(place));
  ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), row.bottom() + margin - box.height), row.y - margin));
}

std::optional<Box> TextView::range_box(const Box& box, size_t row, size_t begin, size_t end) const {
  if (rows_.row_of(begin) > row || end <= rows_.rows()[row].begin || begin >= end) return std::nullopt;
  const float left = rows_.x_of(row, begin);
  return Box{box.x + gutter_width() + left, box.y, std::max(rows_.x_of(row, end) - left, 4.0F), box.height};
}

void TextView::draw_marks(const Widgets& widgets, const Box& box, size_t row, const player::Marks& marks) const {
  const scene::Theme& theme = widgets.theme();
  const TextRows::Row& place = rows_.rows()[row];
  const size_t first_letter = std::min(buffer_.text().find_first_not_of(' ', place.begin), place.end);
  const auto span_box = [&](const SourceSpan& span) {
    return range_box(box, row, std::max(span.begin, first_letter), span.end);
  };
  const bool has_error = marks.error && marks.error->line == place.line;
  const Box whole = {box.x, box.y, box.width, row_box({}, row + 1).y - row_box({}, row).y};
  if (has_error) {
    widgets.painter().fill(whole, theme.danger_wash);
  } else if (std::count(marks.warned_lines.begin(), marks.warned_lines.end(), place.line) > 0) {
    widgets.painter().fill(whole, theme.caution_wash);
  } else if (marks.lit && marks.lit->line == place.line) {
    widgets.painter().fill(whole, theme.accent_wash);
  }
  if (marks.lit) {
    if (const auto lit = span_box(*marks.lit)) {
      widgets.painter().fill(inset(*lit, -2, 0), thinned(marks.lit_fails ? theme.danger : theme.accent, 0.17F), 4);
    }
  }
  if (auto error = marks.error ? span_box(*marks.error) : std::nullopt) {
    widgets.painter().fill(cut_bottom(*error, 2), theme.danger);
  }
  if (const auto selected = range_box(box, row, buffer_.selection_begin(), buffer_.selection_end())) {
    widgets.painter().fill(*selected, thinned(has_keys_ ? theme.accent : theme.faint, 0.28F));
  }
}

void TextView::draw_row(const Widgets& widgets, const Box& box, size_t row, bool has_error) const {
  const scene::Theme& theme = widgets.theme();
  const TextRows::Row& place = rows_.rows()[row];
  const Point start = middle_left(box) + Point{gutter_width(), 0};
  if (kind_ == Kind::Code && place.starts_line) {
    const Font font = {has_error ? Face::MonoBold : Face::Mono, 12};
    const std::string number = std::to_string(place.line);
    widgets.painter().text(start - Point{14 + widgets.painter().width_of(number, font), 0}, number, font,
                           has_error ? theme.danger : theme.faint);
  }
  const auto starts_by = [&](size_t limit) { return [limit](const ColorRun& run) { return run.begin <= limit; }; };
  for (size_t begin = place.begin; begin < place.end;) {
    const auto next = std::partition_point(colors_.begin(), colors_.end(), starts_by(begin));
    std::string_view piece = std::string_view(buffer_.text()).substr(begin, place.end - begin);
    if (next != colors_.end()) piece = piece.substr(0, next->begin - begin);
    piece = piece.substr(0, std::min(piece.find('\t'), piece.size()) + 1);  // What follows a tab is placed anew.
    widgets.painter().text(start + Point{rows_.x_of(row, begin), 0}, piece, font_, std::prev(next)->color);
    begin += piece.size();
  }
  if (has_keys_ && kind_ != Kind::Output && rows_.row_of(buffer_.caret()) == row) {
    widgets.painter().fill({start.x + rows_.x_of(row, buffer_.caret()) - 1, box.y + 1, 2, box.height - 2},
                           theme.accent);
  }
}

std::optional<size_t> TextView::draw(Widgets& widgets, const Box& box, float font_size, const player::Marks& marks,
                                     std::span<const player::LineAxes> axes) {
  has_keys_ = widgets.focus().name() == name_;
  last_frame_ = ImGui::GetFrameCount();
  const Font font = {Face::Mono, font_size};
  wrap(widgets, box, font);
  if (has_keys_) handle_keys(widgets.focus(), box);
  wrap(widgets, box, font);
  if (!std::equal(axes.begin(), axes.end(), axes_.begin(), axes_.end())) place_axes(axes);
  if (std::exchange(height_before_, box.height) != box.height) followed_.reset();
  follow(marks);
  std::optional<size_t> clicked;

  const float height = row_box({}, rows_.rows().size()).y + (kind_ == Kind::Field ? 0 : 10);
  widgets.scroll_area(name_.c_str(), box, height, [&](Box content) {
    if (kind_ == Kind::Field) content.x -= std::max(rows_.x_of(0, buffer_.caret()) + 20 - box.width, 0.0F);
    const size_t first = row_at(box.y - content.y), last = row_at(box.bottom() - content.y);
    const auto first_axes =
        static_cast<size_t>(std::lower_bound(axes_rows_.begin(), axes_rows_.end(), first) - axes_rows_.begin());
    const auto end_axes =
        static_cast<size_t>(std::upper_bound(axes_rows_.begin(), axes_rows_.end(), last) - axes_rows_.begin());
    std::optional<size_t> hovered;
    for (size_t place = first_axes; place < end_axes; ++place) {
      const Press state = widgets.press(fmt::format("axes {}", axes_[place].line), axes_box(content, place));
      if (state.is_hovered) hovered = place;
      if (state.was_clicked) clicked = axes_[place].step;
    }
    handle_pointer(widgets, box, content);
    if (const auto place = std::exchange(to_reveal_, std::nullopt)) scroll_to(*place, box);
    if (kind_ == Kind::Code && buffer_.text().empty()) {
      widgets.label(row_box(content, 0).moved({gutter_width() + 4, 0}),
                    text::say("Paste PyTorch code or an error here"), font_, widgets.theme().faint);
    }
    for (size_t row = first; row <= last; ++row) {
      draw_marks(widgets, row_box(content, row), row, marks);
      draw_row(widgets, row_box(content, row), row, marks.error && marks.error->line == rows_.rows()[row].line);
    }
    for (size_t place = first_axes; place < end_axes; ++place) {
      Box row = axes_box(content, place);
      for (const player::AxisChip& chip : axis_chips_within(axes_[place].chips, row.width))
        draw_axis_chip(widgets, row, chip, place == hovered);
    }
  });
  return clicked;
}

}  // namespace stridescope::ui
