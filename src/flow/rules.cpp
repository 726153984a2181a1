#include "flow/rules.hpp"

#include <algorithm>

#include "flow/draft.hpp"

namespace stridescope::flow {
namespace {

struct NamedRule {
  std::string_view name;
  Rule rule;
};

void opaque_rule(Draft& /*draft*/) {}

constexpr NamedRule named_rules[] = {
    {"same", same_rule},
    {"address", address_rule},
    {"transpose", transpose_rule},
    {"permute", permute_rule},
    {"movedim", movedim_rule},
    {"regroup", regroup_rule},
    {"flatten", flatten_rule},
    {"unflatten", unflatten_rule},
    {"squeeze", squeeze_rule},
    {"unsqueeze", unsqueeze_rule},
    {"expand", expand_rule},
    {"select", select_rule},
    {"narrow", narrow_rule},
    {"create", create_rule},
    {"overwrite", overwrite_rule},
    {"moved", moved_rule},
    {"join", join_rule},
    {"stack", stack_rule},
    {"shift", shift_rule},
    {"repeat", repeat_rule},
    {"interleave", interleave_rule},
    {"pad", pad_rule},
    {"triangle", triangle_rule},
    {"choose", choose_rule},
    {"gather", gather_rule},
    {"index_select", index_select_rule},
    {"embedding", embedding_rule},
    {"one_hot", one_hot_rule},
    {"scatter", scatter_rule},
    {"chosen", chosen_rule},
    {"subscript", subscript_rule},
    {"assign", assign_rule},
    {"elementwise", elementwise_rule},
    {"reduce", reduce_rule},
    {"line", line_rule},
    {"scan", scan_rule},
    {"difference", difference_rule},
    {"matmul", matmul_rule},
    {"linear", linear_rule},
    {"outer", outer_rule},
    {"einsum", einsum_rule},
    {"tensordot", tensordot_rule},
    {"distances", distances_rule},
    {"bilinear", bilinear_rule},
    {"kronecker", kronecker_rule},
    {"halves", halves_rule},
    {"per_channel", per_channel_rule},
    {"diagonal_sum", diagonal_sum_rule},
    {"layer_norm", layer_norm_rule},
    {"channel_norm", channel_norm_rule},
    {"convolution", convolution_rule},
    {"pool", pool_rule},
    {"fold", fold_rule},
    {"resize", resize_rule},
    {"loss", loss_rule},
    {"class_loss", class_loss_rule},
    {"attention", attention_rule},
    {"multi_head", multi_head_rule},
    {"opaque", opaque_rule},
};

Rule rule_named(std::string_view name) {
  const auto* found = std::find_if(std::begin(named_rules), std::end(named_rules),
                                   [&](const NamedRule& each) { return each.name == name; });
  return found != std::end(named_rules) ? found->rule : nullptr;
}

}  // namespace

bool is_rule(std::string_view name) { return rule_named(name) != nullptr; }

Rule rule_for(const Step& step) {
  const Action& action = step.action;
  if (step.inputs.empty() || std::holds_alternative<Creation>(action)) return create_rule;
  if (std::holds_alternative<Packing>(action)) return packing_rule;
  if (std::holds_alternative<Padding>(action)) return padding_rule;
  if (std::holds_alternative<Recurring>(action)) return recurrent_rule;
  const auto* jagged = std::get_if<JaggedPacking>(&action);
  if (jagged != nullptr && jagged->plan.lengths.size() == step.inputs.size()) return join_rule;
  const Rule named = rule_named(step.flow);
  if (named != nullptr && named != opaque_rule) return named;
  if (std::holds_alternative<Viewing>(action)) return address_rule;
  return std::holds_alternative<Copying>(action) ? moved_rule : opaque_rule;
}

}  // namespace stridescope::flow
