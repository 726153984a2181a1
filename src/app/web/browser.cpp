#include "app/web/browser.hpp"

#include <emscripten/em_js.h>
#include <imgui_internal.h>

#include <cstdlib>
#include <memory>
#include <vector>

// clang-format off
EM_JS(char*, browser_load_drafts, (), { return stringToNewUTF8(Module["services"].loadDrafts()); })
EM_JS(bool, browser_save_drafts, (const char* text), { return Module["services"].saveDrafts(UTF8ToString(text)); })
EM_JS(void, browser_measure_glyph, (unsigned character, float em, float* metrics), {
  HEAPF32.set(Module["services"].measureGlyph(character, em), metrics / 4);
})
EM_JS(bool, browser_paint_glyph, (unsigned character, float em, unsigned char* pixels), {
  const glyph = Module["services"].paintGlyph(character, em);
  HEAPU8.set(glyph.pixels, pixels);
  return glyph.isColored;
})
// clang-format on

namespace stridescope {
namespace {

bool load_browser_glyph(ImFontAtlas* atlas, ImFontConfig* source, ImFontBaked* baked, void* /*data*/, ImWchar character,
                        ImFontGlyph* glyph, float* only_advance) {
  const float density = baked->RasterizerDensity;
  std::array<float, 5> metrics{};
  browser_measure_glyph(character, baked->Size * density, metrics.data());
  const auto [advance, left, top, width, height] = metrics;
  if (only_advance != nullptr) {
    *only_advance = advance / density;
    return true;
  }
  glyph->AdvanceX = advance / density;
  glyph->PackId = ImFontAtlasPackAddRect(atlas, static_cast<int>(width), static_cast<int>(height));
  if (glyph->PackId == ImFontAtlasRectId_Invalid) return false;

  ImTextureRect* place = ImFontAtlasPackGetRect(atlas, glyph->PackId);
  std::vector<unsigned char> pixels(size_t{4} * place->w * place->h);
  glyph->Colored = browser_paint_glyph(character, baked->Size * density, pixels.data());
  glyph->Visible = true;
  glyph->X0 = left / density;
  glyph->Y0 = top / density;
  glyph->X1 = (left + width) / density;
  glyph->Y1 = (top + height) / density;
  ImFontAtlasBakedSetFontGlyphBitmap(atlas, baked, source, glyph, place, pixels.data(), ImTextureFormat_RGBA32,
                                     4 * place->w);
  return true;
}

}  // namespace

std::string BrowserDrafts::load() {
  const std::unique_ptr<char, void (*)(void*)> text(browser_load_drafts(), std::free);
  return text.get();
}

bool BrowserDrafts::save(const std::string& text) { return browser_save_drafts(text.c_str()); }

std::optional<ui::Typeface> BrowserFont::operator()(ImWchar /*character*/) {
  if (font_ == nullptr) {
    static ImFontLoader loader;
    loader.Name = "browser";
    loader.FontSrcContainsGlyph = [](ImFontAtlas*, ImFontConfig*, ImWchar) { return true; };
    loader.FontBakedLoadGlyph = load_browser_glyph;
    ImFontConfig config;
    config.FontLoader = &loader;
    font_ = ImGui::GetIO().Fonts->AddFont(&config);
  }
  return ui::Typeface{.font = font_};
}

}  // namespace stridescope
