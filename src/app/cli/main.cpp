#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cstdio>
#include <string>

#include "bindings/run.hpp"
#include "player/files.hpp"
#include "player/report.hpp"

namespace stridescope {
namespace {

enum ExitStatus : uint8_t { Done = 0, Failed = 1, WrongUsage = 2, Refused = 3 };

void write(std::FILE* stream, std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0) {
    throw std::system_error(errno, std::generic_category(), "Cannot write the output");
  }
}

bool was_refused(const Trace& trace) {
  return trace.stop && (trace.stop->kind == StopKind::Unsupported || trace.stop->kind == StopKind::Limit);
}

ExitStatus run_file(const std::string& path, bool wants_trace) {
  const std::string source = player::program_in(path, player::read_file(path));
  const Trace trace = bindings::run_program(source, {.effort = bindings::Effort::Long, .records_steps = wants_trace});

  write(stdout, wants_trace ? player::trace_json(trace) + "\n" : trace.printed);
  for (const Note& note : trace.notes) write(stderr, player::describe(note) + "\n");
  if (!trace.stop) return Done;

  write(stderr, player::describe(*trace.stop, path == "-" ? "<stdin>" : path, source) + "\n");
  if (was_refused(trace)) return Refused;
  return wants_trace ? Done : Failed;
}

ExitStatus run_command_line(int count, char** arguments) {
  CLI::App program("Runs PyTorch programs about shapes, strides and packing, without PyTorch.", "stridescope");
  program.set_version_flag("--version", "stridescope " STRIDESCOPE_VERSION);
  program.require_subcommand(0, 1);
  program.footer(
      "Exit status: 0 done, 1 the program raised or the file is bad, 2 wrong usage,\n"
      "3 unsupported or over a limit.");

  std::string path;
  CLI::App* run = program.add_subcommand("run", "Print what the program prints");
  CLI::App* trace = program.add_subcommand("trace", "Print the program's steps and their captions as JSON");
  for (CLI::App* command : {run, trace}) {
    command->add_option("FILE", path, "A Python file or a notebook; - is the standard input")->required();
  }

  try {
    program.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? Done : WrongUsage;
  }
  if (program.get_subcommands().empty()) {
    write(stderr, program.help());
    return WrongUsage;
  }
  return run_file(path, trace->parsed());
}

}  // namespace
}  // namespace stridescope

int main(int count, char** arguments) {
  try {
    return stridescope::run_command_line(count, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "stridescope: %s\n", error.what());
    return stridescope::Failed;
  }
}
