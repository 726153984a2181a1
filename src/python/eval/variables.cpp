#include <algorithm>
#include <unordered_set>

#include "python/eval/frame.hpp"
#include "python/eval/imported_files.hpp"
#include "python/model/members.hpp"

namespace stridescope::python {

Value& Frame::slot_of(const ast::Variable& variable) const {
  Environment* environment = environment_.get();
  for (int hop = 0; hop < variable.hops; ++hop) environment = environment->parent.get();
  return environment->slots[variable.slot];
}

Value Frame::load(const ast::Variable& variable) {
  const Value* found = variable.in_class_body ? class_members_->find(variable.name) : nullptr;
  if (!found) found = variable.hops == ast::Variable::global ? globals_.find(variable.name) : &slot_of(variable);
  if (!found) found = run_.builtins->attributes().find(variable.name);
  if (!found || found->is_absent()) return load_missing(variable);
  if (found->is(Kind::Unavailable)) {
    at(variable);
    throw Unsupported(found->as<Unavailable>()->message);
  }
  return *found;
}

Value Frame::load_missing(const ast::Variable& variable) {
  at(variable);
  const std::string& name = variable.name.text;
  if (variable.hops == 0) {
    raise(Exc::UnboundLocalError, "cannot access local variable '{}' where it is not associated with a value", name);
  }
  if (variable.hops > 0) {
    raise(Exc::NameError, "cannot access free variable '{}' where it is not associated with a value in enclosing scope",
          name);
  }
  Value value = is_library_ ? module_.find(variable.name) : Value::absent();
  if (value.is_absent()) value = find_in_star_imports(variable.name);
  if (value.is_absent() && run_.builtins->supply) value = run_.builtins->supply(name);
  if (value.is_absent() && !is_library_) value = conventional_import(name);
  if (value.is_present()) {
    globals_.define(variable.name, value);
    return load(variable);
  }
  if (run_.builtins->real_names(name)) unsupported("the built-in {}", name);
  const Value error = call(exception_type(Exc::NameError), {fmt::format("name '{}' is not defined", name)});
  error.object().attributes().define("name", name);
  raise_value(error);
}

void Frame::store(const ast::Variable& variable, const Value& value) {
  if (variable.in_class_body) {
    class_members_->define(variable.name, value);
  } else if (variable.hops == ast::Variable::global) {
    globals_.define(variable.name, value);
  } else {
    slot_of(variable) = value;
  }
  if (observer_ && !value.is(Kind::Unavailable)) observer_->on_assign(variable.name.text, value);
}

bool Frame::unbind(const ast::Variable& variable) {
  if (variable.in_class_body) return class_members_->erase(variable.name.text).is_present();
  if (variable.hops == ast::Variable::global) return globals_.erase(variable.name.text).is_present();
  return std::exchange(slot_of(variable), Value::absent()).is_present();
}

void Frame::assign(const ast::Node& target, const Value& value) {
  if (target.form == Form::Variable) return store(target.to<ast::Variable>(), value);
  if (target.form == Form::Attribute) {
    return assign_attribute(target.to<ast::Attribute>(), evaluate(*target.to<ast::Attribute>().object), value);
  }
  if (target.form != Form::Subscript) return unpack(target.to<ast::Display>(), value);
  const Value object = evaluate(*target.to<ast::Subscript>().object);
  const Value index = evaluate(*target.to<ast::Subscript>().index);
  at(target);
  set_item(object, index, value);
}

void Frame::assign_attribute(const ast::Attribute& target, const Value& object, const Value& value) {
  at(target);
  set_attribute(object, target.name, value);
  if (!observer_) return;
  const std::string name = ast::dotted_name(target);
  observer_->on_assign(name.empty() ? target.name.text : name, value);
}

void Frame::unpack(const ast::Display& targets, const Value& value) {
  at(targets);
  if (!is_iterable(value)) raise(Exc::TypeError, "cannot unpack non-iterable {} object", type_name(value));
  const auto is_starred = [](const ast::Node* item) { return item->form == Form::Starred; };
  const size_t count = targets.items.size();
  const auto star = std::find_if(targets.items.begin(), targets.items.end(), is_starred) - targets.items.begin();
  Values items;
  if (std::cmp_less(star, count)) {
    items = collect(value);
    if (items.size() + 1 < count) {
      raise(Exc::ValueError, "not enough values to unpack (expected at least {}, got {})", count - 1, items.size());
    }
    const auto first = items.begin() + star;
    const auto last = first + static_cast<std::ptrdiff_t>(items.size() + 1 - count);
    Value rest = make_list({first, last});
    items.insert(items.erase(first, last), std::move(rest));
  } else if (const auto* tuple = value.as<Tuple>(); tuple && is_plain(*tuple, Builtin::Tuple)) {
    items = tuple->items;
  } else if (type_of(value).lookup("__unpack__")) {  // What a skipped call gave has as many parts as are asked for.
    items = collect(call_method(value, "__unpack__", {count}));
  } else {
    const Value iterator = iterate(value);
    while (items.size() <= count && items.emplace_back(next(iterator)).is_present()) run_.tick();
    if (items.back().is_absent()) items.pop_back();
  }
  if (items.size() > count) raise(Exc::ValueError, "too many values to unpack (expected {})", count);
  if (items.size() < count)
    raise(Exc::ValueError, "not enough values to unpack (expected {}, got {})", count, items.size());
  for (size_t i = 0; i < count; ++i) {
    const ast::Node* target = targets.items[i];
    assign(is_starred(target) ? *target->to<ast::Unary>().operand : *target, items[i]);
  }
}

// `text += more` in a loop would take quadratic time if each pass copied the text.
bool Frame::extend_text(const ast::Node& target, const Value& current, const Value& operand) const {
  auto* text = current.as<Str>();
  const auto* more = operand.as<Str>();
  if (!text || !more || target.form != Form::Variable) return false;
  const auto& variable = target.to<ast::Variable>();
  const Value* held = variable.hops == ast::Variable::global ? globals_.find(variable.name) : &slot_of(variable);
  // The two references are the variable's and `current`.
  const bool is_unshared = !variable.in_class_body && held && held->as<Str>() == text && text->reference_count() == 2;
  if (!is_unshared || !is_plain(*text, Builtin::Str) || !is_plain(*more, Builtin::Str)) return false;
  text->extend(*more);
  return true;
}

// `text = text + more` is as quick as `text += more`.
Value Frame::evaluate_for(const ast::Node& target, const ast::Binary& operation) {
  run_.tick();
  Value left = evaluate(*operation.left);
  const Value right = evaluate(*operation.right);
  at(operation);
  if (operation.op == BinaryOp::Add && extend_text(target, left, right)) return left;
  return binary(operation.op, left, right);
}

// The target's parts are evaluated once.
void Frame::update(const ast::Binary& statement) {
  const ast::Node& target = *statement.left;
  const auto combine = [&](const Value& current) {
    const Value operand = evaluate(*statement.right);
    at(statement);
    if (statement.op == BinaryOp::Add && extend_text(target, current, operand)) return current;
    return in_place(statement.op, current, operand);
  };
  if (target.form == Form::Variable) return store(target.to<ast::Variable>(), combine(evaluate(target)));
  if (target.form == Form::Attribute) {
    const auto& attribute = target.to<ast::Attribute>();
    const Value object = evaluate(*attribute.object);
    at(target);
    return assign_attribute(attribute, object, combine(get_attribute(object, attribute.name)));
  }
  const Value object = evaluate(*target.to<ast::Subscript>().object);
  const Value index = evaluate(*target.to<ast::Subscript>().index);
  at(target);
  set_item(object, index, combine(get_item(object, index)));
}

// Dataclasses and typed named tuples find their fields in `__annotation_texts__`.
void Frame::annotate(const ast::Annotate& statement) {
  if (statement.assignment) execute_simple(*statement.assignment);
  if (!class_members_ || statement.target->form != Form::Variable) return;
  if (!class_members_->find("__annotation_texts__")) class_members_->define("__annotation_texts__", make<Dict>());
  set_item(*class_members_->find("__annotation_texts__"), statement.target->to<ast::Variable>().name.text,
           statement.text);
}

void Frame::remove(const ast::Node& target) {
  if (target.form == Form::Variable) {
    if (!unbind(target.to<ast::Variable>())) load_missing(target.to<ast::Variable>());
  } else if (target.form == Form::Attribute) {
    const Value object = evaluate(*target.to<ast::Attribute>().object);
    at(target);
    delete_attribute(object, target.to<ast::Attribute>().name);
  } else if (target.form == Form::Subscript) {
    const Value object = evaluate(*target.to<ast::Subscript>().object);
    const Value index = evaluate(*target.to<ast::Subscript>().index);
    at(target);
    delete_item(object, index);
  } else {
    for (const ast::Node* item : target.to<ast::Display>().items) remove(*item);
  }
}

void Frame::report_parameters(const ast::Function& function) {
  for (size_t slot = 0; observer_ && slot < function.defaults.size(); ++slot) {
    observer_->on_assign(function.scope->slots[slot].name, environment_->slots[slot]);
  }
}

void Frame::release_variables() {
  for (size_t slot = 0; slot < environment_->slots.size(); ++slot) {
    if (!environment_->scope.slots[slot].captured) environment_->slots[slot] = Value::absent();
  }
}

bool Frame::visit_slots(const Visitor& visit) const {
  for (const Environment* environment = environment_.get(); environment; environment = environment->parent.get()) {
    for (size_t slot = 0; slot < environment->slots.size(); ++slot) {
      if (environment->slots[slot].is_present()) visit(environment->scope.slots[slot].name, environment->slots[slot]);
    }
    if (environment->scope.role != ast::Scope::Role::Comprehension) return true;
  }
  return false;
}

void Frame::visit_locals(const Visitor& visit) const {
  if (!visit_slots(visit)) visit_globals(visit);
}

void Frame::visit_globals(const Visitor& visit, size_t most) const {
  const std::span entries(globals_.entries_with_gaps());
  for (const Dict::Entry& entry : entries.last(std::min(most, entries.size()))) {
    if (const auto* name = entry.key.as<Str>()) visit(name->text(), entry.value);
  }
}

namespace {

const Frame* innermost_user_frame() {
  const Frame* frame = state().frame;
  while (frame && frame->is_library()) frame = frame->caller();
  return frame;
}

}  // namespace

void visit_variables(const std::function<void(std::string_view name, const Value& value)>& visit) {
  const Frame* frame = innermost_user_frame();
  if (!frame) return;
  const auto offer = [&](std::string_view name, const Value& value) {
    if (!value.is(Kind::Unavailable) && !name.starts_with("__")) visit(name, value);
  };
  std::unordered_set<std::string_view> local_names;
  frame->visit_slots([&](std::string_view name, const Value& value) {
    if (local_names.insert(name).second) offer(name, value);
  });
  // This runs at every step, so a program of thousands of assignments would otherwise take quadratic time.
  constexpr size_t newest_globals = 512;
  const auto offer_unless_hidden = [&](std::string_view name, const Value& value) {
    if (local_names.empty() || !local_names.contains(name)) offer(name, value);
  };
  frame->visit_globals(offer_unless_hidden, newest_globals);
}

std::optional<ImportedCode> imported_code() {
  const Frame* frame = innermost_user_frame();
  if (!frame || !frame->module().file) return std::nullopt;
  return ImportedCode{frame->module().file->source, frame->own_site()};
}

std::string_view path_of_imported_code() { return innermost_user_frame()->module().file->path; }

bool in_library_code() { return state().frame && state().frame->is_library(); }

}  // namespace stridescope::python
