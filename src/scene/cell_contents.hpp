#pragma once

#include <string>

#include "tensor/tensor.hpp"

namespace stridescope::scene {

// What one cell of a batch or of packed data holds: a number, or the features of one time step.
class CellContents {
 public:
  // The part of `tensor` whose index starts with `lead`.
  CellContents(const Tensor& tensor, const Index& lead);

  bool is_vector() const { return part_.numel() > 1; }
  // One feature a line, and only the first ones of a long vector.
  std::string brief() const;
  // The first feature alone.
  std::string terse() const;
  std::string full() const;

 private:
  Tensor part_;
};

}  // namespace stridescope::scene
