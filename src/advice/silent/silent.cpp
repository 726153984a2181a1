#include "advice/silent/silent.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stridescope::advice {
namespace {

constexpr int64_t most_exhibit_parts = 4096;
constexpr int64_t most_padded_slots = int64_t{1} << 14;
constexpr size_t most_steps_to_reader = 64;

}  // namespace

Exhibit exhibit_over(const Operand& operand, int64_t outer, int64_t inner, Message badge,
                     const std::function<Exhibit::Part(int64_t, int64_t)>& part_at) {
  const Sizes& sizes = operand.tensor.sizes();
  Exhibit exhibit = {operand, std::move(badge), Verdict::Neutral, {sizes, Strides(sizes.size())}};
  const bool has_outer = outer >= 0 && outer < std::ssize(sizes);
  const int64_t rows = has_outer ? sizes[outer] : 1, columns = inner >= 0 ? sizes[inner] : 1;
  if (has_outer) exhibit.order.strides[outer] = columns;
  if (inner >= 0) exhibit.order.strides[inner] = 1;
  const int64_t count =
      std::clamp<int64_t>(count_elements({rows, columns}), 1, inner >= 0 ? most_padded_slots : most_exhibit_parts);
  for (int64_t part = 0; part < count; ++part) exhibit.parts.push_back(part_at(part / columns, part % columns));
  return exhibit;
}

Exhibit exhibit_along(const Operand& operand, int64_t axis, Message badge, Verdict verdict) {
  Exhibit exhibit =
      exhibit_over(operand, axis, -1, std::move(badge), [](int64_t hue, int64_t) { return Exhibit::Part{hue}; });
  exhibit.verdict = verdict;
  return exhibit;
}

Finding wrong_result(const Suspect& suspect, Message label, Message sentence, Message rule, std::vector<Exhibit> causes,
                     int64_t coloured_axis) {
  causes.push_back(exhibit_along(suspect.step().outputs[0], coloured_axis, say("as written"), Verdict::Wrong));
  Finding finding = {{std::move(label), std::move(sentence), std::move(rule), std::move(causes)}};
  finding.shows_fixed_result = true;
  finding.coloured_axis = coloured_axis;
  return finding;
}

std::vector<const Step*> readers_of(const Suspect& suspect, const Tensor& tensor) {
  const std::vector<Step>& steps = suspect.trace.steps;
  const auto is_it = [&](const Operand& input) { return input.tensor.shares_storage_with(tensor); };
  std::vector<const Step*> readers;
  for (size_t index = suspect.index + 1; index < std::min(steps.size(), suspect.index + most_steps_to_reader);
       ++index) {
    if (std::any_of(steps[index].inputs.begin(), steps[index].inputs.end(), is_it)) readers.push_back(&steps[index]);
  }
  return readers;
}

const Step* viewer_of(const Suspect& suspect, const Tensor& view) {
  for (size_t index = suspect.index; index-- > 0 && suspect.index - index < most_steps_to_reader;) {
    const Step& step = suspect.trace.steps[index];
    if (step.outputs.size() == 1 && !step.inputs.empty() && !std::holds_alternative<Writing>(step.action) &&
        step.outputs[0].tensor.shares_storage_with(view) && step.outputs[0].tensor.layout() == view.layout())
      return &step;
  }
  return nullptr;
}

const Step* maker_before(const Lineage& lineage, const Tensor& tensor,
                         std::initializer_list<std::string_view> skipped) {
  constexpr int most_steps_back = 5;
  const Step* maker = lineage.maker_of(tensor);
  for (int count = 0; count < most_steps_back && maker != nullptr && !maker->inputs.empty(); ++count) {
    if (std::ranges::count(skipped, maker->flow) == 0) return maker;
    maker = lineage.maker_of(maker->inputs[0].tensor);
  }
  return nullptr;
}

Fate fate_of(const Suspect& suspect, const Lineage& lineage) {
  const std::vector<Step>& steps = suspect.trace.steps;
  const Tensor& result = suspect.step().outputs[0].tensor;
  std::set<int64_t> reached = {result.storage().id()};
  const auto is_reached = [&](const Operand& input) { return reached.contains(input.tensor.storage().id()); };
  const auto is_like = [&](const Operand& input) {
    return !is_reached(input) && input.tensor.numel() >= result.numel();
  };
  const auto is_twin = [&](const Operand& input) {
    const Step* maker = is_like(input) ? lineage.maker_of(input.tensor) : nullptr;
    const auto is_alike = [](const Operand& a, const Operand& b) { return a.tensor.sizes() == b.tensor.sizes(); };
    return maker != nullptr && maker->flow == "elementwise" && input.tensor.numel() > suspect.input().numel() &&
           std::ranges::is_permutation(maker->inputs, suspect.step().inputs, is_alike);
  };
  Fate fate;
  for (size_t index = suspect.index + 1; index < std::min(steps.size(), suspect.index + most_steps_to_reader);
       ++index) {
    const Step& step = steps[index];
    if (step.outputs.empty() || std::ranges::none_of(step.inputs, is_reached)) continue;
    const Tensor& made = step.outputs[0].tensor;
    if (const auto twin = std::ranges::find_if(step.inputs, is_twin); twin != step.inputs.end()) {
      fate.twin = lineage.maker_of(twin->tensor);
      reached.insert(made.storage().id());
    } else if (std::ranges::any_of(step.inputs, is_like) || step.flow == "matmul" || step.flow == "triangle" ||
               step.flow == "class_loss") {
      fate.meets_its_like = true;
    } else if (step.flow == "loss") {
      fate.loss_partner = &step.inputs[is_reached(step.inputs[0]) ? step.inputs.size() - 1 : 0].tensor;
    } else if (made.numel() == result.numel()) {
      reached.insert(made.storage().id());
    } else if (made.rank() == 0 && step.flow == "reduce") {
      fate.ends_in_one_number = true;
    }
  }
  return fate;
}

bool holds_several_sequences(const std::vector<Mark>& marks) {
  const auto differ = [](const Mark& a, const Mark& b) {
    return a.sequence >= 0 && b.sequence >= 0 && a.sequence != b.sequence;
  };
  const auto agree = [](const Mark& a, const Mark& b) { return a.sequence >= 0 && a.sequence == b.sequence; };
  return std::adjacent_find(marks.begin(), marks.end(), differ) != marks.end() &&
         std::adjacent_find(marks.begin(), marks.end(), agree) != marks.end();
}

Sizes lengths_among(const std::vector<Mark>& marks) {
  Sizes lengths;
  for (size_t position = 0; position < marks.size(); ++position) {
    if (position == 0 || marks[position].sequence != marks[position - 1].sequence) lengths.push_back(0);
    ++lengths.back();
  }
  return lengths;
}

Exhibit sequences_exhibit(const Operand& operand, int64_t time, const std::vector<Mark>& marks, int64_t at_fault) {
  return exhibit_over(operand, time, -1, {}, [&](int64_t position, int64_t) {
    return Exhibit::Part{std::max(marks[position].sequence, 0), false, position == at_fault};
  });
}

bool is_called_batch(std::string_view name) {
  return name == "B" || name == "bs" || name == "bsz" || name == "BS" || name.starts_with("batch") ||
         name.starts_with("BATCH") || name.ends_with("_batch");
}

int64_t ignored_class_of(const Step& loss) {
  const Given* given = loss.argument("ignore_index") != nullptr ? loss.argument("ignore_index") : loss.argument("4");
  return given != nullptr ? given->number : -100;
}

void propose_dim(Finding& finding, const Suspect& suspect, int64_t dim) {
  const auto call = suspect.call();
  const auto input = suspect.input_code(0);
  if (!call || call->name().of(suspect.source) != suspect.step().op)
    return finding.propose(suspect.with_layer_size("dim", dim));
  finding.propose(suspect.with_argument(input && input->end < call->name().begin ? 0 : 1, "dim", fmt::to_string(dim)));
}

std::optional<std::string> call_on(const Suspect& suspect, const std::string& input) {
  const auto call = suspect.call();
  const auto given = suspect.input_code(0);
  if (!call || !given || given->begin < call->whole().begin) return std::nullopt;
  const size_t start = call->whole().begin;
  return changed(call->whole().of(suspect.source), {{{given->begin - start, given->end - start}, input}});
}

int64_t PaddedAxes::shortened(int64_t steps) const {
  return std::find_if(extents.begin(), extents.end(), [&](const Extent& real) { return real.length() < steps; }) -
         extents.begin();
}

std::optional<PaddedAxes> padding_along(Lineage& lineage, const Tensor& tensor, int64_t time) {
  const std::optional<int64_t> batch = batch_axis(lineage, tensor, true);
  if (!batch || *batch == time) return std::nullopt;
  const int64_t count = tensor.sizes()[*batch], steps = tensor.sizes()[time];
  if (count_elements({count, steps}) > most_padded_slots) return std::nullopt;
  // Another axis may be time as well, as that of the queries is, and is read at whichever end is not padding.
  Marks marks;
  for (const bool is_at_the_end : {false, true}) {
    Index cell(tensor.rank());
    for (int64_t axis = 0; axis < tensor.rank() && is_at_the_end; ++axis) cell[axis] = tensor.sizes()[axis] - 1;
    marks.clear();
    for (int64_t slot = 0; slot < count * steps; ++slot) {
      cell[*batch] = slot / steps;
      cell[time] = slot % steps;
      const Mark mark = lineage.mark_at(tensor, cell);
      marks.push_back({.is_blank = mark.is_padding(), .is_certain = true});
    }
    PaddedAxes padded = {*batch, time, real_extents(marks, {count, steps}, true).value_or(std::vector<Extent>{})};
    const bool has_all = std::none_of(padded.extents.begin(), padded.extents.end(),
                                      [](const Extent& real) { return real.length() == 0; });
    if (has_all) return padded.shortened(steps) < std::ssize(padded.extents) ? std::optional(padded) : std::nullopt;
  }
  return std::nullopt;
}

Exhibit padded_exhibit(const Operand& operand, const PaddedAxes& padded) {
  return exhibit_over(operand, padded.batch, padded.time, {}, [&](int64_t sequence, int64_t time) {
    const bool is_padding = !padded.extents[sequence].holds(time);
    return Exhibit::Part{sequence, is_padding, is_padding};
  });
}

std::string variable_holding(const Step& step, const Sizes& numbers) {
  std::string found;
  for (const Operand& variable : step.live ? std::span(*step.live) : std::span<const Operand>()) {
    const Tensor& tensor = variable.tensor;
    if (is_name(variable.name) && variable.name != "_" && tensor.dtype() == DType::Int64 &&
        tensor.sizes() == Sizes{std::ssize(numbers)} && tensor.is_known() && to_int64s(tensor) == numbers)
      found = variable.name;
  }
  return found;
}

std::vector<std::string> lengths_code(const Suspect& suspect, const Lineage& lineage, const PaddedAxes& padded) {
  constexpr size_t most_spelled_out = 64;
  const Sizes lengths = lengths_of(padded.extents);
  std::vector<std::string> ways;
  if (std::string variable = variable_holding(suspect.step(), lengths); !variable.empty())
    ways.push_back(std::move(variable));
  if (const std::string list = lineage.list_of_lengths(lengths); ways.empty() && is_name(list))
    ways.push_back(fmt::format("torch.tensor([len(row) for row in {}])", list));
  if (lengths.size() <= most_spelled_out) ways.push_back(fmt::format("torch.tensor([{}])", spelled_out(lengths)));
  return ways;
}

std::string placed_on_axis(int64_t axis, int64_t rank) {
  std::string code;
  for (int64_t after = axis + 1; after < rank; ++after) code += ", None";
  return code.empty() ? "" : "[:" + code + "]";
}

std::string padding_code(const std::string& lengths, const PaddedAxes& padded, int64_t steps, int64_t rank) {
  const bool pads_left = padded.extents[padded.shortened(steps)].begin > 0;
  // A variable fits the next batch too.
  const bool is_general = is_name(lengths) && std::ranges::count(padded.extents, steps, &Extent::length) > 0;
  return fmt::format("torch.arange({}){}{} >= {}{}", is_general ? lengths + ".max()" : fmt::to_string(steps),
                     pads_left ? ".flip(0)" : "", placed_on_axis(padded.time, rank), lengths,
                     placed_on_axis(padded.batch, rank));
}

}  // namespace stridescope::advice
