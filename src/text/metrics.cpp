#include "text/metrics.hpp"

#include <algorithm>
#include <array>

namespace stridescope::text {
namespace {

// Inter's advances for U+0020 to U+007E, in thousandths of an em. Medium lies halfway between the two.
using Advances = std::array<int16_t, 95>;
constexpr Advances regular_advances = {281, 278, 403, 631, 638, 812, 639, 222, 362, 362, 500, 659, 280, 460, 276, 357,
                                       625, 464, 605, 636, 642, 608, 624, 571, 616, 624, 276, 280, 659, 659, 659, 507,
                                       936, 676, 651, 727, 719, 598, 587, 743, 740, 264, 543, 652, 562, 889, 753, 761,
                                       635, 761, 639, 638, 642, 741, 676, 949, 642, 665, 625, 362, 357, 362, 469, 452,
                                       497, 564, 621, 558, 621, 582, 361, 609, 591, 237, 237, 544, 237, 869, 585, 597,
                                       609, 609, 372, 523, 364, 581, 557, 812, 540, 557, 541, 362, 327, 362, 659};
constexpr Advances semibold_advances = {248, 309, 396, 643, 649, 844, 663, 213,  393, 393, 543, 673, 295, 466, 290, 379,
                                        667, 481, 621, 652, 666, 632, 648, 587,  646, 648, 290, 295, 673, 673, 673, 544,
                                        999, 724, 657, 744, 724, 608, 586, 755,  744, 275, 561, 677, 566, 906, 741, 775,
                                        643, 776, 651, 649, 660, 734, 724, 1007, 690, 705, 653, 393, 379, 393, 481, 468,
                                        497, 575, 630, 577, 630, 593, 377, 625,  613, 261, 261, 569, 261, 898, 610, 608,
                                        625, 625, 397, 549, 380, 608, 576, 837,  562, 576, 562, 393, 358, 393, 673};

struct Glyph {
  char32_t code = 0;
  size_t bytes = 1;
};

// A broken sequence is read as far as it goes; only its width is at stake.
Glyph glyph_at(std::string_view utf8, size_t position) {
  const auto byte = [&](size_t i) { return static_cast<unsigned char>(utf8[position + i]); };
  if (byte(0) < 0xc0) return {byte(0), 1};
  const size_t announced = byte(0) < 0xe0 ? 2 : byte(0) < 0xf0 ? 3 : 4;
  Glyph glyph{byte(0) & (0x7fU >> announced), 1};
  while (glyph.bytes < announced && position + glyph.bytes < utf8.size() && (byte(glyph.bytes) & 0xc0U) == 0x80) {
    glyph.code = (glyph.code << 6U) | (byte(glyph.bytes++) & 0x3fU);
  }
  return glyph;
}

int advance_of(char32_t code, Face face) {
  constexpr char32_t first_full_width = 0x2e80;
  if (code >= first_full_width) return 1000;
  if (face == Face::Mono || face == Face::MonoBold) return 600;
  if (code >= ' ' && code <= '~') {
    const int regular = regular_advances[code - ' '];
    const int semibold = semibold_advances[code - ' '];
    return face == Face::Regular ? regular : face == Face::SemiBold ? semibold : (regular + semibold) / 2;
  }
  switch (code) {
    case U'·':
      return 283;
    case U'…':
      return 821;
    case U'→':
    case U'←':
      return 955;
    default:
      return 666;  // The mathematical signs, and a little more than most letters.
  }
}

// The number of leading bytes that fit in `width`.
size_t fitting_prefix(std::string_view utf8, Font font, float width) {
  size_t end = 0;
  while (end < utf8.size()) {
    const Glyph glyph = glyph_at(utf8, end);
    width -= static_cast<float>(advance_of(glyph.code, font.face)) * font.size / 1000;
    if (width < -0.01F) break;
    end += glyph.bytes;
  }
  return end;
}

}  // namespace

float width_of(std::string_view utf8, Font font) {
  int64_t thousandths = 0;
  for (size_t position = 0; position < utf8.size();) {
    const Glyph glyph = glyph_at(utf8, position);
    thousandths += advance_of(glyph.code, font.face);
    position += glyph.bytes;
  }
  return static_cast<float>(thousandths) * font.size / 1000;
}

std::string elided(std::string_view utf8, Font font, float width) {
  const float whole = width_of(utf8, font);
  if (whole <= width + 0.01F) return std::string(utf8);
  const float kept = std::max(0.F, width - width_of("…", font));
  size_t head = fitting_prefix(utf8, font, kept * 0.6F);
  size_t tail = fitting_prefix(utf8, font, whole - kept * 0.4F);
  if (tail < utf8.size()) tail += glyph_at(utf8, tail).bytes;
  // Part of a number would read as another number.
  const auto is_digit = [&](size_t at) { return at < utf8.size() && utf8[at] >= '0' && utf8[at] <= '9'; };
  while (head > 0 && is_digit(head - 1) && is_digit(head)) --head;
  while (is_digit(tail) && is_digit(tail - 1)) ++tail;
  return std::string(utf8.substr(0, head)) + "…" + std::string(utf8.substr(tail));
}

std::vector<std::string> wrapped(std::string_view utf8, Font font, float width) {
  std::vector<std::string> lines;
  while (!utf8.empty()) {
    size_t end = std::max(fitting_prefix(utf8, font, width), glyph_at(utf8, 0).bytes);
    if (const size_t newline = utf8.find('\n'); newline <= end) {
      end = newline;
    } else if (const size_t space = utf8.rfind(' ', end); end < utf8.size() && space <= end && space > 0) {
      end = space;
    }
    lines.emplace_back(utf8.substr(0, end));
    utf8.remove_prefix(end);
    if (utf8.starts_with(' ') || utf8.starts_with('\n')) utf8.remove_prefix(1);
  }
  return lines;
}

}  // namespace stridescope::text
