#include "advice/finding.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace stridescope::advice {
namespace {

constexpr size_t longest_code = 34;

std::optional<Range> expression_of_input(const Suspect& suspect, size_t position) {
  const std::vector<Operand>& inputs = suspect.step().inputs;
  const Operand& input = inputs[position];
  // A method's step starts at its name if the receiver is a step too.
  const SyntaxNode* whole = suspect.source.expression_ending(suspect.range());
  const Range range = suspect.range();
  const size_t start = whole != nullptr ? std::min(range.begin, range_of(*whole).begin) : range.begin;
  const auto is_namesake = [&](const Operand& other) { return other.name == input.name; };
  const auto earlier = std::count_if(inputs.begin(), inputs.begin() + static_cast<ptrdiff_t>(position), is_namesake);
  std::vector<Range> named = occurrences(suspect.source, range, input.name);
  if (named.empty()) {  // A name has a dict's key in single quotes.
    std::string respelt = input.name;
    std::ranges::replace(respelt, '\'', '"');
    named = occurrences(suspect.source, range, respelt);
  }
  if (earlier < std::ssize(named)) return named[earlier];

  // An expression that is too long to serve as a name ends where the step that made it does.
  for (size_t index = suspect.index; index-- > 0;) {
    const Step& maker = suspect.trace.steps[index];
    if ((maker.span.end + 1 < range.begin && maker.span.end <= start) || maker.span.end > range.end) break;
    if (maker.outputs.size() == 1 && maker.outputs[0].tensor.shares_storage_with(input.tensor) &&
        maker.outputs[0].tensor.layout() == input.tensor.layout()) {
      const SyntaxNode* made = suspect.source.expression_ending({maker.span.begin, maker.span.end});
      return made ? std::optional(range_of(*made)) : std::nullopt;
    }
  }
  return std::nullopt;
}

// Whether "BatchNorm2d" is the class whose op is "batch_norm".
bool is_class_of_op(std::string_view name, std::string op) {
  std::erase(op, '_');
  const auto are_alike = [](unsigned char a, unsigned char b) { return std::tolower(a) == b; };
  return name.size() >= op.size() && std::ranges::equal(name.substr(0, op.size()), op, are_alike);
}

// All the steps of a Sequential have the place of its call. Those with the same op are counted off.
std::optional<CallText> layer_in_sequence(const Suspect& suspect, const CallText& sequence) {
  int earlier = 0;
  for (size_t index = suspect.index; index-- > 0;) {
    const Step& step = suspect.trace.steps[index];
    if (step.span.end != suspect.range().end) break;
    if (step.op == suspect.step().op) ++earlier;
  }
  for (const CallText::Argument& argument : sequence.arguments()) {
    auto layer = CallText::ending(suspect.source, argument.value);
    if (layer && is_class_of_op(layer->name().of(suspect.source), suspect.step().op) && earlier-- == 0) return layer;
  }
  return std::nullopt;
}

}  // namespace

ShapeRow Suspect::row(size_t position, Dims marked) const {
  return {input_name(position), input(position).sizes(), std::move(marked), 0, step().inputs[position].axes};
}

std::optional<size_t> Suspect::input_shaped(const Sizes& sizes, size_t first) const {
  for (size_t position = first; position < step().inputs.size(); ++position) {
    if (input(position).sizes() == sizes) return position;
  }
  return std::nullopt;
}

const ShapeMismatch* Suspect::mismatch(ShapeRule rule) const {
  const auto* found = cause<ShapeMismatch>();
  return found && found->rule == rule ? found : nullptr;
}

const OutOfRange* Suspect::out_of_range(OutOfRange::What what) const {
  const auto* found = cause<OutOfRange>();
  return found && found->what == what ? found : nullptr;
}

bool Suspect::lacks(UnmetNeed::Need need) const {
  const auto* found = cause<UnmetNeed>();
  return found && found->need == need;
}

Proposal Suspect::proposal(std::vector<Change> changes, const Message& brief) const {
  const std::string result = changed(source, changes);
  const Range moved = shifted(range(), changes);
  const std::string_view code = moved.begin <= moved.end && moved.end <= result.size() ? moved.of(result) : "";
  const bool fits = !code.empty() && code[0] != '(' && code[0] != '[' && code.size() <= longest_code &&
                    code.find('\n') == std::string_view::npos;
  return {fits ? Message(std::string(code)) : brief, std::move(changes)};
}

std::optional<Range> Suspect::input_code(size_t position) const { return expression_of_input(*this, position); }

std::optional<Proposal> Suspect::with_input_followed_by(size_t position, std::string_view suffix) const {
  const auto expression = expression_of_input(*this, position);
  if (!expression) return std::nullopt;
  Change change = followed_by(source, *expression, suffix);
  const bool is_enclosed = change.range.begin < change.range.end;
  const std::string brief =
      fmt::format("{}{}{}{}", is_enclosed ? "(" : "", input_name(position), is_enclosed ? ")" : "", suffix);
  return proposal({std::move(change)}, brief);
}

std::optional<Proposal> Suspect::with_input_passed_to(size_t position, std::string_view function,
                                                      std::string_view rest) const {
  const auto expression = expression_of_input(*this, position);
  if (!expression) return std::nullopt;
  return Proposal{fmt::format("{}({}, {})", function.substr(function.rfind('.') + 1), input_name(position), rest),
                  {{*expression, fmt::format("{}({}, {})", function, expression->of(source), rest)}}};
}

std::optional<Proposal> Suspect::out_of_place() const {
  const SyntaxNode* update = source.expression_ending(range());
  if (!update || update->kind != SyntaxNode::Kind::Operation || update->parts.size() != 2) return std::nullopt;
  const SyntaxNode& target = source.part(*update, 0);
  const SyntaxNode& value = source.part(*update, 1);
  const std::string_view between = Range{range_of(target).end, range_of(value).begin}.of(source);
  const std::string_view sign = between.substr(0, between.find('='));
  if (target.kind != SyntaxNode::Kind::Name || sign == between) return std::nullopt;
  const bool is_atom = value.kind < SyntaxNode::Kind::Operation;
  const std::string code = fmt::format("{0} = {0}{1} {2}{3}{4}", target.name, sign, is_atom ? "" : "(",
                                       source.text_of(value), is_atom ? "" : ")");
  return Proposal{scene::short_name(code), {{range(), code}}};
}

std::optional<Proposal> Suspect::with_argument(size_t position, std::string_view keyword,
                                               std::string_view value) const {
  const auto text = call();
  if (!text) return std::nullopt;
  const std::string brief = fmt::format("{}={}", keyword, scene::short_name(std::string(value)));
  return proposal({text->with_argument(position, keyword, value)}, brief);
}

std::optional<CallText> Suspect::layer_maker() const {
  const auto text = call();
  if (!text) return std::nullopt;
  const Range callee = text->callee();
  const auto maker = text->name().of(source).empty() ? CallText::ending(source, callee)
                                                     : CallText::assigned_to(source, callee.of(source), callee.begin);
  return maker && maker->name().of(source) == "Sequential" ? layer_in_sequence(*this, *maker) : maker;
}

std::optional<Proposal> Suspect::with_layer_size(std::string_view keyword, int64_t size, size_t position) const {
  const auto maker = layer_maker();
  if (!maker) return std::nullopt;
  return Proposal{fmt::format("{}({}={})", maker->name().of(source), keyword, size),
                  {maker->with_argument(position, keyword, fmt::to_string(size))}};
}

std::vector<Message> axis_headings(int64_t count, int64_t first) {
  std::vector<Message> headings(count);
  for (int64_t column = 0; column < count; ++column) headings[column] = fmt::format("dim {}", first + column);
  return headings;
}

Dims differing_axes(const Sizes& a, const Sizes& b) {
  Dims axes;
  for (size_t axis = 0; axis < std::min(a.size(), b.size()); ++axis) {
    if (a[axis] != b[axis]) axes.push_back(static_cast<int64_t>(axis));
  }
  return axes;
}

bool is_recurrent_layer(const Step& step) {
  return step.op.starts_with("rnn") || step.op.starts_with("gru") || step.op.starts_with("lstm");
}

std::string spelled_out(const Sizes& numbers) { return fmt::to_string(fmt::join(numbers, ", ")); }

std::vector<Exhibit::Part> numbered_parts(int64_t count) {
  std::vector<Exhibit::Part> parts(std::max<int64_t>(count, 1));
  for (int64_t part = 0; part < count; ++part) parts[part].hue = part;
  return parts;
}

std::vector<Extent> extents_of(const Sizes& lengths) {
  std::vector<Extent> extents;
  extents.reserve(lengths.size());
  for (const int64_t length : lengths) extents.push_back({0, length});
  return extents;
}

Sizes lengths_of(const std::vector<Extent>& extents) {
  Sizes lengths;
  lengths.reserve(extents.size());
  for (const Extent& extent : extents) lengths.push_back(extent.length());
  return lengths;
}

}  // namespace stridescope::advice
