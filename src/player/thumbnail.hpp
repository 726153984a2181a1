#pragma once

#include "player/lessons.hpp"
#include "scene/display_list.hpp"

namespace stridescope::player {

// Runs the lesson, and draws the end of the call that it is about.
scene::DisplayList cover_of(const Lesson& lesson, const scene::Theme& theme);

// The figures of a frame, scaled to fill `size`. Of its text, only cell values that can still be read are kept.
scene::DisplayList thumbnail_of(const scene::DisplayList& frame, scene::Size size);

}  // namespace stridescope::player
