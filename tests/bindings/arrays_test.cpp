#include "tracing.hpp"

namespace stridescope::bindings {
namespace {

TEST_CASE("each NumPy call is one step, on arrays") {
  const Traced run("a = np.arange(6).reshape(2, 3)\nb = a.T[::-1].copy() + np.ones(2)\nprint(b, b.shape)");
  CHECK(run.ops() == Names{"arange", "reshape", "T", "getitem", "copy", "ones", "add"});
  action_of<Creation>(run.step(0));
  action_of<Viewing>(run.step(3));
  CHECK(run.step(3).outputs.at(0).tensor.strides() == Strides{-1, 3});
  CHECK(run.step(3).outputs.at(0).is_array);
  CHECK(std::holds_alternative<Computing>(run.last().action));
  CHECK(run.last().flow == "elementwise");
  CHECK(names_of(run.last().outputs) == Names{"b"});
}

TEST_CASE("an array and a tensor are seen to share memory") {
  const Traced run("t = torch.zeros(2)\ntorch.from_numpy(t.numpy())");
  action_of<Viewing>(run.step(1));
  action_of<Viewing>(run.step(2));
  CHECK(run.step(2).inputs.at(0).is_array);
  CHECK_FALSE(run.step(2).outputs.at(0).is_array);
}

TEST_CASE("a write to an array knows its region") {
  const std::string array = "a = np.zeros((2, 3))\n";
  const Traced row(array + "a[1] += 1");
  CHECK(row.ops() == Names{"zeros", "getitem", "add_"});
  action_of<Writing>(row.last());
  CHECK(row.last().outputs.at(0).tensor.layout() == Layout{{3}, {1}, 3});

  const Traced chosen(array + "a[:, [2, 0]] = 1");
  CHECK(action_of<Writing>(chosen.last()).addresses == std::vector<int64_t>{0, 2, 3, 5});
}

TEST_CASE("a reshape of an array that does not fit carries its cause") {
  const Traced run("np.arange(6).reshape(4, -1)");
  const Failing& failure = action_of<Failing>(run.last());
  CHECK(failure.type == "ValueError");
  CHECK(std::get<CountMismatch>(failure.cause).requested == Sizes{4, -1});
}

TEST_CASE("what NumPy has and we lack is unsupported") {
  for (const char* call :
       {"np.fft", "np.zeros(2, np.uint16)", "np.zeros(2, complex)", "np.array(['a'])", "np.ones(2).sum(where=True)",
        "np.ones(2).byteswap()", "np.add.reduce", "np.random.beta", "np.argsort([1, 1])", "np.ones(2, np.uint8).sum()",
        "np.lib.stride_tricks.as_strided(np.ones(4), (2,), (-8,))",
        "np.lib.stride_tricks.as_strided(np.ones(4), (2,), (3,))"}) {
    INFO(call);
    const Traced run(call);
    REQUIRE(run.trace.stop);
    CHECK(run.trace.stop->kind == StopKind::Unsupported);
  }
}

TEST_CASE("the largest array that prints in full fits the budget for typing") {
  CHECK(Traced("print(np.arange(1000).reshape(10, 100) / 7)").stop_text() == "");
}

TEST_CASE("unseeded arrays earn a note") {
  const std::string imports = "import numpy as np\n";
  CHECK(Traced(imports + "np.random.rand(2)").trace.notes.size() == 1);
  CHECK(Traced(imports + "np.random.seed(1)\nnp.random.rand(2)").trace.notes.empty());
}

TEST_CASE("einops is recorded as the steps that it takes") {
  const std::string tensor = "x = torch.ones(2, 6)\n";
  const Traced merged(tensor + "y = rearrange(x, 'a (b c) -> (c a) b', c=2)");
  CHECK(merged.ops() == Names{"ones", "reshape", "permute", "reshape"});
  action_of<Viewing>(merged.step(1));
  action_of<Copying>(merged.last());
  CHECK(names_of(merged.last().outputs) == Names{"y"});

  CHECK(Traced(tensor + "repeat(x, 'a b -> a 3 b')").ops() == Names{"ones", "unsqueeze", "expand"});
  CHECK(Traced(tensor + "einops.reduce([x, x], 'n a b -> a', 'sum')").ops() ==
        Names{"ones", "stack", "permute", "sum"});
  CHECK(Traced("repeat(np.ones(2), 'a -> a 3')").ops() == Names{"ones", "expand_dims", "tile"});

  const Traced wrong(tensor + "rearrange(x, 'a -> a')");
  CHECK(wrong.last().op == "rearrange");
  CHECK_FALSE(action_of<Failing>(wrong.last()).caught);
}

}  // namespace
}  // namespace stridescope::bindings
