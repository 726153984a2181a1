#include <algorithm>

#include "python/eval/frame.hpp"
#include "python/model/members.hpp"

namespace stridescope::python {
namespace {

// Tells the observer about a call to one of the user's functions.
class CallReport {
 public:
  CallReport(Observer* observer, std::string_view name) : observer_(observer), name_(name) {
    if (observer_) observer_->on_function_enter(name_);
  }
  CallReport(const CallReport&) = delete;
  CallReport& operator=(const CallReport&) = delete;
  ~CallReport() {
    if (observer_) observer_->on_function_exit(name_);
  }

  void note_return(const Args& given, const Value& result) const {
    if (observer_) observer_->on_return(given, result);
  }

 private:
  Observer* observer_;
  std::string_view name_;
};

Value call_function(const Function& function, const Args& args) {
  const Ref<Environment> environment = make<Environment>(*function.code.scope, function.closure);
  charge(static_cast<int64_t>(environment->slots.size()) + 6);
  bind_parameters(function, args, environment->slots);
  if (function.code.scope->is_generator) return make_generator(function, environment);
  Frame frame(function.module, environment);
  const CallReport report(frame.is_library() ? nullptr : state().host.observer, function.qualified_name);
  const Frame::Activation activation(frame);
  frame.report_parameters(function.code);
  const Flow flow = frame.execute(function.code.body);
  frame.release_variables();
  Value result = flow == Flow::Return ? frame.take_result() : Value();
  report.note_return(args, result);
  return result;
}

// Such as "__main__.f()".
std::string describe_callee(const Value& callee) {
  const Value name = find_attribute(callee, "__qualname__");
  const Value module = callee.as<NativeFunction>() ? Value() : find_attribute(callee, "__module__");
  if (name.is_absent()) return str(callee);
  return (module.is_given() && str(module) != "builtins" ? str(module) + "." : "") + str(name) + "()";
}

}  // namespace

Value call(const Value& callable, const Args& args) {
  if (const auto* function = callable.as<Function>()) return call_function(*function, args);
  const DepthGuard guard;
  if (const auto* native = callable.as<NativeFunction>()) {
    charge(3);
    return native->call(args);
  }
  if (const auto* method = callable.as<Method>()) return call_with_self(method->function, method->self, args);
  if (auto* type = callable.as<Type>(); type && is_plain(*type, Builtin::Type)) return instantiate(*type, args);
  const Value* member = type_of(callable).lookup("__call__");
  if (!member) {
    refuse_real_name(type_of(callable), "__call__");
    raise(Exc::TypeError, "'{}' object is not callable", type_name(callable));
  }
  if (is_plain_method(*member)) return call_with_self(Value(*member), callable, args);
  return call(bind_member(Value(*member), callable, type_of(callable)), args);
}

Value Frame::evaluate_call(const ast::Call& node) {
  CallArguments arguments;
  Value callee;
  if (node.callee->form == Form::Attribute) {
    const auto& attribute = node.callee->to<ast::Attribute>();
    Value object = evaluate(*attribute.object);
    at(attribute);
    // Passing the object straight on saves making a bound method.
    const Value* method = find_plain_method(object, attribute.name);
    callee = method ? *method : get_attribute(object, attribute.name);
    arguments.positional.reserve(node.arguments.size() + 1);
    if (method) arguments.positional.push_back(std::move(object));
  } else {
    callee = evaluate(*node.callee);
  }
  evaluate_arguments(node, callee, arguments);
  at(node);
  if (arguments.positional.empty() && callee.as<Type>() == &builtin_type(Builtin::Super)) return implicit_super();
  return call(callee, Args(arguments.positional, arguments.keywords));
}

void Frame::evaluate_arguments(const ast::Call& node, const Value& callee, CallArguments& arguments) {
  if (node.arguments.size() == 1 && node.arguments[0]->form == Form::Starred) {
    const Value iterable = evaluate(*node.arguments[0]->to<ast::Unary>().operand);
    at(node);
    if (!is_iterable(iterable))
      raise(Exc::TypeError, "{} argument after * must be an iterable, not {}", describe_callee(callee),
            type_name(iterable));
    for (Value& item : collect(iterable)) arguments.positional.push_back(std::move(item));
  } else {
    evaluate_into(node.arguments, arguments.positional);
  }
  const auto add = [&](std::string_view name, Value value) {
    charge(static_cast<int64_t>(arguments.keywords.size()));
    if (Args(arguments.positional, arguments.keywords).keyword(name).is_present()) {
      raise(Exc::TypeError, "{} got multiple values for keyword argument '{}'", describe_callee(callee), name);
    }
    arguments.keywords.push_back({name, std::move(value)});
  };
  for (const ast::Call::Keyword& keyword : node.keywords) {
    const Value value = evaluate(*keyword.value);
    at(node);
    if (!keyword.name.empty()) {
      add(keyword.name, value);
      continue;
    }
    if (!type_of(value).lookup("keys")) {
      raise(Exc::TypeError, "{} argument after ** must be a mapping, not {}", describe_callee(callee),
            type_name(value));
    }
    if (value.is(Kind::Dict) && value.as<Dict>()->size() == 0) continue;
    for (const Value& key : collect(call_method(value, "keys"))) {
      if (!key.is(Kind::Str)) raise(Exc::TypeError, "keywords must be strings");
      add(to_text(arguments.keyword_names.emplace_back(key)), get_item(value, key));
    }
  }
}

// `super()` means the class being defined around the running method, and that method's first argument.
Value Frame::implicit_super() {
  const Environment* method = environment_.get();
  while (method && method->parent && method->parent->scope.role != ast::Scope::Role::Class)
    method = method->parent.get();
  if (!method || method->slots.empty() || method->slots[0].is_absent())
    raise(Exc::RuntimeError, "super(): no arguments");
  Type* owner = method->parent ? method->parent->slots[0].as<Type>() : nullptr;
  if (!owner) raise(Exc::RuntimeError, "super(): __class__ cell not found");
  return make<Super>(*owner, method->slots[0]);
}

Value Frame::make_closure(const ast::Function& node) {
  const Ref<Function> function = make<Function>(node, module_, environment_);
  for (const ast::Node* fallback : node.defaults)
    function->defaults.push_back(fallback ? evaluate(*fallback) : Value::absent());
  function->name = node.scope->name;
  function->qualified_name = qualified_name(*node.scope);
  return function;
}

std::string qualified_name(const ast::Scope& scope) {
  const ast::Scope* outer = scope.parent;
  while (outer->role == ast::Scope::Role::Comprehension) outer = outer->parent;
  if (outer->role == ast::Scope::Role::Module) return scope.name;
  return qualified_name(*outer) + (outer->role == ast::Scope::Role::Class ? "." : ".<locals>.") + scope.name;
}

Value docstring(const ast::Nodes& body) {
  const ast::Node* first = body[0]->form == ast::Form::Evaluate ? body[0]->to<ast::Unary>().operand : nullptr;
  const Str* text = first && first->form == ast::Form::Constant ? first->to<ast::Constant>().value.as<Str>() : nullptr;
  if (!text) return {};
  // The compiler strips the indentation that the later lines share.
  const Values lines = collect(call_method(call_method(text->text(), "expandtabs"), "split", {"\n"}));
  size_t margin = std::string::npos;
  for (size_t i = 1; i < lines.size(); ++i) margin = std::min(margin, to_text(lines[i]).find_first_not_of(' '));
  std::string cleaned;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string& line = to_text(lines[i]);
    const size_t skipped = i == 0 ? line.find_first_not_of(' ') : margin == std::string::npos ? 0 : margin;
    cleaned += (i == 0 ? "" : "\n") + line.substr(std::min(skipped, line.size()));
  }
  return cleaned;
}

}  // namespace stridescope::python
