#include "advice/cases.hpp"
#include "trace/diagnosis.hpp"

namespace stridescope::advice {
namespace {

// Each as "line: sentence". The program starts on line 4.
std::vector<std::string> culprits_in(const std::string& code) {
  const Trace trace = advised(prelude + code);
  std::vector<std::string> found;
  REQUIRE(trace.steps.back().diagnosis);
  for (const Culprit& culprit : trace.steps.back().diagnosis->culprits) {
    found.push_back(std::to_string(culprit.span.line) + ": " + culprit.sentence.english());
  }
  return found;
}

using Sentences = std::vector<std::string>;

}  // namespace

TEST_CASE("a size leads back past the calls that kept it") {
  CHECK(culprits_in("fc = nn.Linear(12, 2)\nx = torch.ones(2, 4, 2, 2)\ny = x.flatten(1)\ny = y.relu() * 2\nfc(y)") ==
        Sentences{"6: The 16 is 4 × 2 × 2, which flatten merges here.", "4: The 12 comes from this layer."});
  CHECK(culprits_in("a = torch.ones(2, 5)\nb = a[:, 1:]\nb = b.t().exp().t()\na + b") ==
        Sentences{"5: The 4 starts here: indexing turns shape (2, 5) into (2, 4).",
                  "4: The 5 starts here: a is made with shape (2, 5)."});
}

TEST_CASE("a size leads back to the layer that set it, also in a Sequential") {
  const std::string code =
      "net = nn.Sequential(\n  nn.Linear(3, 5),\n  nn.ReLU(),\n  nn.Linear(4, 2))\nnet(torch.ones(2, 3))";
  CHECK(culprits_in(code) == Sentences{"5: The 5 comes from this layer.", "7: The 4 comes from this layer."});
  CHECK(advised(prelude + code).stop.value_or(Stop()).fixes.at(0).source.find("nn.Linear(5, 2)") != std::string::npos);
}

TEST_CASE("a move is blamed when the size that was wanted stood there before") {
  CHECK(culprits_in("conv = nn.Conv1d(3, 2, 1)\nx = torch.ones(2, 3, 7)\nx = x.transpose(1, 2)\nconv(x + 1)")
            .at(0)
            .starts_with("6: transpose moves the 7 from dim 2"));
}

TEST_CASE("a missing axis leads back to the call that took it, and a count past a reshape in the failing call") {
  CHECK(culprits_in("x = torch.ones(4, 5, 6)\nm = x.mean(2)\nx - m") ==
        Sentences{"5: mean turns shape (4, 5, 6) into (4, 5)."});
  CHECK(culprits_in("z, y = torch.ones(2, 5, 7), torch.ones(2, 5).long()\nz = z[:, :-1]\n"
                    "nn.functional.cross_entropy(z.reshape(-1, 7), y.view(-1))")
            .at(0) == "5: indexing turns shape (2, 5, 7) into (2, 4, 7).");
}

TEST_CASE("strides and counts lead back to the call that changed them") {
  CHECK(culprits_in("x = torch.ones(2, 3)\ny = x.t()\ny = y[None] * 2\ny.view(-1)") ==
        Sentences{"5: t() turns strides (3, 1) into (1, 3), and moves no element."});
  CHECK(culprits_in("x = torch.ones(2, 1, 6, 6)\nx = nn.functional.max_pool2d(x, 2)\nx = x.relu()\nx.view(-1, 36)") ==
        Sentences{"5: max_pool2d turns shape (2, 1, 6, 6) into (2, 1, 3, 3)."});
}

TEST_CASE("a squeeze that ate the batch is named and mended, and not the call that fails") {
  const std::string code =
      "head = nn.Linear(4, 3)\nfeatures = torch.ones(1, 4, 1, 1).squeeze()\nhead(features).argmax(dim=1)";
  CHECK(culprits_in(code).at(0).starts_with("5: squeeze() drops every axis of size 1"));
  CHECK(advised(prelude + code).notes.back().line == 5);
  const std::vector<Fix> fixes = advised(prelude + code).stop.value_or(Stop()).fixes;
  REQUIRE(fixes.size() == 1);
  CHECK(fixes[0].source.find(".squeeze(dim=(2, 3))") != std::string::npos);
}

}  // namespace stridescope::advice
