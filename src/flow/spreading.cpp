#include "flow/spreading.hpp"

#include <algorithm>

namespace stridescope::flow {
namespace {

Range positions_between(int64_t first, int64_t last, int64_t size) {
  first = std::max<int64_t>(first, 0);
  return {first, std::min(last, size - 1) - first + 1};
}

// The positions on the far side of an axis, of which there are `size`. Nothing if they are no single range.
std::optional<Range> spread_range(const AxisUse& use, const Range& range, Way way, int64_t size) {
  using enum AxisUse::How;
  const bool forward = way == Way::Forward;
  const int64_t last = range.at(range.count - 1);
  if (use.how == Same) return range;
  if (use.how == UpTo) return forward ? positions_between(range.first, size, size) : positions_between(0, last, size);
  if (range.count > 1 && range.step > 1) return std::nullopt;
  if (use.how == AxisUse::How::Block) {
    const int64_t near = forward ? use.size : use.stride, far = forward ? use.stride : use.size;
    return positions_between(range.first / near * far, (last / near + 1) * far - 1, size);
  }
  if (use.how != Window) return std::nullopt;
  const int64_t span = (use.size - 1) * use.dilation + 1;
  if (forward) {
    if (range.count < use.dilation) return std::nullopt;
    const int64_t least = std::max<int64_t>(range.first + use.padding - span + 1, 0);
    return positions_between((least + use.stride - 1) / use.stride, (last + use.padding) / use.stride, size);
  }
  const int64_t first = range.first * use.stride - use.padding;
  if (use.size == 1 && use.padding == 0) return Range{first, range.count, use.stride};
  const bool has_gaps = use.dilation > 1 ? use.stride > 1 || range.count < use.dilation : use.stride > use.size;
  if (has_gaps) return std::nullopt;
  return positions_between(first, last * use.stride - use.padding + span - 1, size);
}

bool ranges_meet(const Range& a, const Range& b) {
  const Range &walked = a.count < b.count ? a : b, &other = a.count < b.count ? b : a;
  const int64_t skipped = std::max<int64_t>(other.first - walked.first, 0) / walked.step;
  // Past the start of the other, its steps repeat.
  for (int64_t number = skipped; number < std::min(walked.count, skipped + other.step + 1); ++number) {
    if (other.holds(walked.at(number))) return true;
  }
  return false;
}

}  // namespace

std::optional<Blocks> Spreading::across(size_t input, const Block& block, Way way, int64_t& questions) const {
  if (flow_.inputs()[input].role == Role::Unread) return Blocks();
  if (step_.inputs[input].tensor.numel() == 0 || step_.outputs[output_].tensor.numel() == 0) return Blocks();
  // Of the two sides of a `where`, many cells are taken to reach the result from both.
  constexpr int64_t most_chosen_one_by_one = 256;
  const InputFlow& read = flow_.inputs()[input];
  const auto lines_up = [](const AxisUse& use) {
    return use.how == AxisUse::How::Same || use.how == AxisUse::How::Stretched;
  };
  const bool steers_in_place =
      read.role != Role::Data && std::ranges::all_of(read.axes, lines_up) && !read.axes.empty();
  const bool is_by_axes = flow_.is_told_by_axes() || steers_in_place ||
                          (flow_.kind() == Kind::Elementwise && Region{.axes = block}.count() > most_chosen_one_by_one);
  if (auto blocks = by_sequences(input, block, way, questions)) return blocks;
  if (auto blocks = is_by_axes ? by_axes(input, block, way) : std::nullopt) return blocks;
  if (auto blocks = by_pieces(input, block, way)) return blocks;
  return by_cells(input, block, way, questions);
}

std::optional<Blocks> Spreading::by_axes(size_t input, const Block& block, Way way) const {
  const std::vector<AxisUse>& uses = flow_.inputs()[input].axes;
  const bool forward = way == Way::Forward;
  const Sizes& sizes = (forward ? step_.outputs[output_] : step_.inputs[input]).tensor.sizes();
  Block reached = whole_block(sizes);
  for (size_t axis = 0; axis < uses.size(); ++axis) {
    const AxisUse& use = uses[axis];
    const auto is_tied = [&](const AxisUse& other) {
      return (use.pair >= 0 && other.pair == use.pair) || (use.to >= 0 && other.to == use.to);
    };
    const bool is_diagonal = std::any_of(uses.begin(), uses.begin() + static_cast<std::ptrdiff_t>(axis), is_tied);
    if (is_diagonal) return std::nullopt;
    if (use.how == AxisUse::How::Whole || use.how == AxisUse::How::Stretched) continue;
    if (use.to < 0) return std::nullopt;
    const size_t near = forward ? axis : static_cast<size_t>(use.to),
                 far = forward ? static_cast<size_t>(use.to) : axis;
    const auto range = spread_range(use, block[near], way, sizes[far]);
    if (!range) return std::nullopt;
    if (range->count <= 0) return Blocks();
    reached[far] = *range;
  }
  return Blocks{std::move(reached)};
}

// What the rule of a packed recurrent layer says of single cells, for whole rows at once.
std::optional<Blocks> Spreading::by_sequences(size_t input, const Block& block, Way way, int64_t& questions) const {
  const auto* recurring = std::get_if<Recurring>(&step_.action);
  const Tensor &data = step_.inputs[0].tensor, &result = step_.outputs[output_].tensor;
  const bool forward = way == Way::Forward, is_state = output_ > 0;
  if (recurring == nullptr || !recurring->is_packed || input != 0 || data.rank() != 2 ||
      result.rank() != (is_state ? 3 : 2) || data.sizes()[0] != recurring->plan.row_count)
    return std::nullopt;
  const PackPlan& plan = recurring->plan;
  const bool is_from_state = is_state && !forward;
  const Range& near = block[is_from_state ? 1 : 0];
  if (near.count > questions / std::max<int64_t>(plan.time_steps, 1)) return std::nullopt;
  questions -= near.count * plan.time_steps;

  Blocks reached;
  Block far = whole_block((forward ? result : data).sizes());
  for (int64_t number = 0; number < near.count; ++number) {
    const Slot slot = is_from_state ? Slot{0, near.at(number)} : plan.source_of(near.at(number));
    if (is_state && forward) {
      far[1] = {slot.sequence};
      reached.push_back(far);
      continue;
    }
    for (int64_t time = 0; time < plan.time_steps; ++time) {
      const bool is_reached = is_state || recurring->bidirectional || (forward ? time >= slot.time : time <= slot.time);
      const auto row = is_reached ? plan.row_of({time, slot.sequence}) : std::nullopt;
      if (!row) continue;
      far[0] = {*row};
      reached.push_back(far);
    }
  }
  return reached;
}

// A piece is two layouts over reading order, so a block goes in by the one and out by the other.
std::optional<Blocks> Spreading::by_pieces(size_t input, const Block& block, Way way) const {
  const auto* copying = std::get_if<Copying>(&step_.action);
  if (copying == nullptr || output_ != 0 || copying->provenance.index_list || flow_.kind() != Kind::Move ||
      flow_.inputs()[input].role != Role::Data)
    return std::nullopt;
  const bool forward = way == Way::Forward;
  Layout near = Layout::contiguous(step_.inputs[input].tensor.sizes());
  Layout far = Layout::contiguous(step_.outputs[0].tensor.sizes());
  if (!forward) std::swap(near, far);
  if (copying->provenance.keeps_order()) return input == 0 ? blocks_at(part_of(near, block), far) : Blocks();

  Blocks reached;
  for (const Piece& piece : copying->provenance.pieces) {
    if (piece.input != input) continue;
    const auto parts = blocks_at(part_of(near, block), forward ? piece.from : piece.to);
    if (!parts) return std::nullopt;
    for (const Block& part : *parts) {
      const auto blocks = blocks_at(part_of(forward ? piece.to : piece.from, part), far);
      if (!blocks) return std::nullopt;
      reached.insert(reached.end(), blocks->begin(), blocks->end());
    }
  }
  return reached;
}

// The axes of an input that travel along unchanged, whatever the others do: the features of a word or a time step.
Dims Spreading::carried_axes(size_t input) const {
  const std::vector<AxisUse>& uses = flow_.inputs()[input].axes;
  const auto is_same = [](const AxisUse& use) { return use.how == AxisUse::How::Same; };
  Dims carried;
  if (flow_.inputs()[input].role != Role::Data || std::ranges::all_of(uses, is_same)) return carried;
  for (int64_t axis = 0; axis < std::ssize(uses); ++axis) {
    const auto steers_it = [&](const InputFlow& other) {
      return other.role != Role::Data && std::ranges::count(other.axes, uses[axis].to, &AxisUse::to) > 0;
    };
    if (is_same(uses[axis]) && std::ranges::count(uses, uses[axis].to, &AxisUse::to) == 1 &&
        std::ranges::none_of(flow_.inputs(), steers_it))
      carried.push_back(axis);
  }
  return carried;
}

// Both ways ask cells of the result for their sources, which is the question that every rule answers quickly.
std::optional<Blocks> Spreading::by_cells(size_t input, const Block& block, Way way, int64_t& questions) const {
  const bool forward = way == Way::Forward;
  const std::vector<AxisUse>& uses = flow_.inputs()[input].axes;
  Block results = forward ? whole_block(step_.outputs[output_].tensor.sizes()) : block;
  for (size_t axis = 0; forward && axis < uses.size(); ++axis) {
    if (uses[axis].how == AxisUse::How::Same) results[uses[axis].to] = block[axis];
  }
  const Dims carried = carried_axes(input);
  Region asked = {.axes = results};
  for (const int64_t axis : carried) asked.axes[uses[axis].to].count = 1;
  const int64_t count = asked.count();
  if (count > questions) return std::nullopt;
  questions -= count;

  Blocks reached;
  for (int64_t number = 0; number < count; ++number) {
    const Index cell = asked.at(number);
    auto sources = flow_.sources(cell);
    if (!sources) return std::nullopt;
    for (Region& source : *sources) {
      if (source.operand != input) continue;
      if (forward && !std::equal(block.begin(), block.end(), source.axes.begin(), ranges_meet)) continue;
      Block& found = reached.emplace_back(forward ? block_of_cell(cell) : std::move(source.axes));
      for (const int64_t axis : carried) found[forward ? uses[axis].to : axis] = results[uses[axis].to];
    }
  }
  return reached;
}

}  // namespace stridescope::flow
