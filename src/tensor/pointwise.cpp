#include "tensor/pointwise.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <type_traits>

#include "tensor/axes.hpp"
#include "tensor/checks.hpp"
#include "tensor/creation.hpp"
#include "tensor/integers.hpp"
#include "tensor/unfilled.hpp"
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

// A buffer for each operand. The results replace the first.
template <typename Number>
using OperandRuns = std::array<std::array<Number, buffer_length>, 3>;

template <typename Number>
void apply_singly(Number (*formula)(const Operands<Number>&), OperandRuns<Number>& runs, int64_t count) {
  auto& [x, y, z] = runs;
  for (size_t i = 0; i < static_cast<size_t>(count); ++i) x[i] = formula({x[i], y[i], z[i]});
}

void apply_to_runs(const Formula& formula, OperandRuns<int64_t>& runs, int64_t count) {
  apply_singly(formula.whole, runs, count);
}

void apply_to_runs(const Formula& formula, OperandRuns<double>& runs, int64_t count) {
  if (formula.real_runs == nullptr) return apply_singly(formula.real, runs, count);
  formula.real_runs(runs[0].data(), runs[1].data(), static_cast<ptrdiff_t>(count));
}

// Where axes do not merge, short runs cost more than their elements do.
template <typename Number>
void charge_formula(const Formula& formula, const Tensor& result, const Walk& walk) {
  const bool in_vectors =
      std::is_floating_point_v<Number> && formula.real_runs != nullptr && item_size(result.dtype()) > 2;
  const double price_of_run = price::run / static_cast<double>(std::max<int64_t>(walk.innermost_size(), 1));
  charge_time(result.numel(), (in_vectors ? price::vector_arithmetic : formula.price_each) + price_of_run);
}

template <typename Number>
void apply_formula(const Formula& formula, const Tensor& result, const Tensors& operands) {
  std::vector<Layout> layouts = {result.layout()};
  for (const Tensor& operand : operands) layouts.push_back(broadcast_layout(operand.layout(), result.sizes()));
  Walk walk(pointers_to(layouts), WalkOrder::Memory, buffer_length);
  charge_formula<Number>(formula, result, walk);
  std::byte* storage = result.storage().mutable_data();
  OperandRuns<Number> runs{};
  while (walk.next()) {
    for (size_t i = 0; i < operands.size(); ++i) {
      load_run(operands[i].storage().data(), operands[i].dtype(), walk.run(i + 1), runs[i].data());
    }
    apply_to_runs(formula, runs, walk.count());
    store_run(storage, result.dtype(), walk.run(0), runs[0].data());
  }
}

template <typename Number>
void apply_in_place(const Formula& formula, const Tensor& destination, const Tensor& other) {
  const Layout wide = broadcast_layout(other.layout(), destination.sizes());
  Walk walk({&destination.layout(), &wide}, WalkOrder::Memory);
  charge_formula<Number>(formula, destination, walk);
  std::byte* storage = destination.storage().mutable_data();
  const bool aliased = destination.shares_storage_with(other);
  const int64_t register_pair = 64 / item_size(destination.dtype());
  OperandRuns<Number> runs{};
  while (walk.next()) {
    const Run to = walk.run(0);
    const Run from = walk.run(1);
    // PyTorch reads two vector registers ahead where it can, with a broadcast operand read once, and then goes singly.
    const int64_t vectorised =
        to.step == 1 && (from.step == 0 || from.step == 1) ? to.count / register_pair * register_pair : 0;
    for (int64_t done = 0, count = 0; done < to.count; done += count) {
      const int64_t aliased_count = done < vectorised ? register_pair : 1;
      count = aliased ? aliased_count : std::min(buffer_length, to.count - done);
      const Run piece{to.address + done * to.step, to.step, count};
      load_run(storage, destination.dtype(), piece, runs[0].data());
      if (from.step != 0 || done == 0 || done >= vectorised) {
        load_run(other.storage().data(), other.dtype(), {from.address + done * from.step, from.step, count},
                 runs[1].data());
      }
      apply_to_runs(formula, runs, count);
      store_run(storage, destination.dtype(), piece, runs[0].data());
    }
  }
}

Tensor map_into(Tensor result, const Formula& formula, const Tensors& operands) {
  if (std::any_of(operands.begin(), operands.end(),
                  [](const Tensor& operand) { return is_floating(operand.dtype()); })) {
    apply_formula<double>(formula, result, operands);
  } else {
    apply_formula<int64_t>(formula, result, operands);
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
  return map_into(unfilled_with_layout(pointwise_layout(layouts), result_dtype), formula, operands);
}

void map_in_place(const Formula& formula, const Tensor& destination, const Tensor& other) {
  if (is_floating(destination.dtype())) {
    apply_in_place<double>(formula, destination, other);
  } else {
    apply_in_place<int64_t>(formula, destination, other);
  }
}

Tensor map_with_constants(const Formula& formula, const Tensor& input, const std::vector<Scalar>& constants) {
  const DType dtype = input.dtype();
  Tensors operands = {input};
  for (const Scalar& constant : constants)
    operands.push_back(scalar_tensor(constant, is_floating(dtype) ? arithmetic_dtype(dtype) : dtype));
  return map_into(unfilled_with_layout(pointwise_layout({&input.layout()}), dtype), formula, operands);
}

}  // namespace stridescope
