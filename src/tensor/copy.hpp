#pragma once

#include "tensor/tensor.hpp"

namespace stridescope {

// Functions whose name ends in an underscore write to the storage of their first argument. The handle stays as it is.

Tensor clone(const Tensor& input, MemoryFormat format = MemoryFormat::Preserve);
// These two return the input itself when it already fits.
Tensor contiguous(const Tensor& input, MemoryFormat format = MemoryFormat::Contiguous);
Tensor to(const Tensor& input, DType dtype, MemoryFormat format = MemoryFormat::Preserve, bool force_copy = false);

// Broadcasts and converts the source. Refuses a destination that overlaps itself or part of the source.
void copy_(const Tensor& destination, const Tensor& source);
void fill_(const Tensor& destination, const Scalar& value);
void fill_diagonal_(const Tensor& destination, const Scalar& value, bool wrap = false);

// The copy kernel, without PyTorch's refusals. The sizes must be equal; the dtypes need not be.
void copy_elements(const Tensor& destination, const Tensor& source);

// PyTorch's refusals of writes whose result would depend on the order of work.
void check_no_internal_overlap(const Tensor& written);
void check_no_partial_overlap(const Tensor& written, const Tensor& read);
void check_no_overlap(const Tensor& written, const Tensor& read);

}  // namespace stridescope
