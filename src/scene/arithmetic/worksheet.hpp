#pragma once

#include <map>

#include "scene/arithmetic/working.hpp"
#include "scene/figures/tensor_figure.hpp"
#include "scene/storyboard.hpp"

// A calculation as tensors side by side, with one cell of the result worked through.
namespace stridescope::scene {

// One tensor on a worksheet.
struct SheetPart {
  Operand operand;  // One that broadcasts has the result's shape here.
  std::string title;
  Dims drawn;
  std::vector<flow::AxisUse> uses;  // Of the axes of `operand`.
  std::optional<size_t> input;      // Nothing for a result.
  bool is_stretched = false;
  bool skips_hatched = false;  // Its hatched cells are not read.
  Sizes margin;                // By axis, if `operand` is the input with the padding of a window: how much comes first.
  std::optional<Brevity> left_out_from;

  // Its cells have their own hue if `hue_at` gives one. Without either, they are plain.
  std::optional<int64_t> hue;
  std::function<std::optional<int64_t>(const Index&)> hue_at;
  bool is_colored_by_value = false;
  std::function<void(CellLook&, const Index&)> restyle;
  // For a cell of the result, a cell of this part that has to stay in sight.
  std::function<std::optional<Index>(const Index&)> picked_for;
  // By axis: what its positions stand for, in the slice that holds a cell of the result.
  std::map<int64_t, std::function<std::string(const Index&, int64_t)>> words;

  // The cell of `given`, its input, that a cell of a part with a margin shows. Nothing in the padding.
  std::optional<Index> inside_margin(Index cell, const Tensor& given) const;

  // Its cells among the sources of a cell of the result.
  flow::Blocks read_for(const Index& cell, const flow::Regions& sources) const;
};

struct RowRemark {
  std::string words;
  bool is_alarming = false;
};

struct Worksheet {
  std::shared_ptr<const Step> step;  // One of the program's, or a part of one that was made for the picture.
  std::shared_ptr<const flow::Flow> flow;

  std::vector<SheetPart> parts;  // The inputs, then the results.
  size_t result = 0;
  // The first two parts are the factors of a product: one beside the result, and one above it.
  bool is_product = false;
  bool slices_always = false;  // Even where all of its tensors would fit.
  std::string sign, arrow;     // Between the inputs, and before the result.
  Index usual_cell;

  // The axis of a part that the hues follow.
  std::optional<std::pair<size_t, int64_t>> hue_axis;
  std::function<RowRemark(const Index& cell_of_row)> remark;
  std::function<Working(const Index&)> work;

  const SheetPart& result_part() const { return parts[result]; }
};

// For a step that has inputs, and whose tensors all have cells.
Worksheet worksheet_of(std::shared_ptr<const Step> step);

// A tensor that exists only in the picture. `read` gives its elements in reading order; without it they are not known.
Operand pictured_operand(std::string name, const Sizes& sizes, std::function<double(int64_t)> read);
std::shared_ptr<Step> pictured_step(std::string op, std::string rule, std::vector<Operand> inputs, Operand output);

struct SheetBeat {
  enum class Phase : uint8_t {
    Stretch,  // The inputs that broadcast grow to the result's shape.
    One,      // One cell is worked out.
    Rest,     // Then the others.
    Both,
    Still,
  };

  Beat beat;
  size_t sheet = 0;
  Phase phase = Phase::Both;
};

// The sheets are made when they are first needed, since captions are asked for far more often than pictures. The beats
// of `after`, if there is one, follow.
std::unique_ptr<Storyboard> sheet_storyboard(std::vector<SheetBeat> beats, std::function<std::vector<Worksheet>()> make,
                                             std::unique_ptr<Storyboard> after = nullptr);

// The cell that is worked out until the reader picks another.
Index usual_cell_of(const Step& step, const flow::Flow& flow);
// What a step of any kind of flow does, on the sheet that `worksheet_of` gives.
std::vector<SheetBeat> beats_by_flow(const Step& step, const flow::Flow& flow);

// The input that the others serve: the largest that holds data.
size_t main_input(const Step& step, const flow::Flow& flow);
// Its axes of more than one position that are used in one of these ways.
Dims axes_used(const Step& step, const flow::Flow& flow, size_t input, std::initializer_list<flow::AxisUse::How> ways);
bool is_stretched(const Step& step, const flow::Flow& flow, size_t input);

// Which inputs of a product are its factors, and which of their axes give the result's rows and columns.
struct Factors {
  std::array<size_t, 2> inputs{};
  std::array<int64_t, 2> free_axes{}, summed_axes{};
};
std::optional<Factors> factors_of(const Step& step, const flow::Flow& flow);

}  // namespace stridescope::scene
