#include <algorithm>

#include "tensor/arithmetic/elementwise.hpp"
#include "tensor/arithmetic/matmul.hpp"
#include "tensor/arithmetic/sliding.hpp"
#include "tensor/arithmetic/windows.hpp"
#include "tensor/copy.hpp"
#include "tensor/creation.hpp"
#include "tensor/iteration/axes.hpp"
#include "tensor/iteration/checks.hpp"
#include "tensor/support/cpu_errors.hpp"
#include "tensor/support/integers.hpp"
#include "tensor/support/unknown.hpp"
#include "tensor/views.hpp"

namespace stridescope {
namespace {

int64_t smallest_entry(const Sizes& list) { return *std::min_element(list.begin(), list.end()); }

Tensor batched_input(const Tensor& input, int64_t rank, std::string_view op) {
  if (input.rank() == rank + 2) return input;
  if (input.rank() == rank + 1) return unsqueeze(input, 0);
  fail(ShapeMismatch{ShapeMismatch::Rule::Rank, input.sizes(), Sizes(rank + 2, 1)},
       "Expected {}D (unbatched) or {}D (batched) input to {}{}d, but got input of size: {}", rank + 1, rank + 2, op,
       rank, list_text(input.sizes()));
}

void check_list_length(std::string_view name, const Sizes& list, int64_t rank) {
  if (list.size() == 1 || std::ssize(list) == rank) return;
  fail(
      "expected {0} to be a single integer value or a list of {1} values to match the convolution dimensions, but got "
      "{0}={2}",
      name, rank, list_text(list));
}

Window checked_window(const Tensor& batch, const Tensor& weight, const Window& given, int64_t groups) {
  if (weight.rank() < 3) fail("weight should have at least three dimensions");
  if (groups <= 0) fail("non-positive groups is not supported");
  Window window = with_full_lists(given);
  window.kernel = part(weight.sizes(), 2);
  check_list_length("stride", window.stride, weight.rank() - 2);
  check_list_length("padding", window.padding, weight.rank() - 2);
  check_list_length("dilation", window.dilation, weight.rank() - 2);
  if (smallest_entry(window.padding) < 0) fail("negative padding is not supported");
  if (smallest_entry(window.stride) <= 0) fail("non-positive stride is not supported");
  if (smallest_entry(window.dilation) <= 0)
    fail("dilation should be greater than zero, but got {}", list_text(window.dilation));
  const std::string sizes = list_text(weight.sizes());
  if (batch.rank() != weight.rank()) {
    fail(
        "Expected {0}-dimensional input for {0}-dimensional weight {1}, but got {2}-dimensional input of size {3} "
        "instead",
        weight.rank(), sizes, batch.rank(), list_text(batch.sizes()));
  }
  if (weight.size(0) < groups)
    fail("Given groups={0}, expected weight to be at least {0} at dimension 0, but got weight of size {1} instead",
         groups, sizes);
  if (weight.size(0) % groups != 0)
    fail(
        "Given groups={0}, expected weight to be divisible by {0} at dimension 0, but got weight of size [{1}] instead",
        groups, sizes);
  if (weight.numel() == 0 || count_elements(part(batch.sizes(), 1)) == 0)
    fail_unsupported("a convolution with no channels or with an empty spatial axis");
  return window;
}

void check_channels(const Tensor& batch, const Tensor& weight, const std::optional<Tensor>& bias, int64_t groups,
                    bool transposed) {
  const int64_t grouped = weight.size(1) * groups;
  const int64_t inputs = transposed ? weight.size(0) : grouped;
  const int64_t outputs = transposed ? grouped : weight.size(0);
  const std::string sizes = list_text(weight.sizes());
  if (batch.size(1) != inputs) {
    fail(ShapeMismatch{ShapeMismatch::Rule::Channels, batch.sizes(), with_entry(batch.sizes(), 1, inputs), 0, 0,
                       "in_channels"},
         "Given {}={}, weight of size {}, expected input{} to have {} channels, but got {} channels instead",
         transposed ? "transposed" : "groups", transposed ? 1 : groups, sizes, list_text(batch.sizes()), inputs,
         batch.size(1));
  }
  if (bias && bias->sizes() != Sizes{outputs}) {
    fail(
        "Given {}weight of size {}, expected bias to be 1-dimensional with {} elements, but got bias of size {} "
        "instead",
        transposed ? "transposed=1, " : "", sizes, outputs, list_text(bias->sizes()));
  }
}

void check_convolution_dtypes(const Tensor& batch, const Tensor& weight, const std::optional<Tensor>& bias) {
  if (bias && bias->dtype() != batch.dtype())
    fail(ErrorKind::Runtime, UnmetNeed{UnmetNeed::Need::SameDtype},
         "Input type ({}) and bias type ({}) should be the same", cpp_type_name(batch.dtype()),
         cpp_type_name(bias->dtype()));
  if (batch.dtype() == DType::Bool) fail_for_dtype("slow_conv2d_cpu", batch.dtype());
  if (weight.dtype() != batch.dtype())
    fail_in_cpu_kernel({.message = fmt::format("expected scalar type {} but found {}", scalar_type_name(batch.dtype()),
                                               scalar_type_name(weight.dtype())),
                        .cause = UnmetNeed{UnmetNeed::Need::SameDtype}});
}

void check_kernel_fits(const Tensor& batch, const Window& window) {
  if (smallest_entry(window_counts(window, part(batch.sizes(), 2))) >= 1) return;
  Sizes padded;
  Sizes reaches;
  for (int64_t axis = 0; axis < window.rank; ++axis) {
    padded.push_back(saturating_add(batch.size(2 + axis), saturating_multiply(2, window.padding[axis])));
    reaches.push_back(window_reach(window, axis));
  }
  fail(ShapeMismatch{ShapeMismatch::Rule::Window, padded, reaches},
       "Calculated padded input size per channel: ({}). Kernel size: ({}). Kernel size can't be greater than actual "
       "input size",
       sizes_text(padded, " x "), sizes_text(reaches, " x "));
}

// A line is made contiguous and convolved as an image of height 1, which may then pass for channels-last.
Layout convolved_layout(const Tensor& batch, const Tensor& weight, const Sizes& sizes) {
  if (batch.rank() != 3)
    return layout_in_format_of(batch.layout().suggested_format() == MemoryFormat::Contiguous ? weight : batch, sizes);
  const Tensor line = batch.is_contiguous() ? batch : batch.with_layout(Layout::contiguous(batch.sizes()));
  const Layout image = convolved_layout(unsqueeze(line, 2), unsqueeze(weight, 2), {sizes[0], sizes[1], 1, sizes[2]});
  return {sizes, {image.strides[0], image.strides[1], image.strides[3]}};
}

// Adds the bias, and gives the result the memory format and the rank that the arguments call for.
Tensor finish_convolution(const Tensor& result, const Tensor& input, const Tensor& weight,
                          const std::optional<Tensor>& bias) {
  if (bias) binary_(BinaryOp::Add, result, view(*bias, with_entry(Sizes(result.rank() - 1, 1), 0, bias->numel())));
  const bool unbatched = input.rank() < result.rank();
  const Tensor batch = unbatched ? unsqueeze(input, 0) : input;
  const Tensor formatted = empty_with_layout(convolved_layout(batch, weight, result.sizes()), result.dtype());
  copy_elements(formatted, result);
  return unbatched ? squeeze(formatted, {0}) : formatted;
}

void check_output_padding(const Window& window, const Sizes& extra) {
  check_list_length("output_padding", extra, window.rank);
  if (smallest_entry(extra) < 0) fail("negative output_padding is not supported");
  for (int64_t axis = 0; axis < window.rank; ++axis) {
    if (extra[axis] < window.stride[axis] || extra[axis] < window.dilation[axis]) continue;
    if (window.rank == 3) fail_unsupported("an output_padding that is not less than the stride or the dilation");
    const auto height = [&](const Sizes& list, int64_t in_one_dimension) {
      return window.rank == 2 ? list[0] : in_one_dimension;
    };
    fail(
        "output padding must be smaller than either stride or dilation, but got output_padding_height: {} "
        "output_padding_width: {} stride_height: {} stride_width: {} dilation_height: {} dilation_width: {}",
        height(extra, 0), extra.back(), height(window.stride, 1), window.stride.back(), height(window.dilation, 1),
        window.dilation.back());
  }
}

// For im2col and col2im.
Window checked_block_window(const Window& given) {
  const Window window = with_full_lists(given);
  const auto check = [](std::string_view argument, const Sizes& list, std::string_view title, std::string_view prefix,
                        int64_t least) {
    if (list.size() != 2) fail("It is expected {} equals to 2, but got size {}", argument, list.size());
    if (smallest_entry(list) >= least) return;
    fail("{0} should be {1}, but got {2}_height: {3} {2}_width: {4}", title,
         least == 0 ? "non-negative" : "greater than zero", prefix, list[0], list[1]);
  };
  check("kernel_size", window.kernel, "kernel size", "kernel", 1);
  check("dilation", window.dilation, "dilation", "dilation", 1);
  check("padding", window.padding, "padding", "pad", 0);
  check("stride", window.stride, "stride", "stride", 1);
  return window;
}

std::string pair_text(const Sizes& pair) { return "(" + sizes_text(pair, ", ") + ")"; }

}  // namespace

// Each window becomes a column, and then a convolution is one matrix product per group.
Tensor convolution(const Tensor& input, const Tensor& weight, const std::optional<Tensor>& bias, const Window& window,
                   int64_t groups) {
  const Tensor batch = batched_input(input, window.rank, "conv");
  const Window full = checked_window(batch, weight, window, groups);
  check_channels(batch, weight, bias, groups, false);
  check_kernel_fits(batch, full);
  check_convolution_dtypes(batch, weight, bias);
  const Sizes counts = window_counts(full, part(batch.sizes(), 2));
  const Tensor filters = reshape(weight, {groups, weight.size(0) / groups, -1});
  // Columns are not worth gathering for filters that are unknown.
  const Tensor source =
      weight.is_known() ? batch : unknown_tensor(Layout::contiguous(batch.sizes()), batch.dtype(), *weight.unknown());
  const Tensor windows = windows_of(zero_padded(source, full.padding, full.padding), full, counts);
  const Tensor product =
      matmul(filters, reshape(windows, {batch.size(0), groups, filters.size(2), count_elements(counts)}));
  return finish_convolution(view(product, joined({{batch.size(0), weight.size(0)}, counts})), input, weight, bias);
}

Tensor convolution_same(const Tensor& input, const Tensor& weight, const std::optional<Tensor>& bias,
                        const Window& window, int64_t groups) {
  Window full = window;
  full.padding = {0};
  full = checked_window(batched_input(input, window.rank, "conv"), weight, full, groups);
  if (count_elements(full.stride) != 1) fail("padding='same' is not supported for strided convolutions");
  Sizes odd_ones;  // An odd total puts its last zero at the end.
  for (int64_t axis = 0; axis < full.rank; ++axis) {
    full.padding[axis] = (window_reach(full, axis) - 1) / 2;
    odd_ones.push_back((window_reach(full, axis) - 1) % 2);
  }
  return convolution(zero_padded(input, Sizes(full.rank), odd_ones), weight, bias, full, groups);
}

// The same in reverse: a matrix product gives a column per input place, and the columns overlap in the result.
Tensor transposed_convolution(const Tensor& input, const Tensor& weight, const std::optional<Tensor>& bias,
                              const Window& window, const Sizes& output_padding, int64_t groups) {
  const Tensor batch = batched_input(input, window.rank, "conv_transpose");
  const Window full = checked_window(batch, weight, window, groups);
  check_channels(batch, weight, bias, groups, true);
  check_convolution_dtypes(batch, weight, bias);
  const Sizes extra = per_axis(output_padding, full.rank);
  check_output_padding(full, extra);
  const Sizes counts = part(batch.sizes(), 2);
  Sizes sizes;
  for (int64_t axis = 0; axis < full.rank; ++axis) {
    const int64_t covered =
        saturating_add(saturating_multiply(counts[axis] - 1, full.stride[axis]), window_reach(full, axis));
    sizes.push_back(saturating_add(covered, extra[axis]) - saturating_multiply(2, full.padding[axis]));
  }
  // PyTorch raises or gives an empty result, by which of its backends it chooses.
  if (smallest_entry(sizes) == 0 && (batch.size(0) > 1 || groups > 1))
    fail_unsupported("a transposed convolution whose result is empty is not supported");
  if (smallest_entry(sizes) < 1) {
    const std::string_view height = full.rank == 1 ? "1 x " : "";
    fail(
        "Given input size per channel: ({0}{1}). Calculated output size per channel: ({0}{2}). Output size is too "
        "small",
        height, sizes_text(counts, " x "), sizes_text(sizes, " x "));
  }
  const Tensor filters = matrix_transpose(reshape(weight, {groups, weight.size(0) / groups, -1}));
  const Tensor columns =
      matmul(filters, reshape(batch, {batch.size(0), groups, filters.size(2), count_elements(counts)}));
  return finish_convolution(
      overlap_windows(columns, joined({{batch.size(0), weight.size(1) * groups}, sizes}), full, counts), input, weight,
      bias);
}

Tensor im2col(const Tensor& input, const Window& window) {
  const Window full = checked_block_window(window);
  const bool has_planes =
      input.size(input.rank() < 3 ? input.rank() : -3) > 0 && input.size(-2) > 0 && input.size(-1) > 0;
  if (!has_planes || input.rank() > 4) {
    fail(
        "Expected 3D or 4D (batch mode) tensor with possibly 0 batch size and other non-zero dimensions for input, but "
        "got: {}",
        list_text(input.sizes()));
  }
  const Tensor batch = input.rank() == 3 ? unsqueeze(input, 0) : input;
  const Sizes counts = window_counts(full, part(batch.sizes(), 2));
  if (smallest_entry(counts) < 1) {
    fail(
        "Given input with spatial size {}, kernel_size={}, dilation={}, padding={}, calculated shape of the array of "
        "sliding blocks as {}, but its components must be at least one.",
        pair_text(part(batch.sizes(), 2)), pair_text(full.kernel), pair_text(full.dilation), pair_text(full.padding),
        pair_text(counts));
  }
  const Tensor columns =
      clone(windows_of(zero_padded(batch, full.padding, full.padding), full, counts), MemoryFormat::Contiguous);
  return view(columns, joined({part(input.sizes(), 0, input.rank() - 3),
                               {count_elements(part(columns.sizes(), 1, 4)), count_elements(counts)}}));
}

Tensor col2im(const Tensor& input, const Sizes& output_sizes, const Window& window) {
  const Sizes sizes = per_axis(output_sizes, 2);
  if (sizes.size() != 2) fail("It is expected output_size equals to 2, but got size {}", sizes.size());
  const Window full = checked_block_window(window);
  if ((input.rank() != 2 && input.rank() != 3) || input.size(-2) == 0 || input.size(-1) == 0) {
    fail(
        "Expected 2D or 3D (batch mode) tensor for input with possibly 0 batch size and non-zero dimensions for input, "
        "but got: {}",
        list_text(input.sizes()));
  }
  const int64_t area = count_elements(full.kernel);
  if (input.size(-2) % area != 0) {
    fail(
        "Expected size of input's dimension 1 to be divisible by the product of kernel_size, but got input.size(1)={} "
        "and kernel_size={}.",
        input.size(-2), pair_text(full.kernel));
  }
  if (smallest_entry(sizes) < 1) fail_unsupported("fold with output_size={}", pair_text(sizes));
  const Sizes counts = window_counts(full, sizes);
  const std::string given =
      fmt::format("Given output_size={}, kernel_size={}, dilation={}, padding={}, stride={}", pair_text(sizes),
                  pair_text(full.kernel), pair_text(full.dilation), pair_text(full.padding), pair_text(full.stride));
  if (input.size(-1) != count_elements(counts)) {
    fail(
        "{}, expected size of input's dimension 2 to match the calculated number of sliding blocks {} = {}, but got "
        "input.size(2)={}.",
        given, sizes_text(counts, " * "), count_elements(counts), input.size(-1));
  }
  if (smallest_entry(counts) < 1)
    fail("{}, calculated shape of the array of sliding blocks as {}, which is too small (non-positive)", given,
         pair_text(counts));
  if (is_integer(input.dtype())) fail_for_dtype("col2im_out_cpu", input.dtype());
  const Tensor result = overlap_windows(
      input, joined({{input.rank() == 3 ? input.size(0) : 1, input.size(-2) / area}, sizes}), full, counts);
  return input.rank() == 3 ? result : squeeze(result, {0});
}

}  // namespace stridescope
