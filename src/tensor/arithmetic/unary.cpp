#include <algorithm>
#include <cmath>
#include <numbers>

#include "tensor/arithmetic/elementwise.hpp"
#include "tensor/arithmetic/pointwise.hpp"
#include "tensor/copy.hpp"
#include "tensor/creation.hpp"
#include "tensor/iteration/checks.hpp"
#include "tensor/support/integers.hpp"

namespace stridescope {
namespace {

double logistic(double x) { return 1 / (1 + std::exp(-x)); }
double hard_logistic(double x) { return std::clamp(x + 3, 0.0, 6.0) / 6; }

// Twice as quick as the library's, and within 1e-14 of it, which float32 cannot tell. Near 0 it would cancel.
double quick_tanh(double x) {
  return std::fabs(x) < 0x1p-5 ? std::tanh(x) : std::copysign(1 - 2 / (std::exp(2 * std::fabs(x)) + 1), x);
}

// Bringing a huge angle into one turn takes many digits of pi.
double paid_angle(double x) {
  if (std::fabs(x) > 0x1p20) charge_time(4, price::library_function);
  return x;
}

double gelu_by_tanh(double x) {
  const double scale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  return x / 2 * (1 + std::tanh(scale * (x + 0.044715 * x * x * x)));
}

double scaled_elu(double x) { return 1.0507009873554805 * (x > 0 ? x : 1.6732632423543772 * std::expm1(x)); }

int64_t unchanged(Wholes v) { return v.x; }

struct UnaryRule {
  // The name in PyTorch's refusal of a dtype. When it is empty, no dtype is refused; and then, if the formula has no
  // whole half, integers become floats.
  std::string_view kernel;
  Formula formula;
};

// clang-format off
UnaryRule unary_rule(UnaryOp op) {
  using enum UnaryOp;
  switch (op) {
    case Neg: return {"neg_cpu", {[](Reals v) { return -v.x; }, [](Wholes v) { return wrapping_subtract(0, v.x); }}};
    case Abs: return {"abs_cpu", {[](Reals v) { return std::fabs(v.x); }, [](Wholes v) { return wrapping_abs(v.x); }}};
    case Sign: return {"", {[](Reals v) { return (v.x > 0 ? 1.0 : 0.0) - (v.x < 0 ? 1.0 : 0.0); },
                            [](Wholes v) { return std::clamp<int64_t>(v.x, -1, 1); }}};
    case Floor: return {"floor_vml_cpu", {[](Reals v) { return std::floor(v.x); }, unchanged}};
    case Ceil: return {"ceil_vml_cpu", {[](Reals v) { return std::ceil(v.x); }, unchanged}};
    case Round: return {"round_vml_cpu", {[](Reals v) { return std::rint(v.x); }, unchanged}};
    case Trunc: return {"trunc_vml_cpu", {[](Reals v) { return std::trunc(v.x); }, unchanged}};
    case Frac: return {"frac_cpu", {[](Reals v) { return v.x - std::trunc(v.x); }}};
    case BitwiseNot: return {"bitwise_not_cpu", {nullptr, [](Wholes v) { return -1 - v.x; }}};
    case Relu: return {"relu", {[](Reals v) { return v.x < 0 ? 0 : v.x; },
                                [](Wholes v) { return std::max<int64_t>(v.x, 0); }}};
    case Reciprocal: return {"", {[](Reals v) { return 1 / v.x; }}};
    case Sqrt: return {"", {[](Reals v) { return std::sqrt(v.x); }}};
    case Rsqrt: return {"", {[](Reals v) { return 1 / std::sqrt(v.x); }}};
    case Exp: return {"", {[](Reals v) { return std::exp(v.x); }}};
    case Exp2: return {"", {[](Reals v) { return std::exp2(v.x); }}};
    case Expm1: return {"", {[](Reals v) { return std::expm1(v.x); }}};
    case Log: return {"", {[](Reals v) { return std::log(v.x); }}};
    case Log2: return {"", {[](Reals v) { return std::log2(v.x); }}};
    case Log10: return {"", {[](Reals v) { return std::log10(v.x); }}};
    case Log1p: return {"", {[](Reals v) { return std::log1p(v.x); }}};
    case Sin: return {"", {[](Reals v) { return std::sin(paid_angle(v.x)); }}};
    case Cos: return {"", {[](Reals v) { return std::cos(paid_angle(v.x)); }}};
    case Tan: return {"", {[](Reals v) { return std::tan(paid_angle(v.x)); }}};
    case Asin: return {"", {[](Reals v) { return std::asin(v.x); }}};
    case Acos: return {"", {[](Reals v) { return std::acos(v.x); }}};
    case Atan: return {"", {[](Reals v) { return std::atan(v.x); }}};
    case Sinh: return {"", {[](Reals v) { return std::sinh(v.x); }}};
    case Cosh: return {"", {[](Reals v) { return std::cosh(v.x); }}};
    case Tanh: return {"", {[](Reals v) { return std::tanh(v.x); }}};
    case Asinh: return {"", {[](Reals v) { return std::asinh(v.x); }}};
    case Acosh: return {"", {[](Reals v) { return std::acosh(v.x); }}};
    case Atanh: return {"", {[](Reals v) { return std::atanh(v.x); }}};
    case Erf: return {"", {[](Reals v) { return std::erf(v.x); }}};
    case Erfc: return {"", {[](Reals v) { return std::erfc(v.x); }}};
    case Lgamma: return {"", {[](Reals v) { return std::lgamma(v.x); }}};
    case Sigmoid: return {"", {[](Reals v) { return logistic(v.x); }}};
    case Gelu: return {"GeluKernelImpl", {[](Reals v) { return v.x / 2 * (1 + std::erf(v.x / std::numbers::sqrt2)); }}};
    case GeluTanh: return {"GeluKernelImpl", {[](Reals v) { return gelu_by_tanh(v.x); }}};
    case Silu: return {"silu_cpu", {[](Reals v) { return v.x * logistic(v.x); }}};
    case Mish: return {"mish_cpu", {[](Reals v) { return v.x * std::tanh(std::log1p(std::exp(v.x))); }}};
    case Selu: return {"elu_cpu", {[](Reals v) { return scaled_elu(v.x); }}};
    case Hardsigmoid: return {"hardsigmoid_cpu", {[](Reals v) { return hard_logistic(v.x); }}};
    case Hardswish: return {"hardswish_cpu", {[](Reals v) { return v.x * hard_logistic(v.x); }}};
    case LogSigmoid: return {"log_sigmoid_cpu",
                             {[](Reals v) { return std::min(v.x, 0.0) - std::log1p(std::exp(-std::fabs(v.x))); }}};
    case LogicalNot: return {"", {[](Reals v) { return v.x == 0 ? 1.0 : 0.0; },
                                  [](Wholes v) -> int64_t { return v.x == 0 ? 1 : 0; }}};
    case Signbit: return {"", {[](Reals v) { return std::signbit(v.x) ? 1.0 : 0.0; },
                               [](Wholes v) -> int64_t { return v.x < 0 ? 1 : 0; }}};
    default: return {};
  }
}
// clang-format on

// PyTorch's float32 kernels for the first two round more than once, which shows in `item()`. The root is
// taken as a double: it rounds to the same float, and processors are slow on subnormal floats.
Formula float32_formula(UnaryOp op, const Formula& exact) {
  if (op == UnaryOp::Rsqrt) return {[](Reals v) -> double { return 1 / static_cast<float>(std::sqrt(v.x)); }};
  if (op == UnaryOp::Sigmoid) return {[](Reals v) -> double { return 1 / (1 + static_cast<float>(std::exp(-v.x))); }};
  if (op == UnaryOp::Tanh) return {[](Reals v) { return quick_tanh(v.x); }};
  return exact;
}

bool calls_library(UnaryOp op) {
  using enum UnaryOp;
  return (op >= Exp && op <= Sigmoid) || (op >= Gelu && op <= Selu) || op == LogSigmoid;
}

void check_unary_dtype(UnaryOp op, const UnaryRule& rule, DType dtype) {
  if (dtype == DType::Bool && op == UnaryOp::Neg) {
    fail(ErrorKind::NotImplemented,
         "Negation, the `-` operator, on a bool tensor is not supported. If you are trying to invert a mask, use the "
         "`~` or `logical_not()` operator instead.");
  }
  if (dtype == DType::Bool && op == UnaryOp::Relu)
    fail(ErrorKind::NotImplemented, "Boolean inputs not supported for relu");
  const bool has_formula = is_floating(dtype) ? rule.formula.real != nullptr : rule.formula.whole != nullptr;
  if (!rule.kernel.empty() && (!has_formula || dtype == DType::Bool)) fail_for_dtype(rule.kernel, dtype);
}

Tensor scaled_like(const Tensor& input, double factor) {
  Tensor result = empty_like(input, is_floating(input.dtype()) ? input.dtype() : default_dtype());
  copy_elements(result, binary(BinaryOp::Mul, input, Scalar(factor)));
  return result;
}

// The ops that PyTorch builds from others, and whose results have the strides of those.
std::optional<Tensor> composite_unary(UnaryOp op, const Tensor& input) {
  const bool floating = is_floating(input.dtype());
  switch (op) {
    case UnaryOp::Square:
      return binary(BinaryOp::Pow, input, Scalar(int64_t{2}));
    case UnaryOp::Deg2Rad:
      return scaled_like(input, std::numbers::pi / 180);
    case UnaryOp::Rad2Deg:
      return scaled_like(input, 180 / std::numbers::pi);
    case UnaryOp::IsNan:
      return binary(BinaryOp::Ne, input, input);
    case UnaryOp::IsInf:
      return floating ? binary(BinaryOp::Eq, unary(UnaryOp::Abs, input), Scalar(HUGE_VAL))
                      : empty_like(input, DType::Bool);
    case UnaryOp::IsFinite: {
      if (floating)
        return binary(BinaryOp::Mul, binary(BinaryOp::Eq, input, input),
                      binary(BinaryOp::Ne, unary(UnaryOp::Abs, input), Scalar(HUGE_VAL)));
      Tensor result = empty_like(input, DType::Bool);
      fill_(result, true);
      return result;
    }
    default:
      return std::nullopt;
  }
}

}  // namespace

Tensor unary(UnaryOp op, const Tensor& input) {
  if (std::optional<Tensor> result = composite_unary(op, input)) return *result;
  if (op == UnaryOp::BitwiseNot && input.dtype() == DType::Bool) op = UnaryOp::LogicalNot;
  const UnaryRule rule = unary_rule(op);
  check_unary_dtype(op, rule, input.dtype());
  if (op == UnaryOp::LogicalNot || op == UnaryOp::Signbit) return map_elements(rule.formula, {input}, DType::Bool);

  const DType dtype = is_floating(input.dtype()) || rule.formula.whole != nullptr ? input.dtype() : default_dtype();
  Formula formula = dtype == DType::Float32 ? float32_formula(op, rule.formula) : rule.formula;
  if (calls_library(op)) formula.price_each = price::library_function;
  const Tensor result = map_elements(formula, {to(input, dtype)}, dtype);
  return op == UnaryOp::LogSigmoid ? to(result, dtype, MemoryFormat::Contiguous, true) : result;
}

void unary_(UnaryOp op, const Tensor& input) {
  check_no_internal_overlap(input);
  store_result_(input, unary(op, input));
}

}  // namespace stridescope
