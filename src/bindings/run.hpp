#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "archive/source.hpp"
#include "trace/trace.hpp"

namespace stridescope::bindings {

// Gives the file that a program names, or nothing if there is none. Throws an Error for one that it may not read.
using FileFinder = std::function<std::optional<archive::Source>(const std::string& path)>;

struct RunOptions {
  bool records_steps = true;
  FileFinder find_file;             // Without one, a program reads only what it has written.
  int64_t fuel = 100'000'000;       // About 5 s.
  bool calculates = true;           // Otherwise all work on floats is skipped, however cheap.
  std::string path = "program.py";  // Its `__file__`. `import` asks `find_file` for files beside it.
  bool has_gpu = false;             // What torch.cuda.is_available() says. An explicit "cuda" works without it.
  int64_t* fuel_spent = nullptr;    // If set, the run adds what it spends.
};

// Cleans up a paste, runs it and records its steps. Never throws, and the same source always gives the same trace.
Trace run_program(std::string_view source, const RunOptions& options = {});

// What `str` gives for an expression, or why there is no such text.
struct Evaluation {
  std::string text;
  std::optional<Stop> stop;
};

// Runs a program and then evaluates each expression among its globals. An exception that ends the program is no
// obstacle; any other stop is every expression's stop.
std::vector<Evaluation> evaluate_after(std::string_view source, const std::vector<std::string>& expressions,
                                       RunOptions options = {});

}  // namespace stridescope::bindings
