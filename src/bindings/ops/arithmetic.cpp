// Elementwise ops on two or more operands.
#include "bindings/autograd.hpp"
#include "bindings/ops/groups.hpp"

namespace stridescope::bindings {
namespace {

Value apply_binary(const Call& c, BinaryOp op, std::string_view right = "other") {
  if (!c.in_place) return wrap(binary(op, c.term("input"), c.term(right)));
  binary_(op, c.input(), c.term(right));
  return c.self();
}

template <BinaryOp Which>
Value run_binary(Call& c) {
  if (Which >= BinaryOp::Eq && Which <= BinaryOp::Ge && c.in_place && tracks_gradients(inputs_of(c))) {
    unsupported("an in-place comparison of tensors that track gradients");
  }
  return apply_binary(c, Which);
}

template <BinaryOp Which>
Value run_scaled(Call& c) {
  const Value& alpha = c.value("alpha");
  if (alpha.is_int() && !alpha.is_bool() && alpha.as_int() == 1) return apply_binary(c, Which);
  return wrap(add_scaled(Which, c.term("input"), c.term("other"), c.scalar("alpha")));
}

Value run_div(Call& c) {
  if (!c.has("rounding_mode")) return apply_binary(c, BinaryOp::Div);
  const std::string& mode = c.text("rounding_mode");
  if (mode != "floor" && mode != "trunc") {
    raise(Exc::RuntimeError, "div expected rounding_mode to be one of None, 'trunc', or 'floor' but found '{}'", mode);
  }
  c.grad_fn = "DivBackward2";
  return apply_binary(c, mode == "floor" ? BinaryOp::FloorDivide : BinaryOp::TruncDivide);
}

Value run_pow(Call& c) {
  if (is_number(c.self())) {
    c.grad_fn = "PowBackward2";
  } else if (!is_number(c.value("exponent"))) {
    c.grad_fn = "PowBackward1";
  }
  return apply_binary(c, BinaryOp::Pow, "exponent");
}

Value run_remainder(Call& c) {
  if (is_number(c.self())) c.grad_fn = "";
  if (is_number(c.value("other"))) c.grad_fn = "RemainderBackward0";
  return apply_binary(c, BinaryOp::Remainder);
}

Value run_fmod(Call& c) {
  if (is_number(c.value("other"))) c.grad_fn = "FmodBackward0";
  return apply_binary(c, BinaryOp::Fmod);
}

Value run_clamp(Call& c) {
  const auto bound = [&](std::string_view name) { return c.has(name) ? std::optional(c.term(name)) : std::nullopt; };
  if (as_tensor(c.value("min")) || as_tensor(c.value("max"))) {
    const std::string_view one_sided = c.has("min") ? "ClampMinBackward1" : "ClampMaxBackward1";
    c.grad_fn = c.callable->op->names == "clamp clip" ? "ClampBackward0" : one_sided;
  }
  const Tensor result = clamp(c.input(), bound("min"), bound("max"));
  const bool has_number = is_number(c.value("min")) || is_number(c.value("max"));
  if (c.in_place && has_number && result.dtype() != c.input().dtype()) {
    raise(Exc::RuntimeError, "result type {} can't be cast to the desired output type {}",
          scalar_type_name(result.dtype()), cpp_type_name(c.input().dtype()));
  }
  return wrap(result);
}

// A number divided by a tensor is the tensor's reciprocal times that number.
Value run_reflected_div(Call& c) {
  return wrap(binary(BinaryOp::Mul, unary(UnaryOp::Reciprocal, c.input()), c.term("other")));
}

}  // namespace

OpGroup arithmetic_ops() {
  using trait::function, trait::both, trait::all_forms;
  constexpr std::string_view pair = "Operand input, Operand other, out";
  constexpr std::string_view tensors = "Tensor input, Tensor other, out";
  constexpr std::string_view scaled = "Operand input, Operand other, *, Number alpha=1, out";
  constexpr std::string_view compared = "Tensor input, Tensor other, out | Tensor input, Number other, out";
  constexpr std::string_view unknown;
  return {
      "Arithmetic and comparison",
      {
          {"add", all_forms, scaled, run_scaled<BinaryOp::Add>, "AddBackward0", broadcasts},
          {"sub subtract", all_forms, scaled, run_scaled<BinaryOp::Sub>, "SubBackward0", broadcasts},
          {"rsub", function, "Tensor input, Operand other, *, Number alpha=1",
           [](Call& c) {
             if (!is_number(c.value("other"))) c.grad_fn = "RsubBackward0";
             return wrap(binary(BinaryOp::Sub, c.term("other"), c.input()));
           },
           "RsubBackward1", broadcasts},
          {"mul multiply", all_forms, pair, run_binary<BinaryOp::Mul>, "MulBackward0", broadcasts},
          {"div divide true_divide", all_forms, "Operand input, Operand other, *, str rounding_mode=None, out", run_div,
           "DivBackward0", broadcasts},
          {"_rdiv", function, "Tensor input, Operand other", run_reflected_div, "MulBackward0", broadcasts},
          {"floor_divide", all_forms, pair, run_binary<BinaryOp::FloorDivide>, "NotImplemented", broadcasts},
          {"remainder", all_forms, pair, run_remainder, "RemainderBackward1", broadcasts},
          {"fmod", all_forms, compared, run_fmod, "FmodBackward1", broadcasts},
          {"pow", all_forms, "Operand input, Operand exponent, out", run_pow, "PowBackward0", broadcasts},
          {"maximum", both, tensors, run_binary<BinaryOp::Maximum>, "MaximumBackward0", broadcasts},
          {"minimum", both, tensors, run_binary<BinaryOp::Minimum>, "MinimumBackward0", broadcasts},
          {"atan2 arctan2", all_forms, tensors, run_binary<BinaryOp::Atan2>, "Atan2Backward0", broadcasts},
          {"hypot", all_forms, tensors, run_binary<BinaryOp::Hypot>, "HypotBackward0", broadcasts},
          {"logaddexp", both, tensors, run_binary<BinaryOp::LogAddExp>, "LogaddexpBackward0", broadcasts},
          {"bitwise_and", all_forms, pair, run_binary<BinaryOp::BitwiseAnd>, unknown, broadcasts},
          {"bitwise_or", all_forms, pair, run_binary<BinaryOp::BitwiseOr>, unknown, broadcasts},
          {"bitwise_xor", all_forms, pair, run_binary<BinaryOp::BitwiseXor>, unknown, broadcasts},
          {"bitwise_left_shift", all_forms, pair, run_binary<BinaryOp::ShiftLeft>, unknown, broadcasts},
          {"bitwise_right_shift", all_forms, pair, run_binary<BinaryOp::ShiftRight>, unknown, broadcasts},
          {"logical_and", all_forms, tensors, run_binary<BinaryOp::LogicalAnd>, not_differentiable, broadcasts},
          {"logical_or", all_forms, tensors, run_binary<BinaryOp::LogicalOr>, not_differentiable, broadcasts},
          {"logical_xor", all_forms, tensors, run_binary<BinaryOp::LogicalXor>, not_differentiable, broadcasts},
          {"eq", all_forms, compared, run_binary<BinaryOp::Eq>, unknown, broadcasts},
          {"ne not_equal", all_forms, compared, run_binary<BinaryOp::Ne>, unknown, broadcasts},
          {"lt less", all_forms, compared, run_binary<BinaryOp::Lt>, unknown, broadcasts},
          {"le less_equal", all_forms, compared, run_binary<BinaryOp::Le>, unknown, broadcasts},
          {"gt greater", all_forms, compared, run_binary<BinaryOp::Gt>, unknown, broadcasts},
          {"ge greater_equal", all_forms, compared, run_binary<BinaryOp::Ge>, unknown, broadcasts},
          {"isclose", both, "Tensor input, Tensor other, float rtol=1e-05, float atol=1e-08, bool equal_nan=False",
           [](Call& c) {
             return wrap(isclose(c.input(), c.tensor("other"), c.real("rtol"), c.real("atol"), c.flag("equal_nan")));
           },
           unknown, broadcasts},
          {"clamp clip", all_forms,
           "Tensor input, Tensor min=None, Tensor max=None, out | Tensor input, Number min=None, Number max=None, out",
           run_clamp, "ClampBackward1", broadcasts},
          {"clamp_min", all_forms, "Tensor input, Operand min, out", run_clamp, "ClampMinBackward0", broadcasts},
          {"clamp_max", all_forms, "Tensor input, Operand max, out", run_clamp, "ClampMaxBackward0", broadcasts},
          {"lerp", all_forms, "Tensor input, Tensor end, Operand weight, out",
           [](Call& c) { return wrap(lerp(c.input(), c.tensor("end"), c.term("weight"))); }, unknown, broadcasts},
      }};
}

}  // namespace stridescope::bindings
