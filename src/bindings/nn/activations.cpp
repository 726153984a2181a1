// The activations and dropout of torch.nn.functional.
#include "tensor/arithmetic/activations.hpp"

#include "bindings/autograd.hpp"
#include "bindings/dispatch.hpp"
#include "bindings/flows.hpp"
#include "bindings/nn/nn.hpp"
#include "tensor/copy.hpp"
#include "tensor/creation.hpp"

namespace stridescope::bindings {
namespace {

// Honours `inplace=True`, which some ops mark with a grad_fn of its own.
Value activated(Call& c, const Tensor& result, std::string_view in_place_grad_fn = "") {
  if (!c.flag("inplace")) return wrap(result);
  check_writable(c.object("input"), inputs_of(c), false);
  store_result_(c.input(), result);
  c.written = WrittenPart{.region = c.input().layout()};
  if (!in_place_grad_fn.empty()) c.grad_fn = in_place_grad_fn;
  return c.self();
}

template <UnaryOp Which>
Value run_activation(Call& c) {
  return activated(c, unary(Which, c.input()));
}

Value run_gelu(Call& c) {
  const std::string& form = c.text("approximate");
  if (form != "none" && form != "tanh") raise(Exc::RuntimeError, "approximate argument must be either none or tanh.");
  return wrap(unary(form == "tanh" ? UnaryOp::GeluTanh : UnaryOp::Gelu, c.input()));
}

Value run_hardtanh(Call& c) {
  if (c.real("min_val") > c.real("max_val")) raise(Exc::ValueError, "min_val cannot be greater than max_val");
  return activated(c, hardtanh(c.input(), c.real("min_val"), c.real("max_val")));
}

bool drops_anything(const Call& c) {
  c.ignore("inplace");
  const double chance = c.real("p");
  if (chance < 0 || chance > 1) {
    raise(Exc::ValueError, "dropout probability has to be between 0 and 1, but got {}", python::str(c.value("p")));
  }
  return c.flag("training") && chance != 0 && c.input().numel() > 0;
}

Value run_element_dropout(Call& c) {
  return drops_anything(c) ? activated(c, dropped_out(c.input(), c.real("p"))) : c.self();
}

// One draw for each entry of the first `channel_rank` axes decides for all that lies below it.
Value drop_channels(Call& c, int64_t channel_rank) {
  if (!drops_anything(c)) return c.self();
  if (c.input().rank() < 2) raise(Exc::RuntimeError, "Feature dropout requires at least 2 dimensions in the input");
  Sizes sizes = c.input().sizes();
  std::fill(sizes.begin() + static_cast<std::ptrdiff_t>(channel_rank), sizes.end(), 1);
  return activated(c, binary(BinaryOp::Mul, c.input(), dropped_out(ones(sizes, c.input().dtype()), c.real("p"))));
}

Value run_dropout3d(Call& c) {
  if (c.input().rank() != 5) unsupported("dropout3d of anything but a batch of volumes");
  return drop_channels(c, 2);
}

Value run_dropout1d(Call& c) {
  const int64_t rank = c.input().rank();
  if (rank != 2 && rank != 3) {
    raise(Exc::RuntimeError,
          "dropout1d: Expected 2D or 3D input, but received a {}D input. Note that dropout1d exists to provide "
          "channel-wise dropout on inputs with 1 spatial dimension, a channel dimension, and an optional batch "
          "dimension (i.e. 2D or 3D inputs).",
          rank);
  }
  if (rank == 2) c.grad_fn = c.flag("inplace") ? "" : "SqueezeBackward1";
  return drop_channels(c, rank - 1);
}

}  // namespace

Tensor dropped_out(const Tensor& input, double chance) {
  return as_tensor(dispatch(callable_named("torch", "dropout"), {wrap(input), chance, true}))->tensor;
}

OpGroup activation_ops() {
  constexpr Traits function = trait::function | trait::python_style;
  constexpr std::string_view plain = "Tensor input, key inplace=False";
  constexpr std::string_view dropping = "Tensor input, float p=0.5, bool training=True, key inplace=False";
  return {
      "Activations and dropout",
      {
          {"relu", function, plain, run_activation<UnaryOp::Relu>, "ReluBackward0", flows::elementwise},
          {"relu_", trait::function, "Tensor input", run_activation<UnaryOp::Relu>, "ReluBackward0",
           flows::elementwise},
          {"silu", function, plain, run_activation<UnaryOp::Silu>, "SiluBackward0", flows::elementwise},
          {"mish", function, plain, run_activation<UnaryOp::Mish>, "MishBackward0", flows::elementwise},
          {"hardswish", function, plain, run_activation<UnaryOp::Hardswish>, "HardswishBackward0", flows::elementwise},
          {"hardsigmoid", function, plain, run_activation<UnaryOp::Hardsigmoid>, "HardsigmoidBackward0",
           flows::elementwise},
          {"sigmoid", function, "Tensor input", run_activation<UnaryOp::Sigmoid>, "SigmoidBackward0",
           flows::elementwise},
          {"tanh", function, "Tensor input", run_activation<UnaryOp::Tanh>, "TanhBackward0", flows::elementwise},
          {"logsigmoid", trait::function, "Tensor input",
           [](Call& c) { return wrap(unary(UnaryOp::LogSigmoid, contiguous(c.input()))); }, "LogSigmoidBackward0",
           flows::elementwise},
          {"relu6", function, plain, [](Call& c) { return activated(c, hardtanh(c.input(), 0, 6)); },
           "HardtanhBackward0", flows::elementwise},
          {"hardtanh", function, "Tensor input, float min_val=-1.0, float max_val=1.0, key inplace=False", run_hardtanh,
           "HardtanhBackward0", flows::elementwise},
          {"leaky_relu", function, "Tensor input, float negative_slope=0.01, key inplace=False",
           [](Call& c) { return activated(c, leaky_relu(c.input(), c.real("negative_slope")), "LeakyReluBackward1"); },
           "LeakyReluBackward0", flows::elementwise},
          {"elu", function, "Tensor input, float alpha=1.0, key inplace=False",
           [](Call& c) { return activated(c, elu(c.input(), c.real("alpha")), "EluBackward1"); }, "EluBackward0",
           flows::elementwise},
          {"selu", function, plain,
           [](Call& c) { return activated(c, unary(UnaryOp::Selu, c.input()), "EluBackward1"); }, "EluBackward0",
           flows::elementwise},
          {"gelu", trait::function, "Tensor input, *, str approximate='none'", run_gelu, "GeluBackward0",
           flows::elementwise},
          {"softplus", trait::function, "Tensor input, float beta=1, float threshold=20",
           [](Call& c) { return wrap(softplus(c.input(), c.real("beta"), c.real("threshold"))); }, "SoftplusBackward0",
           flows::elementwise},
          {"glu", function, "Tensor input, int dim=-1", [](Call& c) { return wrap(glu(c.input(), c.dim())); },
           "GluBackward0", flows::halves},
          {"dropout", function, dropping, run_element_dropout, "MulBackward0", flows::elementwise},
          {"dropout1d", function, dropping, run_dropout1d, "MulBackward0", flows::elementwise},
          {"dropout2d", function, dropping, [](Call& c) { return drop_channels(c, 2); }, "MulBackward0",
           flows::elementwise},
          {"dropout3d", function, dropping, run_dropout3d, "MulBackward0", flows::elementwise},
      },
      "torch.nn.functional"};
}

}  // namespace stridescope::bindings
