#include "bindings/gradients/graph.hpp"

#include <algorithm>

#include "bindings/autograd.hpp"
#include "bindings/devices/device_values.hpp"
#include "bindings/dispatch.hpp"
#include "bindings/gradients/pass_step.hpp"
#include "tensor/iteration/checks.hpp"

namespace stridescope::bindings {
namespace {

python::Type& build_node_type() { return python::make_type("torch.autograd.graph.Node"); }

// PyTorch's error calls ExpBackward0 "Exp", and SumBackward1 "Sum1".
std::string forward_name(std::string_view grad_fn) {
  if (grad_fn == "CopySlices" || grad_fn == "CopyBackwards") return fmt::format("torch::autograd::{}", grad_fn);
  constexpr std::string_view word = "Backward";
  const size_t at = grad_fn.rfind(word);
  const std::string_view number = at == std::string_view::npos ? "-" : grad_fn.substr(at + word.size());
  if (number.find_first_not_of("0123456789") != std::string_view::npos) return std::string(grad_fn);
  return fmt::format("{}{}", grad_fn.substr(0, at), number == "0" ? "" : number);
}

// The dtypes that came late have no name of the old kind.
std::string type_in_error(const Tensor& tensor) {
  if (tensor.dtype() != DType::Bool && tensor.dtype() != DType::BFloat16) return type_name_of(tensor);
  return fmt::format("{}{}Type", tensor.device().kind == Device::Kind::Cuda ? "CUDA" : "CPU",
                     legacy_name(tensor.dtype()));
}

// The error names the node that the tensor has now, not the one that it had when it was saved.
[[noreturn]] void refuse_changed(const Node& node, const SavedTensor& saved) {
  const bool is_rewritten = saved.base != 0 && saved.versions->written == saved.base;
  std::string_view maker = is_rewritten ? saved.versions->writer : saved.maker;
  if (saved.is_view && !maker.empty()) maker = "AsStridedBackward0";
  if (!saved.is_certain || !saved.versions->is_exact || maker == unknown_grad_fn) {
    throw python::Unsupported(
        "a tensor of shape {} was changed in place after {} used it. PyTorch probably refuses this "
        "backward pass, but that is not known here for certain",
        list_text(saved.sizes), node.op);
  }
  report_changed_storage(saved.storage, saved.storage_version);
  const int32_t output = is_rewritten || saved.is_view ? 0 : saved.output;
  raise_error(
      {ErrorKind::Runtime,
       fmt::format(
           "one of the variables needed for gradient computation has been modified by an inplace operation: [{} {}]{} "
           "is "
           "at version {}; expected version {} instead. Hint: {}",
           saved.type_name, list_text(saved.sizes),
           maker.empty() ? "" : fmt::format(", which is output {} of {},", output, forward_name(maker)),
           saved.versions->count, saved.version,
           grad_modes().detects_anomalies
               ? "the backtrace further above shows the operation that failed to compute its gradient. The variable in "
                 "question was changed in there or anywhere later. Good luck!"
               : "enable anomaly detection to find the operation that failed to compute its gradient, with "
                 "torch.autograd.set_detect_anomaly(True, check_nan=False)."),
       UnmetNeed{UnmetNeed::Need::Unchanged}});
}

void renew_view(TensorObject& view) {
  if (view.labels.is_fragile) {
    unsupported("tracking gradients through a view from split, unbind, iteration or no_grad whose base has changed");
  }
  const Edge to_base = edge_of(*view.labels.base);
  const auto node = python::make<Node>("AsStridedBackward0");
  node->add_input(to_base);
  attach(view, *node);
}

}  // namespace

Node::Node(std::string_view grad_fn) : Object(python::cached_type(build_node_type)), name(grad_fn) {}

Node::~Node() {
  if (!python::heap::closing && leaf && history_of(*leaf).accumulator == this) history_of(*leaf).accumulator = nullptr;
}

void Node::add_input(Edge edge, uint32_t reads, bool is_zero) {
  const int32_t below = edge ? edge.node->depth : 0;
  // A node that has forgotten its inputs starts a new chain.
  if (below <= deepest_graph) depth = std::max(depth, below + 1);
  inputs.push_back({std::move(edge), reads, is_zero});
  if (depth > deepest_graph) inputs.clear();
}

Edge Node::add_output(const Tensor& tensor) {
  outputs.push_back({.layout = tensor.layout(), .dtype = tensor.dtype(), .device = tensor.device()});
  return {this, static_cast<int32_t>(outputs.size()) - 1};
}

int64_t Node::footprint() const {
  return static_cast<int64_t>(sizeof(Node) + inputs.size() * sizeof(Input) + outputs.size() * sizeof(Output) +
                              saved.size() * sizeof(SavedTensor));
}

History& history_of(TensorObject& object) {
  if (!object.labels.history) object.labels.history = std::make_shared<History>();
  return *object.labels.history;
}

const std::shared_ptr<Versions>& versions_of(TensorObject& object) {
  if (!object.labels.versions) object.labels.versions = std::make_shared<Versions>();
  return object.labels.versions;
}

const std::shared_ptr<Value>& grad_of(TensorObject& object) {
  std::shared_ptr<Value>& grad = history_of(object).grad;
  if (!grad) grad = std::make_shared<Value>();
  return grad;
}

bool is_stale_view(const TensorObject& object) {
  const GradLabels& labels = object.labels;
  return labels.base && labels.versions->count != labels.version_seen &&
         ((labels.history && labels.history->edge) || labels.base->labels.requires_grad);
}

bool is_hidden_view(const TensorObject& object) {
  const std::shared_ptr<History>& history = object.labels.history;
  return !object.labels.base && history && history->edge &&
         python::names_in("ViewBackward0 SqueezeBackward1 TransposeBackward0 AsStridedBackward0")(
             history->edge.node->name);
}

Edge edge_of(TensorObject& object) {
  if (is_stale_view(object)) renew_view(object);
  if (!object.labels.requires_grad) return {};
  History& history = history_of(object);
  if (history.edge) return history.edge;
  const auto fits = [&](const Node::Output& kept) {
    return kept.layout == object.tensor.layout() && kept.dtype == object.tensor.dtype() &&
           kept.device == object.tensor.device();
  };
  if (history.accumulator && fits(history.accumulator->outputs[0])) return {history.accumulator};
  const auto node = python::make<Node>("AccumulateGrad");
  node->leaf = &object;
  history.accumulator = node.get();
  return node->add_output(object.tensor);
}

void attach(TensorObject& object, Node& node) {
  History& history = history_of(object);
  if (history.edge) history.edge.node->outputs[history.edge.output].retained.reset();
  history.edge = node.add_output(object.tensor);
  if (history.retains_grad) node.outputs.back().retained = grad_of(object);
  object.labels.requires_grad = true;
  if (object.labels.base) object.labels.version_seen = object.labels.versions->count;
}

SavedTensor saved_from(TensorObject& object, bool is_certain) {
  if (object.labels.is_inference) {
    if (!is_certain) unsupported("tracking gradients through this op with a tensor made in inference mode");
    raise(Exc::RuntimeError,
          "Inference tensors cannot be saved for backward. Please do not use Tensors created in inference mode in "
          "computation tracked by autograd. To work around this, you can make a clone to get a normal tensor and use "
          "it in autograd, or use `torch.no_grad()` instead of `torch.inference_mode()`.");
  }
  const Edge edge = object.labels.history ? object.labels.history->edge : Edge{};
  const python::Ref<TensorObject>& base = object.labels.base;
  return {.versions = versions_of(object),
          .version = versions_of(object)->count,
          .storage = object.tensor.storage().id(),
          .storage_version = object.tensor.storage().version(),
          .sizes = object.tensor.sizes(),
          .type_name = type_in_error(object.tensor),
          .maker = edge ? edge.node->name : "",
          .output = edge.output,
          .base = base ? base->identity() : object.identity(),
          .is_view = base || is_hidden_view(object),
          .is_certain = is_certain && !object.labels.is_fragile};
}

void check_saved(const Node& node) {
  if (node.is_freed && node.saves == Node::Saves::Unknown) {
    unsupported("a second backward pass through {} without retain_graph=True", node.op);
  }
  if (node.is_freed && node.saves == Node::Saves::Something) {
    raise_error(
        {ErrorKind::Runtime,
         "Trying to backward through the graph a second time (or directly access saved tensors after they have "
         "already been freed). Saved intermediate values of the graph are freed when you call .backward() or "
         "autograd.grad(). Specify retain_graph=True if you need to backward through the graph a second time or if "
         "you need to access saved tensors after calling backward.",
         UnmetNeed{UnmetNeed::Need::KeptGraph}});
  }
  for (const SavedTensor& saved : node.saved) {
    if (saved.versions->count != saved.version) refuse_changed(node, saved);
  }
}

Value saved_tensor_check(Node& node) {
  return python::make_function("check_saved", [held = python::Ref<Node>(&node)](const Args&) {
    check_saved(*held);
    return Value();
  });
}

bool is_row_major(const Layout& layout) {
  int64_t before = INT64_MAX;
  for (int64_t dim = 0; dim < layout.rank(); ++dim) {
    if (layout.sizes[dim] < 2 || layout.strides[dim] == 0) continue;
    if (layout.strides[dim] >= before) return false;
    before = layout.strides[dim];
  }
  return true;
}

}  // namespace stridescope::bindings
