#pragma once

#include <fmt/format.h>

#include <optional>

#include "advice/call_text.hpp"
#include "advice/words.hpp"
#include "trace/diagnosis.hpp"
#include "trace/trace.hpp"

namespace stridescope::advice {

using ShapeRule = ShapeMismatch::Rule;

// A fix that has yet to be tried.
struct Proposal {
  Message code;  // What the label shows of it.
  std::vector<Change> changes;
};

// What is amiss with one input of a failed step, to be followed back to the call that made it so.
struct Fault {
  enum class Kind : uint8_t {
    Size,
    Rank,
    Shape,
    Strides,
    Setting
  };  // The last is about the layer, which wants `wanted`.

  Kind kind = Kind::Size;
  size_t input = 0;
  int64_t axis = 0;    // Whose size is amiss.
  int64_t wanted = 0;  // The size, or the rank, that would have done.
};

struct Finding {
  Diagnosis diagnosis;
  std::vector<Proposal> proposals;  // The likeliest first.
  std::vector<Fault> faults;
  bool shows_fixed_result = false;  // Its last exhibit is the step's result, which that of a fix is to join.
  size_t result = 0;                // Which of the step's outputs that is.
  int64_t coloured_axis = -1;       // Of the fix's result.

  void propose(std::optional<Proposal> proposal) {
    if (proposal) proposals.push_back(std::move(*proposal));
  }
};

// A step under examination, with the program around it.
struct Suspect {
  const Trace& trace;
  size_t index = 0;
  const Source& source;

  const Step& step() const { return trace.steps[index]; }
  const Tensor& input(size_t position = 0) const { return step().inputs[position].tensor; }
  std::string input_name(size_t position = 0) const { return name_of(step().inputs[position]); }
  // For a table of shapes.
  ShapeRow row(size_t position, Dims marked) const;
  // The first input of this shape, from `first` on.
  std::optional<size_t> input_shaped(const Sizes& sizes, size_t first = 0) const;

  // Of a step that failed: null unless its cause is of that kind.
  template <typename Kind>
  const Kind* cause() const {
    return std::get_if<Kind>(&std::get<Failing>(step().action).cause);
  }
  const ShapeMismatch* mismatch(ShapeRule rule) const;
  const OutOfRange* out_of_range(OutOfRange::What what) const;
  bool lacks(UnmetNeed::Need need) const;

  Range range() const { return {step().span.begin, step().span.end}; }
  std::optional<CallText> call() const { return CallText::ending(source, range()); }

  // Labelled with the step's own code as the changes leave it, if that is short, and else with `brief`.
  Proposal proposal(std::vector<Change> changes, const Message& brief) const;
  Suspect at(const Step& other) const { return {trace, static_cast<size_t>(&other - trace.steps.data()), source}; }
  // The expression that gives an input.
  std::optional<Range> input_code(size_t position) const;
  // Appends a method call to it.
  std::optional<Proposal> with_input_followed_by(size_t position, std::string_view suffix) const;
  // Makes that expression the first argument of a function.
  std::optional<Proposal> with_input_passed_to(size_t position, std::string_view function, std::string_view rest) const;
  // `x += y` as `x = x + y`.
  std::optional<Proposal> out_of_place() const;
  // Replaces an argument of the call, or adds it.
  std::optional<Proposal> with_argument(size_t position, std::string_view keyword, std::string_view value) const;
  // Where the layer that the step calls was made.
  std::optional<CallText> layer_maker() const;
  // Changes a size there.
  std::optional<Proposal> with_layer_size(std::string_view keyword, int64_t size, size_t position = 0) const;
};

// Or its cell. A failed step has only its op to tell by.
bool is_recurrent_layer(const Step& step);

// As Python code, however many there are: "3, 4".
std::string spelled_out(const Sizes& numbers);

// "dim 0", "dim 1", ...
std::vector<Message> axis_headings(int64_t count, int64_t first = 0);
Dims differing_axes(const Sizes& a, const Sizes& b);

// Parts with the hues 0, 1, 2, ...
std::vector<Exhibit::Part> numbered_parts(int64_t count);

std::vector<Extent> extents_of(const Sizes& lengths);
Sizes lengths_of(const std::vector<Extent>& extents);

}  // namespace stridescope::advice
