#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

namespace stridescope {

enum class DType : uint8_t { Bool, UInt8, Int8, Int16, Int32, Int64, Float16, BFloat16, Float32, Float64 };

// One element of any dtype, widened without loss.
using Scalar = std::variant<bool, int64_t, double>;

int64_t item_size(DType dtype);
bool is_floating(DType dtype);
// Neither floating nor bool.
bool is_integer(DType dtype);

// The name after "torch.", such as "float32".
std::string_view dtype_name(DType dtype);
// The name in most error messages, such as "Float" or "Long".
std::string_view scalar_type_name(DType dtype);
// The name of the C++ type, which other messages use: "float", "long int", "c10::Half".
std::string_view cpp_type_name(DType dtype);

// The smallest dtype that holds both.
DType promote_types(DType a, DType b);
// Whether a result may be stored in place: never a float in an integer, or a number in a bool.
bool can_cast(DType from, DType to);

// What Python floats become. It is float32 at the start of a run.
DType default_dtype();
void set_default_dtype(DType dtype);
// Bool, int64 or the default dtype.
DType dtype_of(const Scalar& value);

double to_double(const Scalar& value);
// Truncates. NaN and values out of range give the lowest int64, as they do on x86.
int64_t to_int64(const Scalar& value);
bool to_bool(const Scalar& value);

// The value as an element of `dtype` would hold it: rounded, truncated or wrapped around.
Scalar cast_scalar(const Scalar& value, DType dtype);
// The same for an argument such as a fill value, which PyTorch refuses when it overflows.
Scalar checked_cast_scalar(const Scalar& value, DType dtype);

}  // namespace stridescope
