#include "engine/pasted_error.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "archive/archive.hpp"
#include "embedded/engine_sources.hpp"
#include "engine/advised_run.hpp"
#include "player/documents/lines.hpp"
#include "python/error_report.hpp"
#include "text/message.hpp"

namespace stridescope::engine {
namespace {

constexpr std::string_view example_mark = "  # example";
constexpr std::string_view way_mark = "\n#> ";

std::string as_python_string(std::string_view text) {
  std::string literal = "'";
  for (const char byte : text) {
    if (byte == '\n' || byte == '\'' || byte == '\\') literal += '\\';
    literal += byte == '\n' ? 'n' : byte;
  }
  return literal + "'";
}

// The recipes are Python, in error_programs/. Empty if none knows the message.
std::string program_for(const python::ErrorReport& report) {
  const auto find_recipes = [](const std::string& path) -> std::optional<archive::Source> {
    const std::string_view file = embedded::bytes_of(embedded::engine_sources(), path.substr(path.find('/') + 1));
    return file.empty() ? std::nullopt : std::optional(archive::memory_source(std::string(file)));
  };
  const std::string_view text = report.text;
  const std::string call = fmt::format("program_for({}, {})", as_python_string(text.substr(report.last_error)),
                                       as_python_string(text.substr(0, report.last_error)));
  const std::string_view imports =
      "from engine.error_programs import calls, checkpoints, devices, gradients, layers, losses, sequences, shapes\n"
      "from engine.error_programs.matching import program_for\n";
  return bindings::evaluate_after(imports, {call}, {.find_file = find_recipes}).at(0).text;
}

std::string with_comments(std::string_view program, std::string_view pasted) {
  std::string whole;
  for (const std::string_view line : player::lines_of(player::trimmed(program))) {
    const bool is_example = line.ends_with(example_mark);
    whole += is_example
                 ? fmt::format("{}  # {}\n", line.substr(0, line.size() - example_mark.size()), text::say("an example"))
                 : fmt::format("{}\n", line);
  }
  whole += fmt::format("\n# {}\n", text::say("The program above was made from this error:"));
  // The bar keeps a pasted line from being read as a cell's mark or a control.
  for (const std::string_view line : player::lines_of(player::trimmed(pasted)))
    whole += line.empty() ? "# |\n" : fmt::format("# | {}\n", line);
  return whole;
}

// Where the advice has none of its own, the recipe's ways out that run. They follow the program's last line.
void add_ways_out(Stop& stop, std::string_view recipe, std::string_view pasted, bindings::RunOptions options) {
  constexpr size_t most_ways = 2;
  const size_t ways = recipe.find(way_mark);
  if (ways == std::string_view::npos || !stop.fixes.empty()) return;
  options.calculates = options.records_steps = false;
  const std::string_view before_last_line = recipe.substr(0, recipe.rfind('\n', ways - 1) + 1);
  for (std::string_view way : player::lines_of(player::trimmed(recipe.substr(ways)))) {
    way.remove_prefix(way_mark.size() - 1);
    std::string source = with_comments(fmt::format("{}{}", before_last_line, way), pasted);
    if (stop.fixes.size() < most_ways && !bindings::run_program(source, options).stop)
      stop.fixes.push_back({Message(std::string(way)), std::move(source)});
  }
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char byte) { return byte == ' ' || byte == '\n' || byte == '\t'; });
  return text;
}

void add_caveats(Trace& trace, std::string_view program, const python::ErrorReport& report) {
  if (const size_t example = program.find(example_mark); example != std::string_view::npos) {
    const auto line = static_cast<int>(std::ranges::count(program.substr(0, example), '\n')) + 1;
    trace.notes.push_back(
        {NoteLevel::Info, line,
         worded("The message does not give every size. Those that are marked are examples: put in your own.")});
  }
  if (without_blanks(report.text).find(without_blanks(trace.stop->message)) == std::string::npos) {
    trace.notes.push_back({NoteLevel::Info, trace.stop->span.line,
                           worded("This is the same error, in the words of the PyTorch that Stridescope follows.")});
  }
}

ErrorRun unknown_error(const python::ErrorReport& report) {
  const Message advice = report.text.find("device-side assert") != std::string::npos
                             ? worded(
                                   "a GPU does not say which call failed. Run the program on the CPU, and paste the "
                                   "error that it gives there")
                             : worded(
                                   "no program can be made from this error. Paste the code that raised it, and you "
                                   "will be asked for the shapes of its tensors");
  return {.trace = {.stop = Stop{.kind = StopKind::Unsupported,
                                 .type = "Unsupported",
                                 .message = advice.english(),
                                 .wording = advice}}};
}

}  // namespace

std::optional<ErrorRun> run_pasted_error(std::string_view text, const bindings::RunOptions& options) {
  const std::optional<python::ErrorReport> report = python::read_error_report(text);
  if (!report) return std::nullopt;
  if (const std::string recipe = program_for(*report); !recipe.empty()) {
    const std::string program = recipe.substr(0, recipe.find(way_mark));
    ErrorRun run = {with_comments(program, report->text)};
    run.trace = run_with_advice(*run.program, options, /*trials_calculate=*/false);
    // Sizes that were changed by hand may raise nothing.
    if (run.trace.stop && run.trace.stop->kind == StopKind::Raised) {
      run.trace.notes.clear();  // They would be about our code, and not the user's.
      add_caveats(run.trace, program, *report);
      add_ways_out(*run.trace.stop, recipe, report->text, options);
      return run;
    }
  }
  return report->is_certain ? std::optional(unknown_error(*report)) : std::nullopt;
}

}  // namespace stridescope::engine
