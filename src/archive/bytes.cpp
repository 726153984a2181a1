#include "archive/bytes.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>

namespace stridescope::archive {

void fail_corrupt(std::string_view cause) { fail("the file is corrupt: {}", cause); }

void fail_truncated(std::string_view what, int64_t needed, int64_t size) {
  fail("the file is truncated or corrupt: {} needs {} bytes, and there are only {}", what, needed, size);
}

bool is_utf8(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), [](char byte) { return (byte & 0x80) == 0; })) return true;
  return json_string(text) == nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::ignore);
}

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string in_quotes(std::string_view text) {
  constexpr size_t longest = 120;
  return json_string(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
}

uint64_t little_endian(std::string_view bytes) {
  uint64_t value = 0;
  for (size_t place = bytes.size(); place-- > 0;) value = value << 8U | static_cast<unsigned char>(bytes[place]);
  return value;
}

void append_little_endian(std::string& bytes, uint64_t value, int width) {
  for (; width > 0; --width, value >>= 8U) bytes += static_cast<char>(value & 0xFFU);
}

Source memory_source(std::string bytes) {
  auto kept = std::make_shared<const std::string>(std::move(bytes));
  return {std::ssize(*kept),
          [kept](int64_t offset, std::span<char> out) { std::copy_n(kept->data() + offset, out.size(), out.data()); }};
}

std::string read_bytes(const Source& source, int64_t offset, int64_t count) {
  std::string bytes(static_cast<size_t>(count), '\0');
  if (count > 0) source.read(offset, bytes);
  return bytes;
}

Source slice(Source source, int64_t offset, int64_t count) {
  return {count, [read = std::move(source.read), offset](int64_t at, std::span<char> out) { read(offset + at, out); }};
}

Source byte_swapped(Source source, int64_t width) {
  return {source.size, [read = std::move(source.read), width](int64_t offset, std::span<char> out) {
            read(offset, out);
            for (int64_t at = 0; at + width <= std::ssize(out); at += width) {
              std::reverse(out.data() + at, out.data() + at + width);
            }
          }};
}

void for_each_piece(const Source& source, const std::function<void(std::string_view)>& take) {
  constexpr int64_t piece = 1 << 20;
  for (int64_t at = 0; at < source.size; at += piece) take(read_bytes(source, at, std::min(piece, source.size - at)));
}

void BufferedSource::read(int64_t offset, std::span<char> bytes) {
  constexpr int64_t block_size = 1024;
  const int64_t count = std::ssize(bytes);
  if (count == 0) return;
  if (count > block_size) return source_.read(offset, bytes);
  if (!recent_.holds(offset, count)) std::swap(recent_, older_);
  if (!recent_.holds(offset, count)) {
    recent_ = {offset, read_bytes(source_, offset, std::min(block_size, size() - offset))};
  }
  std::copy_n(recent_.bytes.data() + (offset - recent_.offset), count, bytes.data());
}

void Sink::write(int64_t offset, std::string_view bytes) {
  write_at(offset, bytes);
  size = std::max<int64_t>(size, offset + std::ssize(bytes));
}

void Sink::append(const Source& source) {
  for_each_piece(source, [this](std::string_view piece) { append(piece); });
}

}  // namespace stridescope::archive
