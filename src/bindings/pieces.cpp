// The plans of ops that move whole blocks.
#include <algorithm>

#include "bindings/plans.hpp"

namespace stridescope::bindings {
namespace {

Layout narrowed_block(Layout layout, int64_t dim, int64_t start, int64_t length) {
  layout.offset += start * layout.strides[dim];
  layout.sizes[dim] = length;
  return layout;
}

Piece whole_input(const Tensor& input, const Tensor& output) {
  return {0, Layout::contiguous(input.sizes()), Layout::contiguous(output.sizes())};
}

Action copying_of(std::vector<Piece> pieces) {
  std::erase_if(pieces, [](const Piece& piece) { return piece.to.numel() == 0; });
  return Copying{{.pieces = std::move(pieces)}};
}

}  // namespace

Action cat_pieces(const Call& call, const Tensors& outputs) {
  const Layout result = Layout::contiguous(outputs[0].sizes());
  if (result.numel() == 0) return Copying{};
  const int64_t dim = wrap_dim(call.dim(), result.rank());
  const Tensors inputs = call.tensors("tensors");
  std::vector<Piece> pieces;
  int64_t start = 0;
  for (size_t input = 0; input < inputs.size(); ++input) {
    if (inputs[input].numel() == 0) continue;  // It may even have another rank.
    const Sizes& sizes = inputs[input].sizes();
    pieces.push_back({input, Layout::contiguous(sizes), narrowed_block(result, dim, start, sizes[dim])});
    start += sizes[dim];
  }
  return copying_of(std::move(pieces));
}

Action stack_pieces(const Call& call, const Tensors& outputs) {
  const Layout result = Layout::contiguous(outputs[0].sizes());
  const int64_t dim = wrap_dim(call.dim(), result.rank());
  std::vector<Piece> pieces;
  for (int64_t input = 0; input < result.sizes[dim]; ++input) {
    const Layout place = narrowed_block(result, dim, input, 1);
    pieces.push_back({static_cast<size_t>(input), Layout::contiguous(place.sizes), place});
  }
  return copying_of(std::move(pieces));
}

Action flip_pieces(const Call& call, const Tensors& outputs) {
  Piece piece = whole_input(call.input(), outputs[0]);
  if (piece.from.rank() == 0) return copying_of({piece});
  for (const int64_t given : call.ints("dims")) {
    const int64_t dim = wrap_dim(given, piece.from.rank());
    piece.from.offset += (piece.from.sizes[dim] - 1) * piece.from.strides[dim];
    piece.from.strides[dim] *= -1;
  }
  return copying_of({piece});
}

// Each rolled axis cuts every block in two, and the halves change places.
Action roll_pieces(const Call& call, const Tensors& outputs) {
  if (outputs[0].numel() == 0) return Copying{};
  const Sizes given_shifts = call.ints("shifts");
  const Dims dims = call.ints("dims");
  const Layout whole = Layout::contiguous(dims.empty() ? Sizes{outputs[0].numel()} : outputs[0].sizes());
  Sizes shifts(whole.sizes.size());
  for (size_t at = 0; at < given_shifts.size(); ++at) {
    const int64_t dim = dims.empty() ? 0 : wrap_dim(dims[at], whole.rank());
    const int64_t size = whole.sizes.at(dim);
    shifts[dim] = (shifts[dim] + given_shifts[at] % size + size) % size;
  }
  std::vector<Piece> pieces = {{0, whole, whole}};
  for (int64_t dim = 0; dim < whole.rank(); ++dim) {
    const int64_t shift = shifts[dim];
    const int64_t rest = whole.sizes[dim] - shift;
    if (shift == 0) continue;
    std::vector<Piece> halves;
    for (const Piece& piece : pieces) {
      halves.push_back({0, narrowed_block(piece.from, dim, 0, rest), narrowed_block(piece.to, dim, shift, rest)});
      halves.push_back({0, narrowed_block(piece.from, dim, rest, shift), narrowed_block(piece.to, dim, 0, shift)});
    }
    pieces = std::move(halves);
  }
  return copying_of(std::move(pieces));
}

// Each axis of the result is two: which copy, read with stride 0, and the place within it.
Action repeat_pieces(const Call& call, const Tensors& outputs) {
  const Sizes& result = outputs[0].sizes();
  if (outputs[0].numel() == 0) return Copying{};
  Sizes sizes = call.input().sizes();
  sizes.insert(sizes.begin(), result.size() - sizes.size(), 1);
  const Layout input = Layout::contiguous(sizes);
  Layout from;
  for (size_t dim = 0; dim < result.size(); ++dim) {
    from.sizes.insert(from.sizes.end(), {result[dim] / sizes[dim], sizes[dim]});
    from.strides.insert(from.strides.end(), {0, input.strides[dim]});
  }
  return copying_of({{0, from, Layout::contiguous(from.sizes)}});
}

Action pad_pieces(const Call& call, const Tensors& outputs) {
  if (call.has("mode") && call.text("mode") != "constant") return by_numbering(call, outputs);
  const Sizes amounts = call.ints("pad");
  Piece piece = whole_input(call.input(), outputs[0]);
  for (size_t pair = 0; 2 * pair < amounts.size(); ++pair) {
    const int64_t dim = piece.from.rank() - 1 - static_cast<int64_t>(pair);
    const int64_t cut_before = std::max<int64_t>(-amounts[2 * pair], 0);
    const int64_t cut_after = std::max<int64_t>(-amounts[2 * pair + 1], 0);
    const int64_t length = std::max<int64_t>(piece.from.sizes[dim] - cut_before - cut_after, 0);
    piece.from = narrowed_block(piece.from, dim, cut_before, length);
    piece.to = narrowed_block(piece.to, dim, std::max<int64_t>(amounts[2 * pair], 0), length);
  }
  return copying_of({piece});
}

}  // namespace stridescope::bindings
