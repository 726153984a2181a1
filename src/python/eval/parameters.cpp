#include <algorithm>

#include "python/eval/function.hpp"
#include "python/model/members.hpp"

namespace stridescope::python {
namespace {

const char* plural(size_t count) { return count == 1 ? "" : "s"; }

[[noreturn]] void raise_unknown_keyword(const Function& function, std::string_view name) {
  std::vector<std::string_view> known;
  for (size_t slot = 0; slot < function.defaults.size(); ++slot) {
    const std::string& parameter = function.code.scope->slots[slot].name;
    if (parameter == name) {
      raise(Exc::TypeError, "{}() got some positional-only arguments passed as keyword arguments: '{}'",
            function.qualified_name, name);
    }
    if (slot >= function.code.positional_only) known.emplace_back(parameter);
  }
  raise_unexpected_keyword(function.qualified_name, name, known);
}

[[noreturn]] void raise_too_many(const Function& function, size_t given, const Values& slots) {
  const size_t most = function.code.positional;
  size_t least = 0;
  size_t named = 0;
  for (size_t slot = 0; slot < function.defaults.size(); ++slot) {
    if (slot < most && function.defaults[slot].is_absent()) ++least;
    if (slot >= most && slots[slot].is_present()) ++named;
  }
  const std::string takes = least == most ? fmt::format("{} positional argument{}", most, plural(most))
                                          : fmt::format("from {} to {} positional arguments", least, most);
  const std::string also = named == 0 ? ""
                                      : fmt::format(" positional argument{} (and {} keyword-only argument{})",
                                                    plural(given), named, plural(named));
  raise(Exc::TypeError, "{}() takes {} but {}{} {} given", function.qualified_name, takes, given, also,
        given == 1 && named == 0 ? "was" : "were");
}

void fill_defaults(const Function& function, size_t first, size_t last, const char* kind, Values& slots) {
  std::vector<std::string_view> missing;
  for (size_t slot = first; slot < last; ++slot) {
    if (slots[slot].is_absent()) slots[slot] = function.defaults[slot];
    if (slots[slot].is_absent()) missing.emplace_back(function.code.scope->slots[slot].name);
  }
  if (missing.empty()) return;
  std::string names;
  for (size_t i = 0; i < missing.size(); ++i) {
    const char* separator = i == 0 ? "" : i + 1 < missing.size() ? ", " : i == 1 ? " and " : ", and ";
    names += fmt::format("{}'{}'", separator, missing[i]);
  }
  raise(Exc::TypeError, "{}() missing {} required {} argument{}: {}", function.qualified_name, missing.size(), kind,
        plural(missing.size()), names);
}

}  // namespace

void bind_parameters(const Function& function, const Args& args, Values& slots) {
  const ast::Function& code = function.code;
  const size_t named = code.positional + code.keyword_only;
  const size_t matched = std::min(args.size(), code.positional);
  for (size_t slot = 0; slot < matched; ++slot) slots[slot] = args.positional[slot];
  if (code.has_star)
    slots[named] = make_tuple({args.positional.begin() + static_cast<std::ptrdiff_t>(matched), args.positional.end()});
  const Ref<Dict> extra = code.has_double_star ? make<Dict>() : Ref<Dict>();
  if (extra) slots[named + (code.has_star ? 1 : 0)] = extra;

  for (const Keyword& keyword : args.keywords) {
    size_t slot = code.positional_only;
    while (slot < named && code.scope->slots[slot].name != keyword.name) ++slot;
    charge(static_cast<int64_t>(slot / 8));
    if (slot == named) {
      if (!extra) raise_unknown_keyword(function, keyword.name);
      extra->define(keyword.name, keyword.value);
    } else if (std::exchange(slots[slot], keyword.value).is_present()) {
      raise(Exc::TypeError, "{}() got multiple values for argument '{}'", function.qualified_name, keyword.name);
    }
  }
  if (args.size() > code.positional && !code.has_star) raise_too_many(function, args.size(), slots);
  if (matched == named) return;
  fill_defaults(function, matched, code.positional, "positional", slots);
  fill_defaults(function, code.positional, named, "keyword-only", slots);
}

Value make_binder(const std::string& name, const Values& parameters, size_t positional, const Dict& defaults) {
  struct Signature {
    ast::Scope scope;
    ast::Function code;
    Ref<Function> function;
  };
  const auto signature = std::make_shared<Signature>();
  signature->code.scope = &signature->scope;
  signature->code.positional = std::min(positional, parameters.size());
  signature->code.keyword_only = parameters.size() - signature->code.positional;
  signature->code.defaults.resize(parameters.size());
  signature->function = make<Function>(signature->code, import_module("builtins"), Ref<Environment>());
  signature->function->qualified_name = name;
  for (const Value& parameter : parameters) {
    signature->scope.slots.push_back({to_text(parameter)});
    signature->function->defaults.push_back(defaults.get(parameter));
  }
  return make_function(name, [signature](const Args& args) {
    Values slots(signature->scope.slots.size(), Value::absent());
    bind_parameters(*signature->function, args, slots);
    return make_tuple(std::move(slots));
  });
}

}  // namespace stridescope::python
