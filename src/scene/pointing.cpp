#include <cmath>

#include "scene/scene.hpp"

namespace stridescope::scene {

std::optional<Key> cell_at(const DisplayList& list, Point point) {
  // The gaps count too, so that the highlight does not blink as the pointer crosses a grid.
  for (const float reach : {0.F, 4.F}) {
    for (const Cell& cell : list.cells) {
      if (!cell.moving && cell.box.grown(reach).contains(point)) return cell.key;
    }
  }
  return std::nullopt;
}

std::optional<Key> neighbour_of(const DisplayList& list, Key from, Point direction) {
  const auto start = std::find_if(list.cells.begin(), list.cells.end(), [&](const Cell& c) { return c.key == from; });
  if (start == list.cells.end()) return std::nullopt;

  std::optional<Key> nearest;
  float least_cost = 0;
  for (const Cell& cell : list.cells) {
    const Point way = cell.box.center() - start->box.center();
    const float ahead = way.x * direction.x + way.y * direction.y;
    const float aside = std::abs(way.x * direction.y - way.y * direction.x);
    const float cost = ahead + 3 * aside;
    if (cell.moving || ahead < 1 || (nearest && cost >= least_cost)) continue;
    nearest = cell.key;
    least_cost = cost;
  }
  return nearest;
}

}  // namespace stridescope::scene
