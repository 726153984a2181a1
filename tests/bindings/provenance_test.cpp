#include "tracing.hpp"

namespace stridescope::bindings {
namespace {

// No two elements of x, y, v and z are equal, and none is 0 or negative, which is what the ops below fill in.
constexpr const char* distinct_tensors = R"(
x = torch.arange(1, 13).view(4, 3).t()
y = torch.arange(21, 33).view(3, 4)
v = torch.tensor([44, 41, 43])
z = torch.arange(51, 67).view(1, 4, 2, 2)
i = torch.tensor([[2, 0, 1, 1], [0, 2, 2, 0]])
m = x % 3 == 0
)";

void check_origins(const std::string& call) {
  INFO(call);
  const Traced run(distinct_tensors + call);
  REQUIRE(run.stop_text() == "");
  const Step& step = run.last();
  const Provenance& provenance = action_of<Copying>(step).provenance;
  const Tensor& result = step.outputs.at(0).tensor;
  REQUIRE(result.numel() > 0);
  for (int64_t element = 0; element < result.numel(); ++element) {
    const std::optional<Origin> origin = provenance.origin_of(element);
    const int64_t value = to_int64(result.at_element(element));
    CHECK(origin.has_value() == (value > 0));
    if (origin) CHECK(to_int64(step.inputs.at(origin->input).tensor.at_element(origin->element)) == value);
  }
}

TEST_CASE("every moved element of an array has the value of its origin") {
  for (const char* call :
       {"a.copy('F')", "a.astype(float)", "a.reshape(2, 6)", "a.reshape(6, 2, order='F')", "a.flatten()",
        "np.array([a, b])", "a[[2, 0], 1:]", "a[a > 4]", "a[1, 2]", "np.concatenate([a, b], 1)", "np.stack([a, b], -1)",
        "np.tile(a, 2)", "a.repeat([1, 2, 0], 0)", "np.roll(a, 5)", "np.pad(a, 1, constant_values=-7)",
        "np.pad(a, 2, 'reflect')", "np.tril(a)", "np.take(a, [3, 1], 1)", "np.delete(a, 1, 0)"}) {
    check_origins(std::string("a, b = x.numpy()[::-1], y.numpy()\n") + call);
  }
}

TEST_CASE("every moved element has the value of its origin") {
  for (const char* call : {"x.contiguous()",
                           "x.clone()",
                           "x.reshape(2, 6)",
                           "x.flatten()",
                           "x.ravel()",
                           "x.float()",
                           "x.to(torch.int32)",
                           "torch.tensor(x)",
                           "torch.cat([x, y, x])",
                           "torch.cat([x, v[:0], y[:, :2]], -1)",
                           "torch.stack([x, y])",
                           "torch.stack([x, y], 1)",
                           "torch.stack([x, y], -1)",
                           "torch.stack([v[0], v[1]])",
                           "torch.hstack([x, y])",
                           "torch.vstack([v, v])",
                           "torch.dstack([x, y])",
                           "torch.column_stack([v, x])",
                           "x.flip(0)",
                           "x.flip(-1, 0)",
                           "x.fliplr()",
                           "x.flipud()",
                           "reversed(x)",
                           "x.roll(5)",
                           "x.roll((1, -5), (0, 1))",
                           "x.roll((1, 1), (1, 1))",
                           "x.repeat(2, 1)",
                           "x.repeat(2, 1, 3)",
                           "x.tile(2)",
                           "x.repeat_interleave(2, 1)",
                           "v.repeat_interleave(torch.tensor([2, 0, 1]))",
                           "x.rot90()",
                           "x.tril()",
                           "x.triu(1)",
                           "v.diag()",
                           "x.diag()",
                           "v.diag_embed()",
                           "torch.pixel_shuffle(z, 2)",
                           "torch.pixel_unshuffle(z, 2)",
                           "x.gather(0, i)",
                           "torch.gather(index=i, dim=0, input=x)",
                           "x.take_along_dim(i, 0)",
                           "x.index_select(1, i[0])",
                           "x.take(i)",
                           "x.masked_select(m)",
                           "x[m]",
                           "x[[2, 0]]",
                           "x[1:, i]",
                           "x[i, i]",
                           "torch.where(m, x, y)",
                           "torch.where(m, -1, y)",
                           "x.where(m, y[0])",
                           "x.masked_fill(m, -1)",
                           "x.masked_fill(m, v[0])",
                           "x.masked_scatter(m, y)",
                           "x.scatter(0, i, y)",
                           "x.scatter(0, i, -1)",
                           "x.index_copy(0, i[0, :3], y)",
                           "x.index_fill(1, i[0], -1)",
                           "x.sort(descending=True)",
                           "v.sort()",
                           "torch.cartesian_prod(v, y[0])",
                           "torch.block_diag(x, v)",
                           "x.topk(2, 0)"}) {
    check_origins(call);
  }
}

TEST_CASE("blocks keep their provenance at any size, and index lists give way") {
  const Traced run("x = torch.zeros(1000, 600)\ntorch.cat([x, x])\nx[[0]]\n");
  CHECK(action_of<Copying>(run.step(1)).provenance.origin_of(600'001) == Origin{1, 1});
  action_of<Computing>(run.step(2));
}

}  // namespace
}  // namespace stridescope::bindings
