#pragma once

#include <optional>

#include "advice/axes/axis.hpp"
#include "advice/axes/size_names.hpp"

namespace stridescope::advice {

// The axes of one step's operands.
struct StepAxes {
  std::vector<Axes> inputs, outputs;
};

// The axes of a result, from those of the inputs and from the sizes that the call's code names.
Axes flowed_axes(const Step& step, size_t output, const std::vector<Axes>& inputs, const SizeNames& sizes);

// The same for a step on complex tensors, which it shows as their pairs. Nothing for any other.
std::optional<Axes> flowed_complex_axes(const Step& step, size_t output, const std::vector<Axes>& inputs,
                                        const SizeNames& sizes);

// The code of each size of a new tensor, or null where there is none.
std::vector<const SyntaxNode*> sizes_of_creation(const Step& step, const SyntaxNode& call, const SizeNames& sizes);

// What a layer or a packing call takes its inputs' axes to be, before they flow, and then what it makes.
void name_inputs_by_role(const Step& step, StepAxes& axes);
void name_outputs_by_role(const Step& step, const SizeNames& sizes, StepAxes& axes);

}  // namespace stridescope::advice
