#include "export/job.hpp"

#include <cctype>

#include "export/animation.hpp"
#include "export/png.hpp"
#include "export/svg.hpp"
#include "text/message.hpp"

namespace stridescope::exporting {
namespace {

Footage footage_for(const Trace& trace, const Request& request) {
  const size_t count = trace.steps.size();
  if (count == 0 || (request.format == Format::Gif && !request.step)) return {trace, 0, count, request.framing};
  return {trace, request.step.value_or(count - 1), 1, request.framing};
}

}  // namespace

std::optional<Format> format_for_name(std::string_view file_name) {
  std::string name(file_name);
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (name.ends_with(".svg")) return Format::Svg;
  if (name.ends_with(".png")) return Format::Png;
  if (name.ends_with(".gif")) return Format::Gif;
  return std::nullopt;
}

int64_t most_pixels(Format format) { return format == Format::Gif ? 3840 * 2160 : 7680 * 4320; }

bool is_within_limits(const Request& request) {
  const Framing& framing = request.framing;
  return std::max(framing.size.width, framing.size.height) * framing.scale <= longest_side &&
         int64_t{framing.pixel_width()} * framing.pixel_height() <= most_pixels(request.format);
}

Job::Job(const Trace& trace, Request request) : request_(std::move(request)), footage_(footage_for(trace, request_)) {}

Job::~Job() = default;

void Job::advance() {
  const Framing& framing = request_.framing;
  if (is_done()) return;
  if (request_.format != Format::Gif) {
    footage_.seek(0, request_.at.value_or(1));
    file_ = request_.format == Format::Svg ? svg_of(footage_.picture(), footage_.caption(), framing)
                                           : png_of(Rasteriser(framing, request_.fallback).paint(footage_.picture()));
  } else if (!animation_) {
    animation_ = std::make_unique<Animation>(footage_, request_.at.value_or(0), framing, request_.fallback);
  } else if (std::optional<std::string> file = animation_->advance()) {
    file_ = std::move(*file);
  }
}

float Job::progress() const { return is_done() ? 1 : animation_ ? animation_->progress() : 0; }

std::string Job::note() const {
  switch (animation_ ? animation_->abridgement() : Abridgement::None) {
    case Abridgement::NoMotion:
      return text::say("The run is long, so the GIF leaves out motion to stay small.");
    case Abridgement::FewerBeats:
      return text::say("The run is long, so the GIF shows still pictures spread evenly over it.");
    default:
      return "";
  }
}

}  // namespace stridescope::exporting
