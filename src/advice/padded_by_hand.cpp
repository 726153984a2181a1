#include "advice/padded_by_hand.hpp"

#include <algorithm>
#include <set>

#include "advice/call_text.hpp"
#include "advice/lineage.hpp"

namespace stridescope::advice {
namespace {

constexpr int64_t most_slots_by_hand = int64_t{1} << 14;
constexpr int64_t most_rows_cleared = 256;

// Lengths of 1, 2, 3, ... are a causal triangle, and equal ones are no padding.
bool are_lengths_of_a_batch(const std::vector<Extent>& extents) {
  const auto differ_by = [&](int64_t step) {
    return std::ranges::adjacent_find(extents, [&](Extent a, Extent b) { return b.length() != a.length() + step; }) ==
           extents.end();
  };
  const bool is_triangle = differ_by(1) && extents.size() > 2;
  return !differ_by(0) && !is_triangle && std::ranges::all_of(extents, [](Extent each) { return each.length() > 0; });
}

// The cells of a matrix that hold `filling`, if they lie at one end of its rows or else of its columns.
std::optional<HandPadded> padding_among(const Tensor& tensor, double filling) {
  if (tensor.numel() > most_slots_by_hand || tensor.numel() == 0 || !tensor.is_known()) return std::nullopt;
  Dims axes;
  for (int64_t axis = 0; axis < tensor.rank(); ++axis) {
    if (tensor.sizes()[axis] > 1 && tensor.strides()[axis] != 0) axes.push_back(axis);
  }
  if (axes.size() != 2) return std::nullopt;
  const Sizes sizes = {tensor.sizes()[axes[0]], tensor.sizes()[axes[1]]};
  const Tensor matrix =
      tensor.with_layout({sizes, {tensor.strides()[axes[0]], tensor.strides()[axes[1]]}, tensor.offset()});
  Marks marks(matrix.numel());
  for (int64_t slot = 0; slot < matrix.numel(); ++slot)
    marks[slot].is_blank = to_double(matrix.at_element(slot)) == filling;
  const auto rows = real_extents(marks, sizes, true, 1), columns = real_extents(marks, sizes, false, 1);
  if (rows && are_lengths_of_a_batch(*rows)) return HandPadded{tensor.layout(), axes[0], axes[1], *rows, !columns};
  if (!rows && columns && are_lengths_of_a_batch(*columns))
    return HandPadded{tensor.layout(), axes[1], axes[0], *columns, false};
  return std::nullopt;
}

bool is_called_mask(const Operand& operand) {
  return operand.name.find("mask") != std::string::npos && is_name(operand.name);
}

class HandPaddingSearch {
 public:
  std::map<flow::Contents, HandPadded> run(const Trace& trace) {
    for (const Step& step : trace.steps) {
      if (step.outputs.empty() || std::holds_alternative<Viewing>(step.action)) continue;
      if (std::holds_alternative<Writing>(step.action)) {
        note_written_row(step);
        note_cleared_tail(step);
        continue;
      }
      if (step.flow == "stack") note_stack(step);
      note_mask(step);
      note_padding_id(step);
      makers_.emplace(step.outputs[0].tensor.storage().id(), &step);
    }
    for (const int64_t storage : embedded_) settle_ids(makers_.at(storage)->outputs[0].tensor);
    return std::move(found_);
  }

 private:
  const Step* maker_of(const Tensor& tensor) const {
    const auto found = makers_.find(tensor.storage().id());
    return found != makers_.end() ? found->second : nullptr;
  }

  bool is_written_out(const Tensor& tensor) const {
    const Step* maker = maker_of(tensor);
    return maker != nullptr && maker->inputs.empty() && maker->op.ends_with("ensor") && is_integer(tensor.dtype()) &&
           maker->outputs[0].tensor.rank() == 2;
  }

  // `torch.stack([F.pad(row, ...) for row in rows])`, or with a cat of each row and a filling.
  void note_stack(const Step& step) {
    const Tensor& result = step.outputs[0].tensor;
    const Given* dim = step.argument("dim");
    if (dim == nullptr || dim->number < 0 || dim->number > 1 || result.rank() < 2 ||
        result.sizes()[dim->number] != std::ssize(step.inputs) || step.inputs[0].tensor.rank() + 1 != result.rank())
      return;
    HandPadded padded = {result.layout(), dim->number, 1 - dim->number};
    for (const Operand& piece : step.inputs) {
      const Step* maker = maker_of(piece.tensor);
      Extent real = {0, piece.tensor.sizes()[0]};
      const bool is_whole = maker != nullptr && maker->outputs[0].tensor.sizes() == piece.tensor.sizes() &&
                            !maker->inputs.empty() && maker->inputs[0].tensor.rank() == piece.tensor.rank();
      const Given* mode = is_whole ? maker->argument("mode") : nullptr;
      const Step* filler =
          is_whole && maker->flow == "join" && maker->inputs.size() == 2 ? maker_of(maker->inputs[1].tensor) : nullptr;
      if ((mode != nullptr && maker->flow == "pad" && mode->text == "constant") ||
          (filler != nullptr && is_filling(*filler))) {
        real.begin = std::max<int64_t>(flow::Flow(*maker).inputs()[0].axes[0].padding, 0);
        real.end = std::min(real.begin + maker->inputs[0].tensor.sizes()[0], real.end);
      }
      padded.extents.push_back(real);
    }
    if (are_lengths_of_a_batch(padded.extents)) found_.emplace(flow::contents_of(result), std::move(padded));
  }

  static bool is_filling(const Step& step) {
    return step.inputs.empty() && (step.op.ends_with("zeros") || step.op.ends_with("full"));
  }

  // `batch[i, :n] = row`, for each row in turn.
  void note_written_row(const Step& step) {
    const Tensor& part = step.outputs[0].tensor;
    const Step* maker = maker_of(part);
    if (maker == nullptr || !is_filling(*maker) || step.inputs.size() != 2 || std::get<Writing>(step.action).addresses)
      return;
    const Layout& whole = maker->outputs[0].tensor.layout();
    if (part.rank() == 0 || whole.rank() != part.rank() + 1 || part.numel() == 0 || !whole.is_contiguous() ||
        !std::equal(whole.sizes.begin() + 2, whole.sizes.end(), part.sizes().begin() + 1) ||
        part.offset() >= whole.numel())
      return;
    const int64_t time = part.strides()[0] == whole.strides[1] ? 1 : 0;
    const Index start = whole.index_of(part.offset());
    std::vector<Extent>& extents = rows_written_[part.storage().id()];
    if (start[1 - time] != std::ssize(extents)) extents.clear();
    extents.push_back({start[time], start[time] + part.sizes()[0]});
    if (std::ssize(extents) == whole.sizes[1 - time] && are_lengths_of_a_batch(extents) &&
        !is_called_mask(maker->outputs[0]))
      found_.emplace(flow::contents_of(part), HandPadded{whole, 1 - time, time, extents});
  }

  // `batch[i, n:] = 0`, or `batch[~mask] = 0`.
  void note_cleared_tail(const Step& step) {
    const Tensor& part = step.outputs[0].tensor;
    const Step* maker = maker_of(part);
    if (maker == nullptr || step.flow != "assign" || !is_floating(part.dtype()) || is_filling(*maker) ||
        is_called_mask(maker->outputs[0]))
      return;
    const Layout& whole = maker->outputs[0].tensor.layout();
    if (whole.rank() != 3 || !whole.is_contiguous() || whole.sizes[0] > most_rows_cleared) return;
    if (step.inputs.size() == 2 && masks_.contains(step.inputs[1].tensor.storage().id()) &&
        step.inputs[1].tensor.rank() == 2 && part.layout() == whole) {
      if (auto padded = padding_among(step.inputs[1].tensor, 1))
        found_.emplace(flow::contents_of(part), HandPadded{whole, padded->batch, padded->time, padded->extents, false});
      return;
    }
    if (step.inputs.size() != 1 || part.rank() != 2 || part.sizes()[1] != whole.sizes[2] ||
        part.strides()[0] != whole.strides[1])
      return;
    std::vector<Extent>& extents =
        rows_cleared_.try_emplace(part.storage().id(), whole.sizes[0], Extent{0, whole.sizes[1]}).first->second;
    const Index start = part.numel() > 0 && part.offset() < whole.numel() ? whole.index_of(part.offset()) : Index();
    if (!start.empty() && start[1] + part.sizes()[0] == whole.sizes[1]) extents[start[0]].end = start[1];
    if (are_lengths_of_a_batch(extents))
      found_.insert_or_assign(flow::contents_of(part), HandPadded{whole, 0, 1, extents});
  }

  // A mask of lengths is written out, compares a count with the lengths, or compares padded ids with a number.
  bool makes_mask(const Step& step) const {
    const Operand& result = step.outputs[0];
    if (step.inputs.empty()) return is_called_mask(result) && !step.op.starts_with("rand");
    if (step.inputs.size() == 1 && masks_.contains(step.inputs[0].tensor.storage().id()))
      return step.flow != "triangle" && result.tensor.numel() >= step.inputs[0].tensor.numel();
    if (result.tensor.dtype() != DType::Bool || step.flow != "elementwise" ||
        !is_integer(step.inputs[0].tensor.dtype()))
      return false;
    const Step* maker = maker_of(step.inputs[0].tensor);
    if (step.inputs.size() == 1)
      return (maker != nullptr && std::holds_alternative<Padding>(maker->action)) ||
             (is_written_out(step.inputs[0].tensor) && is_called_mask(result));
    return std::ranges::all_of(step.inputs,
                               [&](const Operand& input) { return input.tensor.numel() < result.tensor.numel(); });
  }

  void note_mask(const Step& step) {
    const Tensor& result = step.outputs[0].tensor;
    if (makes_mask(step)) masks_.insert(result.storage().id());
    const bool fills = step.flow == "choose" && step.argument("mask") != nullptr;
    if ((!fills && step.op != "mul") || step.inputs.size() != 2 || !is_floating(result.dtype())) return;
    const auto is_mask = [&](size_t input) { return masks_.contains(step.inputs[input].tensor.storage().id()); };
    if (is_mask(0) == is_mask(1) || (fills && is_mask(0))) return;
    const Tensor& mask = step.inputs[is_mask(0) ? 0 : 1].tensor;
    auto padded = padding_among(mask, fills ? 1 : 0);
    if (!padded) return;
    const int64_t added = result.rank() - mask.rank();
    found_.emplace(flow::contents_of(result),
                   HandPadded{result.layout(), padded->batch + added, padded->time + added, padded->extents, false});
  }

  // The program names its padding id to an embedding, or compares its ids with it.
  void note_padding_id(const Step& step) {
    const bool embeds = step.flow == "embedding" && step.inputs.size() == 2;
    if (!embeds && ((step.op != "eq" && step.op != "ne") || step.inputs.size() != 1)) return;
    const Tensor& ids = step.inputs.back().tensor;
    if (!is_written_out(ids)) return;
    if (embeds) embedded_.insert(ids.storage().id());
    const Given* id = step.argument(embeds ? "padding_idx" : "other");
    if (id != nullptr && id->kind == Given::Kind::Integer && id->number >= 0)
      padding_ids_.emplace(ids.storage().id(), id->number);
  }

  void settle_ids(const Tensor& ids) {
    const auto id = padding_ids_.find(ids.storage().id());
    std::optional<HandPadded> padded =
        id != padding_ids_.end() ? padding_among(ids, static_cast<double>(id->second)) : std::nullopt;
    // A tokenizer gives the ids and then their mask.
    const auto next = makers_.upper_bound(ids.storage().id());
    if (!padded && next != makers_.end() && next->second->inputs.empty() && masks_.contains(next->first) &&
        next->second->outputs[0].tensor.sizes() == ids.sizes())
      padded = padding_among(next->second->outputs[0].tensor, 0);
    if (!padded || !has_one_filling(ids, *padded)) return;
    padded->layout = ids.layout();
    found_.emplace(flow::contents_of(ids), *padded);
  }

  static bool has_one_filling(const Tensor& ids, const HandPadded& padded) {
    std::set<int64_t> fillings;
    for (int64_t element = 0; element < ids.numel(); ++element) {
      const Index cell = ids.layout().index_of(element);
      if (!padded.extents[cell[padded.batch]].holds(cell[padded.time]))
        fillings.insert(to_int64(ids.known_at_element(element).value_or(element)));
    }
    return fillings.size() == 1;
  }

  std::map<flow::Contents, HandPadded> found_;
  // These are by storage.
  std::map<int64_t, const Step*> makers_;
  std::map<int64_t, std::vector<Extent>> rows_written_, rows_cleared_;
  std::map<int64_t, int64_t> padding_ids_;
  std::set<int64_t> masks_, embedded_;
};

}  // namespace

std::map<flow::Contents, HandPadded> batches_padded_by_hand(const Trace& trace) {
  return HandPaddingSearch().run(trace);
}

}  // namespace stridescope::advice
