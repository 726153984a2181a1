#include "player/outline/program_outline.hpp"

#include <algorithm>

#include "player/readouts/tensor_table.hpp"
#include "scene/drawing/notation.hpp"
#include "text/message.hpp"

namespace stridescope::player {
namespace {

std::string parameters_text(int64_t count) {
  if (count <= 0) return "";
  if (count < 1'000'000) return text::say_count(count, "{} parameter", "{} parameters");
  const double millions = static_cast<double>(count) / 1e6;
  if (millions >= 999.5) return text::say("{:.1f} B parameters", millions / 1000);
  return text::say("{} M parameters", fmt::format("{:.{}f}", millions, millions < 10 ? 1 : 0));
}

bool is_position(std::string_view part) {
  return !part.empty() && part.find_first_not_of("0123456789") == std::string_view::npos;
}

// "blocks.0.attn" goes on as " › blocks[0] › attn".
void add_crumbs(std::string& trail, std::string_view path) {
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find('.'));
    path.remove_prefix(std::min(part.size() + 1, path.size()));
    trail += is_position(part) ? fmt::format("[{}]", part) : (trail.empty() ? "" : " › ") + std::string(part);
  }
}

// A name such as "features" may stand for two sizes, and the change would not show.
bool has_other_size(const std::string& name, int64_t size, std::span<const PassedShape> others) {
  for (const PassedShape& other : others) {
    for (size_t axis = 0; axis < std::min(other.axes.size(), other.sizes.size()); ++axis) {
      if (other.axes[axis] == name && other.sizes[axis] != size) return true;
    }
  }
  return false;
}

// "(B, T, 50257), ()"
std::string passed_text(std::span<const PassedShape> shapes, std::span<const PassedShape> others = {}) {
  std::string text;
  for (const PassedShape& shape : shapes.first(std::min(shapes.size(), ScopeShapes::most - 1))) {
    text += text.empty() ? "(" : ", (";
    for (size_t axis = 0; axis < shape.sizes.size(); ++axis) {
      std::string name = axis < shape.axes.size() ? shape.axes[axis] : "";
      if (name != mixed_axis && has_other_size(name, shape.sizes[axis], others)) name.clear();
      (text += axis == 0 ? "" : ", ") += axis_text(name, shape.sizes[axis]);
    }
    text += shape.sizes.size() == 1 ? ",)" : ")";
  }
  return shapes.size() < ScopeShapes::most ? text : text + ", …";
}

bool is_module_call(const CallNode& node) {
  return node.kind == CallNode::Kind::Call && node.scope->kind == Scope::Kind::Module;
}

}  // namespace

ProgramOutline::ProgramOutline(const CallTree& tree, Playhead& playhead)
    : tree_(tree), playhead_(playhead), step_(playhead.index()) {
  for (const CallNode& node : tree.nodes()) {
    if (node.kind != CallNode::Kind::Call) continue;
    if (node.scope->parameters > 0 && node.scope->path.empty()) {
      is_only_model_ = largest_ == nullptr;
      if (largest_ == nullptr || node.scope->parameters > largest_->parameters) largest_ = node.scope;
    }
    is_worth_showing_ =
        is_worth_showing_ || (is_module_call(node) && (!node.children.empty() || !node.scope->is_library));
  }
  is_worth_showing_ =
      is_worth_showing_ || (tree.steps().size() > most_steps_of_short_run && !tree.node(0).children.empty());
  lacks_values_ = std::ranges::any_of(tree.steps(), [](const Step& step) {
    return !step.outputs.empty() && step.outputs[0].tensor.storage().unknown() != nullptr;
  });
  list_rows();
}

void ProgramOutline::follow() {
  const size_t before = std::exchange(step_, playhead_.index());
  if (before != step_ && tree_.node_of(before) != tree_.node_of(step_)) list_rows();
}

const CallNode& ProgramOutline::shown_for(size_t node) const {
  const CallNode& whole = tree_.node(node);
  if (whole.kind != CallNode::Kind::Repeat) return whole;
  const auto watched = std::partition_point(whole.children.begin(), whole.children.end(),
                                            [&](size_t child) { return tree_.node(child).end <= step_; });
  return tree_.node(watched == whole.children.end() ? whole.children.front() : *watched);
}

bool ProgramOutline::opens_by_itself(size_t node) const {
  const CallNode& shown = shown_for(node);
  if (is_set_up(*shown.scope)) return false;
  return shown.holds(step_) ||
         (tree_.node(node).parent == 0 && is_module_call(shown) && tree_.node(0).children.size() <= 3);
}

// From the module around it. The outermost goes by its variable.
std::string ProgramOutline::own_path(const CallNode& call) const {
  const std::string& path = call.scope->path;
  for (size_t at = call.parent; at != 0; at = tree_.node(at).parent) {
    if (!is_module_call(tree_.node(at))) continue;
    const std::string outer = tree_.node(at).scope->path + ".";
    return path.starts_with(outer) ? path.substr(outer.size()) : path;
  }
  return call.scope->holder;
}

void ProgramOutline::add_names(TreeRow& row, const CallNode& node, const CallNode& shown) const {
  const Scope& scope = *shown.scope;
  const bool repeats = node.kind == CallNode::Kind::Repeat;
  if (repeats) {
    row.repeat = shown.place;
    row.repeat_count = node.children.size();
  }
  const std::string times = repeats ? fmt::format(" × {}", row.repeat_count) : "";
  if (scope.kind == Scope::Kind::Loop) {
    row.name = text::say("loop × {}", row.repeat_count);
    row.type = text::say("line {}", scope.line);
  } else if (is_set_up(scope)) {
    row.name = text::say("set-up");
    row.type = scope.name + times;
  } else if (scope.kind == Scope::Kind::Function) {
    row.name = scope.name.substr(scope.name.rfind('.') + 1) + "()" + times;
  } else {
    row.name = own_path(shown);
    const size_t last = row.name.rfind('.') + 1;
    if (repeats && is_position(row.name.substr(last))) row.name.resize(std::max<size_t>(last, 1) - 1);
    row.type = (scope.type.empty() ? scope.name.substr(0, scope.name.rfind('.')) : scope.type) + times;
  }
}

void ProgramOutline::add_shapes(TreeRow& row, const CallNode& shown) const {
  const ScopeShapes shapes = tree_.shapes_of(shown);
  const std::span<const PassedShape> given = shapes.given, returned = shapes.returned;
  if (returned.empty()) return;
  row.detail = "→ " + passed_text(returned);
  row.short_detail = "→ " + passed_text(returned.first(1)) + (returned.size() > 1 ? ", …" : "");
  if (given.empty()) return;
  const PassedShape &input = given[0], &output = returned[0];
  const bool is_renamed = !input.axes.empty() && !output.axes.empty() && input.axes != output.axes;
  row.detail = given.size() + returned.size() == 2 && input.sizes == output.sizes && !is_renamed
                   ? text::say("{}, unchanged", passed_text(returned))
                   : passed_text(given, returned) + " → " + passed_text(returned, given);
}

TreeRow ProgramOutline::describe(size_t node) const {
  const CallNode &whole = tree_.node(node), &shown = shown_for(node);
  TreeRow row;
  add_names(row, whole, shown);
  const std::string calls = text::say_count(static_cast<int64_t>(whole.end - whole.first), "{} call", "{} calls");
  if (is_set_up(*shown.scope)) {
    row.detail = row.short_detail = calls;
  } else {
    add_shapes(row, shown);
  }
  const int64_t bytes = tree_.result_bytes(shown);
  row.facts = joined_facts({parameters_text(shown.scope->parameters),
                            bytes > 0 ? text::say("results take {}", scene::bytes_text(bytes)) : ""});
  const std::string shapes = row.detail;
  const std::span<const size_t> troubles = tree_.troubles_in(whole);
  if (!troubles.empty()) {
    const bool has_error = ends_program(tree_.steps()[troubles.back()]);
    row.tone = has_error ? Tone::Error : Tone::Warning;
    row.detail = row.short_detail =
        has_error ? text::say("error") : text::say_count(std::ssize(troubles), "{} warning", "{} warnings");
  }
  row.sentence = joined_facts({row.name, row.type, shapes, row.facts, troubles.empty() ? "" : row.detail});
  if (!troubles.empty()) row.facts = joined_facts({shapes, row.facts});
  return row;
}

std::string ProgramOutline::summary() const {
  std::string size = largest_ == nullptr ? "" : parameters_text(largest_->parameters);
  if (!is_only_model_) size = largest_->type + ": " + size;
  return joined_facts({size, lacks_values_ ? text::say("values not computed") : ""});
}

std::string ProgramOutline::breadcrumb() const {
  std::vector<const CallNode*> way;
  for (size_t at = tree_.node_of(step_); at != 0; at = tree_.node(at).parent) way.push_back(&tree_.node(at));
  std::string trail;
  for (size_t left = way.size(); left > 0; --left) {
    const CallNode& node = *way[left - 1];
    if (node.kind == CallNode::Kind::Repeat) continue;
    const bool repeats = tree_.node(node.parent).kind == CallNode::Kind::Repeat;
    const std::string path = is_module_call(node) ? own_path(node) : "";
    const std::string& name = is_module_call(node) ? node.scope->type : node.scope->name;
    add_crumbs(trail, node.kind == CallNode::Kind::Pass ? text::say("loop")
                      : path.empty()                    ? name.substr(name.rfind('.') + 1)
                                                        : path);
    if (repeats && !is_position(path.substr(path.rfind('.') + 1))) add_crumbs(trail, std::to_string(node.place));
  }
  return trail;
}

void ProgramOutline::go_to(size_t step) {
  playhead_.play_step(step);
  follow();
}

// A second press folds or opens it.
void ProgramOutline::choose(size_t index) {
  const CallNode& shown = shown_for(node_in_row(index));
  if (step_ == shown.first && !shown.children.empty()) return toggle(index);
  go_to(shown.first);
}

// The next one, where there are several.
void ProgramOutline::go_to_trouble(size_t index) {
  const std::span<const size_t> troubles = tree_.troubles_in(tree_.node(node_in_row(index)));
  const auto next = std::upper_bound(troubles.begin(), troubles.end(), step_);
  if (!troubles.empty()) go_to(next == troubles.end() ? troubles.front() : *next);
}

// To the same place in a neighbour.
void ProgramOutline::turn(size_t index, int direction) {
  const std::vector<size_t>& all = tree_.node(node_in_row(index)).children;
  const CallNode& shown = shown_for(node_in_row(index));
  const CallNode& next = tree_.node(all[(shown.place + (direction > 0 ? 1 : all.size() - 1)) % all.size()]);
  const size_t step = std::min(next.first + (shown.holds(step_) ? step_ - shown.first : 0), next.end - 1);
  playhead_.seek(step, 1);
  follow();
}

}  // namespace stridescope::player
