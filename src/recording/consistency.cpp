#include "recording/consistency.hpp"

#include <algorithm>

#include "recording/codec.hpp"
#include "tensor/budget.hpp"
#include "tensor/support/integers.hpp"
#include "trace/diagnosis.hpp"

namespace stridescope::recording {

void require(bool holds, std::string_view cause) {
  if (!holds) refuse(cause);
}

namespace {

struct Reach {
  int64_t lowest = 0, highest = 0;
};

Reach reach_of(const Layout& layout) {
  Reach reach = {layout.offset, layout.offset};
  for (size_t axis = 0; axis < layout.sizes.size(); ++axis) {
    int64_t span = 0;
    int64_t& end = layout.strides[axis] < 0 ? reach.lowest : reach.highest;
    require(!__builtin_mul_overflow(std::max<int64_t>(layout.sizes[axis] - 1, 0), layout.strides[axis], &span) &&
                !__builtin_add_overflow(end, span, &end),
            "a layout's addresses overflow");
  }
  return reach;
}

bool lies_within(const Layout& layout, int64_t count) {
  return layout.numel() == 0 || (reach_of(layout).lowest >= 0 && reach_of(layout).highest < count);
}

void check_action(const Step& /*step*/, const Creation& /*creation*/) {}

void check_action(const Step& step, const Viewing& /*viewing*/) {
  const auto is_view = [&](const Operand& output) { return output.tensor.shares_storage_with(step.inputs[0].tensor); };
  require(!step.inputs.empty() && std::ranges::all_of(step.outputs, is_view),
          "a view has another storage than its input");
}

void check_action(const Step& step, const Copying& copy) {
  constexpr std::string_view cause = "a copy moves cells that do not exist";
  const auto& [pieces, index_list, input_counts] = copy.provenance;
  require(!step.outputs.empty(), "a copy has no result");
  const int64_t count = step.outputs[0].tensor.numel();
  for (const Piece& piece : pieces) {
    require(piece.input < step.inputs.size() && piece.from.sizes == piece.to.sizes &&
                lies_within(piece.from, step.inputs[piece.input].tensor.numel()) && lies_within(piece.to, count),
            cause);
  }
  if (!index_list) return;
  require(index_list->dtype() == DType::Int64 && index_list->numel() == count && index_list->is_known(), cause);
  for (size_t input = 0; input < input_counts.size(); ++input) {
    require(input_counts[input] >= 0 &&
                (input >= step.inputs.size() || input_counts[input] <= step.inputs[input].tensor.numel()),
            cause);
  }
}

void check_action(const Step& step, const Writing& write) {
  constexpr std::string_view cause = "a write changes cells that do not exist";
  require(!step.inputs.empty() && !step.outputs.empty(), cause);
  const Tensor &before = step.inputs[0].tensor, &after = step.outputs[0].tensor;
  const auto exists = [&](int64_t address) { return address >= 0 && address < after.storage_numel(); };
  require(before.shares_storage_with(after), cause);
  require(
      !write.addresses || (std::ranges::all_of(*write.addresses, exists) && std::ranges::is_sorted(*write.addresses)),
      cause);
  require(!write.overlap ||
              (write.overlap->input < step.inputs.size() && std::ranges::all_of(write.overlap->addresses, exists)),
          cause);
}

void check_action(const Step& /*step*/, const Computing& /*computing*/) {}

void check_action(const Step& /*step*/, const Failing& failure) {
  if (failure.nests) check_consistency(*failure.nests, true);
  if (const auto* gap = std::get_if<StrideGap>(&failure.cause)) {
    require(gap->dim >= 0 && gap->dim < max_rank, "a view fails at an axis that does not exist");
    check_consistency(Layout{gap->requested, Strides(gap->requested.size())});
  }
}

void check_action(const Step& /*step*/, const NestCall& nest_call) { check_consistency(nest_call.tree.root); }
void check_action(const Step& /*step*/, const NestComparison& nests) { check_consistency(nests, false); }

void check_action(const Step& /*step*/, const FileAccess& access) {
  require(access.map != nullptr, "a file has no map");
  check_consistency(*access.map);
}

void check_action(const Step& step, const StateAccess& access) {
  require(access.kind == StateAccess::Kind::Showing ? step.inputs.size() == 1 : step.listing != nullptr,
          "a state dict has no tensors");
}

// Those that have a plan.
void check_action(const Step& step, const auto& action) { check_consistency(step, action); }

constexpr size_t most_pieces_of_evidence = 8;
constexpr std::string_view bad_evidence = "the picture of a mistake does not fit its tensors";

void check_evidence(std::monostate /*none*/) {}

void check_evidence(const ShapeTable& table) {
  require(table.rows.size() <= most_pieces_of_evidence, bad_evidence);
  for (const ShapeRow& row : table.rows) require(row.first_column >= 0 && row.first_column <= max_rank, bad_evidence);
}

void check_evidence(const std::vector<Exhibit>& exhibits) {
  require(!exhibits.empty() && exhibits.size() <= most_pieces_of_evidence, bad_evidence);
  for (const Exhibit& exhibit : exhibits) {
    const int64_t count = exhibit.is_storage ? exhibit.operand.tensor.storage_numel() : exhibit.operand.tensor.numel();
    const bool is_empty = count == 0 && exhibit.order.numel() == 0;
    require(is_empty || (exhibit.part_size > 0 && !exhibit.parts.empty() && exhibit.order.numel() >= count &&
                         lies_within(exhibit.order, INT64_MAX)),
            bad_evidence);
  }
}

void check_evidence(const std::vector<BatchReading>& readings) {
  require(!readings.empty() && readings.size() <= most_pieces_of_evidence, bad_evidence);
  const auto has_length = [](const Extent& extent) {
    return extent.begin == 0 || (extent.begin > 0 && extent.end >= 0);
  };
  for (const BatchReading& reading : readings) {
    require(reading.batch.tensor.rank() >= 2 && std::ranges::all_of(reading.taken, has_length), bad_evidence);
  }
}

}  // namespace

void check_consistency(const Layout& layout) {
  require(layout.rank() <= max_rank && layout.sizes.size() == layout.strides.size(), "a layout's axes do not add up");
  int64_t count = 1;
  const bool is_empty = std::count(layout.sizes.begin(), layout.sizes.end(), 0) > 0;
  for (const int64_t size : layout.sizes) {
    require(size >= 0 && (is_empty || !__builtin_mul_overflow(count, size, &count)), "a layout has impossible sizes");
  }
  if (!is_empty) reach_of(layout);
}

void check_consistency(const Tensor& tensor) {
  require(lies_within(tensor.layout(), tensor.storage_numel()), "a tensor reaches outside its storage");
}

void check_consistency(const Words& words) { require(words.vocabulary != nullptr, "words have no vocabulary"); }

void check_consistency(const Step& step) {
  require(step.span.begin <= step.span.end, "a step has no place in its program");
  std::visit([&](const auto& action) { check_action(step, action); }, step.action);
  require(!step.diagnosis || step.diagnosis->culprits.size() <= most_pieces_of_evidence, bad_evidence);
  if (step.diagnosis) std::visit([](const auto& evidence) { check_evidence(evidence); }, step.diagnosis->evidence);
}

}  // namespace stridescope::recording
