#pragma once

#include <memory>
#include <string>
#include <vector>

#include "export/palette.hpp"

struct st_gif;

namespace stridescope::exporting {

// Encodes an animation that repeats for ever. Each frame holds only the pixels that changed.
class GifWriter {
 public:
  GifWriter(int width, int height, Palette palette);
  GifWriter(const GifWriter&) = delete;
  GifWriter& operator=(const GifWriter&) = delete;

  void add(const Image& image, int centiseconds);
  size_t bytes_so_far() const { return bytes_.size(); }
  // After at least one frame, and only once.
  std::string finish();

 private:
  Palette palette_;
  std::vector<Pixel> previous_;
  std::vector<uint8_t> indices_;
  std::string bytes_;
  std::unique_ptr<st_gif, int (*)(st_gif*)> encoder_;  // It writes to `bytes_` until it is closed.
};

}  // namespace stridescope::exporting
