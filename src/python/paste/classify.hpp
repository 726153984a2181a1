#pragma once

#include <string_view>

// Guesses about lines that are not plainly code. They read outlines: see StatementScanner.
namespace stridescope::python {

// The names that begin printed values, such as `tensor`, which a program does not normally define.
bool is_printed_name(std::string_view name);

std::string_view leading_name(std::string_view outline);
// The name that a `def`, a `class` or an assignment starts with; else empty.
std::string_view defined_name(std::string_view outline);

// Whether it is one whole statement, or the header of a block.
bool is_statement(std::string_view outline);
// Whether a statement assigns, imports, defines or prints, as no pasted output does.
bool is_surely_code(std::string_view outline);
// Whether a statement could not do anything in a script: a lone word, say.
bool is_inert(std::string_view outline);
bool is_block_header(std::string_view outline);

bool looks_like_output(std::string_view outline);
bool looks_like_prose(std::string_view outline);
// Whether it has letters, but no ASCII ones and no digits.
bool is_only_foreign_words(std::string_view outline);

// These read the line as it was pasted.
bool is_error_report(std::string_view line);
bool is_shell_command(std::string_view line);

}  // namespace stridescope::python
