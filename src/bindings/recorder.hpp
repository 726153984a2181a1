#pragma once

#include <map>

#include "bindings/kept_memory.hpp"
#include "bindings/operands.hpp"
#include "bindings/scopes.hpp"
#include "bindings/word_comments.hpp"
#include "python/observer.hpp"
#include "trace/tensor_listing.hpp"
#include "trace/trace.hpp"

namespace stridescope::bindings {

// Whether `name` is a whole word of the code.
bool mentions(std::string_view code, std::string_view name);

// Collects the steps of one run, and gives them their places and names in the user's code.
class Recorder final : public python::Observer {
 public:
  static constexpr size_t most_steps = 20'000;

  Recorder(std::string_view source, Trace& trace);
  ~Recorder() override;
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  // Null when the run records nothing.
  static Recorder* current();

  // Completes the step before, and tells whether there is room for another.
  bool prepare_for_step();
  // Without values if there is no room for them, so that a write need not copy what will not be kept.
  Tensor snapshot_of(const Tensor& tensor) const { return memory_.fitted(tensor.snapshot()); }
  // `subject` names the argument that a packing or padding took apart.
  void add(Step step, const std::vector<Found>& outputs, const std::string& subject);
  void add_failure(Step step, bool is_kept);
  void count_unrecorded() { ++trace_.unrecorded_steps; }
  // Once `trace.stop` is known.
  void mark_uncaught_failure();

  // A module is called, until `leave_module`.
  void enter_module(const Value& module);
  void leave_module() { scopes_.leave(); }
  // For the step that is being made. It loses the tensors that there is no room for.
  std::shared_ptr<const TensorListing> keep_listing(TensorListing listing);

  std::string name_of(const Found& input);
  std::string name_of_holder(const Found& input);
  // Of several variables, the one that the call spells out. Empty if there is none.
  std::string variable_holding(const Value& value) const;
  // The part that the latest recorded write to that storage wrote, as it was afterwards. Null if there was none.
  const Operand* last_write_to(int64_t storage) const;

  // The code of a positional argument, if the call now running is spelt `op(...)` and it is short. Otherwise empty.
  std::string argument_text(std::string_view op, int64_t position) const;
  // The last step takes the name that `result` is next assigned to.
  void await_name_of(const Value& result);

  void on_statement(python::Span statement) override;
  void on_assign(std::string_view name, const Value& value) override;
  void on_loop_enter(python::Span loop) override;
  void on_loop_iteration(python::Span loop) override;
  void on_loop_exit(python::Span loop) override;
  void on_function_enter(std::string_view name) override;
  void on_return(const python::Args& given, const Value& result) override;
  void on_function_exit(std::string_view name) override;
  void on_finish() override;

 private:
  // The text of the operation that is running, which may be in a file that the program imported.
  struct RunningCode {
    std::string_view whole, focus, before_focus;
  };
  RunningCode running_code() const;
  void place(Step& step);
  bool has_room_for(const Step& step, const std::vector<Found>& outputs) const;
  void keep_operands(Step& step);
  void keep(const Tensor& snapshot);
  void settle_last_step();
  std::shared_ptr<const std::vector<Operand>> live_tensors();

  std::string_view source_;
  Trace& trace_;
  WordComments words_{source_};
  std::optional<Step> late_failure_;  // The latest failure past the caps, in case it ends the program.
  size_t first_unnamed_step_ = 0;     // Assignments name only the outputs of the statement that they are in.
  int64_t awaited_result_ = 0;        // The identity of an object.
  std::shared_ptr<const std::vector<Operand>> live_;

  std::shared_ptr<TensorListing> last_listing_;
  size_t listed_count_ = 0;
  KeptMemory memory_;
  bool is_full_ = false;  // For good, so that the steps have no gaps.

  Scopes scopes_;
  std::map<std::string, std::shared_ptr<const std::string>, std::less<>> imported_sources_;  // By path.
};

}  // namespace stridescope::bindings
