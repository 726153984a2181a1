#include "trace/provenance.hpp"

#include "trace/element_finder.hpp"

namespace stridescope {
namespace {

std::optional<Origin> origin_in(const Piece& piece, int64_t element) {
  const auto found = ElementFinder(piece.to).at(element);
  return found ? std::optional(Origin{piece.input, piece.from.address_of_element(*found)}) : std::nullopt;
}

// The pieces of cat and stack follow one another along an axis, and start again with each step of the axis before it.
// Bisection then finds the right one among thousands. For other pieces it may miss.
std::optional<Origin> origin_by_bisection(const std::vector<Piece>& pieces, int64_t element) {
  const auto origin_at = [&](int64_t phase) {
    size_t low = 0;
    for (size_t high = pieces.size(); high - low > 1;) {
      const size_t middle = (low + high) / 2;
      (pieces[middle].to.offset <= phase ? low : high) = middle;
    }
    return origin_in(pieces[low], element);
  };
  for (const int64_t stride : pieces[0].to.strides) {
    if (const auto origin = stride > pieces.back().to.offset ? origin_at(element % stride) : std::nullopt)
      return origin;
  }
  return origin_at(element);
}

}  // namespace

Provenance Provenance::same_order(int64_t numel) {
  const Layout run = Layout::contiguous({numel});
  return {.pieces = {{.input = 0, .from = run, .to = run}}};
}

bool Provenance::keeps_order() const {
  if (pieces.size() != 1) return false;
  const Piece& piece = pieces[0];
  return piece.input == 0 && piece.from == piece.to && piece.to.offset == 0 && piece.to.is_contiguous();
}

std::optional<Origin> Provenance::origin_of(int64_t element) const {
  if (index_list) {
    int64_t number = std::get<int64_t>(index_list->at_element(element));
    for (size_t input = 0; number >= 0 && input < input_counts.size(); number -= input_counts[input++]) {
      if (number < input_counts[input]) return Origin{input, number};
    }
    return std::nullopt;
  }
  if (keeps_order()) {
    return element < pieces[0].to.numel() ? std::optional(Origin{0, element}) : std::nullopt;
  }
  constexpr size_t most_scanned = 4;
  if (const auto origin = pieces.size() > most_scanned ? origin_by_bisection(pieces, element) : std::nullopt)
    return origin;
  for (const Piece& piece : pieces) {
    if (const auto origin = origin_in(piece, element)) return origin;
  }
  return std::nullopt;
}

}  // namespace stridescope
