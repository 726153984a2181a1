#pragma once

namespace stridescope::ui {

// Makes the files that the export dialog asks for. app/ supplies it, since this layer does not use export/.
class Exporter {
 public:
  virtual ~Exporter() = default;
};

}  // namespace stridescope::ui
