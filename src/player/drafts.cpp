#include "player/drafts.hpp"

#include <nlohmann/json.hpp>

#include "player/lines.hpp"
#include "player/report.hpp"

namespace stridescope::player {
namespace {

constexpr int drafts_version = 1;

}  // namespace

Drafts::Drafts(DraftStore& store) : store_(store) { reload(); }

void Drafts::reload() {
  nlohmann::json stored = nlohmann::json::parse(store_.load(), nullptr, /*allow_exceptions=*/false);
  if (!stored.is_object() || stored["version"] != drafts_version || !stored["drafts"].is_array()) return;
  resumes_ = stored["resumes"] == true;
  sources_.clear();
  for (const nlohmann::json& source : stored["drafts"]) {
    if (source.is_string()) sources_.push_back(source.get<std::string>());
  }
}

void Drafts::replace(std::string_view old_source, const std::string& new_source) {
  if (is_saved_) reload();  // Otherwise the store is behind.
  if (new_source.empty() && old_source.empty() && !resumes_) return;
  std::erase_if(sources_, [&](const std::string& source) { return source == old_source || source == new_source; });
  resumes_ = !new_source.empty();
  if (resumes_) sources_.insert(sources_.begin(), new_source);
  if (sources_.size() > most_kept) sources_.resize(most_kept);

  nlohmann::json stored;
  stored["version"] = drafts_version;
  stored["resumes"] = resumes_;
  stored["drafts"] = sources_;
  is_saved_ = store_.save(json_text(stored));
}

std::string_view telling_line(std::string_view source) {
  for (const std::string_view whole_line : lines_of(source)) {
    const std::string_view line = trimmed(whole_line);
    const bool is_import = line.find("import ") != std::string_view::npos;
    if (line.starts_with("# # ")) return trimmed(line.substr(4));
    if (!is_import && !line.starts_with('#') && line.find_first_of("=(") != std::string_view::npos) return line;
  }
  return line_at(trimmed(source), 1);
}

}  // namespace stridescope::player
