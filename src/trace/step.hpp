#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "sequence/plans.hpp"
#include "tensor/error.hpp"
#include "tensor/tensor.hpp"
#include "trace/call.hpp"
#include "trace/file_access.hpp"
#include "trace/nest_call.hpp"
#include "trace/provenance.hpp"

namespace stridescope {

// Bytes [begin, end) of the text as the user gave it, starting on `line` (from 1; 0 when there is no place).
struct SourceSpan {
  int line = 0;
  size_t begin = 0;
  size_t end = 0;
};

// Where a call stands in a file that the program imported.
struct ImportedLine {
  std::string file;  // From the program's folder.
  int line = 0;
  std::string code;  // That line without its indentation. Only the start of a very long one.
  // The file's text and the call's place in it, from which the engine names axes. A recording has neither.
  std::shared_ptr<const std::string> source;
  SourceSpan span;
};

struct Words;

// A tensor as it was at one moment. Every Tensor in a trace is a snapshot.
struct Operand {
  std::string name;  // The variable that holds it, else the expression that made it, such as "x.t()".
  Tensor tensor;
  bool is_array = false;               // A NumPy array, which reports its strides in bytes.
  std::shared_ptr<const Words> words;  // What its elements stand for, if anything. See trace/words.hpp.
  // A name for each axis, or no entry at all. An axis without evidence has an empty one.
  std::vector<std::string> axes;

  std::string_view axis_name(int64_t axis) const {
    return axis >= 0 && axis < std::ssize(axes) ? std::string_view(axes[axis]) : std::string_view();
  }
};

// The name of an axis that a reshape cut across others.
inline constexpr std::string_view mixed_axis = "mixed";

// The outputs are new and come from no tensor: torch.tensor, arange, randn.
struct Creation {};

// Every output shares the storage of inputs[0]. That includes in-place layout changes such as t_(), and calls that
// return their input, such as contiguous() on a contiguous tensor.
struct Viewing {};

// outputs[0] has a new storage, whose elements were moved there from the inputs.
struct Copying {
  Provenance provenance;
};

// A write that may read cells after it has changed them, as `x[:, 1:] = x[:, :-1]` does. PyTorch does not refuse it,
// and what it gives then depends on the order of work.
struct WriteOverlap {
  size_t input = 1;                // Which of the step's inputs is read from the storage that is written.
  std::vector<int64_t> addresses;  // Those cells' positions in storage, sorted. Only the first ones of very many.
};

// The storage of inputs[0] changed. inputs[0] is the written region before the write and outputs[0] the same region
// after it: for `x[0] = 5` both have the layout of x[0]. Further inputs are the tensors that were read.
struct Writing {
  // Positions in storage, sorted, when an index or a mask chose only some of the region.
  std::optional<std::vector<int64_t>> addresses;
  std::optional<WriteOverlap> overlap;
};

// The outputs were calculated from the inputs.
struct Computing {};

// pack_padded_sequence and pack_sequence, or, when `reversed`, pad_packed_sequence and unpack_sequence.
struct Packing {
  PackPlan plan;
  Operand padded;  // Laid out as `plan.batch_first` says. When `ragged`, the list as padded on the way, by its name.
  Operand data;    // Named as the PackedSequence is, without ".data".
  bool reversed = false;
  bool ragged = false;  // The program holds a list of sequences, and never sees the padding.
};

// pad_sequence or, when `reversed`, unpad_sequence.
struct Padding {
  PadPlan plan;
  Operand padded;
  std::string list_name;
  bool reversed = false;
};

// A recurrent layer. inputs[0] is its input, outputs[0] its output and outputs[1] is h_n. For a packed batch the first
// two are the data of the PackedSequences; an unbatched input has none of the batch axes.
struct Recurring {
  PackPlan plan;  // For a dense input, every length is the whole time axis.
  bool is_packed = false;
  int64_t layers = 1;
  bool bidirectional = false;
  std::optional<Tensor> padded_states;  // h_n as it would be, had the packed batch been padded with zeros instead.
};

// A jagged nested tensor is made. outputs[0] is its values: the sequences end to end.
struct JaggedPacking {
  PackPlan plan;  // How the same sequences would be packed, sorting included.
};

// A call about the tensors of the step's listing.
struct StateAccess {
  enum class Kind : uint8_t {
    Taking,   // state_dict
    Loading,  // load_state_dict
    Showing,  // No call: the user chose one tensor of a listing, which is inputs[0].
  };

  Kind kind = Kind::Taking;
};

// The call raised. It has inputs and no outputs.
struct Failing {
  std::string type;  // Such as "RuntimeError".
  std::string message;
  Cause cause;
  bool caught = false;                  // The program went on, through `except` or because it is a transcript.
  std::optional<NestComparison> nests;  // When it raised because two nests differ.
};

using Action = std::variant<Creation, Viewing, Copying, Writing, Computing, Packing, Padding, Recurring, JaggedPacking,
                            Failing, NestCall, NestComparison, FileAccess, StateAccess>;

// As the trace's JSON and recordings spell them.
inline constexpr std::array<const char*, std::variant_size_v<Action>> action_names = {
    "create", "view",   "copy", "write", "compute", "pack", "pad",
    "recur",  "jagged", "fail", "nest",  "compare", "file", "state"};
static_assert(action_names.back() != nullptr);

struct Diagnosis;
struct TensorListing;
struct TokenStory;

// One call.
struct Step {
  std::string op;    // The called name, such as "view"; "getitem", "setitem", "add" and so on for operators.
  std::string flow;  // The rule that its row of the op table names. See flow/flow.hpp.
  SourceSpan span;
  std::vector<BoundArgument> arguments;
  Action action;
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  // The tensors that variables hold once the step and its assignment are done, in order of definition.
  std::shared_ptr<const std::vector<Operand>> live;
  std::shared_ptr<const std::vector<Scope>> scope;  // Outermost first. May be null at the top level.
  size_t printed_size = 0;                          // How much of the output had been printed when the step began.
  // Why the call failed, or why its result is not what was meant. See trace/diagnosis.hpp.
  std::shared_ptr<const Diagnosis> diagnosis;
  // All tensors of the file or the state dict that the call is about. See trace/tensor_listing.hpp.
  std::shared_ptr<const TensorListing> listing;
  // Set for a call in another file. `span` is then the program's own call that led there.
  std::shared_ptr<const ImportedLine> imported;
  // What the call means for a batch of sequences, if it is part of packing one. See trace/token_story.hpp.
  std::shared_ptr<const TokenStory> tokens;

  std::span<const Scope> scopes() const { return scope ? *scope : std::span<const Scope>(); }
  // Null if it was not given and has no default.
  const Given* argument(std::string_view name) const {
    for (const BoundArgument& bound : arguments) {
      if (bound.name == name) return &bound.value;
    }
    return nullptr;
  }
};

}  // namespace stridescope
