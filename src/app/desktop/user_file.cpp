#include "app/desktop/user_file.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <random>

#include "player/files.hpp"

namespace stridescope {
namespace {

std::filesystem::path user_folder(const char* xdg_variable, const char* under_home) {
  const auto folder_in = [](const char* variable) {
    const char* value = std::getenv(variable);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  if (folder_in(xdg_variable).is_absolute()) return folder_in(xdg_variable);
  return folder_in("HOME").empty() ? folder_in("LOCALAPPDATA") : folder_in("HOME") / under_home;
}

bool write_whole(const std::filesystem::path& path, const std::string& text) {
  std::FILE* file = std::fopen(path.string().c_str(), "wb");
  if (file == nullptr) return false;
  const bool was_written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  return std::fclose(file) == 0 && was_written;
}

}  // namespace

UserFile::UserFile(const std::filesystem::path& folder, const char* name) {
  if (!folder.empty()) path_ = folder / "stridescope" / name;
}

UserFile UserFile::for_drafts() { return {user_folder("XDG_STATE_HOME", ".local/state"), "drafts-v1.json"}; }

UserFile UserFile::for_settings() { return {user_folder("XDG_CONFIG_HOME", ".config"), "settings.json"}; }

std::string UserFile::load() {
  try {
    return player::read_file(path_.string());
  } catch (const player::FileError&) {
    return "";
  }
}

// Written under another name first, so that a full disk or a crash leaves the old file whole.
bool UserFile::save(const std::string& text) {
  if (path_.empty()) return false;
  std::error_code error;
  std::filesystem::create_directories(path_.parent_path(), error);
  const std::filesystem::path temporary = fmt::format("{}.{}", path_.string(), std::random_device()());
  if (write_whole(temporary, text)) {
    std::filesystem::rename(temporary, path_, error);
    if (!error) return true;
  }
  std::filesystem::remove(temporary, error);
  return false;
}

}  // namespace stridescope
