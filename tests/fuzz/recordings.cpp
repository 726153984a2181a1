#include "fuzz/recordings.hpp"

#include <nlohmann/json.hpp>

#include <array>

#include "engine/advised_run.hpp"
#include "fuzz/exercises.hpp"
#include "player/playback/timeline.hpp"
#include "player/readouts/report.hpp"
#include "player/readouts/value_tables.hpp"
#include "recording/files.hpp"
#include "scene/scene.hpp"
#include "tensor/support/integers.hpp"

namespace stridescope::fuzz {
namespace {

void gather_parts(nlohmann::json& node, std::vector<nlohmann::json*>& parts) {
  if (!node.is_string()) parts.push_back(&node);
  if (!node.is_structured()) return;
  for (nlohmann::json& child : node) gather_parts(child, parts);
}

void draw_every_beat(const Step& step) {
  const size_t beats = scene::beats_of(step).size();
  require(beats > 0, "a step has a beat");
  scene::Scene picture(step);
  for (size_t beat = 0; beat <= beats; beat += beat > 1 && beat + 3 < beats ? beats - beat - 2 : 1) {
    const float at = (static_cast<float>(beat) + 0.6F) / static_cast<float>(beats);
    const scene::DisplayList frame =
        picture.draw(std::min(at, 1.F), {.viewport = {640, 420}, .compares = beat == beats});
    for (size_t cell = 0; cell < frame.cells.size(); cell += 1 + frame.cells.size() / 6)
      picture.explain(frame.cells[cell].key);
  }
}

}  // namespace

std::vector<std::string> recording_seeds() {
  std::vector<std::string> programs = recording::sample_programs();
  const std::string rows = "rows = [torch.ones(2, 2), torch.ones(3, 2)]\n";
  for (const std::string& code : std::vector<std::string>{
           rows + "p = pack_sequence(rows, False)", rows + "y = pad_packed_sequence(pack_sequence(rows, False))",
           rows + "y = pad_sequence(rows, padding_side='left')",
           rows + "y = unpad_sequence(pad_sequence(rows), torch.tensor([2, 3]))",
           rows + "y = torch.nn.GRU(2, 2, bidirectional=True)(pack_sequence(rows, False))",
           rows + "y = torch.nn.RNN(2, 2, 2)(rows[0])",
           rows + "y = torch.nested.nested_tensor(rows, layout=torch.jagged)", rows + "y = torch.cat(rows)",
           rows + "y = rows[1][[2, 0]]", rows + "y = rows[1].t().view(6)", rows + "y = rows[1].split(2)",
           rows + "y = rows[1] + torch.ones(2)", rows + "rows[1][[0, 2]] = 5", rows + "y = rows[1].t()",
           "p = pack_padded_sequence(torch.ones(40, 30), list(range(40, 10, -1)))",
           "import tensorflow as tf\ny = tf.nest.map_structure(str, {'b': list(range(31)), 'a': ()})"}) {
    programs.push_back("import torch\nfrom torch.nn.utils.rnn import *\n" + code);
  }
  std::vector<std::string> seeds;
  for (const std::string& source : programs) {
    recording::Recording run = {source, engine::run_with_advice(source, {})};
    std::vector<Step>& steps = run.trace.steps;
    if (steps.empty()) continue;
    const auto diagnosed = std::ranges::find_if(steps, [](const Step& step) { return step.diagnosis != nullptr; });
    steps = {diagnosed != steps.end() ? *diagnosed : steps.back()};
    const archive::Source description =
        archive::read_zip(archive::memory_source(recording::file_of(run)), {}).members.at(1).contents;
    seeds.push_back(archive::read_bytes(description, 0, description.size));
  }
  return seeds;
}

std::string with_part_changed(const std::string& json, std::mt19937& random) {
  nlohmann::json root = nlohmann::json::parse(json);
  std::vector<nlohmann::json*> parts;
  gather_parts(root, parts);
  nlohmann::json& part = *parts[random() % parts.size()];
  if (part.is_boolean()) {
    part = !part.get<bool>();
  } else if (part.is_number_integer()) {
    const auto old = part.get<int64_t>();
    const std::array<int64_t, 8> numbers = {
        0, -1, 1, saturating_add(old, 1), saturating_add(old, -1), 40, int64_t{1} << 33, INT64_MAX};
    part = numbers[random() % numbers.size()];
  } else if (part.is_structured() && !part.empty()) {
    const auto item = std::next(part.begin(), static_cast<ptrdiff_t>(random() % part.size()));
    const size_t kind = random() % 3;
    if (kind == 0) {
      part.clear();
    } else if (kind == 1 && part.is_array()) {
      part.push_back(nlohmann::json(*item));
    } else {
      part.erase(item);
    }
  }
  return root.dump();
}

void exercise_recording(std::string_view input) {
  std::string bytes(8192, '\0');
  for (size_t place = 0; place < bytes.size(); place += 8) bytes[place] = static_cast<char>(place / 8 % 7);
  const std::optional<recording::Recording> played = recording::read_unless_refused(recording::file_with(input, bytes));
  if (!played) return;
  player::run_json(played->trace);
  const player::Timeline timeline(played->trace.steps);
  for (const Step& step : played->trace.steps) {
    draw_every_beat(step);
    player::value_tables(step);
  }
}

}  // namespace stridescope::fuzz
