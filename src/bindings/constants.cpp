// dtypes, memory formats, layouts and devices.
#include <algorithm>
#include <map>

#include "bindings/real_names.hpp"
#include "bindings/values.hpp"

namespace stridescope::bindings {
namespace {

struct DTypeNames {
  DType dtype;
  std::string_view alias;
  std::string_view legacy;
};

constexpr std::array<DTypeNames, 10> dtype_names = {{{DType::Bool, "bool", "Bool"},
                                                     {DType::UInt8, "uint8", "Byte"},
                                                     {DType::Int8, "int8", "Char"},
                                                     {DType::Int16, "short", "Short"},
                                                     {DType::Int32, "int", "Int"},
                                                     {DType::Int64, "long", "Long"},
                                                     {DType::Float16, "half", "Half"},
                                                     {DType::BFloat16, "bfloat16", "BFloat16"},
                                                     {DType::Float32, "float", "Float"},
                                                     {DType::Float64, "double", "Double"}}};

// In the order of MemoryFormat.
constexpr std::array<std::string_view, 4> format_names = {"contiguous_format", "preserve_format", "channels_last",
                                                          "channels_last_3d"};

// A value such as torch.float32, of which each run has one.
class Constant final : public python::Object {
 public:
  Constant(python::Type& type, std::string_view spelling, uint8_t number)
      : Object(type), name(spelling), code(number) {}

  std::string_view name;
  uint8_t code;
};

struct Constants {
  std::map<std::string_view, Value> by_name;
};

Value constant(python::Type& type, std::string_view name, uint8_t code) {
  Value& value = python::run_state<Constants>().by_name[name];
  if (value.is_none()) value = python::make<Constant>(type, name, code);
  return value;
}

python::Type& make_constant_type(std::string_view name) {
  python::Type& type = python::make_type(name);
  type.message_name = name;
  type.real_names = real_names_of(name);
  return type.def("__repr__",
                  [](const Args& args) { return Value(fmt::format("torch.{}", args.self<Constant>().name)); });
}

DType dtype_in(const Args& args) { return static_cast<DType>(args.self<Constant>().code); }

python::Type& build_dtype_type() {
  return make_constant_type("torch.dtype")
      .def_property("is_floating_point", [](const Args& args) { return Value(is_floating(dtype_in(args))); })
      .def_property("is_complex", [](const Args&) { return Value(false); })
      .def_property("is_signed", [](const Args& args) { return Value(dtype_in(args) > DType::UInt8); })
      .def_property("itemsize", [](const Args& args) { return Value(item_size(dtype_in(args))); });
}

python::Type& build_format_type() { return make_constant_type("torch.memory_format"); }
python::Type& build_layout_type() { return make_constant_type("torch.layout"); }

class Device final : public python::Object {
 public:
  Device(std::string name, std::optional<int64_t> number)
      : Object(device_type()), family(std::move(name)), index(number) {}

  std::string text() const { return index ? fmt::format("{}:{}", family, *index) : family; }

  std::string family;
  std::optional<int64_t> index;
};

python::Ref<Device> parse_device(const Value& value) {
  if (auto* device = value.as<Device>()) return device;
  if (value.is_int()) return python::make<Device>("cuda", value.as_int());
  constexpr std::string_view families =
      "cpu, cuda, ipu, xpu, mkldnn, opengl, opencl, ideep, hip, ve, fpga, maia, xla, lazy, vulkan, mps, meta, hpu, "
      "mtia, "
      "privateuseone";
  const std::string& text = python::to_text(value);
  const size_t colon = std::min(text.find(':'), text.size());
  const std::string family = text.substr(0, colon);
  const std::string digits = text.substr(std::min(colon + 1, text.size()));
  if (text.empty()) raise(Exc::RuntimeError, "Device string must not be empty");
  const bool has_index = colon < text.size();
  if (has_index &&
      (digits.empty() || digits.size() > 3 || digits.find_first_not_of("0123456789") != std::string::npos)) {
    raise(Exc::RuntimeError, "Invalid device string: '{}'", text);
  }
  if (fmt::format(" {},", families).find(fmt::format(" {},", family)) == std::string::npos) {
    raise(Exc::RuntimeError, "Expected one of {} device type at start of device string: {}", families, family);
  }
  return python::make<Device>(family, has_index ? std::optional<int64_t>(std::stoi(digits)) : std::nullopt);
}

python::Type& build_device_type() {
  python::Type& type = python::make_type("torch.device");
  type.message_name = "torch.device";
  type.real_names = real_names_of("torch.device");
  type.def_new([](const Args& args) -> Value {
    const auto [family, index] = args.without_first().bind<2>({"type", "index"}, 1);
    if (!index.is_given()) return parse_device(family);
    return python::make<Device>(parse_device(family)->family, python::to_index(index));
  });
  type.def_property("type", [](const Args& args) { return Value(args.self<Device>().family); });
  type.def_property("index", [](const Args& args) {
    const Device& device = args.self<Device>();
    return device.index ? Value(*device.index) : Value();
  });
  type.def("__str__", [](const Args& args) { return Value(args.self<Device>().text()); });
  type.def("__repr__", [](const Args& args) {
    const Device& device = args.self<Device>();
    return Value(fmt::format("device(type='{}'{})", device.family,
                             device.index ? fmt::format(", index={}", *device.index) : ""));
  });
  type.def("__eq__", [](const Args& args) {
    const auto* other = args[1].as<Device>();
    return other ? Value(other->text() == args.self<Device>().text()) : python::not_implemented();
  });
  return type.def("__hash__", [](const Args& args) { return Value(python::hash(args.self<Device>().text())); });
}

}  // namespace

python::Type& dtype_type() { return python::cached_type(build_dtype_type); }
python::Type& device_type() { return python::cached_type(build_device_type); }

Value dtype_value(DType dtype) { return constant(dtype_type(), dtype_name(dtype), static_cast<uint8_t>(dtype)); }

std::optional<DType> as_dtype(const Value& value) {
  if (const auto* type = value.as<python::Type>()) {
    if (type == &python::builtin_type(python::Builtin::Bool)) return DType::Bool;
    if (type == &python::builtin_type(python::Builtin::Int)) return DType::Int64;
    if (type == &python::builtin_type(python::Builtin::Float)) return DType::Float64;
  }
  const auto* found = value.as<Constant>();
  if (!found || &found->type() != &dtype_type()) return std::nullopt;
  return static_cast<DType>(found->code);
}

std::string_view legacy_name(DType dtype) { return dtype_names.at(static_cast<size_t>(dtype)).legacy; }

Value format_value(MemoryFormat format) {
  const auto code = static_cast<uint8_t>(format);
  return constant(python::cached_type(build_format_type), format_names.at(code), code);
}

std::optional<MemoryFormat> as_format(const Value& value) {
  const auto* found = value.as<Constant>();
  if (!found || &found->type() != &python::cached_type(build_format_type)) return std::nullopt;
  return static_cast<MemoryFormat>(found->code);
}

Value strided_value() { return constant(python::cached_type(build_layout_type), "strided", 0); }

Value cpu_device() { return python::make<Device>("cpu", std::nullopt); }

void accept_device(const Value& device) {
  const std::string family = parse_device(device)->family;
  if (family == "meta") unsupported("the meta device");
  if (family == "cpu") return;
  python::note(fmt::format("There is no {} device here, so tensors stay on the CPU and print without it.", family));
}

void define_value_types(python::Module& torch) {
  for (const DTypeNames& names : dtype_names) {
    torch.set(dtype_name(names.dtype), dtype_value(names.dtype)).set(names.alias, dtype_value(names.dtype));
  }
  for (size_t code = 0; code < format_names.size(); ++code) {
    torch.set(format_names.at(code), format_value(static_cast<MemoryFormat>(code)));
  }
  torch.set("strided", strided_value());
  torch.set("jagged", constant(python::cached_type(build_layout_type), "jagged", 1));
  torch.set("dtype", dtype_type()).set("device", device_type()).set("Size", size_type());
  torch.set("memory_format", python::cached_type(build_format_type));
  torch.set("layout", python::cached_type(build_layout_type));
}

}  // namespace stridescope::bindings
