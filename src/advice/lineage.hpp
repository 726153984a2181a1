#pragma once

#include <map>
#include <optional>
#include <set>

#include "advice/axes/step_axes.hpp"
#include "advice/padded_by_hand.hpp"
#include "flow/flow.hpp"
#include "trace/diagnosis.hpp"
#include "trace/trace.hpp"

namespace stridescope::advice {

// What is known of a cell from the steps that led to it.
struct Mark {
  static constexpr int32_t none = -1, several = -2;

  int32_t sequence = none;   // Its place in a batch, once a step has treated it as part of one.
  int32_t row = none;        // Where its row was before the rows were reordered.
  int32_t reordering = 0;    // The step that did that last.
  bool is_blank = false;     // It is padding or a plain zero, or was calculated from one.
  bool is_certain = false;   // A padding function said whether it is blank; otherwise only its value did.
  bool is_declared = false;  // The program said so, though not which axis is the batch.
  bool is_state = false;     // It came out of a recurrent layer.
  bool is_cut = false;       // Somewhere on its way, only a part of a tensor was taken.
  bool is_mask = false;      // It is a truth value about cells, or was calculated from such alone.
  bool is_silenced = false;  // A mask has just made it 0 or hugely negative.
  bool is_crossing = false;  // It is a product of two sequences.

  bool is_padding() const { return is_blank && sequence != none && !is_mask; }
};

// One for each place on a tensor's first two axes, in reading order. Empty when nothing is known.
using Marks = std::vector<Mark>;

// Follows single cells back along the flow of each step. Its work is capped, whatever the tensors' sizes.
class Lineage {
 public:
  Lineage(const Trace& trace, std::vector<StepAxes> axes);

  Mark mark_at(const Tensor& tensor, const Index& cell) { return mark_at_depth(tensor, cell, 0); }
  // For some cells of a region: blank only if all of those are.
  Mark mark_of(const Tensor& tensor, const flow::Region& region) { return region_mark(tensor, region, 0); }
  Marks marks_of(const Tensor& tensor) { return marks_at_depth(tensor, 0); }
  // Whether a tensor may have come from a batch of sequences or from reordered rows. Others need not be asked about.
  bool is_marked(const Tensor& tensor) const { return marked_.contains(tensor.storage().id()); }

  bool may_be_reordered(const Tensor& tensor) const { return reordered_.contains(tensor.storage().id()); }
  // The step that filled the tensor's storage, unless it has been written to since.
  const Step* maker_of(const Tensor& tensor) const;
  const StepAxes& axes_of(size_t step) const { return axes_[step]; }
  // Whether any step pads, unpacks or recurs.
  bool has_batches() const { return has_batches_; }
  // The variable that holds the sequences which were padded into a batch of these lengths. May be empty.
  std::string list_of_lengths(const Sizes& lengths) const;

 private:
  struct Making {
    size_t step = 0;
    size_t output = 0;
    std::optional<size_t> listing;  // The sort in whose order it takes the items of a list.
    bool joins_sequences = false;
    std::optional<flow::Flow> flow;
    std::map<int64_t, Mark> by_address;
    std::optional<Marks> slots;  // Of the batch that an embedding or a recurrent layer takes.
    std::optional<int64_t> permuted_axis;
  };

  bool are_parts_of_one(const std::vector<Operand>& pieces) const;
  bool joins_sequences(const Step& step) const;
  bool may_reorder(const Step& step) const;
  int64_t permuted_axis_of(const Step& step, const flow::Flow& flow) const;
  Marks marks_at_depth(const Tensor& tensor, int depth);
  Mark mark_at_depth(const Tensor& tensor, const Index& cell, int depth);
  Mark region_mark(const Tensor& tensor, const flow::Region& region, int depth);
  Mark stored_mark(const Tensor& tensor, int64_t address, int depth);
  Mark made_mark(Making& making, const Index& cell, int depth);
  Mark flowed_mark(Making& making, const Index& cell, int depth);
  Mark copied_mark(Making& making, const Index& cell, const std::optional<Origin>& origin, int depth);
  Mark embedded_mark(Making& making, const Index& cell, int depth);
  Mark recurrent_mark(Making& making, const Index& cell, int depth);
  Mark calculated_mark(const Making& making, const flow::Regions& sources, int depth);

  const Trace& trace_;
  std::vector<StepAxes> axes_;
  std::map<flow::Contents, Making> makings_;
  std::map<flow::Contents, HandPadded> by_hand_;
  std::set<int64_t> marked_, reordered_;
  int64_t visits_left_ = 400'000;
  bool has_batches_ = false;
};

// Where the real steps of each sequence lie, when the marks show a batch that is padded on one side.
// Zeros count as padding only if there are `least_zeros`, and none lies elsewhere.
std::optional<std::vector<Extent>> real_extents(const Marks& marks, const Sizes& sizes, bool batch_first,
                                                int64_t least_zeros = 2);

// The axis on which each position holds a sequence of its own, if the tensor has several. A staircase of zeros reads
// as padding along either axis, so it tells only if `trusts_zeros`.
std::optional<int64_t> batch_axis(Lineage& lineage, const Tensor& tensor, bool trusts_zeros = false);

}  // namespace stridescope::advice
