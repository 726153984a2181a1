#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <fstream>
#include <random>
#include <regex>
#include <set>

#include "bindings/op.hpp"
#include "bindings/run.hpp"
#include "flow/flow.hpp"
#include "flow/rules.hpp"

namespace stridescope::flow {
namespace {

constexpr int call_line = 2;
constexpr int changed_passes = 5;

const std::map<std::string, std::string> made_by = {
    {"x", "torch.rand(2, 3, 4)"},
    {"y", "torch.rand(2, 3, 4)"},
    {"m", "torch.rand(3, 4)"},
    {"n", "torch.rand(4, 3)"},
    {"s", "torch.rand(3, 3)"},
    {"v", "torch.rand(4)"},
    {"u", "torch.rand(3)"},
    {"c", "torch.rand(3, 1)"},
    {"one", "torch.rand(1, 3, 1)"},
    {"image", "torch.rand(2, 4, 5, 6)"},
    {"line", "torch.rand(2, 4, 7)"},
    {"kernel", "torch.rand(2, 4, 2, 3)"},
    {"i", "torch.randint(3, (2, 3, 2))"},
    {"j", "torch.randint(3, (4,))"},
    {"k", "torch.tensor([2, 0])"},
    {"mask", "torch.rand(3, 4) < 0.5"},
    {"a", "torch.rand(2, 3, 4)"},
};

// The call runs on seeded operands, and then again with one cell of one of them changed each time.
std::string program_for(const std::string& call, std::mt19937& random) {
  std::vector<std::string> names;
  std::string made;
  for (const auto& [name, maker] : made_by) {
    if (!std::regex_search(call, std::regex("(^|[^\\w.\"])" + name + "($|[^\\w\"])"))) continue;
    names.push_back(name);
    made += fmt::format("    {} = {}\n", name, maker);
  }
  const std::string listed = fmt::format("{}", fmt::join(names, ", "));
  const bool uses_arrays = names[0] == "a";
  return fmt::format(R"(def call({0}):
    {1}
import torch, torch.nn as nn, torch.nn.functional as F, torch.nn.utils.rnn as rnn{2}
for turn in range({3}):
    torch.manual_seed({4})
{5}    cells = [{0}][turn % {6}].view(-1)
    at = ({4} + turn * 7) % len(cells)
    if turn > 0:
        cells[at] = cells[at] + 0.25 if cells.is_floating_point() else not cells[at]
    call({0}{7})
)",
                     listed, call, uses_arrays ? ", numpy as np" : "", changed_passes + 1, random() % 10000, made,
                     names.size(), uses_arrays ? ".numpy()" : "");
}

std::vector<Index> cells_of(const Tensor& tensor) {
  std::vector<Index> cells;
  cells.reserve(tensor.numel());
  for (int64_t element = 0; element < tensor.numel(); ++element) cells.push_back(tensor.layout().index_of(element));
  return cells;
}

double value_at(const Tensor& tensor, const Index& cell) {
  return to_double(tensor.at_address(tensor.layout().address_of(cell)));
}

bool differs(const Tensor& a, const Tensor& b, const Index& cell) {
  const double first = value_at(a, cell), second = value_at(b, cell);
  return first != second && !(std::isnan(first) && std::isnan(second));
}

bool holds(const Regions& regions, size_t operand, const Index& cell) {
  return std::any_of(regions.begin(), regions.end(),
                     [&](const Region& region) { return region.operand == operand && region.holds(cell); });
}

bool have_equal_shapes(const std::vector<Operand>& a, const std::vector<Operand>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Operand& one, const Operand& other) {
    return one.tensor.sizes() == other.tensor.sizes();
  });
}

void check_copies(const Step& step, size_t output) {
  const Flow flow(step, output);
  const Tensor& result = step.outputs[output].tensor;
  for (const Index& cell : cells_of(result)) {
    const std::optional<Origin> origin = flow.origin(cell);
    if (!origin || step.inputs[origin->input].tensor.dtype() != result.dtype()) continue;
    const Tensor& source = step.inputs[origin->input].tensor;
    REQUIRE(value_at(result, cell) == to_double(source.at_element(origin->element)));
    REQUIRE(holds(*flow.sources(cell), origin->input, source.layout().index_of(origin->element)));
  }
}

void check_change(const Step& before, const Step& after, size_t output, bool is_tight) {
  const Flow flow(before, output), later(after, output);
  std::vector<std::pair<size_t, Index>> changed;
  bool has_moved_a_choice = false;
  for (size_t input = 0; input < before.inputs.size(); ++input) {
    for (const Index& cell : cells_of(before.inputs[input].tensor)) {
      if (!differs(before.inputs[input].tensor, after.inputs[input].tensor, cell)) continue;
      changed.emplace_back(input, cell);
      has_moved_a_choice = has_moved_a_choice || flow.inputs()[input].role != Role::Data;
    }
  }
  // A mask's count, or a number that a tensor gave, is no cell of this step.
  if (changed.empty() || (has_moved_a_choice && flow.kind() != Kind::Elementwise && before.op != "gather")) return;
  const std::optional<Regions> reached = flow.targets(changed[0].first, changed[0].second);
  REQUIRE(reached);
  for (const Index& cell : cells_of(before.outputs[output].tensor)) {
    const std::optional<Regions> read = flow.sources(cell), read_later = later.sources(cell);
    REQUIRE((read && read_later));
    const bool is_named = std::any_of(changed.begin(), changed.end(), [&](const auto& change) {
      return holds(*read, change.first, change.second) || holds(*read_later, change.first, change.second);
    });
    const bool has_changed = differs(before.outputs[output].tensor, after.outputs[output].tensor, cell);
    REQUIRE(is_named >= has_changed);
    if (is_tight && flow.kind() != Kind::Opaque) CHECK(is_named == has_changed);
    REQUIRE(holds(*reached, output, cell) == holds(*read, changed[0].first, changed[0].second));
  }
}

// Gives the ops that were checked, or none if the call raises.
std::set<std::string> check_call(const std::string& call, bool is_tight, std::mt19937& random) {
  const Trace trace = bindings::run_program(program_for(call, random), {});
  std::vector<const Step*> steps;
  for (const Step& step : trace.steps) {
    if (step.span.line == call_line) steps.push_back(&step);
  }
  std::set<std::string> ops;
  const size_t per_pass = trace.stop ? 0 : steps.size() / (changed_passes + 1);
  for (size_t number = 0; per_pass > 0 && number < steps.size(); ++number) {
    const Step &first = *steps[number % per_pass], &step = *steps[number];
    INFO(call, ": ", step.op, " in pass ", number / per_pass);
    ops.insert(step.op);
    if (number < per_pass && !step.flow.empty() && step.flow != "opaque") CHECK(Flow(step).kind() != Kind::Opaque);
    if (!have_equal_shapes(first.inputs, step.inputs) || !have_equal_shapes(first.outputs, step.outputs)) continue;
    for (size_t output = 0; output < step.outputs.size(); ++output) {
      number < per_pass ? check_copies(step, output) : check_change(first, step, output, is_tight && output == 0);
    }
  }
  return ops;
}

// Most rows need no call of their own: one of these fits.
bool check_usual_calls(const bindings::Callable& callable, std::mt19937& random) {
  const std::string_view module = callable.group->module;
  const std::string start =
      callable.has_receiver() ? "x." + callable.name + "(" : fmt::format("{}.{}(x, ", module, callable.name);
  for (const std::string_view rest : {")", "v)", "1)", "0, 1)"}) {
    if (!check_call(start + std::string(rest), false, random).empty()) return true;
  }
  return !check_call(fmt::format("{}.{}(i, j[:2])", module, callable.name), false, random).empty() ||
         !check_call(fmt::format("{}.{}(i)", module, callable.name), false, random).empty();
}

}  // namespace

TEST_CASE("changing one cell changes only the results that flow names, for every op") {
  std::mt19937 random(13);  // NOLINT(bugprone-random-generator-seed)
  std::set<std::string> checked;
  std::ifstream calls("tests/flow/calls.txt");
  for (std::string line; std::getline(calls, line);) {
    if (line.starts_with('#')) continue;
    const bool is_tight = line.starts_with('=');
    std::set<std::string> ops = check_call(is_tight ? line.substr(2) : line, is_tight, random);
    CHECK_MESSAGE(!ops.empty(), line, " did not run");
    checked.merge(ops);
  }
  REQUIRE(checked.size() > 100);

  std::map<const bindings::Op*, bool> is_checked;
  for (const bindings::Callable& callable : bindings::callables()) {
    const std::string_view name = callable.name;
    is_checked[callable.op] |=
        checked.contains(std::string(name.starts_with("__") ? name.substr(2, name.size() - 4) : name));
  }
  for (const bindings::Callable& callable : bindings::callables()) {
    const std::string_view rule = callable.op->flow.rule;
    CHECK_MESSAGE((rule.empty() || is_rule(rule)), rule, " is no rule");
    const bool is_internal = callable.name.starts_with('_') || callable.group->module.find("._") != std::string::npos;
    const bool needs_more = callable.name == "pin_memory" || callable.name == "from_numpy" || callable.name == "cuda";
    if (rule.empty() || rule == "opaque" || rule == "create" || is_internal || needs_more) continue;
    if (!std::exchange(is_checked[callable.op], true))
      CHECK_MESSAGE(check_usual_calls(callable, random), callable.name, " needs a line in calls.txt");
  }
}

TEST_CASE("a cell of a real-sized call is followed without its values") {
  const Trace trace = bindings::run_program(
      "import torch\nq = torch.empty(8, 1024, 768, device='meta').view(8, 1024, 12, 64).transpose(1, 2)\nq @ q.mT\n",
      {});
  const Flow split(trace.steps.at(1));
  CHECK(split.sources({7, 5, 3, 0})->at(0).at(0) == Index{7, 5, 192});
  CHECK(split.targets(0, {7, 5, 255})->at(0).at(0) == Index{7, 5, 3, 63});
  const Regions read = *Flow(trace.steps.back()).sources({7, 3, 1000, 2});
  REQUIRE(read.size() == 2);
  CHECK(read[0].count() == 64);
  CHECK(read[0].at(63) == Index{7, 3, 1000, 63});
  CHECK(read[1].at(63) == Index{7, 3, 63, 2});
}

}  // namespace stridescope::flow
