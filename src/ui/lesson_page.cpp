#include "ui/lesson_page.hpp"

#include <cmath>

#include "text/wording.hpp"

namespace stridescope::ui {
namespace {

constexpr float paragraph_gap = 6;
constexpr float chip_gap = 6;
constexpr float verdict_mark_width = 20;
constexpr Font lead_font = {Face::Medium, prose_font.size};
constexpr Font choice_font = {Face::Mono, 13.5F};

// A long choice takes several lines, so that it is never cut.
std::vector<std::string> choice_lines(std::string_view choice, float chip_width) {
  return text::wrapped(choice, choice_font, chip_width - 19);
}

}  // namespace

LessonPage::LessonPage(const player::Player& player, float width) : width_(width) {
  if (const player::Question* question = player.question()) {
    add_question(player, *question);
  } else {
    add_prose(player);
  }
}

void LessonPage::add_prose(const player::Player& player) {
  const player::Lesson& lesson = *player.lesson();
  const auto written = [&](const std::string& words) { return player::prose_of(in_users_language(lesson, words)); };
  // The top bar has the title, until the code is edited.
  const std::string title = player::title_of(lesson);
  if (title != player.title() || lesson.summary.empty()) add_paragraph({{player::Style::Bold, title}}, prose_font);
  add_paragraph(written(lesson.summary), lesson.prose.empty() ? prose_font : lead_font);
  for (const std::string& paragraph : lesson.prose) add_paragraph(written(paragraph), prose_font);
}

void LessonPage::add_question(const player::Player& player, const player::Question& question) {
  const player::Solution& solution = player.quiz().solution;
  for (const std::string& paragraph : question.wording) {
    const player::Prose prose = player::prose_of(in_users_language(*player.lesson(), paragraph), solution.quotes);
    announcement_ = text::sentences({announcement_, player::plain_text(prose)});
    add_paragraph(prose, lead_font);
  }
  answer_top_ = bottom_;
  if (solution.obstacle) {
    const std::string why = text::say("There is no answer for the code as it is now. {}", solution.obstacle->text());
    return add_paragraph({{.text = why}}, prose_font, &scene::Theme::caution);
  }
  if (player.quiz().is_revealed) return add_answer(player, question);
  std::vector<Chip> chips;
  chips.reserve(solution.choices.size() + 1);
  for (const std::string& choice : solution.choices) chips.push_back({.label = choice, .choice = chips.size()});
  chips.push_back({.is_choice = false, .label = text::say("Show the answer")});
  add_chips(std::move(chips));
}

// Only the guess and the answer stay, which leaves room for the explanation.
void LessonPage::add_answer(const player::Player& player, const player::Question& question) {
  const player::Lesson& lesson = *player.lesson();
  const player::Quiz& quiz = player.quiz();
  const player::Solution& solution = quiz.solution;
  const bool is_wrong = quiz.guess && solution.choices.at(*quiz.guess) != solution.answer;
  std::vector<Chip> chips;
  if (is_wrong) chips.push_back({.label = solution.choices.at(*quiz.guess), .verdict = Verdict::Wrong});
  chips.push_back({.label = solution.answer, .verdict = Verdict::Right});
  add_chips(std::move(chips));

  announcement_ = text::say("The answer is {}.", solution.answer);
  if (quiz.guess)
    announcement_ = text::sentences({is_wrong ? text::say("Not quite.") : text::say("Correct."), announcement_});
  for (const std::string& paragraph : question.explanation) {
    const player::Prose prose = player::prose_of(in_users_language(lesson, paragraph), solution.quotes);
    announcement_ = text::sentences({announcement_, player::plain_text(prose)});
    add_paragraph(prose, prose_font);
  }
}

void LessonPage::add_paragraph(const player::Prose& prose, Font font, Color scene::Theme::*color) {
  if (prose.empty()) return;
  paragraphs_.push_back({ProseBlock(prose, font, width_), bottom_, color});
  bottom_ += paragraphs_.back().block.height() + paragraph_gap;
}

void LessonPage::add_chips(std::vector<Chip> chips) {
  const float least_height = is_phone() ? 40 : 32;
  Point pen = {0, bottom_ + 2};
  for (Chip& chip : chips) {
    const bool is_choice = chip.is_choice;
    const float mark = chip.verdict == Verdict::Open ? 0 : verdict_mark_width;
    const float words = is_choice ? std::ceil(text::width_of(chip.label, choice_font)) + 20 : button_width(chip.label);
    const float width = std::min(std::max(words + mark, least_height + 8), width_);
    const size_t lines = is_choice ? std::max<size_t>(choice_lines(chip.label, width - mark).size(), 1) : 1;
    if (pen.x + width > width_) pen = {0, bottom_ + chip_gap};
    chip.box = {pen.x, pen.y, width, least_height + static_cast<float>(lines - 1) * choice_font.size * 1.4F};
    pen.x += width + chip_gap;
    bottom_ = std::max(bottom_, chip.box.bottom());
  }
  bottom_ += paragraph_gap + 2;
  chips_ = std::move(chips);
}

void LessonPage::draw(Widgets& widgets, Point origin, player::Player& player) const {
  const auto draw_paragraphs = [&](bool is_above_chips) {
    for (const Paragraph& paragraph : paragraphs_) {
      if ((paragraph.top < answer_top_) != is_above_chips) continue;
      paragraph.block.draw(widgets, origin + Point{0, paragraph.top}, widgets.theme().*paragraph.color);
    }
  };
  draw_paragraphs(true);
  for (const Chip& chip : chips_) {
    if (chip.is_choice) {
      draw_choice(widgets, chip, chip.box.moved(origin), player);
    } else if (widgets.button("reveal", chip.box.moved(origin), chip.label)) {
      player.reveal();
    }
  }
  draw_paragraphs(false);
  if (!announcement_.empty()) widgets.announce(announcement_);
}

void LessonPage::draw_choice(Widgets& widgets, const Chip& chip, const Box& box, player::Player& player) {
  const scene::Theme& theme = widgets.theme();
  scene::Plate plate = {
      .box = box.grown(-0.5F), .radius = corner_radius, .fill = theme.paper, .edge = theme.accent, .edge_width = 1};
  Box words = box;
  if (chip.verdict == Verdict::Open) {
    const Press state = widgets.press(fmt::format("choice {}", chip.choice + 1), box, {.label = chip.label});
    if (state.is_hovered) plate.fill = theme.accent_wash;
    if (state.was_clicked) player.reveal(chip.choice);
    widgets.painter().draw(plate);
  } else {
    const bool is_right = chip.verdict == Verdict::Right;
    plate.fill = is_right ? theme.good_wash : theme.danger_wash;
    plate.edge = is_right ? theme.good : theme.danger;
    widgets.painter().draw(plate);
    const Point mark = cut_left(words, verdict_mark_width).center() + Point{5, 0};
    widgets.icon(is_right ? Icon::Check : Icon::Close, mark, plate.edge, 0.85F);
    const std::string spoken =
        is_right ? text::say("The answer is {}.", chip.label) : text::say("You chose {}.", chip.label);
    widgets.key_target(is_right ? "answer" : "guess", box, {.role = Role::Text, .label = spoken});
  }
  const std::vector<std::string> lines = choice_lines(chip.label, words.width);
  const float line_height = choice_font.size * 1.4F;
  words = band(words, static_cast<float>(lines.size()) * line_height);
  for (const std::string& line : lines) {
    widgets.painter().centered_text(cut_top(words, line_height), line, choice_font, theme.ink);
  }
}

}  // namespace stridescope::ui
