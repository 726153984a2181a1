#pragma once

#include "advice/finding.hpp"
#include "advice/lineage.hpp"

// Each check finds nothing unless the step shows its own kind of fault. docs/mistakes.md lists their rules.
namespace stridescope::advice {

// For a step that failed.
std::optional<Finding> find_view_error(const Suspect& suspect);
std::optional<Finding> find_device_error(const Suspect& suspect);
std::optional<Finding> find_backward_error(const Suspect& suspect);
std::optional<Finding> find_shape_error(const Suspect& suspect);
std::optional<Finding> find_lengths_error(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_layer_error(const Suspect& suspect);
std::optional<Finding> find_choice_error(const Suspect& suspect);
std::optional<Finding> find_ragged_list(const Suspect& suspect);
std::optional<Finding> find_checkpoint_error(const Suspect& suspect);
std::optional<Finding> find_packed_as_tensor(const Suspect& suspect);

// No step records `packed.shape` or `packed[:, -1]`, since Python treats a PackedSequence as the tuple that it is.
// When one of them stops the run, this makes its step. The op of an attribute starts with a dot.
std::optional<Step> step_for_stop(const Trace& trace, const Source& source);

// For a step that succeeded.
std::optional<Finding> find_wrong_lengths(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_padding_as_state(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_scramble(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_wrong_meeting(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_all_pairs(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_batch_as_time(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_wrong_attention(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_wrong_softmax(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_gathered_padding(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_padding_in_loss(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_unmatched_rows(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_lower_layers_state(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_lengths_on_features(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_layer_on_other_axis(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_softmax_over_batch(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_crossing_along(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_foreign_target(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_state_after_padding(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_mean_by_padded_length(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_softmax_over_queries(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_wrong_axis_gathered(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_unpacked_targets(const Suspect& suspect, Lineage& lineage);
std::optional<Finding> find_lost_swap(const Suspect& suspect);
std::optional<Finding> find_truncation(const Suspect& suspect);
std::optional<Finding> find_overlapping_write(const Suspect& suspect);

// Information on a step that may well be meant; empty for any other.
Message describe_shared_write(const Step& step);
Message describe_swapped_sizes(const Step& step);

}  // namespace stridescope::advice
