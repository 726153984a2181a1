#pragma once

#include <memory>

#include "ui/exporter.hpp"

namespace stridescope {

std::unique_ptr<ui::Exporter> make_exporter();

}  // namespace stridescope
