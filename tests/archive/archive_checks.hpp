#pragma once

#include <string>

#include "archive/archive.hpp"
#include "archive/bytes.hpp"
#include "archive/names.hpp"
#include "support/tensor_checks.hpp"

namespace stridescope::archive {

inline std::string bytes_of(const std::string& path) {
  const Source file = file_source(path);
  return read_bytes(file, 0, file.size);
}

inline std::string fixture(const std::string& name) { return bytes_of("tests/archive/files/" + name); }

inline Nest load_bytes(std::string bytes) { return load(list(memory_source(std::move(bytes)))); }

inline const Tensor& tensor_at(const Nest& root, size_t position) {
  return std::get<Tensor>(root.children.at(position).leaf);
}

}  // namespace stridescope::archive
