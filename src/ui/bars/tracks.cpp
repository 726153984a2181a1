#include "ui/bars/tracks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace stridescope::ui {
namespace {

using player::Entry;
using player::Playhead;

constexpr Font chip_font = {Face::Medium, 13};
constexpr float chip_gap = 4;

float as_float(size_t number) { return static_cast<float>(number); }

// Which of `count` equal parts a share from 0 to 1 falls in, and how far into it.
struct Part {
  size_t index = 0;
  float share = 0;
};

Part part_at(float share, size_t count) {
  const size_t index = std::min(static_cast<size_t>(share * as_float(count)), count - 1);
  return {index, share * as_float(count) - as_float(index)};
}

float chip_width(const Entry& entry) {
  return std::ceil(std::min(text::width_of(entry.label, chip_font), 180.0F)) + 22;
}

float overflow_width(size_t hidden) {
  return hidden == 0 ? 0 : std::ceil(text::width_of(fmt::format("+{}", hidden), small_font)) + 14 + chip_gap;
}

// One past the last entry that fits when the row starts at `first`. At least one always does.
size_t end_of_row(const std::vector<Entry>& entries, size_t first, float width) {
  width -= overflow_width(first) + chip_width(entries[first]);
  size_t end = first + 1;
  for (; end < entries.size(); ++end) {
    width -= chip_gap + chip_width(entries[end]);
    if (width < overflow_width(entries.size() - end - 1)) break;
  }
  return end;
}

// The row turns like a page, and stays still while the current entry is on it.
size_t start_of_row(const std::vector<Entry>& entries, size_t first, size_t current, float width) {
  const auto shows = [&](size_t start, size_t entry) { return entry < end_of_row(entries, start, width); };
  if (first > current || !shows(first, current))
    first = current > 0 && shows(current - 1, current) ? current - 1 : current;
  while (first > 0 && shows(first - 1, entries.size() - 1)) --first;
  return first;
}

bool step_chip(Widgets& widgets, const Box& box, const Entry& entry, size_t current_step) {
  const scene::Theme& theme = widgets.theme();
  const Color strong = entry.fails ? theme.danger : theme.accent;
  const bool is_current = current_step >= entry.first && current_step < entry.end();
  const std::string spoken = text::say("Step {0}: {1}", entry.first + 1, entry.label);
  const Press state = widgets.press(fmt::format("step {}", entry.first), box,
                                    {.role = Role::Option, .label = spoken, .is_on = is_current});
  const bool is_ahead = current_step < entry.first && !entry.fails;
  const Color wash = entry.fails ? theme.danger_wash : theme.accent_wash;
  const Color resting = is_ahead ? theme.panel : wash;
  widgets.painter().fill(box, is_current ? strong : resting, box.height / 2);
  if (!is_current && resting == theme.paper) {
    widgets.painter().draw(
        scene::Plate{.box = box.grown(-0.5F), .radius = box.height / 2, .edge = theme.rule, .edge_width = 1});
  }
  if (state.is_hovered) widgets.painter().fill(box, thinned(theme.ink, 0.07F), box.height / 2);
  const Color ink = is_ahead ? theme.muted : strong;
  widgets.painter().centered_text(box, text::elided(entry.label, chip_font, box.width - 12), chip_font,
                                  is_current ? theme.paper : ink);
  return state.was_clicked;
}

bool overflow_chip(Widgets& widgets, const std::string& name, const std::string& spoken, Box& row, size_t hidden) {
  if (hidden == 0) return false;
  const Box box = cut_left(row, overflow_width(hidden));
  const Press state = widgets.press(name, box, {.label = spoken});
  widgets.painter().centered_text(box, fmt::format("+{}", hidden), small_font,
                                  state.is_hovered ? widgets.theme().accent : widgets.theme().muted);
  return state.was_clicked;
}

void draw_beat_bars(const Widgets& widgets, const Box& bar, const Playhead& playhead) {
  const float pitch = bar.width / as_float(playhead.beats().size());
  const size_t count = pitch < 5 ? 1 : playhead.beats().size();
  const float gap = std::clamp(std::floor(pitch / 6), 1.0F, 5.0F);
  const float width = (bar.width + gap) / as_float(count) - gap;
  const Color color = player::fails(playhead.step()) ? widgets.theme().danger : widgets.theme().accent;
  for (size_t beat = 0; beat < count; ++beat) {
    const Box segment = {bar.x + as_float(beat) * (width + gap), bar.y, width, bar.height};
    const float done = std::min(playhead.at() * as_float(count) - as_float(beat), 1.0F);
    if (done < 1) widgets.painter().fill(segment, widgets.theme().rule, 4);
    if (done > 0) {
      widgets.painter().fill({segment.x, bar.y, std::min(std::max(bar.height, done * width), width), bar.height}, color,
                             4);
    }
  }
}

// The current beat is always named, and as many others as have room.
void draw_beat_labels(const Widgets& widgets, const Box& row, const Playhead& playhead) {
  const std::vector<scene::Beat>& beats = playhead.beats();
  constexpr Font current_font = {Face::SemiBold, 13};
  constexpr float clearance = 8;
  const float pitch = row.width / as_float(beats.size());
  const auto place = [&](size_t beat, Font font) {
    const float width = std::min(text::width_of(beats[beat].label, font), row.width);
    const float left = row.x + (as_float(beat) + 0.5F) * pitch - width / 2;
    return Box{std::max(std::min(left, row.right() - width), row.x), row.y, width + 0.5F, row.height};
  };
  const Box current = place(playhead.beat(), current_font);
  widgets.label(current, beats[playhead.beat()].label, current_font, widgets.theme().ink);
  float free_from = row.x;
  for (size_t beat = 0; beat < beats.size(); ++beat) {
    const Box box = place(beat, small_font);
    if (box.x < free_from) continue;
    free_from = box.right() + clearance;
    if (!box.overlaps(current.grown(clearance)))
      widgets.label(box, beats[beat].label, small_font, widgets.theme().muted);
  }
}

std::string step_text(const Playhead& playhead, size_t index) {
  const Step& step = playhead.timeline().steps()[index];
  if (step.imported)
    return text::say("Step {0}: {1}, line {2} of {3}", index + 1, step.op, step.imported->line, step.imported->file);
  return text::say("Step {0}: {1}, line {2}", index + 1, step.op, step.span.line);
}

}  // namespace

void draw_program_track(Widgets& widgets, const Box& box, Playhead& playhead) {
  const std::vector<Entry>& entries = playhead.timeline().entries();
  const Meaning meaning = {.role = Role::Slider,
                           .label = text::say("Step"),
                           .now = static_cast<double>(playhead.index() + 1),
                           .min = 1,
                           .max = static_cast<double>(playhead.step_count()),
                           .value = step_text(playhead, playhead.index())};
  const Press state = widgets.press("program track", {box.x, box.y - 6, box.width, 16}, meaning);
  if (state.nudge > 0) playhead.seek(playhead.index() + 1, 1);
  if (state.nudge < 0 && playhead.index() > 0) playhead.seek(playhead.index() - 1, 1);
  const Part pointed = part_at(pointer_share(box), entries.size());
  const Part within = part_at(pointed.share, entries[pointed.index].count);
  const size_t pointed_step = entries[pointed.index].first + within.index;
  if (state.is_held) playhead.seek(pointed_step, within.share);
  if (state.is_hovered) widgets.tip(step_text(playhead, pointed_step));

  const scene::Theme& theme = widgets.theme();
  const float pitch = box.width / as_float(entries.size());
  const float height = state.is_hovered || state.is_held ? 6 : 2;
  const Box line = {box.x, box.y - height / 2 + 1, box.width, height};
  const size_t current = playhead.timeline().entry_of(playhead.index());
  const float into_entry = as_float(playhead.index() - entries[current].first) + playhead.at();
  const float done = pitch * (as_float(current) + into_entry / as_float(entries[current].count));
  widgets.painter().fill(line, theme.rule);
  widgets.painter().fill({line.x, line.y, done, height}, theme.accent);
  const size_t marks = std::min(entries.size(), static_cast<size_t>(std::max(line.width / 4, 1.0F)));
  const float mark_width = line.width / as_float(marks);
  for (size_t mark = 0; mark < marks; ++mark) {
    if (playhead.timeline().fails_within(mark * entries.size() / marks, (mark + 1) * entries.size() / marks)) {
      widgets.painter().fill({line.x + mark_width * as_float(mark), line.y, mark_width, height}, theme.danger);
    }
  }
  const float knob = std::max(std::min(line.x + done, line.right() - 5), line.x + 5);
  widgets.painter().fill({knob - 5, box.y - 4, 10, 10}, entries[current].fails ? theme.danger : theme.accent, 5);
}

void draw_step_track(Widgets& widgets, const Box& box, Playhead& playhead, size_t& first_shown) {
  const std::vector<Entry>& entries = playhead.timeline().entries();
  first_shown = start_of_row(entries, first_shown, playhead.timeline().entry_of(playhead.index()), box.width);
  const size_t end = end_of_row(entries, first_shown, box.width);

  std::optional<size_t> chosen;
  Box row = box;
  if (overflow_chip(widgets, "earlier steps", text::say("Earlier steps"), row, first_shown)) chosen = first_shown - 1;
  for (size_t entry = first_shown; entry < end; ++entry) {
    const float room = row.width - overflow_width(entries.size() - end);
    const Box chip = cut_left(row, std::min(chip_width(entries[entry]), room));
    if (step_chip(widgets, chip, entries[entry], playhead.index())) chosen = entry;
    if (entry + 1 < end) cut_left(row, chip_gap);
  }
  if (overflow_chip(widgets, "later steps", text::say("Later steps"), row, entries.size() - end)) chosen = end;
  if (chosen) {
    playhead.seek(entries[*chosen].first, 0);
    playhead.play();
  }
}

void draw_beat_track(Widgets& widgets, const Box& bar, Playhead& playhead) {
  const Box reach = {bar.x - 4, bar.y - 9, bar.width + 8, bar.height + 35};
  const Meaning meaning = {.role = Role::Slider,
                           .label = text::say("Beat"),
                           .now = static_cast<double>(playhead.beat() + 1),
                           .min = 1,
                           .max = static_cast<double>(playhead.beats().size()),
                           .value = playhead.beats()[playhead.beat()].label};
  const Press state = widgets.press("beat track", reach, meaning);
  if (state.is_held) playhead.seek(playhead.index(), pointer_share(bar));
  if (state.nudge > 0) playhead.next_beat();
  if (state.nudge < 0) playhead.previous_beat();
  draw_beat_bars(widgets, bar, playhead);
  draw_beat_labels(widgets, {bar.x, bar.bottom() + bar.height - 1, bar.width, 18}, playhead);
}

}  // namespace stridescope::ui
