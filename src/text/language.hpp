#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stridescope::text {

enum class Language : uint8_t { English, Chinese, Japanese, Russian };

inline constexpr std::array<Language, 4> languages = {Language::English, Language::Chinese, Language::Japanese,
                                                      Language::Russian};

// "en", "zh", "ja" or "ru", as links, settings and flags hold it.
std::string_view tag_of(Language language);
// For a `lang` attribute, where Chinese needs its script too.
std::string_view markup_tag_of(Language language);
// What the language calls itself.
std::string_view name_of(Language language);

// Takes a tag or a locale in any spelling: "zh", "zh-CN", "zh_Hans", "ru_RU.UTF-8".
std::optional<Language> language_for(std::string_view tag);
// The first that we have of some tags, which commas or colons separate; otherwise English.
Language preferred_language(std::string_view tags);
// From LANGUAGE, LC_ALL, LC_MESSAGES and LANG.
Language system_language();

// English, until it is set.
Language current_language();
void set_language(Language language);
// Changes whenever `say` may answer differently, so that text which was kept can be made again.
int64_t wording_revision();

// A language has a catalogue, such as "ja.mo", and may have fonts. The native programs hold them all. The page
// installs those that the current language misses, and speaks English until it has done so. It also starts without the
// letters of its own fonts beyond ASCII, so every language misses those fonts.
std::vector<std::string> missing_language_files();
// False if the file is not one of a language, or is a damaged catalogue.
bool install_language_file(std::string_view name, std::string bytes);

// In the order of `Face`.
inline constexpr std::array<std::string_view, 5> own_font_names = {"Inter-Regular.otf", "Inter-Medium.otf",
                                                                   "Inter-SemiBold.otf", "JetBrainsMono-Regular.ttf",
                                                                   "JetBrainsMono-Bold.ttf"};

// These are empty where the language has no such file, or it is not installed. They live as long as the program.
std::string_view installed_font(std::string_view name);
std::string_view language_font(Language language, bool is_bold);
class Catalogue;
const Catalogue& current_catalogue();

}  // namespace stridescope::text
