#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stridescope::text {

// Inter at three weights and JetBrains Mono at two.
enum class Face : uint8_t { Regular, Medium, SemiBold, Mono, MonoBold };

struct Font {
  Face face = Face::Regular;
  float size = 14;  // The em, as CSS counts it.
  bool operator==(const Font&) const = default;
};

// Needs no font file, so that a scene is laid out alike on every platform, and with no display.
float width_of(std::string_view utf8, Font font);

// Shortened with an ellipsis in the middle if it is wider than `width`.
std::string elided(std::string_view utf8, Font font, float width);

// Breaks at spaces, or inside a word that fills a line alone.
std::vector<std::string> wrapped(std::string_view utf8, Font font, float width);

}  // namespace stridescope::text
