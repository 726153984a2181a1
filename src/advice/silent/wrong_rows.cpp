// Rows meet partners that are not their own, or the rows that are taken are not the ones that were meant.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "advice/silent/silent.hpp"

namespace stridescope::advice {
namespace {

constexpr int64_t most_rows_read = 256;

// Where each row was before any reordering, with the step that last reordered them. Empty if they are a blend.
struct RowOrder {
  Sizes rows;
  std::optional<size_t> reordering;
  int64_t population = 0;  // How many rows they were taken from.
};

RowOrder row_order_of(const Suspect& suspect, Lineage& lineage, const Tensor& tensor) {
  // A slice of rows counts them as the whole does.
  const Step* maker = lineage.maker_of(tensor);
  const Tensor& whole = maker != nullptr ? maker->outputs[0].tensor : tensor;
  const bool is_slice = whole.rank() > 0 && whole.shares_storage_with(tensor) &&
                        whole.strides()[0] == tensor.strides()[0] && whole.strides()[0] > 0;
  const int64_t first = is_slice ? tensor.offset() / tensor.strides()[0] : 0;
  RowOrder order = {.population = (is_slice ? whole : tensor).sizes()[0]};
  Index cell(tensor.rank());
  for (; cell[0] < std::min(tensor.sizes()[0], most_rows_read); ++cell[0]) {
    const Mark mark = lineage.may_be_reordered(tensor) ? lineage.mark_at(tensor, cell) : Mark();
    if (mark.row == Mark::several || (mark.row == Mark::none && lineage.may_be_reordered(tensor))) return {};
    if (mark.row != Mark::none) order.reordering = mark.reordering;
    order.rows.push_back(mark.row == Mark::none ? first + cell[0] : mark.row);
  }
  if (order.reordering) {
    const std::vector<Operand>& inputs = suspect.trace.steps[*order.reordering].inputs;
    const Step* shuffle = lineage.maker_of(inputs.back().tensor);
    order.population =
        (shuffle != nullptr && shuffle->op == "randperm" ? shuffle->outputs[0] : inputs.back()).tensor.sizes()[0];
  }
  const std::set<int64_t> distinct(order.rows.begin(), order.rows.end());
  return distinct.size() == order.rows.size() ? order : RowOrder();
}

// The code of the list in `x[order]`.
std::optional<Range> list_of_order(const Suspect& suspect, const Step& reorderer) {
  const auto call =
      reorderer.flow == "subscript" && reorderer.inputs.size() == 1 ? suspect.at(reorderer).call() : std::nullopt;
  return call && call->arguments().size() == 1 ? std::optional(call->arguments()[0].value) : std::nullopt;
}

// A list is made by no step. It may be known from where the program first names it.
size_t first_step_that_may_know(const Suspect& suspect, Range list, size_t reordering) {
  const std::string_view name = list.of(suspect.source), source = suspect.source;
  if (!is_name(name)) return name.starts_with('[') && name.find("for ") == std::string_view::npos ? reordering : 0;
  const std::vector<Range> mentions = occurrences(suspect.source, {0, list.end}, name);
  const size_t first = mentions.empty() ? 0 : mentions[0].begin;
  const auto line = std::ranges::count(source.substr(0, first), '\n') + 1;
  const auto may_know = [&](const Step& step) {
    return step.span.line >= line ||
           std::ranges::any_of(step.scopes(), [&](const Scope& scope) { return scope.line >= line; });
  };
  return std::ranges::find_if(suspect.trace.steps, may_know) - suspect.trace.steps.begin();
}

// The step that gave the order: the sort or randperm, which comes before any other way to apply it.
size_t origin_of_order(const Suspect& suspect, const Lineage& lineage, size_t reordering) {
  const Step& step = suspect.trace.steps[reordering];
  if (step.flow == "subscript" && step.inputs.size() == 1) {
    const auto list = list_of_order(suspect, step);
    return list ? std::min(reordering, first_step_that_may_know(suspect, *list, reordering)) : 0;
  }
  const Step* maker = step.inputs.size() > 1 ? lineage.maker_of(step.inputs[1].tensor) : nullptr;
  return maker != nullptr ? suspect.at(*maker).index : reordering;
}

// Whether a tensor's rows were there, each with values of its own, before a step. What is made once an order is known
// may have been put in that order by plain Python.
bool has_rows_from_before(const Suspect& suspect, const Lineage& lineage, Tensor tensor, size_t before) {
  constexpr int most_steps_back = 32;
  for (int count = 0; count < most_steps_back; ++count) {
    const Step* maker = lineage.maker_of(tensor);
    if (maker == nullptr) return false;
    const bool is_uniform = maker->inputs.empty() && !maker->op.starts_with("rand") && !maker->op.ends_with("ensor");
    // Packing sorts for itself, and what comes out is in the first order again.
    if (suspect.at(*maker).index == before && std::holds_alternative<Packing>(maker->action)) return true;
    if (suspect.at(*maker).index < before) return !is_uniform || suspect.step().flow.ends_with("loss");
    const int64_t rows = maker->outputs[0].tensor.rank() > 0 ? maker->outputs[0].tensor.sizes()[0] : 0;
    const auto has_the_rows = [&](const Operand& input) {
      return input.tensor.rank() > 0 && input.tensor.sizes()[0] == rows;
    };
    const bool keeps_rows = std::holds_alternative<Computing>(maker->action) ||
                            std::holds_alternative<Recurring>(maker->action) || maker->flow == "same" ||
                            maker->flow == "embedding";
    const auto data =
        std::ranges::find_if(std::span(maker->inputs).subspan(maker->flow == "embedding" ? 1 : 0), has_the_rows);
    if (!keeps_rows || data == std::span(maker->inputs).end()) return false;
    tensor = data->tensor;
  }
  return false;
}

bool is_a_prediction(const Lineage& lineage, Tensor tensor) {
  constexpr int most_steps_back = 6;
  for (int count = 0; count < most_steps_back; ++count) {
    const Step* maker = lineage.maker_of(tensor);
    if (maker == nullptr || maker->inputs.empty() || maker->flow == "subscript") return false;
    if (maker->flow == "linear" || maker->flow == "matmul") return true;
    tensor = maker->inputs[0].tensor;
  }
  return false;
}

// Rows in two orders may meet on purpose, as in mixup or for negative samples. They may not in a loss, in a score of
// predictions, or after a batch was sorted by its lengths.
bool needs_one_order(const Suspect& suspect, const Lineage& lineage, size_t moved, const Step& order) {
  const Step& step = suspect.step();
  const Step* maker = lineage.maker_of(suspect.input(moved));
  if (step.flow.ends_with("loss") || (step.op == "mul" && maker != nullptr && maker->flow.ends_with("loss")))
    return true;
  if ((step.op == "sub" || step.op == "eq" || step.op == "ne") && is_a_prediction(lineage, suspect.input(moved)) &&
      !is_a_prediction(lineage, suspect.input(1 - moved)) && fate_of(suspect, lineage).ends_in_one_number)
    return true;
  const Given* descending = order.op.ends_with("sort") ? order.argument("descending") : nullptr;
  return descending != nullptr && descending->number != 0 && is_integer(order.inputs[0].tensor.dtype()) &&
         suspect.input(moved).rank() > 1 && is_floating(step.outputs[0].tensor.dtype()) && step.op != "sub";
}

void propose_same_order(Finding& finding, const Suspect& suspect, const Step& reorderer, size_t stayed,
                        const RowOrder& order) {
  const Operand& index = reorderer.inputs.size() > 1 ? reorderer.inputs[1] : reorderer.outputs.back();
  const auto code =
      reorderer.inputs.size() > 1 ? suspect.at(reorderer).input_code(1) : list_of_order(suspect, reorderer);
  const std::string given = (code ? code_followed_by(suspect.source, *code, "") : index.name) +
                            (reorderer.inputs.size() > 1 && index.tensor.rank() > 1 ? ".flatten(1)[:, 0]" : "");
  if (order.reordering) {
    const Suspect other = suspect.at(suspect.trace.steps[*order.reordering]);
    const auto place = other.step().inputs.size() > 1 ? other.input_code(1) : std::nullopt;
    if (place) finding.propose(other.proposal({{*place, given}}, "[" + given + "]"));
    return;
  }
  const Step* slicer =
      order.population > suspect.input(stayed).sizes()[0] ? viewer_of(suspect, suspect.input(stayed)) : nullptr;
  const auto slice = slicer != nullptr ? suspect.at(*slicer).call() : std::nullopt;
  if (slice && !slice->arguments().empty() && index.tensor.numel() < order.population)
    finding.propose(suspect.at(*slicer).proposal({{slice->arguments()[0].value, given}}, "[" + given + "]"));
  finding.propose(slicer != nullptr ? suspect.at(*slicer).with_input_followed_by(0, "[" + given + "]")
                                    : suspect.with_input_followed_by(stayed, "[" + given + "]"));
}

Exhibit rows_exhibit(const Operand& operand, const Sizes& rows) {
  return exhibit_over(operand, 0, -1, {},
                      [&](int64_t row, int64_t) { return Exhibit::Part{row < std::ssize(rows) ? rows[row] : row}; });
}

// The rows of h_n that a step takes by an integer or a slice.
std::optional<flow::Range> rows_taken(const Step& step, const Tensor& state) {
  if (step.inputs.empty() || step.outputs.size() != 1 || step.inputs[0].tensor.layout() != state.layout())
    return std::nullopt;
  const flow::Flow flow(step);
  const flow::AxisUse& use = flow.inputs()[0].axes[0];
  if (flow.kind() != flow::Kind::Move || use.how != flow::AxisUse::How::Moved || use.stride != 1) return std::nullopt;
  return flow::Range{-use.padding, use.to < 0 ? 1 : step.outputs[0].tensor.sizes()[use.to]};
}

}  // namespace

std::optional<Finding> find_unmatched_rows(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  const bool is_loss = step.flow.ends_with("loss"),
             pairs = step.flow == "elementwise" || step.flow == "choose" || step.flow == "join";
  if (is_loss ? step.inputs.size() < 2 : !pairs || step.inputs.size() != 2) return std::nullopt;
  const Tensor &guess = suspect.input(0), &truth = suspect.input(1), &result = step.outputs[0].tensor;
  if (guess.rank() == 0 || truth.rank() == 0 || guess.numel() == 0 || truth.numel() == 0 ||
      guess.sizes()[0] != truth.sizes()[0] || (!lineage.may_be_reordered(guess) && !lineage.may_be_reordered(truth)) ||
      (pairs && (guess.rank() != truth.rank() || result.rank() == 0 || result.sizes()[0] != guess.sizes()[0])))
    return std::nullopt;
  const std::array orders = {row_order_of(suspect, lineage, guess), row_order_of(suspect, lineage, truth)};
  if (orders[0].rows.empty() || orders[1].rows.empty() || orders[0].rows == orders[1].rows ||
      orders[0].population != orders[1].population)
    return std::nullopt;
  const size_t moved = orders[0].reordering ? 0 : 1, stayed = 1 - moved;
  if (!orders[moved].reordering) return std::nullopt;
  // Sorted values are compared by their ranks.
  if (const Step& sorter = suspect.trace.steps[*orders[moved].reordering];
      sorter.op == "sort" && is_floating(sorter.inputs[0].tensor.dtype()))
    return std::nullopt;
  const size_t reordering = *orders[moved].reordering, origin = origin_of_order(suspect, lineage, reordering);
  const Tensor& unmoved = orders[stayed].reordering ? suspect.trace.steps[*orders[stayed].reordering].inputs[0].tensor
                                                    : suspect.input(stayed);
  if ((orders[stayed].reordering && (!is_loss || lineage.may_be_reordered(unmoved))) ||
      !has_rows_from_before(suspect, lineage, unmoved, origin) ||
      !needs_one_order(suspect, lineage, moved, suspect.trace.steps[origin]))
    return std::nullopt;
  const Sizes& rows = orders[moved].rows;
  const int64_t row = std::mismatch(rows.begin(), rows.end(), orders[stayed].rows.begin()).first - rows.begin();
  const Step& reorderer = suspect.trace.steps[reordering];
  Finding finding = wrong_result(
      suspect, say("rows differ"),
      orders[stayed].reordering
          ? say("The rows of {} and of {} were put in different orders: in row {}, sample {} meets sample {}.",
                suspect.input_name(moved), suspect.input_name(stayed), row, rows[row], orders[stayed].rows[row])
          : say("Line {} reordered the rows of {} but not those of {}: row {} is now sample {}, and still meets sample "
                "{}.",
                reorderer.span.line, suspect.input_name(moved), suspect.input_name(stayed), row, rows[row],
                orders[stayed].rows[row]),
      say("Whatever has a row for each sample must be reordered with it."),
      {rows_exhibit(step.inputs[0], orders[0].rows), rows_exhibit(step.inputs[1], orders[1].rows)});
  // An order is undone by its argsort, and not by applying it again.
  if (reorderer.inputs.size() > 1 && lineage.may_be_reordered(reorderer.inputs[0].tensor))
    finding.propose(suspect.at(reorderer).with_input_followed_by(1, ".argsort()"));
  propose_same_order(finding, suspect, reorderer, stayed, orders[stayed]);
  return finding;
}

std::optional<Finding> find_batch_as_time(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  const auto* recurring = std::get_if<Recurring>(&step.action);
  const Given* setting = step.flow == "multi_head" ? step.argument("batch_first") : nullptr;
  if ((recurring == nullptr && setting == nullptr) || suspect.input().rank() != 3) return std::nullopt;
  const bool batch_first = recurring != nullptr ? recurring->plan.batch_first : setting->number != 0;
  const int64_t time = batch_first ? 1 : 0;
  const Axes& axes = lineage.axes_of(suspect.index).inputs[0];
  const bool is_named_so = witness_of(axes[time]) >= Witness::Variable && is_called_batch(text_of(axes[time])) &&
                           is_programs_name(axes[1 - time]) && !is_called_batch(text_of(axes[1 - time]));
  if (suspect.input().sizes()[time] < 2 || (!is_named_so && batch_axis(lineage, suspect.input()) != time))
    return std::nullopt;
  Finding finding = wrong_result(
      suspect, say("batch as time"),
      say("The layer takes dim {} of {} for time, but that holds the {} sequences, so each one reaches the others.",
          dim_words(step.inputs[0], time), suspect.input_name(), suspect.input().sizes()[time]),
      batch_first ? say("With batch_first=True a layer reads (batch, time, features).")
                  : say("Without batch_first=True a layer reads (time, batch, features)."),
      {exhibit_along(step.inputs[0], time, {})}, time);
  if (const auto maker = suspect.layer_maker()) {
    const char* value = batch_first ? "False" : "True";
    finding.propose(
        Proposal{fmt::format("batch_first={}", value), {maker->with_argument(SIZE_MAX, "batch_first", value)}});
  }
  finding.propose(suspect.with_input_followed_by(0, ".transpose(0, 1)"));
  return finding;
}

std::optional<Finding> find_lower_layers_state(const Suspect& suspect, Lineage& lineage) {
  const Step* layer = suspect.step().flow == "subscript" ? lineage.maker_of(suspect.input()) : nullptr;
  const auto* recurring = layer != nullptr ? std::get_if<Recurring>(&layer->action) : nullptr;
  if (recurring == nullptr || recurring->layers < 2 || !layer->outputs[1].tensor.shares_storage_with(suspect.input()))
    return std::nullopt;
  const Tensor& state = layer->outputs[1].tensor;
  const int64_t directions = recurring->bidirectional ? 2 : 1, top = (recurring->layers - 1) * directions;
  const Suspect recurrence = suspect.at(*layer);
  std::vector<Change> changes;
  bool is_used = false;
  for (const Step* reader : readers_of(recurrence, state)) {
    const bool reads_a_row = std::none_of(reader->inputs.begin(), reader->inputs.end(), [&](const Operand& input) {
      return input.tensor.shares_storage_with(state) && input.tensor.numel() == state.numel();
    });
    is_used = is_used || (reads_a_row && !std::holds_alternative<Viewing>(reader->action));
    if (reads_a_row) continue;
    const std::optional<flow::Range> rows = rows_taken(*reader, state);
    if (!rows || rows->first + rows->count > top || (changes.empty() && reader != &suspect.step())) return std::nullopt;
    const auto call = CallText::ending(suspect.source, {reader->span.begin, reader->span.end});
    if (!call || call->arguments().empty()) return std::nullopt;
    const int64_t place = rows->first % directions - directions;
    changes.push_back({call->arguments()[0].value,
                       fmt::format("{}{}", place, reader->outputs[0].tensor.rank() == state.rank() ? ":" : "")});
  }
  if (!is_used || changes.empty()) return std::nullopt;
  const int64_t taken = rows_taken(suspect.step(), state)->first;
  Finding finding =
      wrong_result(suspect, say("lower layer"),
                   say("Row {} of {} is the state of layer {}, and nothing reads that of the last, layer {}.", taken,
                       suspect.input_name(), taken / directions, recurring->layers - 1),
                   say("h_n lists the layers from the first to the last, each with its directions."),
                   {exhibit_over(suspect.step().inputs[0], 0, -1, {},
                                 [&](int64_t row, int64_t) {
                                   return Exhibit::Part{row / directions, false, row == taken};
                                 })},
                   -1);
  finding.propose(Proposal{fmt::format("{}[{}]", suspect.input_name(), changes[0].text), changes});
  return finding;
}

}  // namespace stridescope::advice
