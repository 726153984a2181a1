#pragma once

#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "python/operations.hpp"
#include "python/source.hpp"

// The syntax tree. A Program owns every node; nodes point at each other freely. Optional parts are null.
namespace stridescope::python::ast {

enum class Form : uint8_t {
  Constant,
  Variable,
  Attribute,
  Subscript,
  Slice,
  Call,
  Starred,
  Unary,
  Binary,
  Not,
  Logical,
  Comparison,
  Conditional,
  List,
  Tuple,
  Set,
  Dict,
  Comprehension,
  Function,
  Walrus,
  FString,
  FormatField,
  Yield,
  Imaginary,  // A Constant, which holds its imaginary part.
  Unsupported,
  Pattern,
  // Statements.
  Evaluate,
  Assign,
  Update,
  Annotate,
  Delete,
  Pass,
  Break,
  Continue,
  Return,
  Raise,
  Assert,
  Suspend,
  If,
  While,
  For,
  Try,
  With,
  Define,
  Import,
};

struct Node {
  virtual ~Node() = default;
  template <class T>
  const T& to() const {
    return static_cast<const T&>(*this);
  }

  Form form = Form::Pass;
  bool parenthesised = false;
  Site site;
};

using Nodes = std::vector<Node*>;

struct Identifier {
  Identifier(std::string name = {}) : text(std::move(name)), hash(hash_text(text)) {}
  operator Name() const { return {text, hash}; }

  std::string text;
  uint64_t hash;
};

struct Variable;

// The names of a module, a class body, a function or a comprehension.
struct Scope {
  enum class Role : uint8_t { Module, Class, Function, Comprehension };
  struct Slot {
    std::string name;
    bool captured = false;  // An inner scope uses it, so it must outlive the call.
  };

  Role role = Role::Module;
  Scope* parent = nullptr;
  std::string name;
  std::vector<Slot> slots;  // Parameters first. A class has one, `__class__`.
  bool is_generator = false;

  // Collected while parsing, for `resolve_names`.
  std::vector<Variable*> mentions;
  std::vector<Scope*> children;
  std::unordered_set<std::string> globals, nonlocals;
  std::unordered_map<std::string, size_t> slot_numbers;
};

struct Constant : Node {
  Value value;
};

struct Variable : Node {
  enum class Use : uint8_t { Read, Bind, BindOutsideComprehension };
  static constexpr int global = -1;

  Identifier name;
  Use use = Use::Read;
  bool in_class_body = false;  // The class's namespace is tried first.
  int hops = global;           // How many scopes out its slot is.
  size_t slot = 0;
};

struct Attribute : Node {
  Node* object = nullptr;
  Identifier name;
};

struct Subscript : Node {
  Node* object = nullptr;
  Node* index = nullptr;
};

struct Slice : Node {
  Node *start = nullptr, *stop = nullptr, *step = nullptr;
};

struct Call : Node {
  struct Keyword {
    std::string name;  // Empty for `**value`.
    Node* value;
  };
  Node* callee = nullptr;
  Nodes arguments;
  std::vector<Keyword> keywords;
};

// Also Starred, Not, Evaluate, Delete and Return.
struct Unary : Node {
  UnaryOp op = UnaryOp::Neg;
  Node* operand = nullptr;
};

// Also Update (`left op= right`), Walrus, Raise (`left from right`) and Assert.
struct Binary : Node {
  BinaryOp op = BinaryOp::Add;
  Node *left = nullptr, *right = nullptr;
};

struct Logical : Node {
  bool is_and = false;
  Nodes operands;
};

struct Comparison : Node {
  enum class Test : uint8_t { Rich, Is, In };
  struct Link {
    Test test;
    CompareOp op;  // Eq or Ne for `is` and `in`.
    Node* operand;
  };
  Node* first = nullptr;
  std::vector<Link> links;
};

struct Conditional : Node {
  Node *condition = nullptr, *then = nullptr, *otherwise = nullptr;
};

// List, Tuple, Set and FString. A Dict alternates keys and values, with a null key before `**value`.
struct Display : Node {
  Nodes items;
};

struct Comprehension : Node {
  struct Clause {
    Node* target;
    Node* iterable;  // The first is evaluated outside the comprehension's scope.
    Nodes conditions;
  };
  Form result = Form::List;  // List, Set or Dict; Tuple stands for a generator expression.
  Node* key = nullptr;
  Node* element = nullptr;
  std::vector<Clause> clauses;
  Scope* scope = nullptr;
};

// A `def`, a lambda or the body of a class.
struct Function : Node {
  // The scope's slots are the positional parameters, the keyword-only ones, `*args` and `**kwargs`, in that order.
  size_t positional_only = 0, positional = 0, keyword_only = 0;
  bool has_star = false, has_double_star = false;
  Nodes defaults;  // One per named parameter.
  Nodes body;
  Scope* scope = nullptr;
};

struct FormatField : Node {
  Node* value = nullptr;
  char conversion = '\0';
  Node* spec = nullptr;
};

struct Yield : Node {
  Node* value = nullptr;
  bool delegates = false;
};

// Valid Python that we cannot run. It stops the program only if it is reached.
struct Unsupported : Node {
  std::string construct;
};

// Also Suspend, whose value is a Yield and whose targets may be none.
struct Assign : Node {
  Nodes targets;
  Node* value = nullptr;
};

// Annotations are kept as text and never evaluated.
struct Annotate : Node {
  Node* target = nullptr;
  Node* annotation = nullptr;
  std::string text;
  Node* assignment = nullptr;
};

// What follows `case`, or a part of that.
struct Pattern : Node {
  enum class Test : uint8_t { Anything, Equal, Identical, Either, Sequence, Star, Mapping, Class };
  Test test = Test::Anything;
  Node* value = nullptr;  // What to compare with, or the class.
  std::vector<Pattern*> parts;
  Nodes keys;             // Of a mapping's parts, or the attribute names for a class's last parts.
  Node* rest = nullptr;   // `**rest`
  Node* name = nullptr;   // Takes what was matched.
  Node* guard = nullptr;  // The `if` of a whole case.
};

// Also a `match`, which has a subject, and patterns for conditions.
struct If : Node {
  struct Branch {
    Node* condition;  // Null for `else`.
    Nodes body;
  };
  Node* subject = nullptr;
  std::vector<Branch> branches;
};

// For and While.
struct Loop : Node {
  Node* target = nullptr;
  Node* subject = nullptr;  // The iterable or the condition.
  Nodes body, otherwise;
};

struct Try : Node {
  struct Handler {
    Node* type = nullptr;
    Node* name = nullptr;
    Nodes body;
  };
  Nodes body, otherwise, cleanup;
  std::vector<Handler> handlers;
  bool guards_imports = false;  // It is ready for a package to be missing.
};

// One context manager; several become nested statements.
struct With : Node {
  Node* manager = nullptr;
  Node* target = nullptr;
  Nodes body;
  bool guards_imports = false;  // As for Try, by `contextlib.suppress`.
};

// `def` and `class`.
struct Define : Node {
  Nodes decorators;
  Variable* target = nullptr;
  Function* function = nullptr;
  Call* bases = nullptr;  // Set for a class.
};

struct Import : Node {
  struct Item {
    std::string module;
    std::string attribute;  // Set by `from`; "*" for everything.
    Variable* target = nullptr;
    bool binds_root = false;  // `import a.b` binds `a`.
  };
  std::vector<Item> items;
};

struct Program {
  Nodes body;
  std::vector<std::unique_ptr<Node>> nodes;
  std::vector<std::unique_ptr<Scope>> scopes;  // The module's is first.
};

// "a.b.c" for a name or a chain of attributes on one; else empty.
std::string dotted_name(const Node& node);

}  // namespace stridescope::python::ast
