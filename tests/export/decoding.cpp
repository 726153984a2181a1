#include "decoding.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC  // The program has its own copy, for PNG alone.
#define STBI_ONLY_PNG
#define STBI_ONLY_GIF
#include <stb/stb_image.h>

namespace stridescope::exporting {

std::vector<DecodedFrame> decoded(const std::string& file) {
  const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
  const int size = static_cast<int>(file.size());
  int width = 0, height = 0, count = 1, channels = 0;
  int* delays = nullptr;
  stbi_uc* rgba = file.starts_with("GIF")
                      ? stbi_load_gif_from_memory(bytes, size, &delays, &width, &height, &count, &channels, 4)
                      : stbi_load_from_memory(bytes, size, &width, &height, &channels, 4);
  std::vector<DecodedFrame> frames;
  const stbi_uc* next = rgba;
  for (int frame = 0; rgba != nullptr && frame < count; ++frame) {
    Image image = {width, height, std::vector<Pixel>(static_cast<size_t>(width) * static_cast<size_t>(height))};
    for (Pixel& pixel : image.pixels) {
      pixel = pixel_of({next[0], next[1], next[2]});
      next += 4;
    }
    frames.push_back({std::move(image), delays != nullptr ? delays[frame] : 0});
  }
  stbi_image_free(rgba);
  stbi_image_free(delays);
  return frames;
}

}  // namespace stridescope::exporting
