#include "tensor/strided_copy.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace stridescope {
namespace {

// A tile of both storages fits the first-level cache.
constexpr int64_t tile_side = 32;

template <int64_t width>
void copy_words(std::byte* destination, Run to, const std::byte* source, Run from) {
  for (int64_t i = 0; i < to.count; ++i) {
    std::memmove(destination + (to.address + i * to.step) * width, source + (from.address + i * from.step) * width,
                 width);
  }
}

template <typename Number>
void copy_converting(std::byte* destination, DType to_dtype, Run to, const std::byte* source, DType from_dtype,
                     Run from) {
  std::array<Number, buffer_length> buffer;  // NOLINT(*-member-init): filled before it is read.
  for (int64_t done = 0; done < to.count; done += buffer_length) {
    const int64_t count = std::min(buffer_length, to.count - done);
    load_run(source, from_dtype, {from.address + done * from.step, from.step, count}, buffer.data());
    store_run(destination, to_dtype, {to.address + done * to.step, to.step, count}, buffer.data());
  }
}

}  // namespace

StridedCopy::StridedCopy(const Tensor& destination, const Tensor& source)
    : destination_(destination.storage().mutable_data()),
      source_(source.storage().data()),
      destination_dtype_(destination.dtype()),
      source_dtype_(source.dtype()),
      width_(item_size(destination.dtype())),
      loops_(merged_loops({&destination.layout(), &source.layout()}, WalkOrder::Memory)) {
  // Within one storage the order of work can show, and must stay PyTorch's.
  if (destination_ == source_ || loops_[0].steps[1] == 0 || loops_[0].steps[1] == 1) return;
  const auto sequential =
      std::find_if(loops_.begin(), loops_.end(), [](const Loop& loop) { return loop.steps[1] == 1; });
  if (sequential == loops_.end()) return;
  std::rotate(loops_.begin() + 1, sequential, sequential + 1);
  tiled_ = true;
}

void StridedCopy::run_loop(size_t level, int64_t to, int64_t from) const {
  const Loop& loop = loops_[level];
  if (level == 0) return copy_line({to, loop.steps[0], loop.size}, {from, loop.steps[1], loop.size});
  if (level == 1 && tiled_) return copy_tiles(to, from);
  for (int64_t i = 0; i < loop.size; ++i) run_loop(level - 1, to + i * loop.steps[0], from + i * loop.steps[1]);
}

void StridedCopy::copy_tiles(int64_t to, int64_t from) const {
  const Loop& inner = loops_[0];
  const Loop& outer = loops_[1];
  for (int64_t first_row = 0; first_row < outer.size; first_row += tile_side) {
    const int64_t last_row = std::min(first_row + tile_side, outer.size);
    for (int64_t column = 0; column < inner.size; column += tile_side) {
      const int64_t count = std::min(tile_side, inner.size - column);
      for (int64_t row = first_row; row < last_row; ++row) {
        copy_line({to + row * outer.steps[0] + column * inner.steps[0], inner.steps[0], count},
                  {from + row * outer.steps[1] + column * inner.steps[1], inner.steps[1], count});
      }
    }
  }
}

void StridedCopy::copy_line(Run to, Run from) const {
  if (destination_dtype_ != source_dtype_) {
    const auto convert = is_floating(source_dtype_) ? copy_converting<double> : copy_converting<int64_t>;
    return convert(destination_, destination_dtype_, to, source_, source_dtype_, from);
  }
  if (to.step == 1 && from.step == 1) {
    std::memmove(destination_ + to.address * width_, source_ + from.address * width_,
                 static_cast<size_t>(to.count * width_));
    return;
  }
  switch (width_) {
    case 1:
      return copy_words<1>(destination_, to, source_, from);
    case 2:
      return copy_words<2>(destination_, to, source_, from);
    case 4:
      return copy_words<4>(destination_, to, source_, from);
    default:
      return copy_words<8>(destination_, to, source_, from);
  }
}

}  // namespace stridescope
