#include "archive/element_type.hpp"

#include "tensor/checks.hpp"

namespace stridescope::archive {
namespace {

constexpr ElementType element_types[] = {
    {"bool", 1, DType::Bool, "BoolStorage", "BOOL", "b1"},
    {"uint8", 1, DType::UInt8, "ByteStorage", "U8", "u1"},
    {"int8", 1, DType::Int8, "CharStorage", "I8", "i1"},
    {"int16", 2, DType::Int16, "ShortStorage", "I16", "i2"},
    {"int32", 4, DType::Int32, "IntStorage", "I32", "i4"},
    {"int64", 8, DType::Int64, "LongStorage", "I64", "i8"},
    {"float16", 2, DType::Float16, "HalfStorage", "F16", "f2"},
    {"bfloat16", 2, DType::BFloat16, "BFloat16Storage", "BF16", ""},
    {"float32", 4, DType::Float32, "FloatStorage", "F32", "f4"},
    {"float64", 8, DType::Float64, "DoubleStorage", "F64", "f8"},
    {"uint16", 2, {}, "", "U16", "u2"},
    {"uint32", 4, {}, "", "U32", "u4"},
    {"uint64", 8, {}, "", "U64", "u8"},
    {"complex32", 4, {}, "", "", ""},
    {"complex64", 8, {}, "ComplexFloatStorage", "C64", "c8"},
    {"complex128", 16, {}, "ComplexDoubleStorage", "", "c16"},
    {"float8_e4m3fn", 1, {}, "", "F8_E4M3", ""},
    {"float8_e4m3fnuz", 1, {}, "", "", ""},
    {"float8_e5m2", 1, {}, "", "F8_E5M2", ""},
    {"float8_e5m2fnuz", 1, {}, "", "", ""},
    {"float8_e8m0fnu", 1, {}, "", "F8_E8M0", ""},
    {"qint8", 1, {}, "QInt8Storage", "", ""},
    {"quint8", 1, {}, "QUInt8Storage", "", ""},
    {"qint32", 4, {}, "QInt32Storage", "", ""},
};

}  // namespace

const ElementType* find_element_type(std::string_view ElementType::*column, std::string_view name) {
  for (const ElementType& type : element_types) {
    if (!name.empty() && type.*column == name) return &type;
  }
  return nullptr;
}

const ElementType& element_type(std::string_view name) {
  const ElementType* type = find_element_type(&ElementType::name, name);
  if (type == nullptr) fail(ErrorKind::Unsupported, "the dtype {}", name);
  return *type;
}

}  // namespace stridescope::archive
