#include "scene/arithmetic/sheet_painter.hpp"
#include "scene/drawing/notation.hpp"
#include "text/message.hpp"

namespace stridescope::scene {
namespace {

constexpr int panels_per_sheet = 10;
// Apart from those of a storyboard that follows.
constexpr int first_panel_before_another = 500;

class SheetStoryboard : public Storyboard {
 public:
  SheetStoryboard(std::vector<SheetBeat> beats, std::function<std::vector<Worksheet>()> make,
                  std::unique_ptr<Storyboard> after)
      : beats_(std::move(beats)),
        make_(std::move(make)),
        after_(std::move(after)),
        first_panel_(after_ ? first_panel_before_another : 0) {}

  std::vector<Beat> beats() const override {
    std::vector<Beat> all;
    all.reserve(beats_.size());
    for (const SheetBeat& each : beats_) all.push_back(each.beat);
    for (Beat& later : after_ ? after_->beats() : std::vector<Beat>()) all.push_back(std::move(later));
    return all;
  }

  void draw(Canvas& canvas, Moment moment) const override {
    if (moment.beat >= beats_.size()) return after_->draw(canvas, {moment.beat - beats_.size(), moment.time});
    const SheetBeat& beat = beats_[moment.beat];
    draw_worksheet(canvas, sheets()[beat.sheet], first_panel_ + panels_per_sheet * static_cast<int>(beat.sheet),
                   beat.phase, moment.through(moment.beat),
                   [&](const Index& cell) -> const Working& { return working_of(beat.sheet, cell); });
  }

  std::optional<Identity> identity_of(Key key) const override {
    if (key.panel < first_panel_) return after_ ? after_->identity_of(key) : std::nullopt;
    const Tensor* tensor = part_of(key) != nullptr ? &part_of(key)->operand.tensor : nullptr;
    if (tensor == nullptr || key.cell < 0 || key.cell >= tensor->numel()) return std::nullopt;
    const SheetPart& part = *part_of(key);
    if (part.margin.empty()) return Identity{tensor->storage().id(), tensor->layout().address_of_element(key.cell)};
    const Tensor& given = sheets()[(key.panel - first_panel_) / panels_per_sheet].step->inputs[*part.input].tensor;
    const auto cell = part.inside_margin(tensor->layout().index_of(key.cell), given);
    return cell ? std::optional(Identity{given.storage().id(), given.layout().address_of(*cell)}) : std::nullopt;
  }

  std::string explain(Key key) const override {
    if (key.panel < first_panel_) return after_->explain(key);
    const size_t number = static_cast<size_t>(key.panel - first_panel_) / panels_per_sheet;
    const Worksheet& sheet = sheets()[number];
    const SheetPart& part = *part_of(key);
    const Index cell = part.operand.tensor.layout().index_of(key.cell);
    const Operand& operand = part.input ? sheet.step->inputs[*part.input] : part.operand;
    const Index own =
        part.is_stretched ? unstretched(sheet, *part.input, cell) : *part.inside_margin(cell, operand.tensor);
    const int64_t address = operand.tensor.layout().address_of(own);
    const std::optional<Scalar> value = operand.tensor.known_at_address(address);
    std::string lines = cell_text(operand, own);
    lines = value ? text::say("{} holds {}", lines, with_word(full_value(value), word_at(operand, address)))
                  : text::say("the value of {} is not known", lines);
    if (&part == &sheet.result_part()) return working_of(number, cell).written(4) + "\n" + lines;
    const auto targets = part.input ? sheet.flow->targets(*part.input, own) : std::nullopt;
    if (!targets) return lines;
    std::vector<std::string> reached;
    for (const flow::Region& region : *targets) reached.push_back(block_text(sheet.step->outputs[0], region.axes));
    return lines + "\n" +
           (reached.empty() ? text::say("it is not used") : text::say("it goes into {}", series_text(reached)));
  }

 private:
  static Index unstretched(const Worksheet& sheet, size_t input, const Index& cell) {
    Index own;
    for (const flow::AxisUse& use : sheet.flow->inputs()[input].axes)
      own.push_back(use.how == flow::AxisUse::How::Same ? cell[use.to] : 0);
    return own;
  }

  const std::vector<Worksheet>& sheets() const {
    if (sheets_.empty()) sheets_ = make_();
    return sheets_;
  }

  const SheetPart* part_of(Key key) const {
    const auto place = static_cast<size_t>(key.panel - first_panel_);
    if (place / panels_per_sheet >= sheets().size()) return nullptr;
    const std::vector<SheetPart>& parts = sheets()[place / panels_per_sheet].parts;
    return place % panels_per_sheet < parts.size() ? &parts[place % panels_per_sheet] : nullptr;
  }

  // Checking a sum reads all of its terms, which is too much for every frame.
  const Working& working_of(size_t sheet, const Index& cell) const {
    if (!latest_ || latest_cell_ != std::pair(sheet, cell)) latest_ = sheets()[sheet].work(cell);
    latest_cell_ = {sheet, cell};
    return *latest_;
  }

  std::vector<SheetBeat> beats_;
  std::function<std::vector<Worksheet>()> make_;
  std::unique_ptr<Storyboard> after_;
  int first_panel_;
  mutable std::vector<Worksheet> sheets_;
  mutable std::optional<Working> latest_;
  mutable std::pair<size_t, Index> latest_cell_;
};

}  // namespace

std::unique_ptr<Storyboard> sheet_storyboard(std::vector<SheetBeat> beats, std::function<std::vector<Worksheet>()> make,
                                             std::unique_ptr<Storyboard> after) {
  return std::make_unique<SheetStoryboard>(std::move(beats), std::move(make), std::move(after));
}

}  // namespace stridescope::scene
