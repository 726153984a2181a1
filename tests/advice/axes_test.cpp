#include <fmt/ranges.h>

#include "advice/cases.hpp"
#include "engine/advised_run.hpp"
#include "scene/scene.hpp"

namespace stridescope::advice {
namespace {

// The axes of the last step's first result, with "_" for one that has no name.
std::string last_axes(const std::string& program, const std::string& sizes = "2, 5, 12, 3, 4") {
  const Trace trace = advised(prelude + "import einops\nB, T, C, H, D = " + sizes + "\n" + program + "\n");
  INFO(program);
  REQUIRE((trace.stop ? trace.stop->text() : "") == "");
  const Operand& result = trace.steps.back().outputs.at(0);
  std::vector<std::string_view> names;
  names.reserve(result.tensor.rank());
  for (int64_t axis = 0; axis < result.tensor.rank(); ++axis)
    names.push_back(result.axis_name(axis).empty() ? "_" : result.axis_name(axis));
  return fmt::to_string(fmt::join(names, " "));
}

}  // namespace

TEST_CASE("names follow the flow of axes, whatever the sizes") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"x.transpose(0, 1)", "T B C"},
      {"x.permute(2, 0, 1).contiguous()", "C B T"},
      {"x.movedim(0, -1).sum(0)", "C B"},
      {"x.view(B, T, H, D).transpose(1, 2)", "B H T D"},
      {"x.view(B, T, H, C // H)", "B T H C/H"},
      {"x.view(B, T, H, D).transpose(1, 2).transpose(1, 2).reshape(B, T, C)", "B T C"},
      {"x.view(-1, C)", "B·T C"},
      {"x.flatten(0, 1)", "B·T C"},
      {"x.flatten(0, 1).unflatten(0, (B, T))", "B T C"},
      {"x.unsqueeze(1)", "B _ T C"},
      {"x[:, None, -1]", "B _ C"},
      {"x @ x.transpose(1, 2)", "B T T"},
      {"x.mean(1).unsqueeze(0) + torch.zeros(H, 1, 1)", "H B C"},
      {"torch.stack([x, x], 1).softmax(-1)", "B _ T C"},
      {"torch.einsum('btc,bsc->bst', x, x)", "B T T"},
      {"nn.Linear(C, D)(x)", "B T D"},
      {"torch.zeros_like(x).mT", "B C T"},
      {"x[:1, :1]", "B T C"},
      {"torch.zeros(len(x))", "B"},
      {"x.gather(1, torch.zeros(B, H, C).long())", "B H C"},
      {"nn.Sequential(nn.Linear(C, H), nn.Sequential(nn.ReLU(), nn.Linear(H, D)))(x)", "B T D"},
      {"nn.Sequential(*[nn.ReLU(), nn.Linear(C, 7)], nn.Linear(7, H))[:2](x)", "B T features"},
      {"torch.cat([torch.ones(n, D) for n in (T, H)])", "_ D"},
      {"x.topk(D)", "B T D"},
      {"torch.topk(x, 1, 1)", "B _ C"},
      {"x.new_ones(x.size(1), x.shape[0])", "T B"},
  };
  for (const char* sizes : {"2, 5, 12, 3, 4", "4, 4, 16, 4, 4", "1, 1, 1, 1, 1", "1, 5, 4, 1, 4", "3, 1, 4, 4, 1"}) {
    for (const auto& each : cases) {
      INFO(each.first, " with ", std::string(sizes));
      CHECK(last_axes("x = torch.zeros(B, T, C)\n" + each.first, sizes) == each.second);
    }
  }
}

TEST_CASE("names pass through complex numbers") {
  const std::string given =
      "x = torch.zeros(B, T, H, D)\n"
      "angles = torch.outer(torch.ones(T), torch.ones(D // 2))\n"
      "turns = torch.polar(angles, angles)\n"
      "z = torch.view_as_complex(x.float().reshape(B, T, H, -1, 2))\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"torch.view_as_real(z * turns.view(1, T, 1, -1)).flatten(3)", "B T H D"},
      {"torch.view_as_real(turns[:, None] * z).flatten(3)", "B T H D"},
      {"torch.view_as_real((1j * z / 2 - z).transpose(1, 2).contiguous()).flatten(3)", "B H T D"},
      {"turns.abs()", "T D/2"},
      {"turns * torch.ones(B, 1, 1)", "B T D/2 _"},
      {"torch.cat([turns, turns]).sum(1)", "T _"},
      {"torch.stack([turns, turns], 1).angle()", "T _ D/2"},
      {"z.flatten(1, 2).unflatten(1, (T, H)).reshape(B * T, H, -1).imag", "B·T H D_0"},
      {"z.flatten(0, 1).real", "B·T H D_0"},
  };
  for (const char* sizes : {"2, 5, 12, 3, 8", "2, 2, 2, 2, 4"}) {
    for (const auto& each : cases) CHECK(last_axes(given + each.first, sizes) == each.second);
  }
}

TEST_CASE("a split gives parts, and a reshape across axes says so") {
  const std::string made = "x = torch.zeros(B, T, C)\n";
  CHECK(last_axes(made + "x.view(2, 5, 3, 4)") == "B T C_0 C_1");
  CHECK(last_axes(made + "x.view(2, 5, 3, 4).flatten(2)") == "B T C");
  CHECK(last_axes(made + "x.view(10, 12).view(2, 5, 12)") == "B T C");
  CHECK(last_axes(made + "x.view(B, T, H, -1)") == "B T H C/H");
  CHECK(last_axes(made + "x.view(B, T, C // 4, 4)") == "B T C/4 C_1");
  CHECK(last_axes(made + "x.view(5, 2, 12)") == "mixed mixed C");
  CHECK(last_axes(made + "x.view(T, B, C)", "4, 4, 16, 4, 4") == "mixed mixed C");
  CHECK(last_axes(made + "x.view(B, H, T, D)", "2, 4, 16, 4, 4") == "B mixed mixed D");
  CHECK(last_axes("torch.zeros(B, H, T, D).reshape(B, T, C)") == "B mixed mixed");
  CHECK(last_axes("torch.zeros(T, B, C).view(T, B * H, D)") == "T B·H D");
  CHECK(last_axes("torch.zeros(B, T, 3 * C).chunk(3, -1)") == "B T C");
  CHECK(last_axes("torch.zeros(B, T).repeat(H, 1)") == "H·B T");
  CHECK(last_axes("torch.zeros(B, T).repeat_interleave(H, 0)") == "B·H T");
}

TEST_CASE("an axis takes its name from what the program says of it") {
  const std::string made = "x = torch.zeros(2, 3, 4)";
  CHECK(last_axes(made + "\nx.mT.reshape(4, 6)") == "_ _");
  CHECK(last_axes(made + "\nb, t, c = x.shape\nx.mT") == "b c t");
  CHECK(last_axes(made + "\nn, *_, c = x.size()\nx.mT") == "n c _");
  CHECK(last_axes(made + "\nsteps = x.size(1)\nx.mT") == "_ _ steps");
  CHECK(last_axes(made + "\nif T == 0:\n    b, t, c = x.shape\nx.mT") == "_ _ _");
  CHECK(last_axes(made + "\ndef f(y):\n    b, t, c = y.shape\n    return y + 1\nf(x)\nx.mT") == "b c t");
  CHECK(last_axes(made + "\np = torch.arange(x.size(1))\nb, t, c = x.shape\nx + 1\np + 1") == "t");
  CHECK(last_axes(made + "\ndef f(y) -> Float[Tensor, 'b t']:\n    return y.sum(2)\nf(x).t()") == "t b");
  CHECK(last_axes(made + "\ndef f(y) -> Float[Tensor, 'b t']:\n    z = y.sum(2)\n    return z\nf(x).t()") == "t b");
  CHECK(last_axes(made + "  # (N, L, E)\nx.mT") == "N E L");
  CHECK(last_axes(made + "  # tokens of shape [batch size, len, n*d]\nx.mT") == "batch_size n·d len");
  CHECK(last_axes(made + "\ny = x.mT  # (a, b, c) -> (a, c, b)") == "a c b");
  CHECK(last_axes(made + "  # made with (not, very, much) care\nx.mT") == "_ _ _");
  CHECK(last_axes(made + "\nprint('# (a, b, c)')\nx.mT") == "_ _ _");
  CHECK(last_axes(made + "\ndef f(y: Float[Tensor, '*batch d']):\n    return y.mT\nf(x)") == "_ d _");
  CHECK(last_axes(made + "\neinops.rearrange(x, 'b t (h d) -> (b h) t d', h=2)") == "b·h t d");
  CHECK(last_axes(made + "\ntorch.einsum('bij->jb', x)") == "j b");
  CHECK(last_axes("class cfg:\n    n_head = 2\ntorch.ones((cfg.n_head, T + 1))") == "n_head T+1");
  CHECK(last_axes("x = torch.zeros(B, T)  #@axes batch, time\nb, t = x.shape\nx.t()") == "time batch");
  CHECK(last_axes("#@axes batch, time\nx = torch.zeros(B, T)\nx.t()") == "time batch");
  CHECK(last_axes("nn.Conv2d(3, 4, 1)(torch.zeros(1, 3, 2, 2))") == "batch channels height width");
  CHECK(last_axes("pad_sequence([torch.ones(n, D) for n in (2, 1)])") == "time batch D");
  CHECK(last_axes("_, h = nn.GRU(C, H, batch_first=True)(torch.zeros(B, T, C))\nh + 1") == "layers B H");
}

TEST_CASE("an imported file names axes, and its variables are not the program's") {
  const auto find_file = [](const std::string& path) -> std::optional<archive::Source> {
    if (!path.ends_with("heads.py")) return std::nullopt;
    return archive::memory_source(
        "def split(x, n_head):\n"
        "    B, T, C = x.shape\n"
        "    y = x.view(B, T, n_head, -1)\n"
        "    return y.transpose(1, 2).sum(0)\n");
  };
  const Trace trace = engine::run_with_advice(
      "import torch, heads\ny = heads.split(torch.zeros(4, 4, 4), 4)  # (n_head, T, d)\n", {.find_file = find_file});
  REQUIRE(trace.steps.size() == 4);
  CHECK(trace.steps[0].outputs[0].axes == std::vector<std::string>{"B", "T", "C"});
  CHECK(trace.steps[3].outputs[0].axes == std::vector<std::string>{"n_head", "T", "d"});
  CHECK(trace.notes.empty());
}

TEST_CASE("an error says which named axes clash") {
  const auto caption_of = [](const std::string& line) {
    const Trace trace = advised(prelude + "B, T, C = 2, 5, 12\nx = torch.zeros(B, T, C)\ny = x.mT\n" + line + "\n");
    const scene::Beat last = scene::beats_of(trace.steps.back()).back();
    return last.caption + " " + last.detail;
  };
  CHECK(caption_of("x + y").find("That is C of x against T of y.") != std::string::npos);
  CHECK(caption_of("x @ torch.zeros(7, 3)").find("In x, that axis is C.") != std::string::npos);
  CHECK(caption_of("y.view(B, -1)").find("through both C and T") != std::string::npos);
}

TEST_CASE("names line a mask up with the tensor that it did not fit") {
  const Trace trace = advised(prelude + "B, H, T, D = 2, 3, 5, 4\ny = torch.zeros(B, H, T, D) * torch.ones(B, T)\n");
  CHECK(trace.stop.value_or(Stop()).fixes.at(0).source.find("(B, T)[:, None, :, None]") != std::string::npos);
}

TEST_CASE("a shape comment that the run contradicts gets a note") {
  const auto note_on = [](const std::string& line) {
    const Trace trace = advised(prelude + "B, T = 3, 3\nx = torch.zeros(B, T)\n" + line + "\n");
    return trace.notes.empty() ? "" : trace.notes[0].message.english();
  };
  CHECK(note_on("y = x.t()  # (B, T)") == "The comment says (B, T), but y has shape (T 3, B 3).");
  CHECK(note_on("y = x[None]  # (B, T)") == "The comment says (B, T), but y has shape (1, B 3, T 3).");
  CHECK(note_on("y = x[1:]  # shape: (3, 3)") == "The comment says (3, 3), but y has shape (B 2, T 3).");
  CHECK(note_on("y = x.t()  # (T, B)") == "");
  CHECK(note_on("def up(v):\n    return v[None]\ndef f(v):\n    x = up(v)  # (1, B, T)\n    return up(v + 1)\nf(x)") ==
        "");
  CHECK(note_on("y = x[0]  # [0, 0, 0]") == "");
  CHECK(note_on("y = x.t()  # strides (1, 3)") == "");
}

}  // namespace stridescope::advice
