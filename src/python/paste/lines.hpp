#pragma once

#include <map>
#include <string_view>

#include "python/syntax/text.hpp"

namespace stridescope::python {

// One line of the paste, with its "\n".
struct Line {
  std::string_view text() const { return std::string_view(source.bytes).substr(0, source.bytes.size() - 1); }
  size_t indentation() const { return std::min(text().find_first_not_of(" \t"), text().size()); }
  int32_t number() const { return source.origins.back().line; }

  SourceText source;
};

// Splits at "\n", "\r\n" and "\r".
std::vector<Line> split_lines(std::string_view text);

// Follows strings and brackets through the lines of one statement, and mends the characters outside the strings.
class StatementScanner {
 public:
  void add(const Line& line);
  bool is_open() const { return depth_ > 0 || !quote_.empty() || continued_; }
  bool in_string() const { return !quote_.empty(); }

  SourceText mended;
  std::string outline;  // The statement without comments, and with its strings emptied.
  bool had_odd_spaces = false;
  bool had_odd_punctuation = false;

 private:
  void put(char letter, SourceText::Origin origin);
  size_t scan_string(const Line& line, size_t at);
  size_t scan_code(const Line& line, size_t at);

  int depth_ = 0;
  bool continued_ = false;
  std::string quote_;
  bool quote_is_curly_ = false;
};

// Collects the lines that each kind of clean-up touched, for one note per kind.
class CleanupLog {
 public:
  enum class Kind : uint8_t { Prompt, Fence, Output, Prose, Magic, Indentation, Spaces, Punctuation, LineNumbers };
  void add(Kind kind, int32_t line) { lines_[kind].push_back(line); }
  void write_notes();

 private:
  std::map<Kind, std::vector<int32_t>> lines_;
};

}  // namespace stridescope::python
