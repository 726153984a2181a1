// Two axes are paired that stand for different things, or one axis is paired with itself in every way.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "advice/silent/silent.hpp"

namespace stridescope::advice {
namespace {

using Meets = flow::AxisUse::How;

bool stand_for_the_same(const Axis& a, const Axis& b) {
  return share_origins(a, b) || (is_programs_name(a) && text_of(a) == text_of(b));
}

// Axis `axis` of input `stray` meets axis `met` of input `host`, though it stands for that input's axis `meant`.
struct Meeting {
  size_t stray = 0, host = 0;
  int64_t axis = 0, met = 0, meant = 0;
};

bool are_paired(const flow::AxisUse& a, const flow::AxisUse& b) {
  if (a.how != b.how) return false;
  return a.how == Meets::Same ? a.to == b.to : a.how == Meets::Whole && a.pair >= 0 && a.pair == b.pair;
}

std::optional<Meeting> meeting_of(const Step& step, const flow::Flow& flow, const StepAxes& axes, size_t stray,
                                  size_t host) {
  const Axes &strays = axes.inputs[stray], &hosts = axes.inputs[host];
  // A matrix that meets its own transpose is meant to.
  if (step.inputs[stray].tensor.shares_storage_with(step.inputs[host].tensor) && flow.kind() != flow::Kind::Contract)
    return std::nullopt;
  for (int64_t axis = 0; axis < std::ssize(strays); ++axis) {
    for (int64_t met = 0; met < std::ssize(hosts); ++met) {
      if (!are_paired(flow.inputs()[stray].axes[axis], flow.inputs()[host].axes[met])) continue;
      if (step.inputs[stray].tensor.sizes()[axis] < 2 || share_origins(strays[axis], hosts[met])) continue;
      if (are_merged_in_other_orders(strays[axis], hosts[met])) return Meeting{stray, host, axis, met, met};
      // Without names, only an axis that broadcasting put there counts: the program chose every other.
      const bool are_named = is_programs_name(strays[axis]) && is_programs_name(hosts[met]) &&
                             witness_of(strays[axis]) >= Witness::Variable &&
                             witness_of(hosts[met]) >= Witness::Variable &&
                             text_of(strays[axis]) != text_of(hosts[met]);
      const bool broadcasts = flow.kind() == flow::Kind::Elementwise || flow.inputs()[stray].role == flow::Role::Mask;
      const bool has_slipped = broadcasts && strays.size() < hosts.size();
      for (int64_t meant = 0; meant < std::ssize(hosts); ++meant) {
        const bool is_it = are_named ? stand_for_the_same(strays[axis], hosts[meant])
                                     : has_slipped && share_origins(strays[axis], hosts[meant]);
        if (is_it && step.inputs[host].tensor.sizes()[meant] == step.inputs[host].tensor.sizes()[met])
          return Meeting{stray, host, axis, met, meant};
      }
    }
  }
  return std::nullopt;
}

// Nothing can meet the wrong axis unless two have one size, or one is merged from several.
bool has_twin_axes(const Step& step, const StepAxes& axes) {
  for (size_t input = 0; input < step.inputs.size(); ++input) {
    const Sizes& sizes = step.inputs[input].tensor.sizes();
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
      const bool is_merged = text_of(axes.inputs[input][axis]).find("·") != std::string::npos;
      if (sizes[axis] > 1 && (is_merged || std::ranges::count(sizes, sizes[axis]) > 1)) return true;
    }
  }
  return false;
}

// Two einops patterns may use the same letters for different things, so the names alone are not enough.
bool is_surely_reordered(const Lineage& lineage, const Step& step, const StepAxes& axes, const Meeting& meeting) {
  const Axis &stray = axes.inputs[meeting.stray][meeting.axis], &host = axes.inputs[meeting.host][meeting.met];
  const Step* maker = lineage.maker_of(step.inputs[meeting.stray].tensor);
  return step.flow.ends_with("loss") || stray.front().origin == host.back().origin ||
         (maker != nullptr && maker->flow == "repeat");
}

// A symmetric matrix has the same sums along either axis.
bool is_symmetric_in(const Tensor& tensor, int64_t first, int64_t second) {
  constexpr int64_t most_mirrored = 4096;
  if (!tensor.is_known()) return false;
  for (int64_t element = 0; element < std::min(tensor.numel(), most_mirrored); ++element) {
    Index cell = tensor.layout().index_of(element);
    std::swap(cell[first], cell[second]);
    if (tensor.at_element(element) != tensor.at_address(tensor.layout().address_of(cell))) return false;
  }
  return true;
}

void propose_right_place(Finding& finding, const Suspect& suspect, const Lineage& lineage, const Meeting& meeting,
                         const flow::Flow& flow) {
  const int64_t rank = suspect.input(meeting.stray).rank(), missing = suspect.input(meeting.host).rank() - rank;
  if (flow.kind() == flow::Kind::Contract && flow.inputs()[meeting.stray].axes[meeting.axis].how == Meets::Whole) {
    for (const size_t side : {size_t{1}, size_t{0}})
      finding.propose(suspect.with_input_followed_by(side, ".transpose(-2, -1)"));
    return;
  }
  if (suspect.step().flow == "class_loss" && meeting.met != meeting.meant) {
    finding.propose(suspect.with_input_followed_by(0, ".movedim(-1, 1)"));
    return;
  }
  const Step* maker = lineage.maker_of(suspect.input(meeting.stray));
  if (maker != nullptr && maker->flow == "reduce" && missing > 0) {
    const auto call = CallText::ending(suspect.source, {maker->span.begin, maker->span.end});
    if (call) finding.propose(Proposal{"keepdim=True", {call->with_argument(SIZE_MAX, "keepdim", "True")}});
  }
  const int64_t shift = meeting.met - meeting.meant;
  if (shift > 0 && shift <= missing) {
    std::string added;
    for (int64_t count = 0; count < shift; ++count)
      added += fmt::format(".unsqueeze({})", meeting.axis + 1 == rank ? -1 : meeting.axis + 1);
    finding.propose(suspect.with_input_followed_by(meeting.stray, added));
  }
  if (const int64_t other = meeting.axis - shift; shift != 0 && other >= 0 && other < rank) {
    finding.propose(suspect.with_input_followed_by(
        meeting.stray,
        fmt::format(".transpose({}, {})", std::min(other, meeting.axis), std::max(other, meeting.axis))));
  }
}

// Two axes were flattened in the wrong order.
void propose_other_flattening(Finding& finding, const Suspect& suspect, const Tensor& flat) {
  const Step* viewer = viewer_of(suspect, flat);
  const auto call = viewer != nullptr ? suspect.at(*viewer).call() : std::nullopt;
  if (!call || (viewer->flow != "regroup" && viewer->flow != "flatten")) return;
  const std::string code = fmt::format("transpose(0, 1).{}", viewer->op == "view" ? "reshape" : viewer->op);
  finding.propose(Proposal{code + "(…)", {{call->name(), code}}});
}

// The step that gave a column its axis of size 1, before any that only worked on its cells. Null if a view did.
const Step* maker_of_column(const Lineage& lineage, Tensor column) {
  constexpr int most_activations = 6;
  for (int count = 0; count < most_activations; ++count) {
    const Step* maker = lineage.maker_of(column);
    if (maker == nullptr || maker->outputs[0].tensor.sizes() != column.sizes()) return nullptr;
    const auto alike = std::ranges::find_if(
        maker->inputs, [&](const Operand& input) { return input.tensor.sizes() == column.sizes(); });
    if ((maker->flow != "elementwise" && maker->flow != "same") || alike == maker->inputs.end()) return maker;
    column = alike->tensor;
  }
  return nullptr;
}

// `x[:, None]` in the same expression asks for all pairs.
bool was_just_made_a_column(const Suspect& suspect, const Tensor& column) {
  const std::vector<Step>& steps = suspect.trace.steps;
  for (size_t index = suspect.index; index-- > 0 && steps[index].span.line == suspect.step().span.line;) {
    const Step& step = steps[index];
    if (step.outputs.size() == 1 && step.outputs[0].tensor.shares_storage_with(column) &&
        step.outputs[0].tensor.layout() == column.layout()) {
      return std::holds_alternative<Viewing>(step.action);
    }
  }
  return false;
}

// A square of all pairs is a mistake only by what made its column, or by what becomes of it.
bool are_pairs_unmeant(const Suspect& suspect, Lineage& lineage, size_t column, int64_t axis) {
  const Step& step = suspect.step();
  if (step.flow == "loss") return true;
  const Step* maker = maker_of_column(lineage, suspect.input(column));
  const Fate fate = fate_of(suspect, lineage);
  if (fate.meets_its_like || (fate.twin != nullptr && fate.twin < &step)) return false;
  if (fate.loss_partner != nullptr ||
      (maker != nullptr && (maker->flow == "linear" || maker->flow == "matmul" || maker->flow == "convolution")))
    return true;
  const bool compares = step.op == "sub" || step.op == "eq" || step.op == "ne";
  const bool is_last = axis + 2 == suspect.input(column).rank();
  if (maker == nullptr)
    return compares && is_last && fate.ends_in_one_number && !was_just_made_a_column(suspect, suspect.input(column));
  if (fate.twin != nullptr && !fate.ends_in_one_number) return false;
  const StepAxes& axes = lineage.axes_of(suspect.index);
  return fate.ends_in_one_number ||
         (!maker->inputs.empty() && stand_for_the_same(axes.inputs[column][axis], axes.inputs[1 - column][axis]));
}

// The axis that a layer takes for its features, and the parameter that gave their number.
std::optional<std::pair<int64_t, std::string_view>> features_of_layer(const Step& step) {
  const int64_t rank = step.inputs[0].tensor.rank();
  if (step.flow == "linear") return {{rank - 1, "in_features"}};
  if (step.flow == "layer_norm") return {{rank - 1, "normalized_shape"}};
  if (std::holds_alternative<Recurring>(step.action)) return {{rank - 1, "input_size"}};
  if (step.flow == "channel_norm" && step.argument("num_groups") == nullptr) return {{1, "num_features"}};
  if (step.flow != "convolution" || step.inputs.size() < 2) return std::nullopt;
  return {{rank + 1 - step.inputs[1].tensor.rank(), "in_channels"}};
}

}  // namespace

std::optional<Finding> find_wrong_meeting(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  constexpr std::array<std::string_view, 8> pairing = {"elementwise", "choose", "matmul",     "einsum",
                                                       "join",        "loss",   "class_loss", "attention"};
  if (step.inputs.size() < 2 || step.inputs.size() > 4 || std::ranges::count(pairing, step.flow) == 0 ||
      !has_twin_axes(step, lineage.axes_of(suspect.index)))
    return std::nullopt;
  const flow::Flow flow(step);
  const StepAxes& axes = lineage.axes_of(suspect.index);
  for (size_t stray = step.inputs.size(); stray-- > 0;) {
    for (size_t host = 0; host < step.inputs.size(); ++host) {
      const auto meeting = stray != host ? meeting_of(step, flow, axes, stray, host) : std::nullopt;
      if (!meeting ||
          (meeting->meant != meeting->met && is_symmetric_in(suspect.input(host), meeting->met, meeting->meant)))
        continue;
      const Operand &wrong = step.inputs[stray], &other = step.inputs[host];
      const bool is_reordered = meeting->meant == meeting->met;
      if (is_reordered && !is_surely_reordered(lineage, step, axes, *meeting)) continue;
      Finding finding = wrong_result(
          suspect, say("axes differ"),
          is_reordered
              ? say("Dim {} of {} meets dim {} of {}: the same parts, in another order.",
                    dim_words(wrong, meeting->axis), name_of(wrong), dim_words(other, meeting->met), name_of(other))
              : say("Dim {} of {} belongs with dim {} of {}, but meets its dim {}.", dim_words(wrong, meeting->axis),
                    name_of(wrong), dim_words(other, meeting->meant), name_of(other), dim_words(other, meeting->met)),
          say("Both have size {}, so nothing raises. Axes are paired by their places, counted from the last.",
              other.tensor.sizes()[meeting->met]),
          {exhibit_along(other, meeting->meant, {}), exhibit_along(wrong, meeting->axis, {})},
          flow.inputs()[host].axes[meeting->meant].to);
      propose_right_place(finding, suspect, lineage, *meeting, flow);
      if (is_reordered) propose_other_repeat(finding, suspect, lineage, wrong.tensor);
      if (is_reordered) propose_other_flattening(finding, suspect, wrong.tensor);
      return finding;
    }
  }
  return std::nullopt;
}

void propose_other_repeat(Finding& finding, const Suspect& suspect, const Lineage& lineage, const Tensor& repeated) {
  const Step* maker = lineage.maker_of(repeated);
  const auto call = maker != nullptr && maker->flow == "repeat"
                        ? CallText::ending(suspect.source, {maker->span.begin, maker->span.end})
                        : std::nullopt;
  if (!call || call->arguments().size() != repeated.sizes().size()) return;
  const Dims axes = differing_axes(maker->inputs[0].tensor.sizes(), maker->outputs[0].tensor.sizes());
  if (axes.size() != 1) return;
  const std::string code =
      fmt::format("repeat_interleave({}, dim={})", call->arguments()[axes[0]].value.of(suspect.source), axes[0]);
  finding.propose(Proposal{code, {{{call->name().begin, call->whole().end}, code}}});
}

std::optional<Finding> find_all_pairs(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  if ((step.flow != "elementwise" && step.flow != "loss") || step.inputs.size() != 2) return std::nullopt;
  const size_t column = suspect.input(0).rank() > suspect.input(1).rank() ? 0 : 1, row = 1 - column;
  const Sizes &sizes = suspect.input(column).sizes(), &flat = suspect.input(row).sizes();
  if (flat.empty() || sizes.size() != flat.size() + 1 || suspect.input(0).shares_storage_with(suspect.input(1)))
    return std::nullopt;
  // The column is the row with one more axis, of size 1, which shifts the axis before it.
  const int64_t added = std::mismatch(flat.begin(), flat.end(), sizes.begin()).first - flat.begin(), axis = added - 1;
  if (axis < 0 || sizes[added] != 1 || sizes[axis] < 2 ||
      !std::equal(flat.begin() + added, flat.end(), sizes.begin() + added + 1) ||
      !are_pairs_unmeant(suspect, lineage, column, axis))
    return std::nullopt;
  const int64_t count = sizes[axis], place = added == std::ssize(flat) ? -1 : added;
  Finding finding =
      wrong_result(suspect, say("all pairs"),
                   say("{} has shape {} and {} has {}, so each of the {} values meets all {}, not just its own.",
                       suspect.input_name(column), tuple_text(sizes), suspect.input_name(row),
                       tuple_text(suspect.input(row).sizes()), count, count),
                   say("Broadcasting stretches a column and a row into a square."),
                   {exhibit_along(step.inputs[column], axis, {}), exhibit_along(step.inputs[row], axis, {})}, axis);
  const Fate fate = fate_of(suspect, lineage);
  const Tensor* partner = fate.loss_partner;
  // Where the column is used twice, it is best mended where it is made.
  if (const Step* maker = fate.twin != nullptr ? maker_of_column(lineage, suspect.input(column)) : nullptr) {
    const std::string suffix = fmt::format(".squeeze({})", place);
    if (const SyntaxNode* made = suspect.source.expression_ending(suspect.at(*maker).range()))
      finding.propose(Proposal{"…" + suffix, {followed_by(suspect.source, range_of(*made), suffix)}});
    return finding;
  }
  if (partner == nullptr || partner->sizes() != sizes)
    finding.propose(suspect.with_input_followed_by(column, fmt::format(".squeeze({})", place)));
  if (partner == nullptr || partner->sizes() != flat)
    finding.propose(suspect.with_input_followed_by(row, fmt::format(".unsqueeze({})", place)));
  return finding;
}

std::optional<Finding> find_lengths_on_features(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  if (step.op != "div" || step.inputs.size() != 2 || suspect.input(1).rank() != 1 || suspect.input().rank() < 2)
    return std::nullopt;
  const Tensor &sums = suspect.input(), &counts = suspect.input(1);
  const int64_t last = sums.rank() - 1;
  if (counts.numel() < 2 || sums.sizes()[0] != counts.numel() || sums.sizes()[last] != counts.numel() ||
      !counts.is_known())
    return std::nullopt;
  const auto has_these_lengths = [&](const Step& other) {
    const auto* padding = std::get_if<Padding>(&other.action);
    if (padding == nullptr || std::ssize(padding->plan.lengths) != counts.numel()) return false;
    int64_t element = 0;
    return std::ranges::all_of(padding->plan.lengths, [&](int64_t length) {
      return static_cast<double>(length) == to_double(counts.at_element(element++));
    });
  };
  if (batch_axis(lineage, sums) != 0 || std::ranges::none_of(suspect.trace.steps, has_these_lengths))
    return std::nullopt;
  Finding finding = wrong_result(
      suspect, say("axes differ"),
      say("Dim {} of {} belongs with dim {} of {}, but meets its dim {}.", dim_words(step.inputs[1], 0),
          suspect.input_name(1), dim_words(step.inputs[0], 0), suspect.input_name(), dim_words(step.inputs[0], last)),
      say("Both have size {}, so nothing raises. Axes are paired by their places, counted from the last.",
          counts.numel()),
      {exhibit_along(step.inputs[0], 0, {}), exhibit_along(step.inputs[1], 0, {})});
  finding.propose(suspect.with_input_followed_by(1, placed_on_axis(0, sums.rank())));
  return finding;
}

std::optional<Finding> find_layer_on_other_axis(const Suspect& suspect, Lineage& lineage) {
  const auto features = features_of_layer(suspect.step());
  const Sizes& sizes = suspect.input().sizes();
  if (!features || features->first < 0 || features->first >= std::ssize(sizes)) return std::nullopt;
  const auto [met, parameter] = *features;
  const Axes& axes = lineage.axes_of(suspect.index).inputs[0];
  if (sizes[met] < 2 || std::ranges::count(sizes, sizes[met]) < 2 || witness_of(axes[met]) < Witness::Variable ||
      is_mixed(axes[met]))
    return std::nullopt;
  const auto maker = suspect.layer_maker();
  const auto given = maker ? maker->argument(0, parameter) : std::nullopt;
  const std::string_view code = given ? given->of(suspect.source) : "", name = code.substr(code.rfind('.') + 1);
  for (int64_t meant = 0; meant < std::ssize(sizes) && !name.empty() && text_of(axes[met]) != name; ++meant) {
    if (sizes[meant] != sizes[met] || text_of(axes[meant]) != name || witness_of(axes[meant]) < Witness::Variable)
      continue;
    const Operand& input = suspect.step().inputs[0];
    Finding finding = wrong_result(
        suspect, say("axes differ"),
        say("The layer was made for {}, which is dim {} of {}, but it works on dim {}.", name, meant, name_of(input),
            dim_words(input, met)),
        say("Both have size {}, so nothing raises. A layer finds its axis by its place, not by its size.", sizes[met]),
        {exhibit_along(input, meant, {})}, -1);
    finding.propose(suspect.with_input_followed_by(
        0, fmt::format(".{}({}, {})", std::abs(meant - met) == 1 ? "transpose" : "movedim", meant, met)));
    return finding;
  }
  return std::nullopt;
}

// An axis meets one of another name, since the axis of that name was reduced in its stead.
std::optional<Finding> find_wrong_axis_gathered(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  if (!step.flow.ends_with("loss") || step.inputs.size() < 2 || suspect.input().rank() == 0 ||
      suspect.input(1).rank() == 0)
    return std::nullopt;
  const std::vector<Axes>& axes = lineage.axes_of(suspect.index).inputs;
  const Axis &kept = axes[0][0], &wanted = axes[1][0];
  if (witness_of(kept) < Witness::Variable || witness_of(wanted) < Witness::Variable ||
      stand_for_the_same(kept, wanted))
    return std::nullopt;
  const Step* maker = maker_before(lineage, suspect.input(), {"elementwise", "linear"});
  if (maker == nullptr || maker->flow != "reduce") return std::nullopt;
  const Axes& before = lineage.axes_of(suspect.at(*maker).index).inputs[0];
  const auto place_of = [&](const Axis& axis) {
    return std::ranges::find_if(before, [&](const Axis& each) { return stand_for_the_same(each, axis); }) -
           before.begin();
  };
  const int64_t gone = place_of(wanted), left = place_of(kept);
  if (std::max(gone, left) == std::ssize(before) || flow::Flow(*maker).inputs()[0].axes[gone].how != Meets::Whole)
    return std::nullopt;
  Finding finding = wrong_result(
      suspect, say("axes differ"),
      say("Dim {} of {} meets dim {} of {}, since line {} reduced {} instead.", dim_words(step.inputs[0], 0),
          suspect.input_name(), dim_words(step.inputs[1], 0), suspect.input_name(1), maker->span.line, text_of(wanted)),
      say("Both have size {}, so nothing raises. Axes are paired by their places, counted from the last.",
          suspect.input().sizes()[0]),
      {exhibit_along(maker->inputs[0], gone, {}), exhibit_along(step.inputs[1], 0, {})});
  propose_dim(finding, suspect.at(*maker), left);
  return finding;
}

}  // namespace stridescope::advice
