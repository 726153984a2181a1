#pragma once

#include <memory>
#include <string>
#include <vector>

#include "trace/step.hpp"

// What the axes of a run stand for.
namespace stridescope::advice {

// Who said that an axis has a name. Later ones are believed over earlier ones.
enum class Witness : uint8_t { Nobody, Split, Layer, Letter, Setting, Variable, Order };

struct AxisName {
  std::string text;
  Witness witness = Witness::Nobody;
};

// Shared by all the axes that one flows into, so that a name which comes late reaches the earlier steps too.
struct AxisOrigin {
  AxisName name;
};

struct Factor;

// A merge leaves several factors, outermost first.
using Axis = std::vector<Factor>;
using Axes = std::vector<Axis>;

struct Factor {
  std::shared_ptr<AxisOrigin> origin;
  AxisName own_name;  // From here on, in place of the origin's.
  int64_t size = 0;   // 0 where only that of the whole axis is known.
  // It is the `part`th of the `part_count` that `whole` was split into.
  std::shared_ptr<const Axis> whole;
  size_t part = 0, part_count = 0;

  const AxisName& name() const { return own_name.witness != Witness::Nobody ? own_name : origin->name; }
};

Axis new_axis(int64_t size, AxisName name = {});
// "B·T" gives two factors.
Axis axis_called(std::string_view name, Witness witness, int64_t size);

// Empty unless every factor has a name.
std::string text_of(const Axis& axis);
// "B" and "H" for B·H. Factors of size 1 do not count, since their place changes nothing.
std::vector<std::string> factor_names(const Axis& axis);
// H·B and B·H.
bool are_merged_in_other_orders(const Axis& a, const Axis& b);
Witness witness_of(const Axis& axis);
bool is_mixed(const Axis& axis);
bool share_origins(const Axis& a, const Axis& b);

// Whether the program itself chose the name.
inline bool is_programs_name(const Axis& axis) { return witness_of(axis) >= Witness::Setting && !is_mixed(axis); }

// The same thing at another size, as after a slice.
Axis resized_axis(const Axis& axis, int64_t size);
// Gives the name to an axis that has none as good, also in the steps before.
void suggest_name(Axis& axis, const AxisName& name);
// The axis goes by this name from here on.
void rename_axis(Axis& axis, const AxisName& name);

}  // namespace stridescope::advice
