#pragma once

#include <string_view>

#include "app/application.hpp"

namespace stridescope {

// Takes a link's language, theme and embedding. It comes before any program is opened, since an embedded page must
// leave the reader's drafts alone.
void adopt_link_settings(Application& application, std::string_view address);

// The settings, and then the program.
void follow_link(Application& application, std::string_view address);

}  // namespace stridescope
