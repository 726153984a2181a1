#pragma once

#include <functional>
#include <string>
#include <vector>

#include "nest/nest.hpp"

namespace stridescope::archive {

// One step of the way to a node: a name, or else a position or an integer key.
struct PathStep {
  std::string text;
  bool is_number = false;
};
using NodePath = std::vector<PathStep>;

inline bool has_named_children(const Nest& node) { return node.is_mapping() || node.kind == Nest::Kind::Object; }

// Visits every node, each before its children.
void walk(const Nest& root, const std::function<void(const NodePath&, const Nest&)>& visit);
PathStep step_to_child(const Nest& parent, size_t position);
std::string dotted(const NodePath& path);

// Much as Python writes the value, with a string in double quotes.
std::string literal(const Nest& node);

struct NamedLeaf {
  std::string name;
  const Nest* leaf = nullptr;
};

// The pairs of a list of (name, tensor), or of an archive whose keys 2p and 2p + 1 are these; none for other trees.
std::vector<NamedLeaf> pairs_in(const Nest& root);
// Those pairs, or else each leaf under its dotted path. A root that is a leaf is named "tensor".
std::vector<NamedLeaf> named_leaves(const Nest& root);

}  // namespace stridescope::archive
