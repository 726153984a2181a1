#pragma once

#include <string>

#include "scene/geometry.hpp"

namespace stridescope::ui {

// What a target is to the keyboard and to a screen reader.
enum class Role : uint8_t {
  Pointer,  // For the pointer only. The keys reach the same thing in some other way.
  Text,
  Heading,
  Progress,
  Dialog,
  // Tab stops at the rest.
  Button,
  MenuButton,
  MenuItem,
  Switch,
  Option,  // One of a few that exclude each other, such as a tab or a segment.
  Stepper,
  Slider,
  Scroller,
  Field,  // Text of the host's, which takes the keys itself.
};

struct Meaning {
  Role role = Role::Button;
  std::string label;  // Spoken, so in the reader's language.
  bool is_on = false;
  double now = 0, min = 0, max = 0;  // Of a stepper, a slider or a progress bar.
  std::string value;                 // Spoken in place of `now`, if it is not empty.
  bool operator==(const Meaning&) const = default;
};

// Only the topmost layer that is drawn takes the keys.
enum class Layer : uint8_t { Screen, Dialog, Menu };

// Something that can be pressed or read out, by a name that depends on neither its place nor the language.
struct Target {
  std::string name;
  scene::Box box;  // The part that can be seen, which is empty if it is scrolled away.
  Meaning meaning;
  Layer layer = Layer::Screen;
  bool operator==(const Target&) const = default;
};

inline bool is_tab_stop(Role role) { return role >= Role::Button; }
inline bool takes_arrows(Role role) { return role == Role::Stepper || role == Role::Slider; }

}  // namespace stridescope::ui
