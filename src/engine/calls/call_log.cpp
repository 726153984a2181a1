#include "engine/calls/call_log.hpp"

#include <algorithm>

#include "recording/calls_file.hpp"
#include "recording/consistency.hpp"

namespace stridescope::recording {

// In trace_fields.cpp.
void transfer(Codec codec, SourceSpan& span);
void transfer(Codec codec, Scope& scope);
void transfer(Codec codec, TensorListing& listing);

void transfer(Codec codec, engine::Passed::Kind& kind) {
  transfer_enum(codec, kind,
                {"none", "flag", "integer", "real", "text", "input", "list", "tuple", "size", "slice", "packed",
                 "jagged", "layer", "ellipsis", "constant", "other"});
}

void transfer(Codec codec, engine::Passed& passed) {
  codec("kind", passed.kind);
  codec("number", passed.number);
  codec("text", passed.text);
  codec("items", passed.items);
}

void transfer(Codec codec, engine::LoggedLayer& layer) {
  codec("settings", layer.settings);
  codec("state", layer.state);
  codec("training", layer.is_training);
}

void transfer(Codec codec, engine::Remark& remark) {
  codec("kind", remark.kind);
  codec("line", remark.line);
  codec("number", remark.number);
  codec("text", remark.text);
}

}  // namespace stridescope::recording

namespace stridescope::engine {
namespace {

using recording::Codec;
using recording::require;

constexpr size_t most_logged_calls = 20'000;
constexpr size_t most_logged_scopes = 32;

template <typename Item>
using SharedLists = std::vector<std::shared_ptr<const std::vector<Item>>>;

// Null where the key is missing.
template <typename Item>
std::shared_ptr<const std::vector<Item>> list_named_by(Codec codec, const char* key, const SharedLists<Item>& lists) {
  const std::optional<Codec> named = codec.member(key);
  if (!named) return nullptr;
  int64_t place = 0;
  named->number(place, 0, std::ssize(lists) - 1);
  return lists[static_cast<size_t>(place)];
}

// Each names the one around it, which comes earlier.
SharedLists<Scope> read_logged_scopes(Codec root) {
  SharedLists<Scope> chains;
  const std::optional<Codec> table = root.member("scopes");
  for (size_t index = 0; table && index < table->list(0); ++index) {
    const auto outer = list_named_by(table->item(index), "within", chains);
    std::vector<Scope> chain = outer ? *outer : std::vector<Scope>();
    if (chain.size() < most_logged_scopes) recording::transfer(table->item(index), chain.emplace_back());
    for (const Scope& scope : chain) {
      recording::count_memory(root.tables(), sizeof(Scope) + scope.name.size() + scope.path.size() + scope.type.size() +
                                                 scope.holder.size());
    }
    chains.push_back(std::make_shared<const std::vector<Scope>>(std::move(chain)));
  }
  return chains;
}

void check_inputs_exist(const Passed& passed, const LoggedCall& call) {
  require(passed.kind != Passed::Kind::Input || (passed.number >= 0 && passed.number < std::ssize(call.inputs)),
          "an argument is a tensor that does not exist");
  for (const Passed& item : passed.items) check_inputs_exist(item, call);
}

void check_inputs_exist(const NamedValues& values, const LoggedCall& call) {
  for (const auto& [name, passed] : values) check_inputs_exist(passed, call);
}

// Steps outlive the file, and a message to the viewer would leave out bytes that are still unread.
void fetch_values(const std::vector<Operand>& operands) {
  for (const Operand& operand : operands) {
    const Storage& storage = operand.tensor.storage();
    if (storage.unknown() == nullptr && !storage.is_blank()) storage.data();
  }
}

void read_logged_call(Codec codec, LoggedCall& call) {
  codec("owner", call.owner);
  codec("name", call.name);
  codec("arguments", call.arguments);
  codec("keywords", call.keywords);
  codec("layer", call.layer);
  codec("autocast", call.autocast);
  codec("inputs", call.inputs);
  codec("lacks_input", call.lacks_input);
  codec("outputs", call.outputs);
  codec("span", call.span);
  codec("printed", call.printed_size);
  if (const std::optional<Codec> raised = codec.member("failure")) {
    Failing& failure = call.failure.emplace();
    (*raised)("type", failure.type);
    (*raised)("message", failure.message);
    (*raised)("caught", failure.caught);
  }
  codec("listing", call.listing);
  codec("nest_names", call.nest_names);
  if (const std::optional<Codec> file = codec.member("file")) {
    require(call.inputs.empty() && !call.failure, "a file has operands");
    call.file = read_logged_file(*file);
  } else if (!call.nest_names.empty()) {
    require(call.nest_names.size() == 3 && call.inputs.empty() && call.outputs.empty(), "a nest has operands");
  } else if (call.listing) {
    require(call.inputs.empty() && call.outputs.empty(), "a state dict has operands");
    for (ListedTensor& listed : call.listing->tensors) listed.tensor.reset();
  } else {
    require(call.failure.has_value() == call.outputs.empty(), "a call has neither a result nor an error, or both");
  }
  for (const Passed& passed : call.arguments) check_inputs_exist(passed, call);
  check_inputs_exist(call.keywords, call);
  if (call.layer) {
    check_inputs_exist(call.layer->settings, call);
    check_inputs_exist(call.layer->state, call);
  }
  fetch_values(call.inputs);
  fetch_values(call.outputs);
}

std::vector<PassedShape> logged_shapes(Codec scope, const char* side) {
  std::vector<PassedShape> shapes;
  const std::optional<Codec> list = scope.member(side);
  for (size_t index = 0; list && index < std::min(list->list(0), ScopeShapes::most); ++index) {
    const Codec codec = list->item(index);
    PassedShape& shape = shapes.emplace_back();
    codec("sizes", shape.sizes);
    codec("strides", shape.layout.strides);
    codec("offset", shape.layout.offset);
    codec("storage", shape.storage);
    shape.layout.sizes = shape.sizes;
    require(shape.layout.strides.size() == shape.sizes.size(), "a shape and its strides differ in length");
  }
  return shapes;
}

void read_logged_returns(Codec root, CallLog& log) {
  const std::optional<Codec> list = root.member("returns");
  for (size_t index = 0; list && index < std::min(list->list(0), 2 * most_logged_calls); ++index) {
    const Codec codec = list->item(index);
    ScopeShapes shapes = {.given = logged_shapes(codec, "given"), .returned = logged_shapes(codec, "returned")};
    codec("scope", shapes.scope);
    codec("end_call", shapes.end_step);
    require(shapes.end_step <= log.calls.size(), "a scope ends after the last call");
    log.returns.push_back(std::move(shapes));
  }
}

void read_logged_calls(Codec root, CallLog& log) {
  const SharedLists<Scope> scopes = read_logged_scopes(root);
  SharedLists<Operand> variables;
  root("variables", variables);
  for (const auto& live : variables) {
    if (live) fetch_values(*live);
  }
  const std::optional<Codec> calls = root.member("calls");
  const size_t count = calls ? calls->list(0) : 0;
  require(count <= most_logged_calls, "it has too many calls");
  log.calls.resize(count);
  for (size_t index = 0; index < count; ++index) {
    LoggedCall& call = log.calls[index];
    read_logged_call(calls->item(index), call);
    call.scope = list_named_by(calls->item(index), "scope", scopes);
    call.live = list_named_by(calls->item(index), "live", variables);
  }
}

}  // namespace

CallLog read_call_log(const archive::Source& file) {
  CallLog log;
  recording::decode(recording::read_calls(file), [&](Codec root) {
    root("source", log.source);
    root("pytorch", log.pytorch_version);
    root("values", log.has_values);
    root("remarks", log.remarks);
    root("printed", log.printed);
    root("stop", log.stop);
    root("unrecorded_calls", log.unrecorded_calls);
    read_logged_calls(root, log);
    read_logged_returns(root, log);
  });
  const auto is_in_source = [&](const SourceSpan& span) {
    return span.line >= 0 && span.begin <= span.end && span.end <= log.source.size();
  };
  const auto has_place = [&](const LoggedCall& call) {
    return is_in_source(call.span) && call.printed_size <= log.printed.size();
  };
  require(std::ranges::all_of(log.calls, has_place) && (!log.stop || is_in_source(log.stop->span)),
          "a call has no place in its program");
  return log;
}

}  // namespace stridescope::engine
