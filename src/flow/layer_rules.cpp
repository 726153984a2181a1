// The functions of torch.nn.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "flow/draft.hpp"
#include "flow/rules.hpp"

namespace stridescope::flow {
namespace {

// The number in a name such as "max_pool2d".
int64_t spatial_rank_of(const Draft& draft) {
  const std::string& op = draft.step.op;
  const size_t digit = op.find_first_of("123");
  const int64_t rank = digit != std::string::npos ? op[digit] - '0' : draft.rank(0) - 2;
  expect(rank > 0 && draft.rank(0) > rank && draft.rank(0) == draft.result.rank());
  return rank;
}

int64_t setting_for(const Sizes& settings, int64_t axis, int64_t usual) {
  return settings.empty() ? usual : settings[std::min<int64_t>(axis, std::ssize(settings) - 1)];
}

void keep_axes_before(Draft& draft, int64_t end) {
  for (int64_t axis = 0; axis < draft.rank(0); ++axis) draft.use(0, axis) = {axis < end ? How::Same : How::Whole, axis};
}

// The window along the `number`th of the axes that start at `first`.
AxisUse window_along(const Draft& draft, int64_t first, int64_t number, int64_t size, int64_t usual_stride) {
  const int64_t dilation = setting_for(draft.integers({"dilation"}), number, 1);
  const Given* padding = draft.argument({"padding"});
  const bool is_named = padding != nullptr && padding->kind == Given::Kind::Text;
  expect(size <= INT32_MAX && dilation > 0);
  const int64_t named_amount = is_named && padding->text == "same" ? dilation * (size - 1) / 2 : 0;
  return {.how = How::Window,
          .to = first + number,
          .size = size,
          .stride = setting_for(draft.integers({"stride"}), number, usual_stride),
          .padding = is_named ? named_amount : setting_for(draft.integers({"padding"}), number, 0),
          .dilation = dilation};
}

// A transposed convolution spreads each input over a window of the result, so a result reads the windows that hold it.
void transpose_convolution(Draft& draft, int64_t first, int64_t groups) {
  const int64_t channels = first - 1, per_group = draft.sizes(1)[1];
  std::vector<AxisUse> windows;
  for (int64_t number = 0; first + number < draft.rank(0); ++number) {
    windows.push_back(window_along(draft, first, number, draft.sizes(1)[2 + number], 1));
    expect(windows.back().stride > 0);
    draft.use(0, first + number) = {How::Whole, first + number, 1 + number};
    draft.use(1, 2 + number).pair = 1 + number;
  }
  draft.use(0, channels) = {How::Block, channels, 0, draft.sizes(0)[channels] / groups, per_group};
  draft.use(1, 0) = draft.use(0, channels);
  draft.use(1, 1) = {groups == 1 ? How::Same : How::Whole, channels};
  draft.finder.narrow = [=, &sizes = draft.sizes(0), input = draft.input_of(0)](const Index& cell, Regions& regions) {
    for (Region& region : regions) {
      if (region.operand == input + 1) region.axes[1] = {cell[channels] % per_group};
      for (int64_t number = 0; number < std::ssize(windows) && region.operand <= input + 1; ++number) {
        const AxisUse& window = windows[number];
        const Range read = windows_holding(window, cell[window.to], sizes[window.to]);
        const int64_t reach = cell[window.to] + window.padding - read.at(read.count - 1) * window.stride;
        const Range taps = {reach / window.dilation, read.count, read.step * window.stride / window.dilation};
        region.axes[region.operand == input ? window.to : 2 + number] = region.operand == input ? read : taps;
      }
    }
    return true;
  };
}

// Lines the operands up from their last axes, as broadcasting does.
void sum_over_pairs(Draft& draft, size_t operand, int64_t rank) {
  for (int64_t axis = 0; axis < draft.rank(operand); ++axis)
    draft.use(operand, axis).pair = axis + rank - draft.rank(operand);
}

// The positions of an axis that one position of its resized self is made from. The arithmetic is the kernels', in
// float.
struct Resizing {
  int64_t size = 0;
  float step = 1;
  bool blends = false, starts_at_centres = false;

  Range read_for(int64_t position) const {
    const float place = (static_cast<float>(position) + (starts_at_centres ? 0.5F : 0.F)) * step;
    const float between =
        std::clamp(place - (blends && starts_at_centres ? 0.5F : 0.F), 0.F, static_cast<float>(size - 1));
    const auto below = std::min(static_cast<int64_t>(between), size - 1);
    return {below, blends && between > static_cast<float>(below) && below + 1 < size ? 2 : 1};
  }
};

Resizing resizing_along(const Draft& draft, int64_t axis, std::string_view mode) {
  const int64_t size = draft.sizes(0)[axis], count = draft.result.sizes()[axis];
  const bool blends = mode.ends_with("linear"), aligns = draft.integer({"align_corners"}, 4) == 1;
  expect(size > 0 && count > 0 && size <= INT32_MAX);
  double step = aligns ? static_cast<double>(size - 1) / static_cast<double>(std::max<int64_t>(count - 1, 1))
                       : static_cast<double>(size) / static_cast<double>(count);
  const Given* factor = draft.argument({"scale_factor"}, 2);
  if (factor != nullptr && !aligns && size != count && draft.integer({"recompute_scale_factor"}, 5) != 1) {
    if (axis - 2 < std::ssize(factor->items)) factor = &factor->items[axis - 2];
    step = 1 / (factor->kind == Given::Kind::Real ? std::strtod(factor->text.c_str(), nullptr)
                                                  : static_cast<double>(factor->number));
  }
  expect(step >= 0 && step <= INT32_MAX);
  return {size, static_cast<float>(step), blends, blends ? !aligns : mode == "nearest-exact"};
}

// A target that is ignored reads no score, and nll_loss reads only the score of the target's class.
void narrow_to_targets(Draft& draft, int64_t classes) {
  constexpr int64_t most_targets = 256;
  const Tensor& targets = draft.tensor(1);
  Sizes places = draft.sizes(0);
  places.erase(places.begin() + classes);
  expect(places == targets.sizes());
  if (!targets.is_known() || targets.numel() > most_targets) return;
  draft.finder.narrow = [&targets, classes, count = draft.sizes(0)[classes], picks = draft.step.op == "nll_loss",
                         ignored = draft.integer({"ignore_index"}, 4).value_or(-100)](const Index& /*cell*/,
                                                                                      Regions& regions) {
    if (regions.size() < 2) return true;
    const Region asked = regions[1];
    Regions scores;
    for (int64_t number = 0; number < asked.count(); ++number) {
      const int64_t label = integer_at(targets, asked.at(number)).value_or(ignored);
      if (label == ignored || label < 0 || label >= count) continue;
      std::vector<Range>& axes = scores.emplace_back(region_of_cell(0, asked.at(number))).axes;
      axes.insert(axes.begin() + classes, picks ? Range{label} : Range{0, count});
    }
    if (!picks && std::ssize(scores) == asked.count()) return true;
    regions.erase(regions.begin());
    regions.insert(regions.begin(), scores.begin(), scores.end());
    return true;
  };
}

}  // namespace

void layer_norm_rule(Draft& draft) {
  const int64_t normalised = std::max<int64_t>(std::ssize(draft.integers({"normalized_shape"}, 1)), 1);
  elementwise_rule(draft);
  draft.kind = Kind::Reduce;
  keep_axes_before(draft, draft.rank(0) - normalised);
}

// Batch, instance and group norms. Further operands have one value for each channel.
void channel_norm_rule(Draft& draft) {
  expect(draft.rank(0) >= 2 && draft.sizes(0) == draft.result.sizes());
  draft.kind = Kind::Reduce;
  keep_axes_before(draft, 2);
  if (const std::optional<int64_t> groups = draft.integer({"num_groups"})) {
    expect(*groups > 0);
    const int64_t size = draft.sizes(0)[1] / *groups;
    draft.use(0, 1) = {How::Block, 1, -1, size, size};
  }
  if (draft.step.op == "batch_norm") draft.use(0, 0).how = How::Whole;
  if (draft.integer({"training"}) == 0) {
    keep_axes_before(draft, draft.rank(0));
    draft.kind = Kind::Elementwise;
  }
  for (size_t operand = 1; operand < draft.count(); ++operand) draft.broadcast(operand, 2);
}

void convolution_rule(Draft& draft) {
  if (draft.count() < 2) {
    keep_axes_before(draft, draft.rank(0) - spatial_rank_of(draft) - 1);
    return;
  }
  const int64_t first = draft.rank(0) - spatial_rank_of(draft), channels = first - 1;
  const int64_t groups = draft.integer({"groups"}).value_or(1);
  expect(groups > 0 && draft.rank(1) == draft.rank(0) - first + 2);
  draft.kind = Kind::Window;
  keep_axes_before(draft, channels);
  if (draft.count() == 3) draft.broadcast(2, first);
  if (draft.step.op.find("transpose") != std::string::npos) return transpose_convolution(draft, first, groups);
  draft.use(0, channels) = {How::Whole, -1, 0};
  if (groups > 1) {
    draft.use(0, channels) = {How::Block, channels, 0, draft.sizes(1)[1], draft.sizes(1)[0] / groups};
  }
  draft.use(1, 0) = {How::Same, channels};
  draft.use(1, 1).pair = 0;
  for (int64_t number = 0; first + number < draft.rank(0); ++number) {
    draft.use(0, first + number) = window_along(draft, first, number, draft.sizes(1)[2 + number], 1);
    draft.use(0, first + number).pair = draft.use(1, 2 + number).pair = 1 + number;
  }
}

void pool_rule(Draft& draft) {
  const int64_t first = draft.rank(0) - spatial_rank_of(draft);
  const Sizes kernel = draft.integers({"kernel_size"});
  draft.kind = Kind::Window;
  keep_axes_before(draft, first);
  bool is_even = true;
  for (int64_t axis = first; axis < draft.rank(0); ++axis) {
    const int64_t size = draft.sizes(0)[axis], count = draft.result.sizes()[axis];
    expect(count > 0 && size <= INT32_MAX && count <= INT32_MAX);
    const int64_t width = setting_for(kernel, axis - first, size / count);
    const bool fits = !kernel.empty() || size % count == 0;
    if (fits) draft.use(0, axis) = window_along(draft, first, axis - first, width, width);
    is_even = is_even && fits;
  }
  if (is_even) return;
  // Adaptive windows differ in size, and may overlap.
  draft.finder.narrow = [first, &sizes = draft.sizes(0), &counts = draft.result.sizes()](const Index& cell,
                                                                                         Regions& regions) {
    for (int64_t axis = first; axis < std::ssize(sizes) && !regions.empty(); ++axis) {
      const int64_t begin = cell[axis] * sizes[axis] / counts[axis];
      regions[0].axes[axis] = {begin, ((cell[axis] + 1) * sizes[axis] + counts[axis] - 1) / counts[axis] - begin};
    }
    return true;
  };
}

// Each place of the result adds up the blocks that cover it.
void fold_rule(Draft& draft) {
  const int64_t first = draft.result.rank() - 2, rank = draft.rank(0);
  expect(first > 0 && rank == first + 1);
  std::array<AxisUse, 2> windows;
  std::array<int64_t, 2> counts{};
  for (const int64_t number : {0, 1}) {
    const AxisUse& window = windows.at(number) =
        window_along(draft, first, number, setting_for(draft.integers({"kernel_size"}), number, 1), 1);
    expect(window.stride > 0 && window.size > 0);
    const int64_t room = draft.result.sizes()[window.to] + 2 * window.padding;
    counts.at(number) = (room - window.dilation * (window.size - 1) - 1) / window.stride + 1;
  }
  const int64_t taps = windows[0].size * windows[1].size;
  expect(count_elements({counts[0], counts[1]}) == draft.sizes(0).back() &&
         count_elements({taps, draft.result.sizes()[first - 1]}) == draft.sizes(0)[rank - 2]);
  draft.kind = Kind::Window;
  if (rank == 3) draft.use(0, 0) = {How::Same, 0};
  draft.use(0, -2) = {How::Block, first - 1, -1, taps, 1};
  draft.finder.narrow = [=](const Index& cell, Regions& regions) {
    if (regions.empty()) return true;
    Region block = std::exchange(regions, {})[0];
    const Region covering = {.axes = {windows_holding(windows[0], cell[first], counts[0]),
                                      windows_holding(windows[1], cell[first + 1], counts[1])}};
    for (int64_t number = 0; number < covering.count(); ++number) {
      const Index at = covering.at(number);
      const auto tap = [&](size_t side) {
        const AxisUse& window = windows.at(side);
        return (cell[window.to] + window.padding - at[side] * window.stride) / window.dilation;
      };
      block.axes[rank - 2] = {cell[first - 1] * taps + tap(0) * windows[1].size + tap(1)};
      block.axes[rank - 1] = {at[0] * counts[1] + at[1]};
      regions.push_back(block);
    }
    return true;
  };
}

// interpolate. Of grid_sample and of the cubic modes, only the batch and the channels are followed.
void resize_rule(Draft& draft) {
  expect(draft.rank(0) == draft.result.rank());
  keep_axes_before(draft, 2);
  if (draft.count() > 1 || draft.integer({"antialias"}, 6) == 1) return;
  const Given* given = draft.argument({"mode"}, 3);
  const std::string_view mode = given != nullptr ? std::string_view(given->text) : "nearest";
  if (mode == "area") return pool_rule(draft);
  if (!mode.starts_with("nearest") && !mode.ends_with("linear")) return;
  std::vector<Resizing> resizings;
  for (int64_t axis = 2; axis < draft.rank(0); ++axis) resizings.push_back(resizing_along(draft, axis, mode));
  draft.kind = Kind::Window;
  draft.finder.narrow = [resizings](const Index& cell, Regions& regions) {
    for (size_t axis = 2; axis < cell.size() && !regions.empty(); ++axis)
      regions[0].axes[axis] = resizings[axis - 2].read_for(cell[axis]);
    return true;
  };
}

void loss_rule(Draft& draft) {
  if (draft.result.rank() > 0) return elementwise_rule(draft);
  draft.kind = Kind::Reduce;
  int64_t rank = 0;
  for (size_t operand = 0; operand < draft.count(); ++operand) rank = std::max(rank, draft.rank(operand));
  for (size_t operand = 0; operand < draft.count(); ++operand) sum_over_pairs(draft, operand, rank);
}

// The scores are (N, classes, ...), and the target lacks the classes unless it holds probabilities.
void class_loss_rule(Draft& draft) {
  const int64_t classes = draft.rank(0) > 1 ? 1 : 0;
  const bool has_labels = draft.rank(1) < draft.rank(0);
  expect(draft.rank(0) - draft.rank(1) == (has_labels ? 1 : 0));
  draft.kind = Kind::Reduce;
  if (has_labels) draft.of(1).role = Role::Index;
  for (int64_t axis = 0; axis < draft.rank(0); ++axis) {
    const int64_t to = axis > classes ? axis - 1 : axis;
    const bool stays = axis != classes && draft.result.rank() > 0;
    draft.use(0, axis) = stays ? AxisUse{How::Same, to} : AxisUse{How::Whole, -1, axis};
    if (axis != classes || !has_labels) draft.use(1, has_labels ? to : axis) = draft.use(0, axis);
  }
  if (has_labels) narrow_to_targets(draft, classes);
}

// Queries (..., L, E), keys (..., S, E), values (..., S, V) and a mask (..., L, S) give (..., L, V).
void attention_rule(Draft& draft) {
  const int64_t rows = draft.result.rank() - 2;
  draft.kind = Kind::Contract;
  for (size_t operand = 0; operand < std::max<size_t>(draft.count(), 3); ++operand) {
    draft.broadcast(operand, rows, 2);
    if (draft.rank(operand) < 3) continue;
    // Several heads of queries may share one of keys and values.
    const int64_t heads = draft.sizes(operand)[draft.rank(operand) - 3];
    if (draft.use(operand, -3).how == How::Stretched && heads > 1)
      draft.use(operand, -3) = {How::Block, rows - 1, -1, 1, draft.result.sizes()[rows - 1] / heads};
  }
  draft.use(0, -2) = {How::Same, rows};
  draft.use(0, -1).pair = draft.use(1, -1).pair = 0;
  draft.use(1, -2).pair = draft.use(2, -2).pair = 1;
  draft.use(2, -1) = {How::Same, rows + 1};
  if (draft.count() > 3) {
    draft.of(3).role = Role::Mask;
    if (draft.rank(3) > 0) draft.use(3, -1).pair = 1;
    if (draft.rank(3) > 1) draft.align(3, -2, rows);
  }
  if (draft.integer({"is_causal"}, 5) != 1) return;
  for (const size_t operand : {1, 2}) {
    if (draft.sizes(operand)[draft.rank(operand) - 2] == draft.result.sizes()[rows])
      draft.use(operand, -2) = {How::UpTo, rows, 1};
  }
}

// The result has the queries' axes. Which of the first two is the batch shows in `batch_first`.
void multi_head_rule(Draft& draft) {
  const bool is_batched = draft.rank(0) == 3;
  const int64_t batch = !is_batched ? -1 : draft.integer({"batch_first"}) == 1 ? 0 : 1;
  const int64_t time = batch == 0 ? 1 : 0;
  const bool knows_batch = is_batched && draft.argument({"batch_first"}) != nullptr;
  draft.kind = Kind::Contract;
  const size_t masks = (draft.argument({}, 3) != nullptr ? 1 : 0) + (draft.argument({}, 4) != nullptr ? 1 : 0);
  for (size_t mask = 3; mask < 3 + masks; ++mask) draft.of(mask).role = Role::Mask;
  if (draft.output == 0) {
    keep_axes_before(draft, draft.rank(0) - 1);
    for (const size_t operand : {1, 2}) {
      if (knows_batch) draft.use(operand, batch) = {How::Same, batch};
    }
  } else if (knows_batch || !is_batched) {
    draft.use(0, time) = {How::Same, draft.result.rank() - 2};
    draft.use(1, time) = {How::Whole, draft.result.rank() - 1};
    if (is_batched) draft.use(0, batch) = draft.use(1, batch) = {How::Same, 0};
    draft.of(2).role = Role::Unread;
  }
}

}  // namespace stridescope::flow
