#include "bindings/gradients/backward.hpp"

#include <algorithm>
#include <queue>
#include <unordered_map>

#include "bindings/autograd.hpp"
#include "bindings/dispatch.hpp"
#include "bindings/gradients/next_functions.hpp"
#include "bindings/gradients/pass_step.hpp"
#include "bindings/gradients/strides.hpp"
#include "tensor/iteration/checks.hpp"
#include "tensor/support/unknown.hpp"

namespace stridescope::bindings {
namespace {

constexpr int64_t fuel_per_node = 40;

struct Gradient {
  GradientLayout layout;
  Edge history;  // Under create_graph.
  Value given;   // The tensor that a hook or a custom function returned, until an op works on it.
};
using MaybeGradient = std::optional<Gradient>;

// An op of the backward pass itself, which a second derivative goes through.
Edge derived_from(const std::vector<Edge>& sources, const Node::Output& result, const Node* forward = nullptr) {
  if (std::none_of(sources.begin(), sources.end(), [](const Edge& edge) { return static_cast<bool>(edge); })) return {};
  const auto node = python::make<Node>(unknown_grad_fn);
  node->op = "a derivative";
  node->saves = Node::Saves::Unknown;
  for (const Edge& source : sources) {
    if (source) node->add_input(source, ~Node::result_bit);
  }
  if (forward) node->saved = forward->saved;
  node->is_missing = forward && forward->is_second_missing;
  for (SavedTensor& saved : node->saved) saved.is_certain = false;
  node->outputs.push_back({result.layout, result.dtype, result.device});
  return {node};
}

Value tensor_without_values(const Layout& layout, const Node::Output& output, const Edge& history) {
  const DeviceScope scope(output.device);
  const auto made = python::make<TensorObject>(tensor_type(), unknown_tensor(layout, output.dtype, unknown::gradient));
  made->labels.is_inference = grad_modes().is_inference;
  made->labels.requires_grad = static_cast<bool>(history);
  if (history) history_of(*made).edge = history;
  return made;
}

Value value_of(const MaybeGradient& gradient, const Node::Output& output) {
  if (!gradient) return {};
  Value made = tensor_without_values(gradient->layout.value_or(Layout::contiguous(output.layout.sizes)), output,
                                     gradient->history);
  as_tensor(made)->labels.has_guessed_strides = !gradient->layout;
  return made;
}

// A tensor from the program, as the gradient of `output`.
Gradient gradient_from(TensorObject& given, const Node::Output& output) {
  Gradient gradient = {.given = given};
  if (grad_modes().is_enabled) gradient.history = derived_from({edge_of(given)}, output);
  const Layout layout{given.tensor.sizes(), given.tensor.strides()};
  if (layout.sizes != output.layout.sizes) {
    gradient.layout = Layout::contiguous(output.layout.sizes);
  } else if (!given.labels.has_guessed_strides && given.tensor.offset() == 0) {
    gradient.layout = given.tensor.dtype() == output.dtype ? layout : dense_like(layout);
  }
  return gradient;
}

void run_hooks(const Value& hooks, const Node::Output& output, MaybeGradient& gradient) {
  if (!python::truth(hooks)) return;
  const Value result = python::call(python::import_module("torch.autograd._tensor").find("run_hooks"),
                                    {hooks, value_of(gradient, output)});
  if (TensorObject* replaced = as_tensor(result)) gradient = gradient_from(*replaced, output);
}

void add_to_grad(Value& grad, const Layout& layout, const Node::Output& output, const Edge& history) {
  TensorObject* earlier = as_tensor(grad);
  if (!earlier) {
    grad = tensor_without_values(layout, output, history);
  } else if (grad_modes().is_enabled) {
    grad = tensor_without_values(dense_like(earlier->tensor.layout()), output,
                                 derived_from({edge_of(*earlier), history}, output));
  } else {
    forget(earlier->tensor, unknown::gradient);
    count_write(*earlier);
  }
}

// A leaf's first gradient is not copied if nothing else holds it and it lies as the leaf does.
bool can_be_taken(const Gradient& gradient, const TensorObject& leaf) {
  const TensorObject* given = as_tensor(gradient.given);
  return given && given->reference_count() == 1 && !grad_modes().is_enabled && !given->labels.has_guessed_strides &&
         given->tensor.layout() == layout_of_grad(leaf.tensor.layout()) &&
         given->tensor.dtype() == leaf.tensor.dtype() && given->tensor.device() == leaf.tensor.device();
}

void accumulate_into(TensorObject& leaf, const Node::Output& output, const MaybeGradient& gradient) {
  if (!gradient || !leaf.labels.requires_grad) return;
  if (leaf.tensor.sizes() != output.layout.sizes || leaf.tensor.dtype() != output.dtype) {
    unsupported("a backward pass into a tensor whose data was replaced since it was used");
  }
  Value& grad = *grad_of(leaf);
  const bool is_first = grad.is_none();
  if (is_first && can_be_taken(*gradient, leaf)) {
    grad = wrap(as_tensor(gradient->given)->tensor);
  } else {
    add_to_grad(grad, layout_of_grad(leaf.tensor.layout()), output, gradient->history);
  }
  if (is_first)
    as_tensor(grad)->labels.has_guessed_strides = !is_layout_of_grad_certain(leaf.tensor.layout(), gradient->layout);
  report_gradient(leaf, grad);
  const Value hooks = history_of(leaf).hooks_after_accumulating;
  if (!python::truth(hooks)) return;
  for (const Value& hook : python::collect(python::call_method(hooks, "values"))) {
    if (!python::call(hook, {leaf}).is_none()) unsupported("a hook after accumulation that returns something");
  }
}

// PyTorch keeps a contiguous clone, and adds to it out of place.
void retain_in(Value& grad, const Node::Output& output, const Gradient& gradient) {
  TensorObject* earlier = as_tensor(grad);
  const Edge history = earlier && grad_modes().is_enabled ? edge_of(*earlier) : Edge{};
  grad = tensor_without_values(Layout::contiguous(output.layout.sizes), output,
                               derived_from({history, gradient.history}, output));
}

class BackwardPass {
 public:
  explicit BackwardPass(const BackwardRequest& request) : request_(request), modes_(grad_modes()) {
    grad_modes().is_enabled = request.creates_graph;
    grad_modes().composing = 0;
  }
  ~BackwardPass() { grad_modes() = modes_; }
  BackwardPass(const BackwardPass&) = delete;
  BackwardPass& operator=(const BackwardPass&) = delete;

  Values run() {
    std::vector<Edge> roots;
    for (const Value& output : request_.outputs) {
      roots.push_back(edge_of(*as_tensor(output)));
      if (!requires_grad(*as_tensor(output))) {
        raise_error(
            {ErrorKind::Runtime,
             fmt::format("element {} of tensors does not require grad and does not have a grad_fn", roots.size() - 1),
             UnmetNeed{UnmetNeed::Need::Graph}});
      }
      if (!roots.back()) unsupported("a backward pass from a view that was made without tracking gradients");
    }
    discover(roots);
    choose_what_runs();
    for (size_t at = 0; at < roots.size(); ++at) {
      const Node::Output& output = roots[at].node->outputs[roots[at].output];
      TensorObject* given = as_tensor(request_.gradients[at]);
      if (given) check_device(*given, output, at, "");
      deliver(roots[at], given ? gradient_from(*given, output) : Gradient{dense_like(output.layout)});
    }
    while (!ready_.empty()) {
      Node& node = *ready_.top().second;
      ready_.pop();
      visit(node);
    }
    return captured_;
  }

 private:
  struct Task {
    python::Ref<Node> node;
    int64_t awaited = 0;
    bool runs = true;
    std::vector<MaybeGradient> gradients;
    std::vector<std::pair<int32_t, size_t>> captures;  // An output, and its place among the request's inputs.
  };

  void discover(const std::vector<Edge>& roots) {
    std::vector<Node*> unvisited;
    const auto reach = [&](const Edge& edge) {
      Task& task = tasks_[edge.node.get()];
      if (task.awaited++ > 0) return;
      task.node = edge.node;
      task.gradients.resize(edge.node->outputs.size());
      unvisited.push_back(edge.node.get());
    };
    for (const Edge& root : roots) reach(root);
    while (!unvisited.empty()) {
      const Node& node = *unvisited.back();
      unvisited.pop_back();
      python::charge(fuel_per_node + std::ssize(node.inputs) + std::ssize(node.outputs));
      if (node.depth > deepest_graph) {
        throw python::LimitExceeded("this backward pass goes through a chain of more than {} ops, which is the limit",
                                    deepest_graph);
      }
      for (const Node::Input& input : node.inputs) {
        if (input.edge) reach(input.edge);
      }
    }
  }

  void choose_what_runs() {
    if (request_.inputs.empty()) return;
    std::vector<Task*> oldest_first;
    for (auto& [node, task] : tasks_) {
      task.runs = false;
      oldest_first.push_back(&task);
    }
    captured_.resize(request_.inputs.size());
    for (size_t at = 0; at < request_.inputs.size(); ++at) {
      const Edge edge = edge_of(*as_tensor(request_.inputs[at]));
      const auto found = tasks_.find(edge.node.get());
      if (found == tasks_.end()) continue;
      found->second.runs = request_.accumulates;
      if (!request_.accumulates) found->second.captures.emplace_back(edge.output, at);
    }
    std::sort(oldest_first.begin(), oldest_first.end(),
              [](const Task* a, const Task* b) { return a->node->identity() < b->node->identity(); });
    for (Task* task : oldest_first) {
      const std::vector<Node::Input>& inputs = task->node->inputs;
      task->runs = task->runs || std::any_of(inputs.begin(), inputs.end(),
                                             [&](const Node::Input& input) { return wants(input.edge); });
    }
  }

  bool wants(const Edge& edge) const {
    if (!edge) return false;
    const Task& task = tasks_.at(edge.node.get());
    return task.runs || !task.captures.empty();
  }

  void deliver(const Edge& edge, const MaybeGradient& gradient) {
    Task& task = tasks_.at(edge.node.get());
    MaybeGradient& total = task.gradients[edge.output];
    if (total && gradient) {
      total = {layout_of_sum(total->layout, gradient->layout),
               derived_from({total->history, gradient->history}, edge.node->outputs[edge.output])};
    } else if (gradient) {
      total = gradient;
    }
    // The youngest node runs first, but a leaf as soon as it can.
    if (--task.awaited == 0) ready_.emplace(edge.node->leaf ? INT64_MAX : edge.node->identity(), edge.node.get());
  }

  void visit(Node& node) {
    Task& task = tasks_.at(&node);
    if (!task.runs && task.captures.empty()) return;
    for (size_t at = 0; at < task.gradients.size(); ++at) {
      MaybeGradient& gradient = task.gradients[at];
      const Node::Output& output = node.outputs[at];
      run_hooks(node.leaf ? history_of(*node.leaf).hooks : output.hooks, output, gradient);
      if (output.retained && gradient) retain_in(*output.retained, output, *gradient);
    }
    for (const auto& [output, place] : task.captures) {
      captured_[place] = value_of(task.gradients[output], node.outputs[output]);
      report_gradient(*as_tensor(request_.inputs[place]), captured_[place]);
    }
    if (!task.runs) return;
    if (node.leaf) return accumulate_into(*node.leaf, node.outputs[0], task.gradients[0]);
    const std::vector<MaybeGradient> results =
        node.context.is_none() ? apply_op(node, task.gradients) : apply_function(node, task.gradients);
    if (!node.hooks.is_none()) call_hooks_of(node, results, task.gradients);
    if (!request_.retains_graph) {
      node.is_freed = true;
      node.saved = {};
      if (!node.context.is_none()) python::call_method(node.context, "_release");
    }
    task.gradients = {};
    for (size_t at = 0; at < node.inputs.size(); ++at) {
      if (wants(node.inputs[at].edge)) deliver(node.inputs[at].edge, results[at]);
    }
  }

  void call_hooks_of(const Node& node, const std::vector<MaybeGradient>& results,
                     const std::vector<MaybeGradient>& gradients) const {
    Values of_inputs;
    for (const auto& [input, is_transposed] : next_functions_of(node)) {
      Value& gradient = of_inputs.emplace_back();
      if (!input || !wants(node.inputs[*input].edge)) continue;
      const Edge& edge = node.inputs[*input].edge;
      gradient = value_of(results[*input], edge.node->outputs[edge.output]);
      if (is_transposed && !gradient.is_none()) gradient = python::call_method(gradient, "t");
    }
    const Values arguments = {python::make_tuple(std::move(of_inputs)),
                              python::make_tuple({value_of(gradients[0], node.outputs[0])})};
    for (const Value& hook : python::collect(node.hooks)) {
      if (!python::call(hook, arguments).is_none())
        unsupported("a backward hook that gives other gradients than it got");
    }
  }

  std::vector<MaybeGradient> apply_op(Node& node, const std::vector<MaybeGradient>& gradients) const {
    if (node.is_missing) unsupported("a backward pass through this call of {}", node.op);
    check_saved(node);
    std::vector<MaybeGradient> results(node.inputs.size());
    MaybeGradient all;
    std::vector<Edge> histories;
    for (const MaybeGradient& gradient : gradients) {
      if (!gradient) continue;
      all = all ? Gradient{layout_of_sum(all->layout, gradient->layout)} : *gradient;
      histories.push_back(gradient->history);
    }
    for (size_t at = 0; all && at < results.size(); ++at) {
      results[at] = {layout_for_input(node, at, all->layout)};
      if (request_.creates_graph) results[at]->history = history_for(node, at, histories);
    }
    return results;
  }

  static Edge history_for(Node& node, size_t place, std::vector<Edge> sources) {
    const Node::Input& input = node.inputs[place];
    if (input.is_zero) return {};
    if (node.is_second_missing) sources.push_back(input.edge);
    if ((input.reads & Node::result_bit) != 0) sources.push_back({&node});
    uint32_t reads = input.reads & ~Node::result_bit;
    for (size_t at = 0; reads != 0 && at < node.inputs.size(); ++at, reads >>= 1U) {
      if ((reads & 1U) != 0) sources.push_back(node.inputs[at].edge);
    }
    return derived_from(sources, input.edge.node->outputs[input.edge.output], &node);
  }

  static void check_device(const TensorObject& given, const Node::Output& output, size_t place, std::string_view node) {
    if (given.tensor.device() == output.device || given.tensor.rank() == 0) return;
    raise(Exc::RuntimeError, "{}invalid gradient at index {} - expected device {} but got {}",
          node.empty() ? "" : fmt::format("Function {} returned an ", node), place, output.device.text(),
          given.tensor.device().text());
  }

  static bool sums_to(const Sizes& given, const Sizes& wanted) {
    return given.size() >= wanted.size() && std::equal(wanted.rbegin(), wanted.rend(), given.rbegin(),
                                                       [](int64_t a, int64_t b) { return a == 1 || a == b; });
  }

  static std::vector<MaybeGradient> apply_function(Node& node, const std::vector<MaybeGradient>& gradients) {
    Values arguments = {saved_tensor_check(node)};
    for (size_t at = 0; at < gradients.size(); ++at) arguments.push_back(value_of(gradients[at], node.outputs[at]));
    const Values returned = python::collect(python::call_method(node.context, "_run_backward", arguments));
    std::vector<MaybeGradient> results(node.inputs.size());
    for (size_t at = 0; at < results.size(); ++at) {
      TensorObject* given = as_tensor(returned.at(at));
      const Edge& edge = node.inputs[at].edge;
      if (!given || !edge) continue;
      const Node::Output& output = edge.node->outputs[edge.output];
      if (!sums_to(given->tensor.sizes(), output.layout.sizes)) {
        raise(Exc::RuntimeError,
              "Function {} returned an invalid gradient at index {} - got {} but expected shape compatible with {}",
              node.name, at, list_text(given->tensor.sizes()), list_text(output.layout.sizes));
      }
      check_device(*given, output, at, node.name);
      results[at] = gradient_from(*given, output);
    }
    return results;
  }

  using Ready = std::pair<int64_t, Node*>;
  struct RunsLater {
    bool operator()(const Ready& a, const Ready& b) const {
      return std::pair(a.first, -a.second->identity()) < std::pair(b.first, -b.second->identity());
    }
  };

  const BackwardRequest& request_;
  GradModes modes_;
  std::unordered_map<Node*, Task> tasks_;
  std::priority_queue<Ready, std::vector<Ready>, RunsLater> ready_;
  Values captured_;
};

}  // namespace

Values run_backward(const BackwardRequest& request) { return BackwardPass(request).run(); }

}  // namespace stridescope::bindings
