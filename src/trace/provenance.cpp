#include "trace/provenance.hpp"

#include "trace/element_finder.hpp"

namespace stridescope {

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
  for (const Piece& piece : pieces) {
    if (const auto found = ElementFinder(piece.to).at(element)) {
      return Origin{piece.input, piece.from.address_of_element(*found)};
    }
  }
  return std::nullopt;
}

}  // namespace stridescope
