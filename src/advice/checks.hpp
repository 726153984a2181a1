#pragma once

#include "advice/finding.hpp"
#include "advice/lineage.hpp"

// Each check finds nothing unless the step shows its own kind of fault. docs/mistakes.md lists their rules.
namespace stridescope::advice {

// For a step that failed.
std::optional<Finding> find_view_error(const Suspect& suspect);
std::optional<Finding> find_shape_error(const Suspect& suspect);
std::optional<Finding> find_lengths_error(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_layer_error(const Suspect& suspect);
std::optional<Finding> find_packed_as_tensor(const Suspect& suspect);

// Python itself refuses `packed.shape` and `packed[:, -1]`, so no step records them. This makes the missing one.
std::optional<Step> step_for_misused_packed(const Trace& trace, std::string_view source);

// For a step that succeeded.
std::optional<Finding> find_wrong_lengths(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_padding_as_state(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_scramble(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_truncation(const Suspect& suspect);

// Information for a write that also changes another variable; otherwise empty.
std::string describe_shared_write(const Step& step);

}  // namespace stridescope::advice
