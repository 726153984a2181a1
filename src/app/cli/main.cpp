#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cstdio>
#include <string>

#include "app/cli/console.hpp"
#include "app/cli/file_commands.hpp"
#include "bindings/run.hpp"
#include "player/advised_run.hpp"
#include "player/files.hpp"
#include "player/report.hpp"
#include "player/tensor_files.hpp"

namespace stridescope {
namespace {

bool was_refused(const Trace& trace) {
  return trace.stop && (trace.stop->kind == StopKind::Unsupported || trace.stop->kind == StopKind::Limit);
}

ExitStatus run_file(const std::string& path, bool wants_trace) {
  const std::string source = player::program_in(path, player::read_file(path));
  const Trace trace = player::run_with_advice(
      source, {.effort = bindings::Effort::Long, .records_steps = wants_trace, .find_file = player::files_under(".")});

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

  bool as_json = false;
  CLI::App* inspect = program.add_subcommand("inspect", "List the tensors and other values in a tensor file");
  inspect->add_option("FILE", path, "A PyTorch, libtorch, safetensors, npy or npz file")->required();
  inspect->add_flag("--json", as_json, "Print JSON, with the values of tensors of up to 10,000 elements");

  std::string converted, kind;
  CLI::App* convert = program.add_subcommand("convert", "Write a tensor file in another format");
  convert->add_option("IN", path, "A tensor file")->required();
  convert->add_option("OUT", converted, "Its ending chooses the format: .pt, .safetensors, .npy or .npz")->required();
  convert->add_option("--as", kind, "Write what InputArchive reads, not torch.load")
      ->check(CLI::IsMember({"libtorch"}));

  try {
    program.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? Done : WrongUsage;
  }
  if (program.get_subcommands().empty()) {
    write(stderr, program.help());
    return WrongUsage;
  }
  if (inspect->parsed()) return inspect_file(path, as_json);
  if (convert->parsed()) return convert_file(path, converted, !kind.empty());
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
