#include "fixture.hpp"
#include "player/documents/shapes.hpp"
#include "player/readouts/tensor_lines.hpp"

namespace stridescope::player {

TEST_CASE("it opens on the packing example, playing at the pack step") {
  MemoryStore store;
  Player player(store, at_once);
  player.resume();
  player.advance(0);
  CHECK(player.title() == "Packing a padded batch");
  CHECK(player.playhead().step().op == "pack_padded_sequence");
  CHECK(player.playhead().is_playing());
  CHECK(player.controls().size() == 3);
}

TEST_CASE("a paste plays from the first step after its set-up") {
  CHECK(Sitting().playhead.step().op == "t");
  CHECK(Sitting("import torch\ntorch.arange(6).view(2, 3)").playhead.step().op == "view");
  CHECK(Sitting("import torch\ntorch.arange(6)").playhead.step().op == "arange");
}

TEST_CASE("typing runs only once it pauses") {
  Sitting sitting;
  const int64_t runs = sitting.player.run_count();
  for (const char* typed : {"p", "pa", "pas", "pass"}) {
    sitting.player.type(transposing + typed);
    sitting.player.advance(0.1F);
  }
  CHECK(sitting.player.run_count() == runs);
  CHECK_FALSE(marks_of(sitting.player).lit);
  sitting.player.advance(1);
  CHECK(sitting.player.run_count() == runs + 1);
}

TEST_CASE("the last good picture stays while the code is broken") {
  for (const char* broken : {"x.t(", "xx.t()", "x.tt", "1 // 0"}) {
    CAPTURE(broken);
    Sitting sitting;
    sitting.playhead.seek(3, 0.5F);
    sitting.retype("x.t()", broken);
    CHECK(sitting.player.is_stale());
    CHECK(sitting.playhead.step().op == "contiguous");
    CHECK(marks_of(sitting.player).error.value_or(SourceSpan()).line == 4);
    CHECK(caption_of(sitting.player).is_error);

    sitting.retype(broken, "x.t()");
    CHECK_FALSE(sitting.player.is_stale());
    CHECK(sitting.playhead.index() == 3);
    CHECK(sitting.playhead.at() == 0.5F);
    CHECK_FALSE(sitting.playhead.is_playing());
  }
}

TEST_CASE("an error of PyTorch's is a step, after those that worked") {
  Sitting sitting;
  sitting.retype("x.t()", "x.view(7)");
  CHECK_FALSE(sitting.player.is_stale());
  CHECK(sitting.playhead.step_count() == 3);
  CHECK(fails(sitting.playhead.step()));
  CHECK(marks_of(sitting.player).lit_fails);
  CHECK(sitting.output(Tone::Error) == "Line 4: RuntimeError: shape '[7]' is invalid for input of size 6");
}

TEST_CASE("a paste that stops keeps the steps that it made") {
  Sitting sitting;
  sitting.player.type("import torch\nones = torch.ones(2, 2)\nflat = ones.flatten()\nmissing\n");
  sitting.player.advance(0);
  CHECK_FALSE(sitting.player.is_stale());
  CHECK(sitting.playhead.step().op == "flatten");
  sitting.play_to_rest();
  CHECK(caption_of(sitting.player).detail.starts_with("The program then stops at line 4: NameError"));
}

TEST_CASE("a program with no steps shows all of its output and takes every command") {
  Sitting sitting("print(1 + 1)");
  sitting.playhead.play();
  sitting.playhead.next_beat();
  sitting.playhead.previous_beat();
  sitting.playhead.seek(3, 1);
  sitting.playhead.toggle_loop();
  CHECK_FALSE(sitting.player.is_busy());
  CHECK(sitting.output(Tone::Plain) == "2");
}

TEST_CASE("an edit replays the call that it changed") {
  Sitting sitting;
  sitting.play_to_rest();
  sitting.retype("view(2, 3)", "view(3, 2)");
  CHECK(sitting.playhead.step().op == "view");
  CHECK(sitting.playhead.is_playing());
}

TEST_CASE("an edit to the data replays the call that is being watched") {
  Sitting sitting;
  sitting.playhead.seek(2, 1);
  sitting.retype("arange(6)", "arange(1, 7)");
  CHECK(sitting.playhead.step().op == "t");
  CHECK(sitting.playhead.at() == 0);
}

TEST_CASE("output appears as its line is reached") {
  Sitting sitting;
  const auto printed_at = [&](size_t step, float at) {
    sitting.playhead.seek(step, at);
    return sitting.output(Tone::Plain);
  };
  CHECK(printed_at(1, 0.5F).empty());
  CHECK(printed_at(2, 0.5F) == "before");
  CHECK(printed_at(3, 0.5F) == "before\n(1, 3)");
  CHECK(printed_at(3, 1) == "before\n(1, 3)\nafter");
}

TEST_CASE("the table of tensors says who shares storage") {
  Sitting sitting;
  sitting.playhead.seek(3, 0);
  const std::vector<TensorRow> rows = tensor_table(sitting.playhead.step());
  REQUIRE(rows.size() == 3);
  CHECK(rows[0].sharers == "y");
  CHECK(rows[1].shape == "(3, 2)");
  CHECK(rows[1].strides == "(1, 3)");
  CHECK(rows[2].sharers.empty());
}

TEST_CASE("the table of tensors has every size and stride whole, at any width") {
  const TensorRow row = {.name = "hidden_states_of_all_layers",
                         .shape = "(32, 8, 32, 4096, 128)",
                         .strides = "(134217728, 16777216, 524288, 128, 1)",
                         .named_shape = "(L=32, B=8, H=32, T=4096, D=128)",
                         .axes = "(L, B, H, T, D)",
                         .sharers = "cache"};
  for (const float width : {206.0F, 266.0F, 356.0F, 390.0F, 560.0F, 900.0F}) {
    INFO(width);
    const TensorLines table = tensor_lines({row}, width);
    std::string numbers;
    for (const TensorLine& line : table.lines) {
      for (const size_t column : {1, 2}) {
        if (line.kind == TensorLine::Kind::Axes || table.widths.at(column) == 0 || line.cells.at(column).empty())
          continue;
        CHECK(text::width_of(line.cells.at(column), tensor_columns.at(column).font) <= table.widths.at(column) - 6);
        numbers += line.cells.at(column) + " ";
      }
    }
    const std::string strides = " " + row.strides + " ";
    CHECK((numbers == row.shape + strides || numbers == row.named_shape + strides));
    CHECK(table.widths[0] >= text::width_of("TENSORS", column_heading_font) + 15);
    CHECK(table.widths[0] + table.widths[1] + table.widths[2] + table.widths[3] <= width + 0.1F);
  }
}

TEST_CASE("shapes are read in the forms that people write") {
  for (const char* text : {"2, 3", "(2,3)", "[2 3]", "2x3", "2 × 3", "torch.Size([2, 3])"}) {
    CHECK(parse_shape(text) == Sizes{2, 3});
  }
  CHECK(parse_shape("()") == Sizes{});
  for (const char* text : {"", "two", "2.5", "-1", "99999999999999999999"}) CHECK_FALSE(parse_shape(text));
}

TEST_CASE("a missing name is defined above the statement that uses it") {
  const auto defined = [](std::string_view source) {
    Sitting sitting(source);
    CHECK(sitting.player.define_missing_name("2, 3"));
    sitting.player.run_pending();
    CHECK_FALSE(sitting.player.latest().stop);
    return sitting.player.source();
  };
  CHECK(defined("import torch\ny = x.t()") == "import torch\nx = torch.randn(2, 3)\ny = x.t()");
  CHECK(defined("if 0:\n  pass\nelse:\n  x.t()") == "x = torch.randn(2, 3)\nif 0:\n  pass\nelse:\n  x.t()");
  CHECK(defined(">>> x.t()") == ">>> x = torch.randn(2, 3)\n>>> x.t()");
  CHECK(defined("  y = (\n    x.t())") == "  x = torch.randn(2, 3)\n  y = (\n    x.t())");
}

TEST_CASE("a file that holds no program leaves the code alone") {
  constexpr std::string_view no_code = "it is no Python program, notebook or tensor file";
  const std::vector<std::array<std::string_view, 3>> files = {
      {"cut.ipynb", R"({"cells": [)", "it is not a Jupyter notebook, or it is cut off"},
      {"empty.py", "", "it holds no code"},
      {"blank.py", "\xEF\xBB\xBF\r\n", "it holds no code"},
      {"config.json", R"({"hidden_size": 768})", no_code},
      {"DATA.CSV", "a,b\n1,2\n", no_code},
      {"index.html", "<!doctype html>\n<p>Hello</p>\n", no_code}};
  for (const auto& [name, contents, cause] : files) {
    Sitting sitting;
    sitting.open_file(std::string(name), std::string(contents));
    CHECK(sitting.player.source() == transposing);
    CHECK(caption_of(sitting.player).text == fmt::format("Cannot open {}: {}", name, cause));
    sitting.open_file("script", "print(1)");
    CHECK(sitting.player.source() == "print(1)");
    CHECK_FALSE(caption_of(sitting.player).is_error);
  }
}

TEST_CASE("of several files, each is opened or refused by name") {
  Sitting sitting;
  open_files(sitting.player, {{"a.py", archive::memory_source("a = 1")},
                              {"b.csv", archive::memory_source("1,2")},
                              {"c.py", archive::memory_source("c = 3")}});
  CHECK(sitting.player.source() == "a = 1");
  CHECK(sources_in(sitting.store) == Sources{"a = 1", "c = 3", transposing});
  CHECK(sitting.player.notice() == "c.py is in the program menu.");
  CHECK(sitting.player.alert().starts_with("Cannot open b.csv"));
}

}  // namespace stridescope::player
