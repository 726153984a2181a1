#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "tensor/layout.hpp"

namespace stridescope {

// The first kinds are the Python exceptions that PyTorch raises. The last two are ours, and no program catches them.
enum class ErrorKind : uint8_t { Runtime, Value, Index, Type, NotImplemented, Assertion, Unsupported, Limit };

// Merging `dim` with the next axis needs it to step by `needed`; it steps by `found`.
struct StrideGap {
  int64_t dim = 0, found = 0, needed = 0;
  Sizes requested;  // With -1 resolved.
  bool operator==(const StrideGap&) const = default;
};

// `requested`, which may hold a -1, cannot hold exactly `numel` elements.
struct CountMismatch {
  Sizes requested;
  int64_t numel = 0;
};

// Lengths that packing does not accept: miscounted, not positive, or out of order.
struct RefusedLengths {
  Sizes lengths;
  bool batch_first = false;
};

using Cause = std::variant<std::monostate, StrideGap, CountMismatch, RefusedLengths>;

// The message is PyTorch's and is never translated. The cause is data, for a scene to draw.
struct Error {
  ErrorKind kind = ErrorKind::Runtime;
  std::string message;
  Cause cause;
};

}  // namespace stridescope
