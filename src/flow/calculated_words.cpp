#include "flow/calculated_words.hpp"

#include <algorithm>

#include "trace/words.hpp"

namespace stridescope::flow {
namespace {

bool holds_features(const Operand& operand) { return operand.words && operand.words->are_embedded; }

std::string_view word_of_cell(const Operand& operand, const Index& cell) {
  return operand.words->at(operand.tensor, operand.tensor.layout().address_of(cell));
}

// What a few cells of a region agree on. A row of scores agrees on its query.
std::string_view word_of_region(const Operand& operand, const Region& region) {
  const int64_t last = region.count() - 1;
  std::string_view common = word_of_cell(operand, region.at(0));
  for (const int64_t number : {std::min<int64_t>(1, last), last / 2, last}) {
    const std::string_view word = word_of_cell(operand, region.at(number));
    if (word == common) continue;
    common = common.substr(0, common.find(word_pair_sign));
    if (word.substr(0, word.find(word_pair_sign)) != common) return {};
  }
  return common;
}

}  // namespace

bool keeps_features_words(const Step& step, const Flow& flow) {
  const bool is_masking = step.flow == "choose" && std::holds_alternative<Copying>(step.action);
  const Kind kind = flow.kind();
  return (std::holds_alternative<Computing>(step.action) || is_masking) &&
         (kind == Kind::Elementwise || kind == Kind::Reduce || kind == Kind::Contract) &&
         is_floating(step.outputs[0].tensor.dtype()) && std::ranges::any_of(step.inputs, holds_features);
}

std::string calculated_word(const Step& step, const Flow& flow, const Index& cell) {
  // A softmax, a norm or a mask leaves each cell with its word, and attention with that of its query.
  const bool is_attention = step.flow == "attention" || step.flow == "multi_head";
  const bool is_in_place = flow.kind() != Kind::Contract || is_attention;
  for (const Operand& input : std::span(step.inputs).first(is_attention ? 1 : step.inputs.size())) {
    if (is_in_place && holds_features(input) && input.tensor.sizes() == step.outputs[0].tensor.sizes())
      return std::string(word_of_cell(input, cell));
  }
  if (is_attention) return "";
  std::string found;
  for (const Region& region : flow.sources(cell).value_or(Regions())) {
    const Operand& input = step.inputs[region.operand];
    if (!holds_features(input)) continue;
    const std::string_view word = word_of_region(input, region);
    if (word.empty()) continue;
    if (found.empty()) {
      found = word;
      // Weights pass on their query, whichever values they mix.
      if (word_of_cell(input, region.at(0)).find(word_pair_sign) != std::string_view::npos) break;
    } else if (flow.kind() == Kind::Contract && word.find(word_pair_sign) == std::string_view::npos) {
      return found.append(word_pair_sign).append(word);
    } else if (word != found) {
      return "";
    }
  }
  return found;
}

}  // namespace stridescope::flow
