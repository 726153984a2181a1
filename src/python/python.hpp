#pragma once

// Everything that a native module needs.
#include "python/errors.hpp"
#include "python/native.hpp"
#include "python/objects.hpp"
#include "python/operations.hpp"
#include "python/runtime.hpp"
#include "python/value.hpp"
