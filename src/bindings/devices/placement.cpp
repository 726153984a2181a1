#include "bindings/devices/placement.hpp"

#include <algorithm>

#include "bindings/devices/device_values.hpp"
#include "bindings/devices/meta_errors.hpp"
#include "bindings/devices/mixing.hpp"
#include "bindings/session.hpp"
#include "tensor/iteration/checks.hpp"
#include "tensor/support/run_state.hpp"

namespace stridescope::bindings {
namespace {

struct ComposedDevice {
  std::optional<Device> device;
};

std::string_view row_name(const Call& call) {
  const std::string_view names = call.callable->op->names;
  return names.substr(0, names.find(' '));
}

Device current_gpu() { return {Device::Kind::Cuda, device_settings().current_gpu}; }

// `x.type(torch.FloatTensor)` names a device as well as a dtype.
Device device_for_type(const Call& call) {
  const Value& wanted = call.value("dtype");
  const auto* type = wanted.as<python::Type>();
  const Device own = call.input().device();
  if (call.dtype() || (!type && !wanted.is(python::Kind::Str))) return own;
  if (!(type ? type->module : python::to_text(wanted)).starts_with("torch.cuda")) return {};
  return own.kind == Device::Kind::Cuda ? own : current_gpu();
}

Device device_for_creation() {
  const std::optional<Device>& composed = python::run_state<ComposedDevice>().device;
  return composed && python::in_library_code() ? *composed : device_settings().preferred.value_or(Device{});
}

Device device_for(const Call& call, const std::vector<Found>& inputs) {
  const std::string_view op = row_name(call);
  if (call.has("device")) {
    const Device named = device_from(call.value("device"));
    if (op == "cuda" && named.kind != Device::Kind::Cuda)
      raise(Exc::RuntimeError, "Invalid device, must be cuda device");
    return named;
  }
  if (call.callable->group->module.starts_with("numpy") || op == "cpu" || op == "from_numpy" || op == "_legacy_new")
    return {};
  if (op == "cuda") return current_gpu();
  if (op == "type") return device_for_type(call);
  if (op == "type_as") return call.tensor("other").device();
  if (op == "to" && call.has("tensor")) return call.tensor("tensor").device();
  if (op == "tensor" || op == "as_tensor") {
    const TensorObject* data = as_tensor(call.value("data"));
    return data && !device_settings().preferred ? data->tensor.device() : device_for_creation();
  }
  if (op.starts_with("new")) return call.input().device();
  return inputs.empty() ? device_for_creation() : common_device(call, inputs);
}

void check_generator(const Call& call, Device device) {
  const auto* generator = call.value("generator").as<GeneratorObject>();
  if (!generator || device.kind == Device::Kind::Meta || generator->device.kind == device.kind) return;
  const auto kind_of = [](Device each) { return each.text().substr(0, 4); };
  raise(Exc::RuntimeError, "Expected a '{}' device type for generator but found '{}'", kind_of(device),
        kind_of(generator->device));
}

void check_gpu_has_kernel(const Call& call) {
  if (!python::names_in("matmul mm bmm mv dot linear addmm baddbmm")(row_name(call))) return;
  const DType dtype = call.input().dtype();
  if (is_floating(dtype)) return;
  if (row_name(call) == "mm" && call.tensor("mat2").dtype() == dtype)
    fail(ErrorKind::NotImplemented, "\"addmm_cuda\" not implemented for '{}'", scalar_type_name(dtype));
  unsupported("a product of integer matrices on a GPU, which has no kernel for it,");
}

// A GPU has kernels of its own for these.
void name_gpu_grad_fn(Call& call) {
  const std::string_view op = row_name(call);
  if (op == "dropout" && !call.written && call.real("p") < 1) call.grad_fn = "NativeDropoutBackward0";
  if (op == "batch_norm") call.grad_fn = "";
}

// Packing reads lengths and makes batch sizes, so it works on the CPU, and its results are moved afterwards.
bool is_packing(const Call& call) {
  return python::names_in("pack_padded_sequence pack_sequence pad_packed_sequence")(row_name(call));
}

}  // namespace

Placement::Placement(Call& call, const std::vector<Found>& inputs)
    : call_(call),
      inputs_(inputs),
      device_(device_for(call, inputs)),
      last_old_storage_(current_run()->last_storage_id),
      scope_(device_.kind != Device::Kind::Cpu && is_packing(call) ? Device{} : device_) {
  check_generator(call, device_);
  if (device_.kind == Device::Kind::Cuda) check_gpu_has_kernel(call);
}

void Placement::finish(const Value& result) {
  if (device_.kind == Device::Kind::Cuda) name_gpu_grad_fn(call_);
  if (!result.is_object()) return;
  const std::vector<Found> outputs = tensors_in(result);
  for (size_t place = 0; place < outputs.size(); ++place) {
    TensorObject& object = *outputs[place].object;
    if (object.is_array || object.naming.line != 0) continue;
    if (object.tensor.storage().id() <= last_old_storage_) {
      if (!inputs_.empty()) object.naming.line = inputs_[0].object->naming.line;
      continue;
    }
    object.naming.line = python::current_site().focus.line;
    // The second result is batch_sizes, or the lengths.
    const bool stays = device_.kind == Device::Kind::Cpu || (place == 1 && is_packing(call_));
    if (!stays) object.tensor.storage().set_device(device_);
  }
}

void Placement::check_holds_on_gpu(const Error& error) const {
  if (device_.kind == Device::Kind::Meta) throw error_on_meta(call_, inputs_, error);
  if (device_.kind != Device::Kind::Cuda) return;
  const bool reads_indices = std::any_of(inputs_.begin(), inputs_.end(), [](const Found& input) {
    return input.parameter == "index" || (input.parameter == "indices" && input.object->tensor.rank() > 0);
  });
  const auto* range = std::get_if<OutOfRange>(&error.cause);
  if (reads_indices && range && range->what == OutOfRange::What::Position) {
    throw python::Unsupported("on a GPU this ends in a device-side assert, at some later call. The CPU says: {}",
                              error.message);
  }
}

Device placed_device() { return current_run()->device; }

LibraryDevice::LibraryDevice(const std::vector<Found>& inputs) : outer_(python::run_state<ComposedDevice>().device) {
  if (!inputs.empty()) python::run_state<ComposedDevice>().device = inputs[0].object->tensor.device();
}

LibraryDevice::~LibraryDevice() { python::run_state<ComposedDevice>().device = outer_; }

}  // namespace stridescope::bindings
