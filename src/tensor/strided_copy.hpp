#pragma once

#include <vector>

#include "tensor/tensor.hpp"
#include "tensor/walk.hpp"

namespace stridescope {

// The one copy kernel. It is planned once for a pair of blocks of equal sizes, and can then be run on that pair or on
// others like it elsewhere in the same two storages. The caller charges the budget.
class StridedCopy {
 public:
  StridedCopy(const Tensor& destination, const Tensor& source);

  // Copies between the blocks that start at these addresses.
  void run(int64_t to, int64_t from) const { run_loop(loops_.size() - 1, to, from); }

 private:
  void run_loop(size_t level, int64_t to, int64_t from) const;
  void copy_tiles(int64_t to, int64_t from) const;
  void copy_line(Run to, Run from) const;

  std::byte* destination_;
  const std::byte* source_;
  DType destination_dtype_;
  DType source_dtype_;
  int64_t width_;
  std::vector<Loop> loops_;
  // Writing is sequential along loop 0, and reading along loop 1: a transpose.
  bool tiled_ = false;
};

}  // namespace stridescope
