#pragma once

#include "bindings/call.hpp"

// NumPy's rules are written in Python, in this folder. They stand on the module numpy._native, which holds arrays,
// reaches the kernels and records steps.
namespace stridescope::bindings {

// An ndarray, or a NumPy scalar, which has rank 0 and the type of its dtype.
class ArrayObject final : public TensorObject {
 public:
  ArrayObject(python::Type& type, Tensor value) : TensorObject(type, std::move(value), true) {}

  Value base;  // None when it owns its storage.
  bool is_writeable = true;
};

python::Ref<ArrayObject> wrap_array(Tensor tensor);
// An array over the storage of a tensor. Refuses one that requires gradients.
Value array_sharing(TensorObject& tensor);

// Builds numpy._native, of which the other two are parts.
void define_numpy_natives(python::Module& native);
void define_array_kernels(python::Module& native);
void define_array_steps(python::Module& native);

// The kinds of step that a NumPy function can be, and Tensor.numpy.
OpGroup array_ops();

inline const Tensor& tensor_in(const Value& array) { return Args{array}.self<TensorObject>().tensor; }
Sizes integers_in(const Value& iterable);

}  // namespace stridescope::bindings
