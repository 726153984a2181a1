#include "python/builtins/strings.hpp"

#include "python/model/formatting.hpp"
#include "python/unicode.hpp"

namespace stridescope::python {
namespace {

const std::string& text_self(const Args& args) { return args.self<Str>().text(); }

Value new_str(const Args& args) {
  const bool decodes = args.size() > 2 || args.keyword("encoding").is_present();
  const Value value = args.size() > 1 ? args[1] : args.keyword("object");
  if (decodes) return decode_bytes(args.without_first());
  return make_for_class<Str>(args, value.is_present() ? str(value) : "");
}

Value str_item(const Args& args) {
  const auto& self = args.self<Str>();
  const auto* slice = args[1].as<Slice>();
  if (!slice && !is_index(args[1]))
    raise(Exc::TypeError, "string indices must be integers, not '{}'", type_name(args[1]));
  const auto only =
      static_cast<int64_t>(slice ? 0 : checked_position(args[1], self.length(), "string index out of range"));
  const Progression positions = slice ? slice->indices(self.length()) : Progression{only, only + 1, 1, 1};
  charge(positions.count / 4);
  if (positions.step == 1) return self.part(positions.start, positions.count);
  if (!self.is_ascii()) charge(positions.count * 2);
  std::string text;
  for (int64_t i = 0; i < positions.count; ++i) text += self.part(positions.at(i), 1);
  return text;
}

Value iterate_str(const Args& args) {
  return make_iterator("str_iterator", [self = Ref<Str>(&args.self<Str>()), at = size_t{0}]() mutable {
    const size_t start = at;
    if (at == self->text().size()) return Value::absent();
    decode_utf8(self->text(), at);
    return Value(self->text().substr(start, at - start));
  });
}

Value str_plus(const Args& args) {
  const auto* other = args[1].as<Str>();
  if (!other) return not_implemented();
  reserve_memory(static_cast<int64_t>(text_self(args).size() + other->text().size()), 1);
  return text_self(args) + other->text();
}

Value str_times(const Args& args) {
  return args[1].is_int() ? Value(repeat_text(text_self(args), args[1].as_int())) : not_implemented();
}

Value join_texts(const Args& args) {
  if (!is_iterable(args[1])) raise(Exc::TypeError, "can only join an iterable");
  std::string text;
  int64_t index = 0;
  for (const Value& item : collect(args[1])) {
    if (!item.is(Kind::Str))
      raise(Exc::TypeError, "sequence item {}: expected str instance, {} found", index, type_name(item));
    if (index++ > 0) grow_text(text, text_self(args));
    grow_text(text, to_text(item));
  }
  return text;
}

Value make_translation(const Args& args) {
  const Ref<Dict> table = make<Dict>();
  if (args.size() == 1) {
    for (const Dict::Entry& entry : args.self<Dict>().items()) {
      table->set(entry.key.is(Kind::Str) ? call_method(*state().builtins, "ord", {entry.key}) : entry.key, entry.value);
    }
    return table;
  }
  const std::u32string from = code_points_of(args[0]);
  const std::u32string to = code_points_of(args[1]);
  if (from.size() != to.size()) raise(Exc::ValueError, "the first two maketrans arguments must have equal length");
  for (size_t i = 0; i < from.size(); ++i) table->set(from[i], to[i]);
  for (const char32_t dropped : args.size() > 2 ? code_points_of(args[2]) : U"") table->set(dropped, {});
  return table;
}

Value translate_text(const Args& args) {
  std::string text;
  for (const char32_t code : code_points_of(args[0])) {
    if (!args[1].is(Kind::Dict)) unsupported("str.translate with a table that is not a dict");
    Value mapped = call_method(args[1], "get", {code, code});
    if (mapped.is_int()) mapped = call_method(*state().builtins, "chr", {mapped});
    if (!mapped.is_none()) grow_text(text, to_text(mapped));
  }
  return text;
}

}  // namespace

std::u32string code_points_of(const Value& text) {
  reserve_memory(static_cast<int64_t>(to_text(text).size()), 8);
  return to_code_points(to_text(text));
}

void install_str() {
  Type& type = builtin_type(Builtin::Str);
  install_str_searching(type);
  install_str_letters(type);
  define_comparisons(type, [](CompareOp op, const Value& self, const Value& other) {
    return other.is(Kind::Str) ? Value(holds(op, to_text(self).compare(to_text(other)))) : not_implemented();
  });
  type.def_new(new_str).def("__getitem__", str_item, {1}).def("__iter__", iterate_str, {0});
  type.def("__add__", str_plus, {1}).def("__mul__", str_times, {1}).def("__rmul__", str_times, {1});
  type.def("join", join_texts, {1}).def("encode", encode_text);
  type.def_static("maketrans", make_translation, {1, 3}).def("translate", translate_text, {1});
  type.def("__len__", [](const Args& args) -> Value { return args.self<Str>().length(); }, {0});
  type.def("__hash__", [](const Args& args) -> Value { return args.self<Str>().name().hash; }, {0});
  type.def("__str__",
           [](const Args& args) { return is_plain(args.self<Str>(), Builtin::Str) ? args[0] : Value(text_self(args)); },
           {0});
  type.def("__repr__", [](const Args& args) -> Value { return quote_text(text_self(args)); }, {0});
  type.def("__format__", [](const Args& args) -> Value { return format_builtin(args.self<Str>(), to_text(args[1])); },
           {1});
  type.def("__mod__", [](const Args& args) -> Value { return format_percent(text_self(args), args[1]); }, {1});
  type.def("format", [](const Args& args) -> Value {
    return format_braces(text_self(args), args.without_first(), Value::absent());
  });
  type.def("format_map", [](const Args& args) -> Value { return format_braces(text_self(args), {}, args[1]); }, {1});
}

}  // namespace stridescope::python
