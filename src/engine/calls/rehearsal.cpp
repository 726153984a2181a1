#include "engine/calls/rehearsal.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "bindings/files/folder.hpp"
#include "bindings/files/mapping.hpp"
#include "bindings/modules.hpp"
#include "bindings/plans.hpp"
#include "bindings/rations.hpp"
#include "bindings/recorder.hpp"
#include "bindings/run.hpp"
#include "tensor/support/run_state.hpp"

namespace stridescope::engine {
namespace {

using python::Value;
using python::Values;

// A file can name only the functions of these, and give them only plain data.
constexpr std::array<std::string_view, 7> rehearsed_modules = {
    "torch",    "torch.nested",    "torch.nn.functional", "torch.linalg", "torch.nn.utils.rnn",
    "torch.nn", "torch.utils.data"};

using StorageLines = std::map<int64_t, int32_t>;  // Where each storage was made, by its id.

Value function_named(const std::string& owner, const std::string& name) {
  if (name.starts_with('_') || std::ranges::count(rehearsed_modules, owner) == 0) python::unsupported(name);
  Value found = python::import_module(owner).find(name);
  // PyTorch has many functions in both places, and tells only of one.
  if (found.is_absent() && owner == "torch")
    return python::get_attribute(python::import_module("torch.nn.functional"), name);
  if (found.is_absent()) python::unsupported(name);
  return found;
}

// It has no values, and is to take the recorded ones.
Value blank_layer(const std::string& kind, std::vector<python::Keyword> settings) {
  if (kind != "EmbeddingBag" && kind != "TransformerEncoder") settings.push_back({"device", "meta"});
  return python::call(function_named("torch.nn", kind), {Values(), settings});
}

// The arguments of one call as the evaluator's values.
class StagedArguments {
 public:
  StagedArguments(const LoggedCall& call, const StorageLines& lines) {
    std::map<int64_t, std::shared_ptr<Storage>> copies;  // A write must not reach the log.
    for (const Operand& input : call.inputs) {
      const Tensor& tensor = input.tensor;
      std::shared_ptr<Storage>& copy = copies[tensor.storage().id()];
      if (!copy || copy->byte_count() < tensor.storage().byte_count()) copy = tensor.storage().snapshot();
      const Value& staged = inputs_.emplace_back(bindings::wrap({copy, tensor.layout(), tensor.dtype()}));
      bindings::Naming& naming = bindings::as_tensor(staged)->naming;
      naming.text = input.name;
      if (const auto line = lines.find(copy->id()); line != lines.end()) naming.line = line->second;
    }
  }

  Value value_of(const Passed& passed) const {
    switch (passed.kind) {
      case Passed::Kind::None:
        return {};
      case Passed::Kind::Flag:
        return passed.number != 0;
      case Passed::Kind::Integer:
        return passed.number;
      case Passed::Kind::Real:
        return python::call(python::builtin_type(python::Builtin::Float), {Value(passed.text)});
      case Passed::Kind::Text:
        return passed.text;
      case Passed::Kind::Input:
        return inputs_[static_cast<size_t>(passed.number)];
      case Passed::Kind::List:
        return python::make_list(values_of(passed.items));
      case Passed::Kind::Tuple:
        return python::make_tuple(values_of(passed.items));
      case Passed::Kind::Size:
        return python::call(bindings::size_type(), {python::make_list(values_of(passed.items))});
      case Passed::Kind::Slice:
        return python::call(python::builtin_type(python::Builtin::Slice), values_of(passed.items));
      case Passed::Kind::Packed:
        return python::call(python::get_attribute(python::import_module("torch.nn.utils.rnn"), "PackedSequence"),
                            values_of(passed.items));
      case Passed::Kind::Jagged:
        return jagged_from(values_of(passed.items));
      case Passed::Kind::Layer:
        return layer_from(passed);
      case Passed::Kind::Ellipsis:
        return python::ellipsis();
      case Passed::Kind::Constant:
        return constant_named(passed.text);
      case Passed::Kind::Other:
        break;
    }
    python::unsupported(passed.text);
  }

  Values values_of(const std::vector<Passed>& list) const {
    Values values;
    for (const Passed& passed : list) values.push_back(value_of(passed));
    return values;
  }

  std::vector<python::Keyword> keywords_of(const NamedValues& named) const {
    std::vector<python::Keyword> keywords;
    for (const auto& [name, passed] : named) keywords.push_back({name, value_of(passed)});
    return keywords;
  }

  static Value constant_named(const std::string& name) {
    Value constant = python::get_attribute(python::import_module("torch"), name);
    if (!python::names_in("dtype memory_format layout")(python::type_of(constant).name)) python::unsupported(name);
    return constant;
  }

 private:
  static Value jagged_from(const Values& parts) {
    if (parts.size() != 5) python::unsupported("this jagged tensor");
    const Value longest = parts[4].is_none() ? python::call_method(parts[0], "size", {Value(0)}) : parts[4];
    return python::call_method(python::import_module("torch.nested._jagged"), "NestedTensor",
                               {parts[0], parts[1], longest, parts[2], parts[3]});
  }

  Value layer_from(const Passed& passed) const {
    std::vector<python::Keyword> settings;
    for (const Passed& setting : passed.items) {
      if (setting.items.size() != 2) python::unsupported(passed.text);
      settings.push_back({setting.items[0].text, value_of(setting.items[1])});
    }
    return blank_layer(passed.text, std::move(settings));
  }

  Values inputs_;
};

Value layer_of(const LoggedCall& call, const StagedArguments& staged) {
  Value layer = blank_layer(call.name, staged.keywords_of(call.layer->settings));
  for (const auto& [path, passed] : call.layer->state) {
    const size_t dot = path.rfind('.');
    const bool is_own = dot == std::string::npos;
    const Value owner = is_own ? layer : python::call_method(layer, "get_submodule", {Value(path.substr(0, dot))});
    const std::string name = is_own ? path : path.substr(dot + 1);
    const Value tensor = staged.value_of(passed);
    if (bindings::as_tensor(tensor) &&
        python::is_instance(python::get_attribute(owner, name), bindings::parameter_type()))
      tensor.object().set_type(bindings::parameter_type());
    python::set_attribute(owner, name, tensor);
  }
  python::call_method(layer, "train", {call.layer->is_training});
  return layer;
}

bool is_jagged_tensor(const Value& value) { return python::type_of(value).name == "NestedTensor"; }

Value result_of(const LoggedCall& call, const Value& layer, const python::Args& args) {
  if (!call.nest_names.empty()) return python::call(python::import_module("_recorded_nests").find("nest_call"), args);
  if (call.owner != "Tensor") return python::call(call.layer ? layer : function_named(call.owner, call.name), args);
  const Value& receiver = args[0];
  if (!bindings::as_tensor(receiver) && !is_jagged_tensor(receiver)) python::unsupported(call.name);
  Value member = python::get_attribute(receiver, call.name);
  if (bindings::as_tensor(member)) return member;
  const Value result = python::call(member, args.without_first());
  return result.is_none() ? receiver : result;
}

// In the order of the log, which has a jagged tensor's values in its place.
void gather_results(const Value& value, int levels, Tensors& results) {
  const Value plain = is_jagged_tensor(value) ? python::get_attribute(value, "_values") : value;
  if (const bindings::TensorObject* object = bindings::as_tensor(plain)) results.push_back(object->tensor);
  if (const auto* sequence = plain.as<python::Sequence>(); sequence != nullptr && levels > 0) {
    for (const Value& item : sequence->items) gather_results(item, levels - 1, results);
  }
}

// Gives the context that has been entered, or None.
Value enter_autocast_of(const LoggedCall& call) {
  if (call.autocast.size() != 2) return {};
  Value context = python::call_method(python::import_module("torch"), "autocast",
                                      {Value(call.autocast[0]), StagedArguments::constant_named(call.autocast[1])});
  python::call_method(context, "__enter__");
  return context;
}

// A file is not written again: its map is made from the places that the recorder read.
Rehearsal rehearsal_of_file(const LoggedCall& call, const LoggedFile& file) {
  const auto map = std::make_shared<FileMap>(bindings::map_of(file.listing, file.name));
  TensorListing listing = bindings::tensors_of_file(file.listing, {}, file.name);
  listing.count = std::ssize(listing.tensors);
  Step step = {
      .op = call.name, .action = FileAccess{map, call.name == "load", file.value_name}, .outputs = call.outputs};
  step.listing = std::make_shared<const TensorListing>(std::move(listing));
  Rehearsal rehearsal = {.steps = {std::move(step)}};
  for (const Operand& output : call.outputs) rehearsal.results.push_back(output.tensor);
  return rehearsal;
}

std::optional<Rehearsal> rehearsal_of(const LoggedCall& call, const StorageLines& lines) {
  Trace scratch;
  std::optional<Rehearsal> rehearsal;
  Value autocast;
  try {
    if (call.file) return rehearsal_of_file(call, *call.file);
    const StagedArguments staged(call, lines);
    const Value layer = call.layer ? layer_of(call, staged) : Value();
    const Values arguments = staged.values_of(call.arguments);
    const std::vector<python::Keyword> keywords = staged.keywords_of(call.keywords);
    autocast = enter_autocast_of(call);
    const bindings::Recorder recorder("", scratch);
    const Value result = result_of(call, layer, {arguments, keywords});
    gather_results(result, 2, rehearsal.emplace().results);
  } catch (const python::Raised&) {
    rehearsal = {.has_raised = true};
  } catch (const python::Unsupported&) {
    rehearsal.reset();
  } catch (const python::LimitExceeded&) {
    if (python::fuel_left() <= 0) throw;
  } catch (const Error&) {
    rehearsal.reset();
  }
  if (!autocast.is_none()) python::call_method(autocast, "__exit__", {Value(), Value(), Value()});
  if (rehearsal) rehearsal->steps = std::move(scratch.steps);
  return rehearsal;
}

int64_t last_storage_id_in(const CallLog& log) {
  int64_t last = 0;
  for (const LoggedCall& call : log.calls) {
    for (const auto* operands : {&call.inputs, &call.outputs}) {
      for (const Operand& operand : *operands) last = std::max(last, operand.tensor.storage().id());
    }
  }
  if (last > INT32_MAX) throw Error{.message = "the recording is damaged: it has too many storages"};
  return last;
}

void charge_rehearsed_kernel(int64_t elements) {
  if (!bindings::is_planning()) python::charge(elements / bindings::elements_per_fuel);
}

}  // namespace

void rehearse(const CallLog& log, const std::function<void(const LoggedCall&, std::optional<Rehearsal>)>& take) {
  size_t done = 0;
  StorageLines lines;
  const auto rehearse_all = [&](const python::Args& /*args*/) {
    for (; done < log.calls.size(); ++done) {
      const LoggedCall& call = log.calls[done];
      take(call, rehearsal_of(call, lines));
      for (const Operand& output : call.outputs) lines.try_emplace(output.tensor.storage().id(), call.span.line);
    }
    return Value();
  };
  const bindings::RunOptions options;
  python::Host host = bindings::library_host();
  host.limits.fuel = options.fuel;
  host.modules["_log"] = {[&](python::Module& module) { module.def("rehearse", rehearse_all); }};
  {
    bindings::Rations rations("", {.fuel = options.fuel}, options.fuel);
    const BudgetScope budget({.charge = charge_rehearsed_kernel, .rationing = &rations});
    current_run()->last_storage_id = last_storage_id_in(log);
    std::vector<WrittenFile> files;
    const bindings::Folder no_files(options, files);
    python::run("import _log\n_log.rehearse()\n", host);
  }
  // The fuel ran out.
  for (; done < log.calls.size(); ++done) take(log.calls[done], std::nullopt);
}

}  // namespace stridescope::engine
