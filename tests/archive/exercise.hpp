#pragma once

#include <array>
#include <stdexcept>
#include <string_view>

#include "archive/archive.hpp"
#include "archive/report.hpp"
#include "tensor/budget.hpp"

namespace stridescope::archive {

inline constexpr std::array written_formats = {Format::Torch, Format::Libtorch, Format::Safetensors, Format::Npy,
                                               Format::Npz};

// Does everything that can be done with a file, and returns the message that refused it, if any. Throws
// std::logic_error if a file that we wrote from it is corrupt.
inline std::string exercise(std::string_view bytes, Format output) {
  const BudgetScope scope({.memory_bytes = 1 << 20});
  std::string written;
  try {
    const Listing listing = list(memory_source(std::string(bytes)), [](const std::string&) {});
    leaves_table(listing);
    leaves_json(listing);
    written = write_bytes(listing.root, {.format = output, .stored = &listing}).bytes;
    load(listing);
  } catch (const Error& error) {
    return error.message;
  }
  try {
    list(memory_source(written));
  } catch (const Error& error) {
    if (error.kind != ErrorKind::Limit) throw std::logic_error("cannot read what we wrote: " + error.message);
  }
  return "";
}

}  // namespace stridescope::archive
