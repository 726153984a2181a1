#include "player/files.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "player/lines.hpp"
#include "python/notebook.hpp"

namespace stridescope::player {
namespace {

[[noreturn]] void refuse_file(std::string_view name, std::string_view cause) {
  throw FileError(fmt::format("Cannot open {}: {}", name, cause));
}

std::string read_stream(std::FILE* stream, std::string_view name) {
  std::string contents;
  std::array<char, 16384> block{};
  while (const size_t count = std::fread(block.data(), 1, block.size(), stream)) {
    contents.append(block.data(), count);
    if (contents.size() > largest_file) refuse_file(name, fmt::format("it is larger than {} MB", largest_file >> 20U));
  }
  if (std::ferror(stream) != 0) refuse_file(name, std::strerror(errno));
  return contents;
}

}  // namespace

std::string read_file(const std::string& path) {
  if (path == "-") return read_stream(stdin, "the standard input");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) refuse_file(path, std::strerror(errno));
  return read_stream(file.get(), path);
}

std::string program_in(std::string_view file_name, std::string contents) {
  if (contents.find('\0') != std::string::npos) refuse_file(file_name, "it is not UTF-8 text");
  if (file_name.ends_with(".ipynb") || trimmed(contents).starts_with('{')) {
    if (auto cells = python::notebook_source(contents)) return std::move(*cells);
  }
  if (file_name.ends_with(".ipynb")) refuse_file(file_name, "it is not a Jupyter notebook, or it is cut off");
  return contents;
}

}  // namespace stridescope::player
