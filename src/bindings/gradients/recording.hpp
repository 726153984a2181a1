#pragma once

#include <optional>

#include "bindings/gradients/graph.hpp"
#include "bindings/operands.hpp"

namespace stridescope::bindings {

// Makes the node of one op. As in PyTorch, the inputs are saved before a write is counted, and the results after.
class Recording {
 public:
  // `rewritten` is the base of the tensor that an in-place op writes to.
  Recording(const Call& call, std::vector<Found> inputs, TensorObject* rewritten = nullptr);
  // A node that only gives another name to what came before.
  Recording(std::string_view grad_fn, Edge before);
  // Nothing unless the function is listed among the derivatives.
  static std::optional<Recording> of_composed(std::string_view function, std::string_view grad_fn, const Args& args);

  const python::Ref<Node>& node() const { return node_; }
  // Once the results are attached to the node.
  void finish(const std::vector<Found>& results);

 private:
  Recording() = default;
  void connect(std::string_view op, std::string_view grad_fn, TensorObject* rewritten);
  bool is_wanted(const Need& need) const;
  uint32_t reads_for(const Found& input) const;
  void save_input(const Need& need, const Found& input, bool is_in_place);
  void find_axes(const Tensor& result);

  const Call* call_ = nullptr;
  const Derivative* derivative_ = nullptr;
  std::vector<Found> inputs_;
  std::vector<const Found*> connected_;  // In the order of the node's inputs.
  python::Ref<Node> node_;
};

// A checkpoint runs its function again only as far as the last op that saves a tensor.
struct SavingNodes {
  int64_t count = 0;
  int64_t last = 0;
  Value stop;  // The exception that is raised there.
};

inline SavingNodes& saving_nodes() { return python::run_state<SavingNodes>(); }
void count_saving_node();

}  // namespace stridescope::bindings
