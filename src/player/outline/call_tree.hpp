#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "trace/trace.hpp"

namespace stridescope::player {

// The steps [first, end), which ran within one scope.
struct CallNode {
  enum class Kind : uint8_t {
    Program,
    Call,    // Of a module or a function.
    Repeat,  // Its children are a loop's passes, or calls that are alike.
    Pass,
  };

  Kind kind = Kind::Program;
  const Scope* scope = nullptr;  // A repeat of calls has that of the first. Null for the program.
  size_t first = 0, end = 0;
  std::vector<size_t> children;
  size_t parent = 0;
  size_t place = 0;  // Among its siblings.

  bool holds(size_t step) const { return step >= first && step < end; }
};

// The steps that have a warning, or the error that ended the program, in order.
std::vector<size_t> troubled_steps(const Trace& trace);

// A run's modules, functions and loops. Node 0 is the whole program.
class CallTree {
 public:
  // `trace` must outlive it.
  explicit CallTree(const Trace& trace);

  std::span<const Step> steps() const { return steps_; }
  const std::vector<CallNode>& nodes() const { return nodes_; }
  const CallNode& node(size_t index) const { return nodes_[index]; }
  size_t node_of(size_t step) const { return node_of_step_[step]; }

  // Of the storages that its steps made.
  int64_t result_bytes(const CallNode& node) const { return bytes_before_[node.end] - bytes_before_[node.first]; }
  std::span<const size_t> troubles_in(const CallNode& node) const;
  // What a call was given and what it returned. For a loop's pass, and where the trace does not say, they are the first
  // tensor that it takes from outside and the last that it assigns or makes.
  ScopeShapes shapes_of(const CallNode& node) const;

  // The end of the call that follows `step`, or else the next step.
  size_t step_over(size_t step) const;
  // The end of the innermost call or loop that goes on after `step`.
  size_t step_out(size_t step) const;

 private:
  size_t add(CallNode node);
  const Operand* input_of(const CallNode& node) const;
  const Scope* scope_at(size_t step, size_t depth) const;
  std::vector<size_t> nodes_within(size_t first, size_t end, size_t depth);
  std::vector<size_t> nodes_of_loop(size_t first, size_t end, size_t depth);
  bool are_alike(size_t one, size_t other) const;
  std::vector<size_t> with_repeats_folded(const std::vector<size_t>& siblings);
  void adopt_children(size_t parent);

  std::span<const Step> steps_;
  std::vector<CallNode> nodes_;
  std::vector<size_t> node_of_step_;  // The innermost.
  std::vector<int64_t> bytes_before_;
  std::vector<size_t> troubles_;
  std::map<int64_t, const ScopeShapes*> shapes_;  // By scope.
};

}  // namespace stridescope::player
