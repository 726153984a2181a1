#pragma once

#include "python/value.hpp"

namespace stridescope::python {

// Knows every live object of a run, so that it can weigh them and, at the end, free them despite cycles.
class Heap {
 public:
  void add(Object& object);
  void remove(Object& object);
  void destroy(Object* object);
  void close();
  // Makes `dict` itself the object's `__dict__`.
  static void adopt_attributes(Object& object, Dict& dict);

  // Notes an allocation. Frees are not noted: the heap is weighed again when the estimate gets too high.
  void count(int64_t bytes) { unweighed_bytes_ += bytes; }
  bool would_exceed(int64_t limit, int64_t extra_bytes);

 private:
  Object* newest_ = nullptr;
  uint32_t serial_ = 0;
  int destroy_depth_ = 0;
  std::vector<Object*> postponed_;
  int64_t weighed_bytes_ = 0;
  int64_t unweighed_bytes_ = 0;
};

}  // namespace stridescope::python
