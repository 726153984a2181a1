// Convolution, pooling, unfolding and padding.
#include "tensor/arithmetic/windows.hpp"

#include "bindings/autograd.hpp"
#include "bindings/flows.hpp"
#include "bindings/nn/nn.hpp"
#include "tensor/copy.hpp"
#include "tensor/iteration/checks.hpp"
#include "tensor/moving/rearrange.hpp"

namespace stridescope::bindings {
namespace {

// The 2 of "conv2d".
int64_t rank_in_name(const Call& c) {
  const std::string& name = c.callable->name;
  return name[name.size() - 2] - '0';
}

Window window_of(const Call& c, int64_t rank) {
  Window window{
      .rank = rank, .kernel = c.ints("kernel_size"), .stride = c.ints("stride"), .ceil_mode = c.flag("ceil_mode")};
  if (!c.value("padding").is(python::Kind::Str)) window.padding = c.ints("padding");
  if (c.has("dilation")) window.dilation = c.ints("dilation");
  return window;
}

// An input without a batch axis is given one, and loses it again.
void label_convolution(Call& c) {
  c.grad_fn = c.input().rank() == rank_in_name(c) + 1 ? "SqueezeBackward1" : "ConvolutionBackward0";
}

Value run_convolution(Call& c) {
  label_convolution(c);
  const std::string padding = c.value("padding").is(python::Kind::Str) ? c.text("padding") : "valid";
  if (padding != "valid" && padding != "same") raise(Exc::RuntimeError, "Invalid padding string: '{}'", padding);
  const auto convolve = padding == "same" ? convolution_same : convolution;
  return wrap(convolve(c.input(), c.tensor("weight"), c.optional_tensor("bias"), window_of(c, rank_in_name(c)),
                       c.integer("groups")));
}

Value run_transposed_convolution(Call& c) {
  label_convolution(c);
  return wrap(transposed_convolution(c.input(), c.tensor("weight"), c.optional_tensor("bias"),
                                     window_of(c, rank_in_name(c)), c.ints("output_padding"), c.integer("groups")));
}

// PyTorch pools a line as an image of height 1, and then drops that axis.
void label_pooling(Call& c, std::string_view kind, std::string_view suffix = "") {
  const int64_t rank = rank_in_name(c);
  c.grad_fn = rank == 1 ? "SqueezeBackward1" : lasting_label(fmt::format("{}Pool{}D{}Backward0", kind, rank, suffix));
}

Value wrap_largest(const Call& c, const ValuesAndIndices& largest) {
  return c.flag("return_indices") ? wrap_tuple({largest.values, largest.indices}) : wrap(largest.values);
}

Value run_max_pool(Call& c) {
  label_pooling(c, "Max", "WithIndices");
  const ValuesAndIndices largest = max_pool(c.input(), window_of(c, rank_in_name(c)));
  // When nothing needs the indices, a line is pooled by a kernel of its own, which ignores the input's format.
  const bool is_plain = rank_in_name(c) == 1 && !c.flag("return_indices") && !tracks_gradients(inputs_of(c));
  return is_plain ? wrap(clone(largest.values, MemoryFormat::Contiguous)) : wrap_largest(c, largest);
}

Value run_avg_pool(Call& c) {
  label_pooling(c, "Avg");
  return wrap(avg_pool(c.input(), window_of(c, rank_in_name(c)), c.flag("count_include_pad"),
                       c.optional_integer("divisor_override")));
}

// One number stands for every axis, and None for the size that an axis has.
Sizes adaptive_sizes(const Call& c) {
  const int64_t rank = rank_in_name(c);
  const auto* listed = c.value("output_size").as<python::Sequence>();
  if (!listed) {
    Sizes same(rank, c.integer("output_size"));
    return same;
  }
  const int64_t count = listed->size();
  if (rank > 1 && c.input().rank() <= count) raise(Exc::ValueError, "Input dimension should be at least {}", count + 1);
  if (count != rank) {
    if (c.callable->name == "adaptive_avg_pool2d")
      raise(Exc::RuntimeError, "adaptive_avg_pool2d: output_size must be 2");
    unsupported("{} with an output_size of {} numbers", c.callable->name, count);
  }
  Sizes sizes;
  for (const Value& size : Values(listed->items)) {
    sizes.push_back(size.is_none() ? c.input().size(std::ssize(sizes) - rank) : python::to_index(size));
  }
  return sizes;
}

Value run_adaptive_max_pool(Call& c) {
  label_pooling(c, "AdaptiveMax");
  return wrap_largest(c, adaptive_max_pool(c.input(), adaptive_sizes(c)));
}

Value run_adaptive_avg_pool(Call& c) {
  label_pooling(c, "AdaptiveAvg");
  const Sizes sizes = adaptive_sizes(c);
  const Tensor result = adaptive_avg_pool(c.input(), sizes);
  if (sizes.size() > 1 && count_elements(sizes) == 1) {
    const bool is_restrided = c.input().layout().suggested_format() != MemoryFormat::Contiguous;
    c.grad_fn = is_restrided ? "AsStridedBackward1" : "MeanBackward1";
  }
  return wrap(result);
}

Value run_unfold_blocks(Call& c) {
  const Tensor result = im2col(c.input(), window_of(c, 2));
  if (is_integer(c.input().dtype()) && !is_planning()) fail_for_dtype("im2col_out_cpu", c.input().dtype());
  return wrap(result);
}

Value run_fold_blocks(Call& c) {
  Sizes sizes = c.ints("output_size");
  if (!c.value("output_size").as<python::Sequence>()) sizes.push_back(sizes[0]);
  return wrap(col2im(c.input(), sizes, window_of(c, 2)));
}

Value run_pad(Call& c) {
  const std::string& mode = c.text("mode");
  const Sizes amounts = c.ints("pad");
  const auto padded = [&](PadMode how, std::string grad_fn) {
    c.grad_fn = lasting_label(std::move(grad_fn));
    return wrap(pad(c.input(), amounts, how, c.optional_real("value").value_or(0)));
  };
  const size_t rank = amounts.size() / 2;
  if (mode == "constant") return padded(PadMode::Constant, "ConstantPadNdBackward0");
  if (mode == "reflect") return padded(PadMode::Reflect, fmt::format("ReflectionPad{}DBackward0", rank));
  if (mode == "replicate") return padded(PadMode::Replicate, fmt::format("ReplicationPad{}DBackward0", rank));
  if (mode == "circular") return padded(PadMode::Circular, "CopySlices");
  raise(Exc::NotImplementedError, "Unrecognised padding mode {}", mode);
}

}  // namespace

OpGroup window_ops() {
  constexpr Traits function = trait::function | trait::python_style;
  return {
      "Convolution, pooling and padding",
      {
          {"conv1d conv2d conv3d", trait::function,
           "Tensor input, Tensor weight, Tensor bias=None, dims stride=1, dims padding=0, dims dilation=1, int "
           "groups=1 | "
           "Tensor input, Tensor weight, Tensor bias=None, dims stride=1, str padding='valid', dims dilation=1, int "
           "groups=1",
           run_convolution, "", flows::convolution},
          {"conv_transpose1d conv_transpose2d conv_transpose3d", trait::function,
           "Tensor input, Tensor weight, Tensor bias=None, dims stride=1, dims padding=0, dims output_padding=0, int "
           "groups=1, dims dilation=1",
           run_transposed_convolution, "", flows::convolution},
          {"max_pool1d max_pool2d max_pool3d", function,
           "Tensor input, dims kernel_size, dims stride=None, dims padding=0, dims dilation=1, bool ceil_mode=False, "
           "key return_indices=False",
           run_max_pool, "", flows::pool},
          {"avg_pool1d", trait::function,
           "Tensor input, dims kernel_size, dims stride=None, dims padding=0, bool ceil_mode=False, bool "
           "count_include_pad=True",
           run_avg_pool, "", flows::pool},
          {"avg_pool2d avg_pool3d", trait::function,
           "Tensor input, dims kernel_size, dims stride=None, dims padding=0, bool ceil_mode=False, bool "
           "count_include_pad=True, int divisor_override=None",
           run_avg_pool, "", flows::pool},
          {"adaptive_max_pool1d adaptive_max_pool2d adaptive_max_pool3d", function,
           "Tensor input, key output_size, key return_indices=False", run_adaptive_max_pool, "", flows::pool},
          {"adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d", function, "Tensor input, key output_size",
           run_adaptive_avg_pool, "", flows::pool},
          {"unfold", function, "Tensor input, dims kernel_size, dims dilation=1, dims padding=0, dims stride=1",
           run_unfold_blocks, "Im2ColBackward0", flows::moved},
          {"fold", function,
           "Tensor input, dims output_size, dims kernel_size, dims dilation=1, dims padding=0, dims stride=1",
           run_fold_blocks, "Col2ImBackward0", flows::fold},
          {"pad", function, "Tensor input, ints pad, str mode='constant', float value=None", run_pad, "", flows::pad},
      },
      "torch.nn.functional"};
}

}  // namespace stridescope::bindings
