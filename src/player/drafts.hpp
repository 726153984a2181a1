#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stridescope::player {

// One piece of text that outlives the program: the browser's local storage, or a file.
class DraftStore {
 public:
  virtual ~DraftStore() = default;
  virtual std::string load() = 0;
  virtual bool save(const std::string& text) = 0;
};

// The user's own programs, newest first. Each change is made to what the store holds at that moment, so that two
// windows never undo each other's work.
class Drafts {
 public:
  static constexpr size_t most_kept = 30;

  explicit Drafts(DraftStore& store);

  const std::vector<std::string>& sources() const { return sources_; }
  // The newest draft was open when the program last ran.
  bool resumes() const { return resumes_ && !sources_.empty(); }
  bool is_saved() const { return is_saved_; }

  // Either may be empty: a draft that is new, or one that is no longer wanted.
  void replace(std::string_view old_source, const std::string& new_source);

 private:
  void reload();

  DraftStore& store_;
  std::vector<std::string> sources_;
  bool resumes_ = false;
  bool is_saved_ = true;
};

// The line that tells a program from others: a lesson's title, or else its first that is no import or comment.
std::string_view telling_line(std::string_view source);

}  // namespace stridescope::player
