#include "ui/dialogs/export_dialog.hpp"

#include <cmath>

#include "player/documents/files.hpp"

namespace stridescope::ui {
namespace {

constexpr float export_gap = 10;
constexpr float stacked_label_height = 22;

float export_row_height() { return is_phone() ? 42 : 36; }
float choice_height() { return export_row_height() + export_gap + (is_phone() ? stacked_label_height : 0); }
float preview_height() { return screen_size().height < 560 ? 0 : is_phone() ? 200 : 250; }

size_t draw_choice(Widgets& widgets, Box& rest, const std::string& name, const std::string& heading,
                   const std::vector<std::string>& options, size_t chosen) {
  Box row = cut_top(rest, choice_height());
  cut_bottom(row, export_gap);
  const Box label = is_phone() ? cut_top(row, stacked_label_height) : cut_left(row, 96);
  widgets.label(label, heading, prose_font, widgets.theme().muted);
  widgets.read_out(label, heading);
  return widgets.segments(name, row, options, chosen);
}

// A tensor that was chosen in a checkpoint is no step of the run, and so is exported as a run of its own.
std::optional<Trace> chosen_tensor_run(const player::Playhead& playhead, ExportOrder& order) {
  if (!playhead.shows_listed() || !order.step) return std::nullopt;
  order.step = 0;
  return Trace{.steps = {playhead.step()}};
}

}  // namespace

void ExportDialog::open() {
  dialog_.open();
  if (!is_busy()) report("");
}

void ExportDialog::report(std::string outcome, bool has_failed) {
  outcome_ = std::move(outcome);
  has_failed_ = has_failed;
}

ExportOrder ExportDialog::order_for(const player::Player& player, const scene::View& shown) const {
  const player::Playhead& playhead = player.playhead();
  const bool is_still = choices_.extent == Extent::Frame;
  const char* ending = !is_still ? ".gif" : choices_.is_svg ? ".svg" : ".png";
  const bool is_whole = choices_.extent == Extent::Run;
  ExportOrder order{.file_name = player::picture_name(player.lesson(), is_whole ? "" : playhead.step().op) + ending,
                    .step = is_whole ? std::nullopt : std::optional(playhead.index()),
                    .at = is_still ? playhead.at() : 0,
                    .view = shown};

  // A camera holds for one step at one size, and a comparison or a pointed cell for one frame.
  const bool is_as_shown = choices_.dimensions == Dimensions::AsShown && shown.viewport.height >= 100;
  if (is_whole || !is_as_shown) order.view.camera = {};
  if (!is_still) {
    order.view.compares = false;
    order.view.focus.reset();
    order.view.choices.pinned.reset();
    order.view.pin = nullptr;
  }
  if (is_whole) order.view.choices.shows_all = false;
  if (is_as_shown) {
    order.scale = is_still && !choices_.is_svg ? 2 : 1;
  } else if (choices_.dimensions == Dimensions::Slide) {
    order.view.viewport = {1280, 620};
    order.scale = 1.5F;
  } else {
    order.view.viewport = {900, 500};
  }
  return order;
}

void ExportDialog::work(Host& host) {
  try {
    std::optional<ExportedFile> file = exporter_->advance();
    if (!file) return;
    const std::string saved = text::say("Saved {}", host.save_bytes(file_name_, std::move(file->bytes)));
    report(file->note.empty() ? saved : saved + "\n" + file->note);
  } catch (const player::FileError& error) {
    report(error.what(), true);
  } catch (const std::bad_alloc&) {
    exporter_->cancel();
    report(text::say("There is not enough memory for a picture of this size."), true);
  }
}

void ExportDialog::draw(Widgets& widgets, player::Player& player, Host& host, const Stage& stage) {
  if (!dialog_.is_open()) {
    if (is_busy()) exporter_->cancel();
    return;
  }
  if (player.playhead().is_moving()) player.playhead().pause();
  if (is_busy()) work(host);

  const bool is_empty = player.playhead().is_empty();
  const std::string line = is_empty ? text::say("There is no picture to export yet.") : outcome_;
  const auto height_at = [&](float width) {
    const float form = preview_height() + 3 * choice_height() + export_row_height() + 3 * export_gap;
    return (is_empty ? 0 : form) + paragraph_height(line.empty() ? " " : line, small_font, width);
  };
  dialog_.draw(widgets, text::say("Export"), 520, height_at, [&](Box rest) {
    if (!is_empty) {
      const ExportOrder order = order_for(player, stage.view());
      draw_preview(widgets, cut_top(rest, preview_height()), player, order);
      cut_top(rest, 1.5F * export_gap);
      draw_choices(widgets, rest);
      cut_top(rest, export_gap / 2);
      draw_action(widgets, cut_top(rest, export_row_height()), player, order);
      cut_top(rest, export_gap);
    }
    widgets.paragraph(rest, line, small_font, has_failed_ ? widgets.theme().danger : widgets.theme().ink);
    if (!line.empty()) widgets.announce(line);
  });
}

void ExportDialog::draw_preview(Widgets& widgets, const Box& box, const player::Player& player, ExportOrder order) {
  const scene::Theme& theme = widgets.theme();
  // An animation is shown by the frame that is on the stage.
  const bool is_whole = !order.step;
  order.step = player.playhead().index();
  const std::optional<Trace> chosen = is_whole ? std::nullopt : chosen_tensor_run(player.playhead(), order);
  order.at = player.playhead().at();
  const Box room = inset(box, 12, 12);
  if (!is_busy())
    preview_ = exporter_->preview(chosen ? *chosen : player.shown(), order, {room.width, std::max(room.height, 1.0F)});
  if (!is_shown(box)) return;
  const auto [width, height] = preview_.size;
  const Box sheet = {std::round(box.center().x - width / 2), std::round(box.center().y - height / 2), width, height};
  widgets.painter().fill(box, theme.panel, corner_radius);
  widgets.painter().fill(sheet.grown(1), theme.rule);
  widgets.painter().fill(sheet, theme.paper);
  widgets.painter().draw(preview_.picture, sheet);
}

void ExportDialog::draw_choices(Widgets& widgets, Box& rest) {
  Choices chosen = choices_;
  chosen.extent = static_cast<Extent>(draw_choice(
      widgets, rest, "export extent", text::say("Content"),
      {text::say("This frame"), text::say("This step"), text::say("Whole run")}, static_cast<size_t>(chosen.extent)));
  if (choices_.extent == Extent::Frame) {
    chosen.is_svg =
        draw_choice(widgets, rest, "export format", text::say("Format"), {"PNG", "SVG"}, chosen.is_svg ? 1 : 0) == 1;
  } else {
    draw_choice(widgets, rest, "export format", text::say("Format"), {text::say("Animated GIF")}, 0);
  }
  chosen.dimensions = static_cast<Dimensions>(draw_choice(
      widgets, rest, "export size", text::say("Size"), {text::say("As shown"), text::say("Small"), text::say("Slide")},
      static_cast<size_t>(chosen.dimensions)));
  if (chosen == choices_ || is_busy()) return;
  choices_ = chosen;
  report("");
}

// One button starts and cancels, so that the keyboard's focus stays on it.
void ExportDialog::draw_action(Widgets& widgets, Box row, const player::Player& player, const ExportOrder& order) {
  const std::string save = text::say("Save"), cancel = text::say("Cancel");
  const Box button = cut_right(row, std::max({button_width(save), button_width(cancel), 110.0F}));
  cut_right(row, 16);
  const std::optional<float> progress = exporter_->progress();
  if (progress) {
    const Box percent = cut_right(row, 44).moved({10, 0});
    widgets.progress_bar("export progress", row, *progress, text::say("Exporting"));
    widgets.label(percent, fmt::format("{}%", std::lround(*progress * 100)), small_font, widgets.theme().muted);
  } else {
    const std::string pixels = text::say("{} × {} pixels", preview_.pixel_width, preview_.pixel_height);
    widgets.label(row, pixels, small_font, widgets.theme().muted);
    widgets.read_out(row, pixels);
  }
  if (!widgets.button("export save", button, progress ? cancel : save, progress ? Emphasis::Plain : Emphasis::Strong)) {
    return;
  }
  if (progress) {
    exporter_->cancel();
    report(text::say("Cancelled. Nothing was saved."));
  } else {
    file_name_ = order.file_name;
    ExportOrder placed = order;
    const std::optional<Trace> chosen = chosen_tensor_run(player.playhead(), placed);
    exporter_->start(chosen ? *chosen : player.shown(), placed);
    report("");
  }
}

}  // namespace stridescope::ui
