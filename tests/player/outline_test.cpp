#include "player/documents/files.hpp"
#include "player/fixture.hpp"
#include "player/outline/guide.hpp"

namespace stridescope::player {
namespace {

const std::string stacked_blocks = R"(import torch
from torch import nn
class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = torch.ones(4) * 2
        self.mlp = nn.Sequential(nn.Linear(4, 8), nn.ReLU(), nn.Linear(8, 4))
    def forward(self, x):
        y = self.mlp(x * self.scale)
        return x + y
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.blocks = nn.ModuleList(Block() for _ in range(3))
        self.head = nn.Linear(4, 2)
    def forward(self, x):
        for block in self.blocks:
            x = block(x)
        return self.head(x)
model = Net()
out = model(torch.ones(5, 4))
)";
constexpr size_t first_of_blocks = 7, steps_of_a_block = 5;

// As a reader sees them, with a dot for each level.
std::vector<std::string> rows_of(const FoldingTree& tree) {
  std::vector<std::string> rows;
  for (size_t index = 0; index < tree.row_count(); ++index) {
    const TreeRow row = tree.row(index);
    rows.push_back(std::string(row.depth, '.') + row.name + (row.type.empty() ? "" : " " + row.type));
  }
  return rows;
}

size_t row_named(const FoldingTree& tree, std::string_view name) {
  for (size_t index = 0; index < tree.row_count(); ++index) {
    if (tree.row(index).name == name) return index;
  }
  FAIL("no row is named ", name);
  return 0;
}

std::string chips_on(Guide& guide, int line) {
  std::string chips;
  for (const LineAxes& axes : guide.line_axes()) {
    for (const AxisChip& chip : axes.chips) chips += axes.line == line ? chip.text + " " : "";
  }
  return chips;
}

struct Browsing : Sitting {
  Guide guide{player};

  explicit Browsing(const std::string& checkpoint) : Sitting("") {
    open_file(checkpoint, read_file("tests/archive/checkpoints/" + checkpoint));
    REQUIRE(guide.listing() != nullptr);
  }
};

}  // namespace

TEST_CASE("modules form a tree that folds its repeats and its set-up, and opens along the way to the playhead") {
  Sitting sitting(stacked_blocks);
  Guide guide(sitting.player);
  CHECK(sitting.playhead.index() == first_of_blocks);
  CHECK(sitting.playhead.timeline().entries()[0].label == "set-up");
  sitting.playhead.seek(first_of_blocks + steps_of_a_block + 1, 1);
  const ProgramOutline& outline = *guide.outline();
  CHECK(rows_of(outline) == Sources{"set-up Net.__init__", "model Net", ".blocks Block × 3", "..mlp Sequential",
                                    "...0 Linear", "...1 ReLU", "...2 Linear", ".head Linear"});
  CHECK(outline.current_row() == 4);
  CHECK(outline.breadcrumb() == "model › blocks[1] › mlp[0]");
  CHECK(outline.row(1).detail == "(5, 4) → (5, 2)");
  CHECK(outline.row(2).detail == "(5, features), unchanged");
  CHECK(outline.row(2).repeat == 1);
  // The results are two of (5, 8) and one of (5, 4), in float32.
  CHECK(outline.row(3).facts == "76 parameters · results take 400 bytes");
  CHECK(outline.summary() == "238 parameters");
}

TEST_CASE("a row has the shapes that its call was given and returned, whatever else it calculates") {
  Sitting sitting(R"(import torch
from torch import nn
class Net(nn.Module):
    def forward(self, x, mask):
        hidden = ~mask
        y = x.sum(2)
        self.statistic = hidden.any(0)
        return y, y.mean()
B, T = 2, 3
Net()(torch.ones(B, T, 4), mask=torch.ones(B, T).bool())
)");
  Guide guide(sitting.player);
  CHECK(guide.outline()->row(0).detail == "(B, T, 4), (B, T) → (B, T), ()");
}

TEST_CASE("a chooser goes to the same place in another repeat") {
  Sitting sitting(stacked_blocks);
  Guide guide(sitting.player);
  sitting.playhead.seek(first_of_blocks + 2, 1);
  guide.outline()->turn(2, 1);
  CHECK(sitting.playhead.index() == first_of_blocks + steps_of_a_block + 2);
  guide.outline()->toggle(2);
  CHECK(guide.outline()->current_row() == 2);
  CHECK(guide.outline()->row_count() == 4);
}

TEST_CASE("steps go over, into and out of calls, and rest on a result") {
  Sitting sitting(stacked_blocks);
  Guide guide(sitting.player);
  const auto after = [&](Guide::Stride stride) {
    guide.step(stride);
    sitting.play_to_rest();
    CHECK(sitting.playhead.at() == 1);
    return sitting.playhead.index() - first_of_blocks;
  };
  CHECK(after(Guide::Stride::Over) == 3);  // The whole mlp.
  CHECK(after(Guide::Stride::Over) == 4);
  CHECK(after(Guide::Stride::Over) == 9);  // The whole second block.
  CHECK(after(Guide::Stride::Into) == 10);
  CHECK(after(Guide::Stride::Out) == 14);
  CHECK(after(Guide::Stride::Out) == 15);
  CHECK(after(Guide::Stride::Over) == 15);
}

TEST_CASE("a line shows the result of the pass that is being watched, also where it only calls") {
  Sitting sitting(
      "import torch\ndef grow(x):\n    return torch.cat([x, x])\nx = torch.ones(1, 3)\n"
      "for _ in range(3):\n    x = x + 1\n    x = grow(x)\ny = x.sum()\n");
  Guide guide(sitting.player);
  sitting.playhead.seek(3, 1);
  CHECK(chips_on(guide, 6) == "2 3 ");
  CHECK(chips_on(guide, 7) == "4 3 ");
  CHECK(chips_on(guide, 3) == "4 3 ");
  CHECK(chips_on(guide, 5) == "");
  CHECK(chips_on(guide, 8) == "( ) ");
  sitting.player.type("\n" + sitting.player.source());
  CHECK(guide.line_axes().empty());
}

TEST_CASE("a long program opens at its error, else at its first warning, and the outline marks both") {
  const std::string failing = stacked_blocks + "def flat(t):\n    return t.t().view(-1)\nflat(out)\n";
  Sitting sitting(failing);
  Guide guide(sitting.player);
  CHECK(fails(sitting.playhead.step()));
  CHECK(guide.outline()->row(row_named(*guide.outline(), "flat()")).tone == Tone::Error);

  const Sitting warned(stacked_blocks +
                       "def shift(t):\n    t[:, 1:] = t[:, :-1]\nshift(torch.arange(8).view(2, 4))\nout + 1\n");
  CHECK(warned.playhead.step().op == "setitem");
}

TEST_CASE("chips use the names of axes, with the size where that is not the one that the name has now") {
  Sitting sitting("import torch\nB, T = 2, 3\nx = torch.zeros(B, T, 5)\nT = 4\ny = torch.ones(B, T)\n");
  Guide guide(sitting.player);
  sitting.playhead.seek(0, 1);
  CHECK(guide.named_sizes() == Sources{"B 2", "T 3"});
  CHECK(chips_on(guide, 3) == "B T 5 ");
  CHECK(chips_on(guide, 5) == "B T 4 ");
  sitting.playhead.seek(1, 1);
  CHECK(guide.named_sizes() == Sources{"B 2", "T 4"});
  CHECK(chips_on(guide, 5) == "B T ");
}

TEST_CASE("a few plain steps and a built-in lesson have no outline") {
  Sitting sitting;
  Guide guide(sitting.player);
  CHECK(guide.wanted_rows() == 0);
  sitting.player.open_lesson("saving");
  sitting.player.run_pending();
  CHECK(guide.wanted_rows() == 0);
}

TEST_CASE("a real model's outline counts its parameters as PyTorch does") {
  Sitting sitting(read_file("tests/conformance/models/decoder_124m.py"));
  Guide guide(sitting.player);
  sitting.playhead.seek(9, 1);
  CHECK(std::to_string(sitting.playhead.step().scopes()[0].parameters) + "\n" ==
        read_file("tests/conformance/models/decoder_124m.out").substr(0, 10));
  CHECK(guide.outline()->breadcrumb() == "model › blocks[0] › attn");
  CHECK(guide.outline()->summary() == "124 M parameters · values not computed");
}

TEST_CASE("every tensor of a checkpoint is one press from its picture") {
  for (const char* name : {"long_names.safetensors", "cnn_with_adam.pth", "tied_past_the_32nd.pt"}) {
    Browsing browsing(name);
    ListingTree& tree = *browsing.guide.listing();
    const TensorListing& listing = *browsing.playhead.step().listing;
    size_t shown = 0;
    for (size_t index = 0; index < tree.row_count(); ++index) {
      const TreeRow row = tree.row(index);
      if (row.is_open) continue;
      tree.choose(index);
      if (row.can_open) continue;
      REQUIRE(browsing.playhead.shows_listed());
      CHECK(tree.current_row() == index);
      CHECK(browsing.playhead.step().inputs[0].name.ends_with(row.name));
      CHECK(browsing.playhead.step().inputs[0].tensor.is_known());
      ++shown;
    }
    CHECK(shown == listing.tensors.size());
    CHECK_FALSE(scene::draw_step(browsing.playhead.step(), 1, {.viewport = {800, 500}}).cells.empty());
    browsing.playhead.seek(0, 0);
    CHECK(browsing.playhead.step().listing.get() == &listing);
    CHECK_FALSE(browsing.guide.listing()->current_row());
  }
}

TEST_CASE("the engine gives one tensor of a checkpoint as a step") {
  Browsing browsing("cnn_with_adam.pth");
  const std::vector<ListedTensor>& tensors = browsing.playhead.step().listing->tensors;
  Job job = browsing.player.job(Job::Kind::Show);
  job.listing_step = browsing.playhead.index();
  const auto steps_for = [&](size_t entry) {
    std::vector<Step> steps;
    job.listed_entry = entry;
    at_once.submit(job, [&](Reply reply) { steps = std::move(reply.trace.steps); });
    return steps;
  };
  for (const size_t entry : {size_t{0}, tensors.size() - 1}) {
    const std::vector<Step> steps = steps_for(entry);
    REQUIRE(steps.size() == 1);
    CHECK(steps[0].inputs.at(0).name == tensors[entry].name);
    CHECK(steps[0].inputs[0].tensor.sizes() == tensors[entry].shape);
    CHECK(steps[0].inputs[0].tensor.is_known());
  }
  CHECK(steps_for(tensors.size()).empty());
  ++job.listing_step;
  CHECK(steps_for(0).empty());
}

TEST_CASE("a filter keeps the tensors with its words, and opens the way to them") {
  Browsing browsing("long_names.safetensors");
  ListingTree& tree = *browsing.guide.listing();
  tree.set_filter(" 3.SELF_attn.q");
  CHECK(rows_of(tree) == Sources{"model", ".layers", "..3", "...self_attn", "....q_proj.weight"});
  tree.set_filter("nothing");
  CHECK(tree.row_count() == 0);
}

TEST_CASE("tied weights name each other, and count once") {
  Sitting sitting("import torch\nw = torch.ones(5, 2)\ntorch.save({'a.w': w, 'b.w': w.detach(), 'c': w + 1}, 'x.pt')");
  Guide guide(sitting.player);
  const ListingTree& tree = *guide.listing();
  CHECK(rows_of(tree) == Sources{"a.w shared", "b.w shared", "c"});
  CHECK(tree.row(0).facts == "float32 · shares storage with b.w");
  CHECK(tree.summary() == "3 tensors · 80 bytes · x.pt");
}

}  // namespace stridescope::player
