#include "player/readouts/report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

#include "player/documents/lines.hpp"
#include "scene/scene.hpp"
#include "text/wording.hpp"
#include "trace/diagnosis.hpp"

namespace stridescope::player {
namespace {

using Json = nlohmann::json;

const char* level_name(NoteLevel level) {
  constexpr std::array names = {"info", "warning", "error"};
  return names.at(static_cast<size_t>(level));
}

// A model has thousands of steps, so they are written straight into text. Members are in the order of their names, as
// `json_text` has them.
void write_quoted(std::string& out, std::string_view words) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
  if (std::all_of(words.begin(), words.end(), is_plain)) {
    ((out += '"') += words) += '"';
  } else {
    out += json_text(words);
  }
}

// `lead` is all that comes before the value, such as `,"line":`.
void write_member(std::string& out, std::string_view lead, std::string_view words) { write_quoted(out += lead, words); }
void write_member(std::string& out, std::string_view lead, int64_t number) { (out += lead) += std::to_string(number); }

// The items of a list or an object are each written with a comma after them.
void close_with(std::string& out, char bracket) {
  if (out.back() == ',') out.pop_back();
  out += bracket;
}

void write_member(std::string& out, std::string_view lead, const Sizes& numbers) {
  (out += lead) += '[';
  for (const int64_t number : numbers) (out += std::to_string(number)) += ',';
  close_with(out, ']');
}

void write_operands(std::string& out, std::string_view lead, const std::vector<Operand>& operands) {
  (out += lead) += '[';
  for (const Operand& operand : operands) {
    const Tensor& tensor = operand.tensor;
    out += R"({"axes":[)";
    for (int64_t axis = 0; axis < tensor.rank(); ++axis) {
      if (operand.axis_name(axis).empty()) {
        out += "null";
      } else {
        write_quoted(out, operand.axis_name(axis));
      }
      out += ',';
    }
    close_with(out, ']');
    write_member(out, R"(,"device":)", tensor.device().text());
    write_member(out, R"(,"dtype":)", dtype_name(tensor.dtype()));
    out += tensor.is_known() ? R"(,"known":true)" : R"(,"known":false)";
    write_member(out, R"(,"name":)", operand.name);
    write_member(out, R"(,"offset":)", tensor.offset());
    write_member(out, R"(,"shape":)", tensor.sizes());
    write_member(out, R"(,"storage":)", tensor.storage().id());
    write_member(out, R"(,"strides":)", tensor.strides());
    out += "},";
  }
  close_with(out, ']');
}

Json given_json(const Given& given) {
  switch (given.kind) {
    case Given::Kind::None:
      return nullptr;
    case Given::Kind::Flag:
      return given.number != 0;
    case Given::Kind::Integer:
      return given.number;
    case Given::Kind::Real: {
      Json number = Json::parse(given.text, nullptr, /*allow_exceptions=*/false);
      return number.is_number() ? number : Json(given.text);  // JSON has no inf or nan.
    }
    case Given::Kind::Input:
      return Json::object({{"input", given.number}});
    case Given::Kind::List: {
      Json items = Json::array();
      for (const Given& item : given.items) items.push_back(given_json(item));
      return items;
    }
    case Given::Kind::Text:
    case Given::Kind::Other:
      break;
  }
  return given.text;
}

void write_scopes(std::string& out, const Step& step) {
  out += R"(,"scope":[)";
  for (const Scope& scope : step.scopes()) {
    if (scope.is_library) continue;
    if (scope.kind == Scope::Kind::Loop) {
      write_member(out, R"({"iteration":)", scope.iteration);
      write_member(out, R"(,"kind":"loop","line":)", scope.line);
    } else if (scope.kind == Scope::Kind::Module) {
      write_member(out, R"({"kind":"module","name":)", scope.name);
      write_member(out, R"(,"path":)", scope.path);
    } else {
      write_member(out, R"({"kind":"function","name":)", scope.name);
    }
    out += "},";
  }
  close_with(out, ']');
}

void write_origins(std::string& out, const std::vector<Culprit>& culprits) {
  if (culprits.empty()) return;
  out += R"(,"origins":[)";
  for (const Culprit& culprit : culprits) {
    write_member(out, R"({"line":)", culprit.span.line);
    write_member(out, R"(,"message":)", text::shown(culprit.sentence));
    out += "},";
  }
  close_with(out, ']');
}

void write_step(std::string& out, const Step& step) {
  Json arguments = Json::object();
  for (const BoundArgument& argument : step.arguments) arguments[argument.name] = given_json(argument.value);
  ((out += R"({"args":)") += json_text(arguments)) += R"(,"beats":[)";
  for (const scene::Beat& beat : scene::beats_of(step)) {
    write_quoted(out, beat.caption);
    out += ',';
  }
  close_with(out, ']');
  if (step.imported) {
    write_member(out, R"(,"imported":{"code":)", step.imported->code);
    write_member(out, R"(,"file":)", step.imported->file);
    write_member(out, R"(,"line":)", step.imported->line);
    out += '}';
  }
  write_operands(out, R"(,"inputs":)", step.inputs);
  write_member(out, R"(,"kind":)", action_names.at(step.action.index()));
  write_member(out, R"(,"line":)", step.span.line);
  write_member(out, R"(,"op":)", step.op);
  if (step.diagnosis) write_origins(out, step.diagnosis->culprits);
  write_operands(out, R"(,"outputs":)", step.outputs);
  write_scopes(out, step);
  write_member(out, R"(,"span":[)", static_cast<int64_t>(step.span.begin));
  write_member(out, ",", static_cast<int64_t>(step.span.end));
  out += "]},";
}

Json note_json(const Note& note) {
  Json entry;
  entry["level"] = level_name(note.level);
  entry["line"] = note.line;
  entry["message"] = text::shown(note.message);
  Json& fixes = entry["fixes"] = Json::array();
  for (const Fix& fix : note.fixes) {
    Json& item = fixes.emplace_back();
    item["label"] = text::shown(fix.label);
    item["source"] = fix.source;
  }
  return entry;
}

// `head` holds the members that come before "steps".
std::string whole_trace_json(Json head, const Trace& trace, std::string_view program) {
  if (!program.empty()) head["program"] = program;
  Json& notes = head["notes"] = Json::array();
  for (const Note& note : notes_with_stop(trace)) notes.push_back(note_json(note));
  std::string out = json_text(head);
  out.back() = ',';
  out += R"("steps":[)";
  for (const Step& step : trace.steps) write_step(out, step);
  close_with(out, ']');
  write_member(out, R"(,"unrecorded_steps":)", trace.unrecorded_steps);
  out += R"(,"version":1})";
  return out;
}

}  // namespace

std::string json_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::vector<Note> notes_with_stop(const Trace& trace) {
  std::vector<Note> notes = trace.notes;
  if (trace.stop) {
    notes.push_back({NoteLevel::Error, trace.stop->span.line, trace.stop->whole(), trace.stop->fixes});
  }
  return notes;
}

std::string describe(const Note& note) {
  const std::string place = note.line > 0 ? fmt::format("line {}: ", note.line) : "";
  return fmt::format("{}{}: {}", place, level_name(note.level), text::shown(note.message));
}

std::string describe(const Stop& stop, std::string_view file_name, std::string_view source) {
  if (stop.span.line <= 0) return text::shown(stop.whole());
  constexpr size_t longest_quote = 400;
  const std::string_view line = trimmed(line_at(source, stop.span.line));
  const std::string quote = line.empty() || line.size() > longest_quote ? "" : fmt::format("    {}\n", line);
  return fmt::format("  File \"{}\", line {}\n{}{}", file_name, stop.span.line, quote, text::shown(stop.whole()));
}

std::string trace_json(const Trace& trace, std::string_view program) {
  return whole_trace_json(Json::object(), trace, program);
}

std::string run_json(const Trace& trace, std::string_view program) {
  Json head;
  head["stdout"] = trace.printed;
  head["error"] = trace.stop ? Json(text::shown(trace.stop->whole())) : Json();
  return whole_trace_json(std::move(head), trace, program);
}

}  // namespace stridescope::player
