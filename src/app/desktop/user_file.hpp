#pragma once

#include <filesystem>

#include "player/drafts.hpp"

namespace stridescope {

// A file in one of the user's own folders.
class UserFile : public player::DraftStore {
 public:
  // stridescope/drafts-v1.json in the state folder.
  static UserFile for_drafts();
  // stridescope/settings.json in the configuration folder.
  static UserFile for_settings();

  std::string load() override;
  bool save(const std::string& text) override;

 private:
  UserFile(const std::filesystem::path& folder, const char* name);

  std::filesystem::path path_;  // Empty if the user has no such folder.
};

}  // namespace stridescope
