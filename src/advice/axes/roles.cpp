#include <algorithm>

#include "advice/axes/step_axes.hpp"
#include "flow/flow.hpp"

namespace stridescope::advice {
namespace {

using Roles = std::vector<std::string_view>;

void suggest_role(Axes& axes, int64_t axis, std::string_view role) {
  if (axis < 0) axis += std::ssize(axes);
  if (axis >= 0 && axis < std::ssize(axes)) suggest_name(axes[axis], {std::string(role), Witness::Layer});
}

void suggest_first_roles(Axes& axes, const Roles& roles) {
  for (int64_t axis = 0; axis < std::ssize(roles); ++axis) suggest_role(axes, axis, roles[axis]);
}

void suggest_last_roles(Axes& axes, const Roles& roles) {
  for (int64_t axis = 0; axis < std::ssize(roles); ++axis) suggest_role(axes, axis - std::ssize(roles), roles[axis]);
}

Roles batch_roles(bool batch_first) { return batch_first ? Roles{"batch", "time"} : Roles{"time", "batch"}; }

Roles image_roles(const std::string& op) {
  if (op.ends_with("1d")) return {"batch", "channels", "length"};
  if (op.ends_with("2d")) return {"batch", "channels", "height", "width"};
  return {"batch", "channels", "depth", "height", "width"};
}

// The variable that gave one of a layer's sizes, where the layer was made.
AxisName setting_of(const Step& step, const SizeNames& sizes, std::string_view layer, size_t position,
                    std::string_view keyword) {
  const SyntaxNode* made = sizes.layer_of(step);
  if (made == nullptr || !sizes.source().part(*made, 0).name.starts_with(layer)) return {};
  return {sizes.name_of_argument(*made, position, keyword), Witness::Setting};
}

void name_made_axis(Axes& axes, int64_t axis, const AxisName& setting, std::string_view role) {
  if (axis < 0 || axis >= std::ssize(axes)) return;
  suggest_name(axes[axis], setting);
  suggest_role(axes, axis, role);
}

void name_recurrent_outputs(const Step& step, const Recurring& recurring, const SizeNames& sizes, StepAxes& axes) {
  const AxisName hidden = setting_of(step, sizes, "", 1, "hidden_size");
  for (size_t output = 0; output < axes.outputs.size(); ++output) {
    Axes& made = axes.outputs[output];
    AxisName features = hidden.text.empty() ? AxisName{"hidden", Witness::Layer} : hidden;
    if (output == 0 && recurring.bidirectional) features.text = "directions·" + features.text;
    if (step.outputs[output].tensor.dtype() != step.outputs[0].tensor.dtype() || made.empty()) continue;
    suggest_name(made.back(), features);
    if (output == 0) continue;
    suggest_role(made, 0, recurring.bidirectional ? "layers·directions" : "layers");
    if (made.size() == 3) suggest_role(made, 1, "batch");
  }
}

// A layer's weights have the axes that they meet or make, for this call alone.
void name_weights(const Step& step, StepAxes& axes) {
  const flow::Flow flow(step);
  const size_t data = step.flow == "embedding" ? 1 : 0;
  for (size_t input = 0; input < axes.inputs.size() && flow.kind() != flow::Kind::Opaque; ++input) {
    for (size_t axis = 0; input != data && axis < axes.inputs[input].size(); ++axis) {
      const flow::AxisUse& use = flow.inputs()[input].axes[axis];
      Axis& own = axes.inputs[input][axis];
      if (witness_of(own) >= Witness::Variable) continue;
      if (use.how == flow::AxisUse::How::Same) own = axes.outputs[0][use.to];
      for (size_t met = 0; use.pair == 0 && met < axes.inputs[data].size(); ++met) {
        if (flow.inputs()[data].axes[met].pair == 0) own = axes.inputs[data][met];
      }
    }
  }
}

}  // namespace

void name_inputs_by_role(const Step& step, StepAxes& axes) {
  if (axes.inputs.empty()) return;
  Axes& first = axes.inputs[0];
  const std::string& rule = step.flow;
  if (const auto* recurring = std::get_if<Recurring>(&step.action)) {
    suggest_first_roles(first, recurring->is_packed ? Roles{"tokens"}
                               : first.size() == 3  ? batch_roles(recurring->plan.batch_first)
                                                    : Roles{"time"});
    suggest_role(first, -1, "features");
  } else if (const auto* packing = std::get_if<Packing>(&step.action); packing && !packing->reversed) {
    if (!packing->ragged) suggest_first_roles(first, batch_roles(packing->plan.batch_first));
  } else if (const auto* padding = std::get_if<Padding>(&step.action); padding && padding->reversed) {
    suggest_first_roles(first, batch_roles(padding->plan.batch_first));
  } else if (rule == "convolution" || rule == "pool") {
    suggest_last_roles(first, image_roles(step.op));
  } else if (rule == "channel_norm" && first.size() > 1) {
    suggest_first_roles(first, {"batch", "channels"});
  } else if (rule == "linear") {
    suggest_role(first, -1, "features");
  } else if (rule == "class_loss") {
    suggest_first_roles(first, first.size() > 1 ? Roles{"batch", "classes"} : Roles{"classes"});
  } else if (rule == "attention" || rule == "multi_head") {
    const Given* batch_first = step.argument("batch_first");
    for (size_t input = 0; input < std::min<size_t>(axes.inputs.size(), 3); ++input) {
      Axes& each = axes.inputs[input];
      if (rule == "attention")
        suggest_last_roles(each, each.size() == 4 ? Roles{"batch", "heads", "time", ""} : Roles{"time", ""});
      if (batch_first != nullptr && each.size() == 3) suggest_first_roles(each, batch_roles(batch_first->number != 0));
      suggest_role(each, -1, "features");
    }
  }
}

void name_outputs_by_role(const Step& step, const SizeNames& sizes, StepAxes& axes) {
  if (axes.outputs.empty()) return;
  Axes& made = axes.outputs[0];
  const int64_t last = std::ssize(made) - 1;
  if (const auto* recurring = std::get_if<Recurring>(&step.action)) {
    name_recurrent_outputs(step, *recurring, sizes, axes);
  } else if (const auto* packing = std::get_if<Packing>(&step.action)) {
    if (!packing->reversed) suggest_role(made, 0, "tokens");
    if (packing->reversed && !packing->ragged) suggest_first_roles(made, batch_roles(packing->plan.batch_first));
  } else if (const auto* padding = std::get_if<Padding>(&step.action); padding && !padding->reversed && last > 0) {
    // The variable that gave one sequence its length does not name the time of all.
    const int64_t time = padding->plan.batch_first ? 1 : 0;
    made[time] = new_axis(padding->plan.time_steps);
    suggest_first_roles(made, batch_roles(padding->plan.batch_first));
  } else if (step.flow == "linear" && step.inputs.size() > 1 && step.inputs[1].tensor.rank() == 2) {
    name_made_axis(made, last, setting_of(step, sizes, "Linear", 1, "out_features"), "features");
  } else if (step.flow == "embedding") {
    name_made_axis(made, last, setting_of(step, sizes, "Embedding", 1, "embedding_dim"), "features");
  } else if (step.flow == "convolution") {
    const int64_t channels = std::ssize(made) + 1 - std::ssize(image_roles(step.op));
    name_made_axis(made, channels, setting_of(step, sizes, "Conv", 1, "out_channels"), "channels");
  } else if (step.flow == "one_hot") {
    suggest_role(made, last, "classes");
  }
  if (step.flow == "linear" || step.flow == "embedding" || step.flow == "convolution" || step.flow.ends_with("_norm"))
    name_weights(step, axes);
}

}  // namespace stridescope::advice
