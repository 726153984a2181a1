// torch.nn.utils.rnn. The real functions are Python around a kernel, which is why their errors name other functions.
#include "bindings/ops/groups.hpp"
#include "sequence/packing.hpp"
#include "sequence/padding.hpp"
#include "tensor/views.hpp"

namespace stridescope::bindings {
namespace {

constexpr std::string_view rnn_module = "torch.nn.utils.rnn";

// Checks an argument as the kernel that it is handed on to would.
Value checked(const Value& value, std::string_view kernel, const Parameter& parameter, int position) {
  if (parameter.accepts(value)) return value;
  raise(Exc::TypeError, "{}(): argument '{}' (position {}) must be {}, not {}", kernel, parameter.name, position,
        parameter.type_text(), python::type_name(value));
}

Tensor checked_tensor(const Value& value, std::string_view kernel, std::string_view name, int position) {
  return checked(value, kernel, {name, ParameterType::Tensor}, position).as<TensorObject>()->tensor;
}

bool checked_batch_first(const Call& c, std::string_view kernel) {
  return checked(c.value("batch_first"), kernel, {"batch_first", ParameterType::Bool}, 3).as_bool();
}

Value wrap_packed(const PackedSequence& packed) {
  const auto wrap_optional = [](const std::optional<Tensor>& field) { return field ? wrap(*field) : Value(); };
  python::Type& type = *python::import_module(rnn_module).find("PackedSequence").as<python::Type>();
  return python::make<python::Tuple>(
      type, Values{wrap(packed.data), wrap(packed.batch_sizes), wrap_optional(packed.sorted_indices),
                   wrap_optional(packed.unsorted_indices)});
}

PackedSequence packed_from(const Value& value) {
  constexpr std::string_view kernel = "_pad_packed_sequence";
  const Value batch_sizes = python::get_attribute(value, "batch_sizes");
  python::call_method(batch_sizes, "size", {0});
  const auto order = [&](python::Name field) -> std::optional<Tensor> {
    const Value indices = python::get_attribute(value, field);
    if (indices.is_none()) return std::nullopt;
    return checked_tensor(indices, "index_select", "index", 2);
  };
  return {checked_tensor(python::get_attribute(value, "data"), kernel, "data", 1),
          checked_tensor(batch_sizes, kernel, "batch_sizes", 2), order("sorted_indices"), order("unsorted_indices")};
}

Value finish_packing(Call& c, const PackResult& result, bool is_ragged) {
  c.action = Packing{.plan = result.plan,
                     .padded = {.tensor = result.padded.snapshot()},
                     .data = {.tensor = result.packed.data.snapshot()},
                     .ragged = is_ragged};
  return wrap_packed(result.packed);
}

void describe_unpacking(Call& c, const PackedSequence& packed, const UnpackResult& result, bool is_ragged) {
  if (!result.plan) return;
  c.action = Packing{.plan = *result.plan,
                     .padded = {.tensor = result.padded.snapshot()},
                     .data = {.tensor = packed.data.snapshot()},
                     .reversed = true,
                     .ragged = is_ragged};
}

Value run_pack_padded(Call& c) {
  constexpr std::string_view kernel = "_pack_padded_sequence";
  const auto* given = c.value("lengths").as<TensorObject>();
  const Tensor lengths = given && !given->is_array ? given->tensor : tensor_from_data(c.value("lengths"), DType::Int64);
  const bool enforce_sorted = c.flag("enforce_sorted");
  if (!enforce_sorted && !as_tensor(c.self())) python::get_attribute(c.self(), "index_select");
  const Tensor input = checked_tensor(c.self(), kernel, "input", 1);
  return finish_packing(c, pack_padded_sequence(input, lengths, checked_batch_first(c, kernel), enforce_sorted), false);
}

Value run_pack_sequence(Call& c) {
  for (const Value& sequence : python::collect(c.value("sequences"))) python::call_method(sequence, "size", {0});
  return finish_packing(c, pack_sequence(c.tensors("sequences"), c.flag("enforce_sorted")), true);
}

Value run_pad_packed(Call& c) {
  constexpr std::string_view kernel = "_pad_packed_sequence";
  const PackedSequence packed = packed_from(c.value("sequence"));
  const bool batch_first = checked_batch_first(c, kernel);
  checked(c.value("padding_value"), kernel, {"padding_value", ParameterType::Number}, 4);
  if (c.has("total_length")) checked(c.value("total_length"), kernel, {"total_length", ParameterType::Int}, 5);
  const UnpackResult result =
      pad_packed_sequence(packed, batch_first, c.scalar("padding_value"), c.optional_integer("total_length"));
  if (batch_first) c.grad_fn = "TransposeBackward0";
  if (packed.unsorted_indices) c.grad_fn = "IndexSelectBackward0";
  describe_unpacking(c, packed, result, false);
  return wrap_tuple({result.padded, result.lengths});
}

Value run_unpack_sequence(Call& c) {
  const PackedSequence packed = packed_from(c.value("packed_sequences"));
  const UnpackResult result = unpack_sequence(packed);
  describe_unpacking(c, packed, result, true);
  return wrap_list(result.sequences);
}

Value run_pad_sequence(Call& c) {
  if (!python::is_iterable(c.value("sequences"))) {
    raise(Exc::RuntimeError, "pad_sequence: Expected iterable for input sequences, but got arg of type: {}",
          python::repr(python::type_of(c.value("sequences"))));
  }
  const Tensors sequences = c.tensors("sequences");
  const std::string& side = c.text("padding_side");
  if (!sequences.empty() && side != "left" && side != "right") {
    raise(Exc::RuntimeError, "Expected padding_side to be one of left or right, but got {}.", side);
  }
  const PadResult result = pad_sequence(sequences, c.flag("batch_first"), c.real("padding_value"), side == "left");
  c.action = Padding{.plan = result.plan, .padded = {.tensor = result.padded.snapshot()}};
  return wrap(result.padded);
}

// Like PyTorch, this leaves a time-major argument transposed, even when it then fails.
Value run_unpad_sequence(Call& c) {
  TensorObject& padded = c.object("padded_sequences");
  const Tensor before = padded.tensor;
  const bool batch_first = c.flag("batch_first");
  if (!batch_first) padded.tensor = transpose(before, 0, 1);
  python::get_attribute(c.value("lengths"), "device");
  const UnpadResult result = unpad_sequence(before, c.tensor("lengths"), batch_first);
  c.action = Padding{.plan = result.plan, .padded = {.tensor = before.snapshot()}, .reversed = true};
  return wrap_list(result.sequences);
}

}  // namespace

void define_packed_sequence_base(python::Module& rnn) {
  rnn.set("PackedSequence_", python::make_named_tuple_type(
                                 "PackedSequence_", {"data", "batch_sizes", "sorted_indices", "unsorted_indices"}));
}

OpGroup sequence_ops() {
  constexpr Traits function = trait::function | trait::python_style;
  return {
      "Packing and padding",
      {
          {"pack_padded_sequence", function,
           "object input, key lengths, object batch_first=False, object enforce_sorted=True", run_pack_padded,
           "PackPaddedSequenceBackward0"},
          {"pack_sequence", function, "object sequences, object enforce_sorted=True", run_pack_sequence,
           "PackPaddedSequenceBackward0"},
          {"pad_packed_sequence", function,
           "object sequence, object batch_first=False, key padding_value=0.0, key total_length=None", run_pad_packed,
           "CopySlices"},
          {"unpack_sequence", function, "object packed_sequences", run_unpack_sequence, "IndexBackward0"},
          {"pad_sequence", function,
           "object sequences, bool batch_first=False, float padding_value=0.0, str padding_side='right'",
           run_pad_sequence, "CopySlices"},
          {"unpad_sequence", function, "Tensor padded_sequences, key lengths, object batch_first=False",
           run_unpad_sequence, "IndexBackward0"},
          {"invert_permutation", function, "Tensor? permutation",
           [](Call& c) { return c.has("permutation") ? wrap(invert_permutation(c.tensor("permutation"))) : Value(); }},
      },
      rnn_module};
}

}  // namespace stridescope::bindings
