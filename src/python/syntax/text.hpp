#pragma once

#include <exception>
#include <string>
#include <vector>

#include "python/source.hpp"

namespace stridescope::python {

// Code whose every byte remembers where it was in the user's text. Lines end in a bare "\n".
struct SourceText {
  struct Origin {
    int32_t offset = 0;
    int32_t line = 0;
  };

  void append(char byte, Origin origin) {
    bytes += byte;
    origins.push_back(origin);
  }
  void append(const SourceText& other) {
    bytes += other.bytes;
    origins.insert(origins.end(), other.origins.begin(), other.origins.end());
  }
  void drop_front(size_t count) {
    bytes.erase(0, count);
    if (!origins.empty()) origins.erase(origins.begin(), origins.begin() + static_cast<std::ptrdiff_t>(count));
  }
  Span span(size_t begin, size_t end) const {
    if (origins.empty()) return {};
    const auto origin = [this](size_t at) { return at < origins.size() ? origins[at] : origins.back(); };
    return {origin(begin).offset, origin(end).offset, origin(begin).line};
  }

  std::string bytes;
  std::vector<Origin> origins;  // Empty for text that is not the user's.
};

struct SyntaxError : std::exception {
  SyntaxError(std::string text, Span where, std::string class_name = "SyntaxError")
      : type(std::move(class_name)), message(std::move(text)), span(where) {}

  std::string type, message;
  Span span;
};

}  // namespace stridescope::python
