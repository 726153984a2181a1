#pragma once

#include <optional>
#include <string>

#include "scene/scene.hpp"

namespace stridescope::ui {

struct ExportOrder {
  std::string file_name;       // Its ending chooses the format.
  std::optional<size_t> step;  // Without one, the whole run.
  float at = 0;
  scene::View view;  // Its viewport is the size of the stage, to which the caption is added.
  float scale = 1;   // Pixels to the unit. It is lowered if the picture would be too large.
};

struct ExportPreview {
  scene::DisplayList picture;
  scene::Size size;
  int pixel_width = 0, pixel_height = 0;  // Of the file.
};

struct ExportedFile {
  std::string bytes;
  std::string note;  // What had to be left out, if anything.
};

// Makes the files that the export dialog asks for. app/ supplies it, since this layer does not use export/.
class Exporter {
 public:
  virtual ~Exporter() = default;

  // One frame of the order, shrunk to fit `room`.
  virtual ExportPreview preview(const Trace& trace, const ExportOrder& order, scene::Size room) const = 0;

  virtual void start(const Trace& trace, const ExportOrder& order) = 0;
  // Works for a moment, and gives the file once it is complete.
  virtual std::optional<ExportedFile> advance() = 0;
  virtual void cancel() = 0;
  // From 0 to 1, while there is work.
  virtual std::optional<float> progress() const = 0;
};

}  // namespace stridescope::ui
