#include "scene/theme.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <string>

namespace stridescope::scene {
namespace {

// As WCAG 2 defines it.
double contrast_ratio(Color a, Color b) {
  const auto linear = [](double level) {
    level /= 255;
    return level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4);
  };
  const auto luminance = [&](Color color) {
    return 0.2126 * linear(color.red) + 0.7152 * linear(color.green) + 0.0722 * linear(color.blue) + 0.05;
  };
  return std::max(luminance(a) / luminance(b), luminance(b) / luminance(a));
}

}  // namespace

TEST_CASE("text meets WCAG AA in every theme, and AAA in high contrast") {
  CHECK(contrast_ratio(rgb(0), rgb(0xffffff)) == doctest::Approx(21));
  CHECK_FALSE(theme_named("sepia"));
  for (const std::string_view name : theme_names) {
    INFO(std::string(name));
    const Theme theme = theme_named(name).value_or(Theme());
    REQUIRE(theme.name == name);
    const double least = name == "high-contrast" ? 7 : 4.5;
    for (const Color ground : {theme.paper, theme.panel, theme.accent_wash, theme.good_wash, theme.caution_wash,
                               theme.danger_wash, theme.plain.fill}) {
      for (const Color ink : {theme.ink, theme.muted, theme.accent, theme.good, theme.danger}) {
        CHECK(contrast_ratio(ink, ground) >= least);
      }
    }
    for (const Color ground : {theme.paper, theme.panel, theme.accent_wash, theme.caution_wash}) {
      CHECK(contrast_ratio(theme.caution, ground) >= least);
    }
    for (const Color ground : {theme.paper, theme.panel}) CHECK(contrast_ratio(theme.faint, ground) >= least);
    for (const Tint& tint : theme.tints) {
      CHECK(contrast_ratio(theme.ink, tint.fill) >= least);
      CHECK(contrast_ratio(tint.edge, theme.paper) >= least);
      CHECK(contrast_ratio(tint.edge, tint.fill) >= 3);
    }
  }
}

}  // namespace stridescope::scene
