#include "python/builtins/builtins.hpp"

namespace stridescope::python {
namespace {

enum class DictPart : uint8_t { Keys, Contents, Items };

Value part_of(const Dict::Entry& entry, DictPart part) {
  if (part == DictPart::Items) return make_tuple({entry.key, entry.value});
  return part == DictPart::Keys ? entry.key : entry.value;
}

class DictIterator final : public Iterator {
 public:
  DictIterator(Dict& dict, DictPart part)
      : Iterator(iterator_type(part == DictPart::Keys    ? "dict_keyiterator"
                               : part == DictPart::Items ? "dict_itemiterator"
                                                         : "dict_valueiterator")),
        dict_(&dict),
        part_(part),
        size_(dict.size()),
        position_(dict.first_position()) {}

  Value next() override {
    if (!dict_) return Value::absent();
    if (dict_->size() != size_) raise(Exc::RuntimeError, "dictionary changed size during iteration");
    for (const auto& entries = dict_->entries_with_gaps(); position_ < entries.size(); state().tick()) {
      const Dict::Entry& entry = entries[position_++];
      if (entry.key.is_absent()) continue;
      if (++given_ > size_) raise(Exc::RuntimeError, "dictionary keys changed during iteration");
      return part_of(entry, part_);
    }
    dict_ = {};
    return Value::absent();
  }

 private:
  Ref<Dict> dict_;
  DictPart part_;
  int64_t size_, given_ = 0;
  size_t position_;
};

struct DictView final : Object {
  DictView(Type& type, Dict& viewed, DictPart shown) : Object(type), dict(&viewed), part(shown) {}

  Ref<Dict> dict;
  DictPart part;
};

Value reversed_snapshot(const Value& iterable) {
  const Values items = collect(iterable);
  return iterate(make_list({items.rbegin(), items.rend()}));
}

Value as_set(const Value& iterable) { return call(builtin_type(Builtin::Set), {iterable}); }

void define_set_behaviour(Type& type) {
  for (const BinaryOp op : {BinaryOp::And, BinaryOp::Or, BinaryOp::Sub, BinaryOp::Xor}) {
    type.def(names_of(op).forward.text, [op](const Args& args) { return binary(op, as_set(args[0]), as_set(args[1])); },
             {1});
    type.def(names_of(op).reflected.text,
             [op](const Args& args) { return binary(op, as_set(args[1]), as_set(args[0])); }, {1});
  }
  define_comparisons(type, [](CompareOp op, const Value& self, const Value& other) {
    const auto* mine = self.as<DictView>();
    const auto* view = other.as<DictView>();
    if (!mine || (!other.is(Kind::Set) && (!view || view->part == DictPart::Contents))) return not_implemented();
    const bool compares_items = view && view->part == DictPart::Items && mine->part == DictPart::Items;
    if (compares_items && op <= CompareOp::Ne) return compare(op, mine->dict, view->dict);
    return compare(op, as_set(self), as_set(other));
  });
}

Type& view_type(const std::string& name, DictPart part) {
  Type*& known = state().types_by_name[name];
  if (known) return *known;
  Type& type = *(known = &make_type(name));
  type.real_names = names_in("isdisjoint mapping");
  type.def("__len__", [](const Args& args) -> Value { return args.self<DictView>().dict->size(); });
  type.def("__iter__", [](const Args& args) -> Value {
    return make<DictIterator>(*args.self<DictView>().dict, args.self<DictView>().part);
  });
  type.def("__reversed__", [](const Args& args) { return reversed_snapshot(args[0]); });
  type.def("__repr__", [](const Args& args) -> Value {
    return fmt::format("{}([{}])", type_name(args[0]), join_reprs(collect(args[0])));
  });
  if (part != DictPart::Contents) define_set_behaviour(type);
  if (part != DictPart::Keys) return type;
  return type.def("__contains__",
                  [](const Args& args) -> Value { return args.self<DictView>().dict->get(args[1]).is_present(); });
}

// OrderedDict sets `_view_prefix`, since its views print as `odict_keys`.
Value make_view(const Args& args, DictPart part) {
  const Value* prefix = type_of(args[0]).lookup("_view_prefix");
  const std::string name = fmt::format("{}_{}", prefix ? to_text(*prefix) : "dict", args.callee);
  return make<DictView>(view_type(name, part), args.self<Dict>(), part);
}

void merge_pairs(Dict& dict, const Value& pairs) {
  int64_t index = 0;
  for (const Value& element : collect(pairs)) {
    if (!is_iterable(element))
      raise(Exc::TypeError, "cannot convert dictionary update sequence element #{} to a sequence", index);
    const Values pair = collect(element);
    if (pair.size() != 2)
      raise(Exc::ValueError, "dictionary update sequence element #{} has length {}; 2 is required", index, pair.size());
    dict.set(pair[0], pair[1]);
    ++index;
  }
}

void merge_into(Dict& dict, const Value& source) {
  if (const auto* other = source.as<Dict>()) {
    for (const Dict::Entry& entry : other->items()) dict.set(entry.key, entry.value);
  } else if (const Value keys = find_attribute(source, "keys"); keys.is_present()) {
    for (const Value& key : collect(call(keys))) dict.set(key, get_item(source, key));
  } else {
    merge_pairs(dict, source);
  }
}

Value update_dict(const Args& args) {
  auto& self = args.self<Dict>();
  if (args.size() > 2)
    raise(Exc::TypeError, "{} expected at most 1 argument, got {}", args.callee == "update" ? "update" : "dict",
          args.size() - 1);
  if (args.size() == 2) merge_into(self, args[1]);
  for (const Keyword& keyword : args.keywords) self.define(keyword.name, keyword.value);
  return {};
}

Value copy_dict(const Args& args) {
  const Ref<Dict> copy = make<Dict>();
  merge_into(*copy, args[0]);
  return copy;
}

Value dict_item(const Args& args) {
  Value value = args.self<Dict>().get(args[1]);
  if (value.is_absent()) value = call_special("__missing__", args);
  if (value.is_absent()) raise_key_error(args[1]);
  return value;
}

Value pop_from_dict(const Args& args) {
  Value value = args.self<Dict>().erase(args[1]);
  if (value.is_absent() && args.size() < 3) raise_key_error(args[1]);
  return value.is_present() ? value : args[2];
}

Value pop_last_item(const Args& args) {
  auto& self = args.self<Dict>();
  if (self.size() == 0) raise_key_error("popitem(): dictionary is empty");
  const Dict::Entry last = self.entries_with_gaps().back();
  self.erase(last.key);
  return part_of(last, DictPart::Items);
}

Value get_or_default(const Args& args) {
  Value value = args.self<Dict>().get(args[1]);
  return value.is_present() ? value : args.size() > 2 ? args[2] : Value();
}

Value dicts_are_equal(const Args& args) {
  const auto* other = args[1].as<Dict>();
  if (!other) return not_implemented();
  if (other->size() != args.self<Dict>().size()) return false;
  for (const Dict::Entry& entry : args.self<Dict>().items()) {
    const Value counterpart = other->get(entry.key);
    if (counterpart.is_absent() || !equal(entry.value, counterpart)) return false;
  }
  return true;
}

Value dict_repr(const Args& args) {
  const ReprGuard guard(args.self<Dict>());
  if (guard.is_repeat()) return "{...}";
  std::string inside;
  for (const Dict::Entry& entry : args.self<Dict>().items()) {
    grow_text(inside, (inside.empty() ? "" : ", ") + repr(entry.key) + ": ");
    grow_text(inside, repr(entry.value));
  }
  return "{" + inside + "}";
}

}  // namespace

void install_dict() {
  Type& type = builtin_type(Builtin::Dict);
  define_generic_alias(type);
  type.set("__hash__", {}).def_new([](const Args& args) { return make_for_class<Dict>(args); });
  type.def("__init__", update_dict).def("update", update_dict).def("copy", copy_dict, {0});
  type.def("__getitem__", dict_item, {1}).def("get", get_or_default, {1, 2});
  type.def("pop", pop_from_dict, {1, 2}).def("popitem", pop_last_item, {0});
  type.def("__eq__", dicts_are_equal, {1}).def("__repr__", dict_repr, {0});
  type.def("keys", [](const Args& args) { return make_view(args, DictPart::Keys); }, {0});
  type.def("values", [](const Args& args) { return make_view(args, DictPart::Contents); }, {0});
  type.def("items", [](const Args& args) { return make_view(args, DictPart::Items); }, {0});
  type.def("__len__", [](const Args& args) -> Value { return args.self<Dict>().size(); }, {0});
  type.def("__contains__", [](const Args& args) -> Value { return args.self<Dict>().get(args[1]).is_present(); }, {1});
  type.def("__iter__", [](const Args& args) -> Value { return make<DictIterator>(args.self<Dict>(), DictPart::Keys); },
           {0});
  type.def("__reversed__", [](const Args& args) { return reversed_snapshot(args[0]); }, {0});
  type.def("__setitem__",
           [](const Args& args) {
             args.self<Dict>().set(args[1], args[2]);
             return Value();
           },
           {2});
  type.def("__delitem__",
           [](const Args& args) {
             pop_from_dict(args);
             return Value();
           },
           {1});
  type.def("setdefault",
           [](const Args& args) {
             Value value = get_or_default(args);
             args.self<Dict>().set(args[1], value);
             return value;
           },
           {1, 2});
  type.def("clear",
           [](const Args& args) {
             args.self<Dict>().clear();
             return Value();
           },
           {0});
  type.def("__or__",
           [](const Args& args) {
             if (!args[1].is(Kind::Dict)) return not_implemented();
             return in_place(BinaryOp::Or, call_method(args[0], "copy"), args[1]);
           },
           {1});
  type.def("__ior__",
           [](const Args& args) {
             update_dict(args);
             return args[0];
           },
           {1});
  type.def_class("fromkeys",
                 [](const Args& args) {
                   Value dict = call(args[0]);
                   for (const Value& key : collect(args[1])) set_item(dict, key, args.size() > 2 ? args[2] : Value());
                   return dict;
                 },
                 {1, 2});
}

}  // namespace stridescope::python
