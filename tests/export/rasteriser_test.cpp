#include "export/rasteriser.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "decoding.hpp"
#include "export/png.hpp"

namespace stridescope::exporting {
namespace {

constexpr scene::Color black = scene::rgb(0);

// On 100 by 80 units of white, of which the stage has the top 60.
Image painted(std::vector<scene::Shape> shapes, float scale = 1, GlyphFallback fallback = {}) {
  Rasteriser rasteriser({.size = {100, 80}, .scale = scale}, std::move(fallback));
  return rasteriser.paint({.stage = {0, 0, 100, 60}, .shapes = std::move(shapes)});
}

// In black pixels.
double ink_in(const Image& image) {
  double ink = 0;
  for (const Pixel pixel : image.pixels) ink += (255 - (pixel & 255U)) / 255.0;
  return ink;
}

auto about(double area) { return doctest::Approx(area).epsilon(0.02); }

scene::Label label_of(std::string words) {
  return {{10, 10, 80, 40}, std::move(words), {text::Face::Medium, 20}, black};
}

TEST_CASE("a shape leaves as much ink as it has area") {
  const scene::Plate disc = {.box = {10, 10, 40, 40}, .radius = 20, .fill = black};
  CHECK(ink_in(painted({disc})) == about(std::numbers::pi * 400));
  CHECK(ink_in(painted({disc}, 3)) == about(std::numbers::pi * 3600));
  CHECK(ink_in(painted({scene::Plate{.box = {10, 10, 40, 30}, .edge = black, .edge_width = 2}})) == about(140 * 2));
  CHECK(ink_in(painted({scene::Line{{{10, 10}, {50, 40}}, black, 1.5F}})) == about(50 * 1.5));
  CHECK(ink_in(painted({scene::Line{{{10, 10}, {80, 10}}, black, 2, true}})) == about(70));
  CHECK(ink_in(painted({scene::Polygon{{{10, 10}, {50, 10}, {10, 40}}, {0, 0, 0, 51}}})) == about(600 / 5.0));
}

TEST_CASE("any triangle is covered by its area") {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  const auto point = [&] {
    const auto x = static_cast<float>(random() % 1000) / 10;
    return scene::Point{x, static_cast<float>(random() % 600) / 10};
  };
  for (int round = 0; round < 50; ++round) {
    const scene::Point a = point(), b = point(), c = point();
    const double area = std::abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
    CHECK(std::abs(ink_in(painted({scene::Polygon{{a, b, c}, black}})) - area) < 0.5);
  }
}

TEST_CASE("shapes are clipped to the stage, however far they reach") {
  CHECK(ink_in(painted({scene::Plate{.box = {-1e7F, -1e7F, 2e7F, 2e7F}, .radius = 9, .fill = black}})) == 6000);
  CHECK(ink_in(painted({scene::Line{{{-1e6F, 30}, {1e6F, 30}}, black, 2}})) == about(200));
  CHECK(ink_in(painted({scene::Polygon{{{-20, 0}, {20, 0}, {-20, 40}}, black}})) == about(200));
  CHECK(ink_in(painted({scene::Polygon{{{80, 0}, {120, 0}, {120, 40}}, black}})) == about(200));
  CHECK(ink_in(painted({scene::Polygon{{{NAN, 0}, {20, 0}, {0, INFINITY}}, black}})) == 0);
}

TEST_CASE("the tiles of an overview meet without seams") {
  std::vector<scene::Shape> tiles;
  tiles.reserve(40);
  for (int i = 0; i < 40; ++i) {
    tiles.emplace_back(scene::Plate{.box = {static_cast<float>(i) * 2.5F, 0, 2.5F, 60}, .fill = black});
  }
  CHECK(ink_in(painted(tiles, 1.5F)) == 150 * 90);
}

TEST_CASE("a label's capitals are centred in its box") {
  const Image image = painted({label_of("HOH")});
  int left = 100, right = 0, top = 80, bottom = 0;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      if ((image.row(y)[x] & 255U) > 128) continue;
      left = std::min(left, x), right = std::max(right, x + 1);
      top = std::min(top, y), bottom = std::max(bottom, y + 1);
    }
  }
  CHECK(std::abs(left + right - 100) <= 1);
  CHECK(std::abs(top + bottom - 60) <= 1);
  CHECK(std::abs(bottom - top - 15) <= 1);
}

TEST_CASE("a user's own characters are drawn, each as itself") {
  const Image missing = painted({label_of("\xef\xbf\xbd")});
  for (const char* character : {"龘", "ゑ", "한", "Ж"}) {
    CAPTURE(std::string(character));
    const Image image = painted({label_of(character)});
    CHECK(ink_in(image) > 30);
    CHECK((image.pixels != missing.pixels));
  }
}

TEST_CASE("a character that no font has comes from the fallback, in its own colours") {
  const auto red_dot = [](char32_t, float) {
    return text::PaintedGlyph{.width = 1, .height = 1, .is_colored = true, .rgba = {255, 0, 0, 255}};
  };
  const Image image = painted({label_of("\U000f1234")}, 1, red_dot);
  CHECK(std::count(image.pixels.begin(), image.pixels.end(), 0xff0000U) == 1);
}

TEST_CASE("a PNG holds every pixel exactly") {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  Image noise = {211, 97, std::vector<Pixel>(size_t{211} * 97)};
  for (Pixel& pixel : noise.pixels) pixel = random() & 0xffffffU;
  const std::vector<DecodedFrame> frames = decoded(png_of(noise));
  REQUIRE(frames.size() == 1);
  CHECK(frames[0].image.width == 211);
  CHECK((frames[0].image.pixels == noise.pixels));
}

}  // namespace
}  // namespace stridescope::exporting
