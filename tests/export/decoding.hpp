#pragma once

#include <string>
#include <vector>

#include "export/image.hpp"

namespace stridescope::exporting {

struct DecodedFrame {
  Image image;
  int milliseconds = 0;
};

// A PNG's one frame or a GIF's many, as stb_image reads them. Empty if it cannot.
std::vector<DecodedFrame> decoded(const std::string& file);

}  // namespace stridescope::exporting
