#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "player/drafts.hpp"
#include "ui/fonts.hpp"

// What the page lends to the program; web/src/services.ts is the other side.
namespace stridescope {

class BrowserDrafts : public player::DraftStore {
 public:
  std::string load() override;
  bool save(const std::string& text) override;
};

// A character in white, or in its own colours, placed relative to the pen on the baseline.
struct BrowserGlyph {
  float advance = 0;
  int left = 0, top = 0, width = 0, height = 0;
  bool is_colored = false;
  std::vector<uint8_t> rgba;
};

BrowserGlyph browser_glyph(char32_t character, float em_pixels);

// Any character, as the browser draws it with the system's fonts.
class BrowserFont {
 public:
  std::optional<ui::Typeface> operator()(ImWchar character);

 private:
  ImFont* font_ = nullptr;
};

}  // namespace stridescope
