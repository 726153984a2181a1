#pragma once

#include <memory>

#include "ui/exporter.hpp"
#include "ui/fonts.hpp"

namespace stridescope {

std::unique_ptr<ui::Exporter> make_exporter(const ui::Fonts& fonts);

}  // namespace stridescope
