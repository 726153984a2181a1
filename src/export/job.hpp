#pragma once

#include <memory>
#include <optional>
#include <string>

#include "export/footage.hpp"
#include "export/glyphs.hpp"

namespace stridescope::exporting {

class Animation;

enum class Format : uint8_t { Svg, Png, Gif };

// By its ending, in either case.
std::optional<Format> format_for_name(std::string_view file_name);

struct Request {
  Format format = Format::Png;
  Framing framing;
  std::optional<size_t> step;  // Without one, a GIF plays the whole run and a still shows the last step.
  std::optional<float> at;     // Without it, a GIF starts at the beginning and a still shows the end.
  GlyphFallback fallback;
};

inline constexpr int longest_side = 8192;
int64_t most_pixels(Format format);
bool is_within_limits(const Request& request);

// Makes one file, a frame at a time, so that its caller can show progress. Destroying it cancels it.
class Job {
 public:
  // The request is within limits, and its step is one of the trace's. The job keeps what it needs of the trace.
  // With no steps, it draws why the program stopped.
  Job(const Trace& trace, Request request);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  void advance();
  bool is_done() const { return !file_.empty(); }
  // From 0 to 1.
  float progress() const;

  // Once it is done.
  const std::string& file() const { return file_; }
  // What a GIF left out in order to stay small, if anything.
  std::string note() const;

 private:
  Request request_;
  Footage footage_;
  std::unique_ptr<Animation> animation_;
  std::string file_;
};

}  // namespace stridescope::exporting
