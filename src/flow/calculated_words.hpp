#pragma once

#include <string>
#include <string_view>

#include "flow/flow.hpp"

// What is calculated from the features of a word still belongs to that word, and a score to a pair: "cat→sat".
namespace stridescope::flow {

inline constexpr std::string_view word_pair_sign = "→";

bool keeps_features_words(const Step& step, const Flow& flow);

// Empty where the cell blends several words.
std::string calculated_word(const Step& step, const Flow& flow, const Index& cell);

}  // namespace stridescope::flow
