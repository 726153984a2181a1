#include "tensor/arithmetic/reductions.hpp"

#include <algorithm>

#include "bindings/ops/groups.hpp"
#include "tensor/copy.hpp"
#include "tensor/views.hpp"

namespace stridescope::bindings {
namespace {

// Overloads have grad_fns of their own, and only those that reduce along an axis have `keepdim`.
bool takes_axis(const Call& c) { return c.has("keepdim"); }

Value run_sum(Call& c) {
  if (takes_axis(c)) c.grad_fn = "SumBackward1";
  return wrap(sum(c.input(), c.ints("dim"), c.flag("keepdim"), c.dtype()));
}

Value run_mean(Call& c) {
  if (takes_axis(c)) c.grad_fn = "MeanBackward1";
  return wrap(mean(c.input(), c.ints("dim"), c.flag("keepdim"), c.dtype()));
}

Value run_prod(Call& c) {
  if (takes_axis(c)) c.grad_fn = "ProdBackward1";
  return wrap(prod(c.input(), c.ints("dim"), c.flag("keepdim"), c.dtype()));
}

template <Tensor (*Reduce)(const Tensor&, const Dims&, bool)>
Value run_reduction(Call& c) {
  return wrap(Reduce(c.input(), c.ints("dim"), c.flag("keepdim")));
}

// Unlike the other reductions, these take an empty tuple to mean no axis.
template <Tensor (*Reduce)(const Tensor&, const Dims&, bool)>
Value run_truth_test(Call& c) {
  if (!c.has("dim") || !c.ints("dim").empty()) return run_reduction<Reduce>(c);
  return wrap(Reduce(unsqueeze(c.input(), 0), {0}, false));
}

template <Tensor (*Reduce)(const Tensor&, const Dims&, double, bool)>
Value run_spread(Call& c) {
  const double correction = c.has("unbiased") ? c.real("unbiased") : c.optional_real("correction").value_or(1);
  return wrap(Reduce(c.input(), c.ints("dim"), correction, c.flag("keepdim")));
}

Value run_extreme(Call& c) {
  const bool is_max = c.callable->name == "max";
  if (c.has("other")) {
    c.grad_fn = is_max ? "MaximumBackward0" : "MinimumBackward0";
    return wrap(binary(is_max ? BinaryOp::Maximum : BinaryOp::Minimum, c.input(), c.tensor("other")));
  }
  if (!c.has("dim")) {
    c.grad_fn = is_max ? "MaxBackward1" : "MinBackward1";
    return wrap(is_max ? max_all(c.input()) : min_all(c.input()));
  }
  c.grad_fn = is_max ? "MaxBackward0" : "MinBackward0";
  const ValuesAndIndices found = (is_max ? max_along : min_along)(c.input(), c.dim(), c.flag("keepdim"));
  return wrap_values_and_indices(c.callable->name, found.values, found.indices);
}

template <Tensor (*Search)(const Tensor&, std::optional<int64_t>, bool)>
Value run_arg_extreme(Call& c) {
  return wrap(Search(c.input(), c.optional_integer("dim"), c.flag("keepdim")));
}

template <ValuesAndIndices (*Scan)(const Tensor&, int64_t)>
Value run_running_extreme(Call& c) {
  const ValuesAndIndices found = Scan(c.input(), c.dim());
  return wrap_values_and_indices(c.callable->name, found.values, found.indices);
}

Value vector_norm_of(const Call& c, double order) {
  const Tensor input = to(c.input(), c.dtype().value_or(c.input().dtype()));
  return wrap(vector_norm(input, order, c.ints("dim"), c.flag("keepdim")));
}

Value run_norm(Call& c) {
  if (!c.value("p").is(python::Kind::Str)) return vector_norm_of(c, c.optional_real("p").value_or(2));
  if (c.text("p") != "fro") unsupported("the norm '{}'", c.text("p"));
  return vector_norm_of(c, 2);
}

Value run_linalg_norm(Call& c) {
  if (!c.has("ord")) return vector_norm_of(c, 2);
  const int64_t axes = c.has("dim") ? std::ssize(c.ints("dim")) : c.input().rank();
  if (axes == 2 && c.value("ord").is(python::Kind::Str) && c.text("ord") == "fro") return vector_norm_of(c, 2);
  if (axes != 1 || !is_number(c.value("ord"))) unsupported("a matrix norm");
  return vector_norm_of(c, c.real("ord"));
}

Value run_diff(Call& c) {
  Tensor result = c.input();
  if (result.rank() == 0) raise(Exc::RuntimeError, "diff expects input to be at least one-dimensional");
  const int64_t rounds = c.integer("n");
  if (rounds < 1) unsupported("diff with n below 1");
  const BinaryOp op = result.dtype() == DType::Bool ? BinaryOp::LogicalXor : BinaryOp::Sub;
  for (int64_t left = std::min(rounds, result.size(c.dim())); left > 0; --left) {
    result = binary(op, slice(result, c.dim(), 1, {}), slice(result, c.dim(), 0, -1));
  }
  return wrap(result);
}

Value run_trace(Call& c) {
  const DType dtype = c.input().dtype();
  if (dtype == DType::Bool) {
    raise(Exc::NotImplementedError, "\"trace\" not implemented for '{}'", scalar_type_name(dtype));
  }
  if (c.input().rank() != 2)
    raise(Exc::RuntimeError, "trace: expected a matrix, but got tensor with dim {}", c.input().rank());
  return wrap(sum(diagonal(c.input())));
}

}  // namespace

OpGroup reduction_ops() {
  using trait::both, trait::all_forms;
  constexpr std::string_view summed =
      "Tensor input, *, dtype dtype=None | Tensor input, dims? dim, bool keepdim=False, *, dtype dtype=None, out";
  constexpr std::string_view over_dims = "Tensor input, dims dim=None, bool keepdim=False, out";
  constexpr std::string_view searched = "Tensor input, int dim=None, bool keepdim=False, out";
  constexpr std::string_view scanned = "Tensor input, int dim, *, dtype dtype=None, out";
  constexpr std::string_view spread =
      "Tensor input, dims? dim, bool unbiased=True, bool keepdim=False, out | "
      "Tensor input, dims dim=None, *, Number correction=None, bool keepdim=False, out | Tensor input, bool "
      "unbiased=True";
  return {
      "Reductions",
      {
          {"sum", both, summed, run_sum, "SumBackward0", flows::reduce},
          {"mean", both, summed, run_mean, "MeanBackward0", flows::reduce},
          {"prod", both,
           "Tensor input, *, dtype dtype=None | Tensor input, int dim, bool keepdim=False, *, dtype dtype=None, out",
           run_prod, "ProdBackward0", flows::reduce},
          {"max min", both,
           "Tensor input, out | Tensor input, Tensor other, out | Tensor input, int dim, bool keepdim=False, out",
           run_extreme, "", flows::reduce},
          {"amax", both, over_dims, run_reduction<amax>, "AmaxBackward0", flows::reduce},
          {"amin", both, over_dims, run_reduction<amin>, "AminBackward0", flows::reduce},
          {"argmax", both, searched, run_arg_extreme<argmax>, "", flows::reduce},
          {"argmin", both, searched, run_arg_extreme<argmin>, "", flows::reduce},
          {"any", both, over_dims, run_truth_test<any>, "", flows::reduce},
          {"all", both, over_dims, run_truth_test<all>, "", flows::reduce},
          {"var", both, spread, run_spread<variance>, "VarBackward0", flows::reduce},
          {"std", both, spread, run_spread<deviation>, "StdBackward0", flows::reduce},
          {"norm", both | trait::python_style,
           "Tensor input, object p='fro', dims dim=None, bool keepdim=False, dtype dtype=None, out", run_norm,
           "LinalgVectorNormBackward0", flows::reduce},
          {"logsumexp", both, "Tensor input, dims dim, bool keepdim=False, out", run_reduction<logsumexp>,
           "LogsumexpBackward0", flows::reduce},
          {"count_nonzero", both, "Tensor input, dims dim=None",
           [](Call& c) { return wrap(count_nonzero(c.input(), c.ints("dim"))); }, "", flows::reduce},
          {"trace", both, "Tensor input", run_trace, "TraceBackward0", flows::diagonal_sum},
          {"cumsum", all_forms, scanned,
           [](Call& c) { return wrap(cumsum(c.input(), c.dim(), c.in_place ? c.input().dtype() : c.dtype())); },
           "CumsumBackward0", flows::scan},
          {"cumprod", both, scanned, [](Call& c) { return wrap(cumprod(c.input(), c.dim(), c.dtype())); },
           "CumprodBackward0", flows::scan},
          {"cummax", both, "Tensor input, int dim, out", run_running_extreme<cummax>, "CummaxBackward0", flows::scan},
          {"cummin", both, "Tensor input, int dim, out", run_running_extreme<cummin>, "CumminBackward0", flows::scan},
          {"diff", both, "Tensor input, int n=1, int dim=-1, Tensor prepend=None, Tensor append=None, out", run_diff,
           "SubBackward0", flows::difference},
      }};
}

OpGroup linalg_ops() {
  constexpr std::string_view normed = "LinalgVectorNormBackward0";
  return {"Norms",
          {
              {"norm", trait::function,
               "Tensor input, object ord=None, dims dim=None, bool keepdim=False, *, dtype dtype=None, out",
               run_linalg_norm, normed, flows::reduce},
              {"vector_norm", trait::function,
               "Tensor input, Number ord=2, dims dim=None, bool keepdim=False, *, dtype dtype=None, out",
               [](Call& c) { return vector_norm_of(c, c.real("ord")); }, normed, flows::reduce},
          },
          "torch.linalg"};
}

}  // namespace stridescope::bindings
