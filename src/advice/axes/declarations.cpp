#include "advice/axes/declarations.hpp"

#include <algorithm>
#include <map>

#include "advice/axes/shape_comments.hpp"
#include "advice/axes/size_names.hpp"

namespace stridescope::advice {
namespace {

using Node = SyntaxNode::Kind;

constexpr size_t most_declarations = 4000;

class DeclarationReader {
 public:
  explicit DeclarationReader(const Source& source) : source_(source), text_(source) {
    for (const SyntaxNode& node : source.nodes()) {
      const Range range = range_of(node);
      if (range.end <= range.begin || range.end > text_.size()) continue;
      if (node.kind == Node::Constant) constants_[range.begin] = range.end;
      if (node.kind >= Node::Assignment) note_statement(node);
    }
  }

  std::vector<Declaration> read() {
    for (const SyntaxNode& node : source_.nodes()) {
      if (node.kind == Node::Assignment && node.parts.size() == 2)
        read_unpacking(node, source_.part(node, 0), source_.part(node, 1));
      if (node.kind == Node::Subscript && node.parts.size() == 3) read_annotation(node);
    }
    int line = 1;
    for (size_t begin = 0; begin < text_.size(); begin = line_end(begin) + 1, ++line) {
      const std::string_view text = Range{begin, line_end(begin)}.of(text_);
      size_t mark = text.find('#');
      while (mark != std::string_view::npos && is_in_a_string(begin + mark)) mark = text.find('#', mark + 1);
      if (mark != std::string_view::npos) read_comment(begin, begin + mark, line);
    }
    std::stable_sort(found_.begin(), found_.end(),
                     [](const Declaration& a, const Declaration& b) { return a.holds_in.begin < b.holds_in.begin; });
    return std::move(found_);
  }

 private:
  void note_statement(const SyntaxNode& node) {
    const auto first = statements_.emplace(range_of(node).begin, &node).first;
    if (node.kind != Node::Assignment) return;
    first->second = &node;
    for (size_t place = 0; place + 1 < node.parts.size(); ++place) {
      const SyntaxNode& target = source_.part(node, place);
      assignments_[std::string(source_.text_of(target))][range_of(node).begin] = range_of(node).end;
      for (size_t item = 0; target.kind == Node::Display && item < target.parts.size(); ++item)
        assignments_[std::string(source_.text_of(source_.part(target, item)))][range_of(node).begin] =
            range_of(node).end;
    }
  }

  size_t line_end(size_t place) const { return std::min(text_.find('\n', place), text_.size()); }
  size_t line_begin(size_t place) const { return place == 0 ? 0 : text_.rfind('\n', place - 1) + 1; }
  size_t indent_at(size_t place) const { return text_.find_first_not_of(" \t", line_begin(place)) - line_begin(place); }

  bool is_in_a_string(size_t place) const {
    const auto after = constants_.upper_bound(place);
    return after != constants_.begin() && std::prev(after)->second > place;
  }

  // Where the block ends that holds the statements from `place` on, or a function inside it begins.
  size_t block_end(size_t place, size_t indent) const {
    constexpr int most_statements = 200;
    auto statement = statements_.lower_bound(place);
    for (int count = 0; statement != statements_.end() && count < most_statements; ++statement, ++count) {
      const bool is_outside = indent_at(statement->first) < indent || statement->second->kind == Node::Function ||
                              statement->second->kind == Node::Class;
      // `else:` is no statement, so the line before one tells too.
      const size_t before = line_begin(statement->first);
      if (is_outside || (before > place + 1 && is_header(before - 1) && indent_at(before - 1) < indent)) break;
    }
    return statement != statements_.end() ? statement->first : text_.size();
  }

  bool is_header(size_t place) const {
    const std::string_view line =
        text_.substr(line_begin(place) + std::min(indent_at(place), place - line_begin(place)));
    return line.starts_with("else") || line.starts_with("elif") || line.starts_with("except");
  }

  void add(Declaration declaration, size_t from, size_t indent) {
    if (found_.size() >= most_declarations) return;
    declaration.holds_in = {from, block_end(from, indent)};
    const std::map<size_t, size_t>& assigned = assignments_[declaration.variable];
    const auto next = assigned.lower_bound(from);
    if (next != assigned.end() && next->first < declaration.holds_in.end) {
      declaration.holds_in.end = next->second;
      declaration.reassigned_at = next->first;
    }
    if (!declaration.is_on_its_statement && next != assigned.begin()) {
      const auto [begin, end] = *std::prev(next);
      if (indent_at(begin) == indent && block_end(end, indent) >= from) declaration.made_in = {begin, end};
    }
    found_.push_back(std::move(declaration));
  }

  std::string name_of_target(const SyntaxNode& target) const {
    const bool says_nothing = target.name.starts_with('_') || target.name == "size" || target.name == "shape";
    return says_nothing || (target.kind != Node::Name && target.kind != Node::Attribute) ? "" : target.name;
  }

  void read_unpacking(const SyntaxNode& statement, const SyntaxNode& target, const SyntaxNode& value) {
    if (target.kind == Node::Display && value.kind == Node::Display && target.parts.size() == value.parts.size()) {
      for (size_t item = 0; item < target.parts.size(); ++item)
        read_unpacking(statement, source_.part(target, item), source_.part(value, item));
      return;
    }
    std::optional<ShapeQuery> query = shape_query(source_, value);
    ShapeWords words;
    if (!query && value.kind == Node::Subscript && value.parts.size() == 2) {  // x.shape[:2] and x.shape[-2:]
      const std::string_view slice = source_.text_of(source_.part(value, 1));
      if (slice.starts_with(':') && whole_number(slice.substr(1))) words.gap = target.parts.size();
      if (slice.ends_with(':') && whole_number(slice.substr(0, slice.size() - 1))) words.gap = 0;
      if (words.gap) query = shape_query(source_, source_.part(value, 0));
    }
    constexpr int64_t most_axes = 64;
    if (!query || (target.kind == Node::Display) == query->axis.has_value()) return;
    if (const std::optional<int64_t> axis = query->axis) {
      if (*axis < -most_axes || *axis > most_axes) return;
      words.names.resize(*axis < 0 ? -*axis : *axis + 1);
      (*axis < 0 ? words.names.front() : words.names.back()) = name_of_target(target);
      words.gap = *axis < 0 ? 0 : words.names.size();
    }
    for (size_t item = 0; !query->axis && item < target.parts.size(); ++item) {
      if (source_.text_of(source_.part(target, item)).starts_with('*')) {
        words.gap = item;
      } else {
        words.names.push_back(name_of_target(source_.part(target, item)));
      }
    }
    add({std::string(source_.text_of(*query->tensor)), words}, range_of(statement).end,
        indent_at(range_of(statement).begin));
  }

  // The parser keeps no link from an annotation to its name, which stands before the colon.
  void read_annotation(const SyntaxNode& node) {
    const std::string_view quoted = source_.text_of(source_.part(node, 2));
    const std::string& held = source_.part(node, 1).name;
    if (quoted.size() < 2 || (quoted[0] != '"' && quoted[0] != '\'') ||
        !(held.ends_with("Tensor") || held.ends_with("rray")))
      return;
    const size_t begin = range_of(node).begin;
    const size_t colon = text_.find_last_not_of(' ', begin - 1);
    if (begin == 0 || colon == std::string_view::npos) return;
    if (text_.substr(0, colon + 1).ends_with("->"))
      return add_to_returns(pattern_words(quoted.substr(1, quoted.size() - 2)), node);
    if (text_[colon] != ':') return;
    const size_t name = text_.find_last_of(" \t\n(,", colon) + 1;
    Declaration declaration = {std::string(Range{name, colon}.of(text_)),
                               pattern_words(quoted.substr(1, quoted.size() - 2))};
    const auto next = statements_.upper_bound(name);
    if (next == statements_.begin()) return;
    const SyntaxNode& statement = *std::prev(next)->second;
    if (statement.kind != Node::Function) return add_to_statement(std::move(declaration), statement);
    if (next != statements_.end()) add(std::move(declaration), next->first, indent_at(next->first));
  }

  // Up to the end of the function, or to one inside it.
  void add_to_returns(const ShapeWords& words, const SyntaxNode& annotation) {
    constexpr std::string_view keyword = "return ";
    auto statement = statements_.upper_bound(range_of(annotation).begin);
    if (statement == statements_.end()) return;
    const size_t end = block_end(statement->first, indent_at(statement->first));
    for (; statement != statements_.end() && statement->first < end; ++statement) {
      const std::string_view code = source_.text_of(*statement->second);
      if (!code.starts_with(keyword)) continue;
      Declaration declaration = {.words = words, .line = annotation.site.whole.line};
      if (is_name(code.substr(keyword.size()))) {
        declaration.variable = code.substr(keyword.size());
        add(std::move(declaration), statement->first, indent_at(statement->first));
      } else {
        add_to_statement(std::move(declaration), *statement->second);
      }
    }
  }

  void add_to_statement(Declaration declaration, const SyntaxNode& statement) {
    declaration.is_on_its_statement = true;
    declaration.made_in = range_of(statement);
    add(std::move(declaration), range_of(statement).end, indent_at(range_of(statement).begin));
  }

  void read_comment(size_t line_start, size_t mark, int line) {
    const std::optional<ShapeComment> comment = read_shape_comment(Range{mark + 1, line_end(mark)}.of(text_));
    if (!comment) return;
    Declaration declaration = {comment->variable, comment->words,
                               comment->is_order ? Witness::Order : Witness::Variable};
    declaration.line = line;
    const bool stands_alone = line_start + indent_at(mark) == mark;
    const auto next = statements_.upper_bound(mark);
    const bool is_for_next = stands_alone && comment->is_order && comment->variable.empty();
    if (is_for_next ? next == statements_.end() : next == statements_.begin()) return;
    const SyntaxNode& statement = *(is_for_next ? next : std::prev(next))->second;
    const bool is_beside =
        is_for_next || (!stands_alone && range_of(statement).end >= line_start && range_of(statement).end <= mark);
    const bool assigns = statement.kind == Node::Assignment && statement.parts.size() == 2;
    const std::string_view target = assigns ? source_.text_of(source_.part(statement, 0)) : "";
    const bool is_a_word = !comment->variable.empty() && !assignments_.contains(comment->variable);  // "out: (B, T)"
    if (is_beside && (comment->variable.empty() || comment->variable == target || is_a_word)) {
      if (!assigns && !source_.text_of(statement).starts_with("return ") && !comment->is_order) return;
      declaration.is_a_claim = comment->is_plain && assigns && (!is_a_word || comment->is_order);
      const SyntaxNode* several = assigns ? &source_.part(statement, 0) : nullptr;
      if (several != nullptr && several->kind == Node::Display) {
        declaration.is_a_claim = false;
        for (size_t item = 0; item < several->parts.size(); ++item) {
          declaration.variable = source_.text_of(source_.part(*several, item));
          if (item == 0 || comment->is_order) add_to_statement(declaration, statement);
        }
        return;
      }
      declaration.variable = target;
      return add_to_statement(std::move(declaration), statement);
    }
    if (comment->variable.empty()) return;
    // Above an assignment to its variable, it may be about the old tensor or the new one.
    const bool is_reassigned = next != statements_.end() && assignments_[comment->variable].contains(next->first);
    if (is_reassigned && !comment->is_order && statement.kind != Node::Function) return;
    add(std::move(declaration), mark,
        stands_alone || next == statements_.end() ? indent_at(mark) : indent_at(next->first));
  }

  const Source& source_;
  std::string_view text_;
  std::map<size_t, size_t> constants_;
  std::map<size_t, const SyntaxNode*> statements_;
  std::map<std::string, std::map<size_t, size_t>, std::less<>> assignments_;
  std::vector<Declaration> found_;
};

}  // namespace

std::optional<std::vector<std::string>> ShapeWords::spread_over(int64_t rank) const {
  if (gap ? std::ssize(names) > rank : std::ssize(names) != rank) return std::nullopt;
  std::vector<std::string> spread = names;
  if (gap)
    spread.insert(spread.begin() + static_cast<std::ptrdiff_t>(std::min(*gap, names.size())), rank - std::ssize(names),
                  "");
  return spread;
}

ShapeWords pattern_words(std::string_view pattern) {
  ShapeWords words;
  bool is_in_group = false;
  for (size_t at = 0; at < pattern.size();) {
    const size_t end = std::min(pattern.find_first_of(" ()", at), pattern.size());
    std::string_view word = pattern.substr(at, end - at);
    if (word.starts_with('#')) word.remove_prefix(1);
    if (word == "..." || word == "…" || word.starts_with('*')) {
      if (!is_in_group) words.gap = words.names.size();
      if (is_in_group) words.names.back() += "?";
    } else if (!word.empty() && is_in_group) {
      (words.names.back() += words.names.back().empty() ? "" : "·") += word;
    } else if (!word.empty()) {
      words.names.emplace_back(word.starts_with('_') ? "" : word);
    }
    if (end < pattern.size() && pattern[end] != ' ') is_in_group = pattern[end] == '(';
    if (end < pattern.size() && pattern[end] == '(') words.names.emplace_back();
    at = end + 1;
  }
  for (std::string& name : words.names) {
    if (name.find('?') != std::string::npos) name.clear();
  }
  return words;
}

std::vector<Declaration> declarations_in(const Source& source) { return DeclarationReader(source).read(); }

}  // namespace stridescope::advice
