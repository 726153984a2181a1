#pragma once

#include <map>
#include <string>

#include "archive/archive.hpp"
#include "archive/element_type.hpp"
#include "archive/pickle.hpp"

namespace stridescope::archive {

// A storage as the pickle declares it. Its bytes are elsewhere in the file.
struct DeclaredStorage {
  int64_t index = 0;  // In Listing::storages.
  int64_t count = 0;
  const ElementType* type = nullptr;  // Of what `count` counts: uint8 for an untyped storage.
  int64_t word_size = 1;              // Of the tensors that use it.

  int64_t byte_count() const { return count * type->size; }
};

// Turns the pickle, which is in the listing's record `pickle_record`, into the listing's tree. Returns the storages
// by key, for the caller to find their records and bytes.
std::map<std::string, DeclaredStorage> build_tree(const Pickle& pickle, int64_t pickle_record, Listing& listing);

}  // namespace stridescope::archive
