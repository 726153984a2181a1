#include "python/syntax/parser.hpp"

#include <algorithm>

#include "python/errors.hpp"

namespace stridescope::python {

ast::Program parse(const SourceText& source) {
  ast::Program program = Parser(source, false).program();
  resolve_names(*program.scopes.front());
  return program;
}

bool is_grammatical(std::string code) {
  try {
    const SourceText source{.bytes = std::move(code)};
    Parser(source, true).program();
    return true;
  } catch (const SyntaxError&) {
    return false;
  }
}

ast::Program Parser::program() {
  open_scope(ast::Scope::Role::Module, "");
  while (!sees(TokenKind::End)) statement(program_.body);
  return std::move(program_);
}

void Parser::Nesting::deepen() {
  constexpr int deepest_tree = 400;
  if (++parser_.depth_ <= deepest_tree) return;
  LimitExceeded stop("this line is nested too deeply");
  stop.site = {parser_.peek().span, parser_.peek().span};
  throw std::move(stop);
}

bool Parser::sees(std::string_view text, size_t ahead) const {
  const Token& token = peek(ahead);
  if (token.kind != TokenKind::Operator && token.kind != TokenKind::Keyword) return false;
  // Each level of the grammar asks, and the first letter settles nearly all of them without a call.
  return text.starts_with(token.text.front()) && token.text == text;
}

bool Parser::accept(std::string_view text) {
  if (!sees(text)) return false;
  advance();
  return true;
}

bool Parser::accept(TokenKind kind) {
  if (!sees(kind)) return false;
  advance();
  return true;
}

void Parser::expect(std::string_view text) {
  if (!accept(text)) fail();
}

std::string Parser::identifier() {
  if (!sees(TokenKind::Name)) fail();
  return advance().value;
}

std::string Parser::mangled(std::string name) const {
  const size_t first_letter = class_name_.find_first_not_of('_');
  if (first_letter == std::string::npos || !name.starts_with("__") || name.ends_with("__")) return name;
  return "_" + class_name_.substr(first_letter) + name;
}

void Parser::fail(std::string message) const { throw SyntaxError(std::move(message), peek().span); }

void Parser::fail_at(const Node& node, std::string message) { throw SyntaxError(std::move(message), node.site.whole); }

Span Parser::span_from(size_t first_token) const {
  const Span& first = tokens_[first_token].span;
  return {first.begin, tokens_[std::max(at_, first_token + 1) - 1].span.end, first.line};
}

std::string Parser::text_from(size_t first_token) const {
  const char* start = tokens_[first_token].text.data();
  return {start, static_cast<size_t>(peek().text.data() - start)};
}

void Parser::adopt(Node* made, Form form, size_t first_token) {
  program_.nodes.emplace_back(made);
  made->form = form;
  finish(made, first_token);
}

ast::Node* Parser::finish(Node* made, size_t first_token) const {
  made->site.whole = made->site.focus = span_from(first_token);
  return made;
}

ast::Scope* Parser::open_scope(ast::Scope::Role role, std::string name) {
  ast::Scope* scope = program_.scopes.emplace_back(std::make_unique<ast::Scope>()).get();
  scope->role = role;
  scope->name = std::move(name);
  scope->parent = scope_;
  if (scope_) scope_->children.push_back(scope);
  scope_ = scope;
  return scope;
}

ast::Variable* Parser::variable(std::string name, size_t first_token, ast::Variable::Use use) {
  auto* made = node<ast::Variable>(Form::Variable, first_token);
  made->name = mangled(std::move(name));
  made->use = use;
  scope_->mentions.push_back(made);
  return made;
}

ast::Variable* Parser::bound_name() {
  const size_t first = at_;
  return variable(identifier(), first, ast::Variable::Use::Bind);
}

ast::Node* Parser::constant(Value value, size_t first_token) {
  auto* made = node<ast::Constant>(Form::Constant, first_token);
  // Equal literals are one object, as in CPython, for the programs that compare them with `is`.
  if (const auto* text = value.as<Str>()) value = literals_.try_emplace(text->text(), value).first->second;
  made->value = std::move(value);
  return made;
}

ast::Node* Parser::unsupported_node(std::string construct, size_t first_token) {
  auto* made = node<ast::Unsupported>(Form::Unsupported, first_token);
  made->construct = std::move(construct);
  return made;
}

ast::Node* Parser::wrap(Form form, Node* operand, size_t first_token) {
  auto* made = node<ast::Unary>(form, first_token);
  made->operand = operand;
  return made;
}

ast::Node* Parser::pair(Form form, Node* left, Node* right, size_t first_token) {
  auto* made = node<ast::Binary>(form, first_token);
  made->left = left;
  made->right = right;
  return made;
}

std::string Parser::describe(const Node& node) {
  switch (node.form) {
    case Form::Constant: {
      const Value& value = node.to<ast::Constant>().value;
      return value.is_none() || value.is_bool() ? repr(value) : "literal";
    }
    case Form::Call:
      return "function call";
    case Form::Comparison:
      return "comparison";
    case Form::Conditional:
      return "conditional expression";
    case Form::Function:
      return "lambda";
    case Form::FString:
      return "f-string expression";
    case Form::Dict:
      return "dict literal";
    case Form::Set:
      return "set display";
    case Form::Tuple:
      return "tuple";
    case Form::List:
      return "list";
    default:
      return "expression";
  }
}

void Parser::make_target(Node& node, std::string_view verb, bool suggest_comparison) {
  if (node.form == Form::Variable) {
    static_cast<ast::Variable&>(node).use = ast::Variable::Use::Bind;
  } else if (node.form == Form::Tuple || node.form == Form::List) {
    int stars = 0;
    for (Node* item : node.to<ast::Display>().items) {
      const bool starred = item->form == Form::Starred && verb != "delete";
      if (starred && ++stars > 1) fail_at(node, "multiple starred expressions in assignment");
      make_target(starred ? *item->to<ast::Unary>().operand : *item, verb);
    }
  } else if (node.form == Form::Starred && verb != "delete") {
    fail_at(node, "starred assignment target must be in a list or tuple");
  } else if (node.form != Form::Attribute && node.form != Form::Subscript) {
    const std::string what = describe(node);
    const bool suggest =
        suggest_comparison && what != "None" && what != "True" && what != "False" && what != "comparison";
    fail_at(node,
            fmt::format("cannot {} {}{}", verb, what, suggest ? " here. Maybe you meant '==' instead of '='?" : ""));
  }
}

const BinarySyntax* binary_syntax(std::string_view symbol) {
  static constexpr std::array<BinarySyntax, 13> table{{{"|", BinaryOp::Or, 0},
                                                       {"^", BinaryOp::Xor, 1},
                                                       {"&", BinaryOp::And, 2},
                                                       {"<<", BinaryOp::LShift, 3},
                                                       {">>", BinaryOp::RShift, 3},
                                                       {"+", BinaryOp::Add, 4},
                                                       {"-", BinaryOp::Sub, 4},
                                                       {"*", BinaryOp::Mul, 5},
                                                       {"/", BinaryOp::TrueDiv, 5},
                                                       {"//", BinaryOp::FloorDiv, 5},
                                                       {"%", BinaryOp::Mod, 5},
                                                       {"@", BinaryOp::MatMul, 5},
                                                       {"**", BinaryOp::Pow, -1}}};
  for (const BinarySyntax& row : table) {
    if (row.symbol == symbol) return &row;
  }
  return nullptr;
}

}  // namespace stridescope::python
