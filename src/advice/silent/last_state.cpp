// The last time step of a recurrent layer's output, taken for the last state of every sequence.
#include <algorithm>

#include "advice/silent/silent.hpp"
#include "tensor/copy.hpp"
#include "tensor/creation.hpp"
#include "tensor/views.hpp"
#include "trace/element_finder.hpp"

namespace stridescope::advice {
namespace {

// Every sequence at the last time step, with all or some of the features.
bool takes_last_step(const Tensor& input, const Tensor& taken, int64_t time_axis) {
  const auto first = ElementFinder(input.layout()).at(taken.offset());
  if (!first || input.layout().index_of(*first)[time_axis] != input.sizes()[time_axis] - 1) return false;
  const bool keeps_axis = taken.rank() == 3 && taken.sizes()[time_axis] == 1;
  if (taken.rank() != 2 && !keeps_axis) return false;
  const int64_t batch = keeps_axis ? 1 - time_axis : 0;
  return taken.sizes()[batch] == input.sizes()[1 - time_axis] &&
         taken.strides()[batch] == input.strides()[1 - time_axis];
}

// A loop over all the time steps reaches the last one too.
bool visits_other_steps(const Suspect& suspect) {
  const Step& step = suspect.step();
  return std::any_of(suspect.trace.steps.begin(), suspect.trace.steps.end(), [&](const Step& other) {
    return other.span.end == step.span.end && other.outputs.size() == 1 &&
           other.outputs[0].tensor.shares_storage_with(step.outputs[0].tensor) &&
           other.outputs[0].tensor.offset() != step.outputs[0].tensor.offset();
  });
}

// The subscripts for sequences and for times: from a variable that holds the lengths, or else spelled out.
std::pair<std::string, std::string> last_step_subscripts(const Step& step, const Sizes& lengths) {
  if (const std::string variable = variable_holding(step, lengths); !variable.empty())
    return {fmt::format("torch.arange(len({}))", variable), variable + " - 1"};
  Sizes times = lengths;
  for (int64_t& time : times) --time;
  return {fmt::format("torch.arange({})", lengths.size()), "[" + spelled_out(times) + "]"};
}

// Whether the result goes into a calculation, and is not only printed.
bool is_calculated_with(const Suspect& suspect, const Tensor& result) {
  return std::ranges::any_of(readers_of(suspect, result), [&](const Step* reader) {
    const auto is_within = [&](const Operand& input) {
      return input.tensor.shares_storage_with(result) && input.tensor.numel() <= result.numel();
    };
    return (std::holds_alternative<Computing>(reader->action) || reader->flow == "join") &&
           std::ranges::any_of(reader->inputs, is_within) && !reader->outputs.empty() &&
           reader->outputs[0].tensor.dtype() != DType::Bool;
  });
}

void propose_last_steps(Finding& finding, const Suspect& suspect, const Sizes& lengths, int64_t time_axis) {
  const auto call = suspect.call();
  if (!call || call->arguments().empty() || suspect.step().flow != "subscript") return;
  const auto& given = call->arguments();
  const Range leading = {given[0].value.begin, given[std::min<size_t>(given.size(), 2) - 1].value.end};
  const auto [sequences, times] = last_step_subscripts(suspect.step(), lengths);
  std::vector<Change> changes = {{leading, time_axis == 1 ? sequences + ", " + times : times + ", " + sequences}};
  if (suspect.step().outputs[0].tensor.rank() == 3) {
    changes.push_back({{suspect.range().end, suspect.range().end}, fmt::format(".unsqueeze({})", time_axis)});
  }
  const std::string index = time_axis == 1 ? "…, " + scene::short_name(times) : scene::short_name(times) + ", …";
  finding.propose(suspect.proposal(changes, fmt::format("{}[{}]", suspect.input_name(), index)));
}

std::vector<Exhibit> taken_beside_last(const Suspect& suspect, const std::vector<Extent>& extents, int64_t time_axis) {
  const Operand& taken = suspect.step().outputs[0];
  const int64_t count = std::ssize(extents);
  const Tensor rows = taken.tensor.rank() == 3 ? select(taken.tensor, time_axis, 0) : taken.tensor;
  const Tensor last = empty(rows.sizes(), rows.dtype());
  const Layout& order = last.layout();
  Exhibit wrong = {{taken.name, rows}, say("as taken"), Verdict::Wrong, order, rows.sizes()[1], numbered_parts(count)};
  for (int64_t sequence = 0; sequence < count; ++sequence) {
    const int64_t early = suspect.input().sizes()[time_axis] - std::max<int64_t>(extents[sequence].end, 1);
    Layout row = select(rows, 0, sequence).layout();
    row.offset -= early * suspect.input().strides()[time_axis];
    copy_elements(select(last, 0, sequence), rows.with_layout(row));
    wrong.parts[sequence] = {.hue = sequence, .is_padding = early > 0, .is_at_fault = early > 0};
  }
  Exhibit right = {{"", last}, say("as meant"), Verdict::Right, order, rows.sizes()[1], numbered_parts(count)};
  right.title = say("last states");
  return {wrong, right};
}

}  // namespace

std::optional<Finding> find_padding_as_state(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  const Tensor& input = suspect.input();
  const Tensor& taken = step.outputs[0].tensor;
  if (!lineage.is_marked(input) || !is_floating(input.dtype()) || !std::holds_alternative<Viewing>(step.action) ||
      step.outputs.size() != 1 || input.rank() != 3 || taken.numel() == 0 || taken.numel() >= input.numel()) {
    return std::nullopt;
  }
  for (const int64_t time_axis : {0, 1}) {
    if (!takes_last_step(input, taken, time_axis)) continue;
    const bool is_state = lineage.mark_at(input, Index(3)).is_state;
    const Step* maker = lineage.maker_of(input);
    const bool is_used_feature =
        maker != nullptr && std::holds_alternative<Computing>(maker->action) && is_calculated_with(suspect, taken);
    if ((!is_state && !is_used_feature) || batch_axis(lineage, input, !is_state) != 1 - time_axis) continue;
    const Marks marks = lineage.marks_of(input);
    if (marks.empty() || marks[0].is_mask) continue;
    const auto extents = real_extents(marks, input.sizes(), time_axis == 1);
    if (!extents || visits_other_steps(suspect)) continue;
    Sizes ended, ends;
    for (const Extent& extent : *extents) {
      if (extent.end < input.sizes()[time_axis]) ended.push_back(std::ssize(ends));
      ends.push_back(extent.end);
    }
    if (ended.empty()) continue;
    const Message sentence =
        say_count(std::ssize(ended), "The last step of {1} is padding for sequence {2}, which ended earlier.",
                  "The last step of {1} is padding for sequences {2}, which ended earlier.", suspect.input_name(),
                  series_words(ended));
    Finding finding = {
        {say("last state"), sentence,
         is_state ? say("Each sequence's last state is at its own length − 1, and in h_n after a packed batch.")
                  : say("Each sequence's last token is at its own length − 1."),
         taken_beside_last(suspect, *extents, time_axis)}};
    propose_last_steps(finding, suspect, ends, time_axis);
    return finding;
  }
  return std::nullopt;
}

std::optional<Finding> find_state_after_padding(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  const auto* recurring = std::get_if<Recurring>(&step.action);
  if (recurring == nullptr || recurring->is_packed || suspect.input().rank() != 3 ||
      !lineage.is_marked(suspect.input()))
    return std::nullopt;
  const auto packs = [](const Step& other) { return std::holds_alternative<Packing>(other.action); };
  // A program that also packs is comparing the two.
  if (!readers_of(suspect, step.outputs[0].tensor).empty() || !is_calculated_with(suspect, step.outputs[1].tensor) ||
      std::ranges::any_of(suspect.trace.steps, packs))
    return std::nullopt;
  const int64_t time = recurring->plan.batch_first ? 1 : 0, steps = suspect.input().sizes()[time];
  const auto padded = padding_along(lineage, suspect.input(), time);
  const int64_t sequence = padded ? padded->shortened(steps) : 0;
  if (!padded || padded->extents[sequence].end == steps) return std::nullopt;
  Finding finding = {
      {say("last state"),
       say("Sequence {} of {} is real in only {} of its {} steps, and the layer runs on through its padding.", sequence,
           suspect.input_name(), padded->extents[sequence].length(), steps),
       say("Each sequence's last state is at its own length − 1, and in h_n after a packed batch."),
       std::vector{padded_exhibit(step.inputs[0], *padded),
                   exhibit_along(step.outputs[1], 1, say("as written"), Verdict::Wrong)}}};
  finding.shows_fixed_result = true;
  finding.result = 1;
  finding.coloured_axis = 1;
  for (const std::string& lengths : lengths_code(suspect, lineage, *padded)) {
    auto proposal = suspect.with_input_passed_to(
        0, "torch.nn.utils.rnn.pack_padded_sequence",
        fmt::format("{}, batch_first={}, enforce_sorted=False", lengths, time == 1 ? "True" : "False"));
    if (proposal) proposal->code = "pack_padded_sequence(…)";
    finding.propose(proposal);
  }
  return finding;
}

}  // namespace stridescope::advice
