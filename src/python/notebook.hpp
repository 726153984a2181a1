#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stridescope::python {

// The code cells of a Jupyter notebook as one program, each under a `# %%` line. Nothing if `text` is not a notebook.
std::optional<std::string> notebook_source(std::string_view text);

}  // namespace stridescope::python
