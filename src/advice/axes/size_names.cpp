#include "advice/axes/size_names.hpp"

#include <algorithm>
#include <charconv>

namespace stridescope::advice {
namespace {

using Syntax = SyntaxNode::Kind;

constexpr int deepest_size_expression = 4;
constexpr size_t most_layers_of_one_name = 64;

bool covers(Range outer, const SyntaxNode& inner) {
  return range_of(inner).begin >= outer.begin && range_of(inner).end <= outer.end;
}

// The operator between the two operands, as a name shows it.
std::string_view sign_in_name(std::string_view between) {
  const size_t at = between.find_first_not_of(" )\t\r\n\\");
  const std::string_view sign = between.substr(std::min(at, between.size()), 2);
  if (sign.starts_with('*')) return sign == "**" ? "" : "·";
  if (sign.starts_with('/')) return "/";
  return sign.starts_with('+') || sign.starts_with('-') ? sign.substr(0, 1) : "";
}

// The words between each `for` and its `in`. The tree does not tell the targets of a comprehension.
std::set<std::string_view> loop_variables_in(std::string_view code) {
  constexpr size_t longest_targets = 80;
  std::set<std::string_view> names;
  for (size_t at = code.find("for "); at != std::string_view::npos; at = code.find("for ", at + 1)) {
    std::string_view targets = code.substr(at + 4, longest_targets);
    const size_t end = targets.find(" in ");
    if (end == std::string_view::npos || end > targets.find('\n')) continue;
    for (targets = targets.substr(0, end); !targets.empty();) {
      const size_t length = std::min(targets.find_first_of(" ,()"), targets.size());
      if (length > 0) names.insert(targets.substr(0, length));
      targets.remove_prefix(std::max<size_t>(length, 1));
    }
  }
  return names;
}

}  // namespace

std::optional<int64_t> whole_number(std::string_view code) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(code.data(), code.data() + code.size(), number);
  return error == std::errc() && end == code.data() + code.size() ? std::optional(number) : std::nullopt;
}

std::optional<ShapeQuery> shape_query(const Source& source, const SyntaxNode& node) {
  if (node.kind == Syntax::Attribute && node.name == "shape") return ShapeQuery{&source.part(node, 0)};
  if ((node.kind != Syntax::Call && node.kind != Syntax::Subscript) || node.parts.size() > 2) return std::nullopt;
  const SyntaxNode& first = source.part(node, 0);
  std::optional<ShapeQuery> query;
  if (node.kind == Syntax::Subscript) query = shape_query(source, first);
  if (node.kind == Syntax::Call && first.kind == Syntax::Attribute && first.name == "size")
    query = {&source.part(first, 0)};
  if (!query || query->axis || node.parts.size() == 1) return query && !query->axis ? query : std::nullopt;
  query->axis = whole_number(source.text_of(source.part(node, 1)));
  return query->axis ? query : std::nullopt;
}

SizeNames::SizeNames(const Source& source, AxisLookUp look_up)
    : source_(source), look_up_(std::move(look_up)), loop_variables_(loop_variables_in(source)) {
  for (const SyntaxNode& node : source.nodes()) {
    if (node.kind == Syntax::Call || node.kind == Syntax::Subscript) calls_by_end_[range_of(node).end] = &node;
    if (node.kind == Syntax::Class) classes_.push_back(range_of(node));
    if (node.kind == Syntax::Call && !node.keyword.empty()) values_by_name_.emplace(node.keyword, &node);
    if (node.kind != Syntax::Assignment || node.parts.size() != 2) continue;
    const SyntaxNode &target = source.part(node, 0), &value = source.part(node, 1);
    const bool are_several = target.kind == Syntax::Display && value.kind == Syntax::Display;
    for (size_t item = 0; are_several && item < std::min(target.parts.size(), value.parts.size()); ++item)
      values_by_name_.emplace(source.part(target, item).name, &source.part(value, item));
    if (!target.name.empty()) values_by_name_.emplace(target.name, &value);
  }
}

const SyntaxNode* SizeNames::call_of(const Step& step) const {
  const auto found = calls_by_end_.find(span_in_its_file(step).end);
  if (found == calls_by_end_.end()) return nullptr;
  const SyntaxNode& call = *found->second;
  const auto begin = static_cast<int32_t>(span_in_its_file(step).begin);
  return begin >= call.site.whole.begin && begin <= call.site.focus.begin ? &call : nullptr;
}

bool SizeNames::is_direct(const SyntaxNode& call, const Step& step) const {
  return call.kind == Syntax::Subscript ? step.op == "getitem" : source_.part(call, 0).name == step.op;
}

// By its place among the arguments, or by its key in an OrderedDict.
const SyntaxNode* SizeNames::member_of(const SyntaxNode& sequential, std::string_view name) const {
  if (source_.part(sequential, 0).name != "Sequential" || sequential.parts.size() < 2) return nullptr;
  const SyntaxNode* member = nullptr;
  if (const auto number = whole_number(name)) {
    for (int64_t place = 0; place <= *number; ++place) {
      member = argument(sequential, static_cast<size_t>(place), " ");
      if (member == nullptr || source_.text_of(*member).starts_with('*')) return nullptr;
    }
  } else if (const SyntaxNode& dict = source_.part(sequential, 1);
             dict.kind == Syntax::Call && dict.parts.size() == 2) {
    for (const size_t place : source_.part(dict, 1).parts) {
      const SyntaxNode& pair = source_.nodes()[place];
      const std::string_view key = pair.parts.size() == 2 ? source_.text_of(source_.part(pair, 0)) : "";
      if (key.size() == name.size() + 2 && key.substr(1, name.size()) == name) member = &source_.part(pair, 1);
    }
  }
  return member != nullptr && member->kind == Syntax::Call ? member : nullptr;
}

const SyntaxNode* SizeNames::layer_of(const Step& step) const {
  const SyntaxNode* call = call_of(step);
  const SyntaxNode* made = call != nullptr ? maker_of(*call) : nullptr;
  // The call is that of the outermost of the library's modules that are running.
  const std::span<const Scope> scopes = step.scopes();
  size_t depth = scopes.size();
  while (depth > 0 && scopes[depth - 1].is_library) --depth;
  for (++depth; made != nullptr && depth < scopes.size() && scopes[depth - 1].type == "Sequential"; ++depth) {
    const Scope& inner = scopes[depth];
    made = member_of(*made, std::string_view(inner.path).substr(inner.path.rfind('.') + 1));
    if (made != nullptr && source_.part(*made, 0).name != inner.type) made = nullptr;
  }
  return made;
}

const SyntaxNode* SizeNames::maker_of(const SyntaxNode& call) const {
  const SyntaxNode& callee = source_.part(call, 0);
  if (callee.kind == Syntax::Call) return &callee;
  if (callee.name.empty()) return nullptr;
  const auto owner = std::find_if(classes_.begin(), classes_.end(), [&](Range body) { return covers(body, call); });
  const SyntaxNode* found = nullptr;
  size_t looked_at = 0;
  for (auto [each, end] = values_by_name_.equal_range(callee.name); each != end; ++each) {
    if (++looked_at > most_layers_of_one_name) return nullptr;
    if (owner != classes_.end() && callee.kind == Syntax::Attribute && !covers(*owner, *each->second)) continue;
    if (found != nullptr) return nullptr;
    found = each->second;
  }
  return found != nullptr && found->kind == Syntax::Call ? found : nullptr;
}

std::string SizeNames::term_of(const SyntaxNode& size, int depth) const {
  if (const auto query = shape_query(source_, size))
    return query->axis ? look_up_(source_.text_of(*query->tensor), *query->axis) : "";
  if (size.kind == Syntax::Call && size.parts.size() == 2 && source_.text_of(source_.part(size, 0)) == "len")
    return look_up_(source_.text_of(source_.part(size, 1)), 0);
  if (size.kind == Syntax::Name || size.kind == Syntax::Attribute) return size.name;
  if (size.kind == Syntax::Constant)
    return std::string(whole_number(source_.text_of(size)) ? source_.text_of(size) : "");
  if (size.kind == Syntax::Subscript && size.parts.size() == 2) {  // config["width"]
    const std::string_view key = source_.text_of(source_.part(size, 1));
    const bool is_quoted = key.size() > 2 && (key[0] == '"' || key[0] == '\'');
    return std::string(is_quoted && is_name(key.substr(1, key.size() - 2)) ? key.substr(1, key.size() - 2) : "");
  }
  if (size.kind != Syntax::Operation || size.parts.size() != 2 || depth == deepest_size_expression) return "";
  const SyntaxNode &left = source_.part(size, 0), &right = source_.part(size, 1);
  const std::string_view sign = sign_in_name(Range{range_of(left).end, range_of(right).begin}.of(source_));
  const auto operand = [&](const SyntaxNode& node) {
    const std::string term = term_of(node, depth + 1);
    return node.is_parenthesised && node.kind == Syntax::Operation && !term.empty() ? "(" + term + ")" : term;
  };
  const std::string first = operand(left), second = operand(right);
  return sign.empty() || first.empty() || second.empty() ? "" : first + std::string(sign) + second;
}

std::string SizeNames::name_of(const SyntaxNode& size) const {
  std::string name = term_of(size, 0);
  const bool is_a_number = name.find_first_not_of("0123456789+-/()·") == std::string::npos;
  return is_a_number || name == "size" || name == "shape" || name == mixed_axis ? "" : name;
}

const SyntaxNode* SizeNames::argument(const SyntaxNode& call, size_t position, std::string_view keyword) const {
  for (size_t place = 1; place < call.parts.size(); ++place) {
    const SyntaxNode& given = source_.part(call, place);
    if (given.keyword.empty() ? place == position + 1 : given.keyword == keyword) return &given;
  }
  return nullptr;
}

std::string SizeNames::name_of_argument(const SyntaxNode& call, size_t position, std::string_view keyword) const {
  const SyntaxNode* given = argument(call, position, keyword);
  return given != nullptr ? name_of(*given) : "";
}

// A variable that is assigned once stands for its value.
const SyntaxNode* SizeNames::tuple_in(const SyntaxNode& node) const {
  const auto [first, end] = values_by_name_.equal_range(node.kind == Syntax::Name ? node.name : " ");
  const SyntaxNode& value = first != end && std::next(first) == end ? *first->second : node;
  const bool is_extended = value.kind == Syntax::Operation && value.parts.size() == 2 &&
                           source_.part(value, 1).kind == Syntax::Display;  // x.shape[:-1] + (H, D)
  return value.kind == Syntax::Display || is_extended ? &value : nullptr;
}

std::vector<const SyntaxNode*> SizeNames::listed_sizes(const SyntaxNode& call, size_t count, size_t skipped) const {
  std::vector<const SyntaxNode*> items;  // Null for some number of sizes that are unpacked.
  const auto add = [&](const SyntaxNode& item) {
    items.push_back(source_.text_of(item).starts_with('*') ? nullptr : &item);
  };
  for (size_t place = 1; place < call.parts.size(); ++place) {
    const SyntaxNode& given = source_.part(call, place);
    if (given.keyword.empty() ? place <= skipped : given.keyword != "size" && given.keyword != "shape") continue;
    const SyntaxNode* tuple = tuple_in(given);
    if (tuple == nullptr) {
      add(given);
      continue;
    }
    items.assign(tuple->kind == Syntax::Operation ? 1 : 0, nullptr);
    if (tuple->kind == Syntax::Operation) tuple = &source_.part(*tuple, 1);
    for (size_t item = 0; item < tuple->parts.size(); ++item) add(source_.part(*tuple, item));
    break;
  }
  std::vector<const SyntaxNode*> sizes(count);
  const bool has_gap = std::count(items.begin(), items.end(), nullptr) > 0;
  if (has_gap ? items.size() > count + 1 : items.size() != count) return sizes;
  for (size_t place = 0; place < std::min(count, items.size()) && items[place] != nullptr; ++place)
    sizes[place] = items[place];
  for (size_t back = 1; has_gap && items[items.size() - back] != nullptr; ++back)
    sizes[count - back] = items[items.size() - back];
  return sizes;
}

std::vector<std::string> SizeNames::names_of(const std::vector<const SyntaxNode*>& sizes) const {
  std::vector<std::string> names;
  names.reserve(sizes.size());
  for (const SyntaxNode* size : sizes) names.push_back(size != nullptr ? name_of(*size) : "");
  return names;
}

}  // namespace stridescope::advice
