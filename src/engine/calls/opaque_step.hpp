#pragma once

#include "engine/calls/call_log.hpp"

namespace stridescope::engine {

// For a call that our library does not understand. Its storages tell what kind of step it is.
Step opaque_step_of(const LoggedCall& call);

}  // namespace stridescope::engine
