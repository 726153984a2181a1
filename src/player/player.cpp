#include "player/player.hpp"

#include <fmt/format.h>

#include <utility>

#include "player/advised_run.hpp"
#include "player/define.hpp"
#include "player/files.hpp"
#include "player/lines.hpp"
#include "player/places.hpp"
#include "player/tensor_files.hpp"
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

}  // namespace

void Player::set_source(std::string source) {
  source_ = std::move(source);
  ++revision_;
  lesson_ = lesson_matching(source_);
  controls_ = controls_in(source_);
  alert_.clear();
}

void Player::save_draft() {
  if (!std::exchange(has_unsaved_edit_, false)) return;
  const bool is_own = lesson_ == nullptr && !trimmed(source_).empty();
  // Pasting over a program, or clearing it, starts a new draft.
  if (is_rewrite(draft_, source_)) draft_.clear();
  const std::string replaced = std::exchange(draft_, is_own ? source_ : "");
  drafts_.replace(replaced, draft_);
}

void Player::switch_to(std::string_view source) {
  save_draft();
  draft_.clear();
  set_source(editable(source));
  was_opened_ = true;
  pending_ = Pending();
}

void Player::resume() {
  const std::string source = drafts_.resumes() ? drafts_.sources().front() : lessons().front().source;
  open(source);
}

void Player::open(std::string_view source) {
  switch_to(std::string(source));  // A copy, since it may be one of the drafts, which saving reorders.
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
          fmt::format("Cannot open {}: it holds more than {} MB of code", name, largest_editable_source >> 20U));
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
  const bool can_extend = lesson_ == nullptr && !latest().stop && source_.find(">>>") == std::string::npos;
  try {
    std::string extended = with_loading_lines(can_extend ? source_ : "", name, file);
    opened_files_[name] = std::move(file);
    if (lesson_ == nullptr && mentions_file(source_, name)) {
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
    open(lesson->source);
  } else {
    alert_ = fmt::format("There is no example named “{}”.", id);
  }
}

const Trace& Player::run_now(std::string_view source) {
  // A script may run hundreds of programs, which must not push the user's own out of the drafts.
  const std::string superseded = revision_ == scripted_revision_ ? draft_ : "";
  switch_to(source);
  scripted_revision_ = revision_;
  if (lesson_ == nullptr) draft_ = source_;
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
  const bool is_paste = is_rewrite(source_, source);
  if (is_paste) save_draft();
  set_source(std::move(source));
  has_unsaved_edit_ = true;
  pending_ = Pending{.seconds_left = is_paste ? 0 : typing_pause_seconds};
}

void Player::apply(std::string source) {
  type(std::move(source));
  if (pending_) pending_->seconds_left = 0;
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
  playhead_.advance(std::min(seconds, longest_frame_seconds));
  if (!pending_) return;
  pending_->seconds_left -= seconds;
  if (pending_->seconds_left <= 0) run_pending();
}

void Player::run(bindings::Effort effort) {
  save_draft();
  pending_.reset();
  // An opened file stands for any path that ends in its name, since pasted code has the folders of another machine.
  const auto find_file = [this](const std::string& path) {
    const auto opened = opened_files_.find(path.substr(path.rfind('/') + 1));
    return opened == opened_files_.end() ? std::nullopt : std::optional(opened->second);
  };
  latest_ = std::make_shared<Run>(Run{.source = source_,
                                      .revision = revision_,
                                      .trace = run_with_advice(source_, {.effort = effort, .find_file = find_file})});
  ++run_count_;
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
  if (is_new_program || (replayed && lesson_ != nullptr)) {
    replayed = opening_step(shown().steps, lesson_ != nullptr ? lesson_->start_op : "");
  }
  playhead_.seek(replayed.value_or(watched), replayed ? 0 : at);
  if (replayed || was_playing) playhead_.play();
}

}  // namespace stridescope::player
