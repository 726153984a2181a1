#include "scene/arithmetic/worksheet.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "flow/calculated_words.hpp"
#include "scene/drawing/notation.hpp"
#include "scene/figures/legend.hpp"
#include "scene/figures/tensor_figure.hpp"
#include "tensor/support/unknown.hpp"
#include "text/message.hpp"
#include "trace/words.hpp"

namespace stridescope::scene {
namespace {

using Use = flow::AxisUse::How;

constexpr int64_t result_hue = 2, steering_hue = 5;

SheetPart input_part(const Step& step, const flow::Flow& flow, size_t input) {
  constexpr std::array<int64_t, 4> hues = {0, 1, 3, 4};
  const Operand& operand = step.inputs[input];
  SheetPart part = {.operand = operand, .title = name_of(operand), .uses = flow.inputs()[input].axes, .input = input};
  part.hue = flow.inputs()[input].role == flow::Role::Data ? hues[input % hues.size()] : steering_hue;
  if (!is_stretched(step, flow, input)) return part;

  const Operand& result = step.outputs[0];
  Layout layout = {result.tensor.sizes(), Strides(result.tensor.rank()), operand.tensor.offset()};
  for (size_t axis = 0; axis < part.uses.size(); ++axis) {
    if (part.uses[axis].how == Use::Same) layout.strides[part.uses[axis].to] += operand.tensor.strides()[axis];
  }
  std::vector<flow::AxisUse> uses;
  for (int64_t to = 0; to < layout.rank(); ++to) {
    const auto is_own = [&](const flow::AxisUse& use) { return use.how == Use::Same && use.to == to; };
    uses.push_back({std::ranges::any_of(part.uses, is_own) ? Use::Same : Use::Stretched, to});
  }
  part.uses = std::move(uses);
  part.title += " " + tuple_text(operand.tensor.sizes());
  part.operand.tensor = operand.tensor.with_layout(std::move(layout));
  part.operand.axes = result.axes;
  part.is_stretched = true;
  return part;
}

// The last of `acted`, against the last of the other axes that have several positions.
Dims axes_showing(const Sizes& sizes, const Dims& acted) {
  if (acted.empty()) return matrix_axes(sizes);
  Dims drawn = {acted.back()};
  for (int64_t axis = std::ssize(sizes) - 1; axis >= 0 && drawn.size() < 2; --axis) {
    if (sizes[axis] > 1 && std::ranges::count(acted, axis) == 0) drawn.push_back(axis);
  }
  if (drawn.size() < 2 && acted.size() > 1) drawn.push_back(acted[acted.size() - 2]);
  if (drawn.size() < 2 && sizes.size() == 2) return {0, 1};
  std::ranges::sort(drawn);
  return drawn;
}

// The result's axes that the drawn ones of a part become.
Dims axes_after(const SheetPart& part, const Sizes& result) {
  Dims drawn;
  for (const int64_t axis : part.drawn) {
    const int64_t to = part.uses[axis].to;
    if (to >= 0 && std::ranges::count(drawn, to) == 0) drawn.push_back(to);
  }
  std::ranges::sort(drawn);
  return drawn.size() < std::min<size_t>(2, result.size()) ? axes_showing(result, drawn) : drawn;
}

void choose_elementwise_axes(Worksheet& sheet) {
  const Sizes& sizes = sheet.result_part().operand.tensor.sizes();
  Dims drawn = matrix_axes(sizes), stretched;
  for (const SheetPart& part : sheet.parts) {
    for (int64_t axis = 0; part.is_stretched && axis < std::ssize(sizes); ++axis) {
      if (part.uses[axis].how == Use::Stretched && sizes[axis] > 1) stretched.push_back(axis);
    }
  }
  if (!stretched.empty() && std::ranges::find_first_of(drawn, stretched) == drawn.end()) drawn[0] = stretched.back();
  for (SheetPart& part : sheet.parts) {
    const bool is_alike = part.operand.tensor.sizes() == sizes;
    part.drawn = is_alike ? drawn : matrix_axes(part.operand.tensor.sizes());
  }
}

void arrange_as_product(Worksheet& sheet, const Factors& factors) {
  for (const size_t side : {1, 0}) {
    const auto factor = std::ranges::find(sheet.parts, factors.inputs.at(side), &SheetPart::input);
    factor->drawn = {factors.free_axes.at(side), factors.summed_axes.at(side)};
    factor->hue = static_cast<int64_t>(side);
    std::rotate(sheet.parts.begin(), factor, factor + 1);
  }
  SheetPart &left = sheet.parts[0], &top = sheet.parts[1], &result = sheet.parts[sheet.result];
  result.drawn = {left.uses[left.drawn[0]].to, top.uses[top.drawn[0]].to};
  result.is_colored_by_value = true;
  std::swap(top.drawn[0], top.drawn[1]);
  for (size_t other = 2; other < sheet.result; ++other) {
    sheet.parts[other].left_out_from = Brevity::Terse;
    sheet.parts[other].hue = 3;
  }
  sheet.is_product = sheet.slices_always = true;
}

// Each line of the input and the result that it gives share a hue.
void color_by_line(Worksheet& sheet, size_t main) {
  SheetPart& part = sheet.parts[main];
  for (const int64_t axis : part.drawn) {
    const int64_t size = part.operand.tensor.sizes()[axis], to = part.uses[axis].to;
    if (part.uses[axis].how != Use::Same || size < 2) continue;
    part.hue_at = [=](const Index& cell) { return hue_of(cell[axis], size); };
    sheet.parts[sheet.result].hue_at = [=](const Index& cell) { return hue_of(cell[to], size); };
    sheet.hue_axis = {main, axis};
    for (size_t other = 0; other < sheet.result; ++other) sheet.parts[other].hue.reset();
  }
}

// Each position that can be chosen has a hue, which the index that names it and the cells that come from it share.
void color_by_choice(Worksheet& sheet, size_t main, int64_t axis) {
  SheetPart& part = sheet.parts[main];
  const int64_t size = part.operand.tensor.sizes()[axis];
  const auto indices = std::ranges::count(sheet.flow->inputs(), flow::Role::Index, &flow::InputFlow::role);
  for (SheetPart& other : sheet.parts) {
    other.hue.reset();
    if (!other.input || sheet.flow->inputs()[*other.input].role != flow::Role::Index || indices > 1) continue;
    other.hue_at = [=, tensor = other.operand.tensor](const Index& cell) -> std::optional<int64_t> {
      const double position = number_at(tensor, cell).value_or(NAN), all = static_cast<double>(size);
      if (!(position >= -all && position < all)) return std::nullopt;
      return hue_of(static_cast<int64_t>(position < 0 ? position + all : position), size);
    };
  }
  part.hue_at = [=](const Index& cell) { return hue_of(cell[axis], size); };
  sheet.parts[sheet.result].hue_at = [=, flow = sheet.flow, input = part.input](const Index& cell) {
    std::optional<int64_t> hue;
    for (const flow::Region& region : flow->sources(cell).value_or(flow::Regions())) {
      if (region.operand == input && region.axes[axis].count == 1) hue = hue_of(region.axes[axis].first, size);
    }
    return hue;
  };
  sheet.hue_axis = {main, axis};
}

void color_where_true(SheetPart& mask) {
  mask.hue.reset();
  mask.hue_at = [tensor = mask.operand.tensor](const Index& cell) {
    return number_at(tensor, cell) != 0. ? std::optional(steering_hue) : std::nullopt;
  };
}

// In a scatter, cells keep the hue of the tensor that they come from.
void color_by_source(Worksheet& sheet) {
  std::map<size_t, std::optional<int64_t>> hues;
  for (const SheetPart& part : sheet.parts) {
    if (part.input && sheet.flow->inputs()[*part.input].role == flow::Role::Data) hues[*part.input] = part.hue;
  }
  for (SheetPart& part : sheet.parts) {
    if (part.input && sheet.flow->inputs()[*part.input].role == flow::Role::Mask) color_where_true(part);
  }
  sheet.parts[sheet.result].hue = steering_hue;
  sheet.parts[sheet.result].hue_at = [hues, flow = sheet.flow](const Index& cell) {
    std::optional<int64_t> hue;
    for (const flow::Region& region : flow->sources(cell).value_or(flow::Regions())) {
      if (hues.contains(region.operand)) hue = hues.at(region.operand);
    }
    return hue;
  };
}

// A softmax shows which cells were masked out, and that each line adds up to 1.
void mark_softmax(Worksheet& sheet, size_t main, int64_t axis) {
  constexpr double least_unmasked = -1e4;
  constexpr int64_t most_added = 256;
  SheetPart& result = sheet.parts[sheet.result];
  const Tensor scores = sheet.parts[main].operand.tensor, weights = result.operand.tensor;
  sheet.parts[main].restyle = result.restyle = [=](CellLook& look, const Index& cell) {
    const bool is_masked = number_at(scores, cell).value_or(0) <= least_unmasked;
    if (is_masked && look.text != "nan" && !(number_at(weights, cell) > 0.)) look.style = CellStyle::Padding;
  };
  result.is_colored_by_value = true;
  sheet.parts[main].hue_at = result.hue_at = nullptr;
  sheet.parts[main].hue = 0;
  sheet.hue_axis.reset();
  if (axis != result.drawn.back() || result.drawn.size() < 2) return;
  sheet.slices_always = true;
  sheet.parts[main].left_out_from = Brevity::Terse;
  sheet.remark = [=](Index cell) -> RowRemark {
    if (!std::isnan(number_at(weights, cell).value_or(0))) return {text::say("adds up to 1")};
    bool is_all_masked = scores.sizes()[axis] <= most_added;
    for (cell[axis] = 0; is_all_masked && cell[axis] < scores.sizes()[axis]; ++cell[axis])
      is_all_masked = number_at(scores, cell) == -HUGE_VAL;
    return {is_all_masked ? text::say("all of it is masked") : "", true};
  };
}

// A window that reaches past the edge slides over hatched cells.
void surround_with_padding(SheetPart& part, const Step& step) {
  const Operand given = part.operand;
  Sizes sizes = given.tensor.sizes();
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    const flow::AxisUse& use = part.uses[axis];
    part.margin.push_back(use.how == Use::Window ? std::max<int64_t>(use.padding, 0) : 0);
    if (use.how != Use::Window) continue;
    const int64_t reach = (step.outputs[0].tensor.sizes()[use.to] - 1) * use.stride + (use.size - 1) * use.dilation + 1;
    sizes[axis] = std::max(sizes[axis] + 2 * part.margin.back(), reach);
    part.words[static_cast<int64_t>(axis)] = [before = part.margin.back()](const Index& /*cell*/, int64_t position) {
      return fmt::to_string(position - before);
    };
  }
  if (sizes == given.tensor.sizes()) {
    part.margin.clear();
    part.words.clear();
    return;
  }
  const SheetPart plain = part;
  const auto read = [plain, order = Layout::contiguous(sizes)](int64_t element) {
    const auto cell = plain.inside_margin(order.index_of(element), plain.operand.tensor);
    return cell ? number_at(plain.operand.tensor, *cell).value_or(NAN) : 0;
  };
  part.operand = pictured_operand(given.name, sizes, given.tensor.is_known() ? read : std::function<double(int64_t)>());
  part.operand.axes = given.axes;
  part.restyle = [plain, filling = step.flow == "convolution" ? "0" : ""](CellLook& look, const Index& padded) {
    const Tensor& tensor = plain.operand.tensor;
    if (const auto cell = plain.inside_margin(padded, tensor)) {
      if (!tensor.is_known()) write_coordinates(look, plain.operand, plain.drawn, element_at(tensor.sizes(), *cell));
      return;
    }
    look.style = CellStyle::Padding;
    look.text = look.terse_text = filling;
    look.subtext.clear();
  };
}

void choose_axes_and_hues(Worksheet& sheet) {
  const Step& step = *sheet.step;
  const flow::Flow& flow = *sheet.flow;
  if (const auto factors = factors_of(step, flow)) return arrange_as_product(sheet, *factors);
  const bool has_mask = std::ranges::count(flow.inputs(), flow::Role::Mask, &flow::InputFlow::role) > 0;
  if (flow.kind() == flow::Kind::Elementwise) {
    if (has_mask) color_by_source(sheet);
    return choose_elementwise_axes(sheet);
  }
  const size_t input = main_input(step, flow);
  const auto found = std::ranges::find(sheet.parts, input, &SheetPart::input);
  if (found == sheet.parts.end()) return;
  const auto main = static_cast<size_t>(found - sheet.parts.begin());
  SheetPart &part = *found, &result = sheet.parts[sheet.result];
  const Sizes& sizes = step.inputs[input].tensor.sizes();
  const Dims acted = axes_used(step, flow, input, {Use::Whole, Use::UpTo, Use::Block, Use::Chosen});
  if (flow.kind() == flow::Kind::Window) {
    const Dims slid = axes_used(step, flow, input, {Use::Window});
    if (slid.size() == 1) part.drawn = axes_showing(sizes, slid);
    sheet.slices_always = true;
    surround_with_padding(part, step);
  } else {
    part.drawn = axes_showing(sizes, acted);
    if (flow.kind() == flow::Kind::LookUp && acted.size() > 1) part.drawn = {acted.end() - 2, acted.end()};
  }
  result.drawn = axes_after(part, result.operand.tensor.sizes());
  for (size_t other = 0; other < sheet.result; ++other) {
    const bool is_per_channel = sheet.parts[other].operand.tensor.rank() == 1 && sizes.size() > 1;
    const bool holds_data = flow.inputs()[*sheet.parts[other].input].role == flow::Role::Data;
    const bool may_have_bias = flow.kind() == flow::Kind::Reduce || flow.kind() == flow::Kind::Window;
    if (other != main && is_per_channel && holds_data && may_have_bias)
      sheet.parts[other].left_out_from = Brevity::Terse;
  }
  if (flow.kind() == flow::Kind::LookUp)
    return acted.empty() ? color_by_source(sheet) : color_by_choice(sheet, main, acted[0]);
  if (flow.kind() == flow::Kind::Reduce || flow.kind() == flow::Kind::Scan) color_by_line(sheet, main);
  if (step.op == "softmax" && acted.size() == 1 && sizes == result.operand.tensor.sizes())
    mark_softmax(sheet, main, acted[0]);
}

// The features of a word are shown as numbers, with the word at the head of their row or column.
void move_words_to_rulers(Worksheet& sheet) {
  for (SheetPart& part : sheet.parts) {
    if (!part.operand.words || !part.operand.words->are_embedded || sheet.flow->kind() == flow::Kind::LookUp) continue;
    const Operand worded = part.operand;
    part.operand.words = nullptr;
    for (size_t side = 0; part.drawn.size() == 2 && side < 2; ++side) {
      const int64_t axis = part.drawn[side], other = part.drawn[1 - side];
      const Sizes& sizes = worded.tensor.sizes();
      const auto whole = [=, uses = part.uses](const Index& result_cell, int64_t position, int64_t across) {
        Index cell;
        cell.reserve(uses.size());
        for (const flow::AxisUse& use : uses) cell.push_back(use.how == Use::Same ? result_cell[use.to] : 0);
        cell[axis] = position;
        cell[other] = across;
        return word_at(worded, worded.tensor.layout().address_of(cell));
      };
      // A score has the word of its row and that of its column.
      const auto word = [=](const Index& result_cell, int64_t position, int64_t across = 0) {
        const std::string both = whole(result_cell, position, across);
        const size_t sign = both.find(flow::word_pair_sign);
        return sign == std::string::npos ? both
               : axis < other            ? both.substr(0, sign)
                                         : both.substr(sign + flow::word_pair_sign.size());
      };
      const Index& cell = sheet.usual_cell;
      const int64_t last = sizes[other] - 1;
      if (last == 0 || word(cell, 0).empty() || word(cell, 0) != word(cell, 0, last) ||
          word(cell, 0) != word(cell, 0, 1))
        continue;
      sheet.slices_always = true;
      part.words[axis] = word;
      if (part.input && part.uses[axis].how == Use::Same) sheet.parts[sheet.result].words[part.uses[axis].to] = word;
    }
  }
}

}  // namespace

std::optional<Index> SheetPart::inside_margin(Index cell, const Tensor& given) const {
  for (size_t axis = 0; axis < margin.size(); ++axis) {
    cell[axis] -= margin[axis];
    if (cell[axis] < 0 || cell[axis] >= given.sizes()[axis]) return std::nullopt;
  }
  return cell;
}

flow::Blocks SheetPart::read_for(const Index& cell, const flow::Regions& sources) const {
  flow::Blocks blocks;
  for (const flow::Region& region : sources) {
    if (region.operand != input) continue;
    flow::Block& block = blocks.emplace_back(is_stretched ? flow::block_of_cell(cell) : region.axes);
    for (size_t axis = 0; axis < margin.size(); ++axis) {
      const flow::AxisUse& use = uses[axis];
      if (use.how == Use::Window) block[axis] = {use.stride * cell[use.to], use.size, use.dilation};
    }
  }
  return blocks;
}

Worksheet worksheet_of(std::shared_ptr<const Step> step) {
  constexpr size_t most_inputs = 4, most_results = 2;
  Worksheet sheet = {.step = std::move(step)};
  const Step& told = *sheet.step;
  sheet.flow = std::make_shared<const flow::Flow>(told);
  for (size_t input = 0; input < told.inputs.size(); ++input) {
    if (sheet.flow->inputs()[input].role != flow::Role::Unread && sheet.parts.size() < most_inputs)
      sheet.parts.push_back(input_part(told, *sheet.flow, input));
  }
  sheet.result = sheet.parts.size();
  for (const Operand& output : std::span(told.outputs).first(std::min(told.outputs.size(), most_results))) {
    if (output.tensor.sizes() != told.outputs[0].tensor.sizes()) continue;
    SheetPart part = {.operand = output, .title = name_of(output)};
    for (int64_t axis = 0; axis < output.tensor.rank(); ++axis) part.uses.push_back({Use::Same, axis});
    if (sheet.parts.size() == sheet.result) part.hue = result_hue;
    if (sheet.parts.size() > sheet.result) part.left_out_from = Brevity::Bare;
    sheet.parts.push_back(std::move(part));
  }
  for (SheetPart& part : sheet.parts) part.drawn = matrix_axes(part.operand.tensor.sizes());
  choose_axes_and_hues(sheet);
  sheet.parts.back().drawn = sheet.result_part().drawn;
  if (sheet.result == 2 && sheet.flow->kind() == flow::Kind::Elementwise) sheet.sign = sign_of(told);
  sheet.arrow = sheet.sign.empty() ? op_words(told.op) : "";
  sheet.usual_cell = usual_cell_of(told, *sheet.flow);
  move_words_to_rulers(sheet);
  sheet.work = [kept = sheet.step, flow = sheet.flow](const Index& cell) { return work_out(*kept, *flow, cell); };
  return sheet;
}

Operand pictured_operand(std::string name, const Sizes& sizes, std::function<double(int64_t)> read) {
  constexpr auto width = static_cast<int64_t>(sizeof(double));
  const int64_t bytes = count_elements({count_elements(sizes), width});
  const bool is_known = static_cast<bool>(read);
  const auto fill = [value_of = std::move(read)](int64_t first, std::span<std::byte> into) {
    for (size_t at = 0; at < into.size(); at += width) {
      const double value = value_of((first + static_cast<int64_t>(at)) / width);
      std::memcpy(&into[at], &value, width);
    }
  };
  auto storage = is_known ? std::make_shared<Storage>(bytes, fill) : std::make_shared<Storage>(bytes, unknown::skipped);
  // No storage of a program has a negative id, and cells of one name light up together.
  storage->set_identity(-1 - static_cast<int64_t>(std::hash<std::string>()(name) % INT32_MAX), 0);
  return {std::move(name), Tensor(std::move(storage), Layout::contiguous(sizes), DType::Float64)};
}

std::shared_ptr<Step> pictured_step(std::string op, std::string rule, std::vector<Operand> inputs, Operand output) {
  auto step = std::make_shared<Step>();
  step->op = std::move(op);
  step->flow = std::move(rule);
  step->action = Computing{};
  step->inputs = std::move(inputs);
  step->outputs = {std::move(output)};
  return step;
}

}  // namespace stridescope::scene
