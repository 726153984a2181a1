#pragma once

#include <string>

#include "export/picture.hpp"

namespace stridescope::exporting {

// Refers to nothing outside itself: our Latin and Cyrillic fonts are inside. `caption` is its title for screen readers.
std::string svg_of(const Picture& picture, const player::Caption& caption, const Framing& framing);

}  // namespace stridescope::exporting
