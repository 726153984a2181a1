#include <algorithm>

#include "scene/figures/board.hpp"
#include "scene/mistakes/mistakes.hpp"
#include "text/message.hpp"
#include "text/wording.hpp"

namespace stridescope::scene {
namespace {

Tone tone_of(Verdict verdict) {
  return verdict == Verdict::Wrong ? Tone::Danger : verdict == Verdict::Right ? Tone::Good : Tone::Plain;
}

// A large tensor is sampled.
Sizes first_fault_of(const Exhibit& exhibit) {
  constexpr int64_t most_probes = 4096;
  const int64_t count = exhibit.order.numel();
  for (int64_t element = 0; element < count; element += (count / most_probes) | 1) {
    if (exhibit.part_of(element).is_at_fault) return {element};
  }
  return {};
}

// Those along which colour or padding changes, since an excerpt of others would show one colour. A wrong result and the
// right one get the same.
Dims coloured_axes(const std::vector<Exhibit>& exhibits, const Exhibit& shown) {
  const Sizes& sizes = shown.operand.tensor.sizes();
  const Strides steps = Layout::contiguous(sizes).strides;
  Dims axes, others;
  for (int64_t axis = 0; axis < std::ssize(sizes); ++axis) {
    const auto changes_along = [&](const Exhibit& exhibit) {
      const bool is_alike = (exhibit.verdict == Verdict::Neutral) == (shown.verdict == Verdict::Neutral);
      if (!is_alike || exhibit.order.sizes != sizes || sizes[axis] < 2 || exhibit.order.numel() == 0) return false;
      const Sizes fault = first_fault_of(exhibit);
      const int64_t from = fault.empty() ? 0 : fault[0], start = from - from / steps[axis] % sizes[axis] * steps[axis];
      const Exhibit::Part& own = exhibit.part_of(from);
      return std::ranges::any_of(Sizes{0, 1, sizes[axis] - 1}, [&](int64_t position) {
        const Exhibit::Part& other = exhibit.part_of(start + position * steps[axis]);
        return other.hue != own.hue || other.is_padding != own.is_padding;
      });
    };
    (std::ranges::any_of(exhibits, changes_along) ? axes : others).push_back(axis);
  }
  if (axes.size() == 1 && !others.empty()) axes.insert(axes.begin() + (others.back() > axes[0] ? 1 : 0), others.back());
  return axes;
}

// Tensors side by side, most often the wrong result and the right one, in colours that show what belongs together.
class ExhibitsStoryboard : public BoardStoryboard {
 public:
  ExhibitsStoryboard(const Step& told, const std::vector<Exhibit>& exhibits)
      : BoardStoryboard(told), exhibits_(exhibits) {
    for (const Exhibit& exhibit : exhibits) {
      Operand titled = exhibit.operand;
      if (!exhibit.title.empty()) titled.name = text::shown(exhibit.title);
      board.add(exhibit.is_storage ? storage_panel(step, exhibit.operand.tensor, text::say("storage"))
                                   : Panel::of_tensor(titled, {text::shown(exhibit.badge), tone_of(exhibit.verdict)}));
      board.panels.back().wanted = first_fault_of(exhibit);
      if (!exhibit.is_storage && exhibit.operand.tensor.rank() > 2)
        board.panels.back().acted = coloured_axes(exhibits, exhibit);
    }
  }

  std::vector<Beat> beats() const override { return {beat_of(*step.diagnosis)}; }

  void draw(Canvas& canvas, Moment moment) const override {
    const Board placed = laid_out_over_message(canvas, board, step);
    const Color alarm = faded(canvas.theme().danger, between(moment.through(0), 0.15F, 0.4F));
    for (const Panel& panel : placed.panels) {
      draw_panel_frame(canvas, panel);
      for (const Tile& tile : panel.grid.tiles(canvas.window())) {
        const Exhibit::Part& part = exhibits_[panel.id].part_of(tile.element);
        CellLook look = panel.look_of(canvas, tile, canvas.theme().tint(part.hue));
        look.key.panel += first_evidence_panel;
        if (part.is_padding) look.style = CellStyle::Padding;
        if (part.is_at_fault) look.ring = alarm;
        draw_cell(canvas, look);
      }
    }
  }

  std::optional<Identity> identity_of(Key key) const override { return BoardStoryboard::identity_of(on_board(key)); }
  std::string explain(Key key) const override { return BoardStoryboard::explain(on_board(key)); }

 private:
  static Key on_board(Key key) { return {key.panel - first_evidence_panel, key.cell}; }

  const std::vector<Exhibit>& exhibits_;
};

}  // namespace

std::unique_ptr<Storyboard> exhibits_storyboard(const Step& step, const std::vector<Exhibit>& exhibits) {
  return std::make_unique<ExhibitsStoryboard>(step, exhibits);
}

}  // namespace stridescope::scene
