#pragma once

#include <optional>

#include "tensor/tensor.hpp"

namespace stridescope {

// Every result here shares the storage of its input, except where a comment says that it may be a copy.
// An in-place form such as `t_()` or `squeeze_()` is the view assigned to the handle: `x = t(x)`.

// Reordering axes.
Tensor transpose(const Tensor& input, int64_t dim0, int64_t dim1);
Tensor t(const Tensor& input);
Tensor reverse_dims(const Tensor& input);      // x.T
Tensor matrix_transpose(const Tensor& input);  // x.mT
Tensor permute(const Tensor& input, const Dims& dims);
Tensor movedim(const Tensor& input, const Dims& source, const Dims& destination);

// Regrouping elements.
Tensor view(const Tensor& input, const Sizes& requested);
Tensor view_dtype(const Tensor& input, DType dtype);
Tensor reshape(const Tensor& input, const Sizes& requested);                       // May be a copy.
Tensor flatten(const Tensor& input, int64_t start_dim = 0, int64_t end_dim = -1);  // May be a copy.
Tensor ravel(const Tensor& input);                                                 // May be a copy.
Tensor unflatten(const Tensor& input, int64_t dim, const Sizes& sizes);

// Adding and dropping axes.
Tensor squeeze(const Tensor& input);
Tensor squeeze(const Tensor& input, const Dims& dims);
Tensor unsqueeze(const Tensor& input, int64_t dim);
Tensor expand(const Tensor& input, const Sizes& sizes);  // Also broadcast_to and expand_as.
Tensors broadcast_tensors(const Tensors& inputs);

// Taking a part.
Tensor select(const Tensor& input, int64_t dim, int64_t position);
Tensor narrow(const Tensor& input, int64_t dim, int64_t start, int64_t length);
Tensor slice(const Tensor& input, int64_t dim, std::optional<int64_t> start, std::optional<int64_t> stop,
             int64_t step = 1);
Tensor unfold(const Tensor& input, int64_t dim, int64_t size, int64_t step);
Tensor diagonal(const Tensor& input, int64_t offset = 0, int64_t dim1 = 0, int64_t dim2 = 1);
Tensor as_strided(const Tensor& input, const Sizes& sizes, const Strides& strides, std::optional<int64_t> offset = {});

// Walks the axes backwards, with negative strides, as only NumPy can.
Tensor reversed_view(const Tensor& input, const Dims& dims);

// Cutting into parts.
Tensors split(const Tensor& input, int64_t size, int64_t dim = 0);
Tensors split_with_sizes(const Tensor& input, const Sizes& sizes, int64_t dim = 0);
Tensors chunk(const Tensor& input, int64_t chunks, int64_t dim = 0);
Tensors unbind(const Tensor& input, int64_t dim = 0);
Tensors tensor_split(const Tensor& input, int64_t sections, int64_t dim = 0);
Tensors tensor_split_at(const Tensor& input, const Index& positions, int64_t dim = 0);

// The handle after `resize_`. Its storage grows, in place, when it is too small.
Tensor resized(const Tensor& input, const Sizes& sizes, MemoryFormat format = MemoryFormat::Contiguous);

}  // namespace stridescope
