#include <doctest/doctest.h>

#include <filesystem>

#include "archive/zip.hpp"
#include "engine/advised_run.hpp"
#include "export/job.hpp"
#include "player/documents/files.hpp"
#include "player/readouts/report.hpp"
#include "player/teaching/lessons.hpp"
#include "recording/files.hpp"
#include "support/tensor_checks.hpp"
#include "text/speaking.hpp"
#include "trace/token_story.hpp"

namespace stridescope::recording {
namespace {

std::string svg_at(const Trace& trace, size_t step, float at) {
  exporting::Job job(trace,
                     {.format = exporting::Format::Svg, .framing = {.size = {900, 600}}, .step = step, .at = at});
  while (!job.is_done()) job.advance();
  return job.file();
}

// Writing it again tells a field that is read wrongly, and the pictures one that is not stored at all.
void check_round_trip(const std::string& source, size_t most_pictures) {
  const Recording live = {source, engine::run_with_advice(source, {})};
  const std::string file = file_of(live);
  const Recording played = read_recording(archive::memory_source(file));
  CHECK(played.source == source);
  CHECK(player::run_json(played.trace) == player::run_json(live.trace));
  CHECK((file_of(played) == file));
  const size_t count = live.trace.steps.size();
  for (size_t step = count - std::min(count, most_pictures); step < count; ++step) {
    CAPTURE(step);
    for (const float at : {0.4F, 1.0F}) CHECK((svg_at(played.trace, step, at) == svg_at(live.trace, step, at)));
  }
}

std::string refusal_of(const std::string& file) {
  return error_from([&] { read_recording(archive::memory_source(file)); }).message;
}

}  // namespace

TEST_CASE("every picture of every lesson is the same from its recording") {
  for (const player::Lesson& lesson : player::lessons()) {
    CAPTURE(lesson.id);
    check_round_trip(lesson.source, SIZE_MAX);
  }
}

TEST_CASE("errors, warnings, unknown values, devices and files are the same from a recording") {
  for (const std::string& source : sample_programs()) {
    CAPTURE(source);
    check_round_trip(source, 3);
  }
}

TEST_CASE("the notes, stops and fixes of a recording follow its reader's language") {
  for (const std::string source :
       {"x = torch.ones(2, 3)\nx = x.flatten()\nx + torch.ones(5)", "torch.ones(2)\n(-1) ** 0.5"}) {
    const std::string file = file_of({source, engine::run_with_advice(source, {})});
    const std::string in_english = player::run_json(read_recording(archive::memory_source(file)).trace);
    const text::Speaking russian(text::Language::Russian);
    const std::string in_russian = player::run_json(read_recording(archive::memory_source(file)).trace);
    CHECK(in_russian != in_english);
    CHECK(in_russian == player::run_json(engine::run_with_advice(source, {})));
  }
}

TEST_CASE("no run of a conformance program is refused as impossible") {
  for (const char* topic : {"views", "packing", "rnn", "nest", "saving", "devices"}) {
    for (const auto& file : std::filesystem::directory_iterator(std::filesystem::path("tests/conformance") / topic)) {
      if (file.path().extension() != ".py") continue;
      CAPTURE(file.path().string());
      const std::string source = player::read_file(file.path().string());
      CHECK_NOTHROW(read_recording(archive::memory_source(file_of({source, engine::run_with_advice(source, {})}))));
    }
  }
}

TEST_CASE("of a large checkpoint, a recording holds the tensors that steps work on") {
  const Trace saved = bindings::run_program("torch.save([torch.full([2**22], n) for n in (1.0, 2.0)], 'w.pt')");
  const std::string source = "a, b = torch.load('w.pt')\nc = b[:2]";
  const auto find_file = [&](const std::string& /*path*/) { return archive::memory_source(*saved.files.at(0).bytes); };
  const std::string file = file_of({source, bindings::run_program(source, {.find_file = find_file})});
  CHECK(file.size() < size_t{17} << 20U);
  const Trace played = read_recording(archive::memory_source(file)).trace;
  CHECK_FALSE(played.steps.at(0).outputs.at(0).tensor.is_known());
  CHECK(summary(played.steps.at(1).outputs.at(0).tensor) == "float32 [2] [1] +0: 2 2");
}

TEST_CASE("a recording of version 1 plays") {
  const Recording played = read_recording(archive::file_source("tests/recording/stored/version-1.strides"));
  REQUIRE(played.trace.steps.size() == 4);
  CHECK(summary(played.trace.steps[3].outputs[0].tensor) == "int64 [3, 2] [2, 1] +0: 0 3 1 4 2 5");
  CHECK(played.trace.printed == "(1, 3)\n");
}

TEST_CASE("a recording that is cut or changed anywhere is refused, or plays the same") {
  const std::string source = "import torch\nx = torch.arange(6).view(2, 3).t().contiguous()\nprint(x)";
  const Recording live = {source, engine::run_with_advice(source, {})};
  const std::string file = file_of(live);
  for (size_t place = 0; place < file.size(); place += 3) {
    CAPTURE(place);
    CHECK_FALSE(refusal_of(file.substr(0, place)).empty());
    std::string changed = file;
    changed[place] ^= 0x10;
    std::optional<Recording> played;
    CHECK_NOTHROW(played = read_unless_refused(changed));
    if (played) CHECK((file_of(*played) == file));
  }
}

TEST_CASE("a story that does not fit its tensors is refused") {
  const std::string source = "ids = torch.tensor([[1, 2, 3], [4, 0, 0]])\nflat = ids[ids != 0]";
  const std::vector<void (*)(TokenStory&)> damages = {
      [](TokenStory& story) { story.lengths.pop_back(); },
      [](TokenStory& story) { story.words = {"one"}; },
      [](TokenStory& story) { story.grid.tensor.reset(); },
      [](TokenStory& story) { story.source->rows.width = 4; },
      [](TokenStory& story) { story.source->rows.runs[1].place = 6; },
      [](TokenStory& story) { story.source->tensor->row_axis = 2; },
      [](TokenStory& story) { story.kind = TokenStory::Kind::HeadMasks; },
  };
  for (const auto damage : damages) {
    Recording live = {source, engine::run_with_advice(source, {})};
    Step& step = live.trace.steps.back();
    REQUIRE(step.tokens);
    TokenStory story = *step.tokens;
    damage(story);
    step.tokens = std::make_shared<const TokenStory>(story);
    CHECK(refusal_of(file_of(live)) == "the recording is damaged: a batch of tokens does not fit its tensors");
  }
}

TEST_CASE("another version, another zip and impossible contents are each refused by their cause") {
  CHECK(refusal_of(file_with("{}", "", "2")) == "it was recorded by a newer Stridescope; this one reads version 1");
  CHECK(refusal_of(player::read_file("tests/archive/files/py_tensor.pt")).starts_with("this is no recording"));
  CHECK(refusal_of("import torch").starts_with("this is no recording"));
  const auto with_shape = [](std::string_view shape) {
    return file_with(fmt::format(R"({{"storages": [{{"size": 8, "first_byte": 0}}], "operands": [
        {{"tensor": {{"storage": 0, "dtype": "int32", "shape": {}, "strides": [1]}}}}]}})",
                                 shape),
                     "12345678");
  };
  CHECK(read_unless_refused(with_shape("[2]")));
  CHECK(refusal_of(with_shape("[3]")) == "the recording is damaged: a tensor reaches outside its storage");
  CHECK(refusal_of(with_shape("[-1]")) == "the recording is damaged: a layout has impossible sizes");
}

}  // namespace stridescope::recording
