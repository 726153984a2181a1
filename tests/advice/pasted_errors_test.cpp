#include <nlohmann/json.hpp>

#include "advice/cases.hpp"
#include "engine/pasted_error.hpp"
#include "scene/blemishes.hpp"
#include "trace/diagnosis.hpp"

namespace stridescope::advice {
namespace {

const std::string hidden_message = "RuntimeError: Expected hidden[0] size (2, 5, 16), got [2, 8, 16]";
const std::string count_message = "RuntimeError: shape '[-1, 784]' is invalid for input of size 6400";

// Large weights are not worth calculating here.
std::optional<engine::ErrorRun> pasted(const std::string& text) {
  return engine::run_pasted_error(text, {.calculates = false});
}

std::string raised_for(const std::string& text) {
  const auto run = pasted(text);
  return run && run->program ? run->trace.stop.value_or(Stop()).text() : "no program";
}

bool has_note_with(const Trace& trace, std::string_view words) {
  return std::ranges::any_of(trace.notes,
                             [&](const Note& note) { return note.message.english().find(words) != std::string::npos; });
}

}  // namespace

TEST_CASE("a message of real PyTorch becomes a program that raises it, and is drawn") {
  for (const auto& entry : nlohmann::json::parse(player::read_file("tests/advice/pasted/messages.json"))) {
    const auto message = entry.get<std::string>();
    INFO(message);
    const auto run = pasted(message);
    CHECK(run.value_or(engine::ErrorRun()).trace.stop.value_or(Stop()).text() == message);
    if (!run || !run->program) continue;
    const Step& last = run->trace.steps.back();
    CHECK(std::holds_alternative<Failing>(last.action));
    for (const scene::Size stage : {scene::Size{1020, 560}, {390, 380}})
      CHECK(scene::blemish_of(scene::draw_step(last, 1, {.viewport = stage}), stage) == "");
  }
}

TEST_CASE("messages about devices are raised again on the simulated GPU") {
  for (const std::string message :
       {"RuntimeError: Expected all tensors to be on the same device, but found at least two devices, cuda:0 and cpu!",
        "RuntimeError: Expected all tensors to be on the same device, but got mat1 is on cpu, different from other "
        "tensors on cuda:0 (when checking argument in method wrapper_CUDA_addmm)",
        "RuntimeError: Expected all tensors to be on the same device, but got index is on cpu, different from other "
        "tensors on cuda:0 (when checking argument in method wrapper_CUDA__index_select)",
        "RuntimeError: Input type (torch.cuda.FloatTensor) and weight type (torch.FloatTensor) should be the same",
        "RuntimeError: Input and hidden tensors are not at the same device, found input tensor at cuda:0 and hidden "
        "tensor at cpu",
        "RuntimeError: 'lengths' argument should be a 1D CPU int64 tensor, but got 1D cuda:0 Long tensor",
        "TypeError: can't convert cuda:0 device type tensor to numpy. Use Tensor.cpu() to copy the tensor to host "
        "memory first."}) {
    CHECK(raised_for(message) == message);
  }
}

TEST_CASE("a message is found however it was copied") {
  const std::string frames = "Traceback (most recent call last):\n  File \"a.py\", line 3, in <module>\n    y = f(x)\n";
  const std::vector<std::string> copies = {
      count_message.substr(count_message.find(' ') + 1),
      frames + count_message + "\n2024 is the next line of the log\n",
      "$ python train.py\r\nloss = 0.3\r\n" + frames + count_message + "\r\n",
      count_message + " 50 times",
      "____ test_net ____\n\n    def test_net():\n>       y = f(x)\nE       " + count_message +
          "\n\ntest_a.py:3: RuntimeError",
      "RuntimeError   Traceback (most recent call last)\n<ipython-input-2-5f> in <cell line: 1>()\n----> 1 y = "
      "f(x)\n\n5 frames\n" +
          count_message,
      "```\n" + frames + count_message + "\n```",
      "[rank1]: Traceback (most recent call last):\n[rank1]:   File \"a.py\", line 3\n[rank1]:     y = "
      "f(x)\n[rank1]: " +
          count_message,
      "\x1b[0;31m-----\x1b[0m\n\x1b[0;31mRuntimeError\x1b[0m   Traceback (most recent call last)\nCell In[3], line "
      "1\n----> 1 y = f(x)\n\n\x1b[0;31mRuntimeError\x1b[0m" +
          count_message.substr(count_message.find(':')),
      "[0;31mRuntimeError[0m" + count_message.substr(count_message.find(':')),
      "RuntimeError: shape '[-1, 7\n84]' is invalid for inp\nut of size 64\n00",
      "RuntimeError: shape \u2018[-1,\u00A0784]\u2019 is invalid\n    for input of size 6400",
      "RuntimeError: Caught RuntimeError in DataLoader worker process 0.\nOriginal " + frames + count_message};
  for (const std::string& copy : copies) CHECK_MESSAGE(raised_for(copy) == count_message, copy);
}

TEST_CASE("the program keeps the pasted text, takes sizes from its frames, and marks those that it made up") {
  const auto view = pasted(player::read_file("tests/advice/pasted/view_after_transpose.txt"));
  REQUIRE((view && view->program));
  CHECK(view->program->find("z = y.view(8, 128, 768)\n") != std::string::npos);
  CHECK(view->program->find("# |     merged = context.view(8, 128, 768)\n") != std::string::npos);
  CHECK(has_note_with(view->trace, "examples"));
  CHECK_FALSE(pasted(*view->program));

  const auto product = pasted(player::read_file("tests/advice/pasted/flatten_into_linear.txt"));
  REQUIRE(product);
  CHECK_FALSE(has_note_with(product->trace, "examples"));
  CHECK(product->trace.stop.value_or(Stop()).fixes.at(0).source.find("nn.Linear(400, 120)") != std::string::npos);
  CHECK(pasted(hidden_message)
            .value_or(engine::ErrorRun())
            .trace.stop.value_or(Stop())
            .fixes.at(0)
            .label.english()
            .starts_with("batch_first=True"));
}

TEST_CASE("a checkpoint that does not fit gets its usual way out") {
  const auto first_fix = [](const std::string& problem) {
    const auto run = pasted("RuntimeError: Error(s) in loading state_dict for Net:\n\t" + problem);
    return run.value_or(engine::ErrorRun()).trace.stop.value_or(Stop()).fixes.at(0).label.english();
  };
  const std::string missing = "Missing key(s) in state_dict: \"fc.bias\". ";
  CHECK(first_fix(missing).starts_with("strict=False"));
  CHECK(first_fix(missing + "\n\tUnexpected key(s) in state_dict: \"module.fc.bias\". ")
            .starts_with("k.removeprefix(\"module.\")"));
  CHECK(first_fix("size mismatch for fc.bias: copying a param with shape torch.Size([9]) from checkpoint, the shape in "
                  "current model is torch.Size([4]).")
            .starts_with("leave out fc.bias"));
}

TEST_CASE("where the advice knows no fix, the message's usual ways out that run are offered") {
  const auto run = pasted("RuntimeError: output with shape [3, 4] doesn't match the broadcast shape [2, 3, 4]");
  REQUIRE((run && run->program && run->trace.stop));
  CHECK(run->program->find("#>") == std::string::npos);
  const Fix& fix = run->trace.stop->fixes.at(0);
  CHECK(fix.label.english() == "a = a + b");
  CHECK(fix.source.find("a += b") == std::string::npos);
  CHECK_FALSE(bindings::run_program(fix.source, {}).stop);
}

TEST_CASE("an older wording is said to be one") {
  const auto run = pasted("RuntimeError: size mismatch, m1: [4 x 40], m2: [25 x 12] at THTensorMath.cpp:41");
  REQUIRE((run && run->trace.stop));
  CHECK(run->trace.stop->message == "mat1 and mat2 shapes cannot be multiplied (4x40 and 25x12)");
  CHECK(has_note_with(run->trace, "the same error"));
}

TEST_CASE("code is never taken for an error") {
  const std::vector<std::string> programs = {"# " + count_message,
                                             "'''\n" + count_message + "\n'''",
                                             "RuntimeError: int",
                                             "message = \"" + count_message + "\"",
                                             "x = torch.ones(6400)\nx.view(-1, 784)\n" + count_message,
                                             ">>> torch.ones(6400).view(-1, 784)\n" + count_message,
                                             "x = = 3\n# " + count_message,
                                             "just some words"};
  for (const std::string& program : programs) CHECK_MESSAGE(!pasted(program), program);
}

TEST_CASE("an unknown message, or one whose sizes raise nothing, says what to paste") {
  for (const char* message : {"RuntimeError: CUDA out of memory. Tried to allocate 2 GiB",
                              "RuntimeError: mat1 and mat2 shapes cannot be multiplied (3x4 and 4x5)"}) {
    const auto run = pasted(message);
    REQUIRE((run && !run->program && run->trace.stop));
    CHECK(run->trace.stop->message.find("Paste the code that raised it") != std::string::npos);
  }
}

}  // namespace stridescope::advice
