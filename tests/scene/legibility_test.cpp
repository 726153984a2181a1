#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "engine/advised_run.hpp"
#include "scene/blemishes.hpp"
#include "scene/frames.hpp"

namespace stridescope::scene {
namespace {

// The stages of a phone of 390 × 720 that shows the ways in, and of a wide and a narrow projector. A presentation is
// 480 units high, so 12 units are 1/40 of it.
constexpr Size phone_stage = {390, 258};
const std::vector<View> small_stages = {{.viewport = phone_stage}, {.viewport = {486, 334}}, {.viewport = {640, 250}}};

// The first thing that cannot be read, or nothing.
std::string illegible_part(const DisplayList& frame, const View& view) {
  const std::vector<Label> labels = labels_of(frame);
  // The few scenes with three tensors shrink a little in the smallest embed.
  const float least_text = view.viewport.height < 150 ? 10.5F : 12;
  for (const Label& label : labels) {
    if (label.font.size < least_text - 0.01F)
      return "'" + label.text + "' has the size " + std::to_string(label.font.size);
  }
  for (const Cell& cell : frame.cells) {
    const auto is_inside = [&](const Label& label) { return cell.box.contains(label.box.center()); };
    if (!cell.text.empty() && std::ranges::none_of(labels, is_inside)) return "cell " + cell.text + " is blank";
  }
  return blemish_of(frame, view.viewport);
}

enum class Beats : uint8_t { Last, Three, All };

void check_legible(const Step& step, const View& view, Beats checked = Beats::Three) {
  const size_t beats = beats_of(step).size();
  Scene scene(step);
  for (size_t beat = 0; beat < beats; ++beat) {
    const bool is_one_of_three = checked == Beats::Three && (beat == 0 || beat == beats / 2);
    if (checked != Beats::All && !is_one_of_three && beat != beats - 1) continue;
    const float at = (static_cast<float>(beat) + 0.95F) / static_cast<float>(beats);
    INFO(step.op, " in line ", step.span.line, ", beat ", beat, ", width ", view.viewport.width);
    CHECK(illegible_part(scene.draw(at, view), view) == "");
  }
}

std::vector<std::filesystem::path> programs_under(const char* folder) {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const bool is_program = entry.path().parent_path() != "tests/conformance" && entry.path().extension() == ".py";
    if (is_program) paths.push_back(entry.path());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

// Steps that agree in this have the same figures and words in them. Their numbers may differ.
std::string likeness_of(const Step& step) {
  std::string likeness = std::to_string(step.action.index()) + step.flow + (step.diagnosis ? "!" : "");
  for (const auto* operands : {&step.inputs, &step.outputs}) {
    for (const Operand& operand : *operands) {
      likeness += operand.tensor.is_known() ? "(" : "[";
      for (const int64_t size : operand.tensor.sizes())
        likeness += size < 8 ? std::to_string(size) : std::string(std::to_string(size).size(), '9') + ",";
      for (const std::string& axis : operand.axes) likeness += std::to_string(axis.size() / 4);
    }
  }
  return likeness;
}

// Tells `check` whether a step is like no earlier one.
void for_every_step(const char* folder, const std::function<void(const Step&, bool)>& check) {
  constexpr int64_t quick_fuel = 3'000'000;
  std::set<std::string> seen;
  for (const std::filesystem::path& path : programs_under(folder)) {
    INFO(path.string());
    std::stringstream source;
    source << std::ifstream(path).rdbuf();
    const Trace trace = engine::run_with_advice(source.str(), {.fuel = quick_fuel});
    for (const Step& step : trace.steps) check(step, seen.insert(likeness_of(step)).second);
  }
  CHECK(seen.size() > 30);
}

}  // namespace

TEST_CASE("every lesson can be read on a phone and from the back of a room") {
  for_every_step("assets/lessons", [](const Step& step, bool is_new) {
    for (const View& view : small_stages) check_legible(step, view, is_new ? Beats::All : Beats::Last);
  });
}

TEST_CASE("every lesson can be read in an embed of 320 × 240") {
  for_every_step("assets/lessons", [](const Step& step, bool is_new) {
    check_legible(step, {.viewport = {320, 148}}, is_new ? Beats::Three : Beats::Last);
  });
}

TEST_CASE("every conformance program can be read on a small stage") {
  size_t turn = 0;
  for_every_step("tests/conformance", [&](const Step& step, bool is_new) {
    check_legible(step, small_stages[turn++ % small_stages.size()], is_new ? Beats::Three : Beats::Last);
  });
}

TEST_CASE("long names of axes can be read on a small stage") {
  const Trace trace = engine::run_with_advice(
      "import torch\n"
      "for batch_size, sequence_length, num_attention_heads, attention_head_size in [(2, 3, 2, 2), (8, 512, 12, 64)]:\n"
      "    x = torch.zeros(batch_size, sequence_length, num_attention_heads, attention_head_size,\n"
      "                    device='meta' if batch_size > 2 else None)\n"
      "    y = x.transpose(1, 2).flatten(0, 1)\n"
      "    z = (y @ y.mT).softmax(-1).sum(0)\n"
      "x.transpose(1, 2).contiguous() + torch.ones(attention_head_size, batch_size, device='meta')\n",
      {});
  for (const Step& step : trace.steps) {
    for (const View& view : small_stages) check_legible(step, view);
  }
}

TEST_CASE("a phone shows all of a small batch, and an excerpt keeps the time step of its beat") {
  const Step small = last_step(
      "words = ['pad'] + ['dogs'] * 20  #@words a\n"
      "a = torch.arange(1, 21).view(4, 5)\n"
      "p = pack_padded_sequence(a, [1, 5, 4, 3], True, False)");
  const auto is_data = [](const Cell& cell) { return cell.key.panel == 3; };
  CHECK(std::ranges::count_if(draw_step(small, 1, {.viewport = phone_stage}).cells, is_data) == 1 + 5 + 4 + 3);

  const Step large = last_step("p = pack_padded_sequence(torch.zeros(9, 12), [12] * 4 + [3] * 5, True)");
  const std::vector<Beat> beats = beats_of(large);
  int time = 0;
  for (size_t beat = 0; beat < beats.size(); ++beat) {
    if (beats[beat].label != "t = " + std::to_string(time)) continue;
    const float at = (static_cast<float>(beat) + 0.95F) / static_cast<float>(beats.size());
    CHECK(find_cell(draw_step(large, at, {.viewport = phone_stage}), {0, time++}) != nullptr);
  }
  CHECK(time == 12);
}

TEST_CASE("a real-sized transpose can be read on a phone on its side and in a tiny embed") {
  const Step step = last_step("q = torch.empty(8, 1024, 12, 64, device='meta')\ny = q.transpose(1, 2)");
  check_legible(step, {.viewport = {504, 210}});
  for (const Label& label : labels_of(draw_step(step, 1, {.viewport = {320, 148}}))) CHECK(label.font.size >= 12);
}

}  // namespace stridescope::scene
