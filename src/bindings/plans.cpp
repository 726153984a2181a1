#include "bindings/plans.hpp"

#include <algorithm>

#include "bindings/operands.hpp"
#include "tensor/creation.hpp"
#include "tensor/error.hpp"
#include "tensor/iteration/overlap.hpp"
#include "tensor/iteration/walk.hpp"
#include "tensor/moving/gather.hpp"
#include "tensor/views.hpp"

namespace stridescope::bindings {
namespace {

constexpr int64_t most_numbered_per_step = int64_t{1} << 19U;

struct Planning {
  bool is_active = false;
  int64_t elements_left = int64_t{1} << 22U;  // For the whole run, since no fuel limits this work.
};

class PlanningScope {
 public:
  PlanningScope() { python::run_state<Planning>().is_active = true; }
  ~PlanningScope() { python::run_state<Planning>().is_active = false; }
  PlanningScope(const PlanningScope&) = delete;
  PlanningScope& operator=(const PlanningScope&) = delete;

 private:
  DeviceScope on_the_cpu_{{}};
};

// Otherwise the layout as it is. A write drops leading axes of size 1 from its source.
Layout broadcast_if_possible(Tensor read, const Sizes& sizes) {
  while (read.rank() > std::ssize(sizes) && read.size(0) == 1) read = select(read, 0, 0);
  const auto fits = [](int64_t size, int64_t wanted) { return size == wanted || size == 1; };
  const bool is_possible =
      read.rank() <= std::ssize(sizes) && std::equal(read.sizes().rbegin(), read.sizes().rend(), sizes.rbegin(), fits);
  return is_possible ? expand(read, sizes).layout() : read.layout();
}

bool may_number(int64_t elements) {
  int64_t& left = python::run_state<Planning>().elements_left;
  if (elements > std::min(left, most_numbered_per_step)) return false;
  left -= elements;
  return true;
}

// Numbers the inputs end to end from 1, which leaves 0 for what an op fills in.
class Numbering {
 public:
  Tensor next(const Tensor& input) {
    const int64_t first = total_ + 1;
    total_ += input.numel();
    counts_.push_back(input.numel());
    return view(arange(first, total_ + 1, int64_t{1}), input.sizes());
  }

  Value in_place_of(const Value& value) {
    if (auto* object = value.as<TensorObject>()) {
      return python::make<TensorObject>(object->is_array ? object->type() : tensor_type(), next(object->tensor),
                                        object->is_array);
    }
    const auto* sequence = value.as<python::Sequence>();
    if (!sequence) return value.is_none() ? value : Value(0);
    Values items;
    for (const Value& item : sequence->items) items.push_back(in_place_of(item));
    return python::make_list(std::move(items));
  }

  Action action_for(const Tensor& moved) const {
    if (!moved.is_known()) return Computing{};
    return Copying{{.index_list = binary(BinaryOp::Sub, moved, Scalar(int64_t{1})), .input_counts = counts_}};
  }

 private:
  int64_t total_ = 0;
  Sizes counts_;
};

int64_t elements_involved(const Call& call, const Tensor& output) {
  int64_t total = std::min(output.numel(), most_numbered_per_step + 1);
  for (const Found& input : inputs_of(call))
    total += std::min(input.object->tensor.numel(), most_numbered_per_step + 1);
  return total;
}

bool gives_elements(const Argument& argument) {
  const ParameterType type = argument.parameter->type;
  if (type == ParameterType::Object) return !tensors_in(argument.value, 1).empty();
  return type == ParameterType::Tensor || type == ParameterType::Operand || type == ParameterType::Tensors ||
         type == ParameterType::Number;
}

std::vector<int64_t> sorted_and_distinct(std::vector<int64_t> addresses) {
  std::sort(addresses.begin(), addresses.end());
  addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
  return addresses;
}

}  // namespace

Action creates(const Call& /*call*/, const Tensors& /*outputs*/) { return Creation{}; }

Action broadcasts(const Call& /*call*/, const Tensors& /*outputs*/) { return Computing{}; }

Action keeps_order(const Call& /*call*/, const Tensors& outputs) {
  return Copying{Provenance::same_order(outputs[0].numel())};
}

Action by_numbering(const Call& call, const Tensors& outputs) {
  if (outputs.size() != 1 || !may_number(elements_involved(call, outputs[0]))) return Computing{};
  Call again(*call.callable, call.arguments);
  again.in_place = false;
  Numbering numbering;
  for (Argument& argument : again.arguments) {
    if (gives_elements(argument)) argument.value = numbering.in_place_of(argument.value);
  }
  const std::vector<Found> moved = tensors_in(call.callable->op->run(again));
  if (moved.size() != 1 || moved[0].object->tensor.dtype() != DType::Int64) return Computing{};
  return numbering.action_for(moved[0].object->tensor);
}

Action by_second_output(const Call& call, const Tensors& outputs) {
  if (!may_number(elements_involved(call, outputs[0]))) return Computing{};
  Numbering numbering;
  const Tensor moved = gather(numbering.next(call.input()), call.dim(), outputs.at(1));
  return numbering.action_for(moved);
}

Action make_plan(const Call& call, const Tensors& outputs) {
  const PlanningScope planning;
  try {
    return call.callable->op->flow.plan(call, outputs);
  } catch (const Error&) {  // The op itself succeeded, so a plan that cannot be made only costs the picture its arrows.
    return Computing{};
  }
}

std::optional<WriteOverlap> overlap_in(const Call& call, const std::vector<Operand>& inputs) {
  constexpr size_t most_shown = 4096;
  const Tensor& written = inputs[0].tensor;
  for (size_t input = 1; input < inputs.size() && !inputs[0].is_array; ++input) {
    const Tensor& read = inputs[input].tensor;
    if (!read.shares_storage_with(written)) continue;
    const std::optional<Tensor>& chosen = call.written->addresses;
    const Tensor& places = chosen ? *chosen : written;
    const Layout from = broadcast_if_possible(read, places.sizes());
    if (from.sizes != places.sizes() || (chosen && !chosen->is_known()) || !may_number(places.numel())) continue;
    const PlanningScope planning;
    Addresses clashes = chosen ? Overlap(written, to_int64s(*chosen), read, list_addresses(from)).clashes(most_shown)
                               : Overlap(written, read.with_layout(from)).clashes(most_shown);
    if (!clashes.empty()) return WriteOverlap{input, std::move(clashes)};
  }
  return std::nullopt;
}

bool is_planning() { return python::run_state<Planning>().is_active; }

std::optional<std::vector<int64_t>> written_addresses(const Call& call) {
  if (const std::optional<Tensor>& chosen = call.written->addresses) {
    if (!chosen->is_known() || !may_number(chosen->numel())) return std::nullopt;
    std::vector<int64_t> addresses(chosen->numel());
    for (int64_t element = 0; element < chosen->numel(); ++element)
      addresses[element] = to_int64(chosen->at_element(element));
    return sorted_and_distinct(std::move(addresses));
  }
  const Plan plan = call.callable->op->flow.plan;
  if (!plan || plan == broadcasts || call.has("out")) return std::nullopt;
  const Tensor& target = call.input();
  const Action action = make_plan(call, {target});
  const auto* copying = std::get_if<Copying>(&action);
  if (!copying) return std::nullopt;
  std::vector<int64_t> addresses;
  for (int64_t element = 0; element < target.numel(); ++element) {
    const bool stays = copying->provenance.origin_of(element) == Origin{0, element};
    if (!stays) addresses.push_back(target.layout().address_of_element(element));
  }
  return sorted_and_distinct(std::move(addresses));
}

}  // namespace stridescope::bindings
