#include "python/model/heap.hpp"

#include "python/model/state.hpp"

namespace stridescope::python {
namespace {
constexpr int64_t typical_object_bytes = 128;
}

void Heap::add(Object& object) {
  object.serial_ = ++serial_;
  object.next_ = std::exchange(newest_, &object);
  if (object.next_) object.next_->previous_ = &object;
  count(typical_object_bytes);
}

void Heap::remove(Object& object) {
  (object.previous_ ? object.previous_->next_ : newest_) = object.next_;
  if (object.next_) object.next_->previous_ = object.previous_;
}

// A long chain of containers would overflow the stack if each freed the next.
void Heap::destroy(Object* object) {
  constexpr int deepest = 50;
  if (destroy_depth_ >= deepest) return postponed_.push_back(object);
  ++destroy_depth_;
  delete object;
  while (destroy_depth_ == 1 && !postponed_.empty()) {
    const Object* waiting = postponed_.back();
    postponed_.pop_back();
    delete waiting;
  }
  --destroy_depth_;
}

void Heap::close() {
  while (newest_) delete newest_;  // NOLINT(clang-analyzer-cplusplus.NewDelete): the destructor unlinks it.
}

void Heap::adopt_attributes(Object& object, Dict& dict) {
  dict.retain();
  if (Dict* old = std::exchange(object.attributes_, &dict)) Object::release(old);
}

bool Heap::would_exceed(int64_t limit, int64_t extra_bytes) {
  if (weighed_bytes_ + unweighed_bytes_ + extra_bytes <= limit) return false;
  if (unweighed_bytes_ + extra_bytes < limit / 8) return false;  // Weighing takes time; a little overshoot is cheaper.
  weighed_bytes_ = unweighed_bytes_ = 0;
  for (const Object* object = newest_; object; object = object->next_) {
    weighed_bytes_ += typical_object_bytes + object->footprint();
  }
  return weighed_bytes_ + extra_bytes > limit;
}

void heap::destroy(Object* object) noexcept { state().heap.destroy(object); }

Object::Object(Type* type, Kind kind) : kind_(kind), type_(type) { state().heap.add(*this); }

Object::~Object() {
  state().heap.remove(*this);
  if (attributes_ && !heap::closing) release(attributes_);
}

Dict& Object::attributes() {
  if (!attributes_) {
    attributes_ = new Dict();
    attributes_->retain();
  }
  return *attributes_;
}

}  // namespace stridescope::python
