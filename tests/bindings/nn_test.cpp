#include "tracing.hpp"

namespace stridescope::bindings {
namespace {

TEST_CASE("a built-in layer is one step, and making it is none") {
  const Traced run(R"(
net = nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1d(4), nn.ReLU(inplace=True), nn.Dropout(), nn.LogSoftmax(1))
nn.init.xavier_uniform_(net[0].weight)
x = torch.ones(2, 3)
loss = nn.NLLLoss()(net(x), torch.tensor([0, 1]))
)");
  CHECK(run.ops() == Names{"ones", "linear", "batch_norm", "relu", "dropout", "log_softmax", "tensor", "nll_loss"});
  CHECK(run.step(1).inputs[0].name == "x");
  action_of<Writing>(run.step(3));
}

TEST_CASE("making a seeded layer earns no note") {
  CHECK(Traced("import torch\ntorch.manual_seed(0)\ntorch.nn.Linear(4, 3)").trace.notes.empty());
}

TEST_CASE("the calls inside a program's own forward are steps") {
  const Traced run(R"(
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Conv1d(1, 1, 2, padding=1, padding_mode="reflect")
    def forward(self, x):
        return self.layer(x).flatten()
nn.Sequential(Net())(torch.ones(1, 3))
)");
  CHECK(run.ops() == Names{"ones", "pad", "conv1d", "flatten"});
  CHECK(run.last().scopes().back().name == "Net.forward");
}

TEST_CASE("an embedding moves rows of its table") {
  const Traced run("nn.Embedding(4, 3)(torch.tensor([2, 0]))");
  const Provenance& provenance = action_of<Copying>(run.last()).provenance;
  CHECK(provenance.origin_of(1) == Origin{0, 7});
  CHECK(provenance.origin_of(3) == Origin{0, 0});
}

TEST_CASE("a loader shows how it stacks a batch") {
  const Traced run("list(DataLoader(TensorDataset(torch.ones(4, 2)), 2, shuffle=True))");
  CHECK(run.ops() == Names{"ones", "stack", "stack"});
}

TEST_CASE("a recurrent layer on a dense batch runs every sequence to the end") {
  const Traced run("x = torch.ones(2, 5, 1)\nout, (h, c) = nn.LSTM(1, 3, 2, batch_first=True, bidirectional=True)(x)");
  const auto& recurring = action_of<Recurring>(run.last());
  CHECK(run.last().op == "lstm");
  CHECK(names_of(run.last().inputs) == Names{"x"});
  CHECK(names_of(run.last().outputs) == Names{"out", "h", "c"});
  CHECK(recurring.plan.lengths == Sizes{5, 5});
  CHECK(recurring.plan.batch_first);
  CHECK(recurring.layers == 2);
  CHECK_FALSE(recurring.padded_states);
  CHECK(action_of<Recurring>(Traced("nn.RNN(1, 1, batch_first=True)(torch.ones(4, 1))").last()).plan.lengths ==
        Sizes{4});
}

constexpr std::string_view packed_batch = R"(
x = torch.tensor([[1., 2.], [0., 3.], [0., 4.]])[..., None]
packed = pack_padded_sequence(x, [1, 3], enforce_sorted=False)
)";

TEST_CASE("a recurrent layer on a packed batch knows what padding would have given") {
  const Traced run(std::string(packed_batch) +
                   "h0 = torch.rand(1, 2, 2)\ngru = nn.GRU(1, 2)\nout, h = gru(packed, h0)\ngru(x, h0)");
  const Step& step = run.step(run.trace.steps.size() - 2);
  const auto& recurring = action_of<Recurring>(step);
  CHECK(names_of(step.outputs) == Names{"out.data", "h"});
  CHECK(recurring.is_packed);
  CHECK(recurring.plan.lengths == Sizes{1, 3});
  CHECK(recurring.plan.order == Sizes{1, 0});
  CHECK(to_doubles(recurring.padded_states.value_or(step.outputs[1].tensor)) ==
        to_doubles(run.last().outputs[1].tensor));
  CHECK(to_doubles(step.outputs[1].tensor) != to_doubles(run.last().outputs[1].tensor));
}

TEST_CASE("dropout between layers leaves no comparison with padding") {
  const Traced run(std::string(packed_batch) + "nn.GRU(1, 2, 2, dropout=0.5)(packed)");
  CHECK_FALSE(action_of<Recurring>(run.last()).padded_states);
}

constexpr std::string_view jagged_batch =
    "nt = torch.nested.nested_tensor([torch.ones(1), torch.ones(3)], layout=torch.jagged)\n";

TEST_CASE("a jagged tensor shows its sequences, and where padding puts them") {
  const Traced run(std::string(jagged_batch) + "nt.to_padded_tensor(0)");
  CHECK(run.ops() == Names{"ones", "ones", "nested_tensor", "to_padded_tensor"});
  CHECK(action_of<JaggedPacking>(run.step(2)).plan.order == Sizes{1, 0});
  CHECK(run.step(2).outputs[0].tensor.sizes() == Sizes{4});
  CHECK(action_of<Padding>(run.last()).plan.lengths == Sizes{1, 3});
  CHECK(action_of<Padding>(run.last()).plan.time_steps == 3);
}

TEST_CASE("what nn and nested tensors lack stops as unsupported") {
  for (const char* call :
       {"nt.cumsum(1)", "nt.sum(0)", "nt.data", "torch.cat([nt, nt])", "nt @ nt", "nt[:, 0]", "nt.size(1) + 1",
        "torch.nested.nested_tensor([[1]])", "F.fractional_max_pool2d", "nn.ReLU().share_memory()",
        "F.batch_norm(torch.ones(2, 2), torch.ones(1).expand(2), torch.ones(2), training=True)"}) {
    const Traced run(std::string(jagged_batch) + call);
    INFO(call, ": ", run.stop_text());
    CHECK((run.trace.stop && run.trace.stop->kind == StopKind::Unsupported));
  }
}

TEST_CASE("an override that we would call differently from PyTorch stops as unsupported") {
  const std::pair<const char*, const char*> cases[] = {
      {"class L(nn.LSTM):\n  def permute_hidden(self, hx, order): pass", "overriding RNNBase.permute_hidden"},
      {"class M:\n  def check_input(self): pass\nclass L(M, nn.GRU): pass", "overriding RNNBase.check_input"},
      {"nn.MultiheadAttention(2, 1).merge_masks = print", "overriding MultiheadAttention.merge_masks"},
      {"setattr(nn.ConvTranspose1d, '_output_padding', print)", "overriding _ConvTransposeNd._output_padding"},
      {"class L(nn.Linear):\n  def __setattr__(self, name, value): pass", "overriding Linear.__setattr__"},
      {"class L(nn.LSTM):\n  def _run(self): pass", "a member called _run in a subclass of RNNBase"},
      {"nn.init.kaiming_uniform_ = print", "replacing torch.nn.init.kaiming_uniform_"},
      {"F.scaled_dot_product_attention = print", "replacing torch.nn.functional.scaled_dot_product_attention"},
      {"class P(nn.Parameter): pass\nprint(P())", "printing an instance of a subclass of Parameter"},
      {"class T:\n  __torch_function__ = None", "defining __torch_function__"},
      {"torch.Tensor.view = print", "replacing Tensor.view"},
  };
  for (const auto& [program, construct] : cases) {
    CHECK(Traced(program).stop_text() == std::string("Unsupported: ") + construct + " is not supported");
  }
  const Traced harmless(
      "torch.Tensor.__repr__ = lambda t: 'short'\ntorch.Tensor.twice = lambda t: t * 2\nF.mine = 1\n"
      "class M(nn.Module):\n  def _run(self): pass\n  def share_memory(self): pass\nprint([torch.ones(1).twice()])");
  CHECK(harmless.trace.printed == "[short]\n");
}

}  // namespace
}  // namespace stridescope::bindings
