#pragma once

#include <map>
#include <optional>

#include "trace/diagnosis.hpp"
#include "trace/trace.hpp"

namespace stridescope::advice {

// What is known of an element from the steps that led to it.
struct Mark {
  int32_t sequence = -1;    // Its place in a batch, once a step has treated it as part of one.
  bool is_blank = false;    // It is padding or a plain zero, or was calculated from one.
  bool is_certain = false;  // A padding function said whether it is blank; otherwise only its value did.
  bool is_state = false;    // It came out of a recurrent layer.
  bool is_cut = false;      // Somewhere on its way, only a part of a tensor was taken.
};

// In reading order. Empty when nothing is known.
using Marks = std::vector<Mark>;

// Follows elements back through views, copies and layers that work on each position alone. Its work is capped.
class Lineage {
 public:
  explicit Lineage(const Trace& trace);

  Marks marks_of(const Tensor& tensor) { return marks_at_depth(tensor, 0); }
  // The step that filled the tensor's storage, unless it has been written to since.
  const Step* maker_of(const Tensor& tensor) const;
  // Whether any step pads, unpacks or recurs.
  bool has_batches() const { return has_batches_; }

 private:
  struct Making {
    const Step* step = nullptr;
    size_t output = 0;
  };

  Marks marks_at_depth(const Tensor& tensor, int depth);
  Marks stored_marks(const Tensor& tensor, int depth);
  Marks marks_made_by(const Making& making, int depth);
  Marks copied_marks(const Step& step, const Provenance& provenance, int depth);
  Marks positionwise_marks(const Step& step, int depth);
  Marks recurrent_marks(const Making& making, const Recurring& recurring, int depth);

  std::map<int64_t, Making> makings_;    // By storage.
  std::map<int64_t, Marks> by_address_;  // By storage.
  int64_t elements_left_ = int64_t{1} << 22;
  bool has_batches_ = false;
};

// Where the real steps of each sequence lie, when the marks show a batch that is padded on one side.
// Zeros count as padding only if there are `least_zeros`, and none lies elsewhere.
std::optional<std::vector<Extent>> real_extents(const Marks& marks, const Sizes& sizes, bool batch_first,
                                                int64_t least_zeros = 2);

// The axis on which each position holds a sequence of its own, if the marks know of several.
std::optional<int64_t> batch_axis(const Marks& marks, const Sizes& sizes);

}  // namespace stridescope::advice
