// A query looks where it should not, or may look nowhere.
#include <algorithm>
#include <cmath>

#include "advice/silent/silent.hpp"
#include "scene/arithmetic/attention.hpp"

namespace stridescope::advice {
namespace {

using scene::Attention;

constexpr int64_t most_positions_read = 512;
constexpr int64_t most_samples_read = 32;
constexpr int64_t most_scores_read = int64_t{1} << 14;

// A query that may look at a key that it should not.
struct Glance {
  int64_t sample = 0, query = 0, key = 0;
  Mark of_query, of_key;
};

// The axis of a query or a key along which its positions lie.
int64_t time_axis_of(const Attention& attention, size_t part) {
  const Index first = attention.index_in(part, 0, 0), second = attention.index_in(part, 1, 0);
  return std::mismatch(first.begin(), first.end(), second.begin()).first - first.begin();
}

// Where a batch was flattened into the positions, as in B·T, how many of them each sample has. Otherwise 0.
int64_t flattened_length(const Suspect& suspect, const Lineage& lineage, const Attention& attention) {
  const auto input = static_cast<size_t>(&attention.part(1) - suspect.step().inputs.data());
  const Axis& time = lineage.axes_of(suspect.index).inputs[input][time_axis_of(attention, 1)];
  const bool is_flattened = time.size() == 2 && time[0].size > 1 && time[0].name().witness >= Witness::Variable &&
                            is_called_batch(time[0].name().text) && attention.query_count == attention.key_count;
  return is_flattened ? attention.key_count / time[0].size : 0;
}

std::vector<Mark> marks_of_part(const Attention& attention, Lineage& lineage, size_t part, int64_t flattened) {
  const int64_t count = part == 0 ? attention.query_count : attention.key_count;
  std::vector<Mark> marks;
  marks.reserve(count);
  for (int64_t position = 0; position < count; ++position) {
    marks.push_back(lineage.mark_at(attention.part(part).tensor, attention.index_in(part, position, 0)));
    if (flattened > 0) marks.back().sequence = static_cast<int32_t>(position / flattened);
  }
  return marks;
}

// Leaves `attention` at the sample that it gives.
std::optional<Glance> wrong_glance(Attention& attention, Lineage& lineage, int64_t flattened) {
  if (attention.key_count > most_positions_read || attention.query_count > most_positions_read) return std::nullopt;
  std::fill(attention.place.begin(), attention.place.end(), 0);
  for (int64_t sample = 0; sample < (attention.lead.empty() ? 1 : std::min(attention.lead[0], most_samples_read));
       ++sample) {
    if (!attention.place.empty()) attention.place[0] = sample;
    const std::vector<Mark> keys = marks_of_part(attention, lineage, 1, flattened);
    const bool is_packed = holds_several_sequences(keys);
    if (!is_packed && std::none_of(keys.begin(), keys.end(), [](const Mark& key) { return key.is_padding(); }))
      continue;
    const std::vector<Mark> queries = marks_of_part(attention, lineage, 0, flattened);
    for (int64_t query = 0; query < attention.query_count; ++query) {
      for (int64_t key = 0; key < attention.key_count && !queries[query].is_blank; ++key) {
        const bool is_foreign =
            is_packed && queries[query].sequence >= 0 && keys[key].sequence != queries[query].sequence;
        if (!is_foreign && !keys[key].is_padding()) continue;
        constexpr double lowest_offset_that_counts = -30;
        if (attention.offset(query, key).value_or(-INFINITY) > lowest_offset_that_counts)
          return Glance{sample, query, key, queries[query], keys[key]};
      }
    }
  }
  return std::nullopt;
}

size_t input_of_mask(const Suspect& suspect, const Attention::Mask& mask) {
  return static_cast<size_t>(mask.operand - suspect.step().inputs.data());
}

// What the call that the program wrote names a mask: a transformer's layers each have their own word for it.
std::vector<std::string> mask_parameters(const Suspect& suspect, const std::string& own) {
  const auto is_transformer = [](const Scope& scope) {
    return scope.is_library && scope.type.starts_with("Transformer");
  };
  const auto scope = std::ranges::find_if(suspect.step().scopes(), is_transformer);
  if (scope == suspect.step().scopes().end()) return {own};
  const std::string ending = own == "attn_mask" ? "mask" : own;
  if (own == "attn_mask" && scope->type == "TransformerEncoder") return {ending};
  if (scope->type.starts_with("TransformerEncoder")) return {"src_" + ending};
  return {"tgt_" + ending, "memory_" + ending, "src_" + ending};
}

// Narrows what may be seen. `hidden` is code for a mask that is True where a query may not look.
void propose_hiding(Finding& finding, const Suspect& suspect, const Attention& attention, const std::string& hidden,
                    const Message& label) {
  const auto general = std::find_if(attention.masks.begin(), attention.masks.end(),
                                    [](const Attention::Mask& mask) { return !mask.is_padding; });
  const std::string mask = attention.is_layer ? hidden : "~(" + hidden + ")";
  std::optional<Proposal> proposal;
  if (general == attention.masks.end() && !attention.is_causal) {
    proposal = suspect.with_argument(SIZE_MAX, mask_parameters(suspect, "attn_mask")[0], mask);
  } else if (general == attention.masks.end()) {
    proposal = suspect.with_argument(SIZE_MAX, "is_causal", "False");
    const auto added = suspect.with_argument(SIZE_MAX, "attn_mask",
                                             fmt::format("{} & torch.ones({}, {}, dtype=torch.bool).tril()", mask,
                                                         attention.query_count, attention.key_count));
    if (proposal && added) proposal->changes.push_back(added->changes[0]);
  } else if (general->operand->tensor.dtype() == DType::Bool) {
    proposal = suspect.with_input_followed_by(input_of_mask(suspect, *general),
                                              fmt::format(".logical_{}({})", attention.is_layer ? "or" : "and", mask));
  } else {
    proposal = suspect.with_input_followed_by(input_of_mask(suspect, *general),
                                              fmt::format(".masked_fill({}, float('-inf'))", hidden));
  }
  if (proposal) proposal->code = label;
  finding.propose(proposal);
}

// A mask that is True between different sequences.
std::string boundaries_code(const Suspect& suspect, const std::vector<Mark>& marks) {
  Sizes owners;
  owners.reserve(marks.size());
  for (const Mark& mark : marks) owners.push_back(mark.sequence);
  if (const std::string owner = variable_holding(suspect.step(), owners); !owner.empty())
    return fmt::format("{0}[:, None] != {0}", owner);
  return fmt::format("torch.block_diag(*[torch.ones(n, n) for n in [{}]]) == 0", spelled_out(lengths_among(marks)));
}

Finding crossing_finding(const Suspect& suspect, const Glance& glance, Exhibit keys) {
  return wrong_result(suspect, say("sequences meet"),
                      say("Query {} belongs to sequence {}, but may look at key {}, which belongs to sequence {}.",
                          glance.query, glance.of_query.sequence, glance.key, glance.of_key.sequence),
                      say("Sequences that lie end to end need a mask with a block for each."), {std::move(keys)}, -1);
}

Finding seen_padding_finding(const Suspect& suspect, Lineage& lineage, const Attention& attention,
                             const Glance& glance) {
  const Operand& keys = attention.part(1);
  const std::optional<PaddedAxes> padded = padding_along(lineage, keys.tensor, time_axis_of(attention, 1));
  std::vector<Exhibit> causes;
  if (padded) {
    causes.push_back(exhibit_over(keys, padded->batch, padded->time, {}, [&](int64_t sequence, int64_t time) {
      return Exhibit::Part{sequence, !padded->extents[sequence].holds(time),
                           sequence == glance.sample && time == glance.key};
    }));
  }
  Finding finding = wrong_result(
      suspect, say("padding counts"),
      say("In sequence {}, query {} may look at key {}, which is padding.", glance.sample, glance.query, glance.key),
      attention.is_layer ? say("key_padding_mask hides the keys for which it is True.")
                         : say("attn_mask lets a query look only where it is True."),
      std::move(causes), padded ? padded->batch : 0);
  for (const Attention::Mask& mask : attention.masks) {
    const bool is_turned =
        !mask.is_padding && mask.operand->tensor.rank() > 1 && mask.operand->tensor.sizes().back() == 1;
    if (mask.operand->tensor.dtype() != DType::Bool) continue;
    finding.propose(suspect.with_input_followed_by(input_of_mask(suspect, mask),
                                                   is_turned ? ".transpose(-2, -1)" : ".logical_not()"));
  }
  for (const std::string& lengths : padded ? lengths_code(suspect, lineage, *padded) : std::vector<std::string>{}) {
    const int64_t rank = attention.is_layer ? 2 : keys.tensor.rank();
    const std::string hidden = padding_code(lengths, {0, rank - 1, padded->extents}, attention.key_count, rank);
    for (const std::string& name :
         attention.is_layer ? mask_parameters(suspect, "key_padding_mask") : std::vector<std::string>())
      finding.propose(suspect.with_argument(name == "key_padding_mask" ? 3 : SIZE_MAX, name, hidden));
    if (!attention.is_layer) propose_hiding(finding, suspect, attention, hidden, say("mask the padding"));
  }
  return finding;
}

// MultiheadAttention reads a mask's first axis as batch·heads, and `repeat` makes heads·batch.
std::optional<Finding> misdealt_mask(const Suspect& suspect, Lineage& lineage, const Attention& attention) {
  for (const Attention::Mask& mask : attention.masks) {
    const Tensor& tensor = mask.operand->tensor;
    const Step* maker = attention.is_layer && tensor.rank() == 3 ? lineage.maker_of(tensor) : nullptr;
    if (maker == nullptr || maker->flow != "repeat" || attention.lead.size() != 2 ||
        maker->inputs[0].tensor.rank() != 3)
      continue;
    const Tensor& own = maker->inputs[0].tensor;
    const int64_t samples = attention.lead[0], heads = attention.lead[1];
    if (samples < 2 || heads < 2 || own.sizes()[0] != samples || !own.is_known()) continue;
    const int64_t per_sample = own.numel() / samples;
    bool do_differ = false;
    for (int64_t element = per_sample; element < std::min(own.numel(), most_scores_read) && !do_differ; ++element)
      do_differ = own.at_element(element) != own.at_element(element % per_sample);
    if (!do_differ) continue;
    Finding finding = wrong_result(
        suspect, say("axes differ"),
        say("Line {} repeats the whole batch of masks, so head 1 of sample 0 gets the mask of sample 1.",
            maker->span.line),
        say("The layer reads the mask's first axis as batch·heads: all {} heads of sample 0 come first.", heads),
        {exhibit_over(*mask.operand, 0, -1, {}, [&](int64_t row, int64_t) {
          return Exhibit::Part{row % samples, false, row % samples != row / heads};
        })});
    propose_other_repeat(finding, suspect, lineage, tensor);
    return finding;
  }
  return std::nullopt;
}

bool is_cleaned_later(const Suspect& suspect) {
  const std::vector<const Step*> readers = readers_of(suspect, suspect.step().outputs[0].tensor);
  return std::any_of(readers.begin(), readers.end(), [](const Step* reader) {
    return reader->op.starts_with("nan_to_num") || reader->op == "isnan" || reader->flow == "choose" ||
           reader->flow == "assign";
  });
}

Finding blind_finding(const Suspect& suspect, Message sentence, Exhibit cause) {
  return wrong_result(suspect, say("nowhere to look"), std::move(sentence),
                      say("A softmax over nothing but −inf divides 0 by 0, and the NaN spreads to whatever reads it."),
                      {std::move(cause)});
}

// Fixes for any mask that hides every key from a query.
void propose_finite_mask(Finding& finding, const Suspect& suspect, const Attention& attention,
                         const Attention::Mask& mask) {
  const size_t input = input_of_mask(suspect, mask);
  std::optional<Range> code = suspect.input_code(input);
  if (code && is_floating(mask.operand->tensor.dtype()))
    return finding.propose(suspect.with_input_followed_by(input, ".clamp(min=-1e9)"));
  if (!attention.is_layer) return;
  // A transformer's layers convert the mask that they are given.
  const auto call = suspect.call();
  for (const std::string& name : mask_parameters(suspect, mask.argument)) {
    if (call && !code) code = call->argument(SIZE_MAX, name);
  }
  if (!code) return;
  const std::string all = code_followed_by(suspect.source, *code, ".all(-1, keepdim=True)");
  finding.propose(
      Proposal{"… & ~….all(-1, keepdim=True)", {followed_by(suspect.source, *code, ".logical_and(~" + all + ")")}});
}

}  // namespace

std::optional<Finding> find_wrong_attention(const Suspect& suspect, Lineage& lineage) {
  if (suspect.step().flow != "attention" && suspect.step().flow != "multi_head") return std::nullopt;
  std::optional<Attention> attention = Attention::of(suspect.step());
  if (!attention || attention->key_count < 2 || attention->part(0).tensor.numel() == 0) return std::nullopt;
  if (auto finding = misdealt_mask(suspect, lineage, *attention)) return finding;
  if (const auto blind = attention->gives_nan && !attention->masks.empty() ? attention->blind_query() : std::nullopt;
      blind && !is_cleaned_later(suspect)) {
    const Attention::Mask& mask = attention->masks.back();
    Finding finding = blind_finding(suspect,
                                    say("Every key is masked for query {} of sample {}, so its result is NaN.", *blind,
                                        attention->place.empty() ? 0 : attention->place[0]),
                                    exhibit_along(*mask.operand, 0, {}));
    if (mask.operand->tensor.dtype() == DType::Bool) {
      std::optional<Proposal> proposal = suspect.with_input_followed_by(
          input_of_mask(suspect, mask), mask.is_padding ? ".logical_not()"
                                                        : fmt::format(".logical_and(torch.eye({}, {}) == 0)",
                                                                      attention->query_count, attention->key_count));
      if (proposal && !mask.is_padding) proposal->code = say("let each query see itself");
      finding.propose(proposal);
    }
    propose_finite_mask(finding, suspect, *attention, mask);
    return finding;
  }
  const int64_t flattened = flattened_length(suspect, lineage, *attention);
  const auto glance = flattened > 0 || lineage.is_marked(attention->part(1).tensor)
                          ? wrong_glance(*attention, lineage, flattened)
                          : std::nullopt;
  if (!glance) return std::nullopt;
  if (glance->of_key.is_padding()) return seen_padding_finding(suspect, lineage, *attention, *glance);
  const std::vector<Mark> keys = marks_of_part(*attention, lineage, 1, flattened);
  Finding finding = crossing_finding(
      suspect, *glance, sequences_exhibit(attention->part(1), time_axis_of(*attention, 1), keys, glance->key));
  propose_hiding(finding, suspect, *attention, boundaries_code(suspect, keys), say("a block for each sequence"));
  return finding;
}

// The same mistakes, where attention is written out.
std::optional<Finding> find_wrong_softmax(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  const Tensor& scores = suspect.input();
  if (step.op != "softmax" || scores.rank() < 2 || scores.numel() == 0) return std::nullopt;
  const int64_t last = scores.rank() - 1, keys = scores.sizes().back();
  if (flow::Flow(step).inputs()[0].axes[last].how != flow::AxisUse::How::Whole) return std::nullopt;
  const auto score_at = [&](int64_t element) { return to_double(scores.known_at_element(element).value_or(0.0)); };
  for (int64_t start = 0; start < std::min(scores.numel(), most_scores_read); start += keys) {
    int64_t key = 0;
    while (key < keys && score_at(start + key) == -INFINITY) ++key;
    if (key < keys || is_cleaned_later(suspect)) continue;
    Index row = scores.layout().index_of(start);
    row.pop_back();
    Finding finding =
        blind_finding(suspect, say("Every key is masked in row {}, so its weights are NaN.", tuple_text(row)),
                      exhibit_over(step.inputs[0], last > 1 ? 0 : -1, last - 1, {}, [&](int64_t outer, int64_t query) {
                        return Exhibit::Part{outer, false, query == row.back() && (last == 1 || outer == row[0])};
                      }));
    finding.propose(
        suspect.proposal({{{suspect.range().end, suspect.range().end}, ".nan_to_num()"}}, "….nan_to_num()"));
    return finding;
  }
  if (!lineage.is_marked(scores) || keys != scores.sizes()[last - 1] || keys * keys > most_scores_read)
    return std::nullopt;
  std::vector<Mark> own;
  own.reserve(keys);
  for (int64_t key = 0; key < keys; ++key)
    own.push_back(lineage.mark_at(scores, scores.layout().index_of(key * keys + key)));
  for (int64_t element = 0; holds_several_sequences(own) && element < keys * keys; ++element) {
    const Mark mark = lineage.mark_at(scores, scores.layout().index_of(element));
    if (!mark.is_crossing || mark.is_silenced) continue;
    const int64_t query = element / keys, key = element % keys;
    Finding finding = crossing_finding(suspect, {0, query, key, own[query], own[key]},
                                       sequences_exhibit(step.inputs[0], last, own, key));
    auto proposal = suspect.with_input_followed_by(
        0, fmt::format(".masked_fill({}, float('-inf'))", boundaries_code(suspect, own)));
    if (proposal) proposal->code = say("a block for each sequence");
    finding.propose(proposal);
    return finding;
  }
  return std::nullopt;
}

// The weights are normalised down their columns, and then mix the values along their rows.
std::optional<Finding> find_softmax_over_queries(const Suspect& suspect, Lineage& lineage) {
  const Step& step = suspect.step();
  const Tensor& weights = step.outputs[0].tensor;
  const int64_t rank = weights.rank();
  const Given* dim = step.op == "softmax" && rank > 1 ? step.argument("dim") : nullptr;
  if (dim == nullptr || dim->kind != Given::Kind::Integer || (dim->number + rank) % rank != rank - 2 ||
      weights.sizes().back() < 2)
    return std::nullopt;
  const Step* maker = maker_before(lineage, suspect.input(), {"elementwise", "choose"});
  const std::vector<const Step*> readers = readers_of(suspect, weights);
  if (maker == nullptr || maker->flow != "matmul" || readers.size() != 1 || readers[0]->flow != "matmul" ||
      !readers[0]->inputs[0].tensor.shares_storage_with(weights) ||
      readers[0]->inputs[0].tensor.layout() != weights.layout())
    return std::nullopt;
  Finding finding =
      wrong_result(suspect, say("axes differ"),
                   say("softmax works along dim {} of {}, the queries, but line {} sums over dim {}, the keys.",
                       rank - 2, suspect.input_name(), readers[0]->span.line, rank - 1),
                   say("The weights of a query then do not add up to 1."), {}, rank - 2);
  propose_dim(finding, suspect, -1);
  return finding;
}

}  // namespace stridescope::advice
