#pragma once

#include <exception>
#include <string>
#include <vector>

#include "archive/archive.hpp"
#include "archive/bytes.hpp"

namespace stridescope::archive {

using Warn = std::function<void(const std::string&)>;

struct ZipMember {
  Record record;    // Named by its whole path.
  Source contents;  // Inflated. Its checksum is checked once it has been read from start to end.
};

struct Zip {
  std::vector<ZipMember> members;  // In the directory's order, without folders.
  Record directory;
};

// Reads only the directory and each member's header. `warn` is for the wrong checksum of a member in a folder "data".
Zip read_zip(const Source& file, const Warn& warn);

// A file as minizip's callbacks see it. An exception must not pass through C, so it waits here.
struct ZipStream {
  BufferedSource* input = nullptr;
  Sink* output = nullptr;
  int64_t position = 0;
  std::exception_ptr failure;
};

class ZipWriter {
 public:
  explicit ZipWriter(Sink& sink);
  ZipWriter(const ZipWriter&) = delete;
  ZipWriter& operator=(const ZipWriter&) = delete;
  ~ZipWriter();

  // A member that holds `head` and then `body`. Unless deflated, it starts at a multiple of 64 bytes, as in PyTorch.
  void add(const std::string& name, std::string_view head, const Source& body = {}, bool deflated = false);
  void finish();

 private:
  void check(bool succeeded) const;

  ZipStream stream_;
  void* zip_ = nullptr;
};

}  // namespace stridescope::archive
