#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace stridescope::python {

// An integer of any size, by schoolbook methods. Every operation spends fuel in proportion to its work.
class BigInt {
 public:
  BigInt(int64_t value = 0);
  // Of a finite, whole number.
  static BigInt from_double(double whole);

  bool is_zero() const { return digits_.empty(); }
  bool is_negative() const { return negative_; }
  int64_t bit_length() const;
  const std::vector<uint32_t>& digits() const { return digits_; }
  std::optional<int64_t> to_int64() const;
  // The nearest float; raises OverflowError when there is none.
  double to_double() const;
  // The digits of its absolute value.
  std::string to_string(uint32_t base) const;
  int compare(const BigInt& other) const;

  BigInt operator-() const;
  BigInt abs() const { return negative_ ? -*this : *this; }
  BigInt operator+(const BigInt& other) const;
  BigInt operator-(const BigInt& other) const { return *this + -other; }
  BigInt operator*(const BigInt& other) const;
  BigInt operator<<(int64_t bits) const;
  // Rounds down, as Python does. The divisor is not zero.
  std::pair<BigInt, BigInt> divide(const BigInt& divisor) const;
  // Applies `combine` to the two's complement forms.
  BigInt bitwise(const BigInt& other, uint32_t (*combine)(uint32_t, uint32_t)) const;

 private:
  using Digits = std::vector<uint32_t>;
  BigInt(bool negative, Digits digits);

  bool negative_ = false;
  Digits digits_;  // Base 2^32, lowest first, with no leading zero.
};

}  // namespace stridescope::python
