#include "text/catalogue.hpp"

#include <algorithm>

#include "text/plural_rule.hpp"

namespace stridescope::text {
namespace {

// A .mo file starts with these words. Each of its two tables holds a length and a place for every string.
enum MoWord : uint8_t { Magic, Revision, StringCount, KeyTable, TranslationTable, HeaderWords };
constexpr uint32_t mo_magic = 0x950412de;

// Little-endian, as the build asks of msgfmt.
std::optional<uint64_t> mo_word(std::string_view bytes, uint64_t place) {
  if (place + 4 > bytes.size()) return std::nullopt;
  uint64_t word = 0;
  for (size_t byte = 4; byte-- > 0;) word = word << 8U | static_cast<unsigned char>(bytes[place + byte]);
  return word;
}

std::optional<std::string_view> mo_string(std::string_view bytes, uint64_t table, uint64_t index) {
  const auto length = mo_word(bytes, table + 8 * index);
  const auto place = mo_word(bytes, table + 8 * index + 4);
  if (!length || !place || *place + *length > bytes.size()) return std::nullopt;
  return bytes.substr(*place, *length);
}

std::string_view up_to(std::string_view text, char end) { return text.substr(0, text.find(end)); }

std::string_view rule_in(std::string_view header) {
  constexpr std::string_view mark = "plural=";
  const size_t place = header.find(mark);
  return place == std::string_view::npos ? "n != 1" : up_to(up_to(header.substr(place + mark.size()), '\n'), ';');
}

}  // namespace

std::optional<Catalogue> Catalogue::read(std::string_view bytes) {
  const auto header = [&](uint64_t word) { return mo_word(bytes, 4 * word).value_or(0); };
  if (bytes.size() < size_t{4} * HeaderWords || header(Magic) != mo_magic) return std::nullopt;

  Catalogue catalogue;
  for (uint64_t index = 0; index < header(StringCount); ++index) {
    const auto key = mo_string(bytes, header(KeyTable), index);
    const auto forms = mo_string(bytes, header(TranslationTable), index);
    if (!key || !forms) return std::nullopt;
    if (key->empty()) {
      catalogue.plural_rule_ = rule_in(*forms);
    } else {
      catalogue.entries_.push_back({up_to(*key, '\0'), *forms});
    }
  }
  if (!std::ranges::is_sorted(catalogue.entries_, {}, &Entry::key)) return std::nullopt;
  return catalogue;
}

std::optional<std::string_view> Catalogue::find(std::string_view key) const {
  const auto found = std::ranges::lower_bound(entries_, key, {}, &Entry::key);
  if (found == entries_.end() || found->key != key) return std::nullopt;
  return up_to(found->forms, '\0');
}

std::optional<std::string_view> Catalogue::find(std::string_view key, int64_t count) const {
  const auto found = std::ranges::lower_bound(entries_, key, {}, &Entry::key);
  if (found == entries_.end() || found->key != key) return std::nullopt;
  const std::optional<uint64_t> form = plural_form(plural_rule_, count);
  if (!form) return std::nullopt;

  std::string_view forms = found->forms;
  for (uint64_t skipped = 0; skipped < *form; ++skipped) {
    const size_t end = forms.find('\0');
    if (end == std::string_view::npos) return std::nullopt;
    forms.remove_prefix(end + 1);
  }
  return up_to(forms, '\0');
}

}  // namespace stridescope::text
