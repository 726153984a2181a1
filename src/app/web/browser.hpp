#pragma once

#include <optional>

#include "player/drafts.hpp"
#include "ui/fonts.hpp"

// What the page lends to the program; web/src/services.ts is the other side.
namespace stridescope {

class BrowserDrafts : public player::DraftStore {
 public:
  std::string load() override;
  bool save(const std::string& text) override;
};

text::PaintedGlyph browser_glyph(char32_t character, float em_pixels);

// Any character, as the browser draws it with the system's fonts.
class BrowserFont {
 public:
  std::optional<ui::Typeface> operator()(ImWchar character);

 private:
  std::optional<ui::Typeface> typeface_;
};

}  // namespace stridescope
