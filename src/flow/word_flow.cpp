#include "flow/word_flow.hpp"

#include <algorithm>
#include <set>

#include "flow/calculated_words.hpp"
#include "flow/contents.hpp"
#include "flow/flow.hpp"

namespace stridescope::flow {
namespace {

constexpr int64_t most_words_per_storage = int64_t{1} << 14U;
constexpr int64_t most_words_per_run = int64_t{1} << 20U;  // No fuel limits this work.
constexpr int64_t most_calculated_words_per_run = int64_t{1} << 15U;

int32_t id_stored_at(const Tensor& tensor, int64_t address) {
  const double value = to_double(tensor.known_at_address(address).value_or(-1.0));
  if (tensor.dtype() == DType::Bool || !(value >= 0 && value <= INT32_MAX)) return Words::none;
  const auto id = static_cast<int32_t>(value);
  return id == value ? id : Words::none;
}

class WordFlow {
 public:
  explicit WordFlow(const std::vector<IdHolder>& holders) {
    for (const IdHolder& holder : holders) holders_.emplace(holder.storage, &holder);
  }

  void follow(Step& step) {
    for (Operand& input : step.inputs) label(input);
    const auto has_words = [](const Operand& input) { return input.words != nullptr; };
    // Views share their storage's words.
    if (!std::holds_alternative<Viewing>(step.action) &&
        std::any_of(step.inputs.begin(), step.inputs.end(), has_words)) {
      for (size_t output = 0; output < step.outputs.size(); ++output) pass_on(step, output);
    }
    for (Operand& output : step.outputs) label(output);
    if (auto* padding = std::get_if<Padding>(&step.action)) label(padding->padded);
    if (auto* packing = std::get_if<Packing>(&step.action)) {
      if (packing->ragged) pad_for_the_picture(*packing);
      label(packing->padded);
      label(packing->data);
    }
  }

 private:
  bool can_afford(int64_t work) {
    if (work > work_left_) return false;
    work_left_ -= work;
    return true;
  }

  Words* find(const Tensor& tensor) const {
    const auto found = known_.find(contents_of(tensor));
    return found != known_.end() && found->second->owner.dtype() == tensor.dtype() ? found->second.get() : nullptr;
  }

  // Null if the tensor is too large, or already has words of another kind.
  Words* make_room(const Tensor& tensor, const std::shared_ptr<const Vocabulary>& vocabulary, bool are_embedded) {
    const int64_t count = tensor.storage_numel();
    if (!known_.contains(contents_of(tensor)) && count <= most_words_per_storage && can_afford(count)) {
      known_[contents_of(tensor)] = std::make_shared<Words>(
          Words{tensor, vocabulary, std::vector<int32_t>(static_cast<size_t>(count), Words::none), are_embedded});
    }
    Words* words = find(tensor);
    return words != nullptr && words->vocabulary == vocabulary && words->are_embedded == are_embedded ? words : nullptr;
  }

  void label(Operand& operand) {
    const Tensor& tensor = operand.tensor;
    const auto [first, end] = holders_.equal_range(tensor.storage().id());
    if (first != end && first->second->dtype == tensor.dtype() && labelled_.insert(contents_of(tensor)).second) {
      for (auto holder = first; holder != end; ++holder) {
        const Layout& layout = holder->second->layout;
        if (layout.storage_needed() > tensor.storage_numel()) continue;
        if (make_room(tensor, holder->second->vocabulary, false) != nullptr) read_as_ids(tensor.with_layout(layout));
      }
    }
    if (find(tensor) != nullptr) operand.words = known_[contents_of(tensor)];
  }

  // A value that is filled in among ids, such as padding, is an id to whatever reads them.
  void read_as_id(const Tensor& tensor, int64_t address) {
    Words* words = find(tensor);
    if (words != nullptr && !words->are_embedded) words->ids[address] = id_stored_at(tensor, address);
  }

  void read_as_ids(const Tensor& part) {
    if (find(part) == nullptr || !can_afford(part.numel())) return;
    for (int64_t element = 0; element < part.numel(); ++element) {
      read_as_id(part, part.layout().address_of_element(element));
    }
  }

  void carry(const Tensor& from, int64_t from_element, const Tensor& to, int64_t to_element) {
    const Words* source = find(from);
    const int32_t id = source != nullptr ? source->ids[from.layout().address_of_element(from_element)] : Words::none;
    Words* target = id != Words::none ? make_room(to, source->vocabulary, source->are_embedded) : nullptr;
    const int64_t address = to.layout().address_of_element(to_element);
    // A cast can change an id.
    if (target != nullptr && (target->are_embedded || id_stored_at(to, address) == id)) target->ids[address] = id;
  }

  void embed(const Tensor& ids, const Tensor& vectors) {
    const Words* source = find(ids);
    if (source == nullptr || source->are_embedded || vectors.numel() == 0) return;
    Words* target = make_room(vectors, source->vocabulary, true);
    for (int64_t element = 0; target != nullptr && element < vectors.numel(); ++element) {
      target->ids[vectors.layout().address_of_element(element)] =
          source->ids[ids.layout().address_of_element(element / vectors.sizes().back())];
    }
  }

  void calculate(const Step& step, const Flow& flow) {
    const Tensor& result = step.outputs[0].tensor;
    if (result.numel() > calculated_left_) return;
    calculated_left_ -= result.numel();
    for (int64_t element = 0; element < result.numel(); ++element) {
      const Index cell = result.layout().index_of(element);
      const std::string word = calculated_word(step, flow, cell);
      Words* target = word.empty() ? nullptr : make_room(result, calculated_, true);
      if (target == nullptr) continue;
      const auto [entry, is_new] = calculated_ids_.emplace(word, static_cast<int32_t>(calculated_ids_.size()));
      if (is_new) calculated_->emplace(entry->second, word);
      target->ids[result.layout().address_of(cell)] = entry->second;
    }
  }

  void pass_on(const Step& step, size_t output) {
    const Tensor& result = step.outputs[output].tensor;
    if (result.numel() > most_words_per_storage || !can_afford(result.numel() + std::ssize(step.inputs))) return;
    if (step.flow == "embedding" && step.inputs.size() == 2) return embed(step.inputs[1].tensor, result);
    const Flow flow(step, output);
    if (output == 0 && keeps_features_words(step, flow)) return calculate(step, flow);
    const bool copies = flow.kind() == Kind::Move || flow.kind() == Kind::LookUp || flow.kind() == Kind::Create ||
                        step.flow == "choose" || (output == 0 && std::holds_alternative<Copying>(step.action));
    // What is calculated from ids has no words, but a write leaves those of the cells outside its region.
    const Words* before = std::holds_alternative<Writing>(step.action) ? find(step.inputs[0].tensor) : nullptr;
    Words* after = before != nullptr ? make_room(result, before->vocabulary, before->are_embedded) : nullptr;
    const bool is_rewritten = after != nullptr && after != before && after->ids.size() == before->ids.size();
    if (is_rewritten) after->ids = before->ids;
    std::vector<int64_t> filled_in;
    for (int64_t element = 0; element < result.numel() && (copies || is_rewritten); ++element) {
      const Index cell = result.layout().index_of(element);
      const int64_t address = result.layout().address_of(cell);
      const bool had_a_word = !is_rewritten || std::exchange(after->ids[address], Words::none) != Words::none;
      if (!copies) continue;
      if (const std::optional<Origin> origin = flow.origin(cell)) {
        carry(step.inputs.at(origin->input).tensor, origin->element, result, element);
      } else if (had_a_word && !is_a_sum(flow, cell)) {
        filled_in.push_back(address);
      }
    }
    for (const int64_t address : filled_in) read_as_id(result, address);
  }

  static bool is_a_sum(const Flow& flow, const Index& cell) {
    const std::optional<Regions> sources = flow.kind() == Kind::LookUp ? flow.sources(cell) : Regions();
    const auto is_data = [&](const Region& region) { return flow.inputs()[region.operand].role == Role::Data; };
    return !sources || std::any_of(sources->begin(), sources->end(), is_data);
  }

  // A list is drawn as the padded batch that it would be, which no operand of the step is.
  void pad_for_the_picture(const Packing& packing) {
    const Tensor &padded = packing.padded.tensor, &data = packing.data.tensor;
    if (find(data) == nullptr || padded.numel() == 0 || !can_afford(padded.numel())) return;
    const int64_t features = padded.numel() / (padded.sizes()[0] * padded.sizes()[1]);
    std::vector<int64_t> filled_in;
    for (int64_t element = 0; element < padded.numel(); ++element) {
      const int64_t outer = element / features / padded.sizes()[1], inner = element / features % padded.sizes()[1];
      if (const auto row = packing.plan.row_of(packing.plan.batch_first ? Slot{inner, outer} : Slot{outer, inner})) {
        carry(data, *row * features + element % features, padded, element);
      } else {
        filled_in.push_back(padded.layout().address_of_element(element));
      }
    }
    for (const int64_t address : filled_in) read_as_id(padded, address);
  }

  std::multimap<int64_t, const IdHolder*> holders_;
  std::map<Contents, std::shared_ptr<Words>> known_;
  std::set<Contents> labelled_;
  int64_t work_left_ = most_words_per_run;
  // One vocabulary serves all calculated features, since it also holds pairs.
  std::shared_ptr<Vocabulary> calculated_ = std::make_shared<Vocabulary>();
  std::map<std::string, int32_t> calculated_ids_;
  int64_t calculated_left_ = most_calculated_words_per_run;
};

}  // namespace

void follow_words(std::span<Step> steps, const std::vector<IdHolder>& holders) {
  if (holders.empty()) return;
  WordFlow words(holders);
  for (Step& step : steps) words.follow(step);
}

}  // namespace stridescope::flow
