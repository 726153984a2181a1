#include "scene/board.hpp"

#include <cmath>

#include "scene/notation.hpp"
#include "text/message.hpp"
#include "trace/element_finder.hpp"

namespace stridescope::scene {
namespace {

constexpr float panel_gap = 30;
constexpr float row_gap = 16;
constexpr float readable_cells = 0.5F;

// One way to arrange a board, to be tried at several scales.
struct Arrangement {
  float aspect = 1.5;
  bool wraps = false;      // Tensors may continue on further lines.
  bool is_uneven = false;  // Small grids keep readable cells beside large ones.
};

class BoardLayout {
 public:
  BoardLayout(Board& board, Size room) : board_(board), room_(room) {
    for (Panel& panel : board_.panels) {
      const Tensor& tensor = panel.tensor();
      panel.form = panel.kind == PanelKind::Wanted
                       ? board_.panels[0].form
                       : CellForm::of(tensor.numel(), [&](int64_t i) { return brief_value(tensor.at_element(i)); });
      headings_.push_back(panel.heading_width());
      most_cells_ = std::max(most_cells_, as_float(tensor.numel()));
    }
  }

  float most_cells() const { return most_cells_; }

  float best_scale(const Arrangement& way) {
    return largest_scale(room_, [&](float scale) { return place(way, scale); }).value_or(0);
  }

  Size place(const Arrangement& way, float scale) {
    Point pen;
    Size size;
    const auto put = [&](Size item, bool starts_line) {
      if (pen.x > 0 && (starts_line || (way.wraps && pen.x + item.width > room_.width)))
        pen = {0, size.height + row_gap};
      const Point origin = pen;
      pen.x += item.width + panel_gap;
      size = {std::max(size.width, origin.x + item.width), std::max(size.height, origin.y + item.height)};
      return origin;
    };
    for (size_t i = 0; i < board_.panels.size(); ++i) {
      Panel& panel = board_.panels[i];
      const bool is_linked = i > 0 && i == board_.link_before;
      if (is_linked) {
        const Point origin = put(board_.link_size, false);
        board_.link = {origin.x, origin.y, board_.link_size.width, board_.link_size.height};
      }
      panel.arrange(scale_of(panel, way, scale), way.aspect, room_.width, headings_[i]);
      panel.move_to(put({panel.box.width, panel.box.height}, panel.kind == PanelKind::Storage));
      if (is_linked) board_.link_is_wrapped = panel.box.y > board_.link.y;
    }
    if (board_.footer_height > 0) {
      const Size footer = {std::min(room_.width, 720.F), board_.footer_height};
      const Point origin = put(footer, true);
      board_.footer = {origin.x, origin.y, footer.width, footer.height};
    }
    return size;
  }

 private:
  float scale_of(const Panel& panel, const Arrangement& way, float scale) const {
    const float cells = std::max(1.F, as_float(panel.tensor().numel()));
    if (way.is_uneven) scale = std::min(0.9F, scale * std::max(1.F, std::sqrt(most_cells_ / cells / 4)));
    if (panel.kind != PanelKind::Storage) return scale;
    // A strip reads best as one line, so its cells give way a little to stay on one.
    const float one_line = room_.width / (cells * (panel.form.size_at(1).width + 6));
    if (one_line >= readable_cells) return std::min(scale, one_line);
    return way.is_uneven && scale < readable_cells ? scale * 0.6F : scale * 0.85F;
  }

  Board& board_;
  Size room_;
  std::vector<float> headings_;
  float most_cells_ = 1;
};

std::string index_text(const Panel& panel, int64_t element) {
  const Index index = panel.tensor().layout().index_of(element);
  return name_of(panel.operand) + (index.empty() ? "" : list_text(index));
}

std::string address_arithmetic(const Panel& panel, int64_t element) {
  const Layout& layout = panel.tensor().layout();
  const Index index = layout.index_of(element);
  std::string sum = fmt::to_string(layout.offset);
  for (size_t dim = 0; dim < index.size(); ++dim) {
    const int64_t stride = layout.strides[dim];
    sum += fmt::format(" {} {}×{}", stride < 0 ? "−" : "+", index[dim], std::abs(stride));
  }
  return fmt::format("{} → {} = {}", index_text(panel, element), sum, layout.address_of(index));
}

}  // namespace

size_t Board::add(Panel panel) {
  panel.id = static_cast<int>(panels.size());
  panels.push_back(std::move(panel));
  return panels.size() - 1;
}

void Board::add_op_arrow(const std::string& op) {
  link_before = panels.size();
  link_size = {std::max(56.F, text::width_of(short_name(op), fonts::fact)), 124};
}

Board Board::laid_out(Canvas& canvas) const {
  Board placed = *this;
  BoardLayout layout(placed, canvas.room());
  const bool has_blocks =
      std::any_of(panels.begin(), panels.end(), [](const Panel& p) { return p.tensor().rank() > 2; });

  // Later arrangements are less plain, so each has to be clearly better.
  Arrangement best;
  float best_merit = 0;
  float best_scale = 0;
  for (const bool wraps : {false, true}) {
    for (const float aspect : {1.5F, 0.7F, 4.F}) {
      if (aspect != 1.5F && !has_blocks) continue;
      Arrangement way = {aspect, wraps};
      float scale = layout.best_scale(way);
      if (scale < readable_cells * 0.8F) {
        way.is_uneven = true;
        scale = layout.best_scale(way);
      }
      const float merit = scale * (wraps ? 0.75F : 1);
      if (merit > best_merit * 1.05F) std::tie(best, best_merit, best_scale) = std::tuple(way, merit, scale);
    }
  }
  if (canvas.widen_room_for(best_scale, layout.most_cells())) return laid_out(canvas);
  canvas.set_sheet(layout.place(best, std::max(best_scale, 1e-9F)));
  return placed;
}

void draw_op_arrow(Canvas& canvas, const Board& board, const std::string& op, Color color) {
  const Box& box = board.link;
  const Point middle = {box.center().x, box.bottom() - 14};
  canvas.label(middle - Point{0, 16}, Align::Center, short_name(op), fonts::fact, color);
  if (board.link_is_wrapped) {
    canvas.arrow({middle - Point{0, 4}, middle + Point{0, 22}}, color, 1.6F);
  } else {
    canvas.arrow({middle - Point{26, 0}, middle + Point{26, 0}}, color, 1.6F);
  }
}

StorageBands::StorageBands(const Step& step, const Tensor& tensor) {
  const int64_t count = tensor.storage_numel();
  const auto hues = std::ssize(Theme{}.tints);
  std::vector<Operand> candidates = aliases_of(step, tensor);
  for (const auto* operands : {&step.inputs, &step.outputs})
    candidates.insert(candidates.end(), operands->begin(), operands->end());

  for (const Operand& candidate : candidates) {
    if (!candidate.tensor.shares_storage_with(tensor)) continue;
    Strides steps;
    for (int64_t dim = 0; dim < candidate.tensor.rank(); ++dim) {
      const int64_t stride = std::abs(candidate.tensor.strides()[dim]);
      if (candidate.tensor.sizes()[dim] > 1 && stride > 0) steps.push_back(stride);
    }
    std::sort(steps.begin(), steps.end());
    if (steps.size() < 2 || steps.back() == 1) continue;
    // Rows, or else the smallest blocks that each get a hue of their own.
    const auto fine =
        std::find_if(steps.begin() + 1, steps.end(), [&](int64_t s) { return s > 1 && count <= s * hues; });
    width_ = fine == steps.end() ? steps.back() : *fine;
    if (const int64_t bands = count / width_; bands > 3 * hues) width_ *= (bands - 1) / hues + 1;
    return;
  }
  width_ = count <= 4 ? 1 : (count + 3) / 4;
}

std::vector<Operand> aliases_of(const Step& step, const Tensor& tensor) {
  std::vector<Operand> aliases;
  if (!step.live) return aliases;
  std::copy_if(step.live->begin(), step.live->end(), std::back_inserter(aliases), [&](const Operand& variable) {
    return variable.tensor.shares_storage_with(tensor) && variable.tensor.dtype() == tensor.dtype();
  });
  return aliases;
}

Panel storage_panel(const Step& step, const Tensor& tensor, std::string title) {
  std::vector<std::string> names;
  for (const Operand& alias : aliases_of(step, tensor)) names.push_back(name_of(alias));
  std::string users = bytes_text(tensor.storage().byte_count());
  if (names.size() > 1) users = text::say("shared by {}", series_text(names));
  Panel strip = Panel::of_storage(tensor, std::move(title), users);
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
  const std::string held = text::say("storage[{}] holds {}", address, full_value(panel.tensor().at_address(address)));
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

void BoardStoryboard::draw_banded(Canvas& canvas, const Panel& panel, const StorageBands& bands) {
  for (const Tile& tile : panel.grid.tiles(canvas.window())) {
    draw_cell(canvas, panel.look_of(canvas, tile, bands.tint(canvas.theme(), panel.address_of(tile.element))));
  }
}

}  // namespace stridescope::scene
