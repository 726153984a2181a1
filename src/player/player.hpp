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
#include "player/quiz.hpp"

namespace stridescope::player {

// The program in the editor, what came of running it, and the place that is being watched.
class Player {
 public:
  explicit Player(DraftStore& store) : drafts_(store) {}

  const std::string& source() const { return source_; }
  // Grows whenever the source changes.
  int64_t revision() const { return revision_; }
  // Built in or the user's own. It stays while its code is edited, until another program is pasted over that.
  const Lesson* lesson() const { return lesson_; }
  // A built-in lesson that is as it was opened, controls included, so that its id says everything.
  const Lesson* untouched_lesson() const { return is_built_in_ && source_ == lesson_->source ? lesson_ : nullptr; }
  // The source with its lesson's markdown cells, as `open` takes it.
  std::string shareable_source() const;
  std::string title() const;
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
  bool is_busy() const { return pending_ || playhead_.is_moving() || is_wording_outdated(); }

  Playhead& playhead() { return playhead_; }
  const Playhead& playhead() const { return playhead_; }

  // The lesson's question that is being asked, if any.
  const Question* question() const;
  const Quiz& quiz() const { return quiz_; }
  // Nothing goes back to the prose.
  void ask(std::optional<size_t> question_index);
  // Shows the answer and plays the step that explains it. Any edit hides it again.
  void reveal(std::optional<size_t> guess = std::nullopt);

  // The draft that was open last time, or else the opening lesson.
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

  // The editor's text changed. It runs when the typing pauses. Of a pasted lesson, only the code becomes the source.
  void type(std::string source);
  // An edit made by a button or a control. It runs without delay. One that `continues` a drag is undone with the last.
  void apply(std::string source, bool continues = false);
  bool is_edit_continued() const { return continued_revision_ == revision_; }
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
    bindings::Effort effort = bindings::Effort::Typing;
    Trace trace;
  };
  struct Pending {
    float seconds_left = 0;
    bindings::Effort effort = bindings::Effort::Typing;
  };

  void set_source(std::string source, const Lesson* lesson);
  void edit(std::string source, bool keeps_lesson);
  void switch_to(std::string_view text);
  bindings::RunOptions run_options(bindings::Effort effort) const;
  std::shared_ptr<const Run> run_source(bindings::Effort effort);
  bool is_wording_outdated() const;
  void run_in_new_language();
  void solve_question();
  void advance_playhead(float seconds);
  void run(bindings::Effort effort);
  bool should_keep_picture(bool is_new_program) const;
  void show_latest(bool is_new_program);

  Drafts drafts_;
  std::string source_;
  std::string draft_;  // The source as the drafts last saw it.
  bool has_unsaved_edit_ = false;
  int64_t revision_ = 0;
  int64_t scripted_revision_ = -1;  // The last that `run_now` made.
  int64_t continued_revision_ = -1;
  const Lesson* lesson_ = nullptr;
  std::unique_ptr<const Lesson> own_lesson_;
  bool is_built_in_ = false;  // The source is a built-in lesson's, at some setting of its controls.
  // What was last pasted over, so that undoing the paste brings the prose back too.
  const Lesson* covered_lesson_ = nullptr;
  std::string covered_source_;
  Quiz quiz_;
  std::optional<size_t> explaining_step_;  // It plays for an answer, and the playhead rests at its end.
  std::vector<Control> controls_;
  std::string alert_;
  std::string good_news_;  // The last alert that was no error.
  std::map<std::string, archive::Source> opened_files_;

  std::optional<Pending> pending_;
  bool was_opened_ = false;  // The pending run is of another program, however alike the two are.
  std::shared_ptr<const Run> latest_ = std::make_shared<Run>();
  std::shared_ptr<const Run> shown_ = latest_;
  int64_t run_count_ = 0;
  int64_t wording_revision_ = 0;  // Of the last run, whose notes are in the language of that time.
  Playhead playhead_;
};

}  // namespace stridescope::player
