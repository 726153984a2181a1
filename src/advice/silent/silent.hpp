#pragma once

#include <functional>

#include "advice/checks.hpp"

// What the rules for silent mistakes share.
namespace stridescope::advice {

// A tensor whose colours follow one axis.
Exhibit exhibit_along(const Operand& operand, int64_t axis, Message badge, Verdict verdict = Verdict::Neutral);
// A tensor whose look follows two axes. The second may be -1.
Exhibit exhibit_over(const Operand& operand, int64_t outer, int64_t inner, Message badge,
                     const std::function<Exhibit::Part(int64_t outer, int64_t inner)>& part_at);

// The finding draws these and the step's result. What a fix gives in its place joins them, once that has run.
Finding wrong_result(const Suspect& suspect, Message label, Message sentence, Message rule, std::vector<Exhibit> causes,
                     int64_t coloured_axis = 0);

// The next few steps that read a tensor's storage as it is.
std::vector<const Step*> readers_of(const Suspect& suspect, const Tensor& tensor);

// The step that made this very view, not long before the suspect's.
const Step* viewer_of(const Suspect& suspect, const Tensor& view);

// The step that made a tensor, or rather the last before it that is of none of these flows. Null unless it has inputs.
const Step* maker_before(const Lineage& lineage, const Tensor& tensor, std::initializer_list<std::string_view> skipped);

// Where the cells of a result go, through steps that work on each alone.
struct Fate {
  bool ends_in_one_number = false;
  const Tensor* loss_partner = nullptr;  // What a loss compares them with, if that has another shape.
  const Step* twin = nullptr;            // The broadcast that gave another tensor which they meet this shape.
  bool meets_its_like = false;  // A tensor of its shape from elsewhere, or a product, which both need that shape.
};

Fate fate_of(const Suspect& suspect, const Lineage& lineage);

// Several sequences lie end to end, each with several tokens, and not one to a position as samples do.
bool holds_several_sequences(const std::vector<Mark>& marks);
Sizes lengths_among(const std::vector<Mark>& marks);
// The colours of those sequences along `time`, with one position at fault.
Exhibit sequences_exhibit(const Operand& operand, int64_t time, const std::vector<Mark>& marks, int64_t at_fault);

bool is_called_batch(std::string_view name);
int64_t ignored_class_of(const Step& loss);

// Has a softmax or a reduction work along another axis.
void propose_dim(Finding& finding, const Suspect& suspect, int64_t dim);

// The step's call, with other code in place of its first input.
std::optional<std::string> call_on(const Suspect& suspect, const std::string& input);

// Turns the `repeat` that made a tensor into `repeat_interleave`.
void propose_other_repeat(Finding& finding, const Suspect& suspect, const Lineage& lineage, const Tensor& repeated);

// A batch whose padding lies on one side of one axis.
struct PaddedAxes {
  int64_t batch = 0, time = 1;
  std::vector<Extent> extents;

  // The first sequence that has padding.
  int64_t shortened(int64_t steps) const;
};

// Nothing unless some of that time axis is padding.
std::optional<PaddedAxes> padding_along(Lineage& lineage, const Tensor& tensor, int64_t time);

Exhibit padded_exhibit(const Operand& operand, const PaddedAxes& padded);

// The variable that holds these numbers, or nothing.
std::string variable_holding(const Step& step, const Sizes& numbers);

// Ways to write the lengths as a tensor, the most general first.
std::vector<std::string> lengths_code(const Suspect& suspect, const Lineage& lineage, const PaddedAxes& padded);
// "[:, None]": subscripts that put a vector on one axis of `rank`.
std::string placed_on_axis(int64_t axis, int64_t rank);
// A mask that is True for the padding, and broadcasts to `rank` axes.
std::string padding_code(const std::string& lengths, const PaddedAxes& padded, int64_t steps, int64_t rank);

}  // namespace stridescope::advice
