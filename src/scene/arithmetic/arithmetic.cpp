#include "scene/arithmetic/arithmetic.hpp"

#include <cmath>

#include "scene/arithmetic/worksheet.hpp"
#include "scene/drawing/notation.hpp"
#include "text/message.hpp"

namespace stridescope::scene {
namespace {

bool has_cells_to_work_on(const Step& step) {
  const auto has_cells = [](const Operand& operand) { return operand.tensor.numel() > 0; };
  return !step.inputs.empty() && step.inputs.size() <= 4 && !step.outputs.empty() &&
         std::ranges::all_of(step.inputs, has_cells) && has_cells(step.outputs[0]);
}

// A write or a copy is about memory, unless an index, a mask or broadcasting decides which cells meet.
bool is_about_cells(const Step& step, const flow::Flow& flow) {
  using flow::Kind;
  const Kind kind = flow.kind();
  if (kind == Kind::Opaque || kind == Kind::Create || kind == Kind::Move) return false;
  if (std::ranges::count(flow.inputs(), flow::Role::Data, &flow::InputFlow::role) == 0) return false;
  if (std::holds_alternative<Computing>(step.action))
    return !step.flow.starts_with("multi_head") && step.flow != "attention";
  const bool has_mask = std::ranges::count(flow.inputs(), flow::Role::Mask, &flow::InputFlow::role) > 0;
  if (std::holds_alternative<Copying>(step.action))
    return kind == Kind::LookUp || (kind == Kind::Elementwise && has_mask);
  if (!std::holds_alternative<Writing>(step.action)) return false;
  if (std::get<Writing>(step.action).overlap) return false;
  return kind != Kind::Elementwise || has_mask || (step.inputs.size() > 1 && is_stretched(step, flow, 1));
}

Operand differences_of(const Operand& guess, const Operand& truth) {
  const Sizes sizes = broadcast_sizes(guess.tensor.sizes(), truth.tensor.sizes());
  const auto read = [order = Layout::contiguous(sizes), a = guess.tensor, b = truth.tensor](int64_t element) {
    const Index cell = order.index_of(element);
    const auto value_in = [&](const Tensor& tensor) {
      Index own(cell.end() - tensor.rank(), cell.end());
      for (size_t axis = 0; axis < own.size(); ++axis) own[axis] %= tensor.sizes()[axis];
      return number_at(tensor, own).value_or(NAN);
    };
    return value_in(a) - value_in(b);
  };
  const bool is_known = guess.tensor.is_known() && truth.tensor.is_known();
  Operand differences =
      pictured_operand(text::say("differences"), sizes, is_known ? read : std::function<double(int64_t)>());
  if (guess.tensor.sizes() == sizes) differences.axes = guess.axes;
  return differences;
}

// An input that is spelt out in the call, such as `torch.tensor([[3], [0]])`, goes by its parameter in a sum.
std::shared_ptr<const Step> with_brief_names(const Step& step) {
  constexpr size_t longest_expression = 16;
  auto renamed = std::make_shared<Step>(step);
  for (const BoundArgument& argument : step.arguments) {
    const auto input = input_in(step, &argument.value);
    const bool is_named = argument.name.find_first_not_of("0123456789") != std::string::npos;
    if (!input || !is_named || std::ranges::count(renamed->inputs, argument.name, &Operand::name) > 0) continue;
    std::string& name = renamed->inputs[*input].name;
    if (name.size() > longest_expression && name.find('(') != std::string::npos) name = argument.name;
  }
  return renamed;
}

bool can_broadcast(const Sizes& a, const Sizes& b) {
  for (size_t back = 1; back <= std::min(a.size(), b.size()); ++back) {
    const int64_t one = a[a.size() - back], other = b[b.size() - back];
    if (one != other && one != 1 && other != 1) return false;
  }
  return true;
}

}  // namespace

std::unique_ptr<Storyboard> difference_loss_storyboard(const Step& step) {
  using enum SheetBeat::Phase;
  constexpr std::array losses = {"mse_loss", "l1_loss", "smooth_l1_loss", "huber_loss"};
  if (std::ranges::count(losses, step.op) == 0 || !std::holds_alternative<Computing>(step.action) ||
      !has_cells_to_work_on(step) || step.inputs.size() != 2 || step.outputs[0].tensor.rank() > 0)
    return nullptr;
  const Operand &guess = step.inputs[0], &truth = step.inputs[1];
  if (!can_broadcast(guess.tensor.sizes(), truth.tensor.sizes())) return nullptr;
  const auto paired = pictured_step("sub", "elementwise", step.inputs, differences_of(guess, truth));
  const int64_t count = paired->outputs[0].tensor.numel();
  const std::string op = op_words(step.op);

  std::vector<SheetBeat> beats = beats_by_flow(*paired, flow::Flow(*paired));
  const bool is_broadcast = beats.size() > 1;
  beats.back().beat = {text::say("differences"),
                       text::say("{} first takes {} from {}, cell by cell.", op, name_of(truth), name_of(guess)), "",
                       2.4F};
  const std::string reason =
      is_broadcast ? text::say("The shapes {} and {} differ, so cells also meet targets that are not their own.",
                               tuple_text(guess.tensor.sizes()), tuple_text(truth.tensor.sizes()))
                   : "";
  const bool is_crossed = count > std::max(guess.tensor.numel(), truth.tensor.numel());
  if (is_crossed) beats.back().beat.detail = reason;
  beats.push_back({{text::say("result"),
                    is_crossed ? text::say("{} is taken over {} differences, though {} has only {} cells.",
                                           name_of(step.outputs[0]), count, name_of(guess), guess.tensor.numel())
                               : text::say("{} gathers all of {} into one cell.", op, text::say("differences")),
                    is_crossed ? reason : "", 3},
                   1,
                   One});
  return sheet_storyboard(std::move(beats), [&step, paired] {
    std::vector<Worksheet> sheets = {worksheet_of(paired),
                                     worksheet_of(pictured_step(step.op, "reduce", paired->outputs, step.outputs[0]))};
    sheets[0].parts[2].is_colored_by_value = true;
    sheets[1].work = [&step, of_differences = sheets[1].work](const Index& cell) {
      Working working = of_differences(cell);
      return working.is_arithmetic ? working : work_out(step, flow::Flow(step), cell);
    };
    return sheets;
  });
}

std::unique_ptr<Storyboard> arithmetic_storyboard(const Step& step) {
  if (!has_cells_to_work_on(step)) return nullptr;
  const flow::Flow flow(step);
  if (!is_about_cells(step, flow)) return nullptr;
  if (auto losses = class_loss_storyboard(step)) return losses;
  const auto* writing = std::get_if<Writing>(&step.action);
  if (writing != nullptr && step.inputs[0].tensor.dtype() != step.outputs[0].tensor.dtype()) return nullptr;
  const auto told = with_brief_names(step);
  return sheet_storyboard(
      beats_by_flow(*told, flow), [told] { return std::vector{worksheet_of(told)}; },
      writing != nullptr ? write_storyboard(step, *writing) : nullptr);
}

}  // namespace stridescope::scene
