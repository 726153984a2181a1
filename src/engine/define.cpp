#include "engine/define.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "bindings/real_names.hpp"
#include "bindings/run.hpp"
#include "player/documents/lines.hpp"

namespace stridescope::engine {

using player::line_at;
using player::lines_of;
using player::offset_in;
using player::trimmed;

namespace {

size_t indent_of(std::string_view line) { return std::min(line.find_first_not_of(" \t"), line.size()); }

// The indentation and prompt that a new statement above `line` needs.
std::string_view lead_of(std::string_view line) {
  const size_t indent = indent_of(line);
  const std::string_view rest = line.substr(indent);
  if (rest.starts_with(">>> ")) return line.substr(0, indent + 4);
  const size_t prompt_end = rest.starts_with("In [") ? rest.find("]: ") : std::string_view::npos;
  return line.substr(0, prompt_end == std::string_view::npos ? indent : indent + prompt_end + 3);
}

std::optional<Stop> stop_of(const std::string& source) {
  return bindings::run_program(source, {.records_steps = false}).stop;
}

// How far a program gets.
struct ProgramReach {
  explicit ProgramReach(const std::string& source) {
    const Trace trace = bindings::run_program(source, {});
    calls = std::ssize(trace.steps) + trace.unrecorded_steps;
    raises = trace.stop && trace.stop->kind == StopKind::Raised && trace.stop->undefined_name.empty();
    const Failing* failure = trace.steps.empty() ? nullptr : std::get_if<Failing>(&trace.steps.back().action);
    const UnmetNeed* unmet = failure ? std::get_if<UnmetNeed>(&failure->cause) : nullptr;
    wants_whole_numbers = unmet && unmet->need == UnmetNeed::Need::WholeNumbers;
  }

  bool is_beyond(const ProgramReach& other) const {
    return other.raises && (!raises || calls > other.calls || (other.wants_whole_numbers && !wants_whole_numbers));
  }

  int64_t calls = 0;
  bool raises = false, wants_whole_numbers = false;
};

bool is_among(std::string_view word, std::string_view words) {
  return fmt::format(" {} ", words).find(fmt::format(" {} ", word)) != std::string::npos;
}

bool is_named_as_object(std::string_view name) {
  return is_among(name, "self cls true false null none args config cfg opt model net optimizer criterion tokenizer") ||
         is_among(name.substr(name.rfind('_') + 1), "path dir file name fn loader dataloader dataset");
}

bool is_named_as_setting(std::string_view name) {
  const size_t first = name.find('_');
  return is_named_as_object(name) || is_among(name, "device dtype lr") ||
         (first != std::string_view::npos && is_among(name.substr(0, first), "num n use is")) ||
         is_among(name.substr(name.rfind('_') + 1), "size dim len rate epochs");
}

bool takes_setting(const advice::Source& source, const python::SyntaxNode& callee) {
  constexpr std::string_view takes_numbers =
      "range open manual_seed zeros ones empty rand randn randint randperm arange eye linspace full view expand repeat "
      "permute size Size unsqueeze squeeze device DataLoader Subset random_split";
  const std::string_view owner =
      callee.kind == python::SyntaxNode::Kind::Attribute ? std::string_view(source.part(callee, 0).name) : "";
  const bool takes_tensor_first =
      is_among(owner, "torch np") && is_among(callee.name, "permute unsqueeze squeeze repeat");
  return (owner == "nn" && callee.name != "Parameter") || (is_among(callee.name, takes_numbers) && !takes_tensor_first);
}

// Looks outwards, through tuples, lists and arithmetic, for the call that it is given to.
bool is_passed_as_setting(const advice::Source& source, const python::SyntaxNode& value) {
  using Kind = python::SyntaxNode::Kind;
  constexpr std::string_view keywords =
      "dim dims axis size shape device dtype keepdim batch_first enforce_sorted total_length padding_value "
      "requires_grad";
  if (is_among(value.keyword, keywords)) return true;
  const python::SyntaxNode* user = source.parent(value);
  if (user == nullptr) return false;
  if (user->kind == Kind::Call) return takes_setting(source, source.part(*user, 0));
  const bool passes_it_on =
      user->kind == Kind::Display || user->kind == Kind::Operation || user->kind == Kind::Expression;
  return user->kind == Kind::Class || (passes_it_on && is_passed_as_setting(source, *user));
}

// Whether it is an argument in `model = Net(a, b)`, where Net is a class with a `forward` method.
bool is_argument_of_model(const advice::Source& source, const python::SyntaxNode& call) {
  using Kind = python::SyntaxNode::Kind;
  return call.kind == Kind::Call && std::ranges::any_of(source.nodes(), [&](const python::SyntaxNode& node) {
           const python::SyntaxNode* owner =
               node.kind == Kind::Function && node.name == "forward" ? source.parent(node) : nullptr;
           return owner && owner->name == source.part(call, 0).name;
         });
}

std::string control_for_setting(std::string_view value) {
  int64_t number = 0;
  const char* end = value.data() + value.size();
  if (value == "True" || value == "False") return "  #@param";
  if (std::from_chars(value.data(), value.data() + value.size(), number).ptr != end || number < 1 || number > INT32_MAX)
    return "";
  return fmt::format("  #@param {{min:1, max:{}}}", std::max<int64_t>(16, 4 * number));
}

std::string defined_above(std::string_view source, std::string_view line, const Stop& stop, std::string_view value) {
  const size_t place = offset_in(source, line);
  return fmt::format("{}{}{} = {}\n{}", source.substr(0, place), lead_of(line), stop.undefined_name, value,
                     source.substr(place));
}

// The line to put it above.
std::optional<std::string_view> place_for_definition(std::string_view source, const Stop& stop,
                                                     std::string_view value) {
  std::vector<std::string_view> lines = lines_of(source);
  lines.resize(std::min(lines.size(), static_cast<size_t>(std::max(stop.span.line, 1))));
  std::erase_if(lines, [](std::string_view line) { return trimmed(line).empty(); });
  size_t outermost = source.size();
  for (const std::string_view line : lines) outermost = std::min(outermost, indent_of(line));

  // A line at the margin may still be inside a statement, as `else:` is. Running the result tells.
  int tries_left = 6;
  for (auto line = lines.rbegin(); line != lines.rend() && tries_left > 0; ++line) {
    if (indent_of(*line) != outermost) continue;
    --tries_left;
    const std::optional<Stop> next = stop_of(defined_above(source, *line, stop, value));
    if (!next || (next->kind != StopKind::Syntax && next->undefined_name != stop.undefined_name)) return *line;
  }
  return std::nullopt;
}

}  // namespace

bool may_be_tensor(const advice::Source& source, std::string_view name, size_t place) {
  using Kind = python::SyntaxNode::Kind;
  if (name.empty() || is_named_as_setting(name)) return false;
  const python::SyntaxNode* node = source.expression_ending({place, place + name.size()});
  const python::SyntaxNode* user = node && node->name == name ? source.parent(*node) : nullptr;
  if (user == nullptr) return true;
  // The size that `x.shape[0]` or `x.size(0)` gives is a number, wherever it goes.
  if (user->kind == Kind::Attribute) return bindings::real_names_of("torch.Tensor")(user->name);
  const bool is_subject = &source.part(*user, 0) == node;
  if (is_subject && user->kind == Kind::Call) return false;
  if (is_subject && user->kind == Kind::Subscript) {
    const std::string_view key = user->parts.size() == 2 ? source.text_of(source.part(*user, 1)) : "";
    return !key.starts_with('"') && !key.starts_with('\'');
  }
  return !is_passed_as_setting(source, *node);
}

void choose_question(std::string_view source, Stop& stop) {
  const std::string& name = stop.undefined_name;
  if (name.empty()) return;
  using Kind = python::SyntaxNode::Kind;
  const advice::Source syntax(source);
  const python::SyntaxNode* node = syntax.expression_ending({stop.span.begin, stop.span.begin + name.size()});
  const python::SyntaxNode* user = node && node->name == name ? syntax.parent(*node) : nullptr;
  const bool has_subject =
      user && (user->kind == Kind::Call || user->kind == Kind::Attribute || user->kind == Kind::Subscript);
  const bool stands_alone = !has_subject || &syntax.part(*user, 0) != node;
  stop.wants_value = stands_alone && user && is_argument_of_model(syntax, *user);
  if (stop.wants_value || may_be_tensor(syntax, name, stop.span.begin)) return;
  stop.wants_value = stands_alone && !is_named_as_object(name) && !(user && user->kind == Kind::Class);
  if (!stop.wants_value) stop.undefined_name.clear();
}

std::optional<std::string> with_setting(std::string_view source, const Stop& stop, std::string_view typed) {
  const std::string value = std::string(trimmed(typed)) + control_for_setting(trimmed(typed));
  const auto place = value.find('\n') == std::string::npos ? place_for_definition(source, stop, value) : std::nullopt;
  return place ? std::optional(defined_above(source, *place, stop, value)) : std::nullopt;
}

std::string with_definition(std::string_view source, const Stop& stop, const Sizes& shape) {
  const std::string sizes = shape.empty() ? "()" : fmt::format("{}", fmt::join(shape, ", "));
  const std::string ids = fmt::format("torch.randint(2, [{}])", fmt::join(shape, ", "));
  // While another input is missing, the run cannot tell what this one has to hold.
  const std::string_view ending = std::string_view(stop.undefined_name).substr(stop.undefined_name.rfind('_') + 1);
  const std::string numbers = is_among(ending, "ids idx indices tokens") ? ids : fmt::format("torch.randn({})", sizes);
  const auto place = place_for_definition(source, stop, numbers);
  if (!place) return defined_above(source, line_at(source, 1), stop, numbers);
  std::string with_ids = defined_above(source, *place, stop, ids);
  std::string with_numbers = defined_above(source, *place, stop, numbers);
  const ProgramReach reach(with_numbers);
  if (reach.raises && ProgramReach(with_ids).is_beyond(reach)) return with_ids;
  return with_numbers;
}

}  // namespace stridescope::engine
