#include "tracing.hpp"

namespace stridescope::bindings {
namespace {

TEST_CASE("each call of a chain is a step of its own kind, with its own span") {
  const Traced run("x = torch.arange(6).view(2, 3)\ny = x.t().contiguous().view(-1, 2) + 1\n");
  REQUIRE(run.ops() == Names{"arange", "view", "t", "contiguous", "view", "add"});
  action_of<Creation>(run.step(0));
  action_of<Viewing>(run.step(2));
  action_of<Copying>(run.step(3));
  action_of<Computing>(run.step(5));
  CHECK(run.text_of(run.step(0).span) == "torch.arange(6)");
  CHECK(run.text_of(run.step(2).span) == "x.t()");
  CHECK(run.text_of(run.step(3).span) == "contiguous()");
  CHECK(run.text_of(run.step(4).span) == "view(-1, 2)");
  CHECK(run.step(4).span.line == 2);
}

TEST_CASE("reshape is a view or a copy as its storage shows") {
  const Traced run("x = torch.zeros(2, 3)\nx.reshape(6)\nx.contiguous()\nx.T.reshape(6)\n");
  action_of<Viewing>(run.step(1));
  action_of<Viewing>(run.step(2));
  CHECK(run.step(3).op == "T");
  action_of<Copying>(run.step(4));
}

TEST_CASE("queries are not steps") {
  const Traced run("x = torch.ones(2)\nprint(x, x.shape, x.stride(), x.tolist(), len(x), [v.item() for v in x])\n");
  CHECK(run.ops() == Names{"ones"});
  CHECK(run.trace.printed == "tensor([1., 1.]) torch.Size([2]) (1,) [1.0, 1.0] 2 [1.0, 1.0]\n");
}

TEST_CASE("operands go by their variable, else by the text that made them") {
  const Traced run(
      "base = x = torch.zeros(2, 3)\ny = x.t().clone()\na, b = y.unbind(1)\nparts = x.split(1)\ntorch.cat(parts)\n");
  CHECK(names_of(run.step(1).inputs) == Names{"x"});
  CHECK(names_of(run.step(1).outputs) == Names{"x.t()"});
  CHECK(names_of(run.step(2).inputs) == Names{"x.t()"});
  CHECK(names_of(run.step(2).outputs) == Names{"y"});
  CHECK(names_of(run.step(3).outputs) == Names{"a", "b"});
  CHECK(names_of(run.step(4).outputs) == Names{"parts[0]", "parts[1]"});
  CHECK(names_of(run.step(5).inputs) == Names{"parts[0]", "parts[1]"});
}

TEST_CASE("a receiver that no step made and no variable holds goes by its text") {
  const Traced run("rows = {'first': next(iter(torch.eye(2)))}\nrows['first'].clone()\n");
  CHECK(names_of(run.last().inputs) == Names{"rows['first']"});
}

TEST_CASE("a write shows its region before and after, and leaves earlier steps true") {
  const Traced run("x = torch.zeros(2, 3)\nx[1] = 5\nx[0] += 2\n");
  REQUIRE(run.ops() == Names{"zeros", "setitem", "getitem", "add_"});
  const Step& write = run.step(1);
  CHECK_FALSE(action_of<Writing>(write).addresses);
  CHECK(write.inputs[0].tensor.layout() == Layout{{3}, {1}, 3});
  CHECK(to_doubles(write.inputs[0].tensor) == std::vector<double>{0, 0, 0});
  CHECK(to_doubles(write.outputs[0].tensor) == std::vector<double>{5, 5, 5});
  CHECK(to_doubles(run.step(0).outputs[0].tensor) == std::vector<double>(6, 0));
  CHECK(to_doubles(run.last().live->at(0).tensor) == std::vector<double>{2, 2, 2, 5, 5, 5});
}

TEST_CASE("a write by mask or index lists its addresses") {
  for (const char* write : {"y[y % 4 == 1] = 0", "y.masked_fill_(y % 4 == 1, 0)", "y[[1, 2], [0, 1]] = 0"}) {
    const Traced run(std::string("y = torch.arange(6).view(2, 3).t()\n") + write);
    CHECK(action_of<Writing>(run.last()).addresses == std::vector<int64_t>{1, 5});
  }
  const Traced run("y = torch.zeros(2, 3)\ny.scatter_(1, torch.tensor([[2], [0]]), 1)");
  CHECK(action_of<Writing>(run.last()).addresses == std::vector<int64_t>{2, 3});
}

TEST_CASE("an in-place change of layout is a view") {
  const Traced run("x = torch.zeros(2, 3)\nx.t_()\n");
  action_of<Viewing>(run.last());
  CHECK(run.last().inputs[0].tensor.sizes() == Sizes{2, 3});
  CHECK(run.last().outputs[0].tensor.sizes() == Sizes{3, 2});
  CHECK(run.last().outputs[0].name == "x");
}

TEST_CASE("arithmetic that broadcasts is a calculation with elementwise flow") {
  const Traced run("torch.ones(2, 1) * torch.ones(3)");
  CHECK(std::holds_alternative<Computing>(run.last().action));
  CHECK(run.last().flow == "elementwise");
}

TEST_CASE("live tensors follow the assignment, and are shared while nothing changes") {
  const Traced run("x = torch.zeros(2, 2)\nx.t()\np = pack_padded_sequence(x, [2, 1])\n");
  CHECK(names_of(*run.step(0).live) == Names{"x"});
  CHECK(run.step(1).live == run.step(0).live);
  CHECK(names_of(*run.step(2).live) == Names{"x", "p.data", "p.batch_sizes"});
}

TEST_CASE("tensors in a dict are live too") {
  const Traced run("batch = {'n': 2, 'ids': torch.zeros(2, 2)}\nbatch['ids'][0] = 1\n");
  CHECK(names_of(*run.last().live) == Names{"batch['ids']"});
  CHECK(run.last().inputs[0].name == "batch['ids']");
}

TEST_CASE("packing and padding name their parts") {
  const Traced run(
      "rows = [torch.ones(1), torch.ones(2)]\nbatch = pad_sequence(rows)\n"
      "p = pack_padded_sequence(batch, [1, 2], enforce_sorted=False)\nout, lengths = pad_packed_sequence(p)\n"
      "again = unpack_sequence(p)\nq = pack_sequence(again, False)\nback = unpad_sequence(out, lengths)\n");
  CHECK(action_of<Padding>(run.step(2)).list_name == "rows");
  CHECK(action_of<Padding>(run.step(2)).padded.name == "batch");
  const auto parts = [&](size_t index) {
    const auto& packing = action_of<Packing>(run.step(index));
    return Names{packing.padded.name, packing.data.name};
  };
  CHECK(parts(3) == Names{"batch", "p"});
  CHECK(action_of<Packing>(run.step(3)).plan.order == Sizes{1, 0});
  CHECK(parts(4) == Names{"out", "p"});
  CHECK(parts(5) == Names{"again", "p"});
  CHECK(parts(6) == Names{"again", "q"});
  CHECK(action_of<Padding>(run.step(7)).list_name == "back");
  CHECK(action_of<Padding>(run.step(7)).padded.name == "out");
}

TEST_CASE("a list that no variable holds is not named after its first item") {
  const Traced run("rows = [(torch.ones(1), 0), (torch.ones(2), 1)]\npad_sequence([row[0] for row in rows])\n");
  CHECK(action_of<Padding>(run.last()).list_name == "sequences");
}

TEST_CASE("steps know their loops, their function and the output so far") {
  const Traced run(
      "def turn(m):\n    return m.t()\nfor i in range(2):\n    for j in range(1):\n        print(i)\n"
      "        y = turn(torch.eye(2))\nz = y.clone()\n");
  REQUIRE(run.ops() == Names{"eye", "t", "eye", "t", "clone"});
  CHECK(run.step(2).outputs[0].name == "torch.eye(2)");
  const Step& inner = run.step(3);
  REQUIRE(inner.scopes().size() == 3);
  CHECK(std::pair(inner.scopes()[0].line, inner.scopes()[0].iteration) == std::pair<int, int64_t>(3, 1));
  CHECK(std::pair(inner.scopes()[1].line, inner.scopes()[1].iteration) == std::pair<int, int64_t>(4, 0));
  CHECK(inner.scopes()[2].name == "turn");
  CHECK(inner.printed_size == 4);
  CHECK(inner.inputs[0].name == "m");
  CHECK(inner.outputs[0].name == "y");
  CHECK(run.last().scopes().empty());
}

TEST_CASE("a failing call is a step with its cause, caught or not") {
  const Traced run("x = torch.zeros(2, 3).t()\ntry:\n    x.view(5)\nexcept RuntimeError:\n    pass\nx.view(6)\n");
  const auto& caught = action_of<Failing>(run.step(2));
  CHECK(caught.caught);
  CHECK(caught.message == "shape '[5]' is invalid for input of size 6");
  CHECK(std::holds_alternative<CountMismatch>(caught.cause));
  const auto& fatal = action_of<Failing>(run.step(3));
  CHECK_FALSE(fatal.caught);
  CHECK(std::holds_alternative<StrideGap>(fatal.cause));
  CHECK(names_of(run.step(3).inputs) == Names{"x"});
  CHECK(run.trace.stop.value_or(Stop{}).span.line == 6);
}

TEST_CASE("a call that fits no signature is a failing step too") {
  const Traced run("x = torch.zeros(2, 3)\ntorch.reshape(x, (-1))\n");
  CHECK(action_of<Failing>(run.last()).type == "TypeError");
  CHECK(names_of(run.last().inputs) == Names{"x"});
}

TEST_CASE("library code is silent unless it asks") {
  const Traced run("x = torch.ones(2, 2)\ny = torch._as_one_step('Layer', lambda v: v.t() * 2, x)\n");
  CHECK(run.ops() == Names{"ones", "Layer"});
  CHECK(names_of(run.last().outputs) == Names{"y"});
}

}  // namespace
}  // namespace stridescope::bindings
