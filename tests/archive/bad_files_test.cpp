#include <random>

#include "archive/archive_checks.hpp"
#include "archive/exercise.hpp"
#include "archive/zip.hpp"

namespace stridescope::archive {
namespace {

std::string zip_of(const std::vector<std::pair<std::string, std::string>>& members, bool deflated = false) {
  std::string bytes;
  Sink sink{[&](int64_t offset, std::string_view piece) { bytes.replace(offset, piece.size(), piece); }};
  ZipWriter zip(sink);
  for (const auto& [name, contents] : members) zip.add(name, contents, {}, deflated);
  zip.finish();
  return bytes;
}

// With a storage "0" of four bytes.
std::string archive_of(const std::string& instructions) {
  return zip_of({{"a/data.pkl", "\x80\x02" + instructions + "."}, {"a/data/0", "abcd"}});
}

// `layout` is the instructions for an offset, sizes and strides.
std::string tensor_archive(const std::string& layout, char key = '0', char count = 4) {
  return archive_of(
      fmt::format("ctorch._utils\n_rebuild_tensor_v2\n((U\7storagectorch\nByteStorage\nU\1{}U\3cpuK{}tQ{}\x89NtR", key,
                  count, layout));
}

std::string with_length(std::string prefix, int width, const std::string& header, const std::string& data) {
  append_little_endian(prefix, header.size(), width);
  return prefix + header + data;
}

std::string safetensors_of(const std::string& header) { return with_length("", 8, header, "abcd"); }
std::string npy_of(const std::string& header) { return with_length({"\x93NUMPY\1\0", 8}, 2, header, "abcd"); }

std::string repeated(const std::string& text, int count) {
  std::string result;
  for (; count > 0; --count) result += text;
  return result;
}

void check_refusal(const std::string& bytes, ErrorKind kind, const std::string& cause) {
  const Error error = error_from([&] { load_bytes(bytes); });
  CHECK_MESSAGE(error.message.find(cause) != std::string::npos, error.message, " lacks ", cause);
  CHECK_MESSAGE(error.kind == kind, error.message);
}

void check_bad(const std::string& bytes, const std::string& cause) { check_refusal(bytes, ErrorKind::Runtime, cause); }

constexpr std::array sample_files = {"py_views.pt", "py_legacy.pt", "st_dtypes.safetensors", "np_fortran.npy",
                                     "np_compressed.npz"};

}  // namespace

TEST_CASE("a file of another kind is named") {
  check_bad("", "empty");
  check_bad("version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer");
  check_bad("<!DOCTYPE html><html></html>", "web page");
  check_bad(R"({"name":{"rate": 0.125}})", "JSON");
  check_bad("import torch\nprint(1)\n", "not a tensor file");
  check_bad("\x80\x02}q\1U\5countK\1s.....", "plain pickle");
  check_refusal("L119547037146038801333356L\n.", ErrorKind::Unsupported, "protocol 0 or 1");
  check_bad(zip_of({{"model.pt", "x"}}), R"(no data.pkl and no .npy member, and starts with "model.pt")");
}

TEST_CASE("a file that is cut anywhere is called truncated") {
  for (const char* name : sample_files) {
    const std::string bytes = fixture(name);
    for (int64_t size = std::ssize(bytes) - 1; size > 0; size -= 13) check_bad(bytes.substr(0, size), "truncated");
  }
}

TEST_CASE("a layout must lie within its storage") {
  CHECK(summary(std::get<Tensor>(load_bytes(tensor_archive("K\1K\2\x85K\2\x85")).leaf)) == "uint8 [2] [2] +1: 98 100");
  check_bad(tensor_archive("K\2K\2\x85K\2\x85"), "offset 2 reaches outside its storage of 4 elements");
  check_bad(tensor_archive("K\1K\4\x85K\1\x85"), "outside its storage");
  check_bad(tensor_archive("K\1K\5\x85\x8a\x08\1\1\1\1\1\1\1\x40\x85"), "outside its storage");
  check_bad(tensor_archive("K\1K\2\x85J\xff\xff\xff\xff\x85"), "negative");
  check_bad(tensor_archive("K\1K\2\x85)"), "one stride for each size");
  check_bad(tensor_archive("K\1))", '0', 5), R"(the storage "data/0" needs 5 bytes, and there are only 4)");
  check_bad(tensor_archive("K\1))", '7'), R"(the storage record "data/7" is missing)");
}

TEST_CASE("a broken pickle is refused") {
  check_bad(archive_of("\xff"), "unknown instruction 0xff");
  check_bad(archive_of("h\1"), "never kept");
  check_bad(archive_of("Nt"), "not begun");
  check_bad(archive_of("\x85"), "not made");
  check_bad(archive_of("Nr\xff\xff\xff\xff"), "memo index");
  check_bad(archive_of("X\xff\xff\xff\x7f"), "truncated");
  check_bad(archive_of("\x8c\1\xff"), "not UTF-8");
}

TEST_CASE("depth, repetition and inflation are bounded") {
  check_refusal(archive_of("N" + repeated("\x85", 50'000)), ErrorKind::Limit, "levels deep");
  check_refusal(archive_of("N" + repeated("q\1h\1\x86", 60)), ErrorKind::Limit, "unfolds");
  const std::string bomb = zip_of({{"a/data.pkl", std::string(1 << 20, 'N')}}, true);
  const BudgetScope scope({.memory_bytes = 1 << 19});
  check_refusal(bomb, ErrorKind::Limit, R"(the record "a/data.pkl" inflates too far)");
}

TEST_CASE("a write that fails at any point is reported") {
  const Nest root = load_bytes(fixture("py_views.pt"));
  for (int64_t room = 0; room < 1000; room += 37) {
    const BudgetScope scope({.memory_bytes = room});
    CHECK(error_from([&] { write_bytes(root, {}); }).kind == ErrorKind::Limit);
  }
}

TEST_CASE("a sparse tensor is listed by name, and not written as its parts") {
  const Nest sparse = load_bytes(archive_of("ctorch._utils\n_rebuild_sparse_tensor\nN\x85R"));
  CHECK(sparse.type_name == "torch._utils._rebuild_sparse_tensor");
  CHECK(error_from([&] { write_bytes(sparse, {}); }).kind == ErrorKind::Unsupported);
}

TEST_CASE("a list that holds itself is cut there") {
  CHECK(literal(load_bytes(archive_of("]q\1h\1a"))) == "(<a reference to a container around it>)");
}

TEST_CASE("a wrong checksum is refused, or for a storage reported to whoever asks") {
  std::string bytes = tensor_archive("K\1))");
  bytes[bytes.find("abcd") + 1] = 'x';
  check_bad(bytes, "checksum");
  std::string warning;
  const Nest loaded = load(list(memory_source(bytes), [&](const std::string& text) { warning = text; }));
  CHECK(to_int64s(std::get<Tensor>(loaded.leaf)) == Sizes{'x'});
  CHECK(warning.find("checksum") != std::string::npos);

  bytes[bytes.find("cpu")] = 'g';
  check_bad(bytes, R"("a/data.pkl" does not match its checksum)");
}

TEST_CASE("a safetensors header must account for every byte") {
  const auto entry = [](const char* name, const char* shape, const char* offsets) {
    return fmt::format(R"("{}":{{"dtype":"U8","shape":{},"data_offsets":{}}})", name, shape, offsets);
  };
  const std::string first = entry("a", "[2]", "[0,2]");
  check_bad(safetensors_of("{" + first + "}"), "2 bytes follow");
  check_bad(safetensors_of("{" + first + "," + entry("b", "[3]", "[1,4]") + "}"), "overlaps");
  check_bad(safetensors_of("{" + first + "," + first + "}"), R"(names "a" twice)");
  check_bad(safetensors_of("{" + entry("a", "[5]", "[0,4]") + "}"), "has 4 bytes, and its shape and dtype need 5");
  check_bad(safetensors_of("{" + entry("a", "[-4]", "[0,4]") + "}"), "wrong type");
  check_bad(safetensors_of("{" + entry("a", "[[4]]", "[0,4]") + "}"), "wrong type");
  check_bad(safetensors_of(R"({"a":{}})"), "lacks its dtype");
  check_bad(safetensors_of(R"({"a")"), "not valid JSON");
}

TEST_CASE("an npy header must describe its data") {
  const auto header = [](const char* descr, const char* shape) {
    return npy_of(fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", descr, shape));
  };
  CHECK(summary(std::get<Tensor>(load_bytes(header("'|b1'", "(2L, 1L)")).leaf)) == "bool [2, 1] [1, 1] +0: 1 1");
  check_bad(header("'<f4'", "(2,)"), "needs 8 bytes, and there are only 4");
  check_bad(header("'<f4'", "(-1,)"), "negative");
  check_bad(header("'<f4'", "(4294967296, 4294967296)"), "more elements than");
  check_bad(header("'<f4'", "(1.5,)"), "not a tuple of integers");
  check_refusal(header("'|O'", "(1,)"), ErrorKind::Unsupported, R"(dtype "|O")");
}

TEST_CASE("a file with random damage is read or refused, and never crashes") {
  int refused = 0;
  for (const char* name : sample_files) {
    for (unsigned seed = 0; seed < 60; ++seed) {
      std::mt19937 random(seed);
      std::string bytes = fixture(name);
      const size_t place = random() % bytes.size();
      bytes[place] = static_cast<char>(random());
      refused += exercise(bytes, written_formats[seed % 5]).empty() ? 0 : 1;
    }
  }
  CHECK(refused > 0);
}

}  // namespace stridescope::archive
