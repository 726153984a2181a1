#pragma once

#include <memory>
#include <vector>

#include "bindings/gradients/derivatives.hpp"
#include "bindings/values.hpp"

// The graph that a backward pass walks. It holds shapes and counts, never a tensor's bytes.
namespace stridescope::bindings {

// The name of a node whose true name is not known.
inline constexpr std::string_view unknown_grad_fn = "?";

// A chain of more nodes forgets its start, so that a long loop's memory does not grow with it.
inline constexpr int32_t deepest_graph = 50'000;

// A tensor, its views and what is detached from them count their writes together.
struct Versions {
  int64_t count = 0;
  bool is_exact = true;  // Else PyTorch wrote to the tensor while making it, and has counted further.
  // The last write that autograd followed: the `identity` of the base, and the name of its new node.
  int64_t written = 0;
  std::string_view writer;
};

// A tensor that a derivative reads, as it was then.
struct SavedTensor {
  std::shared_ptr<Versions> versions;
  int64_t version = 0;
  int64_t storage = 0, storage_version = 0;  // By which the trace knows it.
  Sizes sizes;
  std::string type_name;
  std::string_view maker;  // The name of its node. Empty for a leaf.
  int32_t output = 0;
  int64_t base = 0;  // The `identity` of its base, or its own. Zero for a result, whose node stays the same.
  bool is_view = false;
  bool is_certain = true;
};

class Node;

// Where the gradient of a tensor goes. Without a node it goes nowhere.
struct Edge {
  python::Ref<Node> node;
  int32_t output = 0;

  explicit operator bool() const { return static_cast<bool>(node); }
};

// A `grad_fn`. As a Python object it is weighed with the heap, and a long chain is freed without recursion.
// A node is younger than those that it leads to, so `identity` orders the graph.
class Node final : public python::Object {
 public:
  struct Input {
    Edge edge;
    // What its gradient is computed from, besides the result's gradient: a bit for each input, and `result_bit`.
    uint32_t reads = 0;
    bool is_zero = false;
    std::string_view parameter;
  };
  struct Output {
    Layout layout;
    DType dtype = DType::Float32;
    Device device;
    Value hooks;                      // A dict, or None.
    std::shared_ptr<Value> retained;  // The `grad` of a tensor that asked to keep it.
  };
  enum class Saves : uint8_t { Nothing, Something, Unknown };
  static constexpr uint32_t result_bit = 1U << 31U;

  explicit Node(std::string_view grad_fn);
  ~Node() override;
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  void add_input(Edge edge, uint32_t reads = 0, bool is_zero = false);
  Edge add_output(const Tensor& tensor);
  int64_t footprint() const override;

  std::string_view name;
  std::string_view op;      // For our own messages.
  std::string_view kernel;  // The row of the op table, unless the call is a part of a function that is composed here.
  std::vector<Input> inputs;
  std::vector<Output> outputs;
  std::vector<SavedTensor> saved;
  Saves saves = Saves::Nothing;
  bool is_freed = false;
  bool is_missing = false;  // Its derivative is one that we do not follow.
  bool is_second_missing = false;
  int32_t depth = 0;  // Past `deepest_graph` it has no inputs.

  Flow flow = Flow::Unknown;
  bool had_row_major_operands = false;
  Dims axes;  // For Spreads and Permutes: the axis of the result that each axis of the input became, or -1.

  python::Ref<TensorObject> leaf;  // Set for the node that accumulates into a leaf.
  Value hooks;                     // Called with the gradients of its inputs and its outputs: a list, or None.
  Value context;                   // Set for a torch.autograd.Function.
};

// What a tensor that has met autograd holds.
struct History {
  Edge edge;                    // Empty for a leaf.
  Node* accumulator = nullptr;  // Of a leaf, while any graph holds it.
  std::shared_ptr<Value> grad;
  bool retains_grad = false;
  Value hooks, hooks_after_accumulating;  // Of a leaf: dicts, or None.
};

// These make what they give on first use.
History& history_of(TensorObject& object);
const std::shared_ptr<Versions>& versions_of(TensorObject& object);
const std::shared_ptr<Value>& grad_of(TensorObject& object);

// Whether its base was written to since it was made. PyTorch then describes the view anew, by its strides.
bool is_stale_view(const TensorObject& object);

// Whether PyTorch made it as a view of something inside an op, as for `linear` of a batch of sequences.
bool is_hidden_view(const TensorObject& object);

Edge edge_of(TensorObject& object);
// Makes the tensor the next output of the node.
void attach(TensorObject& object, Node& node);

// Raises PyTorch's error for an inference tensor.
SavedTensor saved_from(TensorObject& object, bool is_certain);
// Raises what PyTorch does when a node's saved tensors were freed or changed.
void check_saved(const Node& node);
// The same, as a Python function without arguments.
Value saved_tensor_check(Node& node);

// Every axis that steps at all steps less far than those before it.
bool is_row_major(const Layout& layout);

}  // namespace stridescope::bindings
