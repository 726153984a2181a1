#pragma once

#include "player/settings.hpp"

namespace stridescope {

// In the browser's local storage.
class BrowserSettings : public player::DraftStore {
 public:
  std::string load() override;
  bool save(const std::string& text) override;
};

// The language, theme and motion that the browser asks for.
player::Choices browser_choices();

// Without its # part.
std::string browser_address();

}  // namespace stridescope
