#include "tensor/moves.hpp"

#include <cmath>

#include "tensor/budget.hpp"
#include "tensor/creation.hpp"
#include "tensor/integers.hpp"
#include "tensor/strided_copy.hpp"
#include "tensor/views.hpp"

namespace stridescope {
namespace {

Scalar combined(const Scalar& a, const Scalar& b, Combine combine) {
  if (combine == Combine::Largest || combine == Combine::Smallest) {
    const bool replaces = std::isnan(to_double(b)) || (combine == Combine::Largest ? b > a : b < a);
    return replaces ? b : a;
  }
  if (const auto* real = std::get_if<double>(&a))
    return combine == Combine::Add ? *real + to_double(b) : *real * to_double(b);
  return combine == Combine::Add ? wrapping_add(to_int64(a), to_int64(b)) : wrapping_multiply(to_int64(a), to_int64(b));
}

}  // namespace

void move_elements(const Tensor& destination, const Addresses& to, const Tensor& source, const Addresses& from,
                   Combine combine) {
  charge_elements(std::ssize(to));
  if (combine == Combine::Replace) {
    const StridedCopy copy(destination.with_layout({}), source.with_layout({}));
    return copy.run_each({.numbers = to.data()}, {.numbers = from.data()}, std::ssize(to));
  }
  std::byte* storage = destination.storage().mutable_data();
  for (size_t i = 0; i < to.size(); ++i) {
    store_scalar(storage, destination.dtype(), to[i],
                 combined(destination.at_address(to[i]), source.at_address(from[i]), combine));
  }
}

Tensor collect_elements(const Tensor& source, const Addresses& from, Layout layout) {
  Tensor result = empty_with_layout(std::move(layout), source.dtype());
  move_elements(result, list_addresses(result.layout()), source, from);
  return result;
}

Addresses masked_addresses(const Tensor& input, const Tensor& mask) {
  Addresses addresses = list_addresses(input.layout());
  const std::vector<int64_t> flags = to_int64s(expand(mask, input.sizes()));
  size_t kept = 0;
  for (size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] != 0) addresses[kept++] = addresses[i];
  }
  addresses.resize(kept);
  return addresses;
}

}  // namespace stridescope
