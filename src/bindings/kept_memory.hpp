#pragma once

#include <array>
#include <unordered_map>

#include "message/message.hpp"
#include "tensor/tensor.hpp"

namespace stridescope::bindings {

inline constexpr WhyUnknown no_room_in_trace{phrase("the steps before have used up the memory for keeping values")};

// What a trace keeps alive: the storages that the program may drop, and the old contents of those that it writes to.
// Each kind has a cap of its own, and a storage is refused only once its kind is full. So a tensor of any size is kept,
// and so are all views of it, which cost nothing.
class KeptMemory {
 public:
  bool has_room_for(const Storage& storage) const;
  // Where the cap on large or overwritten contents is reached, the same tensor without its values.
  Tensor fitted(const Tensor& snapshot) const;
  // What is only listed leaves half of each cap to what steps work on.
  bool has_room_for_listed(const Storage& storage) const;
  void keep(const Storage& storage);

  // The trace's own description of tensors, which counts with the small storages.
  bool has_room_for_descriptions() const { return has_room_in(Kind::Small); }
  void keep_description(const Layout& layout);

 private:
  enum class Kind : uint8_t { Small, Large, Rewritten, AlreadyKept };

  Kind kind_of(const Storage& storage) const;
  bool has_room_in(Kind kind) const;

  std::unordered_map<int64_t, int64_t> versions_;  // The latest that is kept of each storage.
  std::array<int64_t, 3> bytes_ = {};              // By kind.
};

}  // namespace stridescope::bindings
