#include "tensor/tensor.hpp"

#include "tensor/budget.hpp"
#include "tensor/checks.hpp"
#include "tensor/elements.hpp"

namespace stridescope {
namespace {

int64_t existing_axis(int64_t dim, int64_t rank) {
  if (rank == 0) fail(ErrorKind::Index, "Dimension specified as {} but tensor has no dimensions", dim);
  return wrap_dim(dim, rank);
}

}  // namespace

int64_t Tensor::size(int64_t dim) const { return layout_.sizes[existing_axis(dim, rank())]; }
int64_t Tensor::stride(int64_t dim) const { return layout_.strides[existing_axis(dim, rank())]; }

Scalar Tensor::at_address(int64_t address) const { return load_scalar(storage_->data(), dtype_, address); }

Scalar item(const Tensor& input) {
  if (input.numel() != 1) fail("a Tensor with {} elements cannot be converted to Scalar", input.numel());
  return input.at_address(input.offset());
}

std::vector<Scalar> to_scalars(const Tensor& input) {
  std::vector<Scalar> values = scratch<Scalar>(input.numel());
  for (int64_t element = 0; Scalar & value : values) value = input.at_element(element++);
  return values;
}

std::vector<int64_t> to_int64s(const Tensor& input) { return read_elements<int64_t>(input); }
std::vector<double> to_doubles(const Tensor& input) { return read_elements<double>(input); }

}  // namespace stridescope
