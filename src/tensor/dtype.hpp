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

// The name after "torch.", such as "float32".
std::string_view dtype_name(DType dtype);

}  // namespace stridescope
