#include <fmt/format.h>

#include <optional>

#include "python/runtime.hpp"
#include "python/syntax/parse.hpp"

namespace stridescope::python {
namespace {

using Role = ast::Scope::Role;

std::optional<size_t> slot_of(const ast::Scope& scope, const std::string& name) {
  const auto found = scope.slot_numbers.find(name);
  return found == scope.slot_numbers.end() ? std::nullopt : std::optional(found->second);
}

void declare(ast::Scope& scope, const std::string& name) {
  if (scope.role == Role::Module || scope.role == Role::Class) return;
  if (scope.globals.contains(name) || scope.nonlocals.contains(name)) return;
  if (scope.slot_numbers.emplace(name, scope.slots.size()).second) scope.slots.push_back({name});
}

void declare_all(ast::Scope& scope) {
  for (size_t slot = 0; slot < scope.slots.size(); ++slot) scope.slot_numbers.emplace(scope.slots[slot].name, slot);
  ast::Scope* outside = &scope;
  while (outside->role == Role::Comprehension) outside = outside->parent;
  for (const ast::Variable* variable : scope.mentions) {
    if (variable->use == ast::Variable::Use::Read) continue;
    declare(variable->use == ast::Variable::Use::Bind ? scope : *outside, variable->name.text);
  }
  for (ast::Scope* child : scope.children) declare_all(*child);
}

void locate_variable(ast::Variable& variable, ast::Scope& home) {
  const std::string& name = variable.name.text;
  const bool is_nonlocal = home.nonlocals.contains(name);
  variable.in_class_body = home.role == Role::Class && !is_nonlocal && !home.globals.contains(name);
  int hops = 0;
  for (ast::Scope* scope = &home; scope && !scope->globals.contains(name); scope = scope->parent, ++hops) {
    if (const auto slot = slot_of(*scope, name)) {
      variable.hops = hops;
      variable.slot = *slot;
      scope->slots[*slot].captured |= hops > 0;
      return;
    }
  }
  if (is_nonlocal) throw SyntaxError(fmt::format("no binding for nonlocal '{}' found", name), variable.site.whole);
}

void locate_all(ast::Scope& scope) {
  for (ast::Variable* variable : scope.mentions) locate_variable(*variable, scope);
  for (ast::Scope* child : scope.children) locate_all(*child);
}

}  // namespace

void resolve_names(ast::Scope& scope) {
  declare_all(scope);
  locate_all(scope);
}

std::string ast::dotted_name(const Node& node) {
  constexpr size_t longest = 200;
  std::string suffix;
  const Node* part = &node;
  for (; part->form == Form::Attribute && suffix.size() < longest; part = part->to<Attribute>().object) {
    suffix.insert(0, "." + part->to<Attribute>().name.text);
  }
  return part->form == Form::Variable ? part->to<Variable>().name.text + suffix : "";
}

}  // namespace stridescope::python
