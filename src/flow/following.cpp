#include "flow/following.hpp"

#include <algorithm>

namespace stridescope::flow {
namespace {

constexpr int64_t most_questions_per_trail = 20'000;
constexpr size_t most_marks_per_storage = 512;

bool has_cell_at(const Layout& addresses, const Layout& layout) {
  const auto blocks = blocks_at(addresses, layout);
  return blocks && !blocks->empty();
}

bool is_view_of_input(const Step& step, const Operand& output) {
  return std::holds_alternative<Viewing>(step.action) || std::ranges::any_of(step.inputs, [&](const Operand& input) {
           return contents_of(input.tensor) == contents_of(output.tensor);
         });
}

// Batch sizes, orders and lengths say where the elements lie, and are not made from them.
bool is_bookkeeping(const Step& step, size_t output) {
  const auto* packing = std::get_if<Packing>(&step.action);
  const bool gives_list = packing != nullptr && packing->reversed && packing->ragged;
  return output > 0 && !gives_list && (packing != nullptr || std::holds_alternative<JaggedPacking>(step.action));
}

// `whole` without `taken`, which lies within it, as far as that is a few blocks.
std::optional<Blocks> block_without(Block whole, const Block& taken) {
  Blocks left;
  for (size_t axis = 0; axis < whole.size(); ++axis) {
    const Range all = whole[axis], gone = taken[axis];
    const int64_t gaps = gone.step > 1 ? gone.count - 1 : 0;
    if (gaps > static_cast<int64_t>(most_marks_per_storage)) return std::nullopt;
    const auto keep = [&](int64_t first, int64_t end) {
      whole[axis] = {first, end - first};
      if (end > first) left.push_back(whole);
    };
    keep(0, gone.first);
    for (int64_t gap = 0; gap < gaps; ++gap) keep(gone.at(gap) + 1, gone.at(gap + 1));
    keep(gone.at(gone.count - 1) + 1, all.count);
    whole[axis] = gone;
  }
  return left;
}

// Adds the addresses of `marked` that `written` does not reach. False if they are too scattered.
bool add_unwritten(const Layout& marked, const Layout& written, std::vector<Layout>& kept, int64_t& questions) {
  const auto hit = --questions >= 0 ? blocks_at(written, marked) : std::nullopt;
  if (!hit) return false;
  if (hit->empty()) {
    kept.push_back(marked);
    return true;
  }
  const auto left = block_without(whole_block(marked.sizes), hit->front());
  return left && std::ranges::all_of(*left, [&](const Block& block) {
           return add_unwritten(part_of(marked, block), written, kept, questions);
         });
}

}  // namespace

Following::Following(std::span<const Step> steps, const Tensor& pinned) {
  for (Trail* each : {&back_, &forward_}) {
    each->questions = most_questions_per_trail;
    each->mark(pinned, Blocks{whole_block(pinned.sizes())});
  }
  for (size_t index = 0; index < steps.size(); ++index) {
    forward_.cross(steps[index], Way::Forward);
    back_.cross(steps[steps.size() - 1 - index], Way::Back);
  }
}

Following::Tie Following::tie_of(const Tensor& part) const {
  const auto is_marked = [&](const Trail& way) {
    const Marks* marks = way.marks_of(part);
    return marks != nullptr && marks->item_size == item_size(part.dtype()) &&
           std::ranges::any_of(marks->addresses, [&](const Layout& each) { return has_cell_at(each, part.layout()); });
  };
  const bool is_target = is_marked(forward_), is_source = is_marked(back_);
  if (is_target && is_source) return Tie::Pinned;
  return is_target ? Tie::Target : is_source ? Tie::Source : Tie::None;
}

std::optional<Blocks> Following::cells_of(const Tensor& tensor, Way way) const {
  return (way == Way::Back ? back_ : forward_).cells_of(tensor);
}

const Following::Marks* Following::Trail::marks_of(const Tensor& tensor) const {
  const auto found = marks.find(contents_of(tensor));
  return found == marks.end() ? nullptr : &found->second;
}

std::optional<Blocks> Following::Trail::cells_of(const Tensor& tensor) const {
  const Marks* found = marks_of(tensor);
  if (found == nullptr) return Blocks();
  if (found->is_lost || found->item_size != item_size(tensor.dtype())) return std::nullopt;
  Blocks cells;
  for (const Layout& addresses : found->addresses) {
    auto blocks = blocks_at(addresses, tensor.layout());
    if (!blocks) return std::nullopt;
    std::move(blocks->begin(), blocks->end(), std::back_inserter(cells));
  }
  simplify(cells);
  return cells;
}

Following::Marks& Following::Trail::marks_for(const Tensor& tensor) {
  Marks& found = marks[contents_of(tensor)];
  if (found.item_size == 0) found.item_size = item_size(tensor.dtype());
  return found;
}

void Following::Trail::mark(const Tensor& tensor, std::optional<Blocks> blocks) {
  if (blocks && blocks->empty()) return;
  Marks& found = marks_for(tensor);
  if (blocks) simplify(*blocks);
  if (!blocks || found.item_size != item_size(tensor.dtype()) ||
      found.addresses.size() + blocks->size() > most_marks_per_storage) {
    found.is_lost = true;
    return;
  }
  for (const Block& block : *blocks) {
    Layout part = part_of(tensor.layout(), block);
    if (std::ranges::find(found.addresses, part) == found.addresses.end()) found.addresses.push_back(std::move(part));
  }
}

// Outside the written region, both versions of a storage hold the same cells.
void Following::Trail::carry_over_write(const Tensor& from, const Tensor& to) {
  const Marks* old = marks_of(from);
  if (old == nullptr || contents_of(from) == contents_of(to)) return;
  Marks& next = marks_for(to);
  next.is_lost = next.is_lost || old->is_lost || old->item_size != item_size(to.dtype());
  for (const Layout& addresses : old->addresses) {
    if (next.is_lost) return;
    next.is_lost = !add_unwritten(addresses, to.layout(), next.addresses, questions) ||
                   next.addresses.size() > most_marks_per_storage;
  }
}

void Following::Trail::cross(const Step& step, Way way) {
  const bool forward = way == Way::Forward;
  const std::vector<Operand>& near = forward ? step.inputs : step.outputs;
  const std::vector<Operand>& far = forward ? step.outputs : step.inputs;
  if (far.empty() || std::ranges::none_of(near, [&](const Operand& each) { return marks_of(each.tensor); })) return;
  if (std::holds_alternative<Writing>(step.action)) carry_over_write(near[0].tensor, far[0].tensor);

  for (size_t output = 0; output < step.outputs.size(); ++output) {
    if (is_view_of_input(step, step.outputs[output]) || is_bookkeeping(step, output)) continue;
    const auto results = forward ? std::nullopt : cells_of(step.outputs[output].tensor);
    if (results && results->empty()) continue;
    const Spreading spreading(step, output);
    for (size_t input = 0; input < step.inputs.size(); ++input) {
      const auto cells = forward ? cells_of(step.inputs[input].tensor) : results;
      std::optional<Blocks> reached = cells ? std::optional(Blocks()) : std::nullopt;
      for (size_t i = 0; reached && i < cells->size(); ++i) {
        auto blocks = spreading.across(input, (*cells)[i], way, questions);
        if (blocks) std::move(blocks->begin(), blocks->end(), std::back_inserter(*reached));
        if (!blocks) reached.reset();
      }
      mark(far[forward ? output : input].tensor, std::move(reached));
    }
  }
}

}  // namespace stridescope::flow
