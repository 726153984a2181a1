#pragma once

#include "text/language.hpp"

namespace stridescope::text {

// Switches the language for one scope.
struct Speaking {
  explicit Speaking(Language language) { set_language(language); }
  Speaking(const Speaking&) = delete;
  Speaking& operator=(const Speaking&) = delete;
  ~Speaking() { set_language(Language::English); }
};

}  // namespace stridescope::text
