#include <algorithm>

#include "bindings/recorder.hpp"
#include "tracing.hpp"

namespace stridescope::bindings {
namespace {

StopKind stop_kind(const Traced& run) {
  INFO(run.source);
  REQUIRE(run.trace.stop);
  return run.trace.stop.value_or(Stop{}).kind;
}

bool has_values(const Step& step) { return step.outputs.at(0).tensor.storage().unknown() == nullptr; }

TEST_CASE("past the cap on steps the program runs on, and its last failure is still recorded") {
  const Traced run("x = torch.zeros(2, 3)\nfor i in range(20100):\n    x = x.t()\nprint(i)\nx.view(4)\n");
  CHECK(run.trace.printed == "20099\n");
  CHECK(run.trace.steps.size() == Recorder::most_steps + 1);
  CHECK(run.trace.unrecorded_steps == 20101 - static_cast<int64_t>(Recorder::most_steps));
  CHECK_FALSE(action_of<Failing>(run.last()).caught);
  CHECK(names_of(run.last().inputs) == Names{"x"});
}

TEST_CASE("a loop that writes into a large tensor keeps only a few copies of it") {
  const Traced run("x = torch.zeros(1000, 1000)\nfor i in range(1000):\n    x[i, 0] = i\nprint(x[999, 0])\n");
  CHECK(run.trace.printed == "tensor(999.)\n");
  CHECK(run.trace.steps.size() == 1002);
  CHECK(std::ranges::count_if(run.trace.steps, has_values) < 20);
}

TEST_CASE("views of a very large tensor all keep their values, and further copies of it do not") {
  const Traced run(
      "x = torch.ones(8192, 8192)\ny = torch.ones(8192, 8192)\nviews = [x[i:].t() for i in range(50)]\n"
      "z = torch.ones(1024, 1024)\nx.t()\n");
  CHECK_FALSE(run.trace.stop);
  REQUIRE(run.trace.steps.size() == 104);
  CHECK(std::ranges::count_if(run.trace.steps, has_values) == 103);
  CHECK_FALSE(has_values(run.trace.steps[102]));
}

TEST_CASE("no except hides running out of fuel, and running out of memory names its line") {
  const Traced endless(
      "x = torch.zeros(100000)\nwhile True:\n    try:\n        x.t().clone()\n    except Exception:\n        pass\n");
  CHECK(stop_kind(endless) == StopKind::Limit);
  const Traced huge("print(1)\ntorch.zeros(10**6, 10**6)\n");
  CHECK(stop_kind(huge) == StopKind::Limit);
  CHECK(huge.trace.stop.value_or(Stop{}).span.line == 2);
}

TEST_CASE("what PyTorch has and we lack is unsupported, and no except hides it") {
  for (const char* use :
       {"torch.matrix_exp", "x.to_sparse()", "torch.mm(x[None], x[:, None], out=x)", "torch.complex32",
        "x.diff(prepend=x)", "torch.fft.fft(x)", "x.requires_grad_().lerp(x, 0.5).bernoulli().grad_fn"}) {
    const Traced run(std::string("x = torch.ones(2)\ntry:\n    ") + use + "\nexcept Exception:\n    pass\n");
    CHECK(stop_kind(run) == StopKind::Unsupported);
  }
}

TEST_CASE("what PyTorch lacks is an AttributeError") {
  CHECK(Traced("torch.view").stop_text() == "AttributeError: module 'torch' has no attribute 'view'");
  CHECK(Traced("torch.ones(1).length").stop_text() == "AttributeError: 'Tensor' object has no attribute 'length'");
}

TEST_CASE("unseeded numbers and other devices earn a note") {
  const auto notes_of = [](const char* program) { return Traced(std::string("import torch\n") + program).trace.notes; };
  REQUIRE(notes_of("torch.rand(1)\ntorch.rand(1)").size() == 1);
  CHECK(notes_of("torch.rand(1)")[0].line == 2);
  CHECK(notes_of("torch.manual_seed(0)\ntorch.rand(1)").empty());
  CHECK(notes_of("torch.ones(1, device='mps')").size() == 1);
  CHECK(notes_of("torch.ones(1).cuda()").empty());
  CHECK(notes_of("torch.ones(1).to('cpu')").empty());
}

TEST_CASE("a run leaves nothing behind for the next") {
  const std::string program = "print(torch.rand(2) * torch.ones(2, requires_grad=True))\n";
  const std::string first = Traced(program).trace.printed;
  const Traced meddling(
      "torch.set_printoptions(1)\ntorch.set_default_dtype(torch.float64)\ntorch.set_grad_enabled(False)\n"
      "torch.manual_seed(3)\n" +
      program);
  CHECK(meddling.trace.printed != first);
  CHECK(run_program(program, {.records_steps = false}).printed == first);
}

}  // namespace
}  // namespace stridescope::bindings
