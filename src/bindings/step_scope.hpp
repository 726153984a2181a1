#pragma once

#include "bindings/operands.hpp"

namespace stridescope::bindings {

class Recorder;

// Turns one call into a Step, if it is to be one. While it lives, the calls made inside it are not.
class StepScope {
 public:
  enum class Origin : uint8_t { Op, Query, Library };

  StepScope(std::string_view op, const Args& args, Origin origin);
  ~StepScope();
  StepScope(const StepScope&) = delete;
  StepScope& operator=(const StepScope&) = delete;

  // Before the op runs. In both, `call` is null for a call of library code.
  void begin(const Call* call, const std::vector<Found>& inputs);
  void finish(const Call* call, const Value& result);
  // For a step that is about `result` as a whole, whether or not it holds tensors.
  void finish_as(const std::function<Action()>& describe, const Value& result, const std::vector<Found>& outputs = {});
  // Before the step is finished, or fails.
  void list(const std::function<TensorListing()>& make_listing);
  bool is_step() const { return recorder_ != nullptr; }
  void fail(Failing failure);
  void fail(const python::Raised& raised);

 private:
  void take_inputs(const Call* call, const std::vector<Found>& inputs);
  void describe_write(const Call& call);
  Action action_for(const Call* call, const std::vector<Found>& outputs);

  const Args& args_;
  Recorder* recorder_ = nullptr;  // Null when the call is no step.
  bool is_kept_ = false;          // False past the caps, where only a failure is still recorded.
  bool has_begun_ = false;
  std::string_view query_;  // The name of a call such as `x.size(2)`, which is a step only if its axis is missing.
  std::vector<Found> inputs_;
  std::string subject_;  // The name of the first argument that holds tensors.
  Step step_;
};

// How many calls have failed as steps in this run.
int64_t failed_step_count();

// While it lives, ops that library code calls are steps.
class LibraryStepsShown {
 public:
  LibraryStepsShown();
  ~LibraryStepsShown();
  LibraryStepsShown(const LibraryStepsShown&) = delete;
  LibraryStepsShown& operator=(const LibraryStepsShown&) = delete;
};

}  // namespace stridescope::bindings
