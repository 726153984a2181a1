// The kernels under the recurrent layers. layers/rnn.py checks the arguments first and labels the results.
#include "sequence/recurrent.hpp"

#include "bindings/nn/nn.hpp"

namespace stridescope::bindings {
namespace {

CellKind cell_kind_of(const Call& c) {
  const std::string& mode = c.text("mode");
  if (mode == "LSTM") return CellKind::Lstm;
  if (mode == "GRU") return CellKind::Gru;
  return mode == "RNN_RELU" ? CellKind::Relu : CellKind::Tanh;
}

// `weights` has five entries for each layer and direction, in the order of CellWeights, with None for those it lacks.
std::vector<CellWeights> cell_weights_of(const Call& c) {
  std::vector<CellWeights> cells;
  for (const Value& listed : python::collect(c.value("weights"))) {
    const Values five = python::collect(listed);
    const auto entry = [&](size_t position) -> std::optional<Tensor> {
      const TensorObject* weight = position < five.size() ? as_tensor(five[position]) : nullptr;
      return weight ? std::optional(weight->tensor) : std::nullopt;
    };
    const std::optional<Tensor> input = entry(0);
    const std::optional<Tensor> hidden = entry(1);
    if (!input || !hidden) unsupported("a recurrent layer without its weights");
    cells.push_back({*input, *hidden, entry(2), entry(3), entry(4)});
  }
  if (cells.empty()) unsupported("a recurrent layer without its weights");
  return cells;
}

RecurrentState recurrent_state_of(const Call& c) {
  const Tensors parts = c.tensors("state");
  if (cell_kind_of(c) != CellKind::Lstm) return {parts.at(0)};
  if (parts.size() != 2)
    raise(Exc::RuntimeError, "{} expects two hidden states", c.has("dropout") ? "lstm" : "lstm_cell");
  return {parts[0], parts[1]};
}

Value wrap_with_state(Tensors results, const RecurrentState& state) {
  results.push_back(state.hidden);
  if (state.cell) results.push_back(*state.cell);
  return wrap_list(results);
}

// Gives [output, hidden] or [output, hidden, cell].
Value run_network(Call& c) {
  RecurrentNetwork network{cell_kind_of(c), cell_weights_of(c), c.flag("bidirectional")};
  if (const double chance = c.real("dropout"); chance > 0) {
    network.between_layers = [chance](const Tensor& output) { return dropped_out(output, chance); };
  }
  const RecurrentState initial = recurrent_state_of(c);
  const RecurrentResult result =
      c.has("batch_sizes") ? run_recurrent(network, PackedSequence{c.input(), c.tensor("batch_sizes")}, initial)
                           : run_recurrent(network, c.input(), initial);
  return wrap_with_state({result.output}, result.state);
}

Value run_one_cell(Call& c) {
  return wrap_with_state({}, run_cell(cell_kind_of(c), cell_weights_of(c)[0], c.input(), recurrent_state_of(c)));
}

}  // namespace

OpGroup recurrent_ops() {
  return {"Recurrent layers",
          {
              {"_run_network", trait::function,
               "str mode, object weights, Tensor input, Tensors state, Index? batch_sizes, key bidirectional, float "
               "dropout",
               run_network},
              {"_run_cell", trait::function, "str mode, object weights, Tensor input, Tensors state", run_one_cell},
          },
          "torch.nn.modules.rnn"};
}

}  // namespace stridescope::bindings
