#include "python/paste/classify.hpp"

#include <algorithm>

#include "python/syntax/lexer.hpp"
#include "python/syntax/parse.hpp"
#include "python/unicode.hpp"

namespace stridescope::python {
namespace {

// A run of name characters, with the nearest visible characters on either side.
struct Word {
  std::string_view text;
  char before, after;
  int depth;  // Of brackets, angle brackets included.
  bool follows_word;
};

std::vector<Word> words_of(std::string_view text) {
  std::vector<Word> words;
  char before = '\0';
  int depth = 0;
  int angles = 0;
  bool follows_word = false;
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    for (size_t after = at; at < text.size() && is_name_character(decode_utf8(text, after));) at = after;
    if (at > start) {
      const size_t visible = text.find_first_not_of(' ', at);
      const char after = visible == std::string_view::npos ? '\0' : text[visible];
      if (angles == 0) words.push_back({text.substr(start, at - start), before, after, depth, follows_word});
      before = text[at - 1];
      follows_word = true;
    } else if (decode_utf8(text, at) != ' ') {
      const char letter = text[start];
      if (letter == '<' && (before == '\0' || before == '=') && text.find('>', at) != std::string_view::npos) ++angles;
      if (letter == '>' && angles > 0) --angles;
      depth += letter == '(' || letter == '[' || letter == '{'   ? 1
               : letter == ')' || letter == ']' || letter == '}' ? -1
                                                                 : 0;
      before = letter;
      follows_word = false;
    }
  }
  return words;
}

// ASCII only, since prose can run on from a keyword without a space.
std::string_view first_word(std::string_view text) {
  text = trimmed(text);
  size_t end = 0;
  while (end < text.size() && (digit_value(text[end]) < 36 || text[end] == '_')) ++end;
  return text.substr(0, end);
}

bool is_capitalised(std::string_view word) { return !word.empty() && word[0] >= 'A' && word[0] <= 'Z'; }

// The offset of an `=` outside brackets that is not part of a comparison, or npos.
size_t find_assignment(std::string_view text) {
  int depth = 0;
  for (size_t at = 1; at + 1 <= text.size(); ++at) {
    const char previous = text[at - 1];
    depth += previous == '(' || previous == '[' || previous == '{'   ? 1
             : previous == ')' || previous == ']' || previous == '}' ? -1
                                                                     : 0;
    const bool compares =
        previous == '=' || previous == '!' || previous == '<' || previous == '>' || text.substr(at).starts_with("==");
    if (text[at] == '=' && depth == 0 && !compares) return at;
  }
  return std::string_view::npos;
}

// Whether what stands before its `=` could be assigned to.
bool starts_with_assignment(std::string_view text) {
  const size_t sign = find_assignment(text);
  return sign != std::string_view::npos && is_statement(std::string(text.substr(0, sign)) + "= 0");
}

bool starts_with_statement_keyword(std::string_view text) {
  return is_one_of(first_word(text),
                   "import from def class for while if elif else try except finally with return raise "
                   "assert del pass break continue global nonlocal yield async print") ||
         trimmed(text).starts_with('@');
}

int64_t count_foreign_letters(std::string_view text) {
  const std::u32string codes = to_code_points(text);
  return std::count_if(codes.begin(), codes.end(), [](char32_t code) { return code >= 0x80 && is_letter(code); });
}

// Numbers, containers and the reprs of tensors and modules, with nothing that names a variable.
bool is_printed_value(std::string_view text) {
  if (trimmed(text).empty() || count_foreign_letters(text) > 0 || find_assignment(text) != std::string_view::npos)
    return false;
  const std::vector<Word> words = words_of(text);
  return std::all_of(words.begin(), words.end(), [](const Word& word) {
    const bool is_label =
        word.depth > 0 && (word.after == '=' || word.before == '=' || (word.before == '(' && word.after == ')'));
    const bool is_dotted = word.before == '.' && (is_capitalised(word.text) || word.after != '(' || word.depth > 0);
    const bool is_repeat_count = word.text == "x" && word.follows_word;
    return is_digit(word.text[0]) || is_printed_name(word.text) || is_label || is_dotted || is_repeat_count ||
           is_one_of(word.text, "True False None nan inf torch np tf Parameter containing") ||
           (is_capitalised(word.text) && word.after == '(');
  });
}

}  // namespace

std::string_view leading_name(std::string_view outline) {
  const std::string_view text = trimmed(outline);
  size_t end = 0;
  for (size_t after = 0; end < text.size() && is_name_character(decode_utf8(text, after));) end = after;
  return text.substr(0, end);
}

std::string_view defined_name(std::string_view outline) {
  const std::string_view word = first_word(outline);
  if (word == "def" || word == "class") return leading_name(trimmed(outline).substr(word.size()));
  return starts_with_assignment(outline) ? leading_name(outline) : "";
}

bool is_printed_name(std::string_view name) {
  return is_one_of(name, "tensor array PackedSequence device dtype odict_keys dict_keys dict_values dict_items");
}

bool is_block_header(std::string_view outline) { return trimmed(outline).ends_with(':'); }

bool is_statement(std::string_view outline) {
  std::string code(trimmed(outline));
  const std::string_view word = first_word(outline);
  if (word == "match" || word == "case") {
    if (is_block_header(code)) return true;
  }
  if (code.starts_with('@')) code += "\ndef f():";
  if (is_block_header(code)) code += " pass";
  if (word == "try") code += "\nfinally: pass";
  if (word == "elif" || word == "else") code.insert(0, "if 0: pass\n");
  if (word == "except" || word == "finally") code.insert(0, "try: pass\n");
  return is_grammatical(std::move(code));
}

bool is_surely_code(std::string_view outline) {
  return starts_with_statement_keyword(outline) || starts_with_assignment(outline);
}

bool is_inert(std::string_view outline) {
  return !is_surely_code(outline) && !is_block_header(outline) &&
         outline.find_first_of("([=") == std::string_view::npos && trimmed(outline) != "...";
}

bool is_only_foreign_words(std::string_view outline) {
  const auto is_ascii_word = [](char letter) { return digit_value(letter) < 36 || letter == '"' || letter == '\''; };
  return count_foreign_letters(outline) > 0 && std::none_of(outline.begin(), outline.end(), is_ascii_word);
}

bool looks_like_output(std::string_view outline) {
  if (starts_with_statement_keyword(outline)) return false;
  if (is_printed_value(outline) || trimmed(outline).starts_with("torch.return_types.")) return true;
  // What `print("shape:", x.shape)` or `print("x", x)` leaves.
  const size_t bracket = std::min(outline.find_first_of("([{\n"), outline.size());
  const size_t label_end = outline.substr(0, bracket).find_last_of(": ");
  if (label_end == std::string_view::npos || trimmed(outline.substr(0, label_end)).empty()) return false;
  const std::string_view label = outline.substr(0, label_end + 1);
  const std::string_view value = outline.substr(label_end + 1);
  const bool is_marked = label.find(':') != std::string_view::npos || is_printed_name(first_word(value)) ||
                         value.starts_with("torch.Size");
  return is_marked && label.find('=') == std::string_view::npos && is_printed_value(value);
}

bool looks_like_prose(std::string_view outline) {
  const std::string_view text = trimmed(outline);
  const int64_t foreign_letters = count_foreign_letters(text);
  if (foreign_letters >= 10 || text.find("\u3002") != std::string_view::npos) return first_word(text) != "print";
  if (starts_with_assignment(text) || first_word(text) == "print") return false;
  const std::vector<Word> words = words_of(text);
  int64_t neighbours = 0;  // Words that follow each other as they never do in code.
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i].follows_word && !is_keyword(words[i].text) && !is_keyword(words[i - 1].text)) ++neighbours;
  }
  if (neighbours >= 3) return true;
  if (starts_with_statement_keyword(text)) return neighbours > 0 && text.ends_with('.');
  const bool is_only_words =
      std::all_of(text.begin(), text.end(), [](char letter) { return letter == ' ' || is_ascii_letter(letter); });
  if (foreign_letters > 0 || (is_only_words && words.size() > 3)) return true;
  const bool has_brackets = text.find_first_of("()[]{}") != std::string_view::npos;
  const bool is_marked_up = text.starts_with("* ") || text.starts_with("- ") || text.starts_with("> ") ||
                            text.starts_with("**") || text.starts_with("\u2022") ||
                            text.find('`') != std::string_view::npos;
  const bool is_rule = text.size() >= 3 && text.find_first_not_of("-=*_~ ") == std::string_view::npos;
  if (is_marked_up || is_rule || text.starts_with("===") || text.starts_with("---") || text.starts_with("http"))
    return true;
  const bool ends_sentence = text.ends_with(':') || text.ends_with('.') || text.ends_with('?') || text.ends_with('!');
  if (!is_capitalised(text))
    return !has_brackets && (ends_sentence || neighbours > 1) && (words.size() > 1 || text.ends_with(':'));
  // "For i in range(3):" is a typing mistake, not a sentence.
  std::string lowered(text);
  lowered[0] = static_cast<char>(lowered[0] | 0x20);
  if (starts_with_statement_keyword(lowered) && is_statement(lowered)) return false;
  return neighbours > 0 || (!has_brackets && (ends_sentence || words.size() > 1));
}

bool is_error_report(std::string_view line) {
  line = trimmed(line);
  const std::string_view name = line.substr(0, line.find(':'));
  const bool names_error = name.ends_with("Error") || name.ends_with("Exception") || name.ends_with("Warning");
  return line.find("Traceback (most recent call last)") != std::string_view::npos ||
         (names_error && name.size() + 1 < line.size() && name.find_first_of(" (=") == std::string_view::npos);
}

bool is_shell_command(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with('!') || line.starts_with('%') || line.starts_with("$ ")) return true;
  if (line.ends_with('?') && line.find_first_of(" (") == std::string_view::npos && is_ascii_letter(line[0]))
    return true;
  return is_one_of(first_word(line), "pip pip3 conda") && line.find(" install ") != std::string_view::npos;
}

}  // namespace stridescope::python
