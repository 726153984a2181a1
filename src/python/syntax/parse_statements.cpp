#include <fmt/format.h>

#include "python/syntax/parser.hpp"
#include "python/unicode.hpp"

namespace stridescope::python {

void Parser::statement(ast::Nodes& into) {
  if (sees(TokenKind::Indent)) throw SyntaxError("unexpected indent", peek().span, "IndentationError");
  if (Node* compound = compound_statement()) {
    into.push_back(compound);
  } else {
    simple_statements(into);
  }
}

void Parser::simple_statements(ast::Nodes& into) {
  into.push_back(simple_statement());
  while (accept(";") && !sees(TokenKind::Newline)) into.push_back(simple_statement());
  if (!accept(TokenKind::Newline)) fail();
}

ast::Node* Parser::simple_statement() {
  const size_t first = at_;
  if (peek().text == "type" && peek(1).kind == TokenKind::Name && (sees("=", 2) || sees("[", 2))) {
    while (!sees(TokenKind::Newline)) advance();
    return wrap(Form::Evaluate, unsupported_node("the type statement", first), first);
  }
  if (!sees(TokenKind::Keyword)) return expression_statement();
  if (accept("pass")) return node<Node>(Form::Pass, first);
  if (sees("break") || sees("continue") || sees("return")) return jump_statement();
  if (sees("global") || sees("nonlocal")) return declaration();
  if (sees("import")) return import_statement();
  if (sees("from")) return from_import_statement();
  if (accept("del")) {
    Node* target = expression_list();
    make_target(*target, "delete");
    return wrap(Form::Delete, target, first);
  }
  if (accept("raise")) {
    Node* exception = starts_expression() ? expression() : nullptr;
    return pair(Form::Raise, exception, exception && accept("from") ? expression() : nullptr, first);
  }
  if (accept("assert")) {
    Node* test = expression();
    return pair(Form::Assert, test, accept(",") ? expression() : nullptr, first);
  }
  return expression_statement();
}

ast::Node* Parser::jump_statement() {
  const size_t first = at_;
  if (sees("return")) {
    if (scope_->role != ast::Scope::Role::Function && !is_fragment_) fail("'return' outside function");
    advance();
    return wrap(Form::Return, starts_expression() ? expression_list() : nullptr, first);
  }
  const bool is_break = sees("break");
  if (loop_depth_ == 0 && !is_fragment_) fail(is_break ? "'break' outside loop" : "'continue' not properly in loop");
  advance();
  return node<Node>(is_break ? Form::Break : Form::Continue, first);
}

ast::Node* Parser::declaration() {
  const size_t first = at_;
  const bool is_global = sees("global");
  if (!is_global && !scope_->parent && !is_fragment_) fail("nonlocal declaration not allowed at module level");
  advance();
  auto& names = is_global ? scope_->globals : scope_->nonlocals;
  names.insert(mangled(identifier()));
  while (accept(",")) names.insert(mangled(identifier()));
  return node<Node>(Form::Pass, first);
}

ast::Node* Parser::expression_statement() {
  const size_t first = at_;
  Node* value = yield_or_list();
  if (accept(":")) return annotated(value, first);
  const std::string_view symbol = sees(TokenKind::Operator) ? peek().text : "";
  if (const auto* syntax = symbol.ends_with('=') ? binary_syntax(symbol.substr(0, symbol.size() - 1)) : nullptr) {
    if (value->form != Form::Variable && value->form != Form::Attribute && value->form != Form::Subscript) {
      fail_at(*value, fmt::format("'{}' is an illegal expression for augmented assignment", describe(*value)));
    }
    make_target(*value);
    advance();
    Node* update = pair(Form::Update, value, yield_or_list(), first);
    static_cast<ast::Binary*>(update)->op = syntax->op;
    return update;
  }
  if (tokens_[first].text == "print" && value->form == Form::Variable && starts_expression()) {
    fail_at(*value, "Missing parentheses in call to 'print'. Did you mean print(...)?");
  }
  ast::Nodes targets;
  while (accept("=")) {
    make_target(*value, "assign to", targets.empty());
    targets.push_back(std::exchange(value, yield_or_list()));
  }
  if (value->form == Form::Starred) fail_at(*value, "can't use starred expression here");
  if (value->form == Form::Walrus && !value->parenthesised) fail_at(*value, "invalid syntax");
  if (targets.empty() && value->form != Form::Yield) return wrap(Form::Evaluate, value, first);
  return assignment(std::move(targets), value, first);
}

ast::Node* Parser::assignment(ast::Nodes targets, Node* value, size_t first_token) {
  auto* made = node<ast::Assign>(value->form == Form::Yield ? Form::Suspend : Form::Assign, first_token);
  for (Node* target : targets) {
    if (target->form == Form::Subscript) target->site = made->site;  // The write is the whole statement.
  }
  made->targets = std::move(targets);
  made->value = value;
  return made;
}

ast::Node* Parser::annotated(Node* target, size_t first_token) {
  auto* made = node<ast::Annotate>(Form::Annotate, first_token);
  const size_t annotation_start = at_;
  made->annotation = expression();
  made->text = trimmed(text_from(annotation_start));
  if (target->form != Form::Variable && target->form != Form::Attribute && target->form != Form::Subscript) {
    fail_at(*target, "illegal target for annotation");
  }
  make_target(*target);
  made->target = target;
  if (accept("=")) made->assignment = assignment({target}, yield_or_list(), first_token);
  return finish(made, first_token);
}

std::string Parser::module_name() {
  std::string name = identifier();
  Nesting nesting(*this);
  while (accept(".")) {
    nesting.deepen();
    name += "." + identifier();
  }
  return name;
}

ast::Node* Parser::import_statement() {
  const size_t first = at_;
  auto* made = node<ast::Import>(Form::Import, first);
  for (advance(); made->items.empty() || accept(",");) {
    const size_t name_start = at_;
    ast::Import::Item item{.module = module_name()};
    item.binds_root = !accept("as");
    item.target =
        item.binds_root ? variable(tokens_[name_start].value, name_start, ast::Variable::Use::Bind) : bound_name();
    made->items.push_back(std::move(item));
  }
  return finish(made, first);
}

ast::Node* Parser::from_import_statement() {
  const size_t first = at_;
  advance();
  std::string module;
  while (sees(".") || sees("...")) module += advance().text;
  if (module.empty() || !sees("import")) module += module_name();
  expect("import");
  auto* made = node<ast::Import>(Form::Import, first);
  if (accept("*")) {
    made->items.push_back({.module = module, .attribute = "*"});
    return finish(made, first);
  }
  const bool bracketed = accept("(");
  while (made->items.empty() || (accept(",") && !(bracketed && sees(")")))) {
    const size_t name_start = at_;
    ast::Import::Item item{.module = module, .attribute = identifier()};
    item.target = accept("as") ? bound_name() : variable(item.attribute, name_start, ast::Variable::Use::Bind);
    made->items.push_back(std::move(item));
  }
  if (bracketed) expect(")");
  return finish(made, first);
}

}  // namespace stridescope::python
