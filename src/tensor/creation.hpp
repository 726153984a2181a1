#pragma once

#include <optional>
#include <vector>

#include "tensor/tensor.hpp"

namespace stridescope {

// `empty` and its relatives fill with zeros, so that runs are deterministic.
Tensor empty(const Sizes& sizes, DType dtype = DType::Float32, MemoryFormat format = MemoryFormat::Contiguous);
Tensor empty_strided(const Sizes& sizes, const Strides& strides, DType dtype);
// For a layout whose offset is 0.
Tensor empty_with_layout(Layout layout, DType dtype);
Tensor empty_like(const Tensor& model, std::optional<DType> dtype = {}, MemoryFormat format = MemoryFormat::Preserve);

Tensor zeros(const Sizes& sizes, DType dtype = DType::Float32);
Tensor ones(const Sizes& sizes, DType dtype = DType::Float32);
Tensor full(const Sizes& sizes, const Scalar& value, DType dtype);
Tensor eye(int64_t rows, int64_t columns, DType dtype = DType::Float32);

// Without a dtype: int64 when all three are whole numbers by type, else the default dtype.
Tensor arange(const Scalar& start, const Scalar& end, const Scalar& step, std::optional<DType> dtype = {});
Tensor arange(int64_t end);
Tensor linspace(const Scalar& start, const Scalar& end, int64_t steps, DType dtype = DType::Float32);

// The values are in reading order, one per element, and are converted as by `cast_scalar`.
Tensor from_scalars(const std::vector<Scalar>& values, const Sizes& sizes, DType dtype);
Tensor from_int64s(const std::vector<int64_t>& values, const Sizes& sizes, DType dtype = DType::Int64);
Tensor from_doubles(const std::vector<double>& values, const Sizes& sizes, DType dtype = DType::Float32);
// A vector of int64.
Tensor from_int64s(const std::vector<int64_t>& values);
// A tensor of rank 0.
Tensor scalar_tensor(const Scalar& value, DType dtype);

}  // namespace stridescope
