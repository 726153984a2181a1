#include <algorithm>

#include "python/eval/frame.hpp"
#include "python/model/formatting.hpp"
#include "python/model/members.hpp"
#include "python/model/set.hpp"
#include "python/unknown_number.hpp"

namespace stridescope::python {
namespace {

// The type is the host's, if it has one.
Value imaginary_number(const Value& part) {
  const Module& builtins = *state().builtins;
  if (!builtins.supply) unsupported("a complex number");
  return call(builtins.supply("complex"), {0.0, part});
}

}  // namespace

Value Frame::evaluate(const ast::Node& node) {
  run_.tick();
  if (node.form == Form::Variable) return load(node.to<ast::Variable>());
  if (node.form == Form::Constant) return node.to<ast::Constant>().value;
  const Override<int> nesting(run_.nesting, run_.nesting + 1);
  if (run_.nesting % 64 == 0) check_depth();
  return node.form == Form::Call ? evaluate_call(node.to<ast::Call>()) : evaluate_compound(node);
}

Value Frame::evaluate_compound(const ast::Node& node) {
  switch (node.form) {
    case Form::Attribute: {
      const Value object = evaluate(*node.to<ast::Attribute>().object);
      at(node);
      return get_attribute(object, node.to<ast::Attribute>().name);
    }
    case Form::Subscript: {
      const Value object = evaluate(*node.to<ast::Subscript>().object);
      const Value index = evaluate(*node.to<ast::Subscript>().index);
      at(node);
      return get_item(object, index);
    }
    case Form::Slice: {
      const auto& slice = node.to<ast::Slice>();
      const Value start = evaluate_or_none(slice.start);
      const Value stop = evaluate_or_none(slice.stop);
      return make<Slice>(start, stop, evaluate_or_none(slice.step));
    }
    case Form::Unary: {
      const Value operand = evaluate(*node.to<ast::Unary>().operand);
      at(node);
      return unary(node.to<ast::Unary>().op, operand);
    }
    case Form::Binary: {
      const Value left = evaluate(*node.to<ast::Binary>().left);
      const Value right = evaluate(*node.to<ast::Binary>().right);
      at(node);
      return binary(node.to<ast::Binary>().op, left, right);
    }
    case Form::Conditional: {
      const auto& choice = node.to<ast::Conditional>();
      return evaluate(test(*choice.condition) ? *choice.then : *choice.otherwise);
    }
    case Form::List:
    case Form::Tuple: {
      Values items;
      evaluate_into(node.to<ast::Display>().items, items);
      return node.form == Form::List ? make_list(std::move(items)) : make_tuple(std::move(items));
    }
    case Form::Walrus: {
      Value value = evaluate(*node.to<ast::Binary>().right);
      assign(*node.to<ast::Binary>().left, value);
      return value;
    }
    case Form::Not:
      return evaluate_not(*node.to<ast::Unary>().operand);
    case Form::Logical:
      return evaluate_logical(node.to<ast::Logical>());
    case Form::Comparison:
      return evaluate_comparison(node.to<ast::Comparison>());
    case Form::Set:
      return evaluate_set(node.to<ast::Display>());
    case Form::Dict:
      return evaluate_dict(node.to<ast::Display>());
    case Form::Comprehension:
      return evaluate_comprehension(node.to<ast::Comprehension>());
    case Form::Function:
      return make_closure(node.to<ast::Function>());
    case Form::FString:
      return evaluate_template(node.to<ast::Display>());
    case Form::FormatField:
      return evaluate_field(node.to<ast::FormatField>());
    default:
      at(node);
      if (node.form == Form::Imaginary) return imaginary_number(node.to<ast::Constant>().value);
      if (node.form == Form::Unsupported) unsupported(worded(node.to<ast::Unsupported>().construct));
      unsupported(node.form == Form::Yield ? worded("yield inside a larger expression")
                                           : worded("a starred expression in this position"));
  }
}

bool Frame::test(const ast::Node& node) {
  // Going by the operands asks each of them for its truth only once.
  if (node.form == Form::Logical) {
    const auto& chain = node.to<ast::Logical>();
    for (const ast::Node* operand : chain.operands) {
      if (test(*operand) != chain.is_and) return !chain.is_and;
    }
    return chain.is_and;
  }
  const Value value = evaluate(node);
  at(node);
  return truth(value);
}

Value Frame::evaluate_not(const ast::Node& operand) {
  if (operand.form == Form::Logical) return !test(operand);
  const Value value = evaluate(operand);
  at(operand);
  return as_known_as(!truth(stand_in_for(value)), value);
}

Value Frame::evaluate_logical(const ast::Logical& node) {
  for (size_t i = 0; i + 1 < node.operands.size(); ++i) {
    Value value = evaluate(*node.operands[i]);
    at(*node.operands[i]);
    if (truth(value) != node.is_and) return value;
  }
  return evaluate(*node.operands.back());
}

// CPython keeps one object for each small int. Other equal numbers and strings are one object or two, by how they
// were made.
bool Frame::is_same_object(const Value& left, const Value& right) const {
  const bool is_same = left.is(right);
  if (!is_same && &type_of(left) == &type_of(right)) require_known(left.as<UnknownNumber>() ? left : right);
  if (is_library_) return is_same;
  const auto are_plain = [&](Builtin type) {
    return &type_of(left) == &builtin_type(type) && &type_of(right) == &builtin_type(type);
  };
  const bool is_boxed = left.is_float() || (left.is_int() && (left.as_int() < -5 || left.as_int() > 256));
  if (is_same ? is_boxed : are_plain(Builtin::Str) && equal(left, right)) {
    throw Unsupported(
        "`is` on two values that both equal {} is not supported: its result depends on how "
        "Python stores them. Compare them with ==",
        repr(left));
  }
  return is_same || (are_plain(Builtin::Tuple) && length(left) == 0 && length(right) == 0);
}

Value Frame::evaluate_comparison(const ast::Comparison& node) {
  using Test = ast::Comparison::Test;
  Value left = evaluate(*node.first);
  Value result;
  for (const ast::Comparison::Link& link : node.links) {
    Value right = evaluate(*link.operand);
    at(node);
    if (link.test == Test::Rich) {
      result = compare(link.op, left, right);
    } else {
      result =
          (link.test == Test::Is ? is_same_object(left, right) : contains(right, left)) == (link.op == CompareOp::Eq);
    }
    if (&link != &node.links.back() && !truth(result)) break;
    left = std::move(right);
  }
  return result;
}

void Frame::evaluate_into(const ast::Nodes& items, Values& values) {
  values.reserve(values.size() + items.size());
  for (const ast::Node* item : items) {
    if (item->form != Form::Starred) {
      values.push_back(evaluate(*item));
      continue;
    }
    const Value iterable = evaluate(*item->to<ast::Unary>().operand);
    at(*item);
    if (!is_iterable(iterable)) raise(Exc::TypeError, "Value after * must be an iterable, not {}", type_name(iterable));
    const Values more = collect(iterable);
    values.insert(values.end(), more.begin(), more.end());
  }
}

Value Frame::evaluate_set(const ast::Display& node) {
  Values items;
  evaluate_into(node.items, items);
  at(node);
  const Ref<Set> set = make<Set>();
  set->update(make_list(std::move(items)));
  const auto is_constant = [](const ast::Node* item) { return item->form == Form::Constant; };
  if (node.items.size() < 3 || !std::all_of(node.items.begin(), node.items.end(), is_constant)) return set;
  // CPython's compiler builds a set of constants twice and then copies it, and each pass can change the order.
  const Ref<Set> constant = make<Set>();
  constant->update(make_list(set->keys()));
  set->clear();
  set->update(constant);
  return set;
}

Value Frame::evaluate_dict(const ast::Display& node) {
  const Ref<Dict> dict = make<Dict>();
  for (size_t i = 0; i < node.items.size(); i += 2) {
    const Value key = evaluate_or_none(node.items[i]);
    const Value value = evaluate(*node.items[i + 1]);
    at(node);
    if (node.items[i]) {
      dict->set(key, value);
    } else if (find_attribute(value, "keys").is_present()) {
      call_method(dict, "update", {value});
    } else {
      raise(Exc::TypeError, "'{}' object is not a mapping", type_name(value));
    }
  }
  return dict;
}

Value Frame::evaluate_template(const ast::Display& node) {
  std::string text;
  for (const ast::Node* part : node.items) grow_text(text, to_text(evaluate(*part)));
  return text;
}

Value Frame::evaluate_field(const ast::FormatField& node) {
  const Value value = evaluate(*node.value);
  const Value spec = evaluate_or_none(node.spec);
  at(node);
  return format(convert_for_format(value, node.conversion), node.spec ? to_text(spec) : "");
}

bool Frame::advance(const ast::Comprehension& comprehension, Values& iterators) {
  while (!iterators.empty()) {
    const ast::Comprehension::Clause& clause = comprehension.clauses[iterators.size() - 1];
    at(*clause.iterable);
    const Value item = next(iterators.back());
    if (item.is_absent()) {
      iterators.pop_back();
      continue;
    }
    assign(*clause.target, item);
    const auto passes = [this](const ast::Node* condition) { return test(*condition); };
    if (!std::all_of(clause.conditions.begin(), clause.conditions.end(), passes)) continue;
    if (iterators.size() == comprehension.clauses.size()) return true;
    const ast::Node& inner = *comprehension.clauses[iterators.size()].iterable;
    const Value iterable = evaluate(inner);
    at(inner);
    iterators.push_back(iterate(iterable));
  }
  return false;
}

Value Frame::evaluate_comprehension(const ast::Comprehension& node) {
  const Value iterable = evaluate(*node.clauses[0].iterable);
  at(*node.clauses[0].iterable);
  Values iterators{iterate(iterable)};
  const Ref<Environment> own = make<Environment>(*node.scope, environment_);
  if (node.result == Form::Tuple) return make_generator_expression(node, module_, own, iterators[0]);

  const Override<Ref<Environment>> inside(environment_, own);
  Value result = node.result == Form::List  ? make_list({})
                 : node.result == Form::Set ? Value(make<Set>())
                                            : make<Dict>();
  LoopWatch watch(*this, node.site);
  while (advance(node, iterators)) {
    watch.next_iteration();
    const Value key = evaluate_or_none(node.key);
    Value element = evaluate(*node.element);
    at(node);
    if (auto* list = result.as<List>()) {
      run_.count_allocation(2 * sizeof(Value));
      list->items.push_back(std::move(element));
    } else if (auto* set = result.as<Set>()) {
      set->add(element);
    } else {
      result.as<Dict>()->set(key, std::move(element));
    }
  }
  return result;
}

}  // namespace stridescope::python
