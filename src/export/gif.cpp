#include "export/gif.hpp"

#include <cgif.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace stridescope::exporting {
namespace {

// An exception must not pass through the encoder, which is C.
int append_gif_bytes(void* bytes, const uint8_t* more, size_t count) {
  try {
    static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(more), count);
    return 0;
  } catch (const std::bad_alloc&) {
    return -1;
  }
}

}  // namespace

GifWriter::GifWriter(int width, int height, Palette palette)
    : palette_(std::move(palette)),
      previous_(static_cast<size_t>(width) * static_cast<size_t>(height), palette_.colors().front()),
      indices_(previous_.size()),
      encoder_(nullptr, cgif_close) {
  std::vector<uint8_t> table;
  for (const Pixel pixel : palette_.colors()) {
    const scene::Color color = scene::rgb(pixel);
    table.insert(table.end(), {color.red, color.green, color.blue});
  }
  CGIF_Config config{.pGlobalPalette = table.data(),
                     .attrFlags = CGIF_ATTR_IS_ANIMATED,
                     .width = static_cast<uint16_t>(width),
                     .height = static_cast<uint16_t>(height),
                     .numGlobalPaletteEntries = static_cast<uint16_t>(palette_.colors().size()),
                     .numLoops = CGIF_INFINITE_LOOP,
                     .pWriteFn = append_gif_bytes,
                     .pContext = &bytes_};
  encoder_.reset(cgif_newgif(&config));
  if (!encoder_) throw std::bad_alloc();
}

void GifWriter::add(const Image& image, int centiseconds) {
  constexpr size_t stretch = 64;  // Most of a frame is as it was, and is passed over this many pixels at a time.
  const Pixel* pixels = image.pixels.data();
  Pixel* previous = previous_.data();
  uint8_t* indices = indices_.data();
  for (size_t start = 0; start < previous_.size(); start += stretch) {
    const size_t end = std::min(start + stretch, previous_.size());
    if (std::memcmp(pixels + start, previous + start, (end - start) * sizeof(Pixel)) == 0) continue;
    for (size_t i = start; i < end; ++i) {
      if (pixels[i] == previous[i]) continue;
      previous[i] = pixels[i];
      indices[i] = palette_.nearest(pixels[i]);
    }
  }
  CGIF_FrameConfig frame{.pImageData = indices,
                         .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                         .delay = static_cast<uint16_t>(std::min(centiseconds, 0xffff))};
  if (cgif_addframe(encoder_.get(), &frame) != CGIF_OK) throw std::bad_alloc();
}

std::string GifWriter::finish() {
  if (cgif_close(encoder_.release()) != CGIF_OK) throw std::bad_alloc();
  return std::move(bytes_);
}

}  // namespace stridescope::exporting
