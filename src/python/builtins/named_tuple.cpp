#include "python/builtins/builtins.hpp"
#include "python/eval/function.hpp"

namespace stridescope::python {
namespace {

Values field_names(const Value& class_or_instance) { return collect(get_attribute(class_or_instance, "_fields")); }

Value named_tuple_as_dict(const Args& args) {
  const Ref<Dict> dict = make<Dict>();
  const Values fields = field_names(args[0]);
  const Values& items = args.self<Tuple>().items;
  for (size_t i = 0; i < std::min(fields.size(), items.size()); ++i) dict->set(fields[i], items[i]);
  return dict;
}

Value named_tuple_repr(const Args& args) {
  std::string inside;
  const Value fields = named_tuple_as_dict(args);
  for (const Dict::Entry& entry : fields.as<Dict>()->items()) {
    grow_text(inside, fmt::format("{}{}={}", inside.empty() ? "" : ", ", str(entry.key), repr(entry.value)));
  }
  return fmt::format("{}({})", type_of(args[0]).name, inside);
}

Value named_tuple_from(const Args& args) {
  Values items = collect(args[1]);
  const size_t wanted = field_names(args[0]).size();
  if (items.size() != wanted) raise(Exc::TypeError, "Expected {} arguments, got {}", wanted, items.size());
  return make_for_class<Tuple>(args, std::move(items));
}

Value replace_fields(const Args& args) {
  const Value fields = named_tuple_as_dict(args);
  Values unknown;
  for (const Keyword& change : args.keywords) {
    if (!contains(fields, change.name)) unknown.emplace_back(change.name);
    set_item(fields, change.name, change.value);
  }
  if (!unknown.empty()) raise(Exc::TypeError, "Got unexpected field names: [{}]", join_reprs(unknown));
  return make<Tuple>(type_of(args[0]), collect(call_method(fields, "values")));
}

}  // namespace

Type& make_named_tuple_type(std::string_view name, const std::vector<std::string>& fields, Values defaults) {
  if (defaults.size() > fields.size()) raise(Exc::TypeError, "Got more default values than field names");
  Type& type = make_type(name, &builtin_type(Builtin::Tuple));
  const Values names(fields.begin(), fields.end());
  const Ref<Dict> field_defaults = make<Dict>();
  for (size_t i = 0; i < defaults.size(); ++i)
    field_defaults->set(names[names.size() - defaults.size() + i], std::move(defaults[i]));
  type.set("_fields", make_tuple(names)).set("_field_defaults", field_defaults);
  Values parameters = names;
  parameters.emplace(parameters.begin(), "_cls");
  type.def_new(
      [bind = make_binder(type.name + ".__new__", parameters, parameters.size(), *field_defaults)](const Args& args) {
        const Values bound = collect(call(bind, args));
        return make_for_class<Tuple>(args, Values(bound.begin() + 1, bound.end()));
      });
  type.def("__repr__", named_tuple_repr, {0}).def("_asdict", named_tuple_as_dict, {0}).def("_replace", replace_fields);
  type.def_class("_make", named_tuple_from, {1});
  for (size_t index = 0; index < fields.size(); ++index) {
    type.def_property(fields[index], [index](const Args& args) {
      const auto& self = args.self<Tuple>();
      return self.items[checked_position(index, self.size(), "tuple index out of range")];
    });
  }
  return type;
}

}  // namespace stridescope::python
