#include "archive/names.hpp"

#include "archive/bytes.hpp"
#include "archive/raw_tensor.hpp"

namespace stridescope::archive {
namespace {

struct Walk {
  const std::function<void(const NodePath&, const Nest&)>& visit;
  NodePath path;
  // Every path repeats the keys above it, so a few long keys could make gigabytes of names.
  int64_t allowance = int64_t{256} << 20;

  void enter(const Nest& node, int64_t path_bytes) {
    allowance -= path_bytes;
    if (allowance < 0) fail(ErrorKind::Limit, "the names of all values together are too long");
    visit(path, node);
    for (size_t position = 0; position < node.children.size(); ++position) {
      path.push_back(step_to_child(node, position));
      enter(node.children[position], path_bytes + 4 + std::ssize(path.back().text));
      path.pop_back();
    }
  }
};

std::string float_literal(double value) {
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

}  // namespace

void walk(const Nest& root, const std::function<void(const NodePath&, const Nest&)>& visit) {
  Walk{visit}.enter(root, 0);
}

PathStep step_to_child(const Nest& parent, size_t position) {
  if (!has_named_children(parent)) return {fmt::to_string(position), true};
  const Nest& key = parent.keys[position];
  if (const auto* name = std::get_if<std::string>(&key.leaf)) return {*name};
  return {literal(key), std::holds_alternative<int64_t>(key.leaf)};
}

std::string dotted(const NodePath& path) {
  std::string name;
  for (const PathStep& step : path) name += (&step == path.data() ? "" : ".") + step.text;
  return name;
}

std::string literal(const Nest& node) {
  if (!node.is_leaf()) {
    std::string items;
    for (const Nest& child : node.children) items += (items.empty() ? "" : ", ") + literal(child);
    return fmt::format("{}({})", node.type_name, items);
  }
  if (const auto* flag = std::get_if<bool>(&node.leaf)) return *flag ? "True" : "False";
  if (const auto* integer = std::get_if<int64_t>(&node.leaf)) return fmt::to_string(*integer);
  if (const auto* real = std::get_if<double>(&node.leaf)) return float_literal(*real);
  if (const auto* text = std::get_if<std::string>(&node.leaf)) return json_string(*text);
  if (const auto* bytes = std::get_if<Bytes>(&node.leaf)) return fmt::format("<{} bytes>", bytes->data.size());
  if (const auto* unknown = std::get_if<Unknown>(&node.leaf)) return fmt::format("<{}>", unknown->name);
  return is_tensor(node) ? "<tensor>" : "None";
}

std::vector<NamedLeaf> pairs_in(const Nest& root) {
  std::vector<const Nest*> parts;
  for (size_t position = 0; position < root.children.size(); ++position) {
    const Nest& child = root.children[position];
    if (has_named_children(root)) {
      if (step_to_child(root, position).text != fmt::to_string(position)) return {};
      parts.push_back(&child);
    } else {
      if (child.children.size() != 2 || !child.keys.empty()) return {};
      parts.insert(parts.end(), {&child.children.front(), &child.children.back()});
    }
  }
  std::vector<NamedLeaf> pairs;
  for (size_t place = 0; place < parts.size(); place += 2) {
    const auto* name = std::get_if<std::string>(&parts[place]->leaf);
    if (name == nullptr || place + 1 == parts.size() || !is_tensor(*parts[place + 1])) return {};
    pairs.push_back({*name, parts[place + 1]});
  }
  return pairs;
}

std::vector<NamedLeaf> named_leaves(const Nest& root) {
  std::vector<NamedLeaf> leaves = pairs_in(root);
  if (!leaves.empty()) return leaves;
  walk(root, [&](const NodePath& path, const Nest& node) {
    if (node.is_leaf()) leaves.push_back({path.empty() ? "tensor" : dotted(path), &node});
  });
  return leaves;
}

}  // namespace stridescope::archive
