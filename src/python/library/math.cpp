#include <cmath>
#include <numbers>

#include "python/library/library.hpp"
#include "python/model/members.hpp"
#include "python/model/numbers.hpp"
#include "python/unknown_number.hpp"

namespace stridescope::python {
namespace {

// `overflows` tells an infinite result that is too large from one at a pole.
double checked_result(double result, bool input_is_nan, bool input_is_finite, bool overflows) {
  const bool blew_up = std::isinf(result) && input_is_finite;
  if (blew_up && overflows) raise(Exc::OverflowError, "math range error");
  if (blew_up || (std::isnan(result) && !input_is_nan)) raise(Exc::ValueError, "math domain error");
  return result;
}

struct RealFunction {
  std::string_view name;
  double (*function)(double);
  bool overflows = false;
};

double apply_real(const RealFunction& row, const Value& argument) {
  // An int too large for a float still has a logarithm.
  const auto* big = argument.as<BigIntObject>();
  if (big && big->number.bit_length() > 1023 && row.name != "log1p" && row.name.find("log") != std::string_view::npos) {
    const int64_t bits = big->number.bit_length();
    const Value fraction = binary(BinaryOp::TrueDiv, argument, make_integer(BigInt(1) << bits));
    return apply_real(row, fraction) + row.function(2) * static_cast<double>(bits);
  }
  const double x = to_float(argument);
  return checked_result(row.function(x), std::isnan(x), std::isfinite(x), row.overflows);
}

void define_real_functions(Module& module) {
  static constexpr std::array<RealFunction, 24> rows{
      {{"sqrt", ::sqrt},         {"cbrt", ::cbrt}, {"exp", ::exp, true}, {"exp2", ::exp2, true},
       {"expm1", ::expm1, true}, {"_log", ::log},  {"log2", ::log2},     {"log10", ::log10},
       {"log1p", ::log1p},       {"sin", ::sin},   {"cos", ::cos},       {"tan", ::tan},
       {"asin", ::asin},         {"acos", ::acos}, {"atan", ::atan},     {"sinh", ::sinh, true},
       {"cosh", ::cosh, true},   {"tanh", ::tanh}, {"asinh", ::asinh},   {"acosh", ::acosh},
       {"atanh", ::atanh},       {"erf", ::erf},   {"erfc", ::erfc},     {"fabs", ::fabs}}};
  for (const RealFunction& row : rows) {
    module.def(row.name,
               [&row](const Args& args) {
                 const Value argument = args[0].is(Kind::Other) ? to_float_if_known(args[0]) : args[0];
                 return argument.as<UnknownNumber>() ? argument : Value(apply_real(row, argument));
               },
               {1});
  }
}

void define_binary_function(Module& module, std::string_view name, double (*function)(double, double)) {
  module.def(name,
             [function](const Args& args) -> Value {
               const double x = to_float(args[0]);
               const double y = to_float(args[1]);
               return checked_result(function(x, y), std::isnan(x) || std::isnan(y),
                                     std::isfinite(x) && std::isfinite(y), x != 0);
             },
             {2});
}

template <double (*Remainder)(double, double)>
double paid_remainder(double x, double y) {
  charge_for_remainder(x, y);
  return Remainder(x, y);
}

void define_number_test(Module& module, std::string_view name, bool (*test)(double)) {
  module.def(name,
             [test](const Args& args) {
               const Value number = to_float_if_known(args[0]);
               return as_known_as(test(stand_in_for(number).as_float()), number);
             },
             {1});
}

void define_rounding(Module& module, std::string_view name, Name method, double (*round)(double)) {
  module.def(name,
             [method, round](const Args& args) -> Value {
               if (is_integer(args[0])) return to_integer(args[0]);
               Value own = call_special(method, args);
               if (own.is_present()) return own;
               const Value number = to_float_if_known(args[0]);
               return as_known_as(truncate_float(round(stand_in_for(number).as_float())), number);
             },
             {1});
}

}  // namespace

void build_math(Module& module) {
  module.real_names = names_in("fma gamma lgamma nextafter sumprod ulp");
  module.set("pi", std::numbers::pi).set("e", std::numbers::e).set("tau", 2 * std::numbers::pi);
  module.set("inf", HUGE_VAL).set("nan", std::nan(""));
  define_real_functions(module);
  define_binary_function(module, "pow", ::pow);
  define_binary_function(module, "atan2", ::atan2);
  define_binary_function(module, "fmod", paid_remainder<::fmod>);
  define_binary_function(module, "remainder", paid_remainder<::remainder>);
  define_binary_function(module, "copysign", ::copysign);
  define_rounding(module, "floor", "__floor__", ::floor);
  define_rounding(module, "ceil", "__ceil__", ::ceil);
  define_rounding(module, "trunc", "__trunc__", ::trunc);
  module.def("_real", [](const Args& args) -> Value { return to_float(args[0]); }, {1});
  define_number_test(module, "isnan", [](double x) { return std::isnan(x); });
  define_number_test(module, "isinf", [](double x) { return std::isinf(x); });
  define_number_test(module, "isfinite", [](double x) { return std::isfinite(x); });
  module.def("frexp",
             [](const Args& args) {
               int exponent = 0;
               const double fraction = std::frexp(to_float(args[0]), &exponent);
               return make_tuple({fraction, std::isfinite(fraction) ? exponent : 0});
             },
             {1});
  module.def("ldexp",
             [](const Args& args) -> Value {
               const double x = to_float(args[0]);
               const auto exponent = static_cast<int>(std::clamp<int64_t>(to_index(args[1]), -5000, 5000));
               return checked_result(std::ldexp(x, exponent), std::isnan(x), std::isfinite(x), true);
             },
             {2});
}

}  // namespace stridescope::python
