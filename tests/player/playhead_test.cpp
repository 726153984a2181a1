#include <cmath>

#include "fixture.hpp"

namespace stridescope::player {
namespace {

const std::string looping =
    "import torch\n"
    "x = torch.zeros(2, 3)\n"
    "for i in range(500):\n"
    "    x = x.t()\n"
    "    x = x.clone()\n"
    "y = x.flatten()\n";

}  // namespace

TEST_CASE("stepping visits every beat, forwards and backwards") {
  Sitting sitting;
  Playhead& playhead = sitting.playhead;
  std::vector<std::pair<size_t, size_t>> places;
  for (size_t step = 0; step < playhead.step_count(); ++step) {
    playhead.seek(step, 0);
    for (size_t beat = 0; beat < playhead.beats().size(); ++beat) places.emplace_back(step, beat);
  }
  playhead.seek(0, 0);
  for (const auto& place : places) {
    playhead.next_beat();
    sitting.play_to_rest();
    CHECK(std::pair(playhead.index(), playhead.beat()) == place);
  }
  CHECK(playhead.is_at_end());
  for (; !places.empty(); places.pop_back()) {
    CHECK(std::pair(playhead.index(), playhead.beat()) == places.back());
    playhead.previous_beat();
  }
  CHECK(playhead.at() == 0);
}

TEST_CASE("playing ends at the end, and starts again from the start") {
  Sitting sitting;
  sitting.play_to_rest();
  CHECK(sitting.playhead.is_at_end());
  sitting.playhead.toggle();
  CHECK(sitting.playhead.index() == 0);
  CHECK(sitting.playhead.is_playing());
}

TEST_CASE("twice the speed takes half the time") {
  Sitting slow;
  Sitting fast;
  fast.playhead.set_speed(2);
  CHECK(slow.play_to_rest() == doctest::Approx(2 * fast.play_to_rest()).epsilon(0.05));
}

TEST_CASE("making a tensor passes quickly") { CHECK(Sitting("import torch\ntorch.arange(6)").play_to_rest() < 1); }

TEST_CASE("a seek out of range lands on the nearest place") {
  Sitting sitting;
  sitting.playhead.seek(99, 7);
  CHECK(sitting.playhead.is_at_end());
  sitting.playhead.seek(1, std::nanf(""));
  CHECK(sitting.playhead.at() == 0);
}

TEST_CASE("a step with no second picture cannot be compared") {
  Sitting sitting;
  sitting.playhead.toggle_comparison();
  CHECK_FALSE(sitting.playhead.is_comparing());
}

TEST_CASE("a comparison pauses, has its own caption, and ends with any move") {
  Sitting sitting(
      "import torch\n"
      "pack = torch.nn.utils.rnn.pack_sequence([torch.ones(3, 2), torch.ones(1, 2)])\n"
      "torch.nn.GRU(2, 2)(pack)\n");
  sitting.playhead.seek(sitting.playhead.step_count(), 0);
  const std::string usual_caption = caption_of(sitting.player).text;
  sitting.playhead.play();
  sitting.playhead.toggle_comparison();
  CHECK_FALSE(sitting.player.is_busy());
  CHECK(caption_of(sitting.player).text != usual_caption);
  sitting.playhead.next_beat();
  CHECK_FALSE(sitting.playhead.is_comparing());
}

TEST_CASE("a loop is one entry until it is opened") {
  Sitting sitting(looping);
  const Timeline& timeline = sitting.playhead.timeline();
  REQUIRE(timeline.entries().size() == 3);
  CHECK(timeline.entries()[1].label == "loop × 500");
  CHECK(timeline.entry_of(1000) == 1);
  CHECK_FALSE(timeline.can_fold(0));
  sitting.playhead.seek(5, 0);
  sitting.playhead.toggle_loop();
  CHECK(timeline.entries().size() == 1002);
  sitting.playhead.toggle_loop();
  CHECK(timeline.entries().size() == 3);
}

TEST_CASE("a folded loop does not hold up the calls after it") {
  Sitting sitting(looping);
  CHECK(sitting.play_to_rest() < 60);
  CHECK(sitting.playhead.step().op == "flatten");
}

TEST_CASE("the step that ends a program is not folded away") {
  const Sitting sitting("import torch\nx = torch.zeros(4)\nfor n in (1, 2, 3):\n    x.view(n, -1)\n");
  const std::vector<Entry>& entries = sitting.playhead.timeline().entries();
  REQUIRE(entries.size() == 3);
  CHECK(entries[2].label == "view");
  CHECK(entries[2].fails);
}

}  // namespace stridescope::player
