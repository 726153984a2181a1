#include "scene/figures/board.hpp"

#include "scene/drawing/notation.hpp"
#include "scene/zoom/patches.hpp"
#include "text/message.hpp"
#include "trace/element_finder.hpp"
#include "trace/words.hpp"

namespace stridescope::scene {
namespace {

std::string index_text(const Panel& panel, int64_t element) {
  const Index index = panel.tensor().layout().index_of(element);
  return name_of(panel.operand) + (index.empty() ? "" : short_list(index));
}

std::string address_arithmetic(const Panel& panel, int64_t element) {
  const Layout& layout = panel.tensor().layout();
  const Index index = layout.index_of(element);
  std::string sum = fmt::to_string(layout.offset);
  for (size_t dim = 0; dim < index.size(); ++dim) {
    const int64_t stride = layout.strides[dim];
    sum += fmt::format(" {} {}×{}", stride < 0 ? "−" : "+", index[dim], std::abs(stride));
  }
  return text::say("{} lies at address {} = {}", index_text(panel, element), sum, layout.address_of(index));
}

}  // namespace

size_t Board::add(Panel panel) {
  panel.id = static_cast<int>(panels.size());
  panels.push_back(std::move(panel));
  return panels.size() - 1;
}

void Board::add_op_arrow(const std::string& op) {
  link_before = panels.size();
  link_size = {std::max(56.F, text::width_of(op_words(op), fonts::fact)), 124};
}

void draw_op_arrow(Canvas& canvas, const Board& board, const std::string& op, Color color) {
  if (board.link_before == 0) return;
  const Box& box = board.link;
  const bool is_full = board.brevity == Brevity::Full;
  const Box before = board.panels[board.link_before - 1].grid.bounds();
  const Box next = board.panels[board.link_before].grid.bounds();
  const float level = board.link_is_wrapped
                          ? std::max(box.bottom(), before.bottom()) - 14
                          : std::max(next.y + 10, std::min({before.center().y, next.center().y, next.y + 130}));
  const Point middle = {box.center().x, level};
  if (is_full) canvas.label(middle - Point{0, 16}, Align::Center, op_words(op), fonts::fact, color);
  if (board.link_is_wrapped) {
    canvas.arrow({middle - Point{0, 4}, middle + Point{0, is_full ? 22.F : 14.F}}, color, 1.6F);
  } else {
    const Point half = {is_full ? 26 : box.width / 2 + 2, 0};
    canvas.arrow({middle - half, middle + half}, color, 1.6F);
  }
}

float progress_in_order(float progress, const Grid& grid, int64_t element, float spread) {
  constexpr int64_t blocks = 8;
  const int64_t count = grid.shown_count();
  const int64_t order = grid.order_of(element);
  if (count <= most_small_cells) return staggered(progress, order, count, spread);
  return staggered(progress, order / ((count - 1) / blocks + 1), blocks, spread);
}

ElementMap by_address(const Layout& from, const Layout& to) {
  return [from, finder = ElementFinder(to)](int64_t element) { return finder.at(from.address_of_element(element)); };
}

void name_after(CellLook& look, const Panel& namer, std::optional<int64_t> element) {
  if (element && !look.text.empty() && namer.shows_coordinates()) namer.write_text(look, *element);
}

Panel storage_panel(const Step& step, const Tensor& tensor, std::string title) {
  std::vector<std::string> names;
  for (const Operand& alias : aliases_of(step, tensor)) names.push_back(name_of(alias));
  std::string users = is_meta(tensor) ? text::say("no memory") : bytes_text(tensor.storage().byte_count());
  if (names.size() > 1) users = text::say("shared by {}", series_text(names));
  Panel strip = Panel::of_storage(tensor, std::move(title), users);
  strip.operand.words = words_of_storage(step, tensor);
  strip.wrap_unit = StorageBands(step, tensor).width();
  return strip;
}

std::optional<Identity> BoardStoryboard::identity_of(Key key) const {
  if (key.panel < 0 || key.panel >= std::ssize(board.panels)) return std::nullopt;
  const Panel& panel = board.panels[key.panel];
  if (panel.kind == PanelKind::Wanted || key.cell < 0 || key.cell >= panel.tensor().numel()) return std::nullopt;
  return Identity{panel.tensor().storage().id(), panel.address_of(key.cell)};
}

std::string BoardStoryboard::explain(Key key) const {
  const Panel& panel = board.panels[key.panel];
  const int64_t address = panel.address_of(key.cell);
  const std::optional<Scalar> value = panel.tensor().known_at_address(address);
  const std::string held =
      value ? text::say("storage[{}] holds {}", address, with_word(full_value(value), word_at(panel.operand, address)))
            : text::say("the value of storage[{}] is not known", address);
  if (panel.kind == PanelKind::Tensor) return address_arithmetic(panel, key.cell) + "\n" + held;

  std::string lines = held;
  for (const Panel& reader : board.panels) {
    if (reader.kind != PanelKind::Tensor || !reader.tensor().shares_storage_with(panel.tensor())) continue;
    if (const auto element = ElementFinder(reader.tensor().layout()).at(address)) {
      lines += "\n" + address_arithmetic(reader, *element);
    }
  }
  return lines;
}

std::string BoardStoryboard::color_axis(const std::string& earlier) const {
  return board.coloring ? board.coloring->axis_after(board.panels, earlier) : earlier;
}

void BoardStoryboard::draw_banded(Canvas& canvas, const Panel& panel, const StorageBands& bands) {
  // The few cells of an excerpt would all have one shade of a ramp, so each row takes a hue.
  const bool has_hued_rows = bands.is_ramp() && !panel.fit.is_whole() && !panel.grid.axes().empty();
  const Shading shading(canvas, panel.grid, [&](int64_t element) {
    if (!has_hued_rows) return bands.tint(canvas.theme(), panel.address_of(element));
    const Grid::Axis& rows = panel.grid.axes()[0];
    return canvas.theme().tint(hue_of(element / rows.step % rows.kept.size(), rows.kept.size()));
  });
  for (const Tile& tile : panel.grid.tiles(canvas.window())) {
    draw_cell(canvas, panel.look_of(canvas, tile, shading.tint(tile)));
  }
}

}  // namespace stridescope::scene
