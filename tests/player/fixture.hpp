#pragma once

#include <doctest/doctest.h>

#include <string>

#include "player/player.hpp"
#include "player/readout.hpp"

namespace stridescope::player {

struct MemoryStore : DraftStore {
  std::string text;
  bool is_full = false;

  std::string load() override { return text; }
  bool save(const std::string& saved) override {
    if (!is_full) text = saved;
    return !is_full;
  }
};

inline const std::string transposing =
    "import torch\n"
    "x = torch.arange(6).view(2, 3)\n"
    "print('before')\n"
    "y = x.t()\n"
    "print(y.stride())\n"
    "z = y.contiguous()\n"
    "print('after')\n";

// A player with a program open, and run.
struct Sitting {
  MemoryStore store;
  Player player{store};
  Playhead& playhead = player.playhead();

  explicit Sitting(std::string_view source = transposing) {
    player.open(source);
    player.run_pending();
  }

  // Types `after` in place of `before`, and pauses.
  void retype(std::string_view before, std::string_view after) {
    std::string source = player.source();
    const size_t place = source.find(before);
    REQUIRE(place != std::string::npos);
    player.type(source.replace(place, before.size(), after));
    player.run_pending();
  }

  // Gives the seconds that it took.
  float play_to_rest() {
    constexpr float frame = 0.05F;
    int frames = 0;
    for (; player.is_busy(); ++frames) {
      player.advance(frame);
      REQUIRE(frames < 100'000);
    }
    return static_cast<float>(frames) * frame;
  }

  std::string output(Tone tone) const {
    std::string joined;
    for (const Passage& passage : output_of(player)) joined += passage.tone == tone ? passage.text : "";
    return joined;
  }
};

}  // namespace stridescope::player
