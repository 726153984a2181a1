#include "advice/lineage.hpp"

#include <algorithm>
#include <array>

#include "tensor/iteration/axes.hpp"
#include "trace/element_finder.hpp"

namespace stridescope::advice {
namespace {

using flow::Kind;

constexpr int deepest_lineage = 100;
constexpr int64_t most_marked_slots = int64_t{1} << 14;
constexpr double highest_silencing_score = -1e4;

std::optional<double> number_at(const Tensor& tensor, int64_t address) {
  const std::optional<Scalar> value = tensor.known_at_address(address);
  return value ? std::optional(to_double(*value)) : std::nullopt;
}

// Zeros that these make are data.
bool makes_no_padding(const Step& step) {
  return step.op.starts_with("rand") || step.op == "arange" || step.op == "linspace" || step.op == "eye";
}

// "docs[0]", "seq1" and "doc_a", without their numbers.
std::string_view stem_of(std::string_view name) {
  return name.substr(0, name.ends_with(']') ? name.rfind('[') : name.size() - (name.empty() ? 0 : 1));
}

bool names_parts_of_one(std::string_view list) {
  constexpr std::array<std::string_view, 6> words = {"part", "piece", "chunk", "feat", "level", "scale"};
  return std::ranges::any_of(words, [&](std::string_view word) { return list.find(word) != std::string_view::npos; });
}

// `pad_sequence([rows[i] for i in order])`: the step that gave the order in which a list's items are taken.
std::optional<size_t> order_of_list(const Trace& trace, size_t index) {
  constexpr size_t most_items = 256, most_steps_back = 1024;
  const Step& step = trace.steps[index];
  const auto* packing = std::get_if<Packing>(&step.action);
  const bool takes_list =
      (packing != nullptr && packing->ragged && !packing->reversed) || std::holds_alternative<Padding>(step.action);
  const auto age_of = [](const Operand& item) { return std::pair(item.tensor.storage().id(), item.tensor.offset()); };
  if (!takes_list || step.inputs.size() > most_items || std::ranges::is_sorted(step.inputs, {}, age_of))
    return std::nullopt;
  Sizes places;
  places.reserve(step.inputs.size());
  for (const Operand& item : step.inputs)
    places.push_back(
        std::ranges::count_if(step.inputs, [&](const Operand& other) { return age_of(other) < age_of(item); }));
  for (size_t earlier = index; earlier-- > 0 && index - earlier < most_steps_back;) {
    const Step& sorter = trace.steps[earlier];
    const Tensor* order =
        sorter.op.ends_with("sort") && !sorter.outputs.empty() ? &sorter.outputs.back().tensor : nullptr;
    if (order != nullptr && order->sizes() == Sizes{std::ssize(places)} && order->is_known() &&
        to_int64s(*order) == places)
      return earlier;
  }
  return std::nullopt;
}

// `x.gather(0, order[:, None].expand_as(x))`
bool gathers_whole_rows(const Step& step) {
  const Tensor& index = step.inputs[1].tensor;
  const Given* dim = step.argument("dim");
  return dim != nullptr && dim->number == 0 && index.rank() > 1 && index.sizes() == step.inputs[0].tensor.sizes() &&
         std::ranges::count(index.strides(), 0) == index.rank() - 1 && index.strides()[0] != 0;
}

int32_t in_common(int32_t a, int32_t b) {
  if (a == Mark::none || b == Mark::none) return a == Mark::none ? b : a;
  return a == b ? a : Mark::several;
}

// As `x[order]` does with a list that names each row once.
bool reorders_by_list(const Step& step) {
  const Given* list = step.flow == "subscript" && step.inputs.size() == 1 ? step.argument("indices") : nullptr;
  const Sizes& sizes = step.inputs[0].tensor.sizes();
  if (list == nullptr || list->kind != Given::Kind::List || sizes != step.outputs[0].tensor.sizes() || sizes.empty() ||
      !std::holds_alternative<Copying>(step.action))
    return false;
  Sizes order;
  order.reserve(list->items.size());
  for (const Given& item : list->items) order.push_back(item.kind == Given::Kind::Integer ? item.number : -1);
  std::ranges::sort(order);
  return std::ssize(order) == sizes[0] && order == counting(sizes[0]);
}

}  // namespace

// Chunks that were cut from one tensor, perhaps with some work done on each, or a class token before its sequence.
bool Lineage::are_parts_of_one(const std::vector<Operand>& pieces) const {
  constexpr int most_steps_back = 8;
  const auto source_of = [&](Tensor piece) {
    for (int count = 0; count < most_steps_back && piece.numel() == piece.storage_numel(); ++count) {
      const Step* maker = maker_of(piece);
      if (maker == nullptr || maker->inputs.empty()) break;
      piece = maker->inputs[maker->flow == "embedding" ? 1 : 0].tensor;
    }
    return piece;
  };
  const auto lie_apart = [&](const Operand& a, const Operand& b) {
    const Tensor first = source_of(a.tensor), second = source_of(b.tensor);
    return !first.shares_storage_with(second) || first.offset() + first.numel() != second.offset();
  };
  const Tensor& head = pieces[0].tensor;
  const Step* maker = maker_of(head);
  const bool is_class_token = pieces.size() == 2 && head.rank() > 1 && head.numel() == head.sizes().back() &&
                              (maker == nullptr || maker->op == "zeros");
  return is_class_token || std::ranges::adjacent_find(pieces, lie_apart) == pieces.end();
}

// `torch.cat(rows)` of a list of sequences with different lengths, or of pieces whose names say that they are some.
bool Lineage::joins_sequences(const Step& step) const {
  const std::vector<Operand>& pieces = step.inputs;
  if (step.flow != "join" || pieces.size() < 2 || step.outputs.empty() || pieces[0].tensor.rank() == 0) return false;
  const Sizes &first = pieces[0].tensor.sizes(), &all = step.outputs[0].tensor.sizes();
  const size_t time = first.size() == 3 && first[0] == 1 ? 1 : 0;
  if (first.size() > time + 2 || all.size() != first.size() || all[time] == first[time]) return false;
  const auto has_other_length = [&](const Operand& piece) {
    return piece.tensor.sizes().size() == first.size() && piece.tensor.sizes()[time] != first[time];
  };
  const std::string_view stem = stem_of(pieces[0].name);
  const bool are_alike = std::ranges::all_of(pieces, [&](const Operand& piece) { return stem_of(piece.name) == stem; });
  if (names_parts_of_one(stem) || are_parts_of_one(pieces)) return false;
  const bool is_list = are_alike && pieces[0].name.ends_with("[0]");
  const bool are_called_so =
      stem.starts_with("doc") || (is_list ? stem == "seqs" || stem == "sequences" : stem.starts_with("seq"));
  return (is_list && std::ranges::any_of(pieces, has_other_length)) || (are_alike && are_called_so) ||
         step.outputs[0].name.starts_with("packed");
}

// All the rows in a new order, or a part of such an order, as a mini-batch is.
bool Lineage::may_reorder(const Step& step) const {
  if (step.outputs.empty() || step.inputs.empty()) return false;
  const Tensor& input = step.inputs[0].tensor;
  if (step.op == "sort") return input.rank() == 1;
  if (reorders_by_list(step)) return true;
  if (step.flow == "gather" && step.inputs.size() == 2) return gathers_whole_rows(step);
  const bool picks = step.flow == "subscript" || step.flow == "index_select";
  if (!picks || step.inputs.size() != 2 || step.inputs[1].tensor.rank() != 1 || input.numel() < 2) return false;
  const Step* order = maker_of(step.inputs[1].tensor);
  return input.sizes() == step.outputs[0].tensor.sizes() ||
         (order != nullptr && order->op == "randperm" && order->outputs[0].tensor.numel() == input.sizes()[0]);
}

// The axis whose positions a step only reorders, or -1.
int64_t Lineage::permuted_axis_of(const Step& step, const flow::Flow& flow) const {
  if (!may_reorder(step)) return -1;
  if (step.inputs.size() == 1) return 0;
  const Tensor& given = step.inputs[1].tensor;
  const Tensor index = given.with_layout({{given.sizes()[0]}, {given.strides()[0]}, given.offset()});
  if (index.numel() > most_marked_slots || !index.is_known() || !is_integer(index.dtype())) return -1;
  Sizes order = to_int64s(index);
  std::sort(order.begin(), order.end());
  return std::adjacent_find(order.begin(), order.end()) == order.end() ? flow.inputs()[1].axes[0].to : -1;
}

Lineage::Lineage(const Trace& trace, std::vector<StepAxes> axes)
    : trace_(trace), axes_(std::move(axes)), by_hand_(batches_padded_by_hand(trace)) {
  std::set<int64_t> written_out;  // The storages of whole numbers that the program gave, such as token ids.
  for (size_t index = 0; index < trace.steps.size(); ++index) {
    const Step& step = trace.steps[index];
    const Action& action = step.action;
    const bool is_batch = std::holds_alternative<Padding>(action) || std::holds_alternative<Packing>(action) ||
                          std::holds_alternative<Recurring>(action);
    has_batches_ = has_batches_ || is_batch;
    if (std::holds_alternative<Viewing>(action)) continue;
    bool is_given = step.inputs.empty() && !makes_no_padding(step);
    const std::optional<size_t> listing = is_batch ? order_of_list(trace, index) : std::nullopt;
    bool is_reordered = listing || may_reorder(step);
    const bool is_joining = joins_sequences(step);
    bool is_seed = is_batch || is_reordered || is_joining;
    for (const Operand& input : step.inputs) {
      const bool holds_ids = written_out.contains(input.tensor.storage().id());
      is_given = is_given || holds_ids;
      is_reordered = is_reordered || may_be_reordered(input.tensor);
      is_seed = is_seed || is_marked(input.tensor) || (holds_ids && step.flow == "embedding");
    }
    for (size_t output = 0; output < step.outputs.size(); ++output) {
      const Tensor& made = step.outputs[output].tensor;
      makings_.try_emplace(flow::contents_of(made), Making{index, output, listing, is_joining});
      if (is_seed || by_hand_.contains(flow::contents_of(made))) marked_.insert(made.storage().id());
      if (is_reordered) reordered_.insert(made.storage().id());
      if (is_given && is_integer(made.dtype())) written_out.insert(made.storage().id());
    }
  }
}

const Step* Lineage::maker_of(const Tensor& tensor) const {
  const auto found = makings_.find(flow::contents_of(tensor));
  if (found == makings_.end()) return nullptr;
  const Step& step = trace_.steps[found->second.step];
  const bool is_as_made = step.outputs[found->second.output].tensor.dtype() == tensor.dtype();
  return is_as_made && !std::holds_alternative<Writing>(step.action) ? &step : nullptr;
}

std::string Lineage::list_of_lengths(const Sizes& lengths) const {
  for (const Step& step : trace_.steps) {
    const auto* padding = std::get_if<Padding>(&step.action);
    const bool is_a_variable = padding && !step.inputs.empty() && step.inputs[0].name == padding->list_name + "[0]";
    if (is_a_variable && padding->plan.lengths == lengths) return padding->list_name;
  }
  return "";
}

Marks Lineage::marks_at_depth(const Tensor& tensor, int depth) {
  if (tensor.rank() < 2 || tensor.numel() == 0) return {};
  const Sizes& sizes = tensor.sizes();
  if (count_elements({sizes[0], sizes[1]}) > most_marked_slots) return {};
  flow::Region slot;
  for (const int64_t size : sizes) slot.axes.push_back({0, size});
  Marks marks;
  for (int64_t place = 0; place < sizes[0] * sizes[1]; ++place) {
    slot.axes[0] = {place / sizes[1]};
    slot.axes[1] = {place % sizes[1]};
    marks.push_back(region_mark(tensor, slot, depth));
  }
  return visits_left_ > 0 ? marks : Marks();
}

// Cells that a padding function spoke of tell at once. Zeros take a closer look, since data has some too.
Mark Lineage::region_mark(const Tensor& tensor, const flow::Region& region, int depth) {
  constexpr int64_t most_zeros_read = 64;
  const int64_t count = region.count();
  Mark all = mark_at_depth(tensor, region.at(0), depth);
  const int64_t further = std::min(count - 1, all.is_blank && all.sequence == Mark::none ? most_zeros_read : 1);
  for (int64_t number = 1; number <= further; ++number) {
    const Mark next = mark_at_depth(tensor, region.at(count - 1 - (count - 1) / further * (number - 1)), depth);
    all.is_blank = all.is_blank && next.is_blank;
    all.is_silenced = all.is_silenced && next.is_silenced;
    all.is_crossing = all.is_crossing && next.is_crossing;
    all.sequence = in_common(all.sequence, next.sequence);
    all.row = all.row == next.row ? all.row : Mark::several;
    if (!all.is_blank) break;
  }
  return all;
}

Mark Lineage::mark_at_depth(const Tensor& tensor, const Index& cell, int depth) {
  Mark mark = stored_mark(tensor, tensor.layout().address_of(cell), depth);
  mark.is_cut = mark.is_cut || tensor.numel() < tensor.storage_numel();
  mark.is_mask = mark.is_mask || tensor.dtype() == DType::Bool;
  return mark;
}

Mark Lineage::stored_mark(const Tensor& tensor, int64_t address, int depth) {
  if (depth > deepest_lineage || visits_left_ <= 0) return {};
  const auto found = makings_.find(flow::contents_of(tensor));
  if (found == makings_.end()) return {.is_blank = number_at(tensor, address) == 0.0};
  Making& making = found->second;
  if (const auto known = making.by_address.find(address); known != making.by_address.end()) return known->second;
  --visits_left_;
  const Step& step = trace_.steps[making.step];
  const Tensor& made = step.outputs[making.output].tensor;
  const std::optional<int64_t> element =
      made.dtype() == tensor.dtype() ? ElementFinder(made.layout()).at(address) : std::nullopt;
  Mark mark;
  if (element) {
    mark = made_mark(making, made.layout().index_of(*element), depth + 1);
  } else if (std::holds_alternative<Writing>(step.action) && made.dtype() == tensor.dtype()) {
    mark = stored_mark(step.inputs[0].tensor, address, depth + 1);
  }
  const auto padded = mark.is_certain && !mark.is_mask ? by_hand_.end() : by_hand_.find(found->first);
  const auto place = padded != by_hand_.end() ? ElementFinder(padded->second.layout).at(address) : std::nullopt;
  if (place) {
    const HandPadded& batch = padded->second;
    const Index cell = batch.layout.index_of(*place);
    mark.sequence = static_cast<int32_t>(cell[batch.batch]);
    mark.is_blank = !batch.extents[mark.sequence].holds(cell[batch.time]);
    mark.is_certain = batch.is_certain;
    mark.is_declared = true;
    mark.is_mask = false;
    mark.is_cut = false;
  }
  return making.by_address[address] = mark;
}

// What a padded target picks, its score or its loss, stands in that target's place.
Mark Lineage::made_mark(Making& making, const Index& cell, int depth) {
  const Step& step = trace_.steps[making.step];
  Mark mark = flowed_mark(making, cell, depth);
  if ((step.flow != "gather" && step.flow != "class_loss") || step.inputs.size() < 2) return mark;
  const Tensor& targets = step.inputs[1].tensor;
  if (!is_marked(targets) || targets.sizes() != step.outputs[making.output].tensor.sizes()) return mark;
  const Mark target = mark_at_depth(targets, cell, depth);
  if (target.sequence < 0 || target.is_mask || !(target.is_certain || target.is_declared) || mark.is_padding())
    return mark;
  mark.sequence = target.sequence;
  mark.is_blank = target.is_blank;
  mark.is_certain = target.is_certain;
  return mark;
}

Mark Lineage::flowed_mark(Making& making, const Index& cell, int depth) {
  const Step& step = trace_.steps[making.step];
  if (std::holds_alternative<Recurring>(step.action)) return recurrent_mark(making, cell, depth);
  if (makes_no_padding(step)) return {};
  const flow::Flow& flow = making.flow ? *making.flow : making.flow.emplace(step, making.output);
  if (flow.kind() == Kind::Opaque) return {};
  if (step.flow == "embedding") return embedded_mark(making, cell, depth);
  const std::optional<Origin> origin = flow.origin(cell);
  const bool copies = flow.kind() == Kind::Move || flow.kind() == Kind::Create || step.op == "sort";
  if (copies || (origin && (flow.kind() == Kind::LookUp || step.flow == "choose")))
    return copied_mark(making, cell, origin, depth);
  const std::optional<flow::Regions> sources = flow.sources(cell);
  // A cell that a mask fills still belongs to its sequence.
  if (step.flow == "choose" && !origin && step.inputs[0].tensor.sizes() == step.outputs[0].tensor.sizes()) {
    Mark mark = mark_at_depth(step.inputs[0].tensor, cell, depth);
    mark.is_silenced = true;
    return mark;
  }
  return sources ? calculated_mark(making, *sources, depth) : Mark();
}

Mark Lineage::copied_mark(Making& making, const Index& cell, const std::optional<Origin>& origin, int depth) {
  const Step& step = trace_.steps[making.step];
  const Tensor& made = step.outputs[making.output].tensor;
  Mark mark = {.is_blank = number_at(made, made.layout().address_of(cell)) == 0.0};
  const Index from = origin ? step.inputs[origin->input].tensor.layout().index_of(origin->element) : Index();
  if (origin) mark = mark_at_depth(step.inputs[origin->input].tensor, from, depth);

  const auto* padding = std::get_if<Padding>(&step.action);
  const auto* packing = std::get_if<Packing>(&step.action);
  if ((padding && !padding->reversed) || (packing && packing->reversed && !packing->ragged)) {
    const int64_t batch = (padding ? padding->plan.batch_first : packing->plan.batch_first) ? 0 : 1;
    if (!origin) {  // Padding belongs where the sequence's own steps do.
      Index real = cell;
      real[1 - batch] = padding && padding->plan.pads_left ? made.sizes()[1 - batch] - 1 : 0;
      if (real != cell) mark = mark_at_depth(made, real, depth);
    }
    mark.sequence = static_cast<int32_t>(cell[batch]);
    mark.is_blank = !origin;
    mark.is_certain = true;
    mark.is_cut = false;
  } else if (origin && making.joins_sequences) {
    mark = {.sequence = static_cast<int32_t>(origin->input), .is_certain = true};
  }
  if (origin && making.listing && mark.row == Mark::none) {
    const Tensor& order = trace_.steps[*making.listing].outputs.back().tensor;
    mark.row = static_cast<int32_t>(to_int64(order.at_element(static_cast<int64_t>(origin->input))));
    mark.reordering = static_cast<int32_t>(*making.listing);
  }
  if (!making.permuted_axis) making.permuted_axis = permuted_axis_of(step, *making.flow);
  if (origin && *making.permuted_axis >= 0) {
    if (mark.row == Mark::none) mark.row = static_cast<int32_t>(from[*making.permuted_axis]);
    mark.reordering = static_cast<int32_t>(making.step);
  }
  return mark;
}

// Zeros at the ends of rows of ids are taken for padding from here on.
Mark Lineage::embedded_mark(Making& making, const Index& cell, int depth) {
  const Tensor& ids = trace_.steps[making.step].inputs.at(1).tensor;
  Mark mark = mark_at_depth(ids, {cell.begin(), cell.end() - 1}, depth);
  if (mark.sequence != Mark::none || ids.rank() != 2) return mark;
  if (!making.slots) {
    making.slots = marks_at_depth(ids, depth);
    const auto extents = real_extents(*making.slots, ids.sizes(), true);
    const auto is_from_the_start = [](const Extent& extent) { return extent.begin == 0 && extent.end > 0; };
    if (!extents || !std::all_of(extents->begin(), extents->end(), is_from_the_start)) making.slots->clear();
  }
  if (!making.slots->empty()) mark.sequence = static_cast<int32_t>(cell[0]);
  return mark;
}

Mark Lineage::recurrent_mark(Making& making, const Index& cell, int depth) {
  const Step& step = trace_.steps[making.step];
  const Recurring& recurring = std::get<Recurring>(step.action);
  const Tensor& input = step.inputs[0].tensor;
  if (recurring.is_packed && cell.size() == 2 && making.output == 0 && cell[0] < recurring.plan.row_count) {
    const Mark read = input.rank() == 2 && input.numel() > 0 ? mark_at_depth(input, {cell[0], 0}, depth) : Mark();
    Mark mark = {static_cast<int32_t>(recurring.plan.source_of(cell[0]).sequence), read.row, read.reordering};
    mark.is_state = true;
    return mark;
  }
  if (cell.size() != 3 || input.numel() == 0) return {.is_state = true};
  const bool is_final = making.output > 0, batch_first = recurring.plan.batch_first;
  const int64_t sequence = cell[batch_first && !is_final ? 0 : 1];
  const std::optional<int64_t> row = recurring.plan.row_of({0, sequence});
  const Index start = recurring.is_packed ? Index{row.value_or(0), 0}
                      : batch_first       ? Index{sequence, 0, 0}
                                          : Index{0, sequence, 0};
  const Mark first = std::ssize(start) == input.rank() ? mark_at_depth(input, start, depth) : Mark();
  Mark mark = {static_cast<int32_t>(sequence), first.row, first.reordering};
  mark.is_state = true;
  if (is_final) return mark;
  if (!making.slots) {
    making.slots = marks_at_depth(input, depth);
    if (!real_extents(*making.slots, input.sizes(), batch_first)) making.slots->clear();
  }
  mark.is_certain = !making.slots->empty();
  mark.is_blank = mark.is_certain && (*making.slots)[cell[0] * input.sizes()[1] + cell[1]].is_blank;
  return mark;
}

Mark Lineage::calculated_mark(const Making& making, const flow::Regions& sources, int depth) {
  const Step& step = trace_.steps[making.step];
  const Sizes& shape = step.outputs[making.output].tensor.sizes();
  const flow::Flow& flow = *making.flow;
  const bool is_elementwise = flow.kind() == Kind::Elementwise;
  Mark made = {.is_mask = true};
  bool has_lead = false, has_unordered = false;
  for (const flow::Region& region : sources) {
    const Tensor& input = step.inputs[region.operand].tensor;
    if (flow.inputs()[region.operand].role != flow::Role::Data) continue;
    if (is_elementwise) {
      const double value = number_at(input, input.layout().address_of(region.at(0))).value_or(1);
      const bool silences = value <= highest_silencing_score || (value == 0 && step.op.starts_with("mul"));
      made.is_silenced = made.is_silenced || silences;
    }
    // Arithmetic may turn a zero that only looked like padding into data, unless it works on whole batches.
    const bool is_a_batch = shape.size() > 2 && input.rank() == std::ssize(shape) &&
                            std::equal(shape.begin(), shape.end() - 1, input.sizes().begin());
    if (!is_marked(input) && (!is_a_batch || has_lead)) continue;
    const Mark mark = region_mark(input, region, depth);
    if (mark.sequence == Mark::none && mark.row == Mark::none && (!is_a_batch || has_lead)) continue;
    if (mark.is_mask && has_lead) continue;
    if (has_lead && (made.is_mask || made.sequence == Mark::none)) has_lead = false;
    const bool are_two = made.sequence >= 0 && mark.sequence >= 0 && made.sequence != mark.sequence;
    has_unordered = has_unordered || mark.row == Mark::none;
    made = {.sequence = has_lead ? in_common(made.sequence, mark.sequence) : mark.sequence,
            .row = in_common(made.row, mark.row),
            .reordering = std::max(made.reordering, mark.reordering),
            .is_blank = (has_lead && made.is_blank) || (mark.is_blank && (!has_lead || mark.sequence != Mark::none)),
            .is_certain = (has_lead && made.is_certain) || mark.is_certain,
            .is_state = made.is_state || mark.is_state,
            .is_cut = made.is_cut || mark.is_cut,
            .is_mask = mark.is_mask && made.is_mask,
            .is_silenced = made.is_silenced || (is_elementwise && mark.is_silenced && sources.size() == 1),
            .is_crossing = (flow.kind() == Kind::Contract && are_two) ||
                           (is_elementwise && (made.is_crossing || mark.is_crossing))};
    has_lead = true;
  }
  // A blend of rows in two orders, as in mixup, has no order.
  const bool has_unmarked_partner =
      is_elementwise && std::any_of(sources.begin(), sources.end(), [&](const flow::Region& region) {
        const Tensor& input = step.inputs[region.operand].tensor;
        return !is_marked(input) && input.sizes() == shape;
      });
  if (made.row != Mark::none && (has_unordered || has_unmarked_partner)) made.row = Mark::several;
  made.is_mask = made.is_mask && has_lead;
  return made;
}

}  // namespace stridescope::advice
