#include "player/thumbnail.hpp"

#include <algorithm>

#include "bindings/run.hpp"
#include "player/lesson_file.hpp"
#include "scene/scene.hpp"

namespace stridescope::player {
namespace {

constexpr scene::Size cover_stage = {720, 480};
constexpr float smallest_readable_font = 7.5F;

class Shrinker {
 public:
  Shrinker(const scene::Box& from, scene::Size to)
      : scale_(std::min({to.width / from.width, to.height / from.height, 1.0F})),
        shift_(scene::Point{to.width, to.height} * 0.5F - from.center() * scale_) {}

  bool keeps_readable(const scene::Label& label) const { return label.font.size * scale_ >= smallest_readable_font; }

  scene::Shape operator()(scene::Plate plate) const {
    plate.box = shrunk(plate.box);
    plate.radius *= scale_;
    if (plate.edge_width > 0) plate.edge_width = stroke(plate.edge_width);
    return plate;
  }

  scene::Shape operator()(scene::Label label) const {
    label.box = shrunk(label.box);
    label.font.size *= scale_;
    return label;
  }

  scene::Shape operator()(scene::Line line) const {
    for (scene::Point& point : line.points) point = shrunk(point);
    line.width = stroke(line.width);
    return line;
  }

  scene::Shape operator()(scene::Polygon polygon) const {
    for (scene::Point& point : polygon.points) point = shrunk(point);
    return polygon;
  }

 private:
  scene::Point shrunk(scene::Point point) const { return point * scale_ + shift_; }
  scene::Box shrunk(const scene::Box& box) const {
    const scene::Point origin = shrunk(box.origin());
    return {origin.x, origin.y, box.width * scale_, box.height * scale_};
  }
  float stroke(float width) const { return std::max(width * scale_, 0.75F); }

  float scale_;
  scene::Point shift_;
};

std::optional<scene::Box> figure_bounds(const scene::DisplayList& frame) {
  std::optional<scene::Box> bounds;
  const auto add = [&](const scene::Box& box) { bounds = bounds.value_or(box).joined(box); };
  for (const scene::Shape& shape : frame.shapes) {
    if (const auto* plate = std::get_if<scene::Plate>(&shape)) add(plate->box.grown(2));
    if (const auto* line = std::get_if<scene::Line>(&shape)) {
      for (const scene::Point& point : line->points) add(scene::Box{point.x, point.y, 0, 0}.grown(2));
    }
  }
  return bounds;
}

}  // namespace

scene::DisplayList cover_of(const Lesson& lesson, const scene::Theme& theme) {
  const Trace trace = bindings::run_program(lesson.source);
  const auto step = step_called(trace.steps, lesson.cover_op.empty() ? lesson.start_op : lesson.cover_op);
  if (!step) return {};
  return scene::draw_step(trace.steps[*step], 1, {.viewport = cover_stage, .theme = theme});
}

scene::DisplayList thumbnail_of(const scene::DisplayList& frame, scene::Size size) {
  const std::optional<scene::Box> bounds = figure_bounds(frame);
  if (!bounds) return {};
  const Shrinker shrinker(*bounds, size);
  const auto is_kept = [&](const scene::Label& label) {
    const auto holds_it = [&](const scene::Cell& cell) { return cell.box.contains(label.box.center()); };
    return shrinker.keeps_readable(label) && std::any_of(frame.cells.begin(), frame.cells.end(), holds_it);
  };
  scene::DisplayList thumbnail;
  for (const scene::Shape& shape : frame.shapes) {
    const auto* label = std::get_if<scene::Label>(&shape);
    if (label == nullptr || is_kept(*label)) thumbnail.shapes.push_back(std::visit(shrinker, shape));
  }
  return thumbnail;
}

}  // namespace stridescope::player
