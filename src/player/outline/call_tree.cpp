#include "player/outline/call_tree.hpp"

#include <algorithm>
#include <map>

#include "player/documents/lines.hpp"
#include "player/playback/timeline.hpp"
#include "tensor/support/integers.hpp"

namespace stridescope::player {
namespace {

// A call may have thousands, and a row of the outline is described on every frame.
std::span<const Operand> first_few(std::span<const Operand> operands) {
  return operands.first(std::min<size_t>(operands.size(), 8));
}

bool is_among(const Operand& operand, std::span<const Operand> others) {
  return std::ranges::any_of(first_few(others),
                             [&](const Operand& other) { return other.tensor.shares_storage_with(operand.tensor); });
}

int64_t bytes_made_by(const Step& step) {
  int64_t bytes = 0;
  for (size_t at = 0; at < step.outputs.size(); ++at) {
    const Operand& output = step.outputs[at];
    if (!is_among(output, step.inputs) && !is_among(output, std::span(step.outputs).first(at))) {
      bytes = saturating_add(bytes, output.tensor.storage().byte_count());
    }
  }
  return bytes;
}

// As in "self.scale" and "model.head.weight": what a module keeps, and not what it is given.
bool is_kept_by_module(const std::string& name) {
  return name.starts_with("self.") || name.ends_with("weight") || name.ends_with("bias");
}

}  // namespace

std::vector<size_t> troubled_steps(const Trace& trace) {
  std::map<int, std::optional<size_t>> warned;  // By line.
  for (const Note& note : trace.notes) {
    if (note.level == NoteLevel::Warning) warned[note.line];
  }
  for (size_t index = 0; index < trace.steps.size() && !warned.empty(); ++index) {
    const auto line = warned.find(trace.steps[index].span.line);
    if (line == warned.end()) continue;
    if (!line->second || (trace.steps[index].diagnosis && !trace.steps[*line->second].diagnosis)) line->second = index;
  }
  std::vector<size_t> steps;
  for (const auto& [line, step] : warned) {
    if (step && !ends_program(trace.steps[*step])) steps.push_back(*step);
  }
  std::sort(steps.begin(), steps.end());
  if (!trace.steps.empty() && ends_program(trace.steps.back())) steps.push_back(trace.steps.size() - 1);
  return steps;
}

CallTree::CallTree(const Trace& trace)
    : steps_(trace.steps), nodes_(1), node_of_step_(steps_.size()), bytes_before_(1), troubles_(troubled_steps(trace)) {
  for (const Step& step : steps_) bytes_before_.push_back(saturating_add(bytes_before_.back(), bytes_made_by(step)));
  for (const ScopeShapes& shapes : trace.scope_shapes) shapes_[shapes.scope] = &shapes;
  std::vector<size_t> outermost = nodes_within(0, steps_.size(), 0);
  nodes_[0] = {.end = steps_.size(), .children = std::move(outermost)};
  adopt_children(0);
}

size_t CallTree::add(CallNode node) {
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

const Scope* CallTree::scope_at(size_t step, size_t depth) const {
  constexpr size_t deepest = 32;
  const std::span<const Scope> scopes = steps_[step].scopes();
  return depth < std::min(scopes.size(), deepest) ? &scopes[depth] : nullptr;
}

std::vector<size_t> CallTree::nodes_within(size_t first, size_t end, size_t depth) {
  std::vector<size_t> found;
  for (size_t start = first, next = first; start < end; start = next) {
    const Scope* scope = scope_at(next++, depth);
    if (scope == nullptr) continue;
    while (next < end && scope_at(next, depth) != nullptr && scope_at(next, depth)->id == scope->id) ++next;
    if (scope->kind == Scope::Kind::Loop) {
      for (const size_t inner : nodes_of_loop(start, next, depth)) found.push_back(inner);
    } else {
      // The last step knows most: a lazy layer has its parameters by then.
      found.push_back(
          add({CallNode::Kind::Call, scope_at(next - 1, depth), start, next, nodes_within(start, next, depth + 1)}));
    }
  }
  return with_repeats_folded(found);
}

// A loop of one pass gives way to what it holds. So do passes that are nothing but a call.
std::vector<size_t> CallTree::nodes_of_loop(size_t first, size_t end, size_t depth) {
  std::vector<size_t> passes, calls;
  for (size_t start = first, next = first; start < end; start = next) {
    const Scope* loop = scope_at(start, depth);
    while (next < end && scope_at(next, depth)->iteration == loop->iteration) ++next;
    passes.push_back(add({CallNode::Kind::Pass, loop, start, next, nodes_within(start, next, depth + 1)}));
    const std::vector<size_t>& inner = nodes_[passes.back()].children;
    if (inner.size() == 1 && nodes_[inner[0]].kind == CallNode::Kind::Call && nodes_[inner[0]].first == start &&
        nodes_[inner[0]].end == next) {
      calls.push_back(inner[0]);
    }
  }
  if (passes.size() == 1) return nodes_[passes[0]].children;
  if (calls.size() == passes.size()) return calls;
  return {add({CallNode::Kind::Repeat, scope_at(first, depth), first, end, passes})};
}

// One module twice, neighbours in one list of modules, or one function twice.
bool CallTree::are_alike(size_t one, size_t other) const {
  if (nodes_[one].kind != CallNode::Kind::Call || nodes_[other].kind != CallNode::Kind::Call) return false;
  const Scope &a = *nodes_[one].scope, &b = *nodes_[other].scope;
  const auto list_of = [](std::string_view path) {
    const size_t last = path.rfind('.') + 1;
    return path.find_first_not_of("0123456789", last) == std::string_view::npos ? path.substr(0, last) : path;
  };
  return nodes_[one].end == nodes_[other].first && a.name == b.name && a.type == b.type && a.holder == b.holder &&
         a.parameters == b.parameters && list_of(a.path) == list_of(b.path);
}

std::vector<size_t> CallTree::with_repeats_folded(const std::vector<size_t>& siblings) {
  std::vector<size_t> folded;
  for (auto start = siblings.begin(), next = start; start != siblings.end(); start = next) {
    for (++next; next != siblings.end() && are_alike(next[-1], *next);) ++next;
    folded.push_back(next - start == 1 ? *start
                                       : add({CallNode::Kind::Repeat, nodes_[*start].scope, nodes_[*start].first,
                                              nodes_[next[-1]].end, std::vector<size_t>(start, next)}));
  }
  return folded;
}

void CallTree::adopt_children(size_t parent) {
  const CallNode& owner = nodes_[parent];
  for (size_t step = owner.first; step < owner.end; ++step) node_of_step_[step] = parent;
  for (size_t place = 0; place < owner.children.size(); ++place) {
    nodes_[owner.children[place]].parent = parent;
    nodes_[owner.children[place]].place = place;
    adopt_children(owner.children[place]);
  }
}

std::span<const size_t> CallTree::troubles_in(const CallNode& node) const {
  return {std::lower_bound(troubles_.begin(), troubles_.end(), node.first),
          std::lower_bound(troubles_.begin(), troubles_.end(), node.end)};
}

const Operand* CallTree::input_of(const CallNode& node) const {
  constexpr size_t most_searched = 16;
  const std::span<const Step> opening = steps_.subspan(node.first, std::min(node.end - node.first, most_searched));
  for (size_t at = 0; at < opening.size(); ++at) {
    for (const Operand& input : first_few(opening[at].inputs)) {
      const auto made_it = [&](const Step& earlier) { return is_among(input, earlier.outputs); };
      if (!is_kept_by_module(input.name) && std::ranges::none_of(opening.first(at), made_it)) return &input;
    }
  }
  return nullptr;
}

ScopeShapes CallTree::shapes_of(const CallNode& node) const {
  if (const auto known = shapes_.find(node.scope->id); known != shapes_.end()) return *known->second;
  ScopeShapes shapes;
  if (const Operand* input = input_of(node)) shapes.given.push_back({input->tensor.sizes(), input->axes});
  size_t last = node.end - 1;
  // What a pass leaves behind is in a variable. Its last call may only serve a print.
  for (size_t back = 0; node.kind == CallNode::Kind::Pass && back < std::min<size_t>(node.end - node.first, 16);
       ++back) {
    const std::vector<Operand>& made = steps_[node.end - 1 - back].outputs;
    if (made.empty() || !std::ranges::all_of(made[0].name, is_name_character)) continue;
    last = node.end - 1 - back;
    break;
  }
  const std::vector<Operand>& outputs = steps_[last].outputs;
  if (!outputs.empty()) shapes.returned.push_back({outputs[0].tensor.sizes(), outputs[0].axes});
  return shapes;
}

size_t CallTree::step_over(size_t step) const {
  if (step + 1 >= steps_.size()) return step;
  size_t landing = step + 1;
  for (size_t at = node_of(step + 1); !nodes_[at].holds(step); at = nodes_[at].parent) {
    if (nodes_[at].kind == CallNode::Kind::Call) landing = nodes_[at].end - 1;
  }
  return landing;
}

size_t CallTree::step_out(size_t step) const {
  size_t at = node_of(step);
  while (at != 0 && nodes_[at].end == step + 1) at = nodes_[at].parent;
  return nodes_[at].end - 1;
}

}  // namespace stridescope::player
