#include "scene/arithmetic/formulas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace stridescope::scene {
namespace {

constexpr int64_t most_terms_added = 4096;

using Fold = double (*)(double, double);

struct Infix {
  std::string_view ops, sign;
  Fold apply;
  bool may_be_reflected = false;  // For an array, `2 - a` is recorded as `a - 2` is.
};

constexpr Infix infixes[] = {
    {" add ", "+", [](double a, double b) { return a + b; }},
    {" sub subtract ", "−", [](double a, double b) { return a - b; }, true},
    {" mul multiply outer ger einsum ", "×", [](double a, double b) { return a * b; }},
    {" div divide true_divide ", "÷", [](double a, double b) { return a / b; }, true},
    {" floor_divide ", "//", [](double a, double b) { return std::floor(a / b); }},
    {" remainder mod ", "%", [](double a, double b) { return a - b * std::floor(a / b); }},
    {" pow power ", "**", [](double a, double b) { return std::pow(a, b); }},
    {" eq equal ", "==", [](double a, double b) { return a == b ? 1. : 0.; }},
    {" ne not_equal ", "!=", [](double a, double b) { return a != b ? 1. : 0.; }},
    {" lt less ", "<", [](double a, double b) { return a < b ? 1. : 0.; }},
    {" le less_equal ", "≤", [](double a, double b) { return a <= b ? 1. : 0.; }},
    {" gt greater ", ">", [](double a, double b) { return a > b ? 1. : 0.; }},
    {" ge greater_equal ", "≥", [](double a, double b) { return a >= b ? 1. : 0.; }},
};

bool is_listed_op(std::string_view ops, std::string_view op) {
  return ops.find(" " + std::string(op) + " ") != std::string_view::npos;
}

const Infix* infix_of(std::string_view op) {
  const auto* found = std::ranges::find_if(infixes, [&](const Infix& each) { return is_listed_op(each.ops, op); });
  return found == std::end(infixes) ? nullptr : found;
}

// The tensors' cells and the numbers among the arguments, in their order.
std::vector<Term> operands_in_order(const WorkedCell& worked) {
  std::vector<Term> terms;
  if (worked.sources.size() == 2) return {worked.term(worked.sources[0]), worked.term(worked.sources[1])};
  for (const BoundArgument& argument : worked.step.arguments) {
    if (argument.name == "alpha" || argument.name == "out") continue;
    if (const auto number = number_in(&argument.value)) {
      terms.push_back(argument.value.kind == Given::Kind::Real ? Term::of(*number)
                                                               : Term{fmt::to_string(argument.value.number), number});
    } else if (argument.value.kind == Given::Kind::Input && worked.sources.size() == 1) {
      terms.push_back(worked.term(worked.sources[0]));
    }
  }
  return terms;
}

// Calls `take` with the value of each cell. False if one is not known, or there are too many.
template <typename Take>
bool each_value_of(const WorkedCell& worked, const flow::Region& region, const Take& take) {
  const int64_t count = region.count();
  for (int64_t number = 0; number < count; ++number) {
    const auto value =
        count <= most_terms_added ? number_at(worked.operand(region).tensor, region.at(number)) : std::nullopt;
    if (!value) return false;
    take(*value);
  }
  return true;
}

struct LineForm {
  std::string_view ops, before, joiner, after, term;
  double start;
  Fold fold;
};

constexpr Fold add_term = [](double sum, double term) { return sum + term; };
constexpr Fold add_power = [](double sum, double term) { return sum + std::exp(term); };
constexpr std::string_view means =
    " mean avg_pool1d avg_pool2d avg_pool3d adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d ";

constexpr LineForm line_forms[] = {
    {" sum cumsum einsum trace fold ", "", " + ", "", "", 0, add_term},
    {means, "(", " + ", ")", "", 0, add_term},
    {" prod cumprod ", "", " × ", "", "", 1, [](double product, double term) { return product * term; }},
    {" max amax cummax max_pool1d max_pool2d max_pool3d adaptive_max_pool1d adaptive_max_pool2d adaptive_max_pool3d ",
     "max(", ", ", ")", "", -HUGE_VAL, [](double a, double b) { return std::isnan(a) || a > b ? a : b; }},
    {" min amin cummin ", "min(", ", ", ")", "", HUGE_VAL,
     [](double a, double b) { return std::isnan(a) || a < b ? a : b; }},
    {" mse_loss ", "(", " + ", ")", "²", 0, [](double sum, double term) { return sum + term * term; }},
    {" norm vector_norm ", "sqrt(", " + ", ")", "²", 0, [](double sum, double term) { return sum + term * term; }},
    {" l1_loss ", "(", " + ", ")", "abs", 0, [](double sum, double term) { return sum + std::abs(term); }},
    {" softmax ", "(", " + ", ")", "exp", 0, add_power},
    {" log_softmax logsumexp ", "log(", " + ", ")", "exp", 0, add_power},
};

// Where a factor is read, for each value of the variables that a sum runs through, such as k in a[i, k] × b[k, j].
struct Factor {
  const flow::Region* region = nullptr;
  std::vector<int64_t> variables;  // By axis; -1 for one that stays.
  std::vector<flow::Range> walks;  // By axis: the position for each value of its variable.

  Index cell_for(const Index& values) const {
    Index index;
    for (size_t axis = 0; axis < walks.size(); ++axis)
      index.push_back(walks[axis].at(variables[axis] < 0 ? 0 : values[variables[axis]]));
    return index;
  }
};

// A window's variable counts from its start, which may lie in the padding. It runs only over what is inside.
std::optional<Factor> factor_of(const WorkedCell& worked, const flow::Region& region, flow::Region& values,
                                std::map<int64_t, int64_t>& variable_of_pair) {
  Factor factor = {&region, {}, region.axes};
  for (size_t axis = 0; axis < region.axes.size(); ++axis) {
    const flow::AxisUse& use = worked.flow.inputs()[region.operand].axes[axis];
    flow::Range own = {0, region.axes[axis].count};
    const bool is_window = use.how == flow::AxisUse::How::Window;
    if (is_window) {
      factor.walks[axis].first = use.stride * worked.cell[use.to] - use.padding;
      own.first = (region.axes[axis].first - factor.walks[axis].first) / use.dilation;
    }
    // A kernel counts as its window does. A transposed convolution lays it the other way round.
    const bool is_kernel = region.operand == 1 && use.pair > 0 && worked.flow.kind() == flow::Kind::Window;
    const bool is_turned = is_kernel && worked.op().starts_with("conv_transpose");
    if (is_kernel && !is_turned && own.count > 1) own.first = std::exchange(factor.walks[axis].first, 0);
    if (is_turned) factor.walks[axis] = {region.axes[axis].at(own.count - 1), own.count, -region.axes[axis].step};
    factor.variables.push_back(-1);
    if (own.count == 1 && !is_window) continue;
    if (use.pair < 0) return std::nullopt;
    const auto [entry, is_new] = variable_of_pair.emplace(use.pair, std::ssize(values.axes));
    if (is_new) values.axes.push_back(own);
    if (values.axes[entry->second].first + values.axes[entry->second].count > own.first + own.count)
      return std::nullopt;
    factor.variables.back() = entry->second;
  }
  return factor;
}

}  // namespace

std::string_view WorkedCell::op() const {
  return std::string_view(step.op).substr(0, step.op.size() - (step.op.ends_with('_') ? 1 : 0));
}

bool WorkedCell::changes(std::string_view argument, double usual) const {
  const Given* given = step.argument(argument);
  return given != nullptr && given->kind != Given::Kind::None && number_in(given) != usual;
}

std::string_view infix_sign(std::string_view op) { return infix_of(op) != nullptr ? infix_of(op)->sign : ""; }

std::optional<Formula> infix_formula(const WorkedCell& worked, bool is_reflected) {
  const Infix* infix = infix_of(worked.op());
  std::vector<Term> terms = operands_in_order(worked);
  if (infix == nullptr || terms.size() != 2 || worked.changes("alpha", 1) || worked.changes("rounding_mode", NAN))
    return std::nullopt;
  Formula formula = {.needs_check =
                         infix->may_be_reflected && worked.sources.size() == 1 && worked.step.inputs[0].is_array};
  if (is_reflected && !formula.needs_check) return std::nullopt;
  if (is_reflected) std::swap(terms[0], terms[1]);
  const bool compares = worked.step.outputs[0].tensor.dtype() == DType::Bool;
  formula.working = {.before = compares ? "(" : "",
                     .joiner = fmt::format(" {} ", infix->sign),
                     .after = compares ? ")" : "",
                     .terms = {infix->sign == "**" ? terms[0].enclosed() : terms[0].text, terms[1].enclosed()},
                     .count = 2,
                     .is_exact = terms[0].is_exact && terms[1].is_exact};
  if (terms[0].value && terms[1].value) {
    formula.value = infix->apply(*terms[0].value, *terms[1].value);
    formula.magnitude = infix->sign == "+" || infix->sign == "−" ? std::abs(*terms[0].value) : 0;
    // Rounded, two close numbers might compare the other way.
    if (compares && !formula.working.is_exact && terms[0].text == terms[1].text) return std::nullopt;
  }
  return formula;
}

std::optional<Formula> line_formula(const WorkedCell& worked) {
  const std::string_view op = worked.op();
  const auto* form = std::ranges::find_if(line_forms, [&](const LineForm& each) { return is_listed_op(each.ops, op); });
  if (form == std::end(line_forms) || worked.sources.back().operand != worked.sources[0].operand) return std::nullopt;
  // Cells that lie apart, as on a diagonal, come in equal blocks.
  const flow::Region& line = worked.sources[0];
  const std::vector<flow::AxisUse>& uses = worked.flow.inputs()[line.operand].axes;
  // A diagonal is not all of the block that holds it.
  if (worked.sources.size() == 1 && line.count() > 1 && std::ranges::any_of(uses, [&](const flow::AxisUse& use) {
        return use.pair >= 0 && std::ranges::count(uses, use.pair, &flow::AxisUse::pair) > 1;
      }))
    return std::nullopt;

  Formula formula = {
      {.before = std::string(form->before), .joiner = std::string(form->joiner), .after = std::string(form->after)}};
  Working& working = formula.working;
  working.set_terms(line.count() * std::ssize(worked.sources), [&](int64_t number) {
    const Term term = worked.term(worked.sources[number / line.count()], number % line.count());
    working.is_exact = working.is_exact && term.is_exact;
    if (form->term == "²") return term.enclosed() + "²";
    if (!form->term.empty()) return fmt::format("{}({})", form->term, term.text);
    return number == 0 || form->joiner == ", " ? term.text : term.enclosed();
  });
  double value = form->start;
  const bool is_known = std::ranges::all_of(worked.sources, [&](const flow::Region& block) {
    return each_value_of(worked, block, [&](double term) {
      value = form->fold(value, term);
      if (form->fold == add_term || op == "log_softmax") formula.magnitude += std::abs(term);
    });
  });
  if (form->before == "sqrt(") {
    value = std::sqrt(value);
    formula.needs_check = true;
  }
  if (form->ops == means || op.ends_with("_loss")) {
    // Padding may count among the cells.
    int64_t window = 1;
    for (size_t axis = 0; axis < uses.size(); ++axis)
      window *= uses[axis].how == flow::AxisUse::How::Window ? uses[axis].size : line.axes[axis].count;
    if (worked.changes("count_include_pad", 1)) window = line.count();
    formula.needs_check =
        op.ends_with("_loss") || worked.changes("ceil_mode", 0) || worked.changes("divisor_override", NAN);
    working.after += fmt::format(" ÷ {}", window);
    value /= static_cast<double>(window);
  }
  if (form->before == "log(") value = std::log(value);
  if (op.ends_with("softmax")) {
    if (worked.operand(line).tensor.rank() != std::ssize(worked.cell)) return std::nullopt;
    const Term own = Term::of(worked.operand(line), worked.cell);
    working.before = (op == "softmax" ? fmt::format("exp({}) ÷ ", own.text) : own.text + " − ") + working.before;
    value = op == "softmax" ? std::exp(own.value.value_or(0)) / value : own.value.value_or(0) - value;
  }
  if (is_known) formula.value = value;
  return formula;
}

// The cell less the mean of its line, over their standard deviation, and then perhaps scaled and shifted.
std::optional<Formula> norm_formula(const WorkedCell& worked) {
  if (!worked.op().ends_with("_norm") || worked.sources.empty() || worked.sources.size() > 3) return std::nullopt;
  const flow::Region& line = worked.sources[0];
  if (worked.operand(line).tensor.sizes() != worked.step.outputs[0].tensor.sizes()) return std::nullopt;
  const bool is_centred = worked.op() != "rms_norm";
  const auto count = static_cast<double>(line.count());
  double mean = 0, variance = 0;
  if (!each_value_of(worked, line, [&](double term) { mean += is_centred ? term / count : 0; })) return std::nullopt;
  each_value_of(worked, line, [&](double term) { variance += (term - mean) * (term - mean) / count; });
  const double spread = std::sqrt(variance + number_in(worked.step.argument("eps")).value_or(is_centred ? 1e-5 : 0));

  const Term own = Term::of(worked.operand(line), worked.cell);
  if (!own.value) return std::nullopt;
  std::string written = is_centred ? fmt::format("({} − {})", own.text, Term::of(mean).enclosed()) : own.text;
  written += " ÷ " + Term::of(spread).text;
  double value = (*own.value - mean) / spread;
  for (size_t i = 1; i < worked.sources.size(); ++i) {
    const Term term = worked.term(worked.sources[i]);
    if (!term.value) return std::nullopt;
    written += (i == 1 ? " × " : " + ") + term.enclosed();
    value = i == 1 ? value * *term.value : value + *term.value;
  }
  return Formula{{.terms = {written}, .count = 1, .is_exact = false}, value, 1 + std::abs(mean) / spread, true};
}

std::optional<Formula> variance_formula(const WorkedCell& worked) {
  if (!is_listed_op(" var std var_mean std_mean ", worked.op()) || worked.sources.size() != 1) return std::nullopt;
  const flow::Region& line = worked.sources[0];
  const bool takes_root = worked.op().starts_with("std");
  const auto count = static_cast<double>(line.count());
  const double correction =
      number_in(worked.step.argument("correction")).value_or(number_in(worked.step.argument("unbiased")).value_or(1));
  double mean = 0, squares = 0;
  const bool is_known = each_value_of(worked, line, [&](double term) { mean += term / count; }) &&
                        each_value_of(worked, line, [&](double term) { squares += (term - mean) * (term - mean); });
  const Term centre = is_known ? Term::of(mean) : Term{"mean"};
  Formula formula = {.working = {.before = takes_root ? "sqrt((" : "(",
                                 .joiner = " + ",
                                 .after = fmt::format(") ÷ {}{}", count - correction, takes_root ? ")" : ""),
                                 .is_exact = centre.is_exact},
                     .needs_check = worked.step.argument("input") == nullptr};
  formula.working.set_terms(line.count(), [&](int64_t number) {
    const Term term = worked.term(line, number);
    formula.working.is_exact = formula.working.is_exact && term.is_exact;
    return fmt::format("({} − {})²", term.text, centre.enclosed());
  });
  if (is_known) formula.value = std::pow(squares / (count - correction), takes_root ? 0.5 : 1);
  return formula;
}

std::optional<Formula> product_formula(const WorkedCell& worked) {
  constexpr std::string_view products =
      " matmul mm bmm mv dot inner linear einsum addmm addmv baddbmm tensordot conv1d conv2d conv3d "
      "conv_transpose1d conv_transpose2d conv_transpose3d ";
  if (worked.sources.size() < 2 || worked.sources.size() != worked.step.inputs.size()) return std::nullopt;
  flow::Region values;
  std::map<int64_t, int64_t> variable_of_pair;
  std::vector<Factor> factors;
  std::vector<Term> added;
  for (const flow::Region& region : worked.sources) {
    const auto is_paired = [](const flow::AxisUse& use) { return use.pair >= 0; };
    if (worked.op() != "einsum" && std::ranges::none_of(worked.flow.inputs()[region.operand].axes, is_paired)) {
      if (region.count() != 1) return std::nullopt;
      added.push_back(worked.term(region));
    } else if (auto factor = factor_of(worked, region, values, variable_of_pair)) {
      factors.push_back(std::move(*factor));
    } else {
      return std::nullopt;
    }
  }
  if (factors.size() < 2 || worked.changes("alpha", 1) || worked.changes("beta", 1)) return std::nullopt;

  Formula formula = {.working = {.joiner = " + "}, .value = 0, .needs_check = !is_listed_op(products, worked.op())};
  Working& working = formula.working;
  const int64_t count = values.count();
  working.set_terms(count, [&](int64_t number) {
    std::string product;
    for (const Factor& factor : factors) {
      const Term term = Term::of(worked.operand(*factor.region), factor.cell_for(values.at(number)));
      working.is_exact = working.is_exact && term.is_exact;
      product += (product.empty() ? "" : "×") + term.enclosed();
    }
    return product;
  });
  const auto add = [&](std::optional<double> term) {
    formula.value = formula.value && term ? std::optional(*formula.value + *term) : std::nullopt;
    formula.magnitude += std::abs(term.value_or(0));
  };
  if (count > most_terms_added) formula.value.reset();
  for (int64_t number = 0; formula.value && number < count; ++number) {
    std::optional<double> product = 1;
    for (const Factor& factor : factors) {
      const auto value = number_at(worked.operand(*factor.region).tensor, factor.cell_for(values.at(number)));
      product = product && value ? std::optional(*product * *value) : std::nullopt;
    }
    add(product);
  }
  for (const Term& term : added) {
    working.after += " + " + term.enclosed();
    working.is_exact = working.is_exact && term.is_exact;
    add(term.value);
  }
  return formula;
}

}  // namespace stridescope::scene
