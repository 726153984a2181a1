#include "tensor/pointwise.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "tensor/axes.hpp"
#include "tensor/budget.hpp"
#include "tensor/checks.hpp"
#include "tensor/creation.hpp"
#include "tensor/integers.hpp"
#include "tensor/walk.hpp"

namespace stridescope {
namespace {

Layout broadcast_layout(const Layout& layout, const Sizes& sizes) {
  Layout wide{sizes, Strides(sizes.size()), layout.offset};
  const size_t added = sizes.size() - layout.sizes.size();
  for (size_t axis = 0; axis < layout.sizes.size(); ++axis) {
    if (layout.sizes[axis] == sizes[added + axis]) wide.strides[added + axis] = layout.strides[axis];
  }
  return wide;
}

std::vector<const Layout*> pointers_to(const std::vector<Layout>& layouts) {
  std::vector<const Layout*> pointers;
  pointers.reserve(layouts.size());
  for (const Layout& layout : layouts) pointers.push_back(&layout);
  return pointers;
}

// PyTorch's short cut for operands that are all alike, which differs from the general rule on axes of size 1.
std::optional<Layout> shared_layout(const std::vector<const Layout*>& operands) {
  const Layout& first = *operands[0];
  bool plain = true;
  bool channels_last = true;
  bool same_strides = true;
  for (const Layout* operand : operands) {
    if (operand->sizes != first.sizes) return std::nullopt;
    plain = plain && operand->is_contiguous();
    channels_last = channels_last && operand->is_contiguous(MemoryFormat::ChannelsLast);
    same_strides = same_strides && operand->strides == first.strides;
  }
  if (plain) return Layout::contiguous(first.sizes);
  if (channels_last) return Layout::in_format(first.sizes, MemoryFormat::ChannelsLast);
  if (same_strides && first.is_dense()) return Layout{first.sizes, first.strides};
  return std::nullopt;
}

template <typename Number>
void apply_formula(Number (*formula)(Operands<Number>), const Tensor& result, const Tensors& operands) {
  std::vector<Layout> layouts = {result.layout()};
  for (const Tensor& operand : operands) layouts.push_back(broadcast_layout(operand.layout(), result.sizes()));
  std::byte* storage = result.storage().mutable_data();
  std::array<std::array<Number, buffer_length>, 3> buffers{};
  for (Walk walk(pointers_to(layouts), WalkOrder::Memory, buffer_length); walk.next();) {
    for (size_t i = 0; i < operands.size(); ++i) {
      load_run(operands[i].storage().data(), operands[i].dtype(), walk.run(i + 1), buffers[i].data());
    }
    for (int64_t i = 0; i < walk.count(); ++i) buffers[0][i] = formula({buffers[0][i], buffers[1][i], buffers[2][i]});
    store_run(storage, result.dtype(), walk.run(0), buffers[0].data());
  }
}

Tensor map_into(Tensor result, const Formula& formula, const Tensors& operands) {
  charge_elements(result.numel());
  if (std::any_of(operands.begin(), operands.end(),
                  [](const Tensor& operand) { return is_floating(operand.dtype()); })) {
    apply_formula(formula.real, result, operands);
  } else {
    apply_formula(formula.whole, result, operands);
  }
  return result;
}

}  // namespace

Layout pointwise_layout(const std::vector<const Layout*>& operands) {
  if (std::optional<Layout> shared = shared_layout(operands)) return *shared;
  Sizes sizes;
  for (const Layout* operand : operands) sizes = broadcast_sizes(sizes, operand->sizes);
  std::vector<Layout> wide;
  wide.reserve(operands.size());
  for (const Layout* operand : operands) wide.push_back(broadcast_layout(*operand, sizes));

  Layout layout = Layout::contiguous(sizes);
  const Dims order = memory_order(pointers_to(wide));
  if (std::is_sorted(order.rbegin(), order.rend())) return layout;
  int64_t stride = 1;
  for (const int64_t axis : order) {
    layout.strides[axis] = stride;
    stride = saturating_multiply(stride, sizes[axis]);
  }
  return layout;
}

Tensor map_elements(const Formula& formula, const Tensors& operands, DType result_dtype) {
  std::vector<const Layout*> layouts;
  for (const Tensor& operand : operands) layouts.push_back(&operand.layout());
  return map_into(empty_with_layout(pointwise_layout(layouts), result_dtype), formula, operands);
}

Tensor map_with_constants(const Formula& formula, const Tensor& input, const std::vector<Scalar>& constants) {
  const DType dtype = input.dtype();
  Tensors operands = {input};
  for (const Scalar& constant : constants)
    operands.push_back(scalar_tensor(constant, is_floating(dtype) ? arithmetic_dtype(dtype) : dtype));
  return map_into(empty_with_layout(pointwise_layout({&input.layout()}), dtype), formula, operands);
}

}  // namespace stridescope
