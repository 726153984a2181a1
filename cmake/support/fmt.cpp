// The part of {fmt} that is compiled once. Its packages ship a library for the host only, and the page needs one too.

// Clang 20 and later reject the compile-time checks that {fmt} 9 and 10 make on their own format strings.
#define FMT_CONSTEVAL

#include <fmt/format-inl.h>

FMT_BEGIN_NAMESPACE
namespace detail {

template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl<char>(locale_ref);
template char decimal_point_impl<char>(locale_ref);

}  // namespace detail
FMT_END_NAMESPACE
