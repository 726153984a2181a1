#include "text/wording.hpp"

#include "text/catalogue.hpp"
#include "text/language.hpp"

namespace stridescope::text {

std::string translated(std::string_view english) {
  return std::string(current_catalogue().find(english).value_or(english));
}

std::string listed(const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::string list = items.front();
  for (size_t item = 1; item + 1 < items.size(); ++item) list = say_in("list", "{}, {}", list, items[item]);
  return items.size() == 1 ? list : say_in("list", "{} and {}", list, items.back());
}

std::string sentences(const std::vector<std::string>& each) {
  std::string text;
  for (const std::string& sentence : each) {
    if (sentence.empty()) continue;
    const bool has_own_space = text.ends_with("。") || text.ends_with("？") || text.ends_with("！");
    text += text.empty() || has_own_space ? sentence : " " + sentence;
  }
  return text;
}

}  // namespace stridescope::text
