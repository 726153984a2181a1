#include "scene/drawing/notation.hpp"
#include "scene/figures/board.hpp"
#include "scene/mistakes/mistakes.hpp"
#include "text/message.hpp"
#include "text/wording.hpp"

namespace stridescope::scene {
namespace {

class ShapeTableFigure {
 public:
  // Words are shortened to fit `width`: first the names of the tensors, and then those of the axes.
  ShapeTableFigure(const ShapeTable& table, float width) : table_(table), top_(table.headings.empty() ? 4 : 22) {
    float least_pitch = 0;
    for (const ShapeRow& row : table.rows) {
      names_width_ = std::max(names_width_, text::width_of(text::shown(row.name), fonts::strong) + 14);
      columns_ = std::max(columns_, row.first_column + count_of(row));
      for (const std::string& name : row.axes) {
        widen_for(std::min(text::width_of(name, fonts::tick), 150.F));
        if (!name.empty()) row_pitch_ = box_height + gap + name_height;
      }
      for (const int64_t size : row.sizes)
        least_pitch = std::max(least_pitch, text::width_of(fmt::to_string(size), fonts::title) + gap + 4);
    }
    for (const Message& heading : table.headings) widen_for(text::width_of(text::shown(heading), fonts::tick));
    pitch_ = std::max(pitch_, least_pitch + 10);
    const float columns = as_float(std::max<int64_t>(columns_, 1));
    names_width_ = std::min(names_width_, std::max(70.F, width - columns * pitch_));
    pitch_ = std::min(pitch_, std::max(least_pitch, (width - names_width_) / columns));
  }

  Size size() const {
    return {names_width_ + as_float(columns_) * pitch_, top_ + as_float(std::ssize(table_.rows)) * row_pitch_};
  }

  void draw(Canvas& canvas, Point origin, float alarm) const {
    const Theme& theme = canvas.theme();
    const auto box_of = [&](size_t row, int64_t column) {
      return Box{names_width_ + as_float(column) * pitch_, top_ + static_cast<float>(row) * row_pitch_, pitch_ - gap,
                 box_height}
          .moved(origin);
    };
    for (int64_t column = 0; column < std::min<int64_t>(columns_, std::ssize(table_.headings)); ++column) {
      if (table_.headings[column].empty()) continue;
      canvas.label({box_of(0, column).center().x, origin.y + 9}, Align::Center,
                   shortened(text::shown(table_.headings[column])), fonts::tick, theme.muted);
    }
    for (size_t line = 0; line < table_.rows.size(); ++line) {
      const ShapeRow& row = table_.rows[line];
      canvas.label({origin.x, box_of(line, 0).center().y}, Align::Left,
                   text::elided(text::shown(row.name), fonts::strong, names_width_ - 6), fonts::strong, theme.ink);
      for (int64_t axis = 0; axis < count_of(row); ++axis) {
        const bool exists = axis < std::ssize(row.sizes);
        const float fault = std::count(row.marked.begin(), row.marked.end(), axis) > 0 ? alarm : 0;
        const Box box = box_of(line, row.first_column + axis);
        canvas.plate({.box = box,
                      .radius = 7,
                      .fill = mix(theme.panel, theme.danger_wash, fault),
                      .edge = mix(theme.outline, theme.danger, fault),
                      .edge_width = 1.2F + fault,
                      .dashed = !exists});
        canvas.label(box.center(), Align::Center, exists ? fmt::to_string(row.sizes[axis]) : "?", fonts::title,
                     mix(theme.ink, theme.danger, fault));
        if (axis >= std::ssize(row.axes) || row.axes[axis].empty()) continue;
        canvas.label({box.center().x, box.bottom() + name_height / 2 + 1}, Align::Center, shortened(row.axes[axis]),
                     fonts::tick, mix(theme.muted, theme.danger, fault));
      }
    }
  }

 private:
  static constexpr float box_height = 30;
  static constexpr float name_height = 16;
  static constexpr float gap = 6;

  // With the axis that is missing.
  static int64_t count_of(const ShapeRow& row) {
    const int64_t rank = std::ssize(row.sizes);
    return rank + static_cast<int64_t>(std::count(row.marked.begin(), row.marked.end(), rank) > 0);
  }

  std::string shortened(const std::string& words) const { return text::elided(words, fonts::tick, pitch_ - 4); }

  void widen_for(float width) { pitch_ = std::max(pitch_, width + gap + 4); }

  const ShapeTable& table_;
  float top_;
  float names_width_ = 0;
  float pitch_ = 50;
  float row_pitch_ = box_height + gap;
  int64_t columns_ = 0;
};

// The inputs of a failed call, between the shapes that clash and PyTorch's message.
class InputsStoryboard : public BoardStoryboard {
 public:
  InputsStoryboard(const Step& told, const Failing& failing, const ShapeTable* table)
      : BoardStoryboard(told), failing_(failing), table_(table) {
    constexpr size_t most_panels = 4;
    for (const Operand& input : step.inputs) {
      if (board.panels.size() == most_panels || (table && !is_in_table(input)) || is_repeated(input)) continue;
      board.add(Panel::of_tensor(input, {std::string(dtype_name(input.tensor.dtype()))}));
    }
  }

  std::vector<Beat> beats() const override {
    using text::say;
    if (step.diagnosis && !step.diagnosis->sentence.empty()) return {beat_of(*step.diagnosis)};
    std::vector<std::string> inputs;
    inputs.reserve(step.inputs.size());
    for (const Operand& input : step.inputs) {
      if (!is_repeated(input))
        inputs.push_back(say("{} of shape {}", name_of(input), tuple_text(input.tensor.sizes())));
    }
    const std::string op = op_words(step.op);
    const std::string caption = inputs.empty() ? say("{} raises {}.", op, failing_.type)
                                               : say("{} raises {} for {}.", op, failing_.type, series_text(inputs));
    return {{say("error"), caption,
             failing_.caught ? say("The program goes on after it.") : say("The program stops here."), 2.5F}};
  }

  void draw(Canvas& canvas, Moment moment) const override {
    std::optional<ShapeTableFigure> figure;
    Board headed = board;
    if (table_) headed.header_size = figure.emplace(*table_, canvas.room().width).size();
    const Board placed = laid_out_over_message(canvas, headed, step);
    if (figure) figure->draw(canvas, placed.header.origin(), between(moment.through(0), 0.15F, 0.4F));
    for (const Panel& panel : placed.panels) {
      draw_panel_frame(canvas, panel);
      draw_banded(canvas, panel, StorageBands(step, panel.tensor()));
    }
  }

 private:
  // As in attention(x, x, x).
  bool is_repeated(const Operand& input) const {
    return std::any_of(step.inputs.data(), &input, [&](const Operand& earlier) {
      return earlier.name == input.name && earlier.tensor.shares_storage_with(input.tensor) &&
             earlier.tensor.layout() == input.tensor.layout();
    });
  }

  bool is_in_table(const Operand& input) const {
    return std::any_of(table_->rows.begin(), table_->rows.end(),
                       [&](const ShapeRow& row) { return text::shown(row.name) == name_of(input); });
  }

  const Failing& failing_;
  const ShapeTable* table_;
};

}  // namespace

std::unique_ptr<Storyboard> inputs_storyboard(const Step& step, const Failing& failing, const ShapeTable* table) {
  return std::make_unique<InputsStoryboard>(step, failing, table);
}

}  // namespace stridescope::scene
