#include <algorithm>

#include "python/builtins/builtins.hpp"

namespace stridescope::python {
namespace {

const char* kind_name(const Sequence& sequence) { return sequence.kind() == Kind::List ? "list" : "tuple"; }

Value same_kind(const Sequence& model, Values items) {
  return model.kind() == Kind::List ? make_list(std::move(items)) : make_tuple(std::move(items));
}

Values::iterator item_at(Sequence& sequence, int64_t position) {
  return sequence.items.begin() + static_cast<std::ptrdiff_t>(position);
}

// `__index__` may resize the list, so the size is read after the conversion.
size_t item_position(const Sequence& sequence, const Value& index, const char* purpose) {
  if (!is_index(index))
    raise(Exc::TypeError, "{} indices must be integers or slices, not {}", kind_name(sequence), type_name(index));
  const Value plain = index.is(Kind::BigInt) ? index : Value(to_index(index));
  if (plain.is_int() && plain.as_int() >= -sequence.size() && plain.as_int() < sequence.size()) {
    return checked_position(plain, sequence.size(), "");
  }
  return checked_position(plain, sequence.size(), fmt::format("{} {}index out of range", kind_name(sequence), purpose));
}

Progression slice_positions(const Sequence& sequence, const Slice& slice) {
  const int64_t size = sequence.size();
  const Progression positions = slice.indices(size);
  if (sequence.size() != size) unsupported("resizing a list from inside its own slice");
  return positions;
}

Value sequence_item(const Args& args) {
  const auto& self = args.self<Sequence>();
  const auto* slice = args[1].as<Slice>();
  if (!slice) return self.items[item_position(self, args[1], "")];
  const Progression positions = slice_positions(self, *slice);
  reserve_memory(positions.count);
  Values items;
  items.reserve(static_cast<size_t>(positions.count));
  for (int64_t i = 0; i < positions.count; ++i) items.push_back(self.items[static_cast<size_t>(positions.at(i))]);
  return same_kind(self, std::move(items));
}

// -1 when it is not there.
int64_t find_item(const Sequence& sequence, const Value& wanted, int64_t start = 0, int64_t stop = INT64_MAX) {
  for (int64_t i = start; i < std::min(stop, sequence.size()); ++i) {
    state().tick();
    if (equal(Value(sequence.items[static_cast<size_t>(i)]), wanted)) return i;
  }
  return -1;
}

Value sequence_index(const Args& args) {
  const auto& self = args.self<Sequence>();
  const Progression window = search_window(args, 2, self.size());
  const int64_t position = find_item(self, args[1], window.start, window.stop);
  if (position >= 0) return position;
  raise(Exc::ValueError,
        self.kind() == Kind::List ? repr(args[1]) + " is not in list" : "tuple.index(x): x not in tuple");
}

Value sequence_count(const Args& args) {
  int64_t count = 0;
  for (int64_t at = -1; (at = find_item(args.self<Sequence>(), args[1], at + 1)) >= 0;) ++count;
  return count;
}

Value compare_sequences(CompareOp op, const Value& left, const Value& right) {
  const auto* a = left.as<Sequence>();
  const auto* b = right.as<Sequence>();
  if (!a || !b || a->kind() != b->kind()) return not_implemented();
  const bool is_equality = op == CompareOp::Eq || op == CompareOp::Ne;
  if (is_equality && a->kind() == Kind::List && a->size() != b->size()) return op == CompareOp::Ne;
  for (size_t i = 0; i < std::min(a->items.size(), b->items.size()); ++i) {
    state().tick();
    const Value from_a = a->items[i];
    const Value from_b = b->items[i];
    if (!equal(from_a, from_b)) return is_equality ? Value(op == CompareOp::Ne) : compare(op, from_a, from_b);
  }
  return compare(op, a->size(), b->size());
}

Values repeat_items(const Values& items, int64_t count) {
  if (items.empty() || count <= 0) return {};
  reserve_memory(count, static_cast<int64_t>(items.size() * sizeof(Value)));
  Values repeated;
  repeated.reserve(items.size() * static_cast<size_t>(count));
  for (int64_t i = 0; i < count; ++i) {
    for (const Value& item : items) repeated.push_back(item);
  }
  return repeated;
}

Value sequence_times(const Args& args) {
  const auto& self = args.self<Sequence>();
  return args[1].is_int() ? same_kind(self, repeat_items(self.items, args[1].as_int())) : not_implemented();
}

Value sequence_plus(const Args& args) {
  const auto& self = args.self<Sequence>();
  const auto* other = args[1].as<Sequence>();
  if (!other || other->kind() != self.kind()) return not_implemented();
  reserve_memory(self.size() + other->size());
  Values items = self.items;
  items.insert(items.end(), other->items.begin(), other->items.end());
  return same_kind(self, std::move(items));
}

Value sequence_repr(const Args& args) {
  const auto& self = args.self<Sequence>();
  const ReprGuard guard(self);
  const std::string inside = guard.is_repeat() ? "..." : join_reprs(self.items);
  if (self.kind() == Kind::List) return "[" + inside + "]";
  return "(" + inside + (self.size() == 1 && !guard.is_repeat() ? ",)" : ")");
}

class SequenceIterator final : public Iterator {
 public:
  explicit SequenceIterator(Sequence& sequence)
      : Iterator(iterator_type(sequence.kind() == Kind::List ? "list_iterator" : "tuple_iterator")),
        sequence_(&sequence) {}

  Value next() override {
    if (sequence_ && position_ < sequence_->items.size()) return sequence_->items[position_++];
    sequence_ = {};
    return Value::absent();
  }

 private:
  Ref<Sequence> sequence_;
  size_t position_ = 0;
};

void install_shared_sequence_methods(Type& type) {
  define_comparisons(type, compare_sequences);
  define_generic_alias(type);
  type.def("__getitem__", sequence_item, {1}).def("__repr__", sequence_repr, {0});
  type.def("__add__", sequence_plus, {1}).def("__mul__", sequence_times, {1}).def("__rmul__", sequence_times, {1});
  type.def("index", sequence_index, {1, 3}).def("count", sequence_count, {1});
  type.def("__len__", [](const Args& args) -> Value { return args.self<Sequence>().size(); }, {0});
  type.def("__iter__", [](const Args& args) -> Value { return make<SequenceIterator>(args.self<Sequence>()); }, {0});
  type.def("__contains__", [](const Args& args) -> Value { return find_item(args.self<Sequence>(), args[1]) >= 0; },
           {1});
}

Value assign_list_item(const Args& args) {
  auto& self = args.self<List>();
  const auto* slice = args[1].as<Slice>();
  if (!slice) {
    const size_t position = item_position(self, args[1], "assignment ");
    self.items[position] = args[2];
    return {};
  }
  if (!is_iterable(args[2])) raise(Exc::TypeError, "must assign iterable to extended slice");
  const Values items = collect(args[2]);
  const Progression positions = slice_positions(self, *slice);
  if (positions.step == 1) {
    charge((self.size() - positions.start) / 4);
    self.items.erase(item_at(self, positions.start), item_at(self, positions.start + positions.count));
    self.items.insert(item_at(self, positions.start), items.begin(), items.end());
    return {};
  }
  if (std::cmp_not_equal(items.size(), positions.count)) {
    raise(Exc::ValueError, "attempt to assign sequence of size {} to extended slice of size {}", items.size(),
          positions.count);
  }
  for (int64_t i = 0; i < positions.count; ++i) *item_at(self, positions.at(i)) = items[static_cast<size_t>(i)];
  return {};
}

Value take_item(List& list, size_t position) {
  charge(static_cast<int64_t>(list.items.size() - position) / 4);
  Value item = std::move(list.items[position]);
  list.items.erase(item_at(list, static_cast<int64_t>(position)));
  return item;
}

Value delete_list_item(const Args& args) {
  auto& self = args.self<List>();
  if (const auto* slice = args[1].as<Slice>()) {
    const Progression positions = slice_positions(self, *slice);
    charge(self.size());
    for (int64_t i = 0; i < positions.count; ++i) *item_at(self, positions.at(i)) = Value::absent();
    std::erase_if(self.items, [](const Value& item) { return item.is_absent(); });
  } else {
    take_item(self, item_position(self, args[1], "assignment "));
  }
  return {};
}

Value extend_list(const Args& args) {
  const Values more = collect(args[1]);
  Values& items = args.self<List>().items;
  items.insert(items.end(), more.begin(), more.end());
  return {};
}

Value insert_in_list(const Args& args) {
  auto& self = args.self<List>();
  const int64_t index = to_index(args[1]);
  const int64_t position = std::clamp<int64_t>(index < 0 ? index + self.size() : index, 0, self.size());
  charge((self.size() - position) / 4);
  reserve_memory(2);
  self.items.insert(item_at(self, position), args[2]);
  return {};
}

Value pop_from_list(const Args& args) {
  auto& self = args.self<List>();
  const int64_t index = args.size() > 1 ? to_index(args[1]) : -1;
  if (self.items.empty()) raise(Exc::IndexError, "pop from empty list");
  return take_item(self, checked_position(index, self.size(), "pop index out of range"));
}

Value remove_from_list(const Args& args) {
  auto& self = args.self<List>();
  const int64_t position = find_item(self, args[1]);
  if (position < 0 || position >= self.size()) raise(Exc::ValueError, "list.remove(x): x not in list");
  take_item(self, static_cast<size_t>(position));
  return {};
}

Value sort_list(const Args& args) {
  if (args.size() > 1) raise(Exc::TypeError, "sort() takes no positional arguments");
  const auto [key, reverse] = args.without_first().bind<2>({"key", "reverse"}, 0);
  Values items = args.self<List>().items;
  sort_values(items, key, truth(reverse));
  args.self<List>().items = std::move(items);
  return {};
}

Values items_from_optional_argument(const Args& args, std::string_view class_name) {
  const Value source = only_argument(args, class_name);
  return source.is_present() ? collect(source) : Values();
}

void install_list(Type& type) {
  install_shared_sequence_methods(type);
  type.set("__hash__", {}).def_new([](const Args& args) { return make_for_class<List>(args); });
  type.def("__init__", [](const Args& args) {
    args.self<List>().items = items_from_optional_argument(args, "list");
    return Value();
  });
  type.def("__setitem__", assign_list_item, {2}).def("__delitem__", delete_list_item, {1});
  type.def("extend", extend_list, {1}).def("insert", insert_in_list, {2}).def("sort", sort_list);
  type.def("pop", pop_from_list, {0, 1}).def("remove", remove_from_list, {1});
  type.def("__iadd__",
           [](const Args& args) {
             extend_list(args);
             return args[0];
           },
           {1});
  type.def("__imul__",
           [](const Args& args) {
             if (!args[1].is_int()) return not_implemented();
             args.self<List>().items = repeat_items(args.self<List>().items, args[1].as_int());
             return args[0];
           },
           {1});
  type.def("append",
           [](const Args& args) {
             reserve_memory(2);
             args.self<List>().items.push_back(args[1]);
             return Value();
           },
           {1});
  type.def("clear",
           [](const Args& args) {
             args.self<List>().items = {};
             return Value();
           },
           {0});
  type.def("reverse",
           [](const Args& args) {
             Values& items = args.self<List>().items;
             charge(static_cast<int64_t>(items.size()));
             std::reverse(items.begin(), items.end());
             return Value();
           },
           {0});
  type.def("copy", [](const Args& args) { return make_list(repeat_items(args.self<List>().items, 1)); }, {0});
}

}  // namespace

void install_sequence_types() {
  install_list(builtin_type(Builtin::List));
  Type& tuple = builtin_type(Builtin::Tuple);
  install_shared_sequence_methods(tuple);
  tuple.def_new(
      [](const Args& args) { return make_for_class<Tuple>(args, items_from_optional_argument(args, "tuple")); });
  tuple.def("__hash__", [](const Args& args) -> Value { return hash_tuple(args.self<Tuple>().items); }, {0});
}

}  // namespace stridescope::python
