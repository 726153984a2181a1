#include "advice/culprits.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "flow/flow.hpp"
#include "text/metrics.hpp"

namespace stridescope::advice {
namespace {

using How = flow::AxisUse::How;

// Walks from an input of the failed step towards the start of the trace, one maker at a time.
class Trail {
 public:
  Trail(const Suspect& suspect, size_t input) : suspect_(suspect), index_(suspect.index) { has_maker_ = go_to(input); }

  bool has_maker() const { return has_maker_; }
  Suspect maker() const { return {suspect_.trace, index_, suspect_.source}; }
  const Step& step() const { return suspect_.trace.steps[index_]; }
  const Operand& result() const { return step().outputs[output_]; }
  flow::Flow rule() const { return flow::Flow(step(), output_); }

  // To the step that made an input of this one. False, and it stays, if none did, as for a layer's weights.
  bool go_to(size_t input) {
    const Tensor& tensor = step().inputs[input].tensor;
    const auto is_it = [&](const Operand& made) {
      return made.tensor.shares_storage_with(tensor) && made.tensor.layout() == tensor.layout();
    };
    for (size_t index = index_; index-- > 0;) {
      const Step& earlier = suspect_.trace.steps[index];
      const auto made = std::ranges::find_if(earlier.outputs, is_it);
      if (made == earlier.outputs.end() || std::holds_alternative<Writing>(earlier.action)) continue;
      index_ = index;
      output_ = static_cast<size_t>(made - earlier.outputs.begin());
      return true;
    }
    return false;
  }

  // Past every step whose result is as one of its inputs was.
  void go_while(const std::function<bool(const Tensor& input, const Tensor& result)>& are_alike) {
    for (size_t input = 0; input < std::min<size_t>(step().inputs.size(), 2);) {
      input = are_alike(step().inputs[input].tensor, result().tensor) && go_to(input) ? 0 : input + 1;
    }
  }

 private:
  const Suspect& suspect_;
  size_t index_;
  size_t output_ = 0;
  bool has_maker_ = false;
};

Culprit culprit_at(const Source& source, SourceSpan span, Message sentence) {
  constexpr float most_letters = 60;
  if (span.begin > span.end || span.end > source.size()) span = {};  // A recording may say anything.
  std::string code;
  for (const char letter : Range{span.begin, span.end}.of(source)) {
    const bool is_blank = letter == ' ' || letter == '\n' || letter == '\r';
    if (!is_blank || !code.ends_with(' ')) code += is_blank ? ' ' : letter;
  }
  return {span, text::elided(code, {text::Face::Mono, 1}, most_letters * 0.6F), std::move(sentence)};
}

std::optional<Culprit> layer_culprit(const Suspect& call, int64_t size) {
  const auto maker = call.layer_maker();
  if (!maker) return std::nullopt;
  const SourceSpan span = {maker->line(), maker->whole().begin, maker->whole().end};
  return culprit_at(call.source, span, say("The {} comes from this layer.", size));
}

Message change_of_shape(const Trail& trail) {
  const Step& step = trail.step();
  const std::string made = tuple_text(trail.result().tensor.sizes());
  if (step.inputs.empty() || step.inputs[0].tensor.sizes() == trail.result().tensor.sizes())
    return say("{} is made with shape {}.", name_of(trail.result()), made);
  return say("{} turns shape {} into {}.", op_words(step.op), tuple_text(step.inputs[0].tensor.sizes()), made);
}

struct InputAxis {
  size_t input = 0;
  int64_t axis = 0;
};

bool reaches(const flow::AxisUse& use, int64_t axis) {
  return use.to >= 0 && axis >= use.to && axis < use.to + (use.how == How::Regrouped ? use.size : 1);
}

// The axis of an input that the result's has its size from.
std::optional<InputAxis> source_of_size(const Trail& trail, const flow::Flow& rule, int64_t axis) {
  const Tensor& result = trail.result().tensor;
  for (size_t input = 0; input < rule.inputs().size(); ++input) {
    const Sizes& sizes = trail.step().inputs[input].tensor.sizes();
    if (rule.kind() == flow::Kind::Opaque && sizes == result.sizes()) return InputAxis{input, axis};
    for (int64_t own = 0; own < std::ssize(rule.inputs()[input].axes); ++own) {
      if (reaches(rule.inputs()[input].axes[own], axis) && sizes[own] == result.sizes()[axis])
        return InputAxis{input, own};
    }
  }
  return std::nullopt;
}

Message origin_of_size(const Trail& trail, const flow::Flow& rule, int64_t axis) {
  const int64_t size = trail.result().tensor.sizes()[axis];
  Sizes merged;
  for (size_t own = 0; !rule.inputs().empty() && own < rule.inputs()[0].axes.size(); ++own) {
    const flow::AxisUse& use = rule.inputs()[0].axes[own];
    if (use.how == How::Regrouped && reaches(use, axis)) merged.push_back(trail.step().inputs[0].tensor.sizes()[own]);
  }
  if (merged.size() > 1 && count_elements(merged) == size) {
    return say("The {} is {}, which {} merges here.", size, fmt::to_string(fmt::join(merged, " × ")),
               op_words(trail.step().op));
  }
  return say("The {} starts here: {}", size, change_of_shape(trail));
}

Culprit size_culprit(Trail& trail, const Fault& fault) {
  for (int64_t axis = fault.axis;;) {
    const Step& step = trail.step();
    const Source& source = trail.maker().source;
    const flow::Flow rule = trail.rule();
    const int64_t size = trail.result().tensor.sizes()[axis];
    const auto from = source_of_size(trail, rule, axis);
    if (!from) return culprit_at(source, step.span, origin_of_size(trail, rule, axis));
    const Tensor& before = step.inputs[from->input].tensor;
    if (rule.kind() == flow::Kind::Move && before.rank() == trail.result().tensor.rank() &&
        before.sizes()[axis] == fault.wanted) {
      return culprit_at(source, step.span,
                        say("{} moves the {} from dim {} to dim {}, where the {} was.", op_words(step.op), size,
                            dim_words(step.inputs[from->input], from->axis), axis, fault.wanted));
    }
    if (!trail.go_to(from->input)) {
      const auto layer = from->input > 0 ? layer_culprit(trail.maker(), size) : std::nullopt;
      return layer ? *layer : culprit_at(source, step.span, change_of_shape(trail));
    }
    axis = from->axis;
  }
}

bool squeezes_batch_away(const Step& step) {
  const Given* dim = step.argument("dim");
  if (step.flow != "squeeze" || step.inputs.empty() || (dim && dim->kind != Given::Kind::None)) return false;
  return step.inputs[0].tensor.rank() > 0 && step.inputs[0].tensor.sizes()[0] == 1;
}

// A fix at the failing call would suit only a batch of one.
void propose_keeping_batch(Finding& finding, const Suspect& squeezing) {
  const auto call = squeezing.call();
  if (!call) return;
  Dims others;
  for (int64_t axis = 1; axis < squeezing.input().rank(); ++axis) {
    if (squeezing.input().sizes()[axis] == 1) others.push_back(axis);
  }
  finding.proposals.clear();
  if (others.empty()) {
    const Range kept = call->arguments().empty() ? call->receiver() : call->arguments()[0].value;
    finding.propose(
        Proposal{say("leave out squeeze()"), {{call->whole(), code_followed_by(squeezing.source, kept, "")}}});
  } else {
    finding.propose(squeezing.with_argument(
        SIZE_MAX, "dim", others.size() == 1 ? spelled_out(others) : "(" + spelled_out(others) + ")"));
  }
}

Culprit rank_culprit(Trail& trail, const Fault& fault, Finding& finding) {
  trail.go_while([](const Tensor& input, const Tensor& result) { return input.rank() == result.rank(); });
  const Step& step = trail.step();
  if (trail.result().tensor.rank() >= fault.wanted || !squeezes_batch_away(step))
    return culprit_at(trail.maker().source, step.span, change_of_shape(trail));
  propose_keeping_batch(finding, trail.maker());
  return culprit_at(trail.maker().source, step.span,
                    say("squeeze() drops every axis of size 1, so a batch of one loses dim 0 too: {} becomes {}.",
                        tuple_text(step.inputs[0].tensor.sizes()), tuple_text(trail.result().tensor.sizes())));
}

Culprit count_culprit(Trail& trail) {
  trail.go_while([](const Tensor& input, const Tensor& result) { return input.numel() == result.numel(); });
  return culprit_at(trail.maker().source, trail.step().span, change_of_shape(trail));
}

std::optional<Culprit> strides_culprit(Trail& trail) {
  trail.go_while([](const Tensor& input, const Tensor& result) {
    return !input.is_contiguous() && (input.shares_storage_with(result) || input.strides() == result.strides());
  });
  const Step& step = trail.step();
  if (step.inputs.empty() || !std::holds_alternative<Viewing>(step.action)) return std::nullopt;
  return culprit_at(trail.maker().source, step.span,
                    say("{} turns strides {} into {}, and moves no element.", op_words(step.op),
                        tuple_text(step.inputs[0].tensor.strides()), tuple_text(trail.result().tensor.strides())));
}

std::optional<Culprit> culprit_of(const Fault& fault, const Suspect& suspect, Finding& finding) {
  if (fault.kind == Fault::Kind::Setting) return layer_culprit(suspect, fault.wanted);
  Trail trail(suspect, fault.input);
  if (!trail.has_maker()) return std::nullopt;
  if (fault.kind == Fault::Kind::Rank) return rank_culprit(trail, fault, finding);
  if (fault.kind == Fault::Kind::Shape) return count_culprit(trail);
  if (fault.kind == Fault::Kind::Strides) return strides_culprit(trail);
  return fault.axis < trail.result().tensor.rank() ? std::optional(size_culprit(trail, fault)) : std::nullopt;
}

}  // namespace

std::vector<Note> name_culprits(Finding& finding, const Suspect& suspect) {
  std::vector<Culprit>& culprits = finding.diagnosis.culprits;
  std::vector<Note> notes;
  const SourceSpan& failed = suspect.step().span;
  const auto changes_a_tensor = [&](const Culprit& culprit) {
    return std::ranges::none_of(suspect.trace.steps, [&](const Step& step) {
      return step.span.end == culprit.span.end && std::holds_alternative<Creation>(step.action);
    });
  };
  for (const Fault& fault : finding.faults) {
    const auto is_inside = [&](const Culprit& each) {
      return each.span.begin > failed.begin && each.span.end <= failed.end;
    };
    auto culprit = culprit_of(fault, suspect, finding);
    // What is written inside the failing call needs no pointing out, but a reshape there only passes a count on.
    if (culprit && is_inside(*culprit) && fault.kind == Fault::Kind::Size)
      culprit = culprit_of({.kind = Fault::Kind::Shape, .input = fault.input}, suspect, finding);
    if (!culprit || culprit->span.line == 0 || is_inside(*culprit)) continue;
    if (std::ranges::any_of(culprits, [&](const Culprit& other) { return other.sentence == culprit->sentence; }))
      continue;
    culprits.push_back(*culprit);
    if (fault.kind != Fault::Kind::Strides && culprit->span.line != failed.line && changes_a_tensor(*culprit))
      notes.push_back({NoteLevel::Info, culprit->span.line, culprit->sentence});
  }
  // A small stage shows only the first.
  std::stable_partition(culprits.begin(), culprits.end(), changes_a_tensor);
  return notes;
}

}  // namespace stridescope::advice
