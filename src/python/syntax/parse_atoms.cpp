#include <cstdlib>

#include "python/model/numbers.hpp"
#include "python/syntax/parser.hpp"
#include "python/unicode.hpp"

namespace stridescope::python {

ast::Node* Parser::atom() {
  const size_t first = at_;
  if (sees(TokenKind::Name)) return variable(identifier(), first, ast::Variable::Use::Read);
  if (sees(TokenKind::Number)) return number();
  if (sees(TokenKind::String) || sees(TokenKind::Bytes) || sees(TokenKind::FStringStart)) return strings();
  if (sees("(")) return parenthesised();
  if (sees("[")) return display(Form::List, "]");
  if (sees("{")) return display(Form::Set, "}");
  if (accept("None")) return constant({}, first);
  if (accept("True")) return constant(true, first);
  if (accept("False")) return constant(false, first);
  if (accept("...")) return constant(ellipsis(), first);
  fail();
}

ast::Node* Parser::number() {
  const size_t first = at_;
  const std::string& digits = advance().value;
  if (digits.back() == 'j' || digits.back() == 'J') {
    Node* made = constant(std::strtod(digits.c_str(), nullptr), first);
    made->form = Form::Imaginary;
    return made;
  }
  const Value integer = parse_integer(digits, 0);
  return constant(integer.is_present() ? integer : Value(std::strtod(digits.c_str(), nullptr)), first);
}

ast::Node* Parser::parenthesised() {
  if (!sees("yield", 1)) return display(Form::Tuple, ")");
  advance();
  Node* yield = yield_or_list();
  close_bracket(")");
  return yield;
}

// Whatever stands in brackets: a literal container, a comprehension or just an expression.
ast::Node* Parser::display(Form form, std::string_view closer) {
  const Mark start = mark();
  advance();
  if (form == Form::Set && (sees("}") || sees("**"))) return dictionary(nullptr, start);
  ast::Nodes items;
  if (!sees(closer)) {
    Node* head = starred_expression();
    if (form == Form::Set && sees(":")) return dictionary(head, start);
    if (sees("for")) {
      Node* made = comprehension(form, nullptr, head, start);
      close_bracket(closer);
      return finish(made, start.token);
    }
    if (form == Form::Tuple && accept(")")) {
      head->parenthesised = true;
      return head;
    }
    items.push_back(head);
    while (accept(",") && !sees(closer)) items.push_back(starred_expression());
  }
  close_bracket(closer);
  auto* made = node<ast::Display>(form, start.token);
  made->items = std::move(items);
  return made;
}

ast::Node* Parser::dictionary(Node* first_key, const Mark& start) {
  auto* made = node<ast::Display>(Form::Dict, start.token);
  for (Node* key = first_key; key || !sees("}"); key = nullptr) {
    if (key || !accept("**")) {
      if (!key) key = expression();
      if (!accept(":")) fail("':' expected after dictionary key");
    }
    Node* value = expression();
    if (key && made->items.empty() && sees("for")) {
      Node* built = comprehension(Form::Dict, key, value, start);
      close_bracket("}");
      return finish(built, start.token);
    }
    made->items.insert(made->items.end(), {key, value});
    if (!accept(",")) break;
  }
  close_bracket("}");
  return finish(made, start.token);
}

ast::Node* Parser::comprehension(Form result, Node* key, Node* element, const Mark& start) {
  if (element->form == Form::Starred) fail_at(*element, "iterable unpacking cannot be used in comprehension");
  auto* made = node<ast::Comprehension>(Form::Comprehension, start.token);
  made->result = result;
  made->key = key;
  made->element = element;

  // The element was parsed before we knew that it has a scope of its own, so its names move there.
  ast::Scope* outer = scope_;
  ast::Scope* inner = made->scope = open_scope(ast::Scope::Role::Comprehension, "<genexpr>");
  inner->mentions.assign(outer->mentions.begin() + static_cast<std::ptrdiff_t>(start.mentions), outer->mentions.end());
  inner->children.assign(outer->children.begin() + static_cast<std::ptrdiff_t>(start.children),
                         outer->children.end() - 1);
  for (ast::Scope* child : inner->children) child->parent = inner;
  outer->mentions.resize(start.mentions);
  outer->children.resize(start.children);
  outer->children.push_back(inner);

  Nesting nesting(*this);
  while (accept("for")) {
    nesting.deepen();
    Node* target = expression_list(&Parser::target_item);
    make_target(*target);
    expect("in");
    scope_ = made->clauses.empty() ? outer : inner;
    made->clauses.push_back({target, logical(false), {}});
    scope_ = inner;
    while (accept("if")) made->clauses.back().conditions.push_back(logical(false));
  }
  scope_ = outer;
  return finish(made, start.token);
}

// Adjacent literals join into one.
ast::Node* Parser::strings() {
  const size_t first = at_;
  const bool is_bytes = sees(TokenKind::Bytes);
  std::string text;
  ast::Nodes parts;
  bool is_formatted = false;
  while (sees(TokenKind::String) || sees(TokenKind::Bytes) || sees(TokenKind::FStringStart)) {
    if (sees(TokenKind::Bytes) != is_bytes) fail("cannot mix bytes and nonbytes literals");
    if (!accept(TokenKind::FStringStart)) {
      text += advance().value;
      continue;
    }
    is_formatted = true;
    parts.push_back(constant(std::exchange(text, {}), first));
    template_parts(parts);
    if (!accept(TokenKind::FStringEnd)) fail();
  }
  parts.push_back(constant(is_bytes ? make_bytes(std::move(text)) : Value(std::move(text)), first));
  if (!is_formatted) return parts.back();
  auto* made = node<ast::Display>(Form::FString, first);
  made->items = std::move(parts);
  return made;
}

void Parser::template_parts(ast::Nodes& parts) {
  Nesting nesting(*this);
  nesting.deepen();
  while (sees(TokenKind::FStringText) || sees("{")) {
    if (sees("{")) {
      format_field(parts);
    } else {
      const size_t first = at_;
      parts.push_back(constant(advance().value, first));
    }
  }
}

void Parser::format_field(ast::Nodes& parts) {
  const size_t first = at_;
  advance();
  if (sees("}")) fail("f-string: valid expression required before '}'");
  auto* field = node<ast::FormatField>(Form::FormatField, first);
  field->value = expression_list();
  const bool shows_source = accept("=");
  if (shows_source) parts.push_back(constant(text_from(first).substr(1), first));
  if (accept("!")) {
    if (!is_one_of(peek().text, "s r a")) fail("f-string: invalid conversion character: expected 's', 'r', or 'a'");
    field->conversion = advance().text[0];
  }
  if (accept(":")) {
    auto* spec = node<ast::Display>(Form::FString, at_);
    template_parts(spec->items);
    field->spec = spec;
  } else if (shows_source && field->conversion == '\0') {
    field->conversion = 'r';
  }
  if (!accept("}")) fail("f-string: expecting '}'");
  parts.push_back(finish(field, first));
}

}  // namespace stridescope::python
