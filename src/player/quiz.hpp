#pragma once

#include <optional>

#include "bindings/run.hpp"
#include "player/lessons.hpp"
#include "player/prose.hpp"

namespace stridescope::player {

// A question, worked out for one state of the program.
struct Solution {
  Quotes quotes;
  std::string answer;                // What Python prints for the expression, or the type of the error that it raises.
  std::vector<std::string> choices;  // The answer is one of them. Empty if no mistake differs from it.
  std::optional<Stop> obstacle;      // Why there is no answer.
};

// Runs the program apart from the run that is drawn, so that it adds no step and no output.
Solution solve(const Question& question, std::string_view source, const bindings::RunOptions& options = {});

// Where the user stands in a lesson's questions.
struct Quiz {
  std::optional<size_t> index;  // Nothing while the prose is read.
  Solution solution;
  bool is_revealed = false;
  std::optional<size_t> guess;  // One of the choices.

  void hide() {
    is_revealed = false;
    guess.reset();
  }
};

}  // namespace stridescope::player
