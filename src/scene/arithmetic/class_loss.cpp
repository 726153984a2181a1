// cross_entropy and nll_loss, where the targets are class numbers.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scene/arithmetic/arithmetic.hpp"
#include "scene/arithmetic/worksheet.hpp"
#include "scene/drawing/notation.hpp"
#include "text/message.hpp"

namespace stridescope::scene {
namespace {

constexpr int64_t most_class_scores_read = int64_t{1} << 16U;

const Given* setting_of_loss(const Step& step, std::string_view name, std::string_view position) {
  const Given* named = step.argument(name);
  return named != nullptr ? named : step.argument(position);
}

// The loss of each target, worked out again from the step's inputs.
class TargetLosses {
 public:
  explicit TargetLosses(const Step& step)
      : step_(&step),
        classes_(step.inputs[0].tensor.rank() > 1 ? 1 : 0),
        ignored_(number_in(setting_of_loss(step, "ignore_index", "4")).value_or(-100)) {}

  const Operand& scores() const { return step_->inputs[0]; }
  const Operand& targets() const { return step_->inputs[1]; }
  bool takes_logits() const { return step_->op != "nll_loss"; }
  bool is_ignored(const Index& target) const { return number_at(targets().tensor, target) == ignored_; }
  std::string ignored_text() const { return fmt::to_string(ignored_); }
  bool can_list_targets() const {
    return targets().tensor.is_known() && targets().tensor.numel() <= most_class_scores_read;
  }

  // Empty if they cannot be listed.
  std::vector<Index> counted() const {
    std::vector<Index> found;
    for (int64_t element = 0; can_list_targets() && element < targets().tensor.numel(); ++element) {
      if (Index target = targets().tensor.layout().index_of(element); !is_ignored(target))
        found.push_back(std::move(target));
    }
    return found;
  }

  // The cell of the scores that a target names.
  std::optional<Index> picked_by(const Index& target) const {
    const double label = number_at(targets().tensor, target).value_or(-1);
    if (is_ignored(target) || !(label >= 0 && label < static_cast<double>(class_count()))) return std::nullopt;
    return score_of(target, static_cast<int64_t>(label));
  }

  Index target_of(Index score) const {
    score.erase(score.begin() + classes_);
    return score;
  }

  Term weight_of(const Index& target) const {
    const auto picked = picked_by(target);
    return picked && step_->inputs.size() > 2 ? Term::of(step_->inputs[2], {(*picked)[classes_]}) : Term::of(1);
  }

  Operand pictured() const {
    const bool is_known =
        scores().tensor.numel() <= most_class_scores_read &&
        std::ranges::all_of(step_->inputs, [](const Operand& input) { return input.tensor.is_known(); });
    const auto read = [all = *this](int64_t element) {
      return all.loss_of(all.targets().tensor.layout().index_of(element));
    };
    Operand losses = pictured_operand(text::say("losses"), targets().tensor.sizes(),
                                      is_known ? read : std::function<double(int64_t)>());
    losses.axes = targets().axes;
    return losses;
  }

  // "log(exp(2) + exp(1)) − 2", the negative logarithm of the target's share in a softmax.
  Working work(const Operand& losses, const Index& target) const {
    Working working = {.subject = cell_text(losses, target), .joiner = " + ", .is_arithmetic = true};
    if (is_ignored(target)) return {.subject = text::say("{} is ignored", cell_text(targets(), target))};
    const auto picked = picked_by(target);
    const Term own = picked ? Term::of(scores(), *picked)
                            : Term{fmt::format("{}[…, {}]", cell_text(scores(), {}), cell_text(targets(), target))};
    working.is_exact = own.is_exact && weight_of(target).is_exact;
    working.set_terms(takes_logits() ? class_count() : 1, [&](int64_t label) {
      const Term score = takes_logits() ? Term::of(scores(), score_of(target, label)) : own;
      working.is_exact = working.is_exact && score.is_exact;
      return takes_logits() ? "exp(" + score.text + ")" : "−" + score.enclosed();
    });
    if (takes_logits()) std::tie(working.before, working.after) = std::pair("log(", ") − " + own.enclosed());
    if (step_->inputs.size() > 2) {
      working.before = (picked ? weight_of(target).text : "weight") + " × (" + working.before;
      working.after += ")";
    }
    working.set_outcome(Term::of(losses, target));
    return working;
  }

 private:
  int64_t class_count() const { return scores().tensor.sizes()[classes_]; }

  Index score_of(Index target, int64_t label) const {
    target.insert(target.begin() + classes_, label);
    return target;
  }

  double loss_of(const Index& target) const {
    const auto picked = picked_by(target);
    if (!picked) return 0;
    const auto score = [&](int64_t label) { return number_at(scores().tensor, score_of(target, label)).value_or(NAN); };
    double largest = -HUGE_VAL, sum = 0;
    for (int64_t label = 0; label < class_count(); ++label) largest = std::max(largest, score(label));
    for (int64_t label = 0; label < class_count(); ++label) sum += std::exp(score(label) - largest);
    const double loss = (takes_logits() ? largest + std::log(sum) : 0) - score((*picked)[classes_]);
    return loss * weight_of(target).value.value_or(NAN);
  }

  const Step* step_;
  int64_t classes_;
  double ignored_;
};

std::function<void(CellLook&, const Index&)> hatching_of_ignored(const TargetLosses& all) {
  return [all](CellLook& look, const Index& target) {
    if (all.is_ignored(target)) look.style = CellStyle::Padding;
  };
}

Worksheet sheet_of_targets(const Step& step, const TargetLosses& all, const Operand& losses) {
  const auto each = std::make_shared<Step>(step);
  each->outputs = {losses};
  Worksheet sheet = worksheet_of(each);
  sheet.parts[0].restyle = [all](CellLook& look, const Index& score) {
    if (all.is_ignored(all.target_of(score))) look.style = CellStyle::Padding;
    if (all.picked_by(all.target_of(score)) == score) look.ring = look.tint.edge;
  };
  sheet.parts[0].picked_for = [all](const Index& target) { return all.picked_by(target); };
  sheet.parts[1].restyle = sheet.parts[sheet.result].restyle = hatching_of_ignored(all);
  if (const auto counted = all.counted(); !counted.empty() && all.is_ignored(sheet.usual_cell))
    sheet.usual_cell = counted[0];
  sheet.work = [all, losses](const Index& target) { return all.work(losses, target); };
  return sheet;
}

Worksheet sheet_of_total(const Step& step, const TargetLosses& all, const Operand& losses, bool is_mean) {
  Worksheet sheet = worksheet_of(pictured_step(is_mean ? "mean" : "sum", "reduce", {losses}, step.outputs[0]));
  sheet.parts[0].restyle = hatching_of_ignored(all);
  sheet.parts[0].skips_hatched = true;
  sheet.work = [&step, all, losses, is_mean](const Index& /*cell*/) {
    const std::vector<Index> counted = all.counted();
    Working working = {.subject = cell_text(step.outputs[0], {}), .joiner = " + ", .is_arithmetic = true};
    working.set_terms(std::ssize(counted), [&](int64_t number) {
      const Term term = Term::of(losses, counted[number]);
      working.is_exact = working.is_exact && term.is_exact;
      return term.enclosed();
    });
    double divisor = 0;
    for (const Index& target : counted) divisor += all.weight_of(target).value.value_or(NAN);
    const std::string shares = std::isnan(divisor)      ? "?"
                               : step.inputs.size() > 2 ? Term::of(divisor).text
                                                        : fmt::to_string(counted.size());
    if (is_mean) std::tie(working.before, working.after) = std::pair("(", ") ÷ " + shares);
    working.set_outcome(Term::of(step.outputs[0], {}));
    return working;
  };
  return sheet;
}

Beat beat_of_total(const Step& step, const TargetLosses& all, bool is_mean) {
  using text::say;
  const std::string result = name_of(step.outputs[0]);
  const int64_t left_out = all.can_list_targets() ? all.targets().tensor.numel() - std::ssize(all.counted()) : -1;
  return {say("result"),
          !is_mean                 ? say("{} is the sum of the losses.", result)
          : step.inputs.size() > 2 ? say("{} is the sum of the losses, over the sum of their weights.", result)
                                   : say("{} is the mean of the losses.", result),
          left_out == 0  ? say("No target equals ignore_index, {}, so all of them count.", all.ignored_text())
          : left_out < 0 ? say("Targets that equal ignore_index, {}, do not count.", all.ignored_text())
                         : text::say_count(left_out, "{} target equals ignore_index, {}, and does not count.",
                                           "{} targets equal ignore_index, {}, and do not count.", all.ignored_text()),
          3};
}

}  // namespace

std::unique_ptr<Storyboard> class_loss_storyboard(const Step& step) {
  using enum SheetBeat::Phase;
  using text::say;
  const auto is_given = [&](std::string_view name, std::string_view position) {
    return number_in(setting_of_loss(step, name, position)).has_value();
  };
  if (step.flow != "class_loss" || step.inputs.size() < 2 ||
      step.inputs[1].tensor.rank() + 1 != step.inputs[0].tensor.rank() ||
      number_in(setting_of_loss(step, "label_smoothing", "7")).value_or(0) != 0 || is_given("size_average", "3") ||
      is_given("reduce", "5"))
    return nullptr;
  const TargetLosses all(step);
  if (step.inputs.size() > 2 &&
      step.inputs[2].tensor.sizes() != Sizes{step.inputs[0].tensor.size(all.scores().tensor.rank() > 1 ? 1 : 0)})
    return nullptr;
  const Given* reduction = setting_of_loss(step, "reduction", "6");
  const bool is_mean = reduction == nullptr || reduction->text == "mean";
  const bool has_total = step.outputs[0].tensor.sizes() != all.targets().tensor.sizes();
  if (has_total && step.outputs[0].tensor.rank() > 0) return nullptr;
  const std::string axis = axis_words(all.scores(), all.scores().tensor.rank() > 1 ? 1 : 0);
  std::vector<SheetBeat> beats = {
      {{say("losses"),
        say("Each value of {} picks one class along {} of {}.", name_of(all.targets()), axis, name_of(all.scores())),
        all.takes_logits() ? say("Its loss is minus the logarithm of the share that a softmax gives that class.")
                           : say("Its loss is minus that score."),
        4}}};
  if (has_total) beats.push_back({beat_of_total(step, all, is_mean), 1, One});
  return sheet_storyboard(std::move(beats), [&step, all, has_total, is_mean] {
    const Operand losses = has_total ? all.pictured() : step.outputs[0];
    std::vector<Worksheet> sheets = {sheet_of_targets(step, all, losses)};
    if (has_total) sheets.push_back(sheet_of_total(step, all, losses, is_mean));
    return sheets;
  });
}

}  // namespace stridescope::scene
