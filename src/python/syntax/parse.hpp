#pragma once

#include "python/syntax/ast.hpp"
#include "python/syntax/text.hpp"

namespace stridescope::python {

// Throws SyntaxError. Constants are Values, so a run must be in progress.
ast::Program parse(const SourceText& source);

// Whether the text follows the grammar. Where `return`, `break` or `nonlocal` stand is not checked.
bool is_grammatical(std::string code);

// Gives every variable of the program its slot. Throws SyntaxError.
void resolve_names(ast::Scope& scope);

}  // namespace stridescope::python
