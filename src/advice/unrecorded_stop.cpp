#include <algorithm>

#include "advice/checks.hpp"

namespace stridescope::advice {
namespace {

// The tensor, or the fields of the PackedSequence, that the code names and the error is about.
std::vector<Operand> operands_of_stop(const Stop& stop, const std::vector<Operand>& live, std::string_view code) {
  const bool is_about_packed = may_be_about_packed(stop.message);
  for (const Operand& variable : live) {
    if (is_about_packed && variable.name.ends_with(".data")) {
      const std::string name = variable.name.substr(0, variable.name.rfind('.'));
      if (!occurrences(code, {0, code.size()}, name).empty()) return packed_fields(live, name);
    }
    const bool is_asked = code.starts_with(variable.name + ".size(") || code.starts_with(variable.name + ".stride(");
    if (is_asked && stop.message.starts_with("Dimension out of range")) return {variable};
  }
  return {};
}

}  // namespace

std::optional<Step> step_for_stop(const Trace& trace, std::string_view source) {
  if (!trace.stop || trace.steps.empty() || !trace.steps.back().live || trace.unrecorded_steps > 0) return std::nullopt;
  const Stop& stop = *trace.stop;
  const Step& last = trace.steps.back();
  const auto* failure = std::get_if<Failing>(&last.action);
  if ((failure && failure->message == stop.message) || stop.span.end > source.size()) return std::nullopt;

  const Range whole = {chain_begin(source, stop.span.begin), stop.span.end};
  std::vector<Operand> inputs = operands_of_stop(stop, *last.live, whole.of(source));
  if (inputs.empty()) return std::nullopt;
  const std::string_view focus = Range{stop.span.begin, stop.span.end}.of(source);
  std::string op = focus.starts_with('[') ? "getitem" : "arithmetic";
  if (whole.begin < stop.span.begin && source[stop.span.begin - 1] == '.') {
    op = "." + std::string(focus.substr(0, focus.find('(')));
  }
  return Step{.op = op,
              .span = {stop.span.line, whole.begin, whole.end},
              .action = Failing{stop.type, stop.message},
              .inputs = std::move(inputs),
              .live = last.live,
              .printed_size = trace.printed.size()};
}

}  // namespace stridescope::advice
