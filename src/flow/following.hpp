#pragma once

#include <map>
#include <span>

#include "flow/contents.hpp"
#include "flow/spreading.hpp"

namespace stridescope::flow {

// One cell through a whole program: all that went into it, and all that it goes into. Operands are linked by storage,
// version and address, so views need no work. Cells are kept in blocks, and the cost follows the number of steps.
class Following {
 public:
  // `pinned` is one cell of an operand, or the features of one time step.
  Following(std::span<const Step> steps, const Tensor& pinned);

  enum class Tie : uint8_t { None, Source, Pinned, Target };

  // The closest tie that any cell of `part` has.
  Tie tie_of(const Tensor& part) const;
  // The cells of `tensor` that lie that way from the pinned one, which is among them. Nothing where the trail is lost:
  // after an index without known values, or among too many scattered cells.
  std::optional<Blocks> cells_of(const Tensor& tensor, Way way) const;

 private:
  struct Marks {
    std::vector<Layout> addresses;
    int64_t item_size = 0;
    bool is_lost = false;
  };

  struct Trail {
    std::map<Contents, Marks> marks;
    int64_t questions = 0;

    const Marks* marks_of(const Tensor& tensor) const;
    std::optional<Blocks> cells_of(const Tensor& tensor) const;
    Marks& marks_for(const Tensor& tensor);
    void mark(const Tensor& tensor, std::optional<Blocks> blocks);
    void carry_over_write(const Tensor& from, const Tensor& to);
    void cross(const Step& step, Way way);
  };

  Trail back_, forward_;
};

}  // namespace stridescope::flow
