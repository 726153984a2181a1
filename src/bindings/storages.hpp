#pragma once

#include "bindings/values.hpp"

namespace stridescope::bindings {

// Made up, but with the arithmetic of real addresses: storages lie far apart, and never move.
int64_t address_of_storage(const Storage& storage);

Value typed_storage_of(const Tensor& tensor);
Value untyped_storage_of(const Tensor& tensor);

void define_storage_types(python::Module& torch);

}  // namespace stridescope::bindings
