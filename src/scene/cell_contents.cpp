#include "scene/cell_contents.hpp"

#include "scene/notation.hpp"

namespace stridescope::scene {
namespace {

Layout trailing_layout(const Layout& layout, const Index& lead) {
  Layout part = {.sizes = {layout.sizes.begin() + std::ssize(lead), layout.sizes.end()},
                 .strides = {layout.strides.begin() + std::ssize(lead), layout.strides.end()},
                 .offset = layout.offset};
  for (size_t dim = 0; dim < lead.size(); ++dim) part.offset += lead[dim] * layout.strides[dim];
  return part;
}

}  // namespace

CellContents::CellContents(const Tensor& tensor, const Index& lead)
    : part_(tensor.with_layout(trailing_layout(tensor.layout(), lead))) {}

std::string CellContents::brief() const {
  constexpr int64_t most_lines = 3;
  const int64_t shown = part_.numel() > most_lines ? most_lines - 1 : part_.numel();
  std::string lines;
  for (int64_t i = 0; i < shown; ++i) lines += (i > 0 ? "\n" : "") + brief_value(part_.at_element(i));
  return shown < part_.numel() ? lines + "\n…" : lines;
}

std::string CellContents::terse() const { return part_.numel() > 0 ? terse_value(part_.at_element(0)) : ""; }

std::string CellContents::full() const {
  constexpr int64_t most_values = 6;
  if (part_.rank() == 0) return full_value(part_.at_element(0));
  std::string values;
  for (int64_t i = 0; i < std::min(part_.numel(), most_values); ++i)
    values += (i > 0 ? ", " : "") + full_value(part_.at_element(i));
  return "[" + values + (part_.numel() > most_values ? ", …]" : "]");
}

}  // namespace stridescope::scene
