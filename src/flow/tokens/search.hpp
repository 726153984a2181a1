#pragma once

#include <deque>
#include <map>
#include <set>
#include <span>

#include "flow/contents.hpp"
#include "trace/token_story.hpp"

// What the recognisers of flow/tokens/stories.hpp share.
namespace stridescope::flow::tokens {

inline constexpr std::string_view sequence_words = "docs documents seqs sequences sentences texts";

// Sequences that belong together, and the ways in which the program has laid them out.
struct Roster {
  Sizes lengths;
  std::vector<std::string> words;
  std::deque<TokenGrid> grids;  // The first is end to end.
  bool is_certain = false;      // Until then it may be any pieces of unequal size, and its stories are not told.
  bool is_causal = false;
  std::string boundaries_name, positions_name;
};

// The number of a sequence among all that the program joined or padded, and a place in it.
struct Tag {
  int32_t document = -1;
  int32_t time = 0;
};

struct Document {
  int64_t length = 0;
  Roster* roster = nullptr;
  int64_t sequence = 0;
  bool is_certain = false;
};

class Search {
 public:
  explicit Search(std::span<Step> steps) : steps_(steps) {}

  void move_to(size_t index);
  const Step& step() const { return steps_[at_]; }
  std::span<const Step> earlier() const { return steps_.first(at_); }
  std::span<const Step> later() const { return steps_.subspan(at_ + 1); }
  // The step's first output or, for a write, the whole variable that it changed.
  const Operand& result() const { return *result_; }
  // What the result is called once the views that follow on its line are done.
  const std::string& result_name() const;

  // The next step that takes the result for more than a view, if one does soon.
  const Step* next_use();
  // Not while a loop is still writing it piece by piece.
  bool is_result_whole();

  // No fuel limits this work.
  bool can_afford(int64_t work);

  // The latest first, and only a few.
  const std::vector<Roster*>& rosters() const { return recent_; }
  Roster* known_roster(const Sizes& lengths) const;
  // A batch that has other words is another batch, whatever its lengths.
  Roster& roster_of(const Sizes& lengths, const TokenGrid& seen);
  // Adds a layout, and gives it as the roster now knows it.
  const TokenGrid& lay_out(Roster& roster, const TokenGrid& grid);
  // The latest tensor of token ids that has this shape, and one id for all of its padding.
  std::optional<TokenTensor> ids_for(const TokenRows& rows) const;
  void note_ids(const Operand& operand);

  void tell(Roster& roster, TokenStory story);
  // For a mask, boundaries or positions. A cast or a clamp of one that was told is no news.
  void tell_marker(Roster& roster, TokenStory story);
  // Attention was given this tensor, so if it is a mask of blocks, they are sequences.
  void trust_marker(const Tensor& tensor);
  void forget_joins_of(const Roster& roster);
  void finish();

  std::vector<Document> documents;
  std::map<Contents, std::vector<Tag>> tags;    // By address.
  std::map<int64_t, const Operand*> constants;  // By storage: what was made full of one value.
  std::set<int64_t> sequences;                  // Storages that the program keeps in a list such as `docs`.
  std::map<int64_t, int64_t> caches;            // By storage: how many tokens it holds.
  Roster unlisted = {.is_certain = true};       // For stories that bring their own lengths.

 private:
  struct Told {
    size_t step = 0;
    Roster* roster = nullptr;
    TokenStory story;
    std::vector<int64_t> storages;  // Of the marker and its casts.
  };

  std::span<Step> steps_;
  size_t at_ = 0;
  const Operand* result_ = nullptr;
  std::optional<Operand> whole_;
  int64_t work_left_ = int64_t{1} << 22U;
  std::deque<Roster> rosters_;
  std::vector<Roster*> recent_;
  std::deque<Operand> ids_;
  std::vector<Told> told_;
};

// Whether a variable's name has one of these words, which are separated by spaces. Of expressions, only
// `torch.tensor(name)` has any.
bool is_named(std::string_view name, std::string_view words);
// A tensor of bools or integers, in reading order. Nothing if it is large or not known.
std::optional<Sizes> integers_in(Search& search, const Tensor& tensor);
bool are_all_equal(const Sizes& numbers);
// The first axis that has more than one position, or else the last.
int64_t first_long_axis(const Tensor& tensor);
bool is_attention(const Step& step);
// The axis along which `cat` joined, if the step is one.
std::optional<int64_t> joined_axis(const Step& step);
// `operand` with the rows on its first two axes, or one after another on its first long axis.
std::optional<TokenTensor> laid_like(const Operand& operand, const TokenRows& rows);

// Each says whether it knew the step.
bool find_padding_mask(Search& search);
bool find_boundaries(Search& search);
bool find_positions(Search& search);
bool find_attention_mask(Search& search);
bool find_unpadding(Search& search);
bool find_padding_back(Search& search);
bool find_cache(Search& search);
bool find_join(Search& search);
bool find_filled_rows(Search& search);
bool find_head_masks(Search& search);
// These carry `Search::tags` through a copy, and through the write of a line into part of a row.
void follow_documents(Search& search);
bool follow_written_document(Search& search);

}  // namespace stridescope::flow::tokens
