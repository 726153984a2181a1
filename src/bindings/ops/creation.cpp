#include "tensor/creation.hpp"

#include "bindings/devices/placement.hpp"
#include "bindings/numpy/loans.hpp"
#include "bindings/ops/groups.hpp"
#include "bindings/storages.hpp"
#include "bindings/unknown_values.hpp"
#include "python/unknown_number.hpp"
#include "tensor/copy.hpp"
#include "tensor/support/unknown.hpp"
#include "tensor/views.hpp"

namespace stridescope::bindings {
namespace {

Value uninitialized(const Tensor& tensor) {
  // Library code fills what it allocates.
  if (tensor.numel() == 0 || python::in_library_code() || tensor.device().kind == Device::Kind::Meta)
    return wrap(tensor);
  if (!leave_unwritten(tensor)) {
    python::note("Uninitialized memory is shown as zeros here; in PyTorch it can hold anything.");
  }
  return wrap(tensor);
}

// For `x.new_zeros(...)` the receiver gives the dtype.
DType dtype_to_make(const Call& c) { return c.dtype().value_or(c.has("input") ? c.input().dtype() : default_dtype()); }

Tensor blank_like(const Call& c) { return empty_like(c.input(), c.dtype(), c.format(MemoryFormat::Preserve)); }

Value filled_like(const Call& c, const Scalar& value) {
  const Tensor result = blank_like(c);
  fill_(result, value);
  return wrap(result);
}

Value run_arange(Call& c) {
  const Scalar start = c.has("start") ? c.scalar("start") : int64_t{0};
  return wrap(arange(start, c.scalar("end"), c.has("step") ? c.scalar("step") : int64_t{1}, c.dtype()));
}

Value run_full(Call& c) {
  const Value& given = c.value("fill_value");
  const WhyUnknown* why = why_unknown(given);
  const Scalar value =
      to_scalar(python::stand_in_for(why && as_tensor(given) ? item_value(c.tensor("fill_value")) : given));
  Tensor result = full(c.ints("size"), value, c.has("input") ? dtype_to_make(c) : c.dtype().value_or(dtype_of(value)));
  if (why != nullptr) forget(result, *why);
  return wrap(std::move(result));
}

// A tensor or an array is shared when its dtype already fits.
Value run_as_tensor(Call& c) {
  const auto* given = c.value("data").as<TensorObject>();
  if (!given) {
    c.grad_fn = not_differentiable;
    return wrap(tensor_from_data(c.value("data"), c.dtype()));
  }
  check_readable_as_tensor(*given);
  const DType dtype = c.dtype().value_or(given->tensor.dtype());
  const bool moves = placed_device() != (given->is_array ? Device{} : given->tensor.device());
  if (given->is_array) return wrap(to(borrowed_from_array(given->tensor), dtype, MemoryFormat::Preserve, moves));
  return dtype == given->tensor.dtype() && !moves ? c.value("data")
                                                  : wrap(to(given->tensor, dtype, MemoryFormat::Preserve, moves));
}

Value run_from_numpy(Call& c) {
  const auto* array = c.value("ndarray").as<TensorObject>();
  if (!array || array->type().message_name != "numpy.ndarray") {
    raise(Exc::TypeError, "expected np.ndarray (got {})", python::type_name(c.value("ndarray")));
  }
  check_readable_as_tensor(*array);
  return wrap(borrowed_from_array(array->tensor));
}

Value legacy_alias(const Tensor& given, DType dtype) {
  if (given.device() != placed_device())
    unsupported("a constructor such as torch.Tensor with a tensor of another device");
  if (given.dtype() == dtype) return wrap(given);
  constexpr std::string_view rest =
      "device=cpu, layout=Strided, requires_grad=false (default), pinned_memory=false (default), "
      "memory_format=(nullopt)";
  raise(Exc::TypeError, "expected TensorOptions(dtype={0}, {2}) (got TensorOptions(dtype={1}, {2}))",
        cpp_type_name(dtype), cpp_type_name(given.dtype()), rest);
}

// Integers and a torch.Size are a shape; any other sequence is data.
Value run_legacy_new(Call& c) {
  const DType dtype = dtype_to_make(c);
  const Values given = python::collect(c.value("args"));
  if (const std::optional<Tensor> stored = given.size() == 1 ? elements_of_storage(given[0], dtype) : std::nullopt) {
    if (stored->dtype() != dtype) unsupported("a tensor over a storage of another dtype");
    return wrap(*stored);
  }
  if (const TensorObject* tensor = given.size() == 1 ? as_tensor(given[0]) : nullptr) {
    return legacy_alias(tensor->tensor, c.has("dtype") || c.has("input") ? dtype : tensor->tensor.dtype());
  }
  c.grad_fn = not_differentiable;
  if (given.empty()) return wrap(zeros({0}, dtype));
  if (given.size() > 1 || is_integer_argument(given[0])) return uninitialized(zeros(c.ints("args"), dtype));
  if (python::is_instance(given[0], size_type())) {
    return uninitialized(zeros(to_int64s(tensor_from_data(given[0], DType::Int64)), dtype));
  }
  if (!python::is_iterable(given[0])) {
    raise(Exc::TypeError, "new(): data must be a sequence (got {})", python::type_name(given[0]));
  }
  const auto* array = given[0].as<TensorObject>();
  if (array) check_readable_as_tensor(*array);
  return wrap(array ? to(borrowed_from_array(array->tensor), dtype, MemoryFormat::Preserve, placed_device() != Device{})
                    : tensor_from_data(given[0], dtype));
}

Action copies_or_creates(const Call& c, const Tensors& outputs) {
  return c.value("data").as<TensorObject>() && !c.has("input") ? keeps_order(c, outputs) : Creation{};
}

Value run_zeros(Call& c) { return wrap(zeros(c.ints("size"), dtype_to_make(c))); }
Value run_ones(Call& c) { return wrap(ones(c.ints("size"), dtype_to_make(c))); }
Value run_empty(Call& c) {
  return uninitialized(empty(c.ints("size"), dtype_to_make(c), c.format(MemoryFormat::Contiguous)));
}

}  // namespace

OpGroup creation_ops() {
  using trait::function, trait::method;
  constexpr std::string_view like = "Tensor input, *, format memory_format=None, options";
  constexpr std::string_view sized = "Tensor input, ints size, options";
  return {
      "Creating tensors",
      {
          {"tensor", function,
           "object data, *, dtype dtype=None, device device=None, bool pin_memory=False, bool requires_grad=False",
           [](Call& c) { return wrap(tensor_from_data(c.value("data"), c.dtype())); }, not_differentiable,
           flows::same.with(copies_or_creates)},
          {"as_tensor", function, "object data, dtype dtype=None, device device=None", run_as_tensor, "ToCopyBackward0",
           flows::same.with(copies_or_creates)},
          {"from_numpy", function, "object ndarray", run_from_numpy, not_differentiable, flows::same},
          {"zeros", function, "ints size, out, options", run_zeros},
          {"ones", function, "ints size, out, options", run_ones},
          {"empty", function, "ints size, *, format memory_format=None, out, options", run_empty},
          {"full", function, "ints size, Number fill_value, out, options", run_full, not_differentiable, flows::create},
          {"empty_strided", function, "ints size, ints stride, options",
           [](Call& c) { return uninitialized(empty_strided(c.ints("size"), c.ints("stride"), dtype_to_make(c))); }},
          {"arange", function,
           "Number end, out, options | Number start, Number end, options | "
           "Number start, Number end, Number step=1, out, options",
           run_arange},
          {"linspace", function,
           "Tensor start, Tensor end, int steps, out, options | Number start, Tensor end, int steps, out, options | "
           "Tensor start, Number end, int steps, out, options | Number start, Number end, int steps, out, options",
           [](Call& c) {
             for (const std::string_view end : {"start", "end"}) {
               const TensorObject* given = as_tensor(c.value(end));
               if (given && given->tensor.rank() > 0) unsupported("{} with these arguments", "linspace");
             }
             return wrap(linspace(c.scalar("start"), c.scalar("end"), c.integer("steps"), dtype_to_make(c)));
           }},
          {"eye", function, "int n, out, options | int n, int m, out, options",
           [](Call& c) { return wrap(eye(c.integer("n"), c.integer(c.has("m") ? "m" : "n"), dtype_to_make(c))); }},
          {"scalar_tensor", function, "Number s, options",
           [](Call& c) { return wrap(full({}, c.scalar("s"), dtype_to_make(c))); }},
          {"zeros_like", function, like, [](Call& c) { return wrap(blank_like(c)); }, not_differentiable,
           flows::create},
          {"empty_like", function, like, [](Call& c) { return uninitialized(blank_like(c)); }, not_differentiable,
           flows::create},
          {"ones_like", function, like, [](Call& c) { return filled_like(c, true); }, not_differentiable,
           flows::create},
          {"full_like", function, "Tensor input, Number fill_value, *, format memory_format=None, options",
           [](Call& c) { return filled_like(c, c.scalar("fill_value")); }, not_differentiable, flows::create},
          {"new_zeros", method, sized, run_zeros, not_differentiable, flows::create},
          {"new_ones", method, sized, run_ones, not_differentiable, flows::create},
          {"new_empty", method, sized, run_empty, not_differentiable, flows::create},
          {"new_full", method, "Tensor input, ints size, Number fill_value, options", run_full, not_differentiable,
           flows::create},
          {"new_tensor", method, "Tensor input, object data, options",
           [](Call& c) { return wrap(tensor_from_data(c.value("data"), dtype_to_make(c))); }, not_differentiable,
           flows::create},
          {"new", method, "Tensor input, object *args, *, device device=None", run_legacy_new, "", flows::create},
          {"_legacy_new", function, "object *args, *, dtype dtype=None, device device=None", run_legacy_new,
           "AliasBackward0", flows::create},
      }};
}

}  // namespace stridescope::bindings
