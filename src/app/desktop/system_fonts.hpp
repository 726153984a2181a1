#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ui/fonts.hpp"

namespace stridescope {

// The system's fonts, for characters that the embedded ones lack. A file is loaded when it is first needed.
class SystemFonts {
 public:
  std::optional<ui::Typeface> operator()(ImWchar character);

 private:
  std::optional<ui::Typeface> search(ImWchar character);

  std::map<ImWchar, std::optional<ui::Typeface>> by_character_;
  std::map<std::string, std::optional<ui::Typeface>> by_path_;
};

}  // namespace stridescope
