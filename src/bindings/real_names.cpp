#include "bindings/real_names.hpp"

namespace stridescope::bindings {
namespace {

struct RecordedNames {
  std::string_view owner;
  std::string_view names;
};

constexpr RecordedNames recorded_names[] = {
#include "bindings/real_names.inc"
};

// The lists leave out private names, which are many.
bool is_private_name(std::string_view name) { return name.starts_with('_') && !name.starts_with("__"); }

}  // namespace

python::RealNames real_names_of(std::string_view owner) {
  for (const RecordedNames& recorded : recorded_names) {
    if (recorded.owner != owner) continue;
    return [is_listed = python::names_in(recorded.names)](std::string_view name) {
      return is_private_name(name) || is_listed(name);
    };
  }
  return [](std::string_view name) { return !name.starts_with("__"); };
}

}  // namespace stridescope::bindings
