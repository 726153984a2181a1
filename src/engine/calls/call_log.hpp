#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "archive/source.hpp"
#include "engine/calls/logged_file.hpp"
#include "trace/tensor_listing.hpp"
#include "trace/trace.hpp"

// What the Python package saw real PyTorch do. src/recorder/stridescope/_file.py writes it.
namespace stridescope::engine {

// An argument.
struct Passed {
  enum class Kind : uint8_t {
    None,
    Flag,
    Integer,
    Real,  // `text` is its repr.
    Text,
    Input,  // `number` is its place among the call's inputs.
    List,
    Tuple,
    Size,
    Slice,
    Packed,  // A PackedSequence.
    Jagged,  // Its values, offsets, lengths, ragged axis and, if PyTorch knows it, longest length.
    Layer,   // `text` is its class in torch.nn, and each item a setting's name and value.
    Ellipsis,
    Constant,  // `text` is its name in `torch`: "float32", "channels_last".
    Other,     // `text` describes it. A tensor of a dtype that we lack has its input as an item.
  };

  Kind kind = Kind::None;
  int64_t number = 0;
  std::string text;
  std::vector<Passed> items;
};

using NamedValues = std::vector<std::pair<std::string, Passed>>;

// A layer of torch.nn whose whole forward is one call.
struct LoggedLayer {
  NamedValues settings;  // For its constructor.
  NamedValues state;     // Its parameters and buffers, by their paths.
  bool is_training = false;
};

struct LoggedCall {
  std::string owner;  // "Tensor", or a module such as "torch.nn.functional". Empty for any other library.
  std::string name;
  std::vector<Passed> arguments;
  NamedValues keywords;
  std::optional<LoggedLayer> layer;
  std::vector<std::string> autocast;  // The kind of device and the dtype, while it is on.

  std::vector<Operand> inputs;
  bool lacks_input = false;      // It also took a tensor that has no strides.
  std::vector<Operand> outputs;  // For a write, the tensor that was written to, afterwards.
  std::optional<Failing> failure;
  std::optional<TensorListing> listing;  // Of state_dict and load_state_dict, which have no operands.
  std::optional<LoggedFile> file;        // Of torch.save and torch.load.
  // Of a pytree call: what the program calls the tree, what goes with it, and the result.
  std::vector<std::string> nest_names;

  SourceSpan span;
  std::shared_ptr<const std::vector<Scope>> scope;
  std::shared_ptr<const std::vector<Operand>> live;
  size_t printed_size = 0;
};

// Something that the reader should know about how the run was recorded.
struct Remark {
  std::string kind;
  int line = 0;
  int64_t number = 0;
  std::string text;
};

struct CallLog {
  std::string source;
  std::string pytorch_version;
  bool has_values = true;
  std::vector<LoggedCall> calls;
  std::vector<ScopeShapes> returns;  // Their `end_step` counts calls.
  std::vector<Remark> remarks;
  std::string printed;
  std::optional<Stop> stop;
  int64_t unrecorded_calls = 0;
};

// Throws an Error for a file that is damaged or too large.
CallLog read_call_log(const archive::Source& file);

}  // namespace stridescope::engine
