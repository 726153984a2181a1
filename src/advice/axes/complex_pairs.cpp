// A step shows a complex tensor as its pairs of floats, which no rule of flow fits: a product's real part reads both
// parts of its factors. The other axes flow as those of real tensors do.
#include <algorithm>

#include "advice/axes/step_axes.hpp"
#include "flow/flow.hpp"

namespace stridescope::advice {
namespace {

struct ComplexRule {
  std::string_view rule;
  std::string_view ops;  // Each between spaces.
};

// Other views are told by their layouts.
constexpr ComplexRule complex_rules[] = {
    {"elementwise", " add sub rsub mul div neg abs angle exp polar complex contiguous clone to cpu cuda flip roll "},
    {"regroup", " view reshape "},
    {"flatten", " flatten "},
    {"unflatten", " unflatten "},
    {"repeat", " repeat "},
    {"join", " cat concat "},
    {"stack", " stack "},
    {"reduce", " sum mean "},
};

bool is_pairs(const Operand& operand) {
  return operand.name.ends_with(".re_im") && operand.tensor.rank() > 0 && operand.tensor.sizes().back() == 2;
}

// The step as it would be on the real parts alone.
Step on_real_parts(Step step, std::string_view rule) {
  step.flow = rule;
  for (std::vector<Operand>* operands : {&step.inputs, &step.outputs}) {
    for (Operand& operand : *operands) {
      if (!is_pairs(operand)) continue;
      Layout layout = operand.tensor.layout();
      layout.sizes.pop_back();
      layout.strides.pop_back();
      operand.tensor = operand.tensor.with_layout(std::move(layout));
    }
  }
  return step;
}

}  // namespace

std::optional<Axes> flowed_complex_axes(const Step& step, size_t output, const std::vector<Axes>& inputs,
                                        const SizeNames& sizes) {
  const bool makes_pairs = is_pairs(step.outputs[output]);
  if (!makes_pairs && std::ranges::none_of(step.inputs, is_pairs)) return std::nullopt;
  const auto* row = std::ranges::find_if(complex_rules, [&](const ComplexRule& each) {
    return each.ops.find(" " + step.op + " ") != std::string_view::npos;
  });
  if (row == std::end(complex_rules)) return std::nullopt;
  const Step real = on_real_parts(step, row->rule);
  if (flow::Flow(real, output).kind() == flow::Kind::Opaque) return std::nullopt;

  std::vector<Axes> outer = inputs;
  const Axes* lead = nullptr;  // The input whose pairs have the best name.
  for (size_t input = 0; input < inputs.size(); ++input) {
    if (!is_pairs(step.inputs[input])) continue;
    outer[input].pop_back();
    if (lead == nullptr || witness_of(inputs[input].back()) > witness_of(lead->back())) lead = &inputs[input];
  }
  Axes axes = flowed_axes(real, output, outer, sizes);
  if (!makes_pairs) return axes;
  // D was split into pairs, and is D again when they are merged, whatever another factor calls their count.
  if (row->rule == "elementwise" && lead != nullptr && lead->size() > 1 && witness_of(lead->back()) == Witness::Split) {
    const Axis& count = (*lead)[lead->size() - 2];
    if (!axes.empty() && count[0].whole == lead->back()[0].whole &&
        count[0].size == real.outputs[output].tensor.sizes().back())
      axes.back() = count;
  }
  axes.push_back(lead != nullptr ? lead->back() : new_axis(2));
  return axes;
}

}  // namespace stridescope::advice
