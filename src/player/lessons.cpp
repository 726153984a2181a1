#include "player/lessons.hpp"

#include "embedded/lessons.hpp"
#include "player/controls.hpp"
#include "player/lines.hpp"

namespace stridescope::player {
namespace {

void read_prose(std::string_view prose, Lesson& lesson) {
  constexpr std::string_view start_mark = "<!-- start:";
  if (prose.starts_with("# ")) {
    lesson.title = prose.substr(2);
  } else if (prose.starts_with(start_mark)) {
    prose.remove_prefix(start_mark.size());
    lesson.start_op = trimmed(prose.substr(0, prose.find("-->")));
  } else if (!prose.empty()) {
    if (!lesson.summary.empty()) lesson.summary += ' ';
    lesson.summary += prose;
  }
}

}  // namespace

Lesson parse_lesson(std::string_view file_name, std::string_view text) {
  const std::string_view stem = file_name.substr(0, file_name.rfind('.'));
  Lesson lesson{.id = std::string(stem.substr(stem.find('_') + 1)), .source = std::string(text)};
  if (!text.starts_with("# %% [markdown]")) return lesson;
  for (const std::string_view line : lines_of(text.substr(text.find('\n') + 1))) {
    if (line == "# %%") {
      lesson.source = trimmed(text.substr(offset_in(text, line) + line.size()));
      break;
    }
    if (line.starts_with('#')) read_prose(trimmed(line.substr(1)), lesson);
  }
  return lesson;
}

const std::vector<Lesson>& lessons() {
  static const std::vector<Lesson> all = [] {
    std::vector<Lesson> parsed;
    for (const embedded::File& file : embedded::lessons()) parsed.push_back(parse_lesson(file.name, file.bytes));
    return parsed;
  }();
  return all;
}

const Lesson* lesson_named(std::string_view id) {
  for (const Lesson& lesson : lessons()) {
    if (lesson.id == id) return &lesson;
  }
  return nullptr;
}

const Lesson* lesson_matching(const std::string& source) {
  const std::string outline = without_settings(source);
  for (const Lesson& lesson : lessons()) {
    if (without_settings(lesson.source) == outline) return &lesson;
  }
  return nullptr;
}

}  // namespace stridescope::player
