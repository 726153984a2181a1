#pragma once

#include "archive/archive.hpp"
#include "recording/codec.hpp"

namespace stridescope::engine {

// A file of torch.save, of which the recorder kept only the places of records and tensors, and a few tiny storages.
struct LoggedFile {
  std::string name;
  std::string value_name;  // As in a FileAccess.
  archive::Listing listing;
};

LoggedFile read_logged_file(recording::Codec codec);

}  // namespace stridescope::engine
