#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stridescope::player {

struct Lesson {
  std::string id;  // "packing" for 01_packing.py.
  std::string title;
  std::string summary;
  std::string start_op;  // It opens at the first step with this name.
  std::string source;    // The program, without the cell that holds the prose.
};

Lesson parse_lesson(std::string_view file_name, std::string_view text);

// In the order of the menu. The program opens on the first.
const std::vector<Lesson>& lessons();

const Lesson* lesson_named(std::string_view id);

// The lesson that `source` is, at any setting of its controls.
const Lesson* lesson_matching(const std::string& source);

}  // namespace stridescope::player
