// The "invalid combination of arguments" message. PyTorch derives its hints from the printed form of each overload,
// so that `*` counts as a parameter and the last word of `int dim = 0` as a name; the same is done here.
#include <fmt/ranges.h>

#include <algorithm>

#include "bindings/call.hpp"

namespace stridescope::bindings {
namespace {

using Words = std::vector<std::string>;

Words printed_parameters(const Signature& signature) {
  Words words;
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.is_keyword_only && std::find(words.begin(), words.end(), "*") == words.end()) words.emplace_back("*");
    words.push_back(fmt::format("{} {}{}{}", parameter.type_text(), parameter.name,
                                parameter.is_required() ? "" : " = ", parameter.default_text));
  }
  return words.empty() ? Words{""} : words;
}

std::string last_word(const std::string& text) { return text.substr(text.rfind(' ') + 1); }

std::string in_parentheses(const Words& words, const Args& args) {
  return fmt::format("({}{})", fmt::join(words, ", "), args.size() == 0 && !words.empty() ? ", " : "");
}

std::string type_with_items(const Value& value) {
  const auto* sequence = value.as<python::Sequence>();
  if (!sequence) return python::type_name(value);
  Words types;
  for (const Value& item : sequence->items) types.push_back(python::type_name(item));
  if (value.is(python::Kind::List)) return fmt::format("list of [{}]", fmt::join(types, ", "));
  return fmt::format("{} of ({}{})", python::type_name(value), fmt::join(types, ", "), types.size() == 1 ? "," : "");
}

std::string marked_types(const Words& parameters, const Args& args) {
  Words words;
  for (const std::string& parameter : parameters) {
    const bool is_keyword = words.size() >= args.size();
    const Value value = is_keyword ? args.keyword(last_word(parameter)) : args[words.size()];
    const std::string wanted = parameter.substr(0, parameter.rfind(' '));
    const std::string& found = python::type_name(value);
    const std::string_view mark = wanted == found || (wanted == "float" && found == "int") ? "" : "!";
    words.push_back(
        fmt::format("{0}{1}{2}{0}", mark, is_keyword ? last_word(parameter) + "=" : "", type_with_items(value)));
  }
  return in_parentheses(words, args);
}

std::string hint_for(const Words& parameters, const Args& args) {
  if (parameters.size() != args.size() + args.keywords.size()) return "";
  Words unknown;
  for (const python::Keyword& keyword : args.keywords) {
    const auto is_it = [&](const std::string& parameter) { return last_word(parameter) == keyword.name; };
    if (std::none_of(parameters.begin() + std::ssize(args.positional), parameters.end(), is_it)) {
      unknown.emplace(unknown.begin(), keyword.name);
    }
  }
  const std::string reason = unknown.empty() ? "arguments have invalid types: " + marked_types(parameters, args)
                                             : fmt::format("keywords were incorrect: {}", fmt::join(unknown, ", "));
  return fmt::format("      didn't match because some of the {}\n", reason);
}

}  // namespace

std::string describe_mismatch(const Callable& callable, const Args& args) {
  Words given;
  for (const Value& value : args.positional) given.push_back(python::type_name(value));
  for (const python::Keyword& keyword : args.keywords) {  // PyTorch lists them last first.
    given.insert(given.begin() + std::ssize(args.positional),
                 fmt::format("{}={}", keyword.name, python::type_name(keyword.value)));
  }
  std::string message =
      fmt::format("{}() received an invalid combination of arguments - got {}, but expected one of:\n", callable.name,
                  in_parentheses(given, args));
  for (const Signature& signature : callable.overloads) {
    const Words parameters = printed_parameters(signature);
    message += fmt::format(" * ({})\n{}", fmt::join(parameters, ", "), hint_for(parameters, args));
  }
  return message;
}

}  // namespace stridescope::bindings
