#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace stridescope {

// The bytes behind one or more tensors. They are copied on write while a snapshot shares them.
class Storage {
 public:
  // Zero-filled. Throws a Limit error when the memory budget cannot cover it.
  explicit Storage(int64_t byte_count);
  // The same without the zeros, for a caller that is about to write every byte.
  struct Unfilled {};
  Storage(int64_t byte_count, Unfilled /*tag*/);

  // Stays the same for life, and in snapshots.
  int64_t id() const { return id_; }
  // Grows with each call of `mutable_data`.
  int64_t version() const { return version_; }
  int64_t byte_count() const { return byte_count_; }

  const std::byte* data() const { return bytes_.get(); }
  std::byte* mutable_data();
  // Appends zeros, for `resize_`.
  void grow(int64_t byte_count);

  // The same id, version and contents, out of reach of later writes.
  std::shared_ptr<Storage> snapshot() const;

 private:
  int64_t id_ = 0;
  int64_t version_ = 0;
  int64_t byte_count_ = 0;
  std::shared_ptr<std::byte> bytes_;
};

}  // namespace stridescope
