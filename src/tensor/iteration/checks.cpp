#include "tensor/iteration/checks.hpp"

#include <algorithm>

#include "tensor/budget.hpp"
#include "tensor/support/cpu_errors.hpp"
#include "tensor/support/integers.hpp"
#include "tensor/support/run_state.hpp"

namespace stridescope {

void throw_formatted(ErrorKind kind, fmt::string_view text, fmt::format_args values) {
  throw Error{.kind = kind, .message = fmt::vformat(text, values)};
}

void throw_caused(ErrorKind kind, Cause cause, fmt::string_view text, fmt::format_args values) {
  throw Error{.kind = kind, .message = fmt::vformat(text, values), .cause = std::move(cause)};
}

void throw_worded(ErrorKind kind, Message wording) {
  std::string english = wording.english();
  throw Error{.kind = kind, .message = std::move(english), .wording = std::move(wording)};
}

void fail_for_dtype(std::string_view kernel, DType dtype) {
  fail_in_cpu_kernel({.kind = ErrorKind::NotImplemented,
                      .message = fmt::format("\"{}\" not implemented for '{}'", kernel, scalar_type_name(dtype))});
}

void require_floating(std::string_view kernel, DType dtype) {
  if (!is_floating(dtype)) fail_for_dtype(kernel, dtype);
}

std::string sizes_text(const Sizes& sizes, std::string_view separator) {
  std::string text;
  for (const int64_t size : sizes) text.append(text.empty() ? "" : separator).append(std::to_string(size));
  return text;
}

std::string list_text(const Sizes& values) { return "[" + sizes_text(values, ", ") + "]"; }

std::string legacy_type_name(DType dtype) {
  const bool is_on_gpu = current_run()->device.kind == Device::Kind::Cuda;
  if (dtype == DType::Bool || dtype == DType::BFloat16)
    return fmt::format("{}{}Type", is_on_gpu ? "CUDA" : "CPU", scalar_type_name(dtype));
  return fmt::format("torch.{}{}Tensor", is_on_gpu ? "cuda." : "", scalar_type_name(dtype));
}

void check_sizes(const Sizes& sizes) {
  if (std::ssize(sizes) > max_rank)
    fail_at_limit("a tensor of {} dimensions is over the limit of {}", sizes.size(), max_rank);
  const bool has_negative = std::any_of(sizes.begin(), sizes.end(), [](int64_t size) { return size < 0; });
  const int64_t count = count_elements(sizes);
  if (has_negative && count == 0) fail_unsupported("a tensor with a negative size, {}", list_text(sizes));
  if (has_negative || count == int64_max) fail("numel: integer multiplication overflow");
}

void check_output_sizes(const Sizes& destination, const Sizes& broadcast) {
  if (destination == broadcast) return;
  fail(ShapeMismatch{ShapeMismatch::Rule::InPlace, broadcast, destination},
       "output with shape {} doesn't match the broadcast shape {}", list_text(destination), list_text(broadcast));
}

std::vector<bool> mark_dims(const Dims& dims, int64_t rank) {
  std::vector<bool> marked(rank == 0 ? 1 : rank);
  for (const int64_t dim : dims) {
    const int64_t axis = wrap_dim(dim, rank);
    if (marked[axis]) fail("dim {} appears multiple times in the list of dims", axis);
    marked[axis] = true;
  }
  return marked;
}

}  // namespace stridescope
