#include <fmt/format.h>

#include "python/runtime.hpp"
#include "python/syntax/parser.hpp"
#include "python/unicode.hpp"

namespace stridescope::python {

bool Parser::starts_expression() const {
  switch (peek().kind) {
    case TokenKind::Name:
    case TokenKind::Number:
    case TokenKind::String:
    case TokenKind::Bytes:
    case TokenKind::FStringStart:
      return true;
    case TokenKind::Keyword:
    case TokenKind::Operator:
      return is_one_of(peek().text, "( [ { - + ~ * ... None True False not lambda await");
    default:
      return false;
  }
}

// One item, or a tuple of them without brackets.
ast::Node* Parser::expression_list(Node* (Parser::*item)()) {
  const size_t first = at_;
  Node* head = (this->*item)();
  if (!sees(",")) return head;
  auto* tuple = node<ast::Display>(Form::Tuple, first);
  tuple->items.push_back(head);
  while (accept(",") && (starts_expression() || (sees(":") && item == &Parser::subscript_item))) {
    tuple->items.push_back((this->*item)());
  }
  return finish(tuple, first);
}

ast::Node* Parser::yield_or_list() {
  const size_t first = at_;
  if (!sees("yield")) return expression_list();
  if (scope_->role != ast::Scope::Role::Function && !is_fragment_) fail("'yield' outside function");
  advance();
  scope_->is_generator = true;
  auto* yield = node<ast::Yield>(Form::Yield, first);
  yield->delegates = accept("from");
  if (yield->delegates || starts_expression()) yield->value = expression_list();
  return finish(yield, first);
}

ast::Node* Parser::starred_expression() {
  const size_t first = at_;
  return accept("*") ? wrap(Form::Starred, expression(), first) : named_expression();
}

ast::Node* Parser::named_expression() {
  if (!sees(TokenKind::Name) || !sees(":=", 1)) return expression();
  const size_t first = at_;
  ast::Variable* target = bound_name();
  target->use = ast::Variable::Use::BindOutsideComprehension;
  advance();
  return pair(Form::Walrus, target, expression(), first);
}

ast::Node* Parser::expression() {
  Nesting nesting(*this);
  nesting.deepen();
  if (sees("lambda")) return lambda();
  const size_t first = at_;
  Node* value = logical(false);
  if (!accept("if")) return value;
  auto* choice = node<ast::Conditional>(Form::Conditional, first);
  choice->then = value;
  choice->condition = logical(false);
  if (!accept("else")) fail(sees(":") ? "invalid syntax" : "expected 'else' after 'if' expression");
  choice->otherwise = expression();
  return finish(choice, first);
}

// Stops before `in`, unlike an expression.
ast::Node* Parser::target_item() {
  const size_t first = at_;
  return accept("*") ? wrap(Form::Starred, arithmetic(), first) : arithmetic();
}

ast::Node* Parser::lambda() {
  const size_t first = at_;
  advance();
  auto* function = node<ast::Function>(Form::Function, first);
  parameters(*function, "<lambda>", ":");
  const size_t body_start = at_;
  function->body = {wrap(Form::Return, expression(), body_start)};
  scope_ = scope_->parent;
  return finish(function, first);
}

ast::Node* Parser::logical(bool is_and) {
  const size_t first = at_;
  const std::string_view word = is_and ? "and" : "or";
  Node* head = is_and ? inversion() : logical(true);
  if (!sees(word)) return head;
  auto* chain = node<ast::Logical>(Form::Logical, first);
  chain->is_and = is_and;
  chain->operands = {head};
  while (accept(word)) chain->operands.push_back(is_and ? inversion() : logical(true));
  return finish(chain, first);
}

ast::Node* Parser::inversion() {
  const size_t first = at_;
  if (!accept("not")) return comparison();
  Nesting nesting(*this);
  nesting.deepen();
  return wrap(Form::Not, inversion(), first);
}

std::optional<ast::Comparison::Link> Parser::comparison_operator() {
  using Link = ast::Comparison::Link;
  using Test = ast::Comparison::Test;
  if (sees(TokenKind::Operator)) {
    constexpr std::array<std::string_view, 6> symbols{"==", "!=", "<", "<=", ">", ">="};  // In CompareOp's order.
    for (size_t i = 0; i < symbols.size(); ++i) {
      if (accept(symbols[i])) return Link{Test::Rich, static_cast<CompareOp>(i), nullptr};
    }
    return std::nullopt;
  }
  if (accept("is")) return Link{Test::Is, accept("not") ? CompareOp::Ne : CompareOp::Eq, nullptr};
  const bool negated = sees("in", 1) && accept("not");
  if (accept("in")) return Link{Test::In, negated ? CompareOp::Ne : CompareOp::Eq, nullptr};
  return std::nullopt;
}

ast::Node* Parser::comparison() {
  const size_t first = at_;
  Node* head = arithmetic();
  auto link = comparison_operator();
  if (!link) return head;
  auto* chain = node<ast::Comparison>(Form::Comparison, first);
  chain->first = head;
  for (; link; link = comparison_operator()) {
    link->operand = arithmetic();
    chain->links.push_back(*link);
  }
  return finish(chain, first);
}

ast::Node* Parser::arithmetic(int least_precedence) {
  const size_t first = at_;
  Node* left = factor();
  Nesting nesting(*this);
  while (sees(TokenKind::Operator)) {
    const BinarySyntax* syntax = binary_syntax(peek().text);
    if (!syntax || syntax->precedence < least_precedence) break;
    advance();
    nesting.deepen();
    left = pair(Form::Binary, left, arithmetic(syntax->precedence + 1), first);
    static_cast<ast::Binary*>(left)->op = syntax->op;
  }
  return left;
}

ast::Node* Parser::factor() {
  const size_t first = at_;
  Nesting nesting(*this);
  nesting.deepen();
  if (accept("await")) {
    factor();
    return unsupported_node("await", first);
  }
  if (sees("-") || sees("+") || sees("~")) {
    const UnaryOp op = sees("-") ? UnaryOp::Neg : sees("+") ? UnaryOp::Pos : UnaryOp::Invert;
    advance();
    Node* operand = factor();
    if (op == UnaryOp::Neg && operand->form == Form::Constant) {
      const Value& number = operand->to<ast::Constant>().value;
      if (number.is_int() || number.is_float()) return constant(unary(op, number), first);
    }
    Node* result = wrap(Form::Unary, operand, first);
    static_cast<ast::Unary*>(result)->op = op;
    return result;
  }
  Node* base = primary();
  if (!accept("**")) return base;
  Node* power = pair(Form::Binary, base, factor(), first);
  static_cast<ast::Binary*>(power)->op = BinaryOp::Pow;
  return power;
}

ast::Node* Parser::primary() {
  const size_t first = at_;
  Node* value = atom();
  Nesting nesting(*this);
  for (size_t focus = first; sees(".") || sees("(") || sees("["); nesting.deepen()) {
    if (accept(".")) {
      focus = at_;
      auto* attribute = node<ast::Attribute>(Form::Attribute, first);
      attribute->object = std::exchange(value, attribute);
      attribute->name = mangled(identifier());
    } else if (sees("(")) {
      if (value->form != Form::Attribute && value->form != Form::Variable) focus = at_;
      auto* call = node<ast::Call>(Form::Call, first);
      call->callee = std::exchange(value, call);
      call_arguments(*call);
    } else {
      focus = at_;
      advance();
      auto* subscript = node<ast::Subscript>(Form::Subscript, first);
      subscript->object = std::exchange(value, subscript);
      subscript->index = expression_list(&Parser::subscript_item);
      if (subscript->index->form == Form::Starred) {
        auto* tuple = node<ast::Display>(Form::Tuple, focus);
        tuple->items = {std::exchange(subscript->index, tuple)};
      }
      close_bracket("]");
    }
    value->site = {span_from(first), span_from(focus)};
  }
  return value;
}

ast::Node* Parser::subscript_item() {
  const size_t first = at_;
  Node* start = sees(":") ? nullptr : starred_expression();
  if (!accept(":")) return start;
  auto* slice = node<ast::Slice>(Form::Slice, first);
  slice->start = start;
  if (starts_expression()) slice->stop = expression();
  if (accept(":") && starts_expression()) slice->step = expression();
  return finish(slice, first);
}

void Parser::call_arguments(ast::Call& call) {
  expect("(");
  while (!sees(")")) {
    if (sees("**") || (sees(TokenKind::Name) && sees("=", 1))) {
      keyword_argument(call);
    } else {
      const Mark start = mark();
      Node* argument = starred_expression();
      if (sees("=")) fail_at(*argument, "expression cannot contain assignment, perhaps you meant \"==\"?");
      if (sees("for")) {
        argument = comprehension(Form::Tuple, nullptr, argument, start);
        if (!call.arguments.empty() || sees(",")) fail_at(*argument, "Generator expression must be parenthesized");
      }
      if (!call.keywords.empty() && argument->form != Form::Starred) {
        fail_at(*argument, call.keywords.back().name.empty() ? "positional argument follows keyword argument unpacking"
                                                             : "positional argument follows keyword argument");
      }
      call.arguments.push_back(argument);
    }
    if (!accept(",")) break;
  }
  close_bracket(")");
}

void Parser::keyword_argument(ast::Call& call) {
  std::string name;
  if (!accept("**")) {
    charge(std::ssize(call.keywords) / 8);
    for (const ast::Call::Keyword& earlier : call.keywords) {
      if (earlier.name == peek().value) fail(fmt::format("keyword argument repeated: {}", earlier.name));
    }
    name = identifier();
    advance();
  }
  Node* value = expression();
  call.keywords.push_back({std::move(name), value});
}

void Parser::close_bracket(std::string_view bracket) {
  if (!accept(bracket)) fail(starts_expression() ? "invalid syntax. Perhaps you forgot a comma?" : "invalid syntax");
}

}  // namespace stridescope::python
