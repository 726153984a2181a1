#include "player/player.hpp"

#include <utility>

#include "player/advised_run.hpp"
#include "player/define.hpp"
#include "player/files.hpp"
#include "player/lesson_file.hpp"
#include "player/lines.hpp"
#include "player/places.hpp"
#include "player/tensor_files.hpp"
#include "text/language.hpp"
#include "text/message.hpp"
#include "trace/file_map.hpp"

namespace stridescope::player {
namespace {

constexpr float typing_pause_seconds = 0.3F;
constexpr float longest_frame_seconds = 0.25F;  // After a stall the animation goes on from where it was.
constexpr size_t largest_editable_source = size_t{2} << 20U;

// PyTorch refused a call: the picture has a step that shows why.
bool ends_in_drawn_error(const Trace& trace) {
  const auto* failure = trace.steps.empty() ? nullptr : std::get_if<Failing>(&trace.steps.back().action);
  return failure != nullptr && !failure->caught;
}

// A markdown cell that is typed, or pasted into the middle of a program, stays in the editor.
bool is_pasted_lesson(std::string_view before, std::string_view after) {
  constexpr size_t shortest_lesson = 24;
  const Difference change = difference(before, after);
  const bool is_whole = is_rewrite(before, after) || (change.begin == 0 && change.added > shortest_lesson);
  return is_whole && parse_lesson(after).has_value();
}

}  // namespace

std::string Player::shareable_source() const { return lesson_ != nullptr ? lesson_file(*lesson_, source_) : source_; }

std::string Player::title() const {
  if (lesson_ == nullptr || (lesson_->is_built_in() && !is_built_in_)) return text::say("Your code");
  return title_of(*lesson_);
}

void Player::set_source(std::string source, const Lesson* lesson) {
  source_ = std::move(source);
  ++revision_;
  const Lesson* matching = lesson == nullptr || lesson->is_built_in() ? lesson_matching(source_) : nullptr;
  if (lesson == nullptr) lesson = matching;
  if (std::exchange(lesson_, lesson) != lesson) quiz_ = {};
  is_built_in_ = matching != nullptr && matching == lesson;
  controls_ = controls_in(source_);
  quiz_.hide();
  explaining_step_.reset();
  alert_.clear();
}

void Player::save_draft() {
  if (!std::exchange(has_unsaved_edit_, false)) return;
  const bool is_own = !is_built_in_ && (lesson_ != nullptr || !trimmed(source_).empty());
  const std::string whole = shareable_source();
  // Pasting over a program, or clearing it, starts a new draft.
  if (is_rewrite(draft_, whole)) draft_.clear();
  const std::string replaced = std::exchange(draft_, is_own ? whole : "");
  drafts_.replace(replaced, draft_);
}

void Player::switch_to(std::string_view text) {
  std::string source = editable(text);  // A copy, since it may be one of the drafts, which saving reorders.
  save_draft();
  draft_.clear();
  covered_lesson_ = nullptr;
  if (std::optional<Lesson> parsed = parse_lesson(source)) {
    own_lesson_ = std::make_unique<const Lesson>(std::move(*parsed));
    const Lesson* original = original_of(*own_lesson_);
    set_source(own_lesson_->source, original != nullptr ? original : own_lesson_.get());
    alert_ = own_lesson_->problem;
  } else {
    set_source(std::move(source), nullptr);
  }
  quiz_ = {};
  was_opened_ = true;
  pending_ = Pending();
}

void Player::resume() { open(drafts_.resumes() ? drafts_.sources().front() : opening_lesson().text); }

void Player::open(std::string_view source) {
  switch_to(source);
  has_unsaved_edit_ = true;
  save_draft();
}

void Player::open_file(std::string_view name, std::string contents) {
  if (is_tensor_file(name, archive::memory_source(contents.substr(0, 16)))) {
    return open_tensor_file(name, archive::memory_source(std::move(contents)));
  }
  try {
    const std::string program = program_in(name, std::move(contents));
    if (program.size() > largest_editable_source) {
      throw FileError(
          text::say("Cannot open {}: it holds more than {} MB of code", name, largest_editable_source >> 20U));
    }
    open(program);
  } catch (const FileError& error) {
    alert_ = editable(error.what());
  }
}

void Player::open_tensor_file(std::string_view path, archive::Source file) {
  run_pending();
  const std::string name = editable(path.substr(path.rfind('/') + 1));
  // A line would never be reached after an error, and would pass for output in a transcript. Such code stays a draft.
  const bool can_extend = !is_built_in_ && !latest().stop && source_.find(">>>") == std::string::npos;
  try {
    std::string extended = with_loading_lines(can_extend ? source_ : "", name, file);
    opened_files_[name] = std::move(file);
    if (!is_built_in_ && mentions_file(source_, name)) {
      alert_.clear();
    } else if (can_extend) {
      apply(std::move(extended));
    } else {
      open(extended);
    }
  } catch (const FileError& error) {
    return set_alert(editable(error.what()));
  }
  run(bindings::Effort::Typing);
  const auto loads_it = [&name](const Step& step) {
    const auto* filing = std::get_if<Filing>(&step.action);
    return filing != nullptr && filing->is_loading && filing->map->name.ends_with(name);
  };
  const std::vector<Step>& steps = latest().steps;
  if (const auto step = std::find_if(steps.begin(), steps.end(), loads_it); step != steps.end()) {
    show_latest(false);
    playhead_.seek(static_cast<size_t>(step - steps.begin()), 0);
    playhead_.play();
  }
}

void Player::set_alert(std::string message, bool is_error) {
  alert_ = std::move(message);
  if (!is_error) good_news_ = alert_;
}

void Player::open_lesson(std::string_view id) {
  if (const Lesson* lesson = lesson_named(id)) {
    open(lesson->text);
  } else {
    alert_ = text::say("There is no lesson named “{}”.", id);
  }
}

const Trace& Player::run_now(std::string_view source) {
  // A script may run hundreds of programs, which must not push the user's own out of the drafts.
  const std::string superseded = revision_ == scripted_revision_ ? draft_ : "";
  switch_to(source);
  scripted_revision_ = revision_;
  if (!is_built_in_) draft_ = shareable_source();
  drafts_.replace(superseded, draft_);
  run(bindings::Effort::Long);
  return latest();
}

void Player::hold(std::string reason) {
  save_draft();
  pending_.reset();
  alert_ = std::move(reason);
}

void Player::type(std::string source) {
  if (source == source_) return;
  if (is_pasted_lesson(source_, source)) return open(source);
  const bool keeps_lesson = !is_rewrite(source_, source);
  edit(std::move(source), keeps_lesson);
}

void Player::apply(std::string source, bool continues) {
  if (source != source_) {
    edit(std::move(source), /*keeps_lesson=*/true);
    if (continues) continued_revision_ = revision_;
  }
  if (pending_) pending_->seconds_left = 0;
}

void Player::edit(std::string source, bool keeps_lesson) {
  const bool is_paste = is_rewrite(source_, source);
  const Lesson* lesson = lesson_;
  if (!keeps_lesson || trimmed(source).empty()) lesson = nullptr;
  if (is_paste || lesson != lesson_) save_draft();
  if (lesson == nullptr && source == covered_source_) lesson = covered_lesson_;
  if (lesson_ != nullptr && lesson != lesson_) {
    covered_lesson_ = lesson_;
    covered_source_ = source_;
    draft_.clear();
  }
  set_source(std::move(source), lesson);
  has_unsaved_edit_ = true;
  pending_ = Pending{.seconds_left = is_paste ? 0 : typing_pause_seconds};
}

const Question* Player::question() const { return quiz_.index ? &lesson_->questions.at(*quiz_.index) : nullptr; }

void Player::ask(std::optional<size_t> question_index) {
  if (lesson_ == nullptr || question_index >= lesson_->questions.size()) return;
  quiz_ = {.index = question_index};
  if (is_up_to_date()) solve_question();
}

void Player::reveal(std::optional<size_t> guess) {
  // The choices that the user saw were those of the code as it was.
  if (!is_up_to_date()) return run_pending();
  if (question() == nullptr || quiz_.solution.obstacle) return;
  quiz_.is_revealed = true;
  if (guess && *guess < quiz_.solution.choices.size()) quiz_.guess = guess;
  explaining_step_ = is_stale() ? std::nullopt : step_called(shown().steps, question()->shown_call);
  if (!explaining_step_) return;
  playhead_.seek(*explaining_step_, 0);
  playhead_.play();
}

void Player::solve_question() {
  if (question() != nullptr) quiz_.solution = solve(*question(), source_, run_options(latest_->effort));
}

bool Player::define_missing_name(std::string_view shape) {
  const auto sizes = parse_shape(shape);
  const std::optional<Stop>& stop = latest().stop;
  if (!sizes || !is_up_to_date() || !stop || stop->undefined_name.empty()) return false;
  apply(with_definition(source_, *stop, *sizes));
  return true;
}

void Player::run_longer() { pending_ = Pending{.effort = bindings::Effort::Long}; }

void Player::run_pending() {
  if (pending_) run(pending_->effort);
}

void Player::advance(float seconds) {
  advance_playhead(std::min(seconds, longest_frame_seconds));
  if (is_wording_outdated() && !pending_) run_in_new_language();
  if (!pending_) return;
  pending_->seconds_left -= seconds;
  if (pending_->seconds_left <= 0) run_pending();
}

void Player::advance_playhead(float seconds) {
  if (!playhead_.is_playing() || playhead_.index() != explaining_step_) explaining_step_.reset();
  playhead_.advance(seconds);
  if (explaining_step_ && playhead_.index() != explaining_step_) playhead_.seek(*explaining_step_, 1);
}

bool Player::is_wording_outdated() const { return wording_revision_ != text::wording_revision(); }

// The steps stay the same, and so does the place in them.
void Player::run_in_new_language() {
  wording_revision_ = text::wording_revision();
  if (run_count_ == 0 || !is_up_to_date()) return;
  const bool was_stale = is_stale();
  const size_t watched = playhead_.index();
  const float at = playhead_.at();
  const bool was_playing = playhead_.is_playing();
  latest_ = run_source(latest_->effort);
  if (!was_stale) shown_ = latest_;
  playhead_.load(shown().steps);
  playhead_.seek(watched, at);
  if (was_playing) playhead_.play();
}

bindings::RunOptions Player::run_options(bindings::Effort effort) const {
  // An opened file stands for any path that ends in its name, since pasted code has the folders of another machine.
  const auto find_file = [this](const std::string& path) {
    const auto opened = opened_files_.find(path.substr(path.rfind('/') + 1));
    return opened == opened_files_.end() ? std::nullopt : std::optional(opened->second);
  };
  return {.effort = effort, .find_file = find_file};
}

std::shared_ptr<const Player::Run> Player::run_source(bindings::Effort effort) {
  ++run_count_;
  wording_revision_ = text::wording_revision();
  return std::make_shared<Run>(Run{.source = source_,
                                   .revision = revision_,
                                   .effort = effort,
                                   .trace = run_with_advice(source_, run_options(effort))});
}

void Player::run(bindings::Effort effort) {
  save_draft();
  pending_.reset();
  latest_ = run_source(effort);
  solve_question();
  const bool is_new_program = std::exchange(was_opened_, false) || is_rewrite(shown_->source, source_);
  if (should_keep_picture(is_new_program)) {
    playhead_.pause();
  } else {
    show_latest(is_new_program);
  }
}

// Half-typed code stops early, and would take away the steps that the user is looking at.
bool Player::should_keep_picture(bool is_new_program) const {
  if (!latest().stop || ends_in_drawn_error(latest()) || shown().steps.empty()) return false;
  return is_new_program ? latest().steps.empty() : latest().steps.size() < shown().steps.size();
}

void Player::show_latest(bool is_new_program) {
  const std::shared_ptr<const Run> before = std::exchange(shown_, latest_);
  const size_t watched = playhead_.index();
  const float at = playhead_.at();
  const bool was_playing = playhead_.is_playing();
  playhead_.load(shown().steps);

  auto replayed = step_to_replay(before->trace.steps, shown().steps, watched, difference(before->source, source_));
  const bool is_new_setting = lesson_ != nullptr && without_settings(before->source) == without_settings(source_);
  if (is_new_program || (replayed && is_new_setting)) {
    replayed = step_called(shown().steps, lesson_ != nullptr ? lesson_->start_op : "");
    if (!replayed) replayed = opening_step(shown().steps, "");
  }
  playhead_.seek(replayed.value_or(watched), replayed ? 0 : at);
  if (replayed || was_playing) playhead_.play();
}

}  // namespace stridescope::player
