#pragma once

#include <filesystem>

#include "player/drafts.hpp"

namespace stridescope {

// stridescope/drafts-v1.json in the user's state folder.
class DraftFile : public player::DraftStore {
 public:
  DraftFile();

  std::string load() override;
  bool save(const std::string& text) override;

 private:
  std::filesystem::path path_;  // Empty if the user has no such folder.
};

}  // namespace stridescope
