// The rules and messages here are taken from PyTorch's source, not recorded on a GPU.
#include "bindings/devices/mixing.hpp"

#include <algorithm>

#include "bindings/autograd.hpp"
#include "bindings/devices/device_values.hpp"
#include "bindings/plans.hpp"
#include "tensor/error.hpp"

namespace stridescope::bindings {
namespace {

using TensorOperands = std::vector<Found>;

Device device_of(const Found& found) { return found.object->tensor.device(); }
bool is_on_cpu(const Found& found) { return device_of(found).kind == Device::Kind::Cpu; }
bool is_cpu_scalar(const Found& found) { return is_on_cpu(found) && found.object->tensor.rank() == 0; }

// The first that is not on the CPU, or else the first.
const Found& leading_operand(const TensorOperands& operands) {
  const auto found = std::find_if_not(operands.begin(), operands.end(), is_on_cpu);
  return found == operands.end() ? operands[0] : *found;
}

const Found* operand_named(const TensorOperands& operands, std::string_view parameter) {
  const auto found =
      std::find_if(operands.begin(), operands.end(), [&](const Found& each) { return each.parameter == parameter; });
  return found == operands.end() ? nullptr : &*found;
}

[[noreturn]] void refuse_unworded(std::string_view op, const Found& first, const Found& second) {
  throw python::Unsupported(
      "{} gets one tensor on {} and one on {}. What PyTorch does then is not known here; move them to one "
      "device",
      op, device_of(first).text(), device_of(second).text());
}

[[noreturn]] void refuse_stray(std::string message, const Found& stray, const Found& other, Device wanted) {
  throw Error{.message = std::move(message),
              .cause = DeviceMismatch{.stray = stray.object->tensor.snapshot(),
                                      .other = other.object->tensor.snapshot(),
                                      .wanted = wanted,
                                      .stray_name = std::string(stray.parameter),
                                      .stray_line = stray.object->naming.line}};
}

// The one that was left on the CPU is taken to be the stray one.
[[noreturn]] void refuse_pair(std::string message, const Found& first, const Found& second) {
  if (device_of(first).kind == Device::Kind::Meta || device_of(second).kind == Device::Kind::Meta) {
    refuse_unworded("this call", first, second);
  }
  if (is_on_cpu(first)) refuse_stray(std::move(message), first, second, device_of(second));
  refuse_stray(std::move(message), second, first, device_of(first));
}

// Elementwise kernels accept a CPU tensor without axes as a number, unless they write to it.
void check_elementwise(const TensorOperands& operands, bool is_in_place) {
  const Found& leader = leading_operand(operands);
  for (const Found& each : operands) {
    if (device_of(each) == device_of(leader) || (is_cpu_scalar(each) && !(is_in_place && &each == operands.data())))
      continue;
    refuse_pair(fmt::format("Expected all tensors to be on the same device, but found at least two devices, {} and {}!",
                            device_of(leader).text(), device_of(each).text()),
                leader, each);
  }
}

// The meta device has these in Python, with a check of its own.
void check_arithmetic_on_meta(std::string_view op, const TensorOperands& operands) {
  if (operands.size() != 2 || !python::names_in("add sub mul div pow eq lt maximum")(op)) return;
  const Found& leader = leading_operand(operands);
  const Found& stray = operands[&leader == operands.data() ? 1 : 0];
  if (device_of(leader).kind != Device::Kind::Meta || !is_on_cpu(stray) || is_cpu_scalar(stray)) return;
  refuse_stray(fmt::format("Tensor on device {} is not on the expected device {}!", device_of(operands[1]).text(),
                           device_of(operands[0]).text()),
               stray, leader, device_of(leader));
}

// Most other kernels are wrapped in a check that compares each argument with the first.
// `parameters` lists ours in the kernel's order, each with the kernel's name for it after a colon if that differs.
void check_wrapped(const TensorOperands& operands, std::string_view wrapper, std::string_view parameters) {
  const Found* first = nullptr;
  for (const std::string_view entry : split_text(parameters, " ")) {
    const std::vector<std::string_view> names = split_text(entry, ":");
    for (const Found& each : operands) {
      if (each.parameter != names.front()) continue;
      if (!first) first = &each;
      if (device_of(each) == device_of(*first)) continue;
      refuse_pair(
          fmt::format("Expected all tensors to be on the same device, but got {} is on {}, different from other "
                      "tensors on {} (when checking argument in method wrapper_CUDA_{})",
                      names.back(), device_of(each).text(), device_of(*first).text(), wrapper),
          *first, each);
    }
  }
}

struct WrappedKernel {
  std::string_view ops;      // With "/" and a parameter when only the overload that has it is meant.
  std::string_view wrapper;  // A * stands for the underscore of the in-place form.
  std::string_view parameters;
};

constexpr WrappedKernel wrapped_kernels[] = {
    {"cat stack hstack vstack column_stack dstack", "cat", "tensors"},
    {"mm", "mm", "input:self mat2"},
    {"bmm", "bmm", "input:self mat2"},
    {"dot", "_dot", "input:self tensor"},
    {"addmm", "addmm", "input:self mat1 mat2"},
    {"baddbmm", "baddbmm", "input:self batch1 batch2"},
    {"embedding", "_index_select", "weight:self indices:index"},
    {"index_select", "_index_select", "input:self index"},
    {"gather", "gather", "input:self index"},
    {"take", "_take", "input:self index"},
    {"masked_select", "_masked_select", "input:self mask"},
    {"masked_scatter", "_masked_scatter_", "input:self mask source"},
    {"scatter/src", "scatter*_src", "input:self index src"},
    {"scatter/value", "scatter*_value", "input:self index"},
    {"scatter_add", "scatter_add*", "input:self index src"},
    {"scatter_reduce", "scatter_reduce*_two", "input:self index src"},
    {"index_add", "index_add*", "input:self index source"},
    {"index_copy", "index_copy*", "input:self index source"},
    {"clamp", "clamp*_Tensor", "input:self min max"},
    {"logaddexp", "logaddexp", "input:self other"},
    {"equal", "_equal", "input:self other"},
    {"isin", "isin_Tensor_Tensor", "elements test_elements"},
    {"searchsorted", "Tensor_searchsorted", "sorted_sequence input:self"},
    {"bucketize", "Tensor_bucketize", "input:self boundaries"},
    {"bincount", "_bincount", "input:self weights"},
    {"layer_norm", "_native_layer_norm", "input weight bias"},
    {"group_norm", "_native_group_norm", "input weight bias"},
};

const WrappedKernel* wrapped_kernel_for(std::string_view op, const Call& call) {
  for (const WrappedKernel& kernel : wrapped_kernels) {
    for (const std::string_view key : split_text(kernel.ops, " ")) {
      const std::vector<std::string_view> parts = split_text(key, "/");
      if (parts[0] == op && (parts.size() == 1 || (call.has(parts[1]) && !call.has("reduce")))) return &kernel;
    }
  }
  return nullptr;
}

void check_matmul(const Call& call, const TensorOperands& operands) {
  const int64_t left = call.input().rank();
  const int64_t right = call.tensor("other").rank();
  const bool folds = left > 2 && right == 2 && (call.input().is_contiguous() || requires_grad(call.object("other")));
  if (left == 1 && right == 1) check_wrapped(operands, "_dot", "input:self other:tensor");
  if (folds || (left <= 2 && right == 2)) check_wrapped(operands, "mm", "input:self other:mat2");
  if (left > 2 && right > 2 && call.input().size(0) > 1 && call.tensor("other").size(0) > 1) {
    check_wrapped(operands, "bmm", "input:self other:mat2");
  }
}

void check_linear(const Call& call, const TensorOperands& operands) {
  if (call.tensor("weight").rank() != 2) return;
  if (call.has("bias") && (call.input().rank() == 2 || call.input().is_contiguous())) {
    check_wrapped(operands, "addmm", "bias:self input:mat1 weight:mat2");
  }
  check_wrapped(operands, "mm", "input:self weight:mat2");
}

void check_convolution(const TensorOperands& operands) {
  const Found& input = operands[0];
  const Tensor& batch = input.object->tensor;
  const Tensor& weight = operands[1].object->tensor;
  // On the CPU the words depend on the kernel, and oneDNN is sure to be chosen only for a batch of floats.
  const bool is_one_dnn =
      is_on_cpu(input) && batch.dtype() == DType::Float32 && batch.rank() == weight.rank() && batch.size(0) > 1;
  if ((is_on_cpu(input) && !is_one_dnn) || device_of(input).kind == weight.device().kind) return;
  refuse_pair(fmt::format("Input type ({}) and weight type ({}) should be the same{}", type_name_of(batch),
                          type_name_of(weight),
                          is_one_dnn ? " or input should be a MKLDNN tensor and weight is a dense tensor" : ""),
              input, operands[1]);
}

void check_recurrent(const TensorOperands& operands) {
  const Found& input = operands[0];
  for (const auto& [parameter, word] : {std::pair{"state", "hidden"}, std::pair{"weights", "parameter"}}) {
    for (Found each : operands) {
      if (each.parameter != parameter || device_of(each) == device_of(input)) continue;
      each.parameter = word;
      refuse_pair(fmt::format("Input and {0} tensors are not at the same device, found input tensor at {1} and {0} "
                              "tensor at {2}",
                              word, device_of(input).text(), device_of(each).text()),
                  input, each);
    }
  }
}

// An index may stay on the CPU, and one that is a single integer is read as a number wherever it is.
void check_indexing(const TensorOperands& operands) {
  const Found& indexed = operands[0];
  bool chooses = false;
  for (const Found& each : operands) {
    const Tensor& index = each.object->tensor;
    if (each.parameter != "indices" || (index.rank() == 0 && index.dtype() != DType::Bool)) continue;
    chooses = true;
    if (is_on_cpu(each) || device_of(each) == device_of(indexed)) continue;
    refuse_pair(fmt::format("indices should be either on cpu or on the same device as the indexed tensor ({})",
                            device_of(indexed).text()),
                indexed, each);
  }
  if (operands.size() > 1 && operands[1].parameter != "indices" && operands[1].object->tensor.rank() > 0) {
    if (chooses) check_elementwise({indexed, operands[1]}, true);
  }
}

void check_lengths(const Call& call, const TensorOperands& operands) {
  const Found* lengths = operand_named(operands, "lengths");
  if (!lengths || !as_tensor(call.value("lengths")) || is_on_cpu(*lengths)) return;
  refuse_stray(fmt::format("'lengths' argument should be a 1D CPU int64 tensor, but got {}D {} Long tensor",
                           lengths->object->tensor.rank(), device_of(*lengths).text()),
               *lengths, operands[0], Device{});
}

void check_mask(const TensorOperands& operands) {
  const Found& mask = *operand_named(operands, "mask");
  if (device_of(mask) == device_of(operands[0])) return;
  refuse_pair(fmt::format("expected self and mask to be on the same device, but got mask on {} and self on {}",
                          device_of(mask).text(), device_of(operands[0]).text()),
              operands[0], mask);
}

// These read their other operands wherever they are, and answer on the device of the first.
constexpr std::string_view ops_that_reach_across =
    "copy_ fill_ pad_sequence pack_sequence pad_packed_sequence unpack_sequence unpad_sequence rnn broadcast_tensors "
    "tensor_split split is_same_size is_set_to result_type broadcast_shapes __deepcopy__ nested_tensor";

// True when the op has a rule that allows the mix.
bool check_known_rules(std::string_view op, const Call& call, const TensorOperands& operands) {
  if (python::names_in(ops_that_reach_across)(op)) return true;
  const bool indexes = op == "__getitem__" || op == "__setitem__" || op == "index_put";
  if (indexes) check_indexing(operands);
  if (op == "pack_padded_sequence") check_lengths(call, operands);
  if (op == "run_network") check_recurrent(operands);
  if (op == "masked_fill") check_mask(operands);
  if (indexes || python::names_in("pack_padded_sequence run_network masked_fill")(op)) return true;
  if (op == "matmul") check_matmul(call, operands);
  if (op == "linear") check_linear(call, operands);
  if (op == "conv1d" || op == "conv_transpose1d") check_convolution(operands);
  if (op == "batch_norm" && is_on_cpu(operands[0])) check_wrapped(operands, "_native_batch_norm", "input weight bias");
  if (const WrappedKernel* kernel = wrapped_kernel_for(op, call)) {
    // Inside a composed function, PyTorch may have another kernel.
    if (grad_modes().composing > 0) return false;
    std::string wrapper(kernel->wrapper);
    if (const size_t star = wrapper.find('*'); star != std::string::npos)
      wrapper.replace(star, 1, call.in_place ? "_" : "");
    check_wrapped(operands, wrapper, kernel->parameters);
    return false;
  }
  const bool is_elementwise =
      call.callable->op->flow.plan == broadcasts || python::names_in("where max outer allclose __contains__")(op);
  if (!call.in_place) check_arithmetic_on_meta(op, operands);
  if (is_elementwise) check_elementwise(operands, call.in_place);
  return is_elementwise;
}

}  // namespace

Device common_device(const Call& call, const std::vector<Found>& inputs) {
  TensorOperands operands;
  std::copy_if(inputs.begin(), inputs.end(), std::back_inserter(operands),
               [](const Found& input) { return !input.object->is_array; });
  if (operands.empty()) return {};
  const std::string_view names = call.callable->op->names;
  const std::string_view op = names.substr(0, names.find(' '));
  if (op == "batch_norm" && call.has("running_mean")) {
    operands.push_back({.object = &call.object("running_mean"), .parameter = "running_mean"});
  }
  const auto stray = std::find_if(operands.begin(), operands.end(),
                                  [&](const Found& each) { return device_of(each) != device_of(operands[0]); });
  if (stray == operands.end() && op != "pack_padded_sequence") return device_of(operands[0]);
  if (!check_known_rules(op, call, operands)) refuse_unworded(call.callable->name, operands[0], *stray);
  const bool follows_first = !is_cpu_scalar(operands[0]) || call.callable->writes() || op.starts_with("__");
  return device_of(follows_first ? operands[0] : leading_operand(operands));
}

void check_devices_of_composed(std::string_view name, const Args& args) {
  const bool is_class_loss = name == "cross_entropy" || name == "nll_loss";
  if (!is_class_loss && name != "scaled_dot_product_attention") return;
  constexpr std::string_view parameters[2][3] = {{"query", "key", "value"}, {"input", "target", "weight"}};
  TensorOperands operands;
  for (size_t at = 0; const std::string_view parameter : parameters[is_class_loss ? 1 : 0]) {
    TensorObject* given = as_tensor(at < args.size() ? args[at] : args.keyword(parameter));
    if (given) operands.push_back({.object = given, .parameter = parameter});
    if (!given && at < 2) return;
    ++at;
  }
  const Tensor& first = operands[0].object->tensor;
  if (is_class_loss) {
    if (first.sizes() == operands[1].object->tensor.sizes()) return;
    return check_wrapped(operands, first.rank() > 2 ? "_nll_loss2d_forward" : "nll_loss_forward",
                         "input:self target weight");
  }
  for (const Found& each : operands) {
    if (operands.size() < 3 || device_of(each) == first.device()) continue;
    refuse_pair(fmt::format("Expected query, key, and value to have the same device type, but got query.device: {} "
                            "key.device: {} and value.device: {} instead.",
                            first.device().text(), device_of(operands[1]).text(), device_of(operands[2]).text()),
                operands[0], each);
  }
}

}  // namespace stridescope::bindings
