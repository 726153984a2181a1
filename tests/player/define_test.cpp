#include "engine/define.hpp"

#include <doctest/doctest.h>

#include "engine/advised_run.hpp"
#include "player/teaching/controls.hpp"

namespace stridescope::engine {
namespace {

std::string name_to_define(const std::string& code) {
  const Trace trace = run_with_advice("import torch\nfrom torch import nn\ny = torch.ones(2)\n" + code, {});
  REQUIRE((trace.stop && trace.stop->type == "NameError"));
  return (trace.stop->wants_value ? "value of " : "") + trace.stop->undefined_name;
}

// Answers each question for a shape in turn, and gives what the program then prints.
std::string printed_after_defining(std::string source, const std::vector<std::pair<std::string, Sizes>>& answers) {
  for (const auto& answer : answers) {
    const Trace trace = run_with_advice(source, {});
    REQUIRE_MESSAGE((trace.stop && trace.stop->undefined_name == answer.first), source);
    source = with_definition(source, *trace.stop, answer.second);
  }
  const Trace trace = run_with_advice(source, {});
  return trace.stop ? trace.stop->text() : trace.printed;
}

}  // namespace

TEST_CASE("a name that is used as a tensor can be defined") {
  for (const std::string code :
       {"x.view(2, 3)", "print(x)", "y + x", "torch.cat([y, x])", "x[0]", "y[x]", "torch.zeros(x.shape)",
        "torch.zeros(len(x))", "torch.unsqueeze(x, 0)", "nn.Linear(2, 2)(x)", "nn.Parameter(x)",
        "torch.add(y, other=x)", "torch.zeros(2)\nz = x"}) {
    CAPTURE(code);
    CHECK(name_to_define(code) == "x");
  }
}

TEST_CASE("a function or a module is not asked for") {
  for (const std::string code :
       {"train(y)", "pritn(1)", "helpers.load(1)", "batch['ids']", "class A(Base): pass", "self.w", "k = true"}) {
    CAPTURE(code);
    CHECK(name_to_define(code) == "");
  }
}

TEST_CASE("a size or a setting is asked for by its value") {
  for (const std::string code :
       {"range(n)", "torch.randn(B, 3)", "torch.zeros((2, T))", "y.view(-1, H * 2)", "nn.Linear(3, width)",
        "y.to(device)", "y.sum(dim=d)", "k = batch_size", "k = num_layers"}) {
    CAPTURE(code);
    CHECK(name_to_define(code).starts_with("value of "));
  }
  const std::string source = "for i in range(2):\n    print(torch.ones(B).shape)\n";
  const Stop stop = *run_with_advice(source, {}).stop;
  CHECK(with_setting(source, stop, " 2 * 3 ") == "B = 2 * 3\n" + source);
  CHECK_FALSE(with_setting(source, stop, "2 *"));
}

TEST_CASE("a file that only defines a model offers to build the outermost one and call it") {
  const std::string source = R"py(from torch import nn
class Net(nn.Module):
    """class Fake: def forward(self)"""
    def __init__(self, vocabulary: int,  # a, b
                 width, sizes=(1, 2)):
        super().__init__()
        self.embed, self.head = nn.Embedding(vocabulary, width), Head(width)
    def forward(self, input, mask=None):
        return self.head(self.embed(input))
class Head(nn.Linear):
    def __init__(self, width):
        super().__init__(width, 3)
    def forward(self, x):
        return super().forward(x)
)py";
  const std::vector<Note> notes = run_with_advice(source, {}).notes;
  REQUIRE((notes.size() == 1 && notes[0].fixes.size() == 1));
  CHECK(notes[0].line == 2);
  std::string called = notes[0].fixes[0].source;
  CHECK(called.ends_with("model = Net(vocabulary, width)\noutput = model(x)\n"));
  for (const std::string argument : {"vocabulary", "width"}) {
    const Stop stop = *run_with_advice(called, {}).stop;
    REQUIRE((stop.undefined_name == argument && stop.wants_value));
    called = *with_setting(called, stop, "12");
  }
  CHECK(player::controls_in(called).size() == 2);
  CHECK(printed_after_defining(called + "print(output.shape)", {{"x", {2, 5}}}) == "torch.Size([2, 5, 3])\n");
  for (const Note& note : run_with_advice(source + "net = Net(1, 1)", {}).notes) CHECK(note.fixes.empty());
}

TEST_CASE("a definition holds whole numbers where the program gets further with them") {
  const std::string start = "import torch\nfrom torch import nn\n";
  for (const char* use : {"nn.Embedding(2, 2)(x)", "torch.ones(2)[x]", "nn.functional.one_hot(x)", "x & x"})
    CHECK(printed_after_defining(start + use + "\nprint(x.dtype)", {{"x", {3}}}) == "torch.int64\n");
  const std::string failing = start + "print(x.dtype)\nraise ValueError('no integer, nor Long')";
  const Trace trace = run_with_advice(failing, {});
  REQUIRE(trace.stop);
  CHECK(run_with_advice(with_definition(failing, *trace.stop, {3}), {}).printed == "torch.float32\n");
}

TEST_CASE("data from a library that we lack is defined by its shape") {
  const auto fixed = [](const std::string& code) {
    const Trace trace = run_with_advice("import torch\nfrom torch import nn\n" + code, {});
    REQUIRE(trace.stop);
    return trace.stop->fixes.empty() ? "" : trace.stop->fixes[0].source;
  };
  const std::string pretrained = fixed(R"py(from transformers import (AutoTokenizer, AutoModel as Model)
tok = AutoTokenizer.from_pretrained(
    "a")
bert = Model.from_pretrained("a")
bert.eval()
batch = tok("hi", return_tensors="pt")
with torch.no_grad():
    out = bert(**batch)
hidden = out.last_hidden_state
print(hidden.mean(1).shape))py");
  CHECK(printed_after_defining(pretrained, {{"hidden", {1, 4, 8}}}) == "torch.Size([1, 8])\n");
  const std::string loaded = fixed(R"py(import torchvision.datasets as sets
digits = sets.MNIST("data")
batches = torch.utils.data.DataLoader(digits, 4)
for i, (x, y) in enumerate(batches):
    print(i, nn.functional.cross_entropy(x.flatten(1), y).shape))py");
  CHECK(printed_after_defining(loaded, {{"x", {4, 2, 2}}, {"y", {4}}}) == "0 torch.Size([])\n");
  CHECK(fixed("import torchvision\nx = torch.ones(2)\nx = torchvision.flip(x)\nprint(x)") == "");
}

}  // namespace stridescope::engine
