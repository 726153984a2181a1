#include "nest/nest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "tensor/error.hpp"

namespace stridescope {
namespace {

std::optional<double> numeric_key(const Leaf& key) {
  if (const auto* flag = std::get_if<bool>(&key)) return *flag ? 1 : 0;
  if (const auto* whole = std::get_if<int64_t>(&key)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&key)) return *real;
  return std::nullopt;
}

template <class T>
std::optional<int> compare_as(const Leaf& a, const Leaf& b, const auto& read) {
  if (!std::holds_alternative<T>(a) || !std::holds_alternative<T>(b)) return std::nullopt;
  const auto &x = read(std::get<T>(a)), &y = read(std::get<T>(b));
  return static_cast<int>(y < x) - static_cast<int>(x < y);
}

// Negative, zero or positive, as Python orders the keys; nothing where it cannot.
std::optional<int> compare_keys(const Nest& a, const Nest& b) {
  if (a.is_leaf() != b.is_leaf()) return std::nullopt;
  if (!a.is_leaf()) {
    for (size_t i = 0; i < std::min(a.children.size(), b.children.size()); ++i) {
      const std::optional<int> order = compare_keys(a.children[i], b.children[i]);
      if (order != 0) return order;
    }
    return static_cast<int>(a.children.size() > b.children.size()) -
           static_cast<int>(a.children.size() < b.children.size());
  }
  const auto itself = [](const auto& key) { return key; };
  if (const auto order = compare_as<int64_t>(a.leaf, b.leaf, itself)) return order;
  if (const auto order = compare_as<std::string>(a.leaf, b.leaf, itself)) return order;
  if (const auto order = compare_as<std::monostate>(a.leaf, b.leaf, itself)) return order;
  if (const auto order = compare_as<Bytes>(a.leaf, b.leaf, [](const Bytes& key) { return key.data; })) return order;
  const std::optional<double> x = numeric_key(a.leaf), y = numeric_key(b.leaf);
  if (x && y) return compare_as<double>(*x, *y, itself);
  // Unknown objects have no order, but those of one name are equal.
  if (compare_as<Unknown>(a.leaf, b.leaf, [](const Unknown& key) { return key.name; }) == 0) return 0;
  return std::nullopt;
}

bool equal_keys(const Nest& a, const Nest& b) { return compare_keys(a, b) == 0; }

// `Node` is Nest or const Nest.
template <class Node>
void visit_leaves(Node& node, KeyOrder order, NestPath& path, const auto& visit) {
  if (node.is_leaf()) return visit(node, path);
  for (const int64_t position : visiting_order(node, order)) {
    path.push_back(position);
    visit_leaves(node.children[static_cast<size_t>(position)], order, path, visit);
    path.pop_back();
  }
}

bool same_container_type(const Nest& a, const Nest& b) {
  if (a.is_mapping() && b.is_mapping()) return true;
  return a.kind == b.kind && a.type_name == b.type_name &&
         std::equal(a.keys.begin(), a.keys.end(), b.keys.begin(), b.keys.end(), equal_keys);
}

// Looks at two nodes, and extends the paths of `found` to the first pair below them that differs.
bool find_difference(const Nest& a, const Nest& b, KeyOrder order, bool check_types, NestDifference& found) {
  const auto differ = [&found](NestDifference::Kind kind) {
    found.kind = kind;
    return true;
  };
  if (a.is_leaf() != b.is_leaf()) return differ(NestDifference::Kind::LeafAndContainer);
  if (a.is_leaf()) return false;
  if (check_types && !same_container_type(a, b)) return differ(NestDifference::Kind::Type);
  const bool check_keys = check_types && a.is_mapping();
  if (a.children.size() != b.children.size()) {
    return differ(check_keys ? NestDifference::Kind::Keys : NestDifference::Kind::Length);
  }
  const std::vector<int64_t> of_a = visiting_order(a, order), of_b = visiting_order(b, order);
  for (size_t i = 0; check_keys && i < of_a.size(); ++i) {
    if (!equal_keys(a.keys[static_cast<size_t>(of_a[i])], b.keys[static_cast<size_t>(of_b[i])])) {
      return differ(NestDifference::Kind::Keys);
    }
  }
  for (size_t i = 0; i < of_a.size(); ++i) {
    found.first.push_back(of_a[i]);
    found.second.push_back(of_b[i]);
    if (find_difference(node_at(a, {of_a[i]}), node_at(b, {of_b[i]}), order, check_types, found)) return true;
    found.first.pop_back();
    found.second.pop_back();
  }
  return false;
}

}  // namespace

Nest Nest::of(Leaf leaf) { return {.leaf = std::move(leaf)}; }

Nest Nest::list(std::vector<Nest> children) { return {.kind = Kind::List, .children = std::move(children)}; }

Nest Nest::tuple(std::vector<Nest> children) { return {.kind = Kind::Tuple, .children = std::move(children)}; }

Nest Nest::dict(std::vector<std::pair<std::string, Nest>> entries) {
  Nest result{.kind = Kind::Dict};
  for (auto& [key, child] : entries) {
    result.keys.push_back(of(std::move(key)));
    result.children.push_back(std::move(child));
  }
  return result;
}

const Nest& node_at(const Nest& root, const NestPath& path) {
  const Nest* node = &root;
  for (const int64_t position : path) node = &node->children.at(static_cast<size_t>(position));
  return *node;
}

std::vector<int64_t> visiting_order(const Nest& node, KeyOrder order) {
  std::vector<int64_t> positions(node.children.size());
  std::iota(positions.begin(), positions.end(), 0);
  if (order == KeyOrder::Inserted || !node.is_mapping()) return positions;
  std::stable_sort(positions.begin(), positions.end(), [&node](int64_t a, int64_t b) {
    const std::optional<int> sign = compare_keys(node.keys[static_cast<size_t>(a)], node.keys[static_cast<size_t>(b)]);
    if (!sign) throw Error{.kind = ErrorKind::Type, .message = "nest only supports dicts with sortable keys."};
    return *sign < 0;
  });
  return positions;
}

std::vector<NestPath> leaf_paths(const Nest& root, KeyOrder order) {
  std::vector<NestPath> paths;
  NestPath path;
  visit_leaves(root, order, path, [&paths](const Nest&, const NestPath& at) { paths.push_back(at); });
  return paths;
}

std::vector<Leaf> flatten(const Nest& root, KeyOrder order) {
  std::vector<Leaf> leaves;
  NestPath path;
  visit_leaves(root, order, path, [&leaves](const Nest& node, const NestPath&) { leaves.push_back(node.leaf); });
  return leaves;
}

Nest pack_sequence_as(Nest structure, std::vector<Leaf> leaves, KeyOrder order) {
  size_t places = 0;
  NestPath path;
  visit_leaves(structure, order, path, [&](Nest& node, const NestPath&) {
    if (places < leaves.size()) node = Nest::of(std::move(leaves[places]));
    ++places;
  });
  if (places != leaves.size()) {
    throw Error{
        .kind = ErrorKind::Value,
        .message = fmt::format("Could not pack sequence. Structure had {} atoms, but flat_sequence had {} items.",
                               places, leaves.size())};
  }
  return structure;
}

std::optional<NestDifference> first_difference(const Nest& first, const Nest& second, KeyOrder order,
                                               bool check_types) {
  NestDifference found;
  if (find_difference(first, second, order, check_types, found)) return found;
  return std::nullopt;
}

}  // namespace stridescope
