#include "text/language.hpp"

#include <algorithm>
#include <cstdlib>
#include <forward_list>

#include "text/catalogue.hpp"

#ifndef __EMSCRIPTEN__
#include "embedded/language_files.hpp"
#endif

namespace stridescope::text {
namespace {

struct LanguageFacts {
  std::string_view tag, markup_tag, name;
  bool has_fonts = false;
};

const LanguageFacts& facts_of(Language language) {
  static constexpr std::array<LanguageFacts, languages.size()> facts = {{{"en", "en", "English"},
                                                                         {"zh", "zh-Hans", "简体中文", true},
                                                                         {"ja", "ja", "日本語", true},
                                                                         {"ru", "ru", "Русский"}}};
  return facts.at(static_cast<size_t>(language));
}

std::string catalogue_name(Language language) { return std::string(tag_of(language)) + ".mo"; }

std::string font_name(Language language, bool is_bold) {
  return std::string(tag_of(language)) + (is_bold ? "-Bold.otf" : "-Regular.otf");
}

std::vector<std::string> file_names(Language language) {
  std::vector<std::string> names;
#ifdef __EMSCRIPTEN__
  names.assign(own_font_names.begin(), own_font_names.end());
#endif
  if (facts_of(language).has_fonts) names.insert(names.end(), {font_name(language, false), font_name(language, true)});
  if (language != Language::English) names.push_back(catalogue_name(language));
  return names;
}

struct InstalledFile {
  std::string name, bytes;
};

struct Speech {
  Language language = Language::English;
  Catalogue catalogue;
  int64_t revision = 0;
  std::forward_list<InstalledFile> installed;  // The newest first. None is removed, since views are handed out.
};

Speech& speech() {
  thread_local Speech only;  // An engine's thread speaks the language of each job.
  return only;
}

std::string_view language_file(std::string_view name) {
  for (const InstalledFile& file : speech().installed) {
    if (file.name == name) return file.bytes;
  }
#ifdef __EMSCRIPTEN__
  return {};
#else
  return embedded::bytes_of(embedded::language_files(), name);
#endif
}

void load_catalogue() {
  speech().catalogue = Catalogue::read(language_file(catalogue_name(speech().language))).value_or(Catalogue());
  ++speech().revision;
}

bool is_font(std::string_view bytes) {
  constexpr std::string_view truetype_mark("\0\1\0\0", 4);
  return bytes.starts_with("OTTO") || bytes.starts_with(truetype_mark);
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

std::string_view tag_of(Language language) { return facts_of(language).tag; }
std::string_view markup_tag_of(Language language) { return facts_of(language).markup_tag; }
std::string_view name_of(Language language) { return facts_of(language).name; }

std::optional<Language> language_for(std::string_view tag) {
  tag.remove_prefix(std::min(tag.find_first_not_of(' '), tag.size()));
  std::string primary(tag.substr(0, tag.find_first_of("-_.@; ")));
  for (char& letter : primary) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  for (const Language language : languages) {
    if (tag_of(language) == primary) return language;
  }
  return std::nullopt;
}

Language preferred_language(std::string_view tags) {
  while (!tags.empty()) {
    const std::string_view tag = tags.substr(0, tags.find_first_of(",:"));
    if (const auto language = language_for(tag)) return *language;
    tags.remove_prefix(std::min(tag.size() + 1, tags.size()));
  }
  return Language::English;
}

Language system_language() {
  std::string locale = environment_variable("LC_ALL");
  if (locale == "C" || locale == "POSIX") return Language::English;  // How scripts ask for no translation.
  if (locale.empty()) locale = environment_variable("LC_MESSAGES");
  if (locale.empty()) locale = environment_variable("LANG");
  return preferred_language(environment_variable("LANGUAGE") + ":" + locale);
}

Language current_language() { return speech().language; }

void set_language(Language language) {
  if (language == speech().language) return;
  speech().language = language;
  load_catalogue();
}

int64_t wording_revision() { return speech().revision; }

std::vector<std::string> missing_language_files() {
  std::vector<std::string> names = file_names(current_language());
  std::erase_if(names, [](const std::string& name) { return !language_file(name).empty(); });
  return names;
}

bool install_language_file(std::string_view name, std::string bytes) {
  const bool is_known = std::ranges::any_of(
      languages, [&](Language language) { return std::ranges::count(file_names(language), name) > 0; });
  const bool is_sound = name.ends_with(".mo") ? Catalogue::read(bytes).has_value() : is_font(bytes);
  if (!is_known || !is_sound) return false;
  speech().installed.push_front({std::string(name), std::move(bytes)});
  load_catalogue();
  return true;
}

std::string_view installed_font(std::string_view name) { return language_file(name); }

std::string_view language_font(Language language, bool is_bold) { return language_file(font_name(language, is_bold)); }

const Catalogue& current_catalogue() { return speech().catalogue; }

}  // namespace stridescope::text
