#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace stridescope::text {

// The translations of one language, as gettext's msgfmt compiles them. An empty one leaves everything in English.
class Catalogue {
 public:
  struct Entry {
    std::string_view key;    // The English, in the singular; after the context and `context_end`, if it has one.
    std::string_view forms;  // With a zero byte between one plural form and the next.
  };
  static constexpr char context_end = '\x04';

  // Nothing if the file is damaged. `bytes` must outlive the catalogue.
  static std::optional<Catalogue> read(std::string_view bytes);

  std::optional<std::string_view> find(std::string_view key) const;
  std::optional<std::string_view> find(std::string_view key, int64_t count) const;

  // In the order of their keys.
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
  std::string_view plural_rule_;
};

}  // namespace stridescope::text
