#include "bindings/unknown_values.hpp"

#include "bindings/rations.hpp"
#include "bindings/session.hpp"
#include "python/unknown_number.hpp"
#include "tensor/iteration/checks.hpp"

namespace stridescope::bindings {
namespace {

constexpr WhyUnknown never_written{phrase("the memory was not initialized")};
constexpr WhyUnknown left_to_lapack{
    phrase("matrices are decomposed as shapes, and only small systems with a clear answer are solved")};

struct ElementDoubt final : python::Doubt {
  ElementDoubt(const WhyUnknown& reason, std::string place) : why(&reason), code(std::move(place)) {}

  void on_shown() const override { Rations::current().show(*why); }
  [[noreturn]] void stop() const override { Rations::current().stop_for(code, *why); }

  const WhyUnknown* why;
  std::string code;  // That took the element out of its tensor.
};

python::Builtin python_type_for(DType dtype) {
  if (dtype == DType::Bool) return python::Builtin::Bool;
  return is_floating(dtype) ? python::Builtin::Float : python::Builtin::Int;
}

}  // namespace

Value element_value(const Tensor& tensor, int64_t address) {
  if (const std::optional<Scalar> known = tensor.known_at_address(address)) return scalar_value(*known);
  check_has_data(tensor);
  python::reserve_memory(1, sizeof(ElementDoubt));
  return python::make<python::UnknownNumber>(
      python::builtin_type(python_type_for(tensor.dtype())),
      std::make_shared<const ElementDoubt>(*tensor.storage().unknown(), Rations::current().running_code()));
}

Value item_value(const Tensor& tensor) {
  if (tensor.numel() != 1) return scalar_value(item(tensor));
  if (tensor.device().kind == Device::Kind::Meta) fail("Tensor.item() cannot be called on meta tensors");
  return element_value(tensor, tensor.offset());
}

const WhyUnknown* why_unknown(const Value& value) {
  if (const auto* object = value.as<TensorObject>()) return object->tensor.unknown();
  const auto* number = value.as<python::UnknownNumber>();
  return number ? static_cast<const ElementDoubt&>(*number->doubt).why : nullptr;
}

Term number_term(const Value& number) {
  const WhyUnknown* why = why_unknown(number);
  if (why == nullptr) return to_scalar(number);
  const auto* array = number.as<TensorObject>();
  Term term(to_scalar(python::stand_in_for(array ? item_value(array->tensor) : number)));
  forget(term.tensor, *why);
  return term;
}

bool leave_unwritten(const Tensor& tensor) {
  // A large storage is unknown as a whole, so one that is filled row by row would lose its values.
  if (!tensor.storage().may_be_partly_known()) return false;
  forget(tensor, never_written);
  return true;
}

void check_has_data(const Tensor& tensor) {
  if (tensor.device().kind != Device::Kind::Meta) return;
  raise(Exc::NotImplementedError, "Cannot copy out of meta tensor; no data!");
}

void define_unknown_functions(python::Module& torch) {
  torch.def("_is_known", [](const Args& args) { return Value(why_unknown(args[0]) == nullptr); }, {1});
  torch.def("_leave_unwritten",
            [](const Args& args) { return Value(leave_unwritten(args.self<TensorObject>().tensor)); }, {1});
  torch.def("_leave_uncalculated",
            [](const Args& args) {
              forget(args.self<TensorObject>().tensor, left_to_lapack);
              return Value();
            },
            {1});
  torch.def("_lose_track",
            [](const Args& args) {
              const Tensor& drawn = args[1].as<TensorObject>()->tensor;
              if (drawn.device() == Device{}) generator_from(args[0]).lose_track(*drawn.unknown());
              return Value();
            },
            {2});
}

}  // namespace stridescope::bindings
