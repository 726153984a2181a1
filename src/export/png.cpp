#include "export/png.hpp"

#include <zlib.h>

#include <array>
#include <memory>
#include <new>

namespace stridescope::exporting {
namespace {

std::string big_endian(uint32_t number) {
  return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U), static_cast<char>(number >> 8U),
          static_cast<char>(number)};
}

std::string png_chunk(const char* type, const std::string& contents) {
  const std::string checked = type + contents;
  const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(checked.data()), checked.size());
  return big_endian(static_cast<uint32_t>(contents.size())) + checked + big_endian(static_cast<uint32_t>(checksum));
}

// Flat colours compress best as they are, so the byte before each row stays 0, for no filter.
std::string deflated_rows(const Image& image) {
  z_stream stream{};
  if (deflateInit(&stream, Z_DEFAULT_COMPRESSION) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, deflateEnd);
  std::string deflated;
  std::vector<Bytef> row(1 + 3 * static_cast<size_t>(image.width));
  std::array<char, 16384> block{};
  for (int y = 0; y < image.height; ++y) {
    Bytef* next = row.data() + 1;
    for (const Pixel *pixel = image.row(y), *end = pixel + image.width; pixel != end; ++pixel) {
      *next++ = static_cast<Bytef>(*pixel >> 16U);
      *next++ = static_cast<Bytef>(*pixel >> 8U);
      *next++ = static_cast<Bytef>(*pixel);
    }
    stream.next_in = row.data();
    stream.avail_in = static_cast<uInt>(row.size());
    do {
      stream.next_out = reinterpret_cast<Bytef*>(block.data());
      stream.avail_out = static_cast<uInt>(block.size());
      deflate(&stream, y + 1 == image.height ? Z_FINISH : Z_NO_FLUSH);
      deflated.append(block.data(), block.size() - stream.avail_out);
    } while (stream.avail_out == 0);
  }
  return deflated;
}

}  // namespace

std::string png_of(const Image& image) {
  const std::string eight_bit_rgb = {8, 2, 0, 0, 0};
  const std::string header =
      big_endian(static_cast<uint32_t>(image.width)) + big_endian(static_cast<uint32_t>(image.height)) + eight_bit_rgb;
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) + png_chunk("IDAT", deflated_rows(image)) +
         png_chunk("IEND", "");
}

}  // namespace stridescope::exporting
