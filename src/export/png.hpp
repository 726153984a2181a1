#pragma once

#include <string>

#include "export/image.hpp"

namespace stridescope::exporting {

std::string png_of(const Image& image);

}  // namespace stridescope::exporting
