#pragma once

#include "player/settings.hpp"

namespace stridescope {

// The language of the environment, and the theme and motion of GTK's variable or GNOME's settings where there are any.
player::Choices system_choices();

}  // namespace stridescope
