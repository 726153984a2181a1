#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trace/step.hpp"

namespace stridescope {

enum class NoteLevel : uint8_t { Info, Warning, Error };

struct Fix {
  Message label;
  std::string source;  // The whole corrected program.
};

struct Note {
  NoteLevel level = NoteLevel::Info;
  int line = 0;
  Message message;
  std::vector<Fix> fixes;
};

enum class StopKind : uint8_t { Syntax, Raised, Unsupported, Limit };

// Why a program did not reach its end.
struct Stop {
  StopKind kind = StopKind::Raised;
  // "SyntaxError", "RuntimeError", ... Our own are "Unsupported", "UnknownValue" (of that kind too) and
  // "LimitExceeded".
  std::string type;
  std::string message;
  SourceSpan span;
  std::string undefined_name;  // Set for a NameError.
  bool wants_value = false;    // That name is a size or another setting, and no tensor.
  std::vector<Fix> fixes;
  Message wording;  // Of a message that is ours. `message` is then its English.

  std::string text() const { return message.empty() ? type : type + ": " + message; }
  // The same, to be shown in the reader's language.
  Message whole() const { return wording.empty() ? text() : worded(std::string_view("{}: {}"), type, wording); }
};

// The shape of a tensor that a module or a function was given, or returned.
struct PassedShape {
  Sizes sizes;
  std::vector<std::string> axes;  // As an operand's.
  // By these the engine finds the names of its axes. A recording has neither.
  int64_t storage = 0;
  Layout layout;
};

// What went into one call of a module or a function, and what came out. Only the first few of each.
struct ScopeShapes {
  static constexpr size_t most = 4;

  int64_t scope = 0;    // Its id.
  size_t end_step = 0;  // One past its last step.
  std::vector<PassedShape> given, returned;
};

// All that one run of a program leaves behind.
struct Trace {
  std::vector<Step> steps;
  std::string printed;
  std::vector<Note> notes;
  std::optional<Stop> stop;
  std::vector<WrittenFile> files;
  int64_t unrecorded_steps = 0;  // Calls that ran after the cap on steps or bytes was reached.
  // For the scopes that have steps, in the order in which they returned.
  std::vector<ScopeShapes> scope_shapes;
};

}  // namespace stridescope
