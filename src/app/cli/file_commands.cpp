#include "app/cli/file_commands.hpp"

#include <fmt/format.h>

#include "archive/archive.hpp"
#include "archive/report.hpp"

namespace stridescope {
namespace {

void write_note(const std::string& sentence) { write(stderr, "note: " + sentence + "\n"); }

archive::Listing list_file(const std::string& path) {
  return archive::list(archive::file_source(path),
                       [](const std::string& sentence) { write(stderr, "warning: " + sentence + "\n"); });
}

ExitStatus report_failure(std::string_view task, const Error& error) {
  const bool is_unsupported = error.kind == ErrorKind::Unsupported, is_limit = error.kind == ErrorKind::Limit;
  const char* label = is_unsupported ? "unsupported: " : is_limit ? "over a limit: " : "";
  write(stderr, fmt::format("stridescope: Cannot {}: {}{}\n", task, label, error.message));
  return is_unsupported || is_limit ? Refused : Failed;
}

}  // namespace

ExitStatus inspect_file(const std::string& path, bool as_json) {
  try {
    const archive::Listing listing = list_file(path);
    write(stdout, as_json ? archive::leaves_json(listing) : archive::leaves_table(listing));
    for (const std::string& name : archive::unknown_classes(listing)) {
      write_note(fmt::format("The file names {}, which was read as data; nothing was run.", name));
    }
    return Done;
  } catch (const Error& error) {
    return report_failure("read " + path, error);
  }
}

ExitStatus convert_file(const std::string& input, const std::string& output, bool as_libtorch) {
  const std::optional<archive::Format> named = archive::format_for_name(output);
  if (as_libtorch ? named.value_or(archive::Format::Torch) != archive::Format::Torch : !named) {
    write(stderr, as_libtorch ? fmt::format("stridescope: {} names another format than --as libtorch\n", output)
                              : fmt::format("stridescope: {} must end in .pt, .pth, .bin, .ckpt, .safetensors, .npy "
                                            "or .npz, which chooses its format\n",
                                            output));
    return WrongUsage;
  }
  std::string task = "read " + input;
  try {
    const archive::Listing listing = list_file(input);
    task = fmt::format("convert {} to {}", input, output);
    const archive::WriteOptions options{.format = as_libtorch ? archive::Format::Libtorch : *named, .stored = &listing};
    for (const std::string& change : archive::write_file(listing.root, output, options)) write_note(change);
    return Done;
  } catch (const Error& error) {
    return report_failure(task, error);
  }
}

}  // namespace stridescope
