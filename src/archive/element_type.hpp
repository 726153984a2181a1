#pragma once

#include <optional>
#include <string_view>

#include "tensor/dtype.hpp"

namespace stridescope::archive {

// A dtype that files hold, with each format's name for it. An empty name means that the format has none.
struct ElementType {
  std::string_view name;
  int64_t size = 1;
  std::optional<DType> dtype;  // Without one, tensors are listed and converted, but not loaded.
  std::string_view storage_class, safetensors, numpy;

  // The bytes that a change of byte order reverses together.
  int64_t word_size() const { return name.starts_with("complex") ? size / 2 : size; }
};

// Null when no type has that name in the column.
const ElementType* find_element_type(std::string_view ElementType::*column, std::string_view name);
// For a name that the table has.
const ElementType& element_type(std::string_view name);

}  // namespace stridescope::archive
