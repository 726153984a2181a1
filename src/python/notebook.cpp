#include "python/notebook.hpp"

#include <nlohmann/json.hpp>

namespace stridescope::python {
namespace {

// A cell's source is a string or a list of lines.
std::string cell_text(const nlohmann::json& source) {
  std::string text;
  for (const nlohmann::json& piece : source) {
    if (piece.is_string()) text += piece.get_ref<const std::string&>();
  }
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  return text;
}

}  // namespace

std::optional<std::string> notebook_source(std::string_view text) {
  if (text.find("\"cells\"") == std::string_view::npos) return std::nullopt;
  const nlohmann::json notebook = nlohmann::json::parse(text, nullptr, false);
  const auto cells = notebook.find("cells");
  if (cells == notebook.end() || !cells->is_array()) return std::nullopt;
  std::string program;
  for (const nlohmann::json& cell : *cells) {
    if (!cell.contains("cell_type") || cell["cell_type"] != "code" || !cell.contains("source")) continue;
    const std::string code = cell_text(cell["source"]);
    if (!code.empty()) program += (program.empty() ? "# %%\n" : "\n# %%\n") + code;
  }
  return program;
}

}  // namespace stridescope::python
