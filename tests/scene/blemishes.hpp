#pragma once

#include "scene/scene.hpp"

namespace stridescope::scene {

inline std::vector<Label> labels_of(const DisplayList& list) {
  std::vector<Label> labels;
  for (const Shape& shape : list.shapes) {
    if (const auto* label = std::get_if<Label>(&shape)) labels.push_back(*label);
  }
  return labels;
}

inline bool encloses(const Box& outer, const Box& inner) {
  return outer.grown(0.5F).joined(inner) == outer.grown(0.5F).joined(outer);
}

// The first thing that is wrong with a frame at rest, or nothing.
inline std::string blemish_of(const DisplayList& list, Size viewport) {
  const Box screen = {0, 0, viewport.width, viewport.height};
  const std::vector<Label> labels = labels_of(list);
  for (auto cell = list.cells.begin(); cell != list.cells.end(); ++cell) {
    if (cell->moving) return "a cell is moving between beats";
    if (!encloses(screen, cell->box)) return "cell " + cell->text + " is cut off";
    for (auto other = list.cells.begin(); other != cell; ++other) {
      if (cell->box.grown(-0.1F).overlaps(other->box))
        return "cells " + cell->text + " and " + other->text + " overlap";
    }
  }
  for (auto label = labels.begin(); label != labels.end(); ++label) {
    const Box box = label->box.grown(-0.1F);
    if (!encloses(screen, box)) return "label '" + label->text + "' is cut off";
    for (auto other = labels.begin(); other != label; ++other) {
      if (box.overlaps(other->box)) return "labels '" + label->text + "' and '" + other->text + "' overlap";
    }
    for (const Cell& cell : list.cells) {
      const bool is_number = label->text.find_first_not_of("-+.e0123456789TrueFalsinf…") == std::string::npos;
      const bool is_its_word =
          !cell.word.empty() && cell.word.starts_with(label->text.substr(0, label->text.find("…")));
      const bool is_its_value =
          encloses(cell.box, box) && (is_number || is_its_word || cell.text.find(label->text) != std::string::npos);
      if (box.overlaps(cell.box) && !is_its_value) return "label '" + label->text + "' lies on cell " + cell.text;
    }
  }
  return "";
}

}  // namespace stridescope::scene
