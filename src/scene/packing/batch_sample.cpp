#include "scene/packing/batch_sample.hpp"

#include <numeric>

#include "scene/drawing/ramp.hpp"
#include "scene/packing/packed_fields.hpp"
#include "text/message.hpp"

namespace stridescope::scene {

bool is_large_batch(int64_t sequences, int64_t time_steps) {
  return std::min(sequences, time_steps) > 0 && (sequences > 32 || time_steps > 64 || sequences * time_steps > 700);
}

int64_t times_per_large_beat(int64_t time_count) {
  constexpr int64_t most_beats = 6;
  return std::max<int64_t>(0, time_count - 1) / most_beats + 1;
}

std::string spread_of_lengths(const std::string& name, const Sizes& lengths, int64_t time_steps) {
  const auto [shortest, longest] = std::minmax_element(lengths.begin(), lengths.end());
  const int64_t slots = std::ssize(lengths) * time_steps;
  const int64_t spare = slots - std::accumulate(lengths.begin(), lengths.end(), int64_t{0});
  if (spare == 0) return text::say("Every sequence of {} has the length {}.", name, *longest);
  return text::say("The lengths in {} run from {} to {}, which leaves {}% of the batch to padding.", name, *shortest,
                   *longest, percent_of(spare, slots));
}

BatchSample::BatchSample(const Sizes& lengths, int64_t sequence_count, int64_t time_steps, Sizes order)
    : sequences_(sequence_count), places_(sequence_count), times_(time_steps) {
  Ranking ranking = {.lengths = lengths};
  ranking.lengths.resize(std::min<int64_t>(std::ssize(lengths), sequence_count));
  if (order.size() != ranking.lengths.size()) {
    order.resize(ranking.lengths.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int64_t a, int64_t b) { return lengths[a] > lengths[b]; });
  }
  ranking.places.resize(order.size());
  for (int64_t place = 0; place < std::ssize(order); ++place) ranking.places[order[place]] = place;
  ranking.order = std::move(order);
  ranking_ = std::make_shared<const Ranking>(std::move(ranking));
}

void BatchSample::choose(const Fit& fit, std::optional<Slot> held, const Sizes& marks) {
  const int64_t count = sequences_.size();
  const int64_t ranked = std::ssize(ranking_->order);
  const int64_t steps = times_.size();
  sequences_ = places_ = Positions(count);
  times_ = Positions(steps);
  if (fit.is_whole() || count == 0) return;

  Sizes places;
  const int64_t lanes = std::min(fit.most, ranked);
  for (int64_t lane = 0; lane < lanes; ++lane) places.push_back(lane * (ranked - 1) / std::max<int64_t>(1, lanes - 1));
  const auto ranked_place = [&](int64_t sequence) { return sequence < ranked ? ranking_->places[sequence] : sequence; };
  if (held && lanes > 0) {
    const int64_t place = ranked_place(held->sequence);
    *std::ranges::min_element(places, {}, [&](int64_t other) { return std::abs(other - place); }) = place;
  }
  if (count > fit.most) {
    // The first of the sequences that have no length shows that there are such.
    if (ranked < count) places.push_back(ranked);
    Sizes sequences;
    for (const int64_t place : places) sequences.push_back(place < ranked ? ranking_->order[place] : place);
    sequences_ = Positions(count, std::move(sequences));
    places_ = Positions(count, places);
  }

  Sizes times = {held ? held->time : watched_time_, watched_time_, 0};
  for (const int64_t place : places) {
    if (place < ranked) times.push_back(std::min(ranking_->lengths[ranking_->order[place]], steps) - 1);
  }
  times.push_back(steps - 1);
  times.insert(times.end(), marks.begin(), marks.end());
  times_ = Positions::elided(steps, fit.most + 1, times);
}

Fit BatchSample::fit(Canvas& canvas, std::optional<Slot> held, const std::function<Size(const Fit&)>& place,
                     const Sizes& marks) {
  constexpr int64_t most_lanes = 6;
  constexpr float line_height = 26;
  const bool shows_all = canvas.choices().shows_all;
  const auto has_line = [&](const Fit& fit) {
    return shows_all || (fit.brevity <= Brevity::Terse && !(sequences_.is_whole() && times_.is_whole()));
  };
  const Fit best = canvas.fit(
      [&](const Fit& fit) {
        const bool is_hopeless =
            fit.is_whole() && !shows_all && count_elements({sequences_.size(), times_.size()}) > 4000;
        if (is_hopeless) return Size{1e9, 1e9};
        choose(fit, held, marks);
        const Size size = place(fit);
        return Size{size.width, size.height + (has_line(fit) ? line_height : 0)};
      },
      most_lanes);
  if (!has_line(best)) return best;

  const std::string words = shows_all ? text::say("Show fewer") : text::say("Show all");
  const Point at = {0, canvas.sheet().height - 11};
  canvas.pill(at, words, canvas.theme().accent, canvas.theme().panel);
  Choices choices = canvas.choices();
  choices.shows_all = !shows_all;
  canvas.button({at.x, at.y - 12, Canvas::pill_width(words), 24}, words, std::move(choices));
  const std::string share = text::say("Sequences drawn: {} of {}. Time steps: {} of {}.", sequences_.count(),
                                      sequences_.size(), times_.count(), times_.size());
  const float left = Canvas::pill_width(words) + 10;
  if (!shows_all && left + text::width_of(share, fonts::note) <= canvas.sheet().width)
    canvas.label({left, at.y}, Align::Left, share, fonts::note, canvas.theme().muted);
  return best;
}

Positions BatchSample::times_from_the_end() const {
  if (times_.is_whole()) return times_;
  Sizes times;
  for (int64_t slot = 0; slot < times_.count(); ++slot) times.push_back(times_.size() - 1 - times_.at(slot));
  return {times_.size(), std::move(times)};
}

Tint BatchSample::tint(const Theme& theme, int64_t sequence) const {
  const int64_t ranked = std::ssize(ranking_->order);
  if (ranked <= std::ssize(theme.tints) || sequence >= ranked) return theme.tint(sequence);
  return ramp_tint(theme, as_double(ranking_->places[sequence]) / as_double(ranked - 1));
}

Grid matrix_grid(const Positions& rows, const Positions& columns, const Grid::Style& style) {
  return {{rows.size(), columns.size()}, {{0, 1}, {rows, columns}, {}, {0, 0}}, style};
}

}  // namespace stridescope::scene
