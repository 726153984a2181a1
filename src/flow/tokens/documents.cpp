// Sequences that `cat` joins, and the rows that they are then cut into or stacked as.

#include <algorithm>

#include "flow/flow.hpp"
#include "flow/tokens/search.hpp"

namespace stridescope::flow::tokens {
namespace {

constexpr int64_t most_tagged = int64_t{1} << 16U;

bool may_hold_ids(const Tensor& tensor) {
  return is_integer(tensor.dtype()) && tensor.rank() <= 2 && tensor.storage_numel() <= most_tagged &&
         tensor.numel() <= most_tagged;
}

const std::vector<Tag>* tags_of(const Search& search, const Tensor& tensor) {
  const auto found = search.tags.find(contents_of(tensor));
  return found != search.tags.end() && std::ssize(found->second) == tensor.storage_numel() ? &found->second : nullptr;
}

bool is_constant(const Search& search, const Operand& piece) {
  return search.constants.contains(piece.tensor.storage().id()) && piece.tensor.storage().version() == 0;
}

// Beside any filler there is only one piece.
bool pads_by_joining(const Search& search) {
  const auto& pieces = search.step().inputs;
  const auto fillers = std::ranges::count_if(pieces, [&](const Operand& piece) { return is_constant(search, piece); });
  return pieces.size() == 1 || (pieces.size() == 2 && fillers == 1);
}

// A token that follows every piece, such as the end of a document, belongs to that piece.
bool has_separators(std::span<const Operand> pieces) {
  if (pieces.size() < 3 || !is_integer(pieces[0].tensor.dtype())) return false;
  for (size_t i = 1; i < pieces.size(); i += 2) {
    const Tensor& separator = pieces[i].tensor;
    if (separator.numel() != 1 || separator.known_at_element(0) != pieces[1].tensor.known_at_element(0)) return false;
  }
  return pieces.size() > 3 || is_named(pieces[1].name, "eos eot sep");
}

bool are_parts_of_one_tensor(const std::vector<Operand>& pieces) {
  const Tensor& first = pieces[0].tensor;
  const auto is_part = [&](const Operand& piece) { return piece.tensor.shares_storage_with(first); };
  return std::ranges::all_of(pieces, is_part);
}

// Three or more lines of ids that all end in one separator.
bool all_end_alike(const std::vector<Operand>& pieces) {
  const auto last_of = [](const Operand& piece) {
    const Tensor& ids = piece.tensor;
    return is_integer(ids.dtype()) && ids.rank() == 1 && ids.numel() > 2 ? ids.known_at_element(ids.numel() - 1)
                                                                         : std::nullopt;
  };
  const auto separator = last_of(pieces[0]);
  return pieces.size() > 2 && separator && std::ranges::all_of(pieces, [&](const Operand& piece) {
           return last_of(piece) == separator && piece.tensor.known_at_element(0) != separator;
         });
}

bool are_said_to_be_sequences(const Search& search, const Sizes& lengths) {
  const std::vector<Operand>& pieces = search.step().inputs;
  const std::string& name = pieces[0].name;
  const bool is_item = name.ends_with("[0]");
  if (is_item && is_named(name, sequence_words)) return true;
  if (are_all_equal(lengths) && !pieces[0].words) return false;
  return is_named(search.result_name(), "packed") || (is_item && pieces[0].words) || all_end_alike(pieces);
}

// The rows that the tags of a matrix describe, with each document numbered as it first appears.
std::optional<TokenRows> tagged_rows(const std::vector<Tag>& tags, const Layout& layout, Sizes& documents) {
  TokenRows rows = {layout.sizes[0], layout.sizes[1]};
  std::map<int64_t, int64_t> numbers;
  Tag before;
  for (int64_t place = 0; place < rows.places(); ++place) {
    const Tag tag = tags[layout.address_of_element(place)];
    const bool goes_on = place % rows.width > 0 && tag.document == before.document;
    if (tag.document >= 0 && goes_on && tag.time != before.time + 1) return std::nullopt;
    before = tag;
    if (tag.document < 0) continue;
    const auto [number, is_new] = numbers.emplace(tag.document, std::ssize(documents));
    if (is_new) documents.push_back(tag.document);
    // Rows that overlap or go back are samples of the stream, and no packing of it.
    const TokenRun* last = rows.runs.empty() ? nullptr : &rows.runs.back();
    if (!is_new && (last->sequence != number->second || tag.time < last->time + last->length)) return std::nullopt;
    if (!goes_on) rows.runs.push_back({number->second, tag.time, 0, place});
    ++rows.runs.back().length;
  }
  return rows;
}

}  // namespace

bool find_join(Search& search) {
  const Step& step = search.step();
  const Operand& joined = search.result();
  const auto axis = joined_axis(step);
  if (!axis || *axis != first_long_axis(joined.tensor) || joined.tensor.dtype() == DType::Bool) return false;
  // Floats that are joined along the last of several axes are features.
  if (*axis > 0 && *axis + 1 == joined.tensor.rank() && !is_integer(joined.tensor.dtype())) return false;
  if (pads_by_joining(search) || std::ssize(step.inputs) > most_token_sequences) return false;
  if (joined.tensor.sizes()[*axis] > most_token_places || !search.can_afford(std::ssize(step.inputs))) return false;

  std::span<const Operand> pieces = step.inputs;
  const bool is_padded = is_constant(search, pieces.back()) && !is_constant(search, pieces.front());
  if (is_padded) pieces = pieces.first(pieces.size() - 1);
  const bool is_separated = has_separators(pieces);
  Sizes lengths;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (!is_separated || i % 2 == 0) lengths.push_back(0);
    lengths.back() += pieces[i].tensor.sizes()[*axis];
  }
  if (lengths.size() < 2 || std::ranges::min(lengths) < 1) return false;

  const bool says_so = are_said_to_be_sequences(search, lengths);
  TokenGrid grid = {TokenRows::end_to_end(lengths)};
  if (!is_padded) grid.tensor = {joined, -1, *axis};
  Roster* roster = nullptr;
  // Equal pieces are joined for all kinds of reasons.
  if (says_so || !are_all_equal(lengths)) {
    roster = &search.roster_of(lengths, grid);
    roster->is_certain = roster->is_certain || says_so;
  }
  if (may_hold_ids(joined.tensor) && search.can_afford(joined.tensor.numel())) {
    std::vector<Tag>& tags = search.tags[contents_of(joined.tensor)];
    for (int64_t sequence = 0; sequence < std::ssize(lengths); ++sequence) {
      for (int32_t time = 0; time < lengths[sequence]; ++time)
        tags.push_back({static_cast<int32_t>(search.documents.size()), time});
      search.documents.push_back({lengths[sequence], roster, sequence});
    }
    tags.resize(joined.tensor.storage_numel());
  }
  if (roster == nullptr || is_padded) return true;

  TokenStory story = {.kind = TokenStory::Kind::Join, .grid = grid};
  for (const TokenGrid& known : roster->grids) {
    const bool holds_pieces = known.tensor && known.tensor->operand.tensor.shares_storage_with(pieces[0].tensor);
    if (known.rows.count > 1 && holds_pieces && are_parts_of_one_tensor(step.inputs)) story.source = known;
  }
  search.lay_out(*roster, grid);
  search.tell(*roster, std::move(story));
  return true;
}

void follow_documents(Search& search) {
  const Step& step = search.step();
  const Tensor& result = search.result().tensor;
  if (step.outputs.size() != 1 || !may_hold_ids(result)) return;
  std::vector<const std::vector<Tag>*> known;
  known.reserve(step.inputs.size());
  for (const Operand& input : step.inputs) known.push_back(tags_of(search, input.tensor));
  const bool pads = result.rank() == 1 && (step.op == "pad" || (joined_axis(step) && pads_by_joining(search)));
  if (!pads && std::ranges::count(known, nullptr) == std::ssize(known)) return;
  if (!search.can_afford(4 * result.numel())) return;

  // A line of ids that is padded, or stands beside documents, is a document too.
  Sizes fresh(known.size(), -1);
  for (size_t input = 0; input < known.size(); ++input) {
    const Operand& piece = step.inputs[input];
    if (known[input] != nullptr || piece.tensor.rank() != 1 || is_constant(search, piece)) continue;
    fresh[input] = std::ssize(search.documents);
    search.documents.push_back({piece.tensor.numel()});
  }
  const Flow flow(step);
  const Layout reading_order = Layout::contiguous(result.sizes());
  std::vector<Tag> tags(result.storage_numel());
  for (int64_t element = 0; element < result.numel(); ++element) {
    const auto origin = flow.origin(reading_order.index_of(element));
    if (!origin) continue;
    const Layout& from = step.inputs[origin->input].tensor.layout();
    tags[result.layout().address_of_element(element)] =
        known[origin->input] != nullptr
            ? (*known[origin->input])[from.address_of_element(origin->element)]
            : Tag{static_cast<int32_t>(fresh[origin->input]), static_cast<int32_t>(origin->element)};
  }
  search.tags[contents_of(result)] = std::move(tags);
}

bool follow_written_document(Search& search) {
  const Step& step = search.step();
  const auto* writing = std::get_if<Writing>(&step.action);
  const Tensor& whole = search.result().tensor;
  if (writing == nullptr || writing->addresses || step.inputs.size() != 2 || step.op != "setitem") return false;
  const Operand& line = step.inputs[1];
  const Tensor& region = step.outputs[0].tensor;
  if (whole.rank() != 2 || !may_hold_ids(whole) || region.rank() != 1 || line.tensor.sizes() != region.sizes())
    return false;
  if (!search.can_afford(region.numel())) return false;
  // No later step reads the contents from before the write.
  auto earlier = search.tags.extract(contents_of(step.inputs[0].tensor));
  if (earlier.empty() && !search.can_afford(whole.storage_numel())) return false;
  std::vector<Tag>& tags = search.tags[contents_of(whole)];
  if (!earlier.empty()) tags = std::move(earlier.mapped());
  tags.resize(whole.storage_numel());
  for (int32_t time = 0; time < region.numel(); ++time)
    tags[region.layout().address_of_element(time)] = {static_cast<int32_t>(search.documents.size()), time};
  search.documents.push_back(
      {.length = region.numel(), .is_certain = line.words || search.sequences.contains(line.tensor.storage().id())});
  return true;
}

bool find_filled_rows(Search& search) {
  const Step& step = search.step();
  const Operand& result = search.result();
  const std::vector<Tag>* tags = tags_of(search, result.tensor);
  const auto is_line = [](const Operand& input) { return first_long_axis(input.tensor) + 1 == input.tensor.rank(); };
  if (tags == nullptr || result.tensor.rank() != 2 || !std::ranges::all_of(step.inputs, is_line)) return false;
  if (result.tensor.sizes()[0] < 2 || !may_hold_ids(result.tensor) || !search.can_afford(result.tensor.numel()))
    return false;
  Sizes documents;
  auto rows = tagged_rows(*tags, result.tensor.layout(), documents);
  if (!rows || documents.size() < 2 || std::ssize(rows->runs) > most_token_sequences) return false;
  // pad_sequence tells that story itself, and full rows of one sequence each have none.
  const bool is_plain = rows->tokens() == rows->places() && rows->count == std::ssize(documents);
  if (!rows->shares_rows() && (is_plain || std::holds_alternative<Padding>(step.action))) return false;

  TokenStory story = {.kind = TokenStory::Kind::Fill};
  Roster* roster = search.documents[documents[0]].roster;
  const auto is_of_roster = [&](int64_t document) { return search.documents[document].roster == roster; };
  if (roster != nullptr && std::ranges::all_of(documents, is_of_roster)) {
    for (TokenRun& run : rows->runs) run.sequence = search.documents[documents[run.sequence]].sequence;
    story.grid = {*rows, TokenTensor{result, 0, 1}};
    story.source = roster->grids[0];
  } else {
    Sizes lengths;
    bool is_certain = is_named(search.result_name(), "packed");
    for (const int64_t number : documents) {
      const Document& document = search.documents[number];
      lengths.push_back(document.length);
      is_certain = is_certain || document.is_certain || (document.roster != nullptr && document.roster->is_certain);
    }
    story.grid = {*rows, TokenTensor{result, 0, 1}};
    roster = &search.roster_of(lengths, story.grid);
    // Writes fill all kinds of tables.
    const bool is_padded = !std::holds_alternative<Writing>(step.action) && !rows->shares_rows() &&
                           !are_all_equal(lengths) && rows->tokens() < rows->places();
    roster->is_certain = roster->is_certain || is_certain || is_padded;
    // Each row's own `cat` would colour its sequences from the start again.
    for (const int64_t number : documents) {
      const Roster* part = search.documents[number].roster;
      if (part != nullptr && search.documents[number].sequence == 0) search.forget_joins_of(*part);
    }
  }
  search.lay_out(*roster, story.grid);
  search.tell(*roster, std::move(story));
  return true;
}

}  // namespace stridescope::flow::tokens
