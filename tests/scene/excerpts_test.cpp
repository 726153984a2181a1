#include <set>

#include "scene/blemishes.hpp"
#include "scene/frames.hpp"

namespace stridescope::scene {
namespace {

const std::string attention_heads =
    "B, T, C, H = 8, 1024, 768, 12\n"
    "q, k, v = torch.empty(B, T, 3 * C, device='meta').split(C, 2)\n"
    "q = q.view(B, T, H, C // H)\n";

Step with_axes(Step step, const std::vector<std::string>& input, const std::vector<std::string>& output) {
  step.inputs[0].axes = input;
  step.outputs[0].axes = output;
  return step;
}

Step split_into_heads() { return with_axes(last_step(attention_heads), {"B", "T", "C"}, {"B", "T", "H", "D"}); }

Step heads_first() {
  return with_axes(last_step(attention_heads + "q = q.transpose(1, 2)"), {"B", "T", "H", "D"}, {"B", "H", "T", "D"});
}

bool has_words(const DisplayList& frame, const std::string& words) {
  return std::ranges::count(labels_of(frame), words, &Label::text) > 0;
}

Choices after_click(const DisplayList& frame, const std::string& label) {
  const auto button = std::ranges::find(frame.buttons, label, &Button::label);
  REQUIRE(button != frame.buttons.end());
  return button->choices;
}

// Of the frontmost plate under the middle of a cell.
Color fill_of(const DisplayList& frame, Key key) {
  const Cell* cell = find_cell(frame, key);
  REQUIRE(cell != nullptr);
  Color fill;
  for (const Shape& shape : frame.shapes) {
    const auto* plate = std::get_if<Plate>(&shape);
    if (plate != nullptr && plate->box.contains(cell->box.center())) fill = plate->fill;
  }
  return fill;
}

}  // namespace

// PyTorch gives q the strides (2359296, 2304, 64, 1).
TEST_CASE("a real-sized transpose draws the two axes that it swaps, over true addresses") {
  const Step step = heads_first();
  const DisplayList frame = frame_of(step, 1);
  CHECK(blemish_of(frame, laptop_stage) == "");
  CHECK(frame.cells.size() < 80);
  for (const char* words : {"H 12", "T 1024", "One card is all 64 of D.", "B =", "Colour: H", "704", "2304", "+2304"})
    CHECK_MESSAGE(has_words(frame, words), words);
  for (const Cell& cell : frame.cells) {
    if (cell.key.panel != 1) continue;
    const Index index = step.outputs[0].tensor.layout().index_of(cell.key.cell);
    CHECK(cell.text == "h" + std::to_string(index[1]) + "\nt" + std::to_string(index[2]));
    REQUIRE(find_cell(frame, *cell.from) != nullptr);
    CHECK(find_cell(frame, *cell.from)->text == cell.text);
  }
  CHECK(find_cell(frame, {2, 2304 + 64})->text == "h1\nt1");
  CHECK(beats_of(step)[0].caption.starts_with("transpose swaps T and H"));
  CHECK(beats_of(step)[0].detail == "In einops, that is 'B T H D -> B H T D'.");
}

TEST_CASE("a picture says what its slice and its strides are") {
  const DisplayList frame = frame_of(heads_first(), 1);
  for (const char* words : {"Showing the slice", "of 0–7", "H → stride +64", "T → stride +2304"})
    CHECK_MESSAGE(has_words(frame, words), words);
  const DisplayList terse = draw_step(heads_first(), 1, {.viewport = {700, 400}});
  for (const char* words : {"Slice", "T ↓ +2304  H → +64", "+64 is a stride: the step in storage"})
    CHECK_MESSAGE(has_words(terse, words), words);
}

TEST_CASE("a phone keeps the key to the colours and both shapes, whatever the rank and the names") {
  for (const std::string call : {"y = x.permute(0, 2, 1, 4, 3)", "x.permute(0, 2, 1, 4, 3).shape",
                                 "frames_by_channel = x.transpose(1, 2).transpose(3, 4).contiguous()"}) {
    const Step step = last_step("x = torch.randn(20, 3, 4, 16, 16)\n" + call);
    for (const Size stage : {Size{390, 258}, Size{360, 300}}) {
      INFO(call, " at width ", stage.width);
      const DisplayList frame = draw_step(step, 1, {.viewport = stage});
      CHECK(blemish_of(frame, stage) == "");
      CHECK(std::ranges::count(frame.buttons, "Change the colours", &Button::label) == 1);
      CHECK(std::ranges::count_if(labels_of(frame), [](const Label& label) {
              return label.text == "(20, 3, 4, 16, 16)" || label.text == "(20, 4, 3, 16, 16)";
            }) == 2);
    }
  }
}

TEST_CASE("a split into heads shows which features each head gets") {
  const Step step = split_into_heads();
  const DisplayList frame = frame_of(step, 1);
  CHECK(find_cell(frame, {0, 128})->text == "h2\nd0");
  CHECK(find_cell(frame, {0, 191})->text == "h2\nd63");
  CHECK(beats_of(step)[0].detail == "In einops, that is 'B T (H D) -> B T H D'.");
  CHECK(beats_of(step)[1].caption.starts_with("Head 2 is features 128 to 191"));
}

TEST_CASE("the chooser changes the slice, and a gap opens to the cell that it hides") {
  const Step step = heads_first();
  View view = {.viewport = laptop_stage};
  view.choices = after_click(draw_step(step, 1, view), "Show B = 7");
  view.choices.positions["H"] = 6;
  view.choices = after_click(draw_step(step, 1, view), "Show H = 7");
  const DisplayList frame = draw_step(step, 1, view);
  const Cell* cell = find_cell(frame, {1, int64_t{7 * 12 + 7} * 1024 * 64});
  REQUIRE(cell != nullptr);
  CHECK(cell->text == "h7\nt0");
  CHECK(has_words(frame, std::to_string(7 * 2359296)));
}

TEST_CASE("a focused cell is never left out") {
  const Key key = {1, ((3 * 12 + 5) * 1024 + 700) * 64 + 9};
  const DisplayList frame = frame_of(heads_first(), 1, key);
  REQUIRE(find_cell(frame, key) != nullptr);
  CHECK(find_cell(frame, key)->lit);
}

TEST_CASE("colour follows the heads through later steps, or the axis that is asked for") {
  const Step split = split_into_heads();
  CHECK(color_axis_after(std::array{split, heads_first()}) == "H");
  const Key head_two = {1, int64_t{2} * 1024 * 64};
  View view = {.viewport = laptop_stage, .earlier_color_axis = "H"};
  const DisplayList frame = draw_step(heads_first(), 1, view);
  CHECK(fill_of(frame, head_two) == fill_of(frame_of(split, 1), {1, 128}));
  CHECK(fill_of(frame, head_two) != fill_of(frame, {1, 0}));

  view.choices = after_click(frame, "Colour by T");
  const DisplayList by_time = draw_step(heads_first(), 1, view);
  CHECK(fill_of(by_time, head_two) == fill_of(by_time, {1, 0}));
  CHECK(fill_of(by_time, {1, 64}) != fill_of(by_time, {1, 0}));
}

TEST_CASE("clicks on the key pass every axis, the address and the value") {
  const Step step = last_step("y = torch.arange(6000).view(10, 20, 30).transpose(0, 1)");
  View view = {.viewport = laptop_stage};
  std::set<std::string> titles;
  for (int click = 0; click < 7; ++click) {
    const DisplayList frame = draw_step(step, 1, view);
    for (const Label& label : labels_of(frame)) {
      if (label.text.starts_with("Colour: ")) titles.insert(label.text);
    }
    view.choices = after_click(frame, "Change the colours");
  }
  CHECK(titles.size() == 5);
}

TEST_CASE("every cell of an excerpt comes from a cell with its text") {
  for (const char* op : {"x.permute(0, 2, 3, 1)", "x.view(6, 40, -1)", "x[:, 7]", "x[1:, ::3, 5:9]", "x.flip(3)",
                         "x.transpose(2, 3).contiguous()", "torch.cat([x, x + 100000], 3)", "x[..., [29, 4, 11]]",
                         "x.transpose(1, 3).reshape(6, -1)", "x.unfold(3, 5, 2)", "x[:, :, :, :1].expand_as(x)"}) {
    INFO(op);
    const Step step = last_step(std::string("x = torch.arange(72000).view(6, 20, 20, 30)\ny = ") + op);
    for (const Size viewport : {laptop_stage, Size{390, 256}}) {
      const DisplayList frame = draw_step(step, 1, {.viewport = viewport});
      CHECK(blemish_of(frame, viewport) == "");
      int followed = 0;
      for (const Cell& cell : frame.cells) {
        const Cell* source = cell.from ? find_cell(frame, *cell.from) : nullptr;
        if (source == nullptr) continue;
        CHECK(source->text == cell.text);
        ++followed;
      }
      CHECK(followed > 0);
    }
  }
}

TEST_CASE("a write into a large tensor keeps the written cell in sight") {
  const Step step = last_step("x = torch.zeros(300, 400, dtype=torch.int32)\nx[123, 234] = 7");
  const DisplayList frame = frame_of(step, 1);
  for (const int panel : {0, 1}) {
    REQUIRE(find_cell(frame, {panel, 123 * 400 + 234}) != nullptr);
    CHECK(find_cell(frame, {panel, 123 * 400 + 234})->text == "7");
  }
}

}  // namespace stridescope::scene
