#include "trace/axis_relation.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>

namespace stridescope {
namespace {

using Links = std::vector<AxisLink>;

bool is_taken(const Links& links, int64_t from) {
  return std::any_of(links.begin(), links.end(), [&](const AxisLink& link) { return link.from == from; });
}

std::optional<Links> reordering(const Layout& input, const Layout& view) {
  if (input.rank() != view.rank() || input.offset != view.offset) return std::nullopt;
  const auto alike = [&](int64_t from, int64_t to) {
    return input.sizes[from] == view.sizes[to] && input.strides[from] == view.strides[to];
  };
  Links links;
  for (int64_t to = 0; to < view.rank(); ++to) {
    int64_t from = to;
    if (!alike(to, to)) {
      from = 0;
      while (from < input.rank() && (!alike(from, to) || alike(from, from) || is_taken(links, from))) ++from;
      if (from == input.rank()) return std::nullopt;
    }
    links.push_back({from, to});
  }
  return links;
}

// The layout with the fewest axes that reads the same addresses in the same order.
Layout merged_axes(const Layout& layout) {
  Layout merged{.offset = layout.offset};
  for (int64_t dim = 0; dim < layout.rank(); ++dim) {
    const int64_t size = layout.sizes[dim];
    if (size == 1) continue;
    if (merged.rank() > 0 && merged.strides.back() == size * layout.strides[dim]) {
      merged.sizes.back() *= size;
      merged.strides.back() = layout.strides[dim];
    } else {
      merged.sizes.push_back(size);
      merged.strides.push_back(layout.strides[dim]);
    }
  }
  return merged;
}

// Links each axis to those that count the same part of the reading order.
Links regrouping(const Layout& input, const Layout& view) {
  Links links;
  int64_t before_from = 1;
  for (int64_t from = 0; from < input.rank(); before_from *= input.sizes[from++]) {
    int64_t before_to = 1;
    for (int64_t to = 0; to < view.rank(); before_to *= view.sizes[to++]) {
      const bool both_single = input.sizes[from] == 1 && view.sizes[to] == 1 && before_from == before_to;
      const bool pairs = both_single && !is_taken(links, from) && (links.empty() || links.back().to < to);
      const bool shares =
          std::max(before_from, before_to) < std::min(before_from * input.sizes[from], before_to * view.sizes[to]);
      if (pairs || shares) links.push_back({from, to});
    }
  }
  return links;
}

std::optional<Links> broadcasting(const Layout& input, const Layout& view) {
  const int64_t added = view.rank() - input.rank();
  if (added < 0 || input.offset != view.offset) return std::nullopt;
  Links links;
  for (int64_t to = 0; to < view.rank(); ++to) {
    const int64_t from = to - added;
    const bool is_kept = from >= 0 && input.sizes[from] == view.sizes[to] &&
                         (view.sizes[to] == 1 || input.strides[from] == view.strides[to]);
    const bool is_stretched = (from < 0 || input.sizes[from] == 1) && (view.strides[to] == 0 || view.sizes[to] == 1);
    if (!is_kept && !is_stretched) return std::nullopt;
    if (from >= 0) links.push_back({from, to});
  }
  return links;
}

// The axes of `input` that one step along an axis of the view follows: one, the two of a diagonal, or none.
Dims followed_axes(const Layout& input, int64_t size, int64_t stride, const Links& taken) {
  std::optional<int64_t> best;
  const auto merit = [&](int64_t from) { return std::pair(!is_taken(taken, from), std::abs(input.strides[from])); };
  for (int64_t from = 0; from < input.rank(); ++from) {
    const int64_t step = input.strides[from];
    const bool divides = step != 0 && stride != 0 && stride % step == 0;
    const bool follows = size <= 1 || step == 0 ? step == stride && size <= input.sizes[from]
                                                : divides && std::abs(stride / step) * (size - 1) < input.sizes[from];
    if (follows && (!best || merit(from) > merit(*best))) best = from;
  }
  if (best) return {*best};
  for (int64_t first = 0; first < input.rank() && size > 1; ++first) {
    for (int64_t second = first + 1; second < input.rank(); ++second) {
      const bool fits = size <= std::min(input.sizes[first], input.sizes[second]);
      if (fits && input.strides[first] + input.strides[second] == stride) return {first, second};
    }
  }
  return {};
}

AxisRelation selection(const Layout& input, const Layout& view) {
  AxisRelation relation{.kind = ViewKind::Narrowed};
  for (int64_t to = 0; to < view.rank(); ++to) {
    const Dims sources = followed_axes(input, view.sizes[to], view.strides[to], relation.links);
    const bool is_plain = sources.size() == 1 && !is_taken(relation.links, sources[0]);
    if (!is_plain && view.sizes[to] > 1) relation.kind = ViewKind::Restrided;
    if (!is_plain && view.sizes[to] <= 1) continue;
    for (const int64_t from : sources) relation.links.push_back({from, to});
  }
  return relation;
}

}  // namespace

Dims AxisRelation::sources_of(int64_t to) const {
  Dims sources;
  for (const AxisLink& link : links) {
    if (link.to == to) sources.push_back(link.from);
  }
  return sources;
}

Dims AxisRelation::targets_of(int64_t from) const {
  Dims targets;
  for (const AxisLink& link : links) {
    if (link.from == from) targets.push_back(link.to);
  }
  return targets;
}

AxisRelation relate_axes(const Layout& input, const Layout& view) {
  if (auto links = reordering(input, view)) {
    return {input == view ? ViewKind::Unchanged : ViewKind::Reordered, std::move(*links)};
  }
  // The strides of an empty tensor are never taken, so they may be anything and tell nothing.
  if (input.numel() == 0) return {ViewKind::Regrouped, {}};
  if (view.numel() == 0) return {ViewKind::Narrowed, {}};
  if (merged_axes(input) == merged_axes(view)) return {ViewKind::Regrouped, regrouping(input, view)};
  if (auto links = broadcasting(input, view)) return {ViewKind::Broadcast, std::move(*links)};
  return selection(input, view);
}

}  // namespace stridescope
