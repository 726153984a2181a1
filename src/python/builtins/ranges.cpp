#include "python/builtins/builtins.hpp"
#include "python/model/numbers.hpp"

namespace stridescope::python {
namespace {

class RangeIterator final : public Iterator {
 public:
  explicit RangeIterator(Progression values) : Iterator(iterator_type("range_iterator")), values_(values) {}
  Value next() override { return position_ < values_.count ? Value(values_.at(position_++)) : Value::absent(); }

 private:
  Progression values_;
  int64_t position_ = 0;
};

int64_t range_bound(const Value& value) {
  const Value integer = to_integer(value);
  if (!integer.is_int()) unsupported("a range beyond 64 bits");
  return integer.as_int();
}

// (start, stop, step) from one to three arguments after the class.
std::array<Value, 3> three_bounds(const Args& args, const Value& start, const Value& step) {
  const size_t given = args.size() - 1;
  if (!args.keywords.empty()) raise(Exc::TypeError, "{}() takes no keyword arguments", args.callee);
  if (given == 0) raise(Exc::TypeError, "{} expected at least 1 argument, got 0", args.callee);
  if (given > 3) raise(Exc::TypeError, "{} expected at most 3 arguments, got {}", args.callee, given);
  return {given > 1 ? args[1] : start, args[given > 1 ? 2 : 1], given > 2 ? args[3] : step};
}

Value new_range(const Args& args) {
  const auto bounds = three_bounds(args, 0, 1);
  const std::array<int64_t, 3> numbers{range_bound(bounds[0]), range_bound(bounds[1]), range_bound(bounds[2])};
  if (numbers[2] == 0) raise(Exc::ValueError, "range() arg 3 must not be zero");
  return make<Range>(numbers[0], numbers[1], numbers[2]);
}

Value range_item(const Args& args) {
  const Progression& values = args.self<Range>().values;
  if (const auto* slice = args[1].as<Slice>()) {
    const Progression part = slice->indices(values.count);
    const auto scaled = [&values](int64_t base, int64_t count) {
      return range_bound(binary(BinaryOp::Add, base, binary(BinaryOp::Mul, count, values.step)));
    };
    return make<Range>(scaled(values.start, part.start), scaled(values.start, part.stop), scaled(0, part.step));
  }
  if (!is_index(args[1])) raise(Exc::TypeError, "range indices must be integers or slices, not {}", type_name(args[1]));
  const int64_t index = to_index(args[1]);
  if (index < -values.count || index >= values.count) raise(Exc::IndexError, "range object index out of range");
  return values.at(index < 0 ? index + values.count : index);
}

// -1 when it is not there.
int64_t position_in_range(const Progression& values, const Value& wanted) {
  if (wanted.is_int()) {
    const Value position = binary(BinaryOp::FloorDiv, binary(BinaryOp::Sub, wanted, values.start), values.step);
    const bool is_inside = position.is_int() && position.as_int() >= 0 && position.as_int() < values.count;
    return is_inside && values.at(position.as_int()) == wanted.as_int() ? position.as_int() : -1;
  }
  for (int64_t i = 0; i < values.count; ++i) {
    charge(1);
    if (equal(values.at(i), wanted)) return i;
  }
  return -1;
}

// Ranges are equal when they hold the same numbers.
Value range_essence(const Range& range) {
  const Progression& values = range.values;
  return make_tuple({values.count, values.count > 0 ? Value(values.start) : Value(),
                     values.count > 1 ? Value(values.step) : Value()});
}

void install_range(Type& type) {
  type.def_new(new_range).def("__getitem__", range_item, {1});
  type.def("__len__", [](const Args& args) -> Value { return args.self<Range>().values.count; }, {0});
  type.def("__iter__", [](const Args& args) -> Value { return make<RangeIterator>(args.self<Range>().values); }, {0});
  type.def("__contains__",
           [](const Args& args) -> Value { return position_in_range(args.self<Range>().values, args[1]) >= 0; }, {1});
  type.def("count", [](const Args& args) -> Value { return contains(args[0], args[1]) ? 1 : 0; }, {1});
  type.def("index",
           [](const Args& args) -> Value {
             const int64_t position = position_in_range(args.self<Range>().values, args[1]);
             if (position < 0) raise(Exc::ValueError, "{} is not in range", repr(args[1]));
             return position;
           },
           {1});
  type.def("__hash__", [](const Args& args) -> Value { return hash(range_essence(args.self<Range>())); }, {0});
  type.def("__eq__",
           [](const Args& args) {
             const auto* other = args[1].as<Range>();
             return other ? Value(equal(range_essence(args.self<Range>()), range_essence(*other))) : not_implemented();
           },
           {1});
  type.def("__repr__",
           [](const Args& args) -> Value {
             const Progression& values = args.self<Range>().values;
             return fmt::format("range({}, {}{})", values.start, values.stop,
                                values.step == 1 ? "" : fmt::format(", {}", values.step));
           },
           {0});
  type.def_property("start", [](const Args& args) -> Value { return args.self<Range>().values.start; });
  type.def_property("stop", [](const Args& args) -> Value { return args.self<Range>().values.stop; });
  type.def_property("step", [](const Args& args) -> Value { return args.self<Range>().values.step; });
}

Value slice_parts(const Slice& slice) { return make_tuple({slice.start, slice.stop, slice.step}); }

void install_slice(Type& type) {
  type.def_new([](const Args& args) -> Value {
    const auto bounds = three_bounds(args, {}, {});
    return make<Slice>(bounds[0], bounds[1], bounds[2]);
  });
  type.def("__repr__", [](const Args& args) -> Value { return "slice" + repr(slice_parts(args.self<Slice>())); }, {0});
  type.def("__hash__", [](const Args& args) -> Value { return hash(slice_parts(args.self<Slice>())); }, {0});
  type.def("__eq__",
           [](const Args& args) {
             const auto* other = args[1].as<Slice>();
             return other ? Value(equal(slice_parts(args.self<Slice>()), slice_parts(*other))) : not_implemented();
           },
           {1});
  type.def("indices",
           [](const Args& args) {
             const int64_t size = to_index(args[1]);
             if (size < 0) raise(Exc::ValueError, "length should not be negative");
             const Progression positions = args.self<Slice>().indices(size);
             return make_tuple({positions.start, positions.stop, positions.step});
           },
           {1});
  type.def_property("start", [](const Args& args) { return args.self<Slice>().start; });
  type.def_property("stop", [](const Args& args) { return args.self<Slice>().stop; });
  type.def_property("step", [](const Args& args) { return args.self<Slice>().step; });
}

}  // namespace

void install_range_and_slice() {
  install_range(builtin_type(Builtin::Range));
  install_slice(builtin_type(Builtin::Slice));
}

}  // namespace stridescope::python
