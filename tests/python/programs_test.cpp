#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "python/run.hpp"

namespace {

std::string contents_of(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

// Each .out holds what CPython 3.13 printed, and the error that ended the program, if one did.
TEST_CASE("programs print what CPython prints") {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator("tests/python/programs")) {
    std::filesystem::path path = entry.path();
    if (path.extension() != ".py") continue;
    CAPTURE(path.string());
    const stridescope::python::Outcome outcome = stridescope::python::run(contents_of(path));
    const std::string report = outcome.error ? "--- error\n" + outcome.error->text() + "\n" : "";
    CHECK(outcome.output + report == contents_of(path.replace_extension(".out")));
    ++count;
  }
  CHECK(count > 0);
}
