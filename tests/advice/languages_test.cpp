#include <set>

#include "advice/cases.hpp"
#include "player/readouts/report.hpp"
#include "player/teaching/lessons.hpp"
#include "scene/blemishes.hpp"
#include "text/catalogue.hpp"
#include "text/speaking.hpp"
#include "text/wording.hpp"

namespace stridescope::advice {
namespace {

using Words = std::set<std::string>;

void add_latin_words(Words& words, std::string_view text) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
  while (text.find_first_of(letters) != std::string_view::npos) {
    const bool ends_a_name = text.substr(0, text.find_first_of(letters)).ends_with("…");
    text.remove_prefix(text.find_first_of(letters));
    const std::string_view word = text.substr(0, text.find_first_not_of(letters));
    text.remove_prefix(word.size());
    if (word.size() > 1 && !word.starts_with('_') && !text.starts_with("…") && !ends_a_name) words.emplace(word);
  }
}

std::vector<std::string> lessons_and_mistakes() {
  std::vector<std::string> programs;
  for (const player::Lesson& lesson : player::lessons()) programs.push_back(lesson.source);
  for (const char* file : {"errors.txt", "mistakes.txt"}) {
    for (const Example& example : examples_in(file)) programs.push_back(example.faulty);
  }
  return programs;
}

// The last step of each kind, and every mistake: the others are drawn alike.
std::vector<const Step*> telling_steps(const Trace& trace) {
  std::vector<const Step*> steps;
  std::set<size_t> kinds;
  for (size_t left = trace.steps.size(); left > 0; --left) {
    const Step& step = trace.steps[left - 1];
    if (kinds.insert(step.action.index()).second || step.diagnosis) steps.push_back(&step);
  }
  return steps;
}

float end_of_beat(size_t beat, size_t count) { return (static_cast<float>(beat) + 0.9F) / static_cast<float>(count); }

std::vector<std::string> texts_of_step(const Step& step) {
  std::vector<std::string> texts;
  for (const scene::Beat& beat : scene::beats_of(step))
    texts.insert(texts.end(), {beat.label, beat.caption, beat.detail});
  const scene::DisplayList frame = scene::draw_step(step, 1, {.viewport = {2800, 1600}});
  const auto* failing = std::get_if<Failing>(&step.action);
  const std::string error = failing ? failing->type + ": " + failing->message : "";
  for (const scene::Label& label : scene::labels_of(frame)) {
    if (error.find(label.text) == std::string::npos) texts.push_back(label.text);
  }
  if (!frame.cells.empty()) texts.push_back(scene::explain_cell(step, frame.cells.back().key));
  return texts;
}

void check_blemishes(const Step& step) {
  const size_t beats = scene::beats_of(step).size();
  for (const scene::Size stage : {scene::Size{1020, 560}, {390, 380}}) {
    for (const size_t beat : std::set<size_t>{0, beats - 1}) {
      INFO(step.op, ", beat ", beat, ", width ", stage.width);
      CHECK(scene::blemish_of(scene::draw_step(step, end_of_beat(beat, beats), {.viewport = stage}), stage) == "");
    }
  }
}

}  // namespace

TEST_CASE("in Russian, the only Latin words are those of code") {
  const text::Speaking russian(text::Language::Russian);
  Words code;
  add_latin_words(code, "shape stride strides offset dim float int bool False True None Tensor array pkl byteorder");
  add_latin_words(code,
                  "storage sequences input_size in_features in_channels num_embeddings input other mask getitem exp");
  add_latin_words(code, "weight bias indices");
  add_latin_words(code,
                  "torch nn utils rnn unsqueeze transpose permute flatten clamp min max arange len cat to for in");
  for (const text::Catalogue::Entry& entry : text::current_catalogue().entries()) add_latin_words(code, entry.forms);

  for (const std::string& program : lessons_and_mistakes()) {
    const Trace trace = advised(program);
    Words known = code;
    add_latin_words(known, program);
    std::vector<std::string> texts;
    for (const Note& note : player::notes_with_stop(trace)) {
      if (note.level != NoteLevel::Error) texts.push_back(text::shown(note.message));
      for (const Fix& fix : note.fixes) {
        texts.push_back(text::shown(fix.label));
        add_latin_words(known, fix.source);
      }
    }
    for (const Step* step : telling_steps(trace)) {
      add_latin_words(known, step->op);
      // An axis that a layer names is written as a variable would be.
      add_latin_words(known,
                      "batch time tokens features hidden layers directions heads channels length height width classes");
      if (const auto* failing = std::get_if<Failing>(&step->action)) known.insert(failing->type);
      for (std::string& text : texts_of_step(*step)) texts.push_back(std::move(text));
    }
    for (const std::string& text : texts) {
      Words english;
      add_latin_words(english, text);
      std::erase_if(english, [&](const std::string& word) { return known.contains(word); });
      CHECK_MESSAGE(english.empty(), text);
    }
  }
}

TEST_CASE("nothing overlaps or is cut off in the other languages") {
  for (const text::Language language : std::span(text::languages).subspan(1)) {
    const text::Speaking speaking(language);
    for (const player::Lesson& lesson : player::lessons()) {
      INFO(text::tag_of(language), " ", lesson.id);
      const Trace trace = advised(lesson.source);
      for (const Step* step : telling_steps(trace)) check_blemishes(*step);
    }
  }
}

TEST_CASE("all that a lesson shows is in the catalogues") {
  const text::Speaking japanese(text::Language::Japanese);
  for (const player::Lesson& lesson : player::lessons()) {
    for (const std::string& english : player::texts_of(lesson))
      CHECK_MESSAGE(text::current_catalogue().find(english), english);
  }
}

TEST_CASE("our own notes and stops are translated, and PyTorch's and Python's are not") {
  const text::Speaking russian(text::Language::Russian);
  const Trace trace = advised(">>> import warnings\n>>> warnings.warn('this is not supported')\n>>> (-1) ** 0.5\n");
  REQUIRE(trace.notes.size() == 2);
  CHECK(text::shown(trace.notes[0].message) == "Выполнено как интерактивный сеанс, без приглашений (строки 1-3).");
  CHECK(text::shown(trace.notes[1].message) == "UserWarning: this is not supported");
  CHECK(text::shown(trace.stop.value_or(Stop()).whole()) == "Unsupported: не поддерживается: комплексное число");
  CHECK(advised(prelude + "torch.arange(6).view(7)").stop.value_or(Stop()).message ==
        "shape '[7]' is invalid for input of size 6");
}

}  // namespace stridescope::advice
