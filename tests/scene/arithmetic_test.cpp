#include "scene/arithmetic/arithmetic.hpp"

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <random>
#include <set>

#include "scene/arithmetic/attention.hpp"
#include "scene/arithmetic/working.hpp"
#include "scene/blemishes.hpp"
#include "scene/following/pin.hpp"
#include "scene/frames.hpp"

namespace stridescope::scene {
namespace {

const std::string small_operands =
    "import torch.nn.functional as F\ntorch.manual_seed(1)\n"
    "def r(*sizes): return torch.randint(-4, 5, sizes) / 2\n"
    "x, y, m, n, v, u = r(2, 3, 4), r(2, 3, 4), r(3, 4), r(4, 3), r(4), r(3)\n"
    "image, kernel = r(2, 2, 5, 5), r(3, 2, 2, 2)\n";

std::string with_all_replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

// What stands between the subject and the outcome, as Python would take it.
std::string as_python(Working working) {
  working.outcome.reset();
  std::string text = working.written(Working::most_terms, false);
  for (const auto& [sign, code] : {std::pair{"×", "*"}, {"÷", "/"}, {"−", "-"}, {"≤", "<="}, {"≥", ">="}, {"²", "**2"}})
    text = with_all_replaced(text, sign, code);
  return text;
}

std::string words_on(const DisplayList& frame) {
  std::string all;
  for (const Label& label : labels_of(frame)) all += label.text + "\n";
  return all;
}

std::string said_about(const Step& step) {
  std::string all;
  for (const Beat& beat : beats_of(step)) all += beat.caption + " " + beat.detail + "\n";
  return all;
}

void check_holds(const std::string& text, const std::string& part) {
  CHECK_MESSAGE(text.find(part) != std::string::npos, part, " is not in: ", text);
}

int64_t hatched_cells_in(const DisplayList& frame) {
  return std::ranges::count_if(frame.shapes, [](const Shape& shape) {
    return std::holds_alternative<Plate>(shape) && std::get<Plate>(shape).hatch.alpha > 0;
  });
}

}  // namespace

TEST_CASE("a sum that is written out gives the kernel's result, when Python works it out") {
  const std::vector<std::string> calls = {"x + v",
                                          "2 - x",
                                          "x - 2",
                                          "3 / (x.abs() + 1)",
                                          "m[:, :1] * v",
                                          "x ** 2",
                                          "x // 1.5",
                                          "x % 1.5",
                                          "x <= v",
                                          "u.outer(v)",
                                          "x.sum(1)",
                                          "x.mean((0, 2), keepdim=True)",
                                          "x.prod(2)",
                                          "x.amax(0)",
                                          "x.min(1)",
                                          "x.cumsum(2)",
                                          "x.cumprod(1)",
                                          "x.softmax(1)",
                                          "x.log_softmax(2)",
                                          "x.logsumexp(0)",
                                          "m @ n",
                                          "x @ n",
                                          "u @ x",
                                          "v @ v",
                                          "x @ y.mT",
                                          "F.linear(x, m, u)",
                                          "torch.addmm(u, m, n)",
                                          "torch.einsum('bij,jk->kbi', x, n)",
                                          "torch.einsum('bij,bij,i->b', x, y, u)",
                                          "torch.einsum('bij->j', x)",
                                          "F.layer_norm(x, (4,), v, m[0])",
                                          "F.conv2d(image, kernel, u, stride=2, padding=1)",
                                          "F.conv2d(image, kernel[:2, :1], groups=2, dilation=2)",
                                          "F.conv1d(x, kernel[..., 0].transpose(0, 1), padding=1)",
                                          "F.conv2d(image[:, :1], image[:1, :1, :3, :3], padding=1)",
                                          "F.conv_transpose2d(image, kernel[:2], stride=(1, 2), padding=(1, 0))",
                                          "x.var(2)",
                                          "x.std(0, False)",
                                          "x.norm(dim=1)",
                                          "m.trace()",
                                          "torch.tensordot(x, n, 1)",
                                          "F.fold(image[0, :, :4, :4], (3, 3), 2)",
                                          "F.max_pool2d(image, 2)",
                                          "F.avg_pool2d(image, 3, 2, 1)",
                                          "F.adaptive_avg_pool2d(image, (3, 2))"};
  std::mt19937 random(16);  // NOLINT(bugprone-random-generator-seed): a test has to repeat.
  std::string program = small_operands;
  for (const std::string& call : calls) program += call + "\n";
  const Trace trace = traced(program);
  std::string checks = "from math import exp, log, sqrt\n";
  size_t checked = 0;
  for (size_t i = 0; i < trace.steps.size(); ++i) {
    const Step& step = trace.steps[i];
    if (step.span.line < 8 || (i + 1 < trace.steps.size() && trace.steps[i + 1].span.line == step.span.line)) continue;
    const std::string& call = calls.at(checked++);
    INFO(call);
    const Tensor& result = step.outputs[0].tensor;
    for (int round = 0; round < 6; ++round) {
      const auto element = static_cast<int64_t>(random() % static_cast<uint32_t>(result.numel()));
      const Working working = work_out(step, flow::Flow(step), result.layout().index_of(element));
      REQUIRE(working.is_arithmetic);
      checks += fmt::format("assert abs({} - ({})) <= {}, '''{} '''\n", as_python(working),
                            to_double(result.at_element(element)), step.op == "layer_norm" ? 0.05 : 1e-4, call);
    }
  }
  CHECK(checked == calls.size());
  const Trace checking = bindings::run_program(checks);
  CHECK_MESSAGE(!checking.stop, (checking.stop ? checking.stop->text() : ""));
}

TEST_CASE("a cell is written as a call where arithmetic would be untrue") {
  const auto written = [](const std::string& code) {
    const Step step = last_step("a, b = torch.tensor([6., 1.]), torch.tensor([4., 2.])\n" + code);
    return work_out(step, flow::Flow(step), Index(step.outputs[0].tensor.sizes().size())).written();
  };
  CHECK(written("y = torch.add(a, b, alpha=2)") == "y[0] = add(6, 4, alpha=2) = 14");
  CHECK(written("y = torch.div(a, b, rounding_mode='floor')") == "y[0] = div(6, 4) = 1");
  CHECK(written("y = a.median()") == "y = median(a[:]) = 1");
  CHECK(written("p = torch.empty(2, device='meta')\ny = 2 - p") == "y[0] = 2 − p[0]");
  CHECK(written("p = torch.empty(2, device='meta')\ny = p / 2") == "y[0] = p[0] ÷ 2");
  CHECK(written("y = b / 3") == "y[0] = 4 ÷ 3 ≈ 1.33");
  CHECK(written("i = torch.tensor([1, 0])\ny = a[i]") == "y[0] = a[i[0]] = a[1] = 1");
  CHECK(written("p = torch.empty(2, 70, device='meta')\nq = p.T\ny = p @ q").ends_with(" + … + p[0, 69]×q[69, 0]"));
}

TEST_CASE("the cell that is pointed at is the one that is worked out") {
  const Step step =
      last_step("a = torch.tensor([[1, 0, 2], [0, 3, 1]])\nb = torch.tensor([[2, 1], [1, 0], [0, 4]])\ny = a @ b");
  check_holds(words_on(frame_of(step, 1)), "y[1, 1] = 0×1 + 3×0 + 1×4 = 4");
  check_holds(words_on(frame_of(step, 1, Key{2, 0})), "y[0, 0] = 1×2 + 0×1 + 2×0 = 2");
  check_holds(explain_cell(step, {0, 4}), "it goes into y[1, :]");
}

TEST_CASE("every kind of flow lays out cleanly, at any size and without values") {
  const std::string large =
      "import torch.nn.functional as F\ndef r(*sizes): return torch.empty(sizes, device='meta')\n"
      "x, y, m, n, v, u = r(8, 300, 400), r(8, 300, 400), r(300, 400), r(400, 300), r(400), r(300)\n"
      "image, kernel = r(8, 64, 224, 224), r(300, 64, 3, 3)\n";
  for (const std::string& operands : {small_operands, large}) {
    for (const char* call :
         {"x + v", "x.sum(1)", "x.cumsum(0)", "m.softmax(1)", "F.layer_norm(x, v.shape, v, v)", "F.linear(x, m, u)",
          "m @ v", "x[:, [2, 0]]", "x.max(2)", "torch.where(v > 0, m, x)", "F.conv2d(image, kernel, u)",
          "F.mse_loss(m[:, :1], u)", "F.cross_entropy(m, u.long() % 2)", "F.conv2d(image, kernel, padding=1)",
          "F.scaled_dot_product_attention(x, y, y, is_causal=True)"}) {
      const Step step = last_step(operands + "z = " + call);
      const size_t beats = beats_of(step).size();
      for (size_t beat = 0; beat < beats; ++beat) {
        for (const Size viewport : {laptop_stage, Size{390, 256}}) {
          INFO(call, ", beat ", beat, " at width ", viewport.width);
          const float at = (static_cast<float>(beat) + 0.95F) / static_cast<float>(beats);
          const DisplayList frame = draw_step(step, at, {.viewport = viewport});
          CHECK(blemish_of(frame, viewport) == "");
          CHECK(std::ranges::all_of(labels_of(frame), [](const Label& label) { return label.font.size > 11.9F; }));
        }
      }
    }
  }
}

TEST_CASE("every call whose flow is tested has a clean worked cell") {
  const std::string operands =
      small_operands +
      "import torch.nn as nn, numpy as np\ns, c, one, line, a = r(3, 3), r(3, 1), r(1, 3, 1), r(2, 4, 7), x.numpy()\n"
      "image, kernel, mask = r(2, 4, 5, 6), r(2, 4, 2, 3), m > 0\n"
      "i, j, k = torch.randint(3, (2, 3, 2)), torch.randint(3, (4,)), torch.tensor([2, 0])\n";
  std::ifstream file("tests/flow/calls.txt");
  std::string calls;
  for (std::string line; std::getline(file, line);) {
    if (line[0] != '#') calls += "try: " + line.substr(line.starts_with("= ") ? 2 : 0) + "\nexcept Exception: pass\n";
  }
  std::set<std::string> drawn;
  for (const Step& step : traced(operands + calls).steps) {
    if (!arithmetic_storyboard(step) || !drawn.insert(step.op).second) continue;
    INFO(step.op);
    const DisplayList frame = frame_of(step, 0.99F / static_cast<float>(beats_of(step).size()));
    CHECK(blemish_of(frame, laptop_stage) == "");
  }
  CHECK(drawn.size() > 60);
}

TEST_CASE("the weights that attention opens into are those of the kernels") {
  const std::string start =
      small_operands + "torch.manual_seed(2)\nblocked = torch.tensor([[0, 1, 0], [0, 0, 1], [1, 0, 0]]).bool()\n";
  for (const char* arguments : {"y, x", "y, x, blocked", "y, x, is_causal=True, scale=0.3", "y[:1], x[:1], r(2, 1, 3)",
                                "y, x, blocked & blocked[0]"}) {
    INFO(arguments);
    const Step step = last_step(start + "z = F.scaled_dot_product_attention(x, " + arguments + ")");
    const auto attention = Attention::of(step);
    REQUIRE(attention);
    const Attention::Head head = attention->head();
    for (int64_t cell = 0; cell < 12; ++cell) {
      CHECK(
          *head.mixed.at(cell / 4, cell % 4) ==
          doctest::Approx(*number_at(step.outputs[0].tensor, {attention->place[0], cell / 4, cell % 4})).epsilon(1e-4));
    }
  }
  for (const char* call :
       {"(4, 2, batch_first=True)(x, y, y, blocked[:2]", "(4, 2, batch_first=True).eval()(x, x, x, attn_mask=blocked",
        "(4, 2, kdim=3)(x.transpose(0, 1), r(3, 2, 3), y.transpose(0, 1), attn_mask=r(4, 3, 3)"}) {
    INFO(call);
    const Step step = last_step(start + "with torch.no_grad(): z = torch.nn.MultiheadAttention" + call +
                                ", average_attn_weights=False)");
    const auto attention = Attention::of(step);
    REQUIRE(attention);
    const Attention::Head head = attention->head();
    for (int64_t cell = 0; cell < 9; ++cell) {
      const Index place = {attention->place[0], attention->place[1], cell / 3, cell % 3};
      CHECK(*head.weights.at(cell / 3, cell % 3) ==
            doctest::Approx(*number_at(step.outputs[1].tensor, place)).epsilon(1e-4));
    }
  }
}

TEST_CASE("attention hatches what is masked, and says what True means") {
  const std::string start = small_operands + "mask = torch.tensor([[1, 1, 1], [1, 1, 0], [1, 1, 1]]).bool()\n";
  const Step function = last_step(start + "z = F.scaled_dot_product_attention(m, m, m, mask)");
  const Step layer = last_step(start + "z = torch.nn.MultiheadAttention(4, 1)(m, m, m, attn_mask=mask)");
  check_holds(said_about(function), "True means “may attend”");
  check_holds(said_about(layer), "True means “may not attend”");
  check_holds(said_about(layer), "Every key is masked for query 0, so its weights are NaN.");
  CHECK(hatched_cells_in(frame_of(function, 1)) == 1);
  check_holds(words_on(frame_of(layer, 0.74F)), "every key is masked");
}

TEST_CASE("the screen says why an axis moved to the front, and draws the differences of a broadcast loss") {
  const std::string cube = "import numpy as np\ncube = np.arange(24).reshape(2, 3, 4)\n";
  check_holds(said_about(last_step(cube + "y = cube[1, :, [0, 1]]")),
              "between the indices 1 and [0, 1], so their axis goes first");
  for (const char* in_place : {"y = cube[:, 1, [0, 1]]", "y = torch.tensor(cube)[1, :, [0, 1]]"})
    CHECK(said_about(last_step(cube + in_place)).find("goes first") == std::string::npos);

  const Step loss = last_step(
      "g = torch.tensor([[1.], [2.], [4.]])\ne = torch.nn.functional.mse_loss(g, torch.tensor([1., 2., 4.]))");
  check_holds(said_about(loss), "e is taken over 9 differences");
  check_holds(words_on(frame_of(loss, 1)), "(0² + (-1)² + (-3)² + 1² + 0² + (-2)² + 3² + 2² + 0²) ÷ 9 ≈ 3.11");
}

TEST_CASE("a class loss leaves out the targets that are ignored, and a window slides over its padding") {
  const std::string start = "import torch.nn.functional as F\nx = torch.tensor([[1., 2.], [0., 3.], [4., 1.]])\n";
  const Step loss = last_step(start + "e = F.cross_entropy(x, torch.tensor([0, 7, 1]), ignore_index=7)");
  check_holds(said_about(loss), "1 target equals ignore_index, 7, and does not count.");
  // PyTorch gives 1.3133, 0 and 3.0486, and 2.1809 for their mean.
  check_holds(words_on(frame_of(loss, 1)), "e ≈ (1.31 + 3.05) ÷ 2 ≈ 2.18");
  CHECK(hatched_cells_in(frame_of(loss, 0.49F)) == 4);
  CHECK(hatched_cells_in(frame_of(last_step(start + "y = F.conv2d(x[None], torch.ones(1, 1, 3, 3), padding=1)"), 1)) ==
        14);
  check_holds(said_about(last_step(start + "i = torch.tensor([2, 0])\nx[i] = 5")),
              "The values of i say which cells of x");
}

TEST_CASE("attention that is written out keeps the words of its queries and keys") {
  const Step step = last_step(
      "words = ['my', 'cat', 'sat']  #@words ids\nids = torch.tensor([0, 1, 2])\nx = torch.nn.Embedding(3, 4)(ids)\n"
      "q = torch.nn.Linear(4, 4)(x[1:])\nweights = (q @ x.T / 2).softmax(-1)");
  const std::vector<Label> labels = labels_of(frame_of(step, 1));
  // Every word heads a column, and the last two also a row.
  CHECK(std::ranges::count(labels, "sat", &Label::text) == 2 * std::ranges::count(labels, "my", &Label::text));
  check_holds(words_on(frame_of(step, 1)), "my\n");
}

TEST_CASE("a pinned cell stays lit, in sight, and tells its way") {
  const Trace trace =
      traced("x = torch.arange(6000).view(60, 100)\ny = x.t().contiguous()\nz = y.sum(1)\nw = x[0] * 2");
  const std::vector<Step>& steps = trace.steps;
  Scene scene(steps[1]);
  scene.draw(1, {.viewport = laptop_stage});
  const auto pin = scene.pin_at({1, 30 * 100 + 47}, steps);
  REQUIRE(pin);
  CHECK(pin->name() == "x[30, 47]");
  CHECK(pin->story_in(steps[4]) == "y[47, 30] → z[47]");
  CHECK(pin->next_step(3, flow::Way::Forward) == 4);
  CHECK_FALSE(pin->next_step(4, flow::Way::Forward));
  const DisplayList frame = draw_step(steps[4], 1, {.viewport = laptop_stage, .pin = pin});
  const Cell* sum = find_cell(frame, {1, 47});
  REQUIRE(sum != nullptr);
  CHECK(std::ranges::any_of(frame.shapes, [&](const Shape& shape) {
    const auto* plate = std::get_if<Plate>(&shape);
    return plate != nullptr && plate->box == sum->box && plate->edge == Theme().tint(3).edge && plate->fill.alpha == 0;
  }));
}

TEST_CASE("a pinned token stays lit through packing and a recurrent layer") {
  const Trace trace = traced(
      "x = torch.randn(2, 3, 2)\np = pack_padded_sequence(x, [2, 3], True, False)\nout, h = torch.nn.GRU(2, 2)(p)");
  const auto pin = std::make_shared<const Pin>(trace.steps, trace.steps[0].outputs[0], flow::block_of_cell({1, 1, 0}));
  const auto pins_in = [&](const Step& step) {
    return std::ranges::count_if(
        draw_step(step, 1, {.viewport = laptop_stage, .pin = pin}).shapes, [](const Shape& shape) {
          return std::holds_alternative<Plate>(shape) && std::get<Plate>(shape).fill == Theme().tint(3).edge;
        });
  };
  CHECK(pin->story_in(trace.steps[1]) == "x[1, 1, 0] → p.data[2, 0]");
  CHECK(pins_in(trace.steps[1]) >= 2);
  // The step itself, the outputs at t = 1 and t = 2, and the last state.
  CHECK(pins_in(trace.steps.back()) == 4);
}

TEST_CASE("colours by value have a key, and NaN is marked without being asked") {
  const Step step = last_step("y = torch.tensor([-3., 0., float('nan'), 1.5, 6.]).view(1, 5)");
  const auto fill_of = [](const DisplayList& frame, int64_t cell) {
    Color fill;
    for (const Shape& shape : frame.shapes) {
      const auto* plate = std::get_if<Plate>(&shape);
      if (plate != nullptr && plate->box == find_cell(frame, {1, cell})->box) fill = plate->fill;
    }
    return fill;
  };
  CHECK(fill_of(frame_of(step, 1), 2) == Theme().danger_wash);
  const DisplayList frame = draw_step(step, 1, {.viewport = laptop_stage, .choices = {.color_by = ColorBy::Value}});
  CHECK(fill_of(frame, 0).red > fill_of(frame, 0).blue);
  CHECK(fill_of(frame, 1) == Theme().paper);
  CHECK(fill_of(frame, 4).red < fill_of(frame, 3).red);
  CHECK(words_on(frame).ends_with("-3\n6\n"));
  CHECK(blemish_of(frame, laptop_stage) == "");
}

TEST_CASE("as an image, a permute keeps the colours and a reshape mixes them") {
  const auto red_pixels = [](const std::string& call) {
    const Step step = last_step("x = torch.zeros(6, 6, 3)\nx[..., 0] = 1\ny = x." + call);
    REQUIRE(comparison_of(step));
    return std::ranges::count_if(
        draw_step(step, 1, {.viewport = laptop_stage, .compares = true}).shapes, [](const Shape& shape) {
          return std::holds_alternative<Plate>(shape) && std::get<Plate>(shape).fill == rgb(0xff0000);
        });
  };
  CHECK(red_pixels("permute(2, 0, 1)") == 72);
  CHECK(red_pixels("reshape(3, 6, 6)") == 36);
  CHECK_FALSE(comparison_of(last_step("y = torch.zeros(2, 5, 7).flip(0)")));
}

}  // namespace stridescope::scene
