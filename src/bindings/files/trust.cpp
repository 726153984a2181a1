#include "bindings/files/trust.hpp"

#include <algorithm>
#include <array>

#include "archive/element_type.hpp"

namespace stridescope::bindings {

bool is_trusted_global(std::string_view name) {
  constexpr auto trusted = std::to_array<std::string_view>(
      {"collections.OrderedDict", "collections.Counter", "_codecs.encode", "builtins.set", "__builtin__.set",
       "builtins.bytearray", "__builtin__.bytearray", "builtins.complex", "__builtin__.complex", "torch.Size",
       "torch.device", "torch.Tensor", "torch.nn.parameter.Parameter", "torch.serialization._get_layout",
       "torch._tensor._rebuild_from_type_v2"});
  if (std::find(trusted.begin(), trusted.end(), name) != trusted.end()) return true;
  if (!name.starts_with("torch.")) return false;
  return name.starts_with("torch._utils._rebuild_") || name.ends_with("Storage") ||
         archive::find_element_type(&archive::ElementType::name, name.substr(6)) != nullptr;
}

}  // namespace stridescope::bindings
