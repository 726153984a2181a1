// What the conformance programs cannot show: unknown values, stops, limits and causes.
#include "tracing.hpp"

namespace stridescope::bindings {
namespace {

bool stops_as(const std::string& program, StopKind kind) {
  const Traced run(program);
  return run.trace.stop && run.trace.stop->kind == kind;
}

TEST_CASE("gradients and stepped weights are unknown, and other weights stay known") {
  const Traced run(
      "w, idle = torch.ones(2, requires_grad=True), torch.ones(2, requires_grad=True)\n"
      "w.sum().backward()\n"
      "w.grad[:], w[:]\n"
      "torch.optim.SGD([w, idle]).step()\n"
      "w[:], idle[:]\n");
  REQUIRE(run.stop_text() == "");
  std::vector<bool> known;
  for (const Step& step : run.trace.steps) {
    if (step.op == "getitem") known.push_back(step.outputs.at(0).tensor.is_known());
  }
  CHECK(known == std::vector<bool>{false, true, false, true});
}

TEST_CASE("a backward pass is a step from the loss and its leaves to their gradients") {
  const Traced run(
      "w = torch.ones(2, 3, requires_grad=True)\nb = torch.ones(3, requires_grad=True)\n"
      "loss = (w + b).sum()\nloss.backward()");
  CHECK(run.last().op == "backward");
  CHECK(names_of(run.last().inputs) == Names{"loss", "w", "b"});
  CHECK(names_of(run.last().outputs) == Names{"w.grad", "b.grad"});
  CHECK(run.last().outputs[1].tensor.sizes() == Sizes{3});
}

TEST_CASE("what autograd cannot tell stops as unsupported") {
  const std::string start = "w = torch.ones(2, 3, requires_grad=True)\n";
  for (const char* rest : {
           "torch.autograd.grad(w.rot90().sum(), w)[0].stride()",
           "torch.autograd.grad(w.rot90().sum(), w)[0].t().view(-1)",
           "y = w * 1\nloss = (y[None] @ y.t()[None]).sum()\ny += 1\nloss.backward()",
           "F.embedding(torch.tensor([0]), w, sparse=True).sum().backward()",
           "torch.compile(F.dropout)(w)",
           "torch.ones(2).cuda()[torch.tensor([5])]",
           "F.cross_entropy(w.cuda(), torch.tensor([0, 3]).cuda())",
           "torch.kron(w, w.cuda())",
           "w.cuda() @ w.cuda().t().double()",
           "w.cuda().long().softmax(0)",
           "F.normalize(w).grad_fn.next_functions",
           "F.mse_loss(w, w[0]).grad_fn.next_functions",
           "torch.autograd.gradcheck(torch.sin, w)",
       }) {
    CHECK_MESSAGE(stops_as(start + rest, StopKind::Unsupported), rest);
  }
  CHECK(Traced(start + "torch.autograd.grad(w.rot90().sum(), w)[0].contiguous().view(-1)").stop_text() == "");
}

TEST_CASE("unknown losses leave a learning rate known only until patience could have run out") {
  const Traced run(
      "w = torch.ones(2, requires_grad=True)\n"
      "optimizer = torch.optim.SGD([w], lr=0.5)\n"
      "plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, patience=1)\n"
      "for _ in range(4):\n"
      "    loss = w.sum()\n"
      "    loss.backward()\n"
      "    optimizer.step()\n"
      "    plateau.step(loss)\n"
      "    print(plateau.get_last_lr())\n");
  CHECK(run.stop_text() == "");
  CHECK(run.trace.printed == "[0.5]\n[0.5]\n[?]\n[?]\n");
}

TEST_CASE("a very long chain of ops is cut, and only a pass through the cut is refused") {
  const Trace trace = run_program(
      "w = total = torch.ones((), requires_grad=True)\n"
      "for _ in range(50010): total = -total\n"
      "(-w).backward()\n"
      "print(total.requires_grad)\n"
      "total.backward()\n",
      {.records_steps = false, .fuel = 100'000'000});
  CHECK(trace.printed == "True\n");
  REQUIRE(trace.stop);
  CHECK(trace.stop->kind == StopKind::Limit);
  CHECK(trace.stop->span.line == 5);
}

TEST_CASE("a grad_fn whose name is not known prints as ?, and so does the verdict of gradcheck") {
  const Traced run(
      "w = torch.ones(2, dtype=torch.double, requires_grad=True)\n"
      "print(torch.autograd.grad(w.exp().sum(), w, create_graph=True)[0], torch.autograd.gradcheck(torch.sin, w))");
  CHECK(run.trace.printed == "tensor([?, ?], dtype=torch.float64, grad_fn=<?>) ?\n");
}

TEST_CASE("a mix of devices names the stray tensor and the line that made it") {
  const Traced run("x = torch.ones(4, 3).cuda()\nlayer = nn.Linear(3, 2, bias=False)\nlayer(x)\n");
  const auto& mismatch = std::get<DeviceMismatch>(action_of<Failing>(run.last()).cause);
  CHECK(mismatch.stray.sizes() == Sizes{2, 3});
  CHECK(mismatch.other.sizes() == Sizes{4, 3});
  CHECK(mismatch.wanted.text() == "cuda:0");
  CHECK(mismatch.stray_name == "weight");
  CHECK(mismatch.stray_line == 2);

  const Traced packing("lengths = torch.tensor([2, 1]).cuda()\npack_padded_sequence(torch.ones(2, 2).cuda(), lengths)");
  const auto& lengths = std::get<DeviceMismatch>(action_of<Failing>(packing.last()).cause);
  CHECK(lengths.wanted == Device{});
  CHECK(lengths.stray_line == 1);
}

TEST_CASE("a GPU is available only when the run says so") {
  constexpr const char* program =
      "import torch\nprint(torch.cuda.is_available(), torch.accelerator.current_accelerator())";
  CHECK(run_program(program).printed == "False None\n");
  CHECK(run_program(program, {.has_gpu = true}).printed == "True cuda\n");
}

TEST_CASE("random numbers of a GPU are unknown, and leave those of the CPU alone") {
  const Traced run("torch.manual_seed(0)\ntorch.rand(2, device='cuda')\nprint(torch.rand(1))");
  CHECK_FALSE(run.step(0).outputs.at(0).tensor.is_known());
  CHECK(run.trace.printed == "tensor([0.4963])\n");
}

}  // namespace
}  // namespace stridescope::bindings
