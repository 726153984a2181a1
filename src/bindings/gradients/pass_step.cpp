#include "bindings/gradients/pass_step.hpp"

#include <algorithm>

#include "bindings/recorder.hpp"
#include "bindings/step_scope.hpp"

namespace stridescope::bindings {
namespace {

struct PassReport {
  std::vector<Found> leaves, gradients;
  std::optional<Operand> changed;
};

// A hook may start a pass of its own.
struct OpenPasses {
  std::vector<PassReport> reports;
};

class OpenPass {
 public:
  OpenPass() { reports().emplace_back(); }
  ~OpenPass() { reports().pop_back(); }
  OpenPass(const OpenPass&) = delete;
  OpenPass& operator=(const OpenPass&) = delete;

  static std::vector<PassReport>& reports() { return python::run_state<OpenPasses>().reports; }
};

Found found_in_pass(const Value& tensor, std::string_view parameter) {
  return {.object = as_tensor(tensor), .holder = tensor, .parameter = parameter};
}

// The pass reaches the last layer first, but people list a model from its start.
void put_oldest_first(PassReport& report) {
  std::vector<std::pair<Found, Found>> pairs;
  pairs.reserve(report.leaves.size());
  for (size_t at = 0; at < report.leaves.size(); ++at) pairs.emplace_back(report.leaves[at], report.gradients[at]);
  std::ranges::sort(pairs, {}, [](const auto& pair) { return pair.first.object->identity(); });
  for (size_t at = 0; at < pairs.size(); ++at) std::tie(report.leaves[at], report.gradients[at]) = pairs[at];
}

}  // namespace

Value run_pass_as_step(const Args& args) {
  const std::string& op = python::to_text(args[0]);
  std::vector<Found> inputs;
  for (const Value& output : python::collect(args[1])) {
    if (as_tensor(output)) inputs.push_back(found_in_pass(output, "output"));
  }
  const Args none;
  const OpenPass open;
  try {
    Value result = python::call(args[2]);
    PassReport& report = OpenPass::reports().back();
    put_oldest_first(report);
    inputs.insert(inputs.end(), report.leaves.begin(), report.leaves.end());
    StepScope step(op, none, StepScope::Origin::Library);
    if (report.gradients.empty()) return result;
    step.begin(nullptr, inputs);
    step.finish_as([] { return Computing{}; }, {}, report.gradients);
    return result;
  } catch (const python::Raised& raised) {
    if (raised.value->site != python::current_site()) throw;
    if (const std::optional<Operand>& changed = OpenPass::reports().back().changed) {
      inputs.push_back(found_in_pass(wrap(changed->tensor), "saved"));
      inputs.back().object->naming.text = changed->name;
    }
    StepScope step(op, none, StepScope::Origin::Library);
    step.begin(nullptr, inputs);
    step.fail(raised);
    throw;
  }
}

void report_gradient(TensorObject& tensor, const Value& gradient) {
  if (!Recorder::current() || OpenPass::reports().empty() || !as_tensor(gradient)) return;
  OpenPass::reports().back().leaves.push_back(found_in_pass(tensor, "leaf"));
  OpenPass::reports().back().gradients.push_back(found_in_pass(gradient, "grad"));
}

void report_changed_storage(int64_t storage, int64_t saved_version) {
  if (!Recorder::current() || OpenPass::reports().empty()) return;
  const Operand* written = Recorder::current()->last_write_to(storage);
  if (written && written->tensor.storage().version() > saved_version) OpenPass::reports().back().changed = *written;
}

}  // namespace stridescope::bindings
