#include "export/palette.hpp"

#include <algorithm>
#include <limits>

namespace stridescope::exporting {
namespace {

constexpr uint32_t palette_hash_bits = 16;
// Beyond this many colours, one that would be missed this little is not worth the larger file.
constexpr size_t usual_palette_size = 127;
constexpr float negligible_loss_per_pixel = 0.02F;

std::vector<Pixel> own_colors(const scene::Theme& theme) {
  std::vector<scene::Color> named = {
      theme.paper,        theme.panel,  theme.rule,        theme.outline,    theme.ink,       theme.muted,
      theme.faint,        theme.accent, theme.accent_wash, theme.good,       theme.good_wash, theme.caution,
      theme.caution_wash, theme.danger, theme.danger_wash, theme.plain.fill, theme.plain.edge};
  for (const scene::Tint& tint : theme.tints) named.insert(named.end(), {tint.fill, tint.edge});
  std::vector<Pixel> colors;
  for (const scene::Color color : named) {
    if (std::find(colors.begin(), colors.end(), pixel_of(color)) == colors.end()) colors.push_back(pixel_of(color));
  }
  return colors;
}

// Frames that were not sampled fade and smooth the same colours against the paper.
void count_fades(const std::vector<Pixel>& colors, Pixel paper, ColorCounts& counts) {
  for (const Pixel color : colors) {
    for (uint32_t alpha = 32; alpha < 256; alpha += 32) ++counts[blended(paper, color, alpha)];
  }
}

}  // namespace

void count_colors(const Image& image, ColorCounts& counts) {
  const Pixel* end = image.pixels.data() + image.pixels.size();
  for (const Pixel* run = image.pixels.data(); run != end;) {
    const Pixel* next = run;
    while (next != end && *next == *run) ++next;
    counts[*run] += next - run;
    run = next;
  }
}

int color_distance(Pixel a, Pixel b) {
  const int red = static_cast<int>(a >> 16U) - static_cast<int>(b >> 16U);
  const int green = static_cast<int>(a >> 8U & 255U) - static_cast<int>(b >> 8U & 255U);
  const int blue = static_cast<int>(a & 255U) - static_cast<int>(b & 255U);
  return 3 * red * red + 4 * green * green + 2 * blue * blue;
}

Palette::Palette(const scene::Theme& theme, ColorCounts samples)
    : colors_(own_colors(theme)), recent_(size_t{1} << palette_hash_bits) {
  struct Candidate {
    Pixel color = 0;
    float weight = 0;
    int distance = std::numeric_limits<int>::max();  // To the nearest colour that has been chosen.
  };
  count_fades(colors_, pixel_of(theme.paper), samples);
  std::vector<Candidate> candidates;
  float negligible_loss = 0;
  for (const auto& [color, count] : samples) {
    candidates.push_back({color, static_cast<float>(count)});
    negligible_loss += static_cast<float>(count) * negligible_loss_per_pixel;
  }

  // Choosing colours that occur, and not averages, keeps flat fills exact and free of speckles.
  for (size_t chosen = 0; chosen < colors_.size() && colors_.size() < most_colors; ++chosen) {
    const Pixel newest = colors_[chosen];
    Pixel most_missed = 0;
    float greatest_loss = 0;
    for (Candidate& candidate : candidates) {
      candidate.distance = std::min(candidate.distance, color_distance(candidate.color, newest));
      const float loss = candidate.weight * static_cast<float>(candidate.distance);
      if (loss <= greatest_loss) continue;
      greatest_loss = loss;
      most_missed = candidate.color;
    }
    const float bearable_loss = colors_.size() < usual_palette_size ? 0 : negligible_loss;
    if (chosen + 1 == colors_.size() && greatest_loss > bearable_loss) colors_.push_back(most_missed);
  }
}

uint8_t Palette::nearest(Pixel color) {
  constexpr uint64_t scatter = 2654435761;
  Answer& answer = recent_[static_cast<uint32_t>(color * scatter) >> (32 - palette_hash_bits)];
  if (answer.color == color) return answer.index;
  int least = std::numeric_limits<int>::max();
  for (size_t index = 0; index < colors_.size(); ++index) {
    const int distance = color_distance(color, colors_[index]);
    if (distance >= least) continue;
    least = distance;
    answer = {color, static_cast<uint8_t>(index)};
  }
  return answer.index;
}

}  // namespace stridescope::exporting
