#include "scene/scene.hpp"

#include <cmath>

#include "scene/arithmetic/arithmetic.hpp"
#include "scene/following/pin.hpp"
#include "scene/gradients/backward_storyboard.hpp"
#include "scene/storyboard.hpp"
#include "scene/tokens/token_scenes.hpp"
#include "scene/values/values.hpp"
#include "scene/zoom/locator.hpp"
#include "text/language.hpp"
#include "text/wording.hpp"
#include "trace/diagnosis.hpp"

namespace stridescope::scene {
namespace {

bool is_any_step(const Step& /*step*/) { return true; }
bool has_both_sides(const Step& step) { return !step.inputs.empty() && !step.outputs.empty(); }

// A view as another dtype has other elements than its input, so no cell can be followed from one to the other.
bool has_matching_cells(const Step& step) {
  return has_both_sides(step) && step.inputs[0].tensor.dtype() == step.outputs[0].tensor.dtype();
}

std::unique_ptr<Storyboard> comparison_storyboard(const Step& step) {
  const auto* recurring = std::get_if<Recurring>(&step.action);
  const bool can_compare = recurring != nullptr && recurring->padded_states && recurring->padded_states->is_known() &&
                           step.outputs.at(1).tensor.is_known();
  return can_compare ? padded_comparison(step, *recurring) : image_storyboard(step);
}

// A kind of scene. It gives null for a step that it does not tell.
using Teller = std::unique_ptr<Storyboard> (*)(const Step&);

template <typename Told, auto Tell, bool (*Accepts)(const Step&) = is_any_step>
std::unique_ptr<Storyboard> for_action(const Step& step) {
  const auto* action = std::get_if<Told>(&step.action);
  if (action == nullptr || !Accepts(step)) return nullptr;
  if constexpr (std::is_invocable_v<decltype(Tell), const Step&>) {
    return Tell(step);
  } else {
    return Tell(step, *action);
  }
}

template <typename Planned>
bool has_rows(const Step& step) {
  return std::get<Planned>(step.action).plan.row_count > 0;
}

// The first that tells a step has it.
constexpr Teller tellers[] = {
    state_storyboard,
    for_action<Failing, failure_storyboard>,
    backward_storyboard,
    for_action<NestCall, nest_storyboard>,
    for_action<NestComparison, two_nests_storyboard>,
    for_action<FileAccess, file_storyboard>,
    collate_storyboard,
    for_action<Recurring, recurrent_storyboard, has_rows<Recurring>>,
    for_action<JaggedPacking, jagged_storyboard, has_rows<JaggedPacking>>,
    for_action<Packing, pack_storyboard>,
    for_action<Padding, pad_storyboard>,
    attention_storyboard,
    difference_loss_storyboard,
    arithmetic_storyboard,
    for_action<Copying, copy_storyboard, has_both_sides>,
    for_action<Writing, write_storyboard, has_matching_cells>,
    for_action<Viewing, view_storyboard, has_matching_cells>,
};

std::unique_ptr<Storyboard> action_storyboard(const Step& step) {
  for (const Teller tell : tellers) {
    if (auto storyboard = tell(step)) return storyboard;
  }
  return result_storyboard(step);
}

std::unique_ptr<Storyboard> storyboard_of(const Step& step, bool compares = false) {
  if (auto comparison = compares ? comparison_storyboard(step) : nullptr) return comparison;
  return with_warning(step, with_token_story(step, action_storyboard(step)));
}

// Near the cell, where it hides the fewest cells, and no lit one if it can.
void place_tooltip(const Canvas& canvas, const Cell& cell, Box& box) {
  const Box screen = canvas.screen();
  box.x = std::max(4.F, std::min(cell.box.center().x - box.width / 2, screen.right() - box.width - 4));
  Box grid = cell.box;
  for (const Cell& other : canvas.cells()) {
    if (other.key.panel == cell.key.panel && !other.moving) grid = grid.joined(other.box);
  }
  const auto cost_at = [&](float y) {
    const Box place = {box.x, y, box.width, box.height};
    float cost = std::abs(place.center().y - cell.box.center().y) / 100;
    if (y < 0 || place.bottom() > screen.bottom()) cost += 100;
    float hidden = 0;
    for (const Cell& other : canvas.cells()) {
      if (!other.moving && other.box.overlaps(place)) hidden = std::max(hidden, other.lit ? 6.F : 2.F);
    }
    return cost + hidden;
  };
  const std::array heights = {grid.bottom() + 8, cell.box.bottom() + 8, grid.y - 8 - box.height,
                              cell.box.y - 8 - box.height};
  box.y = *std::min_element(heights.begin(), heights.end(), [&](float a, float b) { return cost_at(a) < cost_at(b); });
}

void draw_tooltip(Canvas& canvas, const Cell& cell, const std::string& words) {
  const Box screen = canvas.screen();
  const float unit = canvas.fitted_scale();
  const text::Font font = {text::Face::Mono, 13.5F * unit};
  const float padding = 12 * unit;
  const float leading = 20 * unit;
  const std::vector<std::string> lines = text::wrapped(words, font, screen.width - 4 * padding);

  Box box = {.height = as_float(std::ssize(lines)) * leading + padding};
  for (const std::string& line : lines) box.width = std::max(box.width, text::width_of(line, font) + 2 * padding);
  place_tooltip(canvas, cell, box);

  canvas.add(Plate{.box = box, .radius = 7 * unit, .fill = canvas.theme().ink}, Layer::Front);
  float y = box.y + (padding + leading - font.size) / 2;
  for (const std::string& line : lines) {
    const Box place = {box.x + padding, y, text::width_of(line, font), font.size};
    canvas.add(Label{place, line, font, canvas.theme().paper}, Layer::Front);
    y += leading;
  }
}

}  // namespace

std::vector<Beat> beats_of(const Step& step) {
  std::vector<Beat> beats = storyboard_of(step)->beats();
  // A remark with nothing of its own to draw, such as where the first NaN is made.
  const Diagnosis* remark = step.outputs.empty() ? nullptr : step.diagnosis.get();
  if (remark != nullptr && remark->rule.empty() && std::holds_alternative<std::monostate>(remark->evidence))
    beats.back().detail = text::shown(remark->sentence);
  return beats;
}

std::optional<Beat> comparison_of(const Step& step) {
  const auto storyboard = comparison_storyboard(step);
  return storyboard ? std::optional(storyboard->beats()[0]) : std::nullopt;
}

std::string color_axis_after(std::span<const Step> steps) {
  // Looking no further back keeps a seek quick, and an axis that no step shows for so long is forgotten anyway.
  constexpr size_t most_steps = 24;
  std::string axis;
  for (const Step& step : steps.last(std::min(steps.size(), most_steps))) {
    if (std::holds_alternative<Viewing>(step.action) || std::holds_alternative<Copying>(step.action))
      axis = action_storyboard(step)->color_axis(axis);
  }
  return axis;
}

size_t beat_at(float at, size_t beat_count) {
  if (!(at > 0) || beat_count == 0) return 0;
  return std::min(beat_count - 1, static_cast<size_t>(std::min(at, 1.F) * static_cast<float>(beat_count)));
}

struct Scene::Kept {
  // These hold words, and so belong to one language.
  std::unique_ptr<Storyboard> storyboard;
  size_t beat_count = 1;
  bool compares = false;
  int64_t wording = 0;
  std::optional<ValueScale> value_scale;
  std::optional<Key> followed;  // A cell that is tied to the view's pin.

  // These belong to one beat in one view. The second also holds a focused cell that the first leaves out.
  KeptLayout layout, focused_layout;
  size_t beat = 0;
  View view;

  // Of the latest frame.
  std::vector<Region> regions;
};

Scene::Scene(const Step& step) : step_(step), kept_(std::make_unique<Kept>()) {}
Scene::~Scene() = default;

DisplayList Scene::draw(float at, const View& view) {
  if (view.choices.color_by != ColorBy::Value || view.compares) return draw_picture(at, view);
  View above_key = view;
  above_key.viewport.height = std::max(view.viewport.height - value_key_height(view), 1.F);
  DisplayList frame = draw_picture(at, above_key);
  draw_value_key(frame, *kept_->value_scale, view);
  return frame;
}

DisplayList Scene::draw_picture(float at, const View& view) {
  Kept& kept = *kept_;
  if (!kept.storyboard || kept.compares != view.compares || kept.wording != text::wording_revision()) {
    kept = {.storyboard = storyboard_of(step_, view.compares),
            .compares = view.compares,
            .wording = text::wording_revision()};
    kept.beat_count = kept.storyboard->beats().size();
  }
  const Storyboard& storyboard = *kept.storyboard;
  const size_t beat = beat_at(at, kept.beat_count);
  const float time = between(at * static_cast<float>(kept.beat_count) - static_cast<float>(beat), 0, 1);
  const View& before = kept.view;
  const bool keeps_layout = kept.beat == beat && before.viewport == view.viewport && before.choices == view.choices &&
                            before.theme.name == view.theme.name &&
                            before.earlier_color_axis == view.earlier_color_axis && before.pin == view.pin;
  if (before.pin != view.pin) kept.followed = view.pin ? view.pin->key_in(step_, storyboard) : std::nullopt;
  const bool is_by_value = view.choices.color_by == ColorBy::Value && !view.compares;
  if (is_by_value && !kept.value_scale) kept.value_scale = value_scale_of(step_);
  if (!keeps_layout) kept.layout = {};
  if (!keeps_layout || before.focus != view.focus) kept.focused_layout = {};
  kept.beat = beat;
  kept.view = view;

  const auto focused = view.focus ? storyboard.identity_of(*view.focus) : std::nullopt;
  const auto frame_holding = [&](std::optional<Key> held, KeptLayout& layout) {
    Canvas canvas(view, layout, held && storyboard.identity_of(*held) ? held : std::nullopt);
    if (focused)
      canvas.light_where({*view.focus, *focused}, [&](Key key) { return storyboard.identity_of(key) == focused; });
    if (is_by_value) canvas.set_value_scale(&*kept.value_scale);
    storyboard.draw(canvas, {beat, time});
    if (view.pin && !view.compares) view.pin->mark(canvas, step_, storyboard);
    draw_locator(canvas);

    const auto& cells = canvas.cells();
    const auto cell = std::find_if(cells.rbegin(), cells.rend(), [&](const Cell& c) { return c.key == view.focus; });
    if (focused && cell != cells.rend()) draw_tooltip(canvas, *cell, storyboard.explain(cell->key));
    kept.regions = canvas.regions();
    return canvas.finish();
  };
  DisplayList frame = frame_holding(view.choices.pinned ? view.choices.pinned : kept.followed, kept.layout);
  const bool hides_focus = focused && std::ranges::count(frame.cells, *view.focus, &Cell::key) == 0;
  return hides_focus ? frame_holding(view.focus, kept.focused_layout) : frame;
}

std::optional<Key> Scene::cell_at(const DisplayList& frame, Point point) const {
  const auto coarse = scene::cell_at(frame, point);
  const Region* region = region_near(kept_->regions, point);
  if (!coarse || region == nullptr || !region->shown.contains(point)) return coarse;
  return region->spot_at(point).key.value_or(*coarse);
}

Grain Scene::grain_at(const DisplayList& frame, Point point) const {
  const auto fitted = [&](double width, double height) {
    return Size{static_cast<float>(width / kept_->view.camera.zoom),
                static_cast<float>(height / kept_->view.camera.zoom_down())};
  };
  if (const Region* region = region_near(kept_->regions, point)) {
    const Spot spot = region->spot_at(point);
    return {fitted(spot.across.scale.pitch, spot.down.scale.pitch), region->aspect};
  }
  constexpr float usual_side = 40;
  float side =
      frame.cells.empty() ? usual_side * static_cast<float>(kept_->view.camera.zoom) : frame.cells[0].box.height;
  for (const Cell& cell : frame.cells) side = std::min({side, cell.box.width, cell.box.height});
  return {fitted(std::max(side, 1.F), std::max(side, 1.F))};
}

std::string Scene::explain(Key key) const {
  return kept_->storyboard && kept_->storyboard->identity_of(key) ? kept_->storyboard->explain(key) : "";
}

std::shared_ptr<const Pin> Scene::pin_at(Key key, std::span<const Step> steps) const {
  return kept_->storyboard && !kept_->compares ? Pin::at(steps, step_, *kept_->storyboard, key) : nullptr;
}

DisplayList draw_step(const Step& step, float at, const View& view) { return Scene(step).draw(at, view); }

std::string explain_cell(const Step& step, Key key, bool compares) {
  const auto storyboard = storyboard_of(step, compares);
  return storyboard->identity_of(key) ? storyboard->explain(key) : "";
}

}  // namespace stridescope::scene
