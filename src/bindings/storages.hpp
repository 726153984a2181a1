#pragma once

#include "bindings/values.hpp"

namespace stridescope::bindings {

// Made up, but with the arithmetic of real addresses: storages lie far apart, and never move.
int64_t address_of_storage(const Storage& storage);

Value typed_storage_of(const Tensor& tensor);
Value untyped_storage_of(const Tensor& tensor);

// All of a storage object as a vector; nothing for any other value.
std::optional<Tensor> elements_of_storage(const Value& value, DType untyped_as);

void define_storage_types(python::Module& torch);

}  // namespace stridescope::bindings
