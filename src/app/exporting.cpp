#include "app/exporting.hpp"

namespace stridescope {

std::unique_ptr<ui::Exporter> make_exporter(const ui::Fonts& /*fonts*/) { return std::make_unique<ui::Exporter>(); }

}  // namespace stridescope
