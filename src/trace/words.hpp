#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trace/step.hpp"

// Token ids shown as their words. Words follow the data, so an integer that is no id never gets one.
namespace stridescope {

using Vocabulary = std::map<int32_t, std::string>;

// The words in one version of one storage. Only small storages have them, since they take a record per element.
struct Words {
  static constexpr int32_t none = -1;

  Tensor owner;
  std::shared_ptr<const Vocabulary> vocabulary;
  std::vector<int32_t> ids;   // By address.
  bool are_embedded = false;  // The elements are features of their words, and not the ids themselves.

  // Empty for an element without a word, and for a tensor that reads other bytes than `owner`.
  std::string_view at(const Tensor& tensor, int64_t address) const;
};

// The elements of a storage that, as the program says, hold ids for as long as it lives.
struct IdHolder {
  int64_t storage = 0;
  Layout layout;
  DType dtype = DType::Int64;
  std::shared_ptr<const Vocabulary> vocabulary;
};

// Gives words to the operands that are holders, or that got their elements from one.
void follow_words(std::span<Step> steps, const std::vector<IdHolder>& holders);

// The words that any operand of a step has for the storage of `tensor`. May be null.
std::shared_ptr<const Words> words_of_storage(const Step& step, const Tensor& tensor);

}  // namespace stridescope
