#pragma once

#include <map>

#include "flow/contents.hpp"
#include "trace/diagnosis.hpp"
#include "trace/trace.hpp"

namespace stridescope::advice {

// A batch whose padding no padding function added.
struct HandPadded {
  Layout layout;
  int64_t batch = 0, time = 1;
  std::vector<Extent> extents;
  bool is_certain = true;  // Otherwise the two axes might also be the other way round.
};

// Ids that are written out with a padding id, rows that are padded and stacked or written into a filled tensor, and
// whatever a mask of lengths is laid over.
std::map<flow::Contents, HandPadded> batches_padded_by_hand(const Trace& trace);

}  // namespace stridescope::advice
