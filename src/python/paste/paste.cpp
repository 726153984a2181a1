#include "python/paste/paste.hpp"

#include <algorithm>

#include "python/eval/frame.hpp"
#include "python/paste/cleaner.hpp"
#include "python/syntax/parse.hpp"
#include "python/unicode.hpp"

namespace stridescope::python {
namespace {

constexpr size_t longest_source = size_t{2} << 20U;

Cell parse_cell(const CellText& text) {
  Cell cell{.echo = text.echo, .goes_on_after_error = text.goes_on_after_error};
  try {
    cell.program = &keep_program(parse(text.code));
  } catch (const SyntaxError& error) {
    cell.syntax_error = error;
  }
  return cell;
}

// A block is missing, and no line at all is indented.
void explain_lost_indentation(SyntaxError& error, std::string_view code) {
  if (!error.message.starts_with("expected an indented block") || code.empty()) return;
  StatementScanner scan;
  bool has_code_after = false;
  for (const Line& line : split_lines(code)) {
    const bool starts_statement = !scan.is_open();
    const size_t seen = scan.outline.size();
    scan.add(line);
    if (!starts_statement || trimmed(std::string_view(scan.outline).substr(seen)).empty()) continue;
    if (line.indentation() > 0) return;
    has_code_after = !trimmed(scan.outline).ends_with(':');
  }
  if (!has_code_after) return;
  error.message += ". No line is indented, so the indentation was probably lost when the code was copied";
  add_note(error.span.line, "The code has lost its indentation. Indent the lines that belong to each block.");
}

Cell encoding_failure(std::string_view source, size_t offset) {
  const auto line = static_cast<int32_t>(std::count(source.begin(), source.begin() + offset, '\n') + 1);
  const Span span{static_cast<int32_t>(offset), static_cast<int32_t>(offset + 1), line};
  const auto byte = static_cast<unsigned char>(source[offset]);
  return {.syntax_error =
              SyntaxError(fmt::format("the text is not UTF-8 (byte 0x{:02x}); save it as UTF-8", byte), span)};
}

}  // namespace

std::vector<Cell> read_paste(std::string_view source) {
  if (source.size() > longest_source) throw LimitExceeded("the program is longer than 2 MB");
  if (const size_t offset = find_malformed_utf8(source); offset != std::string_view::npos)
    return {encoding_failure(source, offset)};
  std::vector<Line> lines = split_lines(source);
  if (constexpr std::string_view mark = "\uFEFF"; source.starts_with(mark)) {
    lines.front().source.drop_front(mark.size());
    add_note(1, "Removed a byte order mark (line 1).");
  }
  CellText whole;
  for (const Line& line : lines) whole.code.append(line.source);
  const Cell untouched = parse_cell(whole);
  if (untouched.program) return {untouched};

  CleanupLog log;
  std::vector<Cell> cells;
  for (const CellText& text : clean_paste(std::move(lines), log)) {
    cells.push_back(parse_cell(text));
    if (cells.back().syntax_error) explain_lost_indentation(*cells.back().syntax_error, text.code.bytes);
  }
  // With no code at all, an error says more than a run that does nothing.
  if (cells.empty()) return {untouched};
  log.write_notes();
  return cells;
}

}  // namespace stridescope::python
