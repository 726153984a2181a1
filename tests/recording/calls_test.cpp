// The recordings in tests/recorder/programs were made by real PyTorch; tests/recorder/record.py renews them.
#include <doctest/doctest.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <random>

#include "engine/advised_run.hpp"
#include "engine/calls/import.hpp"
#include "engine/serve.hpp"
#include "player/documents/files.hpp"
#include "recording/calls_file.hpp"
#include "recording/files.hpp"
#include "scene/scene.hpp"
#include "support/tensor_checks.hpp"
#include "trace/file_map.hpp"

namespace stridescope::recording {
namespace {

archive::Source real_recording(std::string_view name) {
  return archive::file_source(fmt::format("tests/recorder/programs/{}.strides", name));
}

archive::Source file_of_calls(const nlohmann::json& calls, const archive::Source& bytes) {
  return archive::memory_source(written_by([&](archive::Sink& sink) {
    archive::ZipWriter zip(sink);
    zip.add("stridescope-recording", "1");
    zip.add("calls.json", calls.dump());
    zip.add("bytes", "", bytes);
    zip.finish();
  }));
}

// The two sources number storages differently, so each is named by the order in which it first appears.
std::vector<std::string> outline_of_steps(const Trace& trace) {
  std::vector<std::string> lines;
  std::map<int64_t, size_t> storages;
  for (const Step& step : trace.steps) {
    std::string line = fmt::format("{} {} {} at {}-{} in {}", step.op, action_names[step.action.index()], step.flow,
                                   step.span.begin, step.span.end, step.scopes().size());
    for (const auto* operands : {&step.inputs, &step.outputs}) {
      for (const Operand& operand : *operands) {
        const Tensor& tensor = operand.tensor;
        line += fmt::format(" {} {} {} #{}", tensor.sizes(), tensor.strides(), operand.axes,
                            storages.try_emplace(tensor.storage().id(), storages.size()).first->second);
      }
    }
    lines.push_back(std::move(line));
  }
  return lines;
}

std::vector<int> warned_lines(const Trace& trace) {
  std::vector<int> lines;
  for (const Note& note : trace.notes) {
    if (note.level == NoteLevel::Warning) lines.push_back(note.line);
  }
  return lines;
}

void draw_each_step(const Trace& trace) {
  for (const Step& step : trace.steps) scene::Scene(step).draw(0.7F, {.viewport = {640, 420}});
}

void gather_numbers(nlohmann::json& node, std::vector<nlohmann::json*>& numbers) {
  if (node.is_number()) numbers.push_back(&node);
  if (!node.is_structured()) return;
  for (nlohmann::json& child : node) gather_numbers(child, numbers);
}

}  // namespace

TEST_CASE("real PyTorch and the interpreter take the same steps, with the same warnings") {
  for (const char* name : {"views", "tagger", "wholes"}) {
    CAPTURE(name);
    const Recording real = engine::import_calls(real_recording(name));
    REQUIRE(real.source == player::read_file(fmt::format("tests/recorder/programs/{}.py", name)));
    const Trace ours = engine::run_with_advice(real.source, {});
    const std::vector<std::string> recorded = outline_of_steps(real.trace), interpreted = outline_of_steps(ours);
    REQUIRE(recorded.size() == interpreted.size());
    for (size_t index = 0; index < recorded.size(); ++index) CHECK(recorded[index] == interpreted[index]);
    CHECK(warned_lines(real.trace) == warned_lines(ours));
    CHECK(real.trace.printed == ours.printed);
    CHECK_NOTHROW(draw_each_step(read_recording(archive::memory_source(file_of(real))).trace));
  }
}

TEST_CASE("a recorded error is the last step, and has its cause") {
  const Trace trace = engine::import_calls(real_recording("views")).trace;
  const auto& failure = std::get<Failing>(trace.steps.back().action);
  CHECK_FALSE(failure.caught);
  CHECK(std::get<StrideGap>(failure.cause) == StrideGap{.dim = 0, .found = 1, .needed = 12, .requested = {12}});
  CHECK(trace.stop->fixes.empty());
  CHECK_FALSE(warned_lines(trace).empty());
}

TEST_CASE("files, nests, scopes and a failed pass mean the same from both sources") {
  const Recording real = engine::import_calls(real_recording("wholes"));
  const Trace ours = engine::run_with_advice(real.source, {});
  const auto meanings = [](const Trace& trace) {
    std::vector<std::string> lines;
    for (const Step& step : trace.steps) {
      for (const Scope& scope : step.scopes()) lines.push_back(scope.type + " at " + scope.path);
      if (const auto* nest = std::get_if<NestCall>(&step.action))
        lines.push_back(fmt::format("{} {} {}", nest->tree.name, nest->tree.root.leaf_count, nest->result_name));
      if (const auto* access = std::get_if<FileAccess>(&step.action)) {
        for (const MappedTensor& tensor : access->map->tensors) {
          lines.push_back(fmt::format("{} {} {} {} {} {}", access->value_name, tensor.path, tensor.label,
                                      tensor.storage, tensor.layout.strides, tensor.end - tensor.begin));
        }
      }
    }
    return lines;
  };
  CHECK(meanings(real.trace) == meanings(ours));
  CHECK(std::get<UnmetNeed>(std::get<Failing>(real.trace.steps.back().action).cause).need ==
        UnmetNeed::Need::Unchanged);
  CHECK(real.trace.scope_shapes.at(0).returned.at(0).sizes == Sizes{2, 3, 4});
}

TEST_CASE("an op that the table lacks is opaque, with its true layouts") {
  const Trace trace = engine::import_calls(real_recording("foreign")).trace;
  const Step& qr = trace.steps.at(3);
  CHECK(qr.op == "qr");
  CHECK(qr.flow.empty());
  CHECK(qr.outputs.at(0).name == "q");
  CHECK(qr.outputs.at(0).tensor.strides() == Strides{1, 3});
  CHECK(qr.outputs.at(0).tensor.is_known());
  CHECK_FALSE(trace.steps.at(5).outputs.at(0).tensor.is_known());
  CHECK(trace.steps.back().outputs.at(0).tensor.device().kind == Device::Kind::Meta);
}

TEST_CASE("a file of calls can name nothing but ops, and its source is not run") {
  const Encoded encoded = read_calls(real_recording("foreign"));
  nlohmann::json calls = nlohmann::json::parse(encoded.json);
  calls["source"] = "print('ran')\n" + calls["source"].get<std::string>();
  calls["calls"][0].update(
      {{"owner", "builtins"}, {"name", "print"}, {"arguments", {{{"kind", "text"}, {"text", "ran"}}}}});
  const Trace trace = engine::import_calls(file_of_calls(calls, encoded.bytes)).trace;
  CHECK(trace.printed.empty());
  CHECK(std::holds_alternative<Creation>(trace.steps.at(0).action));
}

TEST_CASE("calls with changed numbers are refused, or can be drawn") {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  for (const char* name : {"views", "tagger", "wholes"}) {
    const Encoded encoded = read_calls(real_recording(name));
    const nlohmann::json original = nlohmann::json::parse(encoded.json);
    for (int round = 0; round < 25; ++round) {
      nlohmann::json calls = original;
      std::vector<nlohmann::json*> numbers;
      for (const char* table : {"storages", "operands", "calls", "returns"}) gather_numbers(calls[table], numbers);
      constexpr std::array<int64_t, 6> values = {0, 1, 2, 3, -1, int64_t{1} << 40U};
      nlohmann::json& changed = *numbers[random() % numbers.size()];
      changed = values[random() % values.size()];
      CAPTURE(round);
      const player::Reply reply =
          engine::serve({.kind = player::Job::Kind::Import, .files = {{"run", file_of_calls(calls, encoded.bytes)}}});
      CHECK(reply.source.has_value() == reply.refusals.empty());
      CHECK_NOTHROW(draw_each_step(reply.trace));
    }
  }
}

}  // namespace stridescope::recording
