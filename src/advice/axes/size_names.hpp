#pragma once

#include <functional>
#include <map>
#include <set>

#include "advice/call_text.hpp"
#include "trace/step.hpp"

namespace stridescope::advice {

// Reads the names that a call's code gives its sizes.
class SizeNames {
 public:
  // Gives the name of an axis of the tensor in a variable, as `x.size(1)` asks for it.
  using AxisLookUp = std::function<std::string(std::string_view variable, int64_t axis)>;

  SizeNames(const Source& source, AxisLookUp look_up);

  // The call or subscript that made a step. Null for an operator.
  const SyntaxNode* call_of(const Step& step) const;
  // Whether the code calls the step's op itself, and not something that does.
  bool is_direct(const SyntaxNode& call, const Step& step) const;
  // The call that made the layer that is called, such as `nn.Linear(C, V)` for `self.head(x)`. Also within a
  // Sequential.
  const SyntaxNode* layer_of(const Step& step) const;
  bool is_loop_variable(std::string_view name) const { return loop_variables_.contains(name); }

  // "B" for `B` or `cfg.B`, "H·D" for `H * D`. Empty for a number, and for what says nothing.
  std::string name_of(const SyntaxNode& size) const;
  const SyntaxNode* argument(const SyntaxNode& call, size_t position, std::string_view keyword) const;
  std::string name_of_argument(const SyntaxNode& call, size_t position, std::string_view keyword) const;
  // For the `count` sizes that a call takes one by one or in a tuple, after `skipped` other arguments.
  // Null for one that has no code of its own.
  std::vector<const SyntaxNode*> listed_sizes(const SyntaxNode& call, size_t count, size_t skipped) const;
  std::vector<std::string> names_of(const std::vector<const SyntaxNode*>& sizes) const;
  std::vector<std::string> names_of_sizes(const SyntaxNode& call, size_t count, size_t skipped) const {
    return names_of(listed_sizes(call, count, skipped));
  }

  const Source& source() const { return source_; }

 private:
  const SyntaxNode* maker_of(const SyntaxNode& call) const;
  const SyntaxNode* member_of(const SyntaxNode& sequential, std::string_view name) const;
  std::string term_of(const SyntaxNode& size, int depth) const;
  const SyntaxNode* tuple_in(const SyntaxNode& node) const;

  const Source& source_;
  AxisLookUp look_up_;
  std::map<size_t, const SyntaxNode*> calls_by_end_;
  std::multimap<std::string, const SyntaxNode*, std::less<>> values_by_name_;  // The last name of what holds each.
  std::vector<Range> classes_;
  std::set<std::string_view> loop_variables_;
};

// Null for a step of the program itself, and where the file's text is not at hand.
inline const std::string* imported_text_of(const Step& step) {
  return step.imported ? step.imported->source.get() : nullptr;
}

inline const SourceSpan& span_in_its_file(const Step& step) {
  return imported_text_of(step) != nullptr ? step.imported->span : step.span;
}

// The tensor and the axis that `x.shape[1]` or `x.size(1)` asks about. Without an axis, the whole shape.
struct ShapeQuery {
  const SyntaxNode* tensor = nullptr;
  std::optional<int64_t> axis;
};

std::optional<ShapeQuery> shape_query(const Source& source, const SyntaxNode& node);
std::optional<int64_t> whole_number(std::string_view code);

}  // namespace stridescope::advice
