#include "app/desktop/system_choices.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace stridescope {
namespace {

// One setting to a line, such as "org.gnome.desktop.interface color-scheme 'prefer-dark'".
std::string gnome_settings() {
  if (std::getenv("XDG_CURRENT_DESKTOP") == nullptr) return "";
  constexpr const char* command =
      "for part in interface a11y.interface; do gsettings list-recursively org.gnome.desktop.$part; done 2>/dev/null";
  // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> pipe(popen(command, "r"), pclose);
  std::string settings;
  std::array<char, 512> line{};
  while (pipe && std::fgets(line.data(), static_cast<int>(line.size()), pipe.get()) != nullptr) settings += line.data();
  return settings;
}

}  // namespace

player::Choices system_choices() {
  const char* gtk_theme = std::getenv("GTK_THEME");
  const std::string settings = gnome_settings() + (gtk_theme != nullptr ? gtk_theme : "");
  const auto has = [&](std::string_view words) { return settings.find(words) != std::string::npos; };
  player::Choices choices = {.language = std::string(text::tag_of(text::system_language()))};
  if (has("'prefer-dark'") || has(":dark")) choices.theme = "dark";
  if (has("high-contrast true") || has("HighContrast")) choices.theme = "high-contrast";
  if (has("enable-animations false")) choices.motion = "reduced";
  return choices;
}

}  // namespace stridescope
