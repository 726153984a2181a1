#pragma once

#include <memory>

#include "scene/figures/cells.hpp"
#include "sequence/plans.hpp"

namespace stridescope::scene {

// Whether a batch is told in a few beats, and not one time step after another.
bool is_large_batch(int64_t sequences, int64_t time_steps);
// The time steps that one beat of a large batch takes.
int64_t times_per_large_beat(int64_t time_count);
std::string spread_of_lengths(const std::string& name, const Sizes& lengths, int64_t time_steps);

// The sequences and time steps of a batch that are drawn. An excerpt takes sequences evenly from the longest to the
// shortest, and the time step at which each of them ends, so that the staircase of lengths stays.
class BatchSample {
 public:
  // `order` is longest first; without it, the lengths are sorted here. They may be fewer than the sequences.
  BatchSample(const Sizes& lengths, int64_t sequence_count, int64_t time_steps, Sizes order = {});

  // The time step that the beat is about, which no excerpt leaves out.
  void watch(int64_t time) { watched_time_ = time; }
  // `held` stays in sight. `marks` are further time steps worth showing.
  void choose(const Fit& fit, std::optional<Slot> held = {}, const Sizes& marks = {});
  // As `Canvas::fit`, with a line under an excerpt that says how much of the batch it is. `place` sees each choice.
  Fit fit(Canvas& canvas, std::optional<Slot> held, const std::function<Size(const Fit&)>& place,
          const Sizes& marks = {});

  const Positions& sequences() const { return sequences_; }
  // Where those sequences are, longest first.
  const Positions& places() const { return places_; }
  const Positions& times() const { return times_; }
  // For sequences that end together and start at different times.
  Positions times_from_the_end() const;

  // By its place among the longest first, once there are more sequences than hues.
  Tint tint(const Theme& theme, int64_t sequence) const;

 private:
  struct Ranking {
    Sizes lengths, order, places;
  };

  std::shared_ptr<const Ranking> ranking_;
  Positions sequences_, places_, times_;
  int64_t watched_time_ = 0;
};

// A matrix with these rows and columns.
Grid matrix_grid(const Positions& rows, const Positions& columns, const Grid::Style& style);

}  // namespace stridescope::scene
