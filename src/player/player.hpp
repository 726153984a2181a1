#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bindings/run.hpp"
#include "player/controls.hpp"
#include "player/drafts.hpp"
#include "player/lessons.hpp"
#include "player/playhead.hpp"

namespace stridescope::player {

// The program in the editor, what came of running it, and the place that is being watched.
class Player {
 public:
  explicit Player(DraftStore& store) : drafts_(store) {}

  const std::string& source() const { return source_; }
  // Grows whenever the source changes.
  int64_t revision() const { return revision_; }
  const Lesson* lesson() const { return lesson_; }
  std::string title() const { return lesson_ != nullptr ? lesson_->title : "Your code"; }
  const std::vector<Control>& controls() const { return controls_; }
  const Drafts& drafts() const { return drafts_; }
  // Trouble that is not the program's, such as a file that could not be read. The next edit clears it.
  const std::string& alert() const { return alert_; }
  bool is_alert_an_error() const { return alert_ != good_news_; }

  // The last run, and the run that is drawn. They differ while the code is broken.
  const Trace& latest() const { return latest_->trace; }
  const Trace& shown() const { return shown_->trace; }
  bool is_stale() const { return latest_ != shown_; }
  // Grows with each run.
  int64_t run_count() const { return run_count_; }
  // Whether the spans of `latest` are places in the source as it now is.
  bool is_up_to_date() const { return latest_->revision == revision_; }
  bool is_about_to_run_longer() const { return pending_ && pending_->effort == bindings::Effort::Long; }
  // Whether `advance` has anything to do.
  bool is_busy() const { return pending_ || playhead_.is_moving(); }

  Playhead& playhead() { return playhead_; }
  const Playhead& playhead() const { return playhead_; }

  // The draft that was open last time, or else the first lesson.
  void resume();
  // Another program takes the editor's place, and plays. The one that was there stays among the drafts.
  void open(std::string_view source);
  void open_file(std::string_view name, std::string contents);
  // Programs may read it from now on, and a line that loads it is added to the user's code.
  void open_tensor_file(std::string_view path, archive::Source file);
  void open_lesson(std::string_view id);
  // As `open`, but it runs at once with the large budget, and takes the place of a draft that came the same way.
  const Trace& run_now(std::string_view source);
  // Keeps the source without running it, until it is edited.
  void hold(std::string reason);

  // The editor's text changed. It runs when the typing pauses.
  void type(std::string source);
  // An edit made by a button or a control. It runs without delay.
  void apply(std::string source);
  // False if `shape` cannot be read as one.
  bool define_missing_name(std::string_view shape);
  void run_longer();
  // Does not wait for the typing to pause.
  void run_pending();
  void set_alert(std::string message, bool is_error = true);
  void save_draft();

  void advance(float seconds);

 private:
  struct Run {
    std::string source;
    int64_t revision = 0;
    Trace trace;
  };
  struct Pending {
    float seconds_left = 0;
    bindings::Effort effort = bindings::Effort::Typing;
  };

  void set_source(std::string source);
  void switch_to(std::string_view source);
  void run(bindings::Effort effort);
  bool should_keep_picture(bool is_new_program) const;
  void show_latest(bool is_new_program);

  Drafts drafts_;
  std::string source_;
  std::string draft_;  // The source as the drafts last saw it.
  bool has_unsaved_edit_ = false;
  int64_t revision_ = 0;
  int64_t scripted_revision_ = -1;  // The last that `run_now` made.
  const Lesson* lesson_ = nullptr;
  std::vector<Control> controls_;
  std::string alert_;
  std::string good_news_;  // The last alert that was no error.
  std::map<std::string, archive::Source> opened_files_;

  std::optional<Pending> pending_;
  bool was_opened_ = false;  // The pending run is of another program, however alike the two are.
  std::shared_ptr<const Run> latest_ = std::make_shared<Run>();
  std::shared_ptr<const Run> shown_ = latest_;
  int64_t run_count_ = 0;
  Playhead playhead_;
};

}  // namespace stridescope::player
