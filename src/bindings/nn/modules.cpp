// Which module defines what. A program pays only for parsing the layers that it uses.
#include <algorithm>
#include <set>

#include "bindings/autograd.hpp"
#include "bindings/nn/module_steps.hpp"
#include "bindings/nn/nn.hpp"
#include "bindings/session.hpp"

namespace stridescope::bindings {
namespace {

// `borrower` offers these names of `lender`.
struct Loan {
  std::string_view borrower;
  LibraryModule lender;  // Without a source when it is defined elsewhere.
  std::string_view names;
};

constexpr Loan loans[] = {
    {"torch.nested",
     {"torch.nested._jagged", "nn/jagged.py"},
     "nested_tensor as_nested_tensor narrow nested_tensor_from_jagged to_padded_tensor"},
    {"torch.nn", {"torch.nn.modules.module", "nn/layers/module.py"}, "Module"},
    {"torch.nn", {"torch.nn._buffer", "nn/buffer.py"}, "Buffer"},
    {"torch.nn",
     {"torch.nn.modules.container", "nn/layers/container.py"},
     "Sequential ModuleList ModuleDict ParameterList ParameterDict"},
    {"torch.nn", {"torch.nn.modules.linear", "nn/layers/linear.py"}, "Bilinear Identity Linear"},
    {"torch.nn", {"torch.nn.modules.flatten", "nn/layers/flatten.py"}, "Flatten Unflatten"},
    {"torch.nn", {"torch.nn.modules.sparse", "nn/layers/sparse.py"}, "Embedding"},
    {"torch.nn", {"torch.nn.modules._embedding_bag", "nn/layers/embedding_bag.py"}, "EmbeddingBag"},
    {"torch.nn", {"torch.nn.modules.dropout", "nn/layers/dropout.py"}, "Dropout Dropout1d Dropout2d Dropout3d"},
    {"torch.nn",
     {"torch.nn.modules.activation", "nn/layers/activation.py"},
     "ReLU ReLU6 LeakyReLU PReLU ELU SELU GELU SiLU Mish Sigmoid LogSigmoid Tanh Softplus Softsign Hardtanh Hardswish "
     "Hardsigmoid GLU Softmax LogSoftmax Softmin CELU Threshold Hardshrink Tanhshrink Softshrink Softmax2d"},
    {"torch.nn", {"torch.nn.modules._attention", "nn/layers/attention.py"}, "MultiheadAttention"},
    {"torch.nn",
     {"torch.nn.modules.transformer", "nn/layers/transformer.py"},
     "Transformer TransformerEncoder TransformerEncoderLayer TransformerDecoder TransformerDecoderLayer"},
    {"torch.nn",
     {"torch.nn.modules.normalization", "nn/layers/normalization.py"},
     "LayerNorm RMSNorm GroupNorm LocalResponseNorm"},
    {"torch.nn", {"torch.nn.modules.batchnorm", "nn/layers/batchnorm.py"}, "BatchNorm1d BatchNorm2d BatchNorm3d"},
    {"torch.nn",
     {"torch.nn.modules.instancenorm", "nn/layers/instancenorm.py"},
     "InstanceNorm1d InstanceNorm2d InstanceNorm3d"},
    {"torch.nn",
     {"torch.nn.modules.conv", "nn/layers/conv.py"},
     "Conv1d Conv2d Conv3d ConvTranspose1d ConvTranspose2d ConvTranspose3d"},
    {"torch.nn",
     {"torch.nn.modules.pooling", "nn/layers/pooling.py"},
     "MaxPool1d MaxPool2d MaxPool3d AvgPool1d AvgPool2d AvgPool3d AdaptiveMaxPool1d AdaptiveMaxPool2d "
     "AdaptiveMaxPool3d AdaptiveAvgPool1d AdaptiveAvgPool2d AdaptiveAvgPool3d MaxUnpool1d MaxUnpool2d MaxUnpool3d"},
    {"torch.nn", {"torch.nn.modules.fold", "nn/layers/fold.py"}, "Fold Unfold"},
    {"torch.nn",
     {"torch.nn.modules.pixelshuffle", "nn/layers/pixelshuffle.py"},
     "PixelShuffle PixelUnshuffle ChannelShuffle"},
    {"torch.nn",
     {"torch.nn.modules.padding", "nn/layers/padding.py"},
     "ConstantPad1d ConstantPad2d ConstantPad3d ZeroPad1d ZeroPad2d ZeroPad3d ReflectionPad1d ReflectionPad2d "
     "ReflectionPad3d ReplicationPad1d ReplicationPad2d ReplicationPad3d CircularPad1d CircularPad2d CircularPad3d"},
    {"torch.nn",
     {"torch.nn.modules.upsampling", "nn/layers/upsampling.py"},
     "Upsample UpsamplingNearest2d UpsamplingBilinear2d"},
    {"torch.nn", {"torch.nn.modules.distance", "nn/layers/distance.py"}, "CosineSimilarity PairwiseDistance"},
    {"torch.nn",
     {"torch.nn.modules.loss", "nn/layers/loss.py"},
     "MSELoss L1Loss SmoothL1Loss HuberLoss KLDivLoss BCELoss BCEWithLogitsLoss NLLLoss CrossEntropyLoss CTCLoss "
     "MarginRankingLoss HingeEmbeddingLoss CosineEmbeddingLoss TripletMarginLoss MultiLabelSoftMarginLoss "
     "PoissonNLLLoss SoftMarginLoss MultiMarginLoss MultiLabelMarginLoss"},
    {"torch.nn",
     {"torch.nn.modules.rnn", "nn/layers/rnn.py"},
     "RNNBase RNN GRU LSTM RNNCellBase RNNCell GRUCell LSTMCell"},
    {"torch.nn.functional", {"torch.nn._attention", "nn/functions/attention.py"}, "scaled_dot_product_attention"},
    {"torch.nn.functional", {"torch.nn._multi_head", "nn/functions/multi_head.py"}, "multi_head_attention_forward"},
    {"torch.nn.functional", {"torch.nn._class_losses", "nn/functions/class_losses.py"}, "nll_loss cross_entropy"},
    {"torch.nn.functional",
     {"torch.nn._composed", "nn/functions/composed.py"},
     "embedding softmax log_softmax softmin softsign prelu normalize cosine_similarity pairwise_distance rms_norm "
     "instance_norm"},
    {"torch.nn.functional",
     {"torch.nn._element_losses", "nn/functions/element_losses.py"},
     "mse_loss l1_loss smooth_l1_loss huber_loss kl_div binary_cross_entropy binary_cross_entropy_with_logits"},
    {"torch.nn.functional", {"torch.nn._resizing", "nn/functions/resizing.py"}, "interpolate"},
    {"torch.nn.utils",
     {"torch.nn.utils.clip_grad", "torch/clip_grad.py"},
     "clip_grad_norm clip_grad_norm_ clip_grad_value_ get_total_norm"},
    {"torch.autograd", {"torch.autograd.function", "torch/autograd_function.py"}, "Function"},
    {"torch",
     {"torch.autograd.grad_mode"},
     "enable_grad inference_mode no_grad set_grad_enabled is_grad_enabled is_inference_mode_enabled "
     "is_anomaly_enabled"},
    {"torch", {"torch.amp"}, "autocast GradScaler get_autocast_dtype is_autocast_enabled"},
    {"torch", {"torch._compiling", "torch/compiling.py"}, "compile"},
    {"torch", {"torch.random"}, "get_rng_state set_rng_state"},
    {"torch", {"torch.torch_version"}, "__version__"},
    {"torch",
     {"torch._complex_tensors", "torch/complex_tensors.py"},
     "complex polar view_as_complex view_as_real complex64 complex128 cfloat cdouble"},
    {"torch.nn",
     {"torch.nn.modules.lazy", "nn/layers/lazy.py"},
     "LazyLinear LazyConv1d LazyConv2d LazyConv3d UninitializedParameter"},
    {"torch.nn", {"torch.nn.parallel.data_parallel", "nn/layers/parallel.py"}, "DataParallel"},
    {"torch.nn.parallel", {"torch.nn"}, "DataParallel"},
    {"torch.nn.parameter", {"torch.nn"}, "Buffer UninitializedParameter"},
    {"torch.nn.utils",
     {"torch.nn.utils._reparameters", "nn/reparameters.py"},
     "parameters_to_vector vector_to_parameters weight_norm remove_weight_norm spectral_norm"},
    {"torch.nn.functional", {"torch.nn._ctc", "nn/functions/ctc.py"}, "ctc_loss"},
    {"torch.nn.functional",
     {"torch.nn._pair_losses", "nn/functions/pair_losses.py"},
     "margin_ranking_loss hinge_embedding_loss cosine_embedding_loss triplet_margin_loss multilabel_soft_margin_loss "
     "poisson_nll_loss soft_margin_loss multi_margin_loss multilabel_margin_loss"},
    {"torch.nn.functional",
     {"torch.nn._rarer", "nn/functions/rarer.py"},
     "threshold celu softshrink hardshrink tanhshrink gumbel_softmax local_response_norm bilinear channel_shuffle "
     "upsample "
     "upsample_nearest upsample_bilinear"},
    {"torch.nn.functional",
     {"torch.nn._sampling", "nn/functions/sampling.py"},
     "affine_grid grid_sample max_unpool1d max_unpool2d max_unpool3d"},
    {"torch",
     {"torch._composed", "torch/composed.py"},
     "addcmul addcdiv addmv var_mean std_mean dist cross fmax fmin logit xlogy msort inner diagflat slice_scatter "
     "hann_window hamming_window matrix_power max_pool1d max_pool2d max_pool3d"},
    {"torch",
     {"torch._rarer", "torch/rarer.py"},
     "addbmm addr adjoint aminmax corrcoef cov heaviside histc is_nonzero mode quantile renorm sgn svd vdot "
     "angle conj imag real spmm set_num_interop_threads "
     "asarray combinations get_num_threads get_num_interop_threads abs_ ceil_ clamp_ clip_ cos_ exp_ floor_ log_ neg_ "
     "round_ "
     "sigmoid_ sin_ sqrt_ tanh_"},
    {"Tensor",
     {"torch._rarer"},
     "addbmm addr adjoint aminmax corrcoef cov heaviside histc is_nonzero mode quantile renorm sgn svd vdot "
     "apply_ conj is_pinned resize"},
    {"torch.linalg",
     {"torch._matrices", "torch/matrices.py"},
     "LinAlgError det eigh eigvalsh inv matrix_norm matrix_rank pinv qr solve svd svdvals"},
    {"torch", {"torch._matrices"}, "det inverse pinverse"},
    {"Tensor", {"torch._matrices"}, "det inverse pinverse"},
    {"torch.autograd", {"torch.autograd._derivatives", "torch/autograd_functional.py"}, "gradcheck"},
    {"torch.autograd.functional", {"torch.autograd._derivatives"}, "hessian jacobian"},
    {"torch.special", {"torch"}, "erf erfc exp2 expm1 log1p log_softmax logit logsumexp softmax xlogy"},
    {"torch.special", {"torch._rarer"}, "expit"},
    {"torch.linalg", {"torch"}, "matmul matrix_power"},
    {"Tensor",
     {"torch._composed"},
     "addcmul addcmul_ addcdiv addcdiv_ addmv dist cross fmax fmin logit xlogy msort inner diagflat slice_scatter "
     "sum_to_size matrix_power"},
    {"torch.distributions.categorical", {"torch.distributions"}, "Categorical"},
    {"torch.distributions.bernoulli", {"torch.distributions"}, "Bernoulli"},
    {"torch.distributions.multinomial", {"torch.distributions"}, "Multinomial"},
    {"torch.distributions.uniform", {"torch.distributions"}, "Uniform"},
    {"torch.distributions.normal", {"torch.distributions"}, "Normal"},
    {"torch.nn.functional", {"torch"}, "pixel_shuffle pixel_unshuffle"},
    {"torch",
     {"torch.nn.functional"},
     "conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d cosine_similarity "
     "avg_pool1d adaptive_avg_pool1d pairwise_distance layer_norm selu"},
    {"torch.utils.data",
     {"torch.utils.data.dataset", "nn/data/dataset.py"},
     "Dataset IterableDataset TensorDataset ChainDataset ConcatDataset Subset random_split"},
    {"torch.utils.data",
     {"torch.utils.data.sampler", "nn/data/sampler.py"},
     "Sampler SequentialSampler RandomSampler SubsetRandomSampler WeightedRandomSampler BatchSampler"},
    {"torch.utils.data", {"torch.utils.data._collate", "nn/data/collate.py"}, "default_collate default_convert"},
    {"torch.utils.data", {"torch.utils.data.dataloader", "nn/data/dataloader.py"}, "DataLoader"},
    {"torch.utils.data", {"torch.utils.data._workers", "nn/data/workers.py"}, "get_worker_info"},
};

struct LastingLabels {
  std::set<std::string> names;
};

// label(tensor, name): for a result made of several ops here, and by one kernel in PyTorch. So it is no view either.
Value relabel(const Args& args) {
  auto& result = args.self<TensorObject>();
  rename_grad_fn(result, lasting_label(python::to_text(args[1])));
  return result;
}

// swap_generator(generator): exchanges its state with the default generator's.
Value swap_generator(const Args& args) {
  std::swap(args.self<GeneratorObject>().generator, session().default_generator->generator);
  return {};
}

// copy_generator(target, source)
Value copy_generator(const Args& args) {
  args.self<GeneratorObject>().generator = args.without_first().self<GeneratorObject>().generator;
  return {};
}

// become(object, class): assigns to `__class__`.
Value become_instance(const Args& args) {
  args.self<python::Object>().set_type(args.without_first().self<python::Type>());
  return {};
}

void build_nn_support(python::Module& module) {
  define_module_steps(module);
  module.def("label", relabel, {2});
  module.def(
      "suggested_format",
      [](const Args& args) { return format_value(args.self<TensorObject>().tensor.layout().suggested_format()); }, {1});
  module.def("become", become_instance, {2}).def("intercept_ops", intercept_ops, {1});
  module.def("swap_generator", swap_generator, {1}).def("copy_generator", copy_generator, {2});
  module.def("dtype_in_errors",
             [](const Args& args) { return Value(scalar_type_name(args.self<TensorObject>().tensor.dtype())); }, {1});
  module.def("element_type_in_errors",
             [](const Args& args) { return Value(cpp_type_name(args.self<TensorObject>().tensor.dtype())); }, {1});
}

void build_nn(python::Module& module) {
  module.set("Parameter", parameter_type());
  borrow_names(module);
}

// PyTorch's layers call these functions in many places where ours do not.
void forbid_replacing(python::Module& module) { module.set("__replaceable__", ""); }

void build_functional(python::Module& module) {
  forbid_replacing(module);
  borrow_names(module);
}

void build_nn_layers(python::Module& module) {
  module.supply = [](std::string_view name) {
    const bool is_class = name[0] >= 'A' && name[0] <= 'Z';
    return is_class ? python::import_module("torch.nn").find(name) : Value::absent();
  };
}

}  // namespace

std::string_view lasting_label(std::string name) {
  return *python::run_state<LastingLabels>().names.insert(std::move(name)).first;
}

void borrow_names(python::Module& module) {
  std::string borrowed;
  for (const Loan& loan : loans) {
    if (loan.borrower == module.name) borrowed += fmt::format("{} ", loan.names);
  }
  module.set("_borrowed_names", borrowed);
  module.supply = [&module](std::string_view name) {
    for (const Loan& loan : loans) {
      if (loan.borrower == module.name && python::names_in(loan.names)(name))
        return python::import_module(loan.lender.name).find(name);
    }
    return Value::absent();
  };
}

void borrow_methods(python::Type& tensor) {
  for (const Loan& loan : loans) {
    if (loan.borrower != tensor.name) continue;
    for (const std::string_view name : split_text(loan.names, " ")) {
      tensor.def(name, [&loan, name](const Args& args) {
        return python::call(python::import_module(loan.lender.name).find(name), args);
      });
    }
  }
}

std::span<const LibraryModule> nn_modules() {
  static const std::vector<LibraryModule> modules = [] {
    std::vector<LibraryModule> all = {
        {"torch.nested", "", borrow_names},
        {"torch.nested._ops", "nn/jagged_ops.py"},
        {"torch.nested._steps", "", build_jagged},
        {"torch.nn", "", build_nn},
        {"torch.nn._backward_hooks", "nn/backward_hooks.py"},
        {"torch.nn._cudnn", "nn/layers/cudnn.py"},
        {"torch.nn._recurrent"},
        {"torch.nn._state", "nn/state.py"},
        {"torch.nn._support", "nn/support.py", build_nn_support},
        {"torch.nn.functional", "", build_functional},
        {"torch.nn.init", "nn/init.py", forbid_replacing},
        {"torch.nn.modules", "", build_nn_layers},
        {"torch.nn.modules.utils", "nn/layers/utils.py"},
        {"torch.nn.parallel", "", borrow_names},
        {"torch.nn.parameter", "", build_nn},
        {"torch.utils"},
        {"torch.utils.checkpoint", "torch/checkpoint.py"},
        {"torch.utils.hooks", "nn/hooks.py"},
        {"torch.utils.data", "", borrow_names},
    };
    for (const Loan& loan : loans) {
      if (!loan.lender.source_path.empty()) all.push_back(loan.lender);
    }
    return all;
  }();
  return modules;
}

}  // namespace stridescope::bindings
