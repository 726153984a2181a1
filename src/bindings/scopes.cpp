#include "bindings/scopes.hpp"

#include <algorithm>

namespace stridescope::bindings {
namespace {

constexpr size_t most_scopes = 32;
constexpr size_t most_open_scopes = 2 * most_scopes;  // A module's call and its forward are open side by side.

std::string dotted_path(const std::string& start, const std::string& rest) {
  return start.empty() || rest.empty() ? start + rest : start + "." + rest;
}

}  // namespace

void Scopes::note_change() {
  awaits_receiver_ = false;
  if (open_.size() <= most_open_scopes) current_.reset();
}

std::span<const Scopes::Open> Scopes::outermost() const {
  return std::span(open_).first(std::min(open_.size(), most_open_scopes));
}

void Scopes::enter_function(std::string_view name) {
  open_.push_back({{.name = std::string(name), .id = ++last_id_, .line = python::current_site().focus.line}});
  note_change();
  awaits_receiver_ = name.ends_with(".forward");
}

void Scopes::note_assignment(const Value& value) {
  if (!std::exchange(awaits_receiver_, false) || !is_module(value)) return;
  Open& forward = open_.back();
  forward.scope.kind = Scope::Kind::Module;
  forward.scope.type = python::type_of(value).name;
  forward.module = value;
  Open* caller = open_.size() > 1 ? &open_[open_.size() - 2] : nullptr;
  if (caller == nullptr || !caller->scope.is_library || !caller->module.is(value)) return;
  caller->is_replaced = true;
  forward.scope.holder = caller->scope.holder;
}

void Scopes::enter_module(const Value& module, std::string holder) {
  const std::string& type = python::type_of(module).name;
  open_.push_back({{.kind = Scope::Kind::Module,
                    .name = type + ".forward",
                    .id = ++last_id_,
                    .line = python::current_site().focus.line,
                    .type = type,
                    .holder = std::move(holder),
                    .is_library = true},
                   module});
  note_change();
}

// What a loop runs over is worked out before its first pass, and so outside it.
void Scopes::enter_loop(int line) {
  open_.push_back({{.kind = Scope::Kind::Loop, .id = ++last_id_, .iteration = -1, .line = line}});
}

void Scopes::begin_pass() {
  ++open_.back().scope.iteration;
  note_change();
}

void Scopes::leave() {
  note_change();
  open_.pop_back();
  if (!open_.empty()) open_.back().is_replaced = false;
}

bool Scopes::is_in_module() const {
  return std::ranges::any_of(outermost(), [](const Open& open) { return open.scope.kind == Scope::Kind::Module; });
}

std::optional<int64_t> Scopes::innermost_with_steps() const {
  return !open_.empty() && open_.back().has_steps ? std::optional(open_.back().scope.id) : std::nullopt;
}

std::shared_ptr<const std::vector<Scope>> Scopes::current() {
  if (current_) return current_;
  std::vector<Scope> scopes;
  const Value* root = nullptr;
  for (Open& open : std::span(open_).first(outermost().size())) {
    if (open.scope.iteration < 0 || open.is_replaced || scopes.size() == most_scopes) continue;
    open.has_steps = true;
    scopes.push_back(open.scope);
    if (open.scope.kind != Scope::Kind::Module) continue;
    if (root == nullptr) root = &open.module;
    scopes.back().path = trees_.path_within(*root, open.module.object(), false).value_or("");
    scopes.back().parameters = trees_.parameter_count(open.module);
  }
  return current_ = std::make_shared<const std::vector<Scope>>(std::move(scopes));
}

std::string Scopes::path_of(const TensorObject& member) {
  const bool is_parameter = &member.type() == &parameter_type();
  const std::span<const Open> open = outermost();
  const auto root = std::ranges::find_if(open, [](const Open& one) { return one.scope.kind == Scope::Kind::Module; });
  // From the inside, so that a tied weight goes by the layer that is using it.
  for (auto owner = open.end(); owner != root;) {
    if ((--owner)->scope.kind != Scope::Kind::Module) continue;
    const std::optional<std::string> own = trees_.path_within(owner->module, member, is_parameter);
    if (!own) continue;
    const std::optional<std::string> way = trees_.path_within(root->module, owner->module.object(), false);
    return way ? dotted_path(dotted_path(root->scope.holder, *way), *own) : *own;
  }
  std::string path;
  if (!is_parameter && !member.naming.text.empty()) return path;
  for (const bool looks_afresh : {false, is_parameter}) {
    python::visit_variables([&](std::string_view name, const Value& held) {
      if (!path.empty() || !is_module(held)) return;
      if (const auto own = trees_.path_within(held, member, looks_afresh)) path = dotted_path(std::string(name), *own);
    });
  }
  return path;
}

}  // namespace stridescope::bindings
