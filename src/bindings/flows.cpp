#include "bindings/flows.hpp"

#include <algorithm>
#include <map>

namespace stridescope::bindings {
namespace {

struct LibraryFlow {
  std::string_view rule;
  std::string_view names;
};

constexpr LibraryFlow torch_flows[] = {
    {"elementwise",
     "heaviside sgn softshrink threshold celu hardshrink tanhshrink softsign addcmul addcdiv fmax fmin logit xlogy"},
    {"reduce", "var_mean std_mean cosine_similarity pairwise_distance"},
    {"line", "softmin normalize gumbel_softmax"},
    {"matmul", "addmv"},
    {"bilinear", "bilinear"},
    {"per_channel", "prelu"},
    {"layer_norm", "rms_norm"},
    {"channel_norm", "batch_norm instance_norm"},
    {"convolution", "conv1d conv2d conv3d"},
    {"resize", "interpolate grid_sample"},
    {"loss",
     "mse_loss l1_loss smooth_l1_loss huber_loss kl_div binary_cross_entropy binary_cross_entropy_with_logits "
     "margin_ranking_loss hinge_embedding_loss poisson_nll_loss soft_margin_loss"},
    {"class_loss", "cross_entropy nll_loss"},
    {"attention", "scaled_dot_product_attention"},
    {"multi_head", "multi_head_attention"},
};

constexpr LibraryFlow array_flows[] = {
    {"permute", "transpose T"},
    {"transpose", "swapaxes"},
    {"movedim", "moveaxis"},
    {"squeeze", "squeeze"},
    {"unsqueeze", "expand_dims"},
    {"expand", "broadcast_to"},
    {"narrow", "split array_split"},
    {"join", "concatenate"},
    {"stack", "stack"},
    {"repeat", "tile"},
    {"subscript", "getitem"},
    {"reduce", "sum mean prod max min amax amin argmax argmin any all"},
    {"scan", "cumsum cumprod"},
    {"matmul", "matmul"},
    {"einsum", "einsum"},
};

using RulesByName = std::map<std::string_view, std::string_view>;

RulesByName rules_by_name(std::span<const LibraryFlow> table) {
  RulesByName rules;
  for (const LibraryFlow& row : table) {
    for (const std::string_view name : split_text(row.names, " ")) rules[name] = row.rule;
  }
  return rules;
}

}  // namespace

std::string_view flow_rule_named(std::string_view op, bool is_array) {
  static const RulesByName of_torch = rules_by_name(torch_flows), of_arrays = rules_by_name(array_flows);
  const RulesByName& rules = is_array ? of_arrays : of_torch;
  const auto found = rules.find(op);
  return found != rules.end() ? found->second : std::string_view();
}

}  // namespace stridescope::bindings
