// Padding reaches a reduction, a softmax or a loss.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "advice/silent/silent.hpp"
#include "tensor/iteration/axes.hpp"

namespace stridescope::advice {
namespace {

constexpr int64_t most_lines_tried = 8;

enum class Gathering : uint8_t { Other, Sum, Mean, Spread, Largest, Smallest, Shares };

Gathering gathering_of(std::string_view op) {
  if (op == "sum" || op == "norm") return Gathering::Sum;
  if (op == "mean" || op.ends_with("avg_pool1d")) return Gathering::Mean;
  if (op == "var" || op == "std" || op == "median") return Gathering::Spread;
  if (op == "max" || op == "amax" || op == "argmax" || op.ends_with("max_pool1d")) return Gathering::Largest;
  if (op == "min" || op == "amin" || op == "argmin") return Gathering::Smallest;
  return op == "softmax" || op == "log_softmax" || op == "logsumexp" ? Gathering::Shares : Gathering::Other;
}

// Whether the padding of one line changes what is gathered from it. Unknown values do unless a mask silenced them.
bool padding_counts(Lineage& lineage, const Tensor& tensor, Index cell, int64_t time, Extent real,
                    Gathering gathering) {
  if (gathering == Gathering::Mean || gathering == Gathering::Spread) return true;
  constexpr double negligible_gap = 30;  // Of a score below the highest.
  const double sign = gathering == Gathering::Smallest ? -1 : 1;
  double best_real = -INFINITY, best_padding = -INFINITY;
  bool adds_something = false;
  for (cell[time] = 0; cell[time] < tensor.sizes()[time]; ++cell[time]) {
    const std::optional<Scalar> value = tensor.known_at_address(tensor.layout().address_of(cell));
    const bool is_real = real.holds(cell[time]);
    if (!value && is_real) continue;
    if (!value) return gathering == Gathering::Shares && !lineage.mark_at(tensor, cell).is_silenced;
    double& best = is_real ? best_real : best_padding;
    best = std::max(best, sign * to_double(*value));
    adds_something = adds_something || (!is_real && to_double(*value) != 0);
  }
  if (gathering == Gathering::Sum) return adds_something;
  if (best_real == -INFINITY) return false;
  return gathering == Gathering::Shares ? best_padding > best_real - negligible_gap : best_padding > best_real;
}

// The first sequence whose result the padding changes.
std::optional<int64_t> spoiled_sequence(Lineage& lineage, const Tensor& tensor, const PaddedAxes& padded,
                                        Gathering gathering) {
  flow::Region lines;
  for (const int64_t size : tensor.sizes()) lines.axes.push_back({0, size});
  for (int64_t sequence = 0; sequence < std::ssize(padded.extents); ++sequence) {
    const Extent real = padded.extents[sequence];
    lines.axes[padded.batch] = {sequence};
    lines.axes[padded.time] = {real.begin};
    const int64_t count = real.length() < tensor.sizes()[padded.time] ? lines.count() : 0;
    for (int64_t number = 0; number < count; number += std::max<int64_t>(count / most_lines_tried, 1)) {
      const Index cell = lines.at(number);
      if (lineage.mark_at(tensor, cell).is_blank) continue;  // The line of a query that is padding itself.
      if (padding_counts(lineage, tensor, cell, padded.time, real, gathering)) return sequence;
    }
  }
  return std::nullopt;
}

// Weights that are masked and shared out anew after a softmax are right, and so is a mean that is rescaled.
bool is_corrected_later(const Suspect& suspect, Lineage& lineage, Gathering gathering) {
  const Tensor& result = suspect.step().outputs[0].tensor;
  for (const Step* reader : readers_of(suspect, result)) {
    if (gathering == Gathering::Shares && (reader->flow == "choose" || reader->flow == "assign")) return true;
    if (!reader->op.starts_with("mul") && reader->op != "truediv" && reader->op != "div") continue;
    for (const Operand& other : reader->inputs) {
      if (other.tensor.shares_storage_with(result) || other.tensor.numel() == 0) continue;
      const bool is_a_mask =
          lineage.mark_at(other.tensor, Index(other.tensor.rank())).is_mask || !lineage.is_marked(other.tensor);
      if (is_a_mask && (other.tensor.rank() > 0 || result.rank() == 0)) return true;
    }
  }
  return false;
}

// The mask that was laid on the queries, where it belongs on the keys.
void propose_turned_mask(Finding& finding, const Suspect& suspect, const Lineage& lineage, int64_t time) {
  const Step* maker = lineage.maker_of(suspect.input());
  if (maker == nullptr || maker->flow != "choose" || time + 1 != suspect.input().rank()) return;
  const size_t mask = maker->inputs.size() - 1;
  const Sizes& sizes = maker->inputs[mask].tensor.sizes();
  if (sizes.size() < 2 || sizes.back() != 1) return;
  const Suspect masking = suspect.at(*maker);
  finding.propose(masking.with_input_followed_by(mask, ".transpose(-2, -1)"));
}

// The same call on the real steps of each sequence alone.
std::optional<Proposal> for_each_sequence(const Suspect& suspect, const PaddedAxes& padded,
                                          const std::string& lengths) {
  const bool pads_left = std::ranges::any_of(padded.extents, [](const Extent& real) { return real.begin > 0; });
  const auto each = call_on(suspect, fmt::format("row.narrow({}, {}, n)", padded.time, pads_left ? "-n" : "0"));
  if (!each) return std::nullopt;
  const bool has_moved_up =
      suspect.step().outputs[0].tensor.rank() < suspect.input().rank() && padded.batch > padded.time;
  const std::string rows =
      code_followed_by(suspect.source, *suspect.input_code(0), fmt::format(".split(1, {})", padded.batch));
  return Proposal{
      say("each sequence alone"),
      {{suspect.call()->whole(), fmt::format("torch.cat([{} for row, n in zip({}, {}.tolist())], {})", *each, rows,
                                             lengths, padded.batch - (has_moved_up ? 1 : 0))}}};
}

// The padding along any of these axes, the last first.
std::optional<PaddedAxes> padding_along_any(Lineage& lineage, const Tensor& tensor, Dims axes) {
  for (; !axes.empty(); axes.pop_back()) {
    if (auto padded = padding_along(lineage, tensor, axes.back())) return padded;
  }
  return std::nullopt;
}

// The batch that a vector was flattened from, or any other tensor as it is.
Tensor unflattened_batch(Lineage& lineage, const Tensor& tensor) {
  const int64_t count = tensor.numel();
  const int64_t sequences = tensor.rank() == 1 && count > 1 ? lineage.mark_at(tensor, {count - 1}).sequence + 1 : 0;
  if (sequences < 2 || count % sequences != 0) return tensor;
  const int64_t rows = lineage.mark_at(tensor, {1}).sequence == 0 ? sequences : count / sequences;
  return tensor.with_layout(
      {{rows, count / rows}, {count / rows * tensor.strides()[0], tensor.strides()[0]}, tensor.offset()});
}

// Suffixes that keep only the real cells of a tensor that is, or was flattened from, `batch`.
std::vector<std::string> real_cells_code(const Suspect& suspect, const Lineage& lineage, const PaddedAxes& padded,
                                         const Tensor& batch, bool is_flat) {
  std::vector<std::string> suffixes;
  for (const std::string& lengths : lengths_code(suspect, lineage, padded))
    suffixes.push_back(fmt::format(".masked_select(~({}){})",
                                   padding_code(lengths, padded, batch.sizes()[padded.time], batch.rank()),
                                   is_flat ? ".flatten()" : ""));
  return suffixes;
}

// Whether a tensor holds a loss for each token. The sum of anything else may be a mere check, or a start for backward.
bool holds_losses(const Lineage& lineage, Tensor tensor) {
  constexpr int most_steps_back = 6;
  bool is_a_distance = false;
  for (int count = 0; count < most_steps_back; ++count) {
    const Step* maker = lineage.maker_of(tensor);
    if (maker == nullptr || maker->inputs.empty()) return false;
    if (maker->flow == "loss" || maker->flow == "class_loss" || maker->flow == "gather") return true;
    const auto is_target = [&](const Operand& input) {
      const Step* padder = lineage.maker_of(input.tensor);
      return lineage.is_marked(input.tensor) && padder != nullptr && !std::holds_alternative<Computing>(padder->action);
    };
    if (maker->op == "sub" && is_a_distance) return std::ranges::count_if(maker->inputs, is_target) == 1;
    if (maker->flow != "elementwise" && maker->flow != "choose") return false;
    is_a_distance = is_a_distance || maker->op == "pow" || maker->op == "square" || maker->op == "abs";
    const Step* first = lineage.maker_of(maker->inputs[0].tensor);
    const bool starts_with_mask =
        maker->inputs[0].tensor.dtype() == DType::Bool || (first != nullptr && first->flow == "same");
    tensor = maker->inputs[starts_with_mask ? maker->inputs.size() - 1 : 0].tensor;
  }
  return false;
}

// The axes that a step gathers whole.
Dims gathered_axes(const Step& step) {
  const flow::Flow flow(step);
  const Sizes& result = step.outputs[0].tensor.sizes();
  if (step.flow == "pool") return result.back() == 1 ? Dims{std::ssize(result) - 1} : Dims{};
  Dims axes;
  for (int64_t axis = 0; flow.kind() == flow::Kind::Reduce && axis < step.inputs[0].tensor.rank(); ++axis) {
    if (flow.inputs()[0].axes[axis].how == flow::AxisUse::How::Whole) axes.push_back(axis);
  }
  return axes;
}

void propose_real_cells(Finding& finding, const Suspect& suspect, const Lineage& lineage, const PaddedAxes& padded,
                        const Tensor& batch) {
  const auto add = [&](std::optional<Proposal> proposal) {
    if (proposal) proposal->code = say("leave out the padding");
    finding.propose(proposal);
  };
  const auto call = suspect.call();
  const auto input = suspect.input_code(0);
  if (suspect.step().outputs[0].tensor.rank() == 0) {
    for (const std::string& suffix : real_cells_code(suspect, lineage, padded, batch, suspect.input().rank() == 1))
      add(suspect.with_input_followed_by(0, suffix));
    return;
  }
  if (!call || !input || gathered_axes(suspect.step()) != Dims{0, 1}) return;
  for (const std::string& lengths : lengths_code(suspect, lineage, padded)) {
    const std::string suffix =
        fmt::format("[~({})].{}(0)", padding_code(lengths, padded, batch.sizes()[padded.time], 2), suspect.step().op);
    add(Proposal{"", {{call->whole(), code_followed_by(suspect.source, *input, suffix)}}});
  }
}

void propose_without_padding(Finding& finding, const Suspect& suspect, const Lineage& lineage, const PaddedAxes& padded,
                             Gathering gathering) {
  const int64_t rank = suspect.input().rank(), steps = suspect.input().sizes()[padded.time];
  const auto call = suspect.call();
  for (const std::string& lengths : lengths_code(suspect, lineage, padded)) {
    const bool adds = gathering == Gathering::Sum || gathering == Gathering::Mean;
    const char* neutral = adds ? "0" : gathering == Gathering::Smallest ? "float('inf')" : "float('-inf')";
    std::optional<Proposal> masked = suspect.with_input_followed_by(
        0, fmt::format(".masked_fill({}, {})", padding_code(lengths, padded, steps, rank), neutral));
    if (!masked || !call) return;
    if (gathering == Gathering::Spread || suspect.step().flow == "pool") {
      finding.propose(for_each_sequence(suspect, padded, lengths));
      continue;
    }
    masked->code = fmt::format("masked_fill(…, {})", neutral);
    if (gathering == Gathering::Mean) {
      const int64_t kept = suspect.step().outputs[0].tensor.rank();
      const int64_t batch = padded.batch - (kept < rank && padded.batch > padded.time ? 1 : 0);
      const Range whole = call->whole();
      std::vector<Change> changes = masked->changes;
      changes.push_back({call->name(), "sum"});
      for (Change& change : changes) change.range = {change.range.begin - whole.begin, change.range.end - whole.begin};
      masked = Proposal{say("sum, and divide by the lengths"),
                        {{whole, fmt::format("({} / {}{})", changed(whole.of(suspect.source), changes), lengths,
                                             placed_on_axis(batch, kept))}}};
    }
    finding.propose(masked);
  }
}

bool has_no_weight(const Tensor& weights, double label) {
  return label < 0 || label >= static_cast<double>(weights.numel()) ||
         to_double(weights.known_at_element(static_cast<int64_t>(label)).value_or(0.0)) == 0;
}

void propose_real_pairs(Finding& finding, const Suspect& suspect, Lineage& lineage) {
  const Tensor batch = unflattened_batch(lineage, suspect.input(1));
  const auto padded = padding_along_any(lineage, batch, counting(batch.rank()));
  if (!padded) return;
  for (const std::string& suffix : real_cells_code(suspect, lineage, *padded, batch, suspect.input(1).rank() == 1)) {
    const auto guess = suspect.with_input_followed_by(0, suffix), truth = suspect.with_input_followed_by(1, suffix);
    if (guess && truth) finding.propose(Proposal{say("leave out the padding"), {guess->changes[0], truth->changes[0]}});
  }
}

// For padding that has the number of a real class.
void propose_ignored_targets(Finding& finding, const Suspect& suspect, Lineage& lineage) {
  const Tensor batch = unflattened_batch(lineage, suspect.input(1));
  const auto padded =
      finding.proposals.empty() ? padding_along_any(lineage, batch, counting(batch.rank())) : std::nullopt;
  for (const std::string& lengths : padded ? lengths_code(suspect, lineage, *padded) : std::vector<std::string>()) {
    auto proposal = suspect.with_input_followed_by(
        1, fmt::format(".masked_fill(({}){}, {})",
                       padding_code(lengths, *padded, batch.sizes()[padded->time], batch.rank()),
                       suspect.input(1).rank() == 1 ? ".flatten()" : "", ignored_class_of(suspect.step())));
    if (proposal) proposal->code = say("ignore those targets");
    finding.propose(proposal);
  }
}

}  // namespace

std::optional<Finding> find_gathered_padding(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  const Gathering gathering = gathering_of(step.op);
  if (gathering == Gathering::Other || !lineage.is_marked(suspect.input()) || !is_floating(suspect.input().dtype()))
    return std::nullopt;
  Dims axes = gathered_axes(step);
  const bool takes_all = std::ssize(axes) == suspect.input().rank(), takes_several = takes_all || axes.size() > 1;
  const bool is_a_statistic = !takes_all && (gathering == Gathering::Mean || gathering == Gathering::Spread);
  const bool adds = gathering == Gathering::Mean || gathering == Gathering::Sum;
  if (takes_several && !is_a_statistic && !(adds && holds_losses(lineage, suspect.input()))) return std::nullopt;
  const Tensor input = unflattened_batch(lineage, suspect.input());
  if (input.rank() > suspect.input().rank()) axes = {0, 1};
  const auto padded = padding_along_any(lineage, input, axes);
  const auto sequence = padded ? spoiled_sequence(lineage, input, *padded, gathering) : std::nullopt;
  if (!sequence || is_corrected_later(suspect, lineage, gathering)) return std::nullopt;
  const Operand shown = input.rank() > suspect.input().rank() ? Operand{step.inputs[0].name, input} : step.inputs[0];
  const bool has_moved_up = step.outputs[0].tensor.rank() < input.rank() && padded->batch > padded->time;
  Finding finding = wrong_result(
      suspect, say("padding counts"),
      say("{} along dim {} of {} takes in padding: sequence {} is real in only {} of its {} steps.", step.op,
          dim_words(step.inputs[0], std::min(padded->time, suspect.input().rank() - 1)), suspect.input_name(),
          *sequence, padded->extents[*sequence].length(), input.sizes()[padded->time]),
      say("A sequence's result then depends on how long the others in its batch are."),
      {padded_exhibit(shown, *padded)}, takes_several ? -1 : padded->batch - (has_moved_up ? 1 : 0));
  if (takes_several) {
    propose_real_cells(finding, suspect, lineage, *padded, input);
    return finding;
  }
  if (gathering == Gathering::Shares) propose_turned_mask(finding, suspect, lineage, padded->time);
  propose_without_padding(finding, suspect, lineage, *padded, gathering);
  return finding;
}

std::optional<Finding> find_padding_in_loss(const Suspect& suspect, Lineage& lineage) {
  constexpr int64_t most_targets_read = 4096, most_targets_sampled = 64;
  const Step& step = suspect.step();
  const bool has_classes = step.flow == "class_loss";
  if ((step.flow != "loss" && !has_classes) || step.inputs.size() < 2 || step.outputs[0].tensor.rank() > 0)
    return std::nullopt;
  const Tensor& target = suspect.input(1);
  if (!lineage.is_marked(target) || !target.is_known() || (step.inputs.size() > 2 && !has_classes)) return std::nullopt;
  const auto is_counted = [&, ignored = static_cast<double>(ignored_class_of(step))](int64_t element) {
    const double value = to_double(target.at_element(element));
    if (has_classes && (value == ignored || (step.inputs.size() > 2 && has_no_weight(suspect.input(2), value))))
      return false;
    const Mark mark = lineage.mark_at(target, target.layout().index_of(element));
    return mark.is_padding() && (mark.is_certain || mark.is_declared) && !mark.is_silenced;
  };
  // A sample tells whether a closer look is worth its cost.
  int64_t sample = target.numel() - 1;
  while (sample >= 0 && !is_counted(sample)) sample -= (target.numel() / most_targets_sampled) | 1;
  if (sample < 0) return std::nullopt;
  int64_t counted = sample;
  std::set<double> real_values;
  std::vector<Exhibit::Part> parts;
  for (int64_t element = 0; element < std::min(target.numel(), most_targets_read); ++element) {
    const Mark mark = lineage.mark_at(target, target.layout().index_of(element));
    parts.push_back({std::max(mark.sequence, 0), mark.is_padding(), is_counted(element)});
    if (parts.back().is_at_fault) counted = std::min(counted, element);
    if (!mark.is_padding()) real_values.insert(to_double(target.at_element(element)));
  }
  // A loss that is summed over cells which are equal takes nothing from them.
  const Given* reduction = step.argument("reduction");
  if (!has_classes && reduction != nullptr && reduction->text == "sum") return std::nullopt;
  const double filling = to_double(target.at_element(counted));
  Finding finding =
      wrong_result(suspect, say("padding counts"),
                   say("{} counts the padding of {} as targets, first at {}.", step.op, suspect.input_name(1),
                       tuple_text(target.layout().index_of(counted))),
                   say("The model is then trained to predict padding, and the loss depends on the batch's lengths."),
                   {{step.inputs[1], {}, Verdict::Neutral, Layout::contiguous(target.sizes()), 1, parts}});
  if (!has_classes) {
    propose_real_pairs(finding, suspect, lineage);
    return finding;
  }
  if (!real_values.contains(filling)) {
    const auto label = static_cast<int64_t>(filling);
    finding.propose(suspect.with_layer_size("ignore_index", label, SIZE_MAX));
    finding.propose(suspect.with_argument(SIZE_MAX, "ignore_index", std::to_string(label)));
  }
  const Step* maker = lineage.maker_of(target);
  if (maker != nullptr && std::holds_alternative<Padding>(maker->action)) {
    const Suspect padding = suspect.at(*maker);
    finding.propose(padding.with_argument(2, "padding_value", "-100"));
  }
  propose_ignored_targets(finding, suspect, lineage);
  return finding;
}

std::optional<Finding> find_mean_by_padded_length(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  const Given* divisor = step.op == "div" && step.inputs.size() == 1 && lineage.is_marked(suspect.input())
                             ? step.argument("other")
                             : nullptr;
  const Step* sum =
      divisor != nullptr && divisor->kind == Given::Kind::Integer ? lineage.maker_of(suspect.input()) : nullptr;
  if (sum == nullptr || sum->op != "sum" || !is_floating(sum->inputs[0].tensor.dtype())) return std::nullopt;
  const Operand& batch = sum->inputs[0];
  const Dims axes = gathered_axes(*sum);
  const auto padded = axes.size() == 1 && batch.tensor.sizes()[axes[0]] == divisor->number
                          ? padding_along(lineage, batch.tensor, axes[0])
                          : std::nullopt;
  const SyntaxNode* quotient = padded ? suspect.source.expression_ending(suspect.range()) : nullptr;
  if (quotient == nullptr || quotient->parts.size() != 2) return std::nullopt;
  const int64_t rank = suspect.input().rank(), sequence = padded->shortened(divisor->number);
  const int64_t rows = padded->batch - (rank < batch.tensor.rank() && padded->batch > padded->time ? 1 : 0);
  Finding finding = wrong_result(suspect, say("padding counts"),
                                 say("The sum of {} is divided by all {} steps, but sequence {} is real in only {}.",
                                     name_of(batch), divisor->number, sequence, padded->extents[sequence].length()),
                                 say("A sequence's result then depends on how long the others in its batch are."),
                                 {padded_exhibit(batch, *padded)}, rows);
  for (const std::string& lengths : lengths_code(suspect, lineage, *padded))
    finding.propose(Proposal{say("sum, and divide by the lengths"),
                             {{range_of(suspect.source.part(*quotient, 1)), lengths + placed_on_axis(rows, rank)}}});
  return finding;
}

}  // namespace stridescope::advice
