#pragma once

#include "engine/calls/rehearsal.hpp"

namespace stridescope::engine {

// The steps of one logged call. They have the meaning that its rehearsal found, and the layouts and values that were
// recorded. Where the two do not fit, there is one step that says only what the storages tell.
// `number` counts the calls from 1.
std::vector<Step> steps_of(const LoggedCall& call, int64_t number, std::optional<Rehearsal> rehearsal);

}  // namespace stridescope::engine
