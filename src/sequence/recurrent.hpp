#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "sequence/packing.hpp"
#include "tensor/tensor.hpp"

namespace stridescope {

enum class CellKind : uint8_t { Tanh, Relu, Gru, Lstm };

// The parameters of one layer in one direction.
struct CellWeights {
  Tensor input;                      // weight_ih
  Tensor hidden;                     // weight_hh
  std::optional<Tensor> input_bias;  // bias_ih
  std::optional<Tensor> hidden_bias;
  std::optional<Tensor> projection;  // weight_hr
};

struct RecurrentState {
  Tensor hidden;
  std::optional<Tensor> cell;  // LSTM only.
};

struct RecurrentNetwork {
  CellKind kind = CellKind::Tanh;
  std::vector<CellWeights> weights;  // By layer, then direction.
  bool bidirectional = false;
  // Applied to the output of every layer but the last, when set: dropout.
  std::function<Tensor(const Tensor&)> between_layers;
};

struct RecurrentResult {
  Tensor output;         // For packed input, the data of the packed output.
  RecurrentState state;  // (layers * directions, batch, features), in the batch's own order.
};

// One step on a (batch, features) input.
RecurrentState run_cell(CellKind kind, const CellWeights& weights, const Tensor& input, const RecurrentState& state);

// The input has rank 3. A missing initial state is zeros. The checks that nn.RNNBase makes in Python are the caller's.
RecurrentResult run_recurrent(const RecurrentNetwork& network, const Tensor& input,
                              const std::optional<RecurrentState>& initial, bool batch_first = false);
RecurrentResult run_recurrent(const RecurrentNetwork& network, const PackedSequence& input,
                              const std::optional<RecurrentState>& initial);

}  // namespace stridescope
