#include "scene/arithmetic/working.hpp"

#include <algorithm>
#include <cmath>

#include "scene/arithmetic/formulas.hpp"
#include "scene/drawing/notation.hpp"
#include "text/message.hpp"

namespace stridescope::scene {
namespace {

bool gives_result(const Formula& formula, const WorkedCell& worked, const Term& result) {
  if (!formula.value || !result.value) return !formula.needs_check;
  if (!std::isfinite(*formula.value) || !std::isfinite(*result.value))
    return *formula.value == *result.value || (std::isnan(*formula.value) && std::isnan(*result.value));
  const DType dtype = worked.step.outputs[0].tensor.dtype();
  const double share = !is_floating(dtype) ? 1e-15 : item_size(dtype) == 2 ? 2e-2 : 1e-4;
  return std::abs(*formula.value - *result.value) <= share * (formula.magnitude + std::abs(*result.value)) + 1e-30;
}

// The call on the very cells that it reads, which holds for any op.
Working call_on_sources(const WorkedCell& worked) {
  constexpr size_t most_operands = 6;
  Working working = {.before = short_name(worked.step.op) + "(", .joiner = ", ", .after = ")"};
  for (const flow::Region& region : std::span(worked.sources).first(std::min(worked.sources.size(), most_operands))) {
    const Term term = region.count() == 1 && worked.flow.kind() == flow::Kind::Elementwise
                          ? worked.term(region)
                          : Term{block_text(worked.operand(region), region.axes)};
    working.terms.push_back(term.text);
    working.is_exact = working.is_exact && term.is_exact;
  }
  if (worked.flow.kind() == flow::Kind::Elementwise) {
    for (const BoundArgument& argument : worked.step.arguments) {
      const bool is_number = argument.value.kind == Given::Kind::Real || argument.value.kind == Given::Kind::Integer;
      if (!is_number || (argument.name == "alpha" && !worked.changes("alpha", 1))) continue;
      const bool is_named = argument.name.find_first_not_of("0123456789") != std::string::npos;
      const std::string number =
          argument.value.kind == Given::Kind::Real ? argument.value.text : fmt::to_string(argument.value.number);
      working.terms.push_back(short_name((is_named ? argument.name + "=" : "") + number));
    }
  }
  // An axis that is read whole and stays, as in a sort, gives a line of results.
  Sizes places;
  for (const flow::AxisUse& use : worked.flow.inputs()[worked.sources[0].operand].axes) {
    if (use.how == flow::AxisUse::How::Whole && use.to >= 0 && worked.flow.kind() == flow::Kind::Reduce &&
        worked.step.outputs[0].tensor.sizes()[use.to] > 1)
      places.push_back(worked.cell[use.to]);
  }
  if (!places.empty()) working.after += short_list(places);
  working.count = std::ssize(working.terms);
  return working;
}

// "table[ids[1], 0] = table[4, 0]" where one index chose, and else the cell alone.
Working copy_of_cell(const WorkedCell& worked, const flow::Region& copied) {
  const Operand& operand = worked.operand(copied);
  Working working = {.terms = {cell_text(operand, copied.at(0))}, .count = 1};
  const std::vector<flow::AxisUse>& uses = worked.flow.inputs()[copied.operand].axes;
  std::vector<const flow::Region*> indices;
  for (const flow::Region& region : worked.sources) {
    if (worked.flow.inputs()[region.operand].role == flow::Role::Index && region.count() == 1)
      indices.push_back(&region);
  }
  if (indices.empty() ||
      std::ranges::count(uses, flow::AxisUse::How::Chosen, &flow::AxisUse::how) != std::ssize(indices))
    return working;
  std::string places;
  for (size_t axis = 0, next = 0; axis < uses.size(); ++axis) {
    const flow::Region* index = uses[axis].how == flow::AxisUse::How::Chosen ? indices[next++] : nullptr;
    places += axis > 0 ? ", " : "";
    places +=
        index != nullptr ? cell_text(worked.operand(*index), index->at(0)) : fmt::to_string(copied.axes[axis].first);
  }
  working.before = fmt::format("{}[{}] = ", cell_text(operand, {}), places);
  return working;
}

// The one cell among the sources whose value the result has, if the op only chooses.
const flow::Region* copied_source(const WorkedCell& worked, const Term& result) {
  if (worked.flow.kind() != flow::Kind::LookUp && worked.flow.kind() != flow::Kind::Move) return nullptr;
  const flow::Region* copied = nullptr;
  for (const flow::Region& region : worked.sources) {
    if (worked.flow.inputs()[region.operand].role != flow::Role::Data) continue;
    if (copied != nullptr || region.count() != 1) return nullptr;
    copied = &region;
  }
  const bool differs = copied != nullptr && result.value && worked.term(*copied).text != result.text;
  return differs ? nullptr : copied;
}

// where and masked_fill: the mask, and the side that it takes. Likewise an index that has a number written.
std::optional<Working> choice_of_side(const WorkedCell& worked) {
  const flow::Region& mask = worked.sources.back();
  const flow::Role role = worked.flow.inputs()[mask.operand].role;
  const bool fills = worked.flow.kind() == flow::Kind::LookUp && role != flow::Role::Data &&
                     worked.sources.size() == 1 && mask.count() == 1;
  if (!fills && (worked.flow.kind() != flow::Kind::Elementwise || role != flow::Role::Mask)) return std::nullopt;
  const Term flag = worked.term(mask);
  if (!flag.value) return std::nullopt;
  Working working = {.subject = text::say("{} is {}, so {}", cell_text(worked.operand(mask), mask.at(0)), flag.text,
                                          cell_text(worked.step.outputs[0], worked.cell))};
  if (worked.sources.size() == 2)
    working.terms = {cell_text(worked.operand(worked.sources[0]), worked.sources[0].at(0))};
  working.count = std::ssize(working.terms);
  return working;
}

Working working_for(const WorkedCell& worked, const Term& result) {
  using flow::Kind;
  if (worked.sources.empty()) return {};
  if (const flow::Region* copied = copied_source(worked, result)) return copy_of_cell(worked, *copied);
  if (auto choice = choice_of_side(worked)) return *choice;
  const Kind kind = worked.flow.kind();
  std::vector<std::optional<Formula>> formulas;
  if (kind == Kind::Elementwise) formulas = {infix_formula(worked, false), infix_formula(worked, true)};
  if (kind == Kind::Reduce || kind == Kind::Scan)
    formulas = {line_formula(worked), norm_formula(worked), variance_formula(worked)};
  if (kind == Kind::Contract || kind == Kind::Window) formulas = {product_formula(worked), line_formula(worked)};
  for (std::optional<Formula>& formula : formulas) {
    if (!formula || !gives_result(*formula, worked, result)) continue;
    formula->working.is_arithmetic = true;
    return std::move(formula->working);
  }
  Working call = call_on_sources(worked);
  if (!formulas.empty() && formulas[0] && formulas[0]->needs_check && kind == Kind::Elementwise) {
    call = {.subject = text::say("{} is made from {}", cell_text(worked.step.outputs[0], worked.cell), call.terms[0])};
  }
  return call;
}

}  // namespace

void Working::set_terms(int64_t all, const std::function<std::string(int64_t)>& term) {
  count = all;
  terms.clear();
  for (int64_t number = 0; number < std::min(all, most_terms); ++number)
    terms.push_back(term(number + 1 == most_terms ? all - 1 : number));
}

void Working::set_outcome(const Term& result) {
  if (result.value) outcome = result.text;
  is_outcome_exact = result.is_exact;
}

std::string Working::written(int64_t most, bool names_subject) const {
  std::string line = names_subject || terms.empty() ? subject : "";
  if (!terms.empty()) {
    const bool is_whole = count <= std::min(most, most_terms);
    line += (line.empty() ? "" : is_exact || !is_arithmetic ? " = " : " ≈ ") + before;
    const size_t leading = is_whole ? terms.size() - 1 : std::min<size_t>(terms.size(), std::max<int64_t>(most, 2)) - 1;
    for (size_t number = 0; number < leading; ++number) line += terms[number] + joiner;
    line += (is_whole || count <= 2 ? "" : "…" + joiner) + terms.back() + after;
  }
  return outcome ? line + (is_exact && is_outcome_exact ? " = " : " ≈ ") + *outcome : line;
}

std::string Working::fitted(text::Font font, float width) const {
  const auto fits = [&](const std::string& line) { return text::width_of(line, font) <= width; };
  // A short sum is worth more whole than with its subject.
  constexpr int64_t most_kept_whole = 6;
  for (const bool names_subject : {true, false}) {
    if (std::string line = written(most_terms, names_subject); count <= most_kept_whole && fits(line)) return line;
  }
  for (const bool names_subject : {true, false}) {
    for (int64_t most = count <= most_terms ? most_terms : 4; most >= 2; --most) {
      if (std::string line = written(most, names_subject); fits(line)) return line;
    }
  }
  // Terms are never cut, since what was left of them would be untrue.
  const std::string result = outcome ? (is_exact && is_outcome_exact ? " = " : " ≈ ") + *outcome : "";
  if (std::string line = count > 1 ? before + terms[0] + joiner + "…" + after + result : ""; count > 1 && fits(line))
    return line;
  return outcome ? text::elided(subject, font, width - text::width_of(result, font)) + result : "";
}

Working work_out(const Step& step, const flow::Flow& flow, const Index& cell) {
  const Term result = Term::of(step.outputs[0], cell);
  const WorkedCell worked = {step, flow, cell, flow.sources(cell).value_or(flow::Regions())};
  Working working = working_for(worked, result);
  if (working.subject.empty()) working.subject = cell_text(step.outputs[0], cell);
  working.set_outcome(result);
  return working;
}

std::string sign_of(const Step& step) {
  const Given* alpha = step.argument("alpha");
  if (alpha != nullptr && number_in(alpha) != 1) return "";
  return std::string(infix_sign(step.op.ends_with('_') ? step.op.substr(0, step.op.size() - 1) : step.op));
}

}  // namespace stridescope::scene
