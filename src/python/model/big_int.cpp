#include "python/model/big_int.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "python/errors.hpp"
#include "python/runtime.hpp"

namespace stridescope::python {
namespace {

using Limbs = std::vector<uint32_t>;

int64_t limb_count(const Limbs& limbs) { return static_cast<int64_t>(limbs.size()); }
uint32_t limb_at(const Limbs& limbs, size_t index) { return index < limbs.size() ? limbs[index] : 0; }

void trim_limbs(Limbs& limbs) {
  while (!limbs.empty() && limbs.back() == 0) limbs.pop_back();
}

int compare_limbs(const Limbs& a, const Limbs& b) {
  if (a.size() != b.size()) return a.size() < b.size() ? -1 : 1;
  const auto [in_a, in_b] = std::mismatch(a.rbegin(), a.rend(), b.rbegin());
  return in_a == a.rend() ? 0 : *in_a < *in_b ? -1 : 1;
}

// a + sign * b, which must not be negative.
Limbs add_limbs(const Limbs& a, const Limbs& b, int64_t sign) {
  Limbs sum(std::max(a.size(), b.size()) + 1);
  int64_t carry = 0;
  for (size_t i = 0; i < sum.size(); ++i) {
    carry += limb_at(a, i) + sign * limb_at(b, i);
    sum[i] = static_cast<uint32_t>(carry);
    carry >>= 32;
  }
  trim_limbs(sum);
  return sum;
}

Limbs multiply_limbs(const Limbs& a, const Limbs& b) {
  charge(limb_count(a) * limb_count(b) / 4);
  Limbs product(a.size() + b.size());
  for (size_t i = 0; i < a.size(); ++i) {
    uint64_t carry = 0;
    for (size_t j = 0; j <= b.size(); ++j) {
      carry += product[i + j] + uint64_t{a[i]} * limb_at(b, j);
      product[i + j] = static_cast<uint32_t>(carry);
      carry >>= 32U;
    }
  }
  trim_limbs(product);
  return product;
}

// Returns the remainder.
uint32_t divide_by_limb(Limbs& limbs, uint32_t divisor) {
  charge(limb_count(limbs));
  uint64_t remainder = 0;
  for (size_t i = limbs.size(); i-- > 0;) {
    remainder = (remainder << 32U) | limbs[i];
    limbs[i] = static_cast<uint32_t>(remainder / divisor);
    remainder %= divisor;
  }
  trim_limbs(limbs);
  return static_cast<uint32_t>(remainder);
}

// Long division. Scaling the divisor until its top bit is set keeps each guessed digit within 2 of the truth.
std::pair<Limbs, Limbs> divide_limbs(const Limbs& dividend, const Limbs& unscaled) {
  const uint32_t scale = 1U << static_cast<unsigned>(std::countl_zero(unscaled.back()));
  const Limbs divisor = multiply_limbs(unscaled, {scale});
  Limbs quotient = multiply_limbs(dividend, {scale});
  charge(limb_count(quotient) * (limb_count(divisor) + 8));
  Limbs remainder;
  for (size_t i = quotient.size(); i-- > 0;) {
    remainder.insert(remainder.begin(), quotient[i]);
    trim_limbs(remainder);
    const uint64_t top = (uint64_t{limb_at(remainder, divisor.size())} << 32U) | limb_at(remainder, divisor.size() - 1);
    quotient[i] = static_cast<uint32_t>(std::min<uint64_t>(top / divisor.back(), UINT32_MAX));
    Limbs taken = multiply_limbs({quotient[i]}, divisor);
    for (; compare_limbs(taken, remainder) > 0; --quotient[i]) taken = add_limbs(taken, divisor, -1);
    remainder = add_limbs(remainder, taken, -1);
  }
  divide_by_limb(remainder, scale);
  return {quotient, remainder};
}

void negate_complement(Limbs& limbs) {
  bool carry = true;
  for (uint32_t& limb : limbs) {
    limb = ~limb + (carry ? 1 : 0);
    carry = carry && limb == 0;
  }
}

}  // namespace

BigInt::BigInt(int64_t value) : negative_(value < 0) {
  const uint64_t size = negative_ ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
  digits_ = {static_cast<uint32_t>(size), static_cast<uint32_t>(size >> 32U)};
  trim_limbs(digits_);
}

BigInt::BigInt(bool negative, Digits digits) : digits_(std::move(digits)) {
  reserve_memory(limb_count(digits_) + 16, sizeof(uint32_t));
  trim_limbs(digits_);
  negative_ = negative && !digits_.empty();
}

BigInt BigInt::from_double(double whole) {
  int exponent = 0;
  const double fraction = std::frexp(whole, &exponent);
  if (exponent <= 53) return static_cast<int64_t>(whole);
  return BigInt(static_cast<int64_t>(std::ldexp(fraction, 53))) << (exponent - 53);
}

int64_t BigInt::bit_length() const {
  return is_zero() ? 0 : limb_count(digits_) * 32 - std::countl_zero(digits_.back());
}

std::optional<int64_t> BigInt::to_int64() const {
  const uint64_t size = (uint64_t{limb_at(digits_, 1)} << 32U) | limb_at(digits_, 0);
  if (digits_.size() > 2 || size > uint64_t{INT64_MAX} + (negative_ ? 1 : 0)) return std::nullopt;
  return static_cast<int64_t>(negative_ ? 0 - size : size);
}

double BigInt::to_double() const {
  const double size = bit_length() > 1024 ? HUGE_VAL : std::strtod(("0x" + to_string(16)).c_str(), nullptr);
  if (std::isinf(size)) raise(Exc::OverflowError, "int too large to convert to float");
  return negative_ ? -size : size;
}

std::string BigInt::to_string(uint32_t base) const {
  std::string text;
  for (Limbs rest = digits_; text.empty() || !rest.empty();) text += "0123456789abcdef"[divide_by_limb(rest, base)];
  std::reverse(text.begin(), text.end());
  return text;
}

int BigInt::compare(const BigInt& other) const {
  if (negative_ != other.negative_) return negative_ ? -1 : 1;
  return compare_limbs(digits_, other.digits_) * (negative_ ? -1 : 1);
}

BigInt BigInt::operator-() const { return {!negative_, digits_}; }

BigInt BigInt::operator+(const BigInt& other) const {
  const bool is_larger = compare_limbs(digits_, other.digits_) >= 0;
  const BigInt& larger = is_larger ? *this : other;
  const BigInt& smaller = is_larger ? other : *this;
  return {larger.negative_, add_limbs(larger.digits_, smaller.digits_, negative_ == other.negative_ ? 1 : -1)};
}

BigInt BigInt::operator*(const BigInt& other) const {
  return {negative_ != other.negative_, multiply_limbs(digits_, other.digits_)};
}

BigInt BigInt::operator<<(int64_t bits) const {
  if (is_zero()) return *this;
  reserve_memory(bits / 32, sizeof(uint32_t));
  Limbs shifted = multiply_limbs({1U << static_cast<unsigned>(bits % 32)}, digits_);
  shifted.insert(shifted.begin(), static_cast<size_t>(bits / 32), 0);
  return {negative_, std::move(shifted)};
}

std::pair<BigInt, BigInt> BigInt::divide(const BigInt& divisor) const {
  auto [quotient_limbs, remainder_limbs] = divide_limbs(digits_, divisor.digits_);
  const BigInt quotient(negative_ != divisor.negative_, std::move(quotient_limbs));
  const BigInt remainder(negative_, std::move(remainder_limbs));
  if (negative_ == divisor.negative_ || remainder.is_zero()) return {quotient, remainder};
  return {quotient - 1, remainder + divisor};
}

BigInt BigInt::bitwise(const BigInt& other, uint32_t (*combine)(uint32_t, uint32_t)) const {
  const auto complement = [size = std::max(digits_.size(), other.digits_.size()) + 1](const BigInt& number) {
    Limbs limbs = number.digits_;
    limbs.resize(size);
    if (number.negative_) negate_complement(limbs);
    return limbs;
  };
  Limbs result = complement(*this);
  const Limbs operand = complement(other);
  std::transform(result.begin(), result.end(), operand.begin(), result.begin(), combine);
  const bool negative = result.back() != 0;
  if (negative) negate_complement(result);
  return {negative, std::move(result)};
}

}  // namespace stridescope::python
