#include "player/define.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "bindings/run.hpp"
#include "player/lines.hpp"

namespace stridescope::player {
namespace {

size_t indent_of(std::string_view line) { return std::min(line.find_first_not_of(" \t"), line.size()); }

// The indentation and prompt that a new statement above `line` needs.
std::string_view lead_of(std::string_view line) {
  const size_t indent = indent_of(line);
  const std::string_view rest = line.substr(indent);
  if (rest.starts_with(">>> ")) return line.substr(0, indent + 4);
  const size_t prompt_end = rest.starts_with("In [") ? rest.find("]: ") : std::string_view::npos;
  return line.substr(0, prompt_end == std::string_view::npos ? indent : indent + prompt_end + 3);
}

bool gets_past(const std::string& source, const std::string& name) {
  const Trace trace = bindings::run_program(source, {.records_steps = false});
  return !trace.stop || (trace.stop->kind != StopKind::Syntax && trace.stop->undefined_name != name);
}

}  // namespace

std::optional<Sizes> parse_shape(std::string_view text) {
  constexpr std::string_view size_prefix = "torch.Size";
  constexpr std::string_view separators = " ,()[]x*×，";
  text = trimmed(text);
  if (text.starts_with(size_prefix)) text.remove_prefix(size_prefix.size());
  if (text == "()" || text == "[]" || text == "([])") return Sizes();
  Sizes shape;
  while (text.find_first_not_of(separators) != std::string_view::npos) {
    text.remove_prefix(text.find_first_not_of(separators));
    int64_t size = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), size);
    if (parsed.ec != std::errc() || size < 0) return std::nullopt;
    text.remove_prefix(static_cast<size_t>(parsed.ptr - text.data()));
    shape.push_back(size);
  }
  return shape.empty() ? std::nullopt : std::optional(shape);
}

std::string with_definition(std::string_view source, const Stop& stop, const Sizes& shape) {
  const std::string sizes = shape.empty() ? "()" : fmt::format("{}", fmt::join(shape, ", "));
  const auto inserted_above = [&](std::string_view line) {
    const size_t place = offset_in(source, line);
    return fmt::format("{}{}{} = torch.randn({})\n{}", source.substr(0, place), lead_of(line), stop.undefined_name,
                       sizes, source.substr(place));
  };

  std::vector<std::string_view> lines = lines_of(source);
  lines.resize(std::min(lines.size(), static_cast<size_t>(std::max(stop.span.line, 1))));
  std::erase_if(lines, [](std::string_view line) { return trimmed(line).empty(); });
  size_t outermost = source.size();
  for (const std::string_view line : lines) outermost = std::min(outermost, indent_of(line));

  // A line at the margin may still be inside a statement, as `else:` is. Running the result tells.
  int tries_left = 6;
  for (auto line = lines.rbegin(); line != lines.rend() && tries_left > 0; ++line) {
    if (indent_of(*line) != outermost) continue;
    --tries_left;
    if (std::string candidate = inserted_above(*line); gets_past(candidate, stop.undefined_name)) return candidate;
  }
  return inserted_above(line_at(source, 1));
}

}  // namespace stridescope::player
