// Keys or values that grow along their axis of tokens: by `cat`, or by writes into room that was set aside.

#include <algorithm>

#include "flow/tokens/search.hpp"

namespace stridescope::flow::tokens {
namespace {

constexpr std::string_view cache_words = "cache cached caches past kv";
constexpr std::string_view key_words = "k v key keys value values";

struct Growth {
  int64_t axis = 0;
  int64_t kept = 0;
  int64_t added = 0;
  int64_t samples = 0;  // Unless 0, only this many rows are in use.
};

bool grows_again(Search& search, int64_t axis) {
  constexpr size_t farthest = 2000;
  const auto soon = search.later().first(std::min(search.later().size(), farthest));
  return search.can_afford(std::ssize(soon)) && std::ranges::any_of(soon, [&](const Step& step) {
           return step.inputs.size() == 2 && step.inputs[0].tensor.shares_storage_with(search.result().tensor) &&
                  joined_axis(step) == axis;
         });
}

// Attention takes the result as its keys or values, with a query for just the new tokens.
bool is_asked_by_new_tokens(Search& search, const Growth& growth) {
  const Step* next = search.next_use();
  if (next == nullptr || !is_attention(*next) || next->inputs.size() < 3) return false;
  const Tensor& query = next->inputs[0].tensor;
  return growth.added < growth.kept && growth.axis < query.rank() && query.sizes()[growth.axis] == growth.added &&
         !query.shares_storage_with(search.result().tensor);
}

std::optional<Growth> growth_by_joining(Search& search) {
  const Step& step = search.step();
  const auto axis = step.inputs.size() == 2 ? joined_axis(step) : std::nullopt;
  if (!axis) return std::nullopt;
  const Operand& old = step.inputs[0];
  const std::string& name = search.result_name();
  const bool is_known = search.caches.contains(old.tensor.storage().id()) || is_named(old.name, cache_words);
  const bool holds_keys = is_named(name, key_words) && (*axis > 0 || old.tensor.rank() == 2);
  const Growth growth = {*axis, old.tensor.sizes()[*axis], step.inputs[1].tensor.sizes()[*axis]};
  if (*axis + 1 == old.tensor.rank()) return std::nullopt;
  if (is_known || (holds_keys && (grows_again(search, *axis) || is_asked_by_new_tokens(search, growth)))) return growth;
  return std::nullopt;
}

// The index counts up by one, along the only axis that the written values do not fill.
std::optional<Growth> growth_by_index(Search& search) {
  const Step& step = search.step();
  const Sizes& whole = search.result().tensor.sizes();
  const bool is_index_first = !is_floating(step.inputs[1].tensor.dtype());
  const Tensor& index = step.inputs[is_index_first ? 1 : 2].tensor;
  const Sizes& written = step.inputs[is_index_first ? 2 : 1].tensor.sizes();
  if (index.rank() != 1 || !is_integer(index.dtype()) || written.size() != whole.size()) return std::nullopt;
  const int64_t axis = std::ranges::mismatch(whole, written).in1 - whole.begin();
  if (axis == std::ssize(whole) || (axis == 0 && whole.size() > 2) || written[axis] != index.numel())
    return std::nullopt;
  const auto places = integers_in(search, index);
  const auto jumps = [](int64_t a, int64_t b) { return b != a + 1; };
  if (!places || places->empty() || places->front() < 0 || places->back() >= whole[axis]) return std::nullopt;
  if (std::ranges::adjacent_find(*places, jumps) != places->end()) return std::nullopt;
  return Growth{axis, places->front(), index.numel()};
}

// The written region is a range of one axis, or one position of it, and all of the later axes.
std::optional<Growth> growth_by_slice(const Search& search) {
  const Step& step = search.step();
  const Layout& whole = search.result().tensor.layout();
  const Layout& region = step.outputs[0].tensor.layout();
  if (!whole.is_contiguous() || whole.rank() < 2 || region.offset < whole.offset) return std::nullopt;
  if (region.offset - whole.offset >= whole.numel()) return std::nullopt;
  const Index start = whole.index_of(region.offset - whole.offset);
  std::optional<Growth> growth;
  int64_t samples = 0;
  for (int64_t axis = 0; axis < whole.rank(); ++axis) {
    int64_t size = 1;
    for (int64_t own = 0; own < region.rank(); ++own) {
      if (region.strides[own] == whole.strides[axis] && whole.sizes[axis] > 1) size = std::max(size, region.sizes[own]);
    }
    if (size == whole.sizes[axis]) continue;
    const bool is_outermost = axis == 0 && whole.rank() > 2;
    // One layer was picked as well, and nothing says which axis holds the tokens.
    if (growth || (is_outermost && (start[0] > 0 || region.rank() < whole.rank()))) return std::nullopt;
    if (is_outermost) {
      samples = size;
    } else {
      growth = {axis, start[axis], size, samples};
    }
  }
  return growth;
}

std::optional<Growth> growth_by_writing(Search& search) {
  const Step& step = search.step();
  const auto* writing = std::get_if<Writing>(&step.action);
  if (writing == nullptr || !is_named(step.op, "setitem copy put")) return std::nullopt;
  const Operand& room = search.result();
  const bool is_room_for_keys =
      room.tensor.rank() > 2 && search.constants.contains(room.tensor.storage().id()) && is_named(room.name, key_words);
  if (!is_room_for_keys && !is_named(room.name, cache_words)) return std::nullopt;
  std::optional<Growth> growth;
  if (step.inputs.size() == 2 && !writing->addresses) growth = growth_by_slice(search);
  if (step.inputs.size() == 3) growth = growth_by_index(search);
  // A write that leaves a hole of zeros before it is no next token.
  const int64_t storage = search.result().tensor.storage().id();
  const int64_t held = search.caches.contains(storage) ? search.caches[storage] : 0;
  return growth && growth->kept > held && search.constants.contains(storage) ? std::nullopt : growth;
}

}  // namespace

bool find_cache(Search& search) {
  const Operand& cache = search.result();
  if (cache.tensor.rank() < 2 || !is_floating(cache.tensor.dtype())) return false;
  auto growth = growth_by_joining(search);
  if (!growth) growth = growth_by_writing(search);
  if (!growth || growth->added < 1 || growth->axis + 1 == cache.tensor.rank()) return false;
  const Sizes& sizes = cache.tensor.sizes();
  const bool has_rows = growth->axis > 0;
  const int64_t count = has_rows ? sizes[0] : 1;
  if (count > most_token_sequences || sizes[growth->axis] > most_token_places / count) return false;
  const Sizes lengths(has_rows && growth->samples > 0 ? growth->samples : count, growth->kept + growth->added);
  TokenGrid grid = {TokenRows::padded(lengths, sizes[growth->axis]),
                    TokenTensor{cache, has_rows ? 0 : -1, growth->axis}};
  grid.rows.count = count;
  search.caches[cache.tensor.storage().id()] = lengths[0];
  search.tell(search.unlisted,
              {.kind = TokenStory::Kind::Cache, .lengths = lengths, .grid = std::move(grid), .added = growth->added});
  return true;
}

}  // namespace stridescope::flow::tokens
