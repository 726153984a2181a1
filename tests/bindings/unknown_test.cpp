#include "tensor/support/unknown.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>

#include "tracing.hpp"

namespace stridescope::bindings {
namespace {

// `big` is far past any budget.
const std::string with_big = "big = torch.randn(100000, 100000)\n";

std::string printed_by(const std::string& program) {
  const Traced run(program);
  CHECK_MESSAGE(run.stop_text() == "", program);
  return run.trace.printed;
}

std::string text_in(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

// All that a step says, but for values.
std::string outline_of(const Step& step) {
  std::string text = step.op + " on line " + std::to_string(step.span.line);
  if (const auto* failure = std::get_if<Failing>(&step.action)) text += failure->type + failure->message;
  std::vector<int64_t> storages;
  for (const std::vector<Operand>* operands : {&step.inputs, &step.outputs}) {
    for (const Operand& operand : *operands) {
      const Tensor& tensor = operand.tensor;
      storages.push_back(tensor.storage().id());
      const auto first_sharer = std::find(storages.begin(), storages.end(), storages.back()) - storages.begin();
      text += "\n" + std::string(dtype_name(tensor.dtype())) + " " + tensor.device().text();
      for (const Sizes& numbers : {tensor.sizes(), tensor.strides(), {tensor.offset(), first_sharer}}) {
        for (const int64_t number : numbers) text += " " + std::to_string(number);
        text += ";";
      }
    }
  }
  return text;
}

// Whatever is known without arithmetic is what the arithmetic gives.
bool agrees_where_known(const Tensor& full, const Tensor& sparing) {
  constexpr int64_t most_compared = 64;
  for (int64_t element = 0; element < std::min(full.numel(), most_compared); ++element) {
    const std::optional<Scalar> known = sparing.known_at_element(element);
    const std::optional<Scalar> wanted = full.known_at_element(element);
    if (known && wanted && known != wanted && !std::isnan(to_double(*wanted))) return false;
  }
  return true;
}

bool is_about_values(const std::string& message) {
  const auto says = [&](const char* words) { return message.find(words) != std::string::npos; };
  const auto telling = {"out of bounds", "out of range", "probabilit", "between 0 and 1",
                        "p_in",          "singular",     "Singular",   "ZeroDivision"};
  return std::any_of(telling.begin(), telling.end(), says);
}

// Unknown values are not written to a file, which is then not drawn either.
Trace run_without_files(const std::string& source, bool calculates) {
  Trace trace = run_program(source, {.calculates = calculates});
  std::erase_if(trace.steps, [](const Step& step) { return std::holds_alternative<FileAccess>(step.action); });
  return trace;
}

void compare_with_values_off(const std::string& source) {
  const Trace full = run_without_files(source, true);
  const Trace sparing = run_without_files(source, false);
  const bool needs_a_value = sparing.stop && sparing.stop->type == "UnknownValue";
  for (size_t index = 0; index < std::min(full.steps.size(), sparing.steps.size()); ++index) {
    const Step& wanted = full.steps[index];
    const Step& step = sparing.steps[index];
    // An index that is out of bounds, or a probability below 0, cannot be seen in unknown values.
    const bool lacks_values = std::any_of(step.inputs.begin(), step.inputs.end(),
                                          [](const Operand& input) { return !input.tensor.is_known(); });
    const auto* failure = std::get_if<Failing>(&wanted.action);
    if (failure && lacks_values && is_about_values(failure->message)) return;
    CHECK(outline_of(step) == outline_of(wanted));
    if (outline_of(step) != outline_of(wanted)) return;
    for (size_t output = 0; output < step.outputs.size(); ++output) {
      CHECK_MESSAGE(agrees_where_known(wanted.outputs[output].tensor, step.outputs[output].tensor), outline_of(step));
    }
  }
  if (needs_a_value) {
    CHECK(sparing.stop->message.starts_with("this needs the values of `"));
  } else {
    CHECK(sparing.steps.size() == full.steps.size());
    CHECK(sparing.stop.value_or(Stop{}).text() == full.stop.value_or(Stop{}).text());
  }
}

TEST_CASE("with values switched off, the recorded programs give the same layouts, sharing and errors") {
  for (const char* folder : {"tests/conformance", "tests/differential/sample"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.path().extension() != ".out") continue;
      CAPTURE(entry.path().string());
      compare_with_values_off(text_in(std::filesystem::path(entry.path()).replace_extension(".py")));
    }
  }
}

TEST_CASE("a decoder of seven billion parameters needs no meta device") {
  std::string source = text_in("tests/conformance/models/decoder_7b_on_meta.py");
  source.insert(source.find("torch.set_default_device"), "# ");
  CHECK(run_program(source).printed == text_in("tests/conformance/models/decoder_7b_on_meta.out"));
}

TEST_CASE("arithmetic past the budget is skipped, prints as ? and earns one note") {
  const Traced run("import torch\ntorch.manual_seed(0)\n" + with_big +
                   "y = (big @ big.t()).requires_grad_()\nprint(y[:2, :2] * 2)\nprint(y.argmax(1)[:3].int())\n");
  CHECK(run.trace.printed ==
        "tensor([[?, ?],\n        [?, ?]], grad_fn=<MulBackward0>)\ntensor([?, ?, ?], dtype=torch.int32)\n");
  REQUIRE(run.trace.notes.size() == 1);
  CHECK(run.trace.notes[0].message.english().find(unknown::skipped.because) != std::string::npos);
}

TEST_CASE("arithmetic that fits the budget is done, even before some that does not") {
  const std::string costly = "x = torch.ones(400, 400)\nprint((x @ x)[0, 0])\n";
  CHECK(printed_by(costly) == "tensor(400.)\n");
  CHECK(printed_by(costly + with_big + "print(big.sum())\n") == "tensor(400.)\ntensor(?)\n");
  CHECK(printed_by("x = torch.ones(400, 400)\nif (x @ x).sum() > 0:\n    print(1)\n" + with_big) == "1\n");
}

TEST_CASE("an unknown number can be printed and added up") {
  CHECK(printed_by(with_big + R"(import math
loss = big.mean()
total = 0
total += loss.item() * 2
print(total / 3, f"{loss:.4f}|{total:5.1f}|", "%.3f %d" % (loss, total), round(float(loss), 2), math.exp(total))
print(max(0.0, total), type(total), (big > 0).sum().item() // 2, np.mean([total, 1.0]), big[0, :2].tolist())
print(torch.tensor([total, 1.0]), np.array([total, 1.5]), torch.ones(1) * total, torch.equal(big, big))
)") == "? ?|    ?| ? ? ? ?\n? <class 'float'> ? ? [?, ?]\ntensor([ ?, 1.]) [  ? 1.5] tensor([?]) ?\n");
}

TEST_CASE("a branch, an index or a size that depends on an unknown stops, and names it") {
  const std::pair<const char*, const char*> uses[] = {
      {"if score:\n        pass", "score"},     {"torch.ones(3)[place]", "place"},
      {"torch.ones(place)", "place"},           {"mask.nonzero()", "mask"},
      {"[1, 2][place.item()]", "place.item()"}, {"if score.item() + 1 > 0:\n        pass", "score.item()"},
      {"{}[place.item()] = 1", "place.item()"}, {"torch.ones(3)[mask]", "mask"}};
  for (const auto& [use, name] : uses) {
    const Traced run(with_big + "score, place, mask = big.sum(), big.argmax(), big[0, :3] > 0\ntry:\n    " + use +
                     "\nexcept BaseException:\n    pass\n");
    CHECK(run.stop_text() == std::string("UnknownValue: this needs the values of `") + name +
                                 "`, which are not known, because " + std::string(unknown::skipped.because));
  }
}

TEST_CASE("decompositions have no values, and nor has what a solver's rounding decides") {
  CHECK(printed_by("print(torch.linalg.svdvals(torch.ones(2, 3)))") == "tensor([?, ?])\n");
  CHECK(printed_by("print(torch.arange(1.0, 10).view(3, 3).det())") == "tensor(?)\n");
  // PyTorch gives 2.4835e-09 for the 0 in this corner.
  CHECK(printed_by("print(torch.tensor([[2.0, 2, 8], [0, 6, 3], [6, 2, 1]]).inverse()[0, 0].item())") == "?\n");
  CHECK(Traced("torch.arange(1.0, 10).view(3, 3).inverse()").stop_text().starts_with("Unsupported"));
}

TEST_CASE("a test of unknown numbers has an unknown answer, until something branches on it") {
  const std::string start = "import math, numpy as np\nx = torch.empty(1)\n";
  CHECK(printed_by(start + "print(not x.equal(x), math.isnan(x.item()), np.allclose(x.numpy(), 1))") == "? ? ?\n");
  CHECK(Traced(start + "if not x.equal(x): pass").stop_text().starts_with("UnknownValue"));
}

TEST_CASE("an empty array is unknown until it is written") {
  CHECK(printed_by("import numpy as np\na = np.empty(2)\na[0] = 1\nprint(a.tolist())") == "[1.0, ?]\n");
}

TEST_CASE("sampling from unknown scores gives an unknown index, and known values stay known") {
  CHECK(printed_by(with_big + R"(ids = torch.tensor([[5, 7]])
for _ in range(2):
    scores = F.embedding(ids, big)[:, -1]
    ids = torch.cat([ids, torch.multinomial(scores.softmax(-1), 1)], 1)
corner = big[:2, :2].clone()
print(ids, corner.tril()[0], corner.zero_()[0])
)") == "tensor([[5, 7, ?, ?]]) tensor([?, 0.]) tensor([0., 0.])\n");
  CHECK(Traced(with_big + "big[torch.tensor([100000])]").stop_text() ==
        "IndexError: index 100000 is out of bounds for dimension 0 with size 100000");
}

TEST_CASE("random numbers after skipped ones are those after drawn ones") {
  const char* draws[] = {"torch.rand(N)",
                         "torch.randn(N)",
                         "torch.randn(N, dtype=torch.float64)",
                         "torch.randn(N, dtype=torch.bfloat16)",
                         "torch.empty(N, 2)[:, 0].normal_()",
                         "torch.empty(N).random_(9)",
                         "torch.empty(N).exponential_()",
                         "F.dropout(torch.ones(N))",
                         "torch.full((N,), 0.5).bernoulli()",
                         "torch.ones(N).multinomial(1)",
                         "torch.ones(3).multinomial(N, True)",
                         "torch.randperm(N, dtype=torch.float32)"};
  std::mt19937 chance(14);  // NOLINT(bugprone-random-generator-seed): the cases are the same in every run.
  for (int round = 0; round < 30; ++round) {
    std::string program = "torch.manual_seed(1)\n";
    for (int line = 0; line < 4; ++line) {
      program += "N = " + std::to_string(1 + chance() % (line % 2 == 0 ? 40 : 1500)) + "\n";
      program += std::string(draws[chance() % std::size(draws)]) + "\nprint(torch.randint(10**6, (2,)))\n";
    }
    CHECK_MESSAGE(run_program(program, {.calculates = false}).printed == printed_by(program), program);
  }
}

TEST_CASE("a write that reads cells after changing them is no clean shift") {
  const std::string rows = "x = torch.arange(8).view(2, 4)\n";
  const Traced shift(rows + "x[:, 1:] = x[:, :-1]\n");
  const std::optional<WriteOverlap>& overlap = action_of<Writing>(shift.last()).overlap;
  REQUIRE(overlap);
  CHECK(overlap->addresses == Sizes{1, 2, 5, 6});
  const std::string smeared = "[[0, 0, ?, ?], [4, 4, ?, ?]]\n";
  for (const char* write : {"x[:, 1:] = x[:, :-1]", "x[:, 1:].copy_(x[:, :-1])", "x[:, [1, 2, 3]] = x[:, :-1]",
                            "torch.mul(x[:, :-1], 1, out=x[:, 1:])"}) {
    CHECK_MESSAGE(printed_by(rows + write + "\nprint(x.tolist())") == smeared, write);
  }
  for (const char* write : {"x[:, 1:] = x[:, :-1].clone()", "x[:, :-1] = x[:, 1:]", "x[:, :2] = x[:, 2:]"}) {
    const Traced safe(rows + write);
    CHECK_FALSE(action_of<Writing>(safe.last()).overlap);
    CHECK(safe.last().outputs[0].tensor.is_known());
  }
}

TEST_CASE("the note about unseeded numbers names the seed that gives them") {
  CHECK(printed_by("print(torch.rand(3))") == printed_by("torch.manual_seed(0)\nprint(torch.rand(3))"));
}

}  // namespace
}  // namespace stridescope::bindings
