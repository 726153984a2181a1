#include "bindings/recorder.hpp"

#include <algorithm>
#include <cctype>

#include "bindings/rations.hpp"
#include "flow/tokens/stories.hpp"
#include "python/eval/imported_files.hpp"
#include "python/syntax_tree.hpp"

namespace stridescope::bindings {
namespace {

constinit thread_local Recorder* current_recorder = nullptr;

constexpr size_t longest_name = 32;
constexpr size_t most_live_tensors = 48;
constexpr size_t most_live_in_a_list = 8;
constexpr size_t most_named_at_once = 2000;

bool is_name_character(char character) {
  const auto byte = static_cast<unsigned char>(character);
  return std::isalnum(byte) != 0 || character == '_' || byte >= 0x80;
}

bool is_dotted_name(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return is_name_character(c) || c == '.'; });
}

std::string_view text_in(std::string_view source, python::Span span) {
  return source.substr(std::min<size_t>(span.begin, source.size()), std::max(span.end - span.begin, 0));
}

bool fits_as_name(std::string_view text) {
  return !text.empty() && text.size() <= longest_name && text.find('\n') == std::string_view::npos;
}

// Inside a chain only the call itself lights up, but a receiver that is a plain name lights up with it.
SourceSpan span_of_call(std::string_view source, const python::Site& site) {
  const bool follows_a_name = is_dotted_name(text_in(source, {site.whole.begin, site.focus.begin}));
  const python::Span span = follows_a_name ? site.whole : site.focus;
  return {span.line, static_cast<size_t>(span.begin), static_cast<size_t>(span.end)};
}

std::shared_ptr<const ImportedLine> line_of_import(const python::ImportedCode& running,
                                                   std::shared_ptr<const std::string> source) {
  constexpr size_t longest = 200;
  const python::Span focus = running.site.focus;
  const size_t at = std::min<size_t>(focus.begin, running.source.size());
  const size_t earliest = at - std::min(at, longest / 2);
  std::string_view code = running.source.substr(earliest, 2 * longest);
  code.remove_prefix(code.substr(0, at - earliest).rfind('\n') + 1);
  const auto is_within_character = [&](size_t place) {
    return place < code.size() && (static_cast<unsigned char>(code[place]) & 0xC0U) == 0x80U;
  };
  while (code.starts_with(' ') || code.starts_with('\t') || is_within_character(0)) code.remove_prefix(1);
  size_t length = std::min(code.find_first_of("\r\n"), longest);
  while (is_within_character(length)) --length;
  return std::make_shared<const ImportedLine>(ImportedLine{std::string(python::path_of_imported_code()), focus.line,
                                                           std::string(code.substr(0, length)), std::move(source),
                                                           span_of_call(running.source, running.site)});
}

// What a packing or a padding calls the thing that it took apart, or the one that it made.
std::string* part_name(Action& action, bool of_result) {
  if (auto* packing = std::get_if<Packing>(&action)) {
    return packing->reversed == of_result ? &packing->padded.name : &packing->data.name;
  }
  if (auto* padding = std::get_if<Padding>(&action)) {
    return padding->reversed == of_result ? &padding->list_name : &padding->padded.name;
  }
  return nullptr;
}

// `name` holds the first output at `path`. A list or a PackedSequence goes by its own name, a batch by its whole path.
void name_result(Action& action, std::string_view name, const std::string& path) {
  std::string* part = part_name(action, true);
  if (!part) return;
  const auto* packing = std::get_if<Packing>(&action);
  const bool is_batch = packing ? packing->reversed && !packing->ragged : !std::get<Padding>(action).reversed;
  if (is_batch) *part = std::string(name) + path;
  if (!is_batch && !path.empty()) *part = name;
}

// A call such as that of a Sequential makes several steps, and only the last one gives what the call's code names.
void rename_inner_result(Step& inner, Step& next, const std::string& name) {
  if (inner.span.begin != next.span.begin || inner.span.end != next.span.end) return;
  if (inner.imported && next.imported && inner.imported->line != next.imported->line) return;
  for (Operand& output : inner.outputs) {
    if (!output.name.starts_with(name)) continue;
    const std::string renamed = inner.op + "(...)" + output.name.substr(name.size());
    bool is_passed_on = false;
    for (Operand& input : next.inputs) {
      if (input.name != output.name || !input.tensor.shares_storage_with(output.tensor)) continue;
      input.name = renamed;
      is_passed_on = true;
    }
    if (is_passed_on) output.name = renamed;
  }
}

bool shows_the_same(const Operand& a, const Operand& b) {
  return a.name == b.name && a.tensor.shares_storage_with(b.tensor) &&
         a.tensor.storage().version() == b.tensor.storage().version() && a.tensor.layout() == b.tensor.layout() &&
         a.tensor.dtype() == b.tensor.dtype() && a.is_array == b.is_array;
}

// A complex tensor is shown as its pairs.
Value shown_part_of(const Value& value) {
  const bool is_complex = value.is_object() && !value.as<TensorObject>() && python::type_of(value).name == "Tensor";
  const python::Dict* fields = is_complex ? value.object().attributes_if_any() : nullptr;
  const Value* pairs = fields != nullptr ? fields->find(python::Name("_shown")) : nullptr;
  return pairs != nullptr ? *pairs : value;
}

// A variable also holds the tensors under a dict's first string keys, as in a batch or a loaded file, and
// the two that make up a jagged tensor.
std::vector<Found> tensors_held_by(const Value& variable) {
  const auto* dict = variable.as<python::Dict>();
  const bool is_jagged = variable.is_object() && python::type_of(variable).name == "NestedTensor";
  if (const python::Dict* fields = is_jagged ? variable.object().attributes_if_any() : nullptr) {
    std::vector<Found> held;
    for (const python::Name field : {python::Name("_values"), python::Name("_offsets")}) {
      const Value* value = fields->find(field);
      if (auto* tensor = value != nullptr ? value->as<TensorObject>() : nullptr)
        held.push_back({tensor, variable, "." + std::string(field.text)});
    }
    return held;
  }
  if (dict == nullptr) return tensors_in(shown_part_of(variable), most_live_in_a_list);
  std::vector<Found> held;
  const auto& entries = dict->entries_with_gaps();
  for (size_t at = 0; at < std::min<size_t>(entries.size(), most_live_in_a_list); ++at) {
    const auto* key = entries[at].key.as<python::Str>();
    auto* tensor = key != nullptr ? entries[at].value.as<TensorObject>() : nullptr;
    if (tensor != nullptr) held.push_back({tensor, variable, fmt::format("['{}']", key->text())});
  }
  return held;
}

// Not where a plan holds or costs something for each element, since only the caps on bytes limit those.
bool may_lose_values(const Step& step) {
  if (const auto* copying = std::get_if<Copying>(&step.action)) return !copying->provenance.index_list;
  if (const auto* writing = std::get_if<Writing>(&step.action)) {
    const auto is_target = [&](const Operand& input) {
      return input.tensor.shares_storage_with(step.inputs[0].tensor);
    };
    return !writing->addresses && std::ranges::count_if(step.inputs, is_target) == 1;
  }
  return std::holds_alternative<Creation>(step.action) || std::holds_alternative<Viewing>(step.action) ||
         std::holds_alternative<Computing>(step.action);
}

void add_passed_shapes(std::vector<PassedShape>& shapes, const Value& value) {
  if (!value.is_object()) return;
  for (const Found& found : tensors_held_by(value)) {
    const Tensor& tensor = found.object->tensor;
    // A PackedSequence goes by its data.
    const bool is_bookkeeping = found.path.ends_with(".batch_sizes") || found.path.ends_with("sorted_indices");
    if (shapes.size() < ScopeShapes::most && !is_bookkeeping)
      shapes.push_back({.sizes = tensor.sizes(), .storage = tensor.storage().id(), .layout = tensor.layout()});
  }
}

}  // namespace

bool mentions(std::string_view code, std::string_view name) {
  for (size_t at = code.find(name); at != std::string_view::npos; at = code.find(name, at + 1)) {
    const size_t end = at + name.size();
    if ((at == 0 || !is_name_character(code[at - 1])) && (end == code.size() || !is_name_character(code[end])))
      return true;
  }
  return false;
}

Recorder::Recorder(std::string_view source, Trace& trace) : source_(source), trace_(trace) { current_recorder = this; }
Recorder::~Recorder() { current_recorder = nullptr; }
Recorder* Recorder::current() { return current_recorder; }

bool Recorder::prepare_for_step() {
  settle_last_step();
  return trace_.steps.size() < most_steps && !is_full_ && memory_.has_room_for_descriptions();
}

bool Recorder::has_room_for(const Step& step, const std::vector<Found>& outputs) const {
  if (std::holds_alternative<Failing>(step.action)) return true;
  const bool may_lose = may_lose_values(step);
  const auto fits = [&](const Tensor& tensor) {
    const Tensor fitted = memory_.fitted(tensor);
    return fitted.storage().unknown() == &no_room_in_trace ? may_lose : memory_.has_room_for(tensor.storage());
  };
  return std::ranges::all_of(step.inputs, fits, &Operand::tensor) &&
         std::ranges::all_of(step.outputs, fits, &Operand::tensor) &&
         std::ranges::all_of(outputs, [&](const Found& output) { return fits(output.object->tensor); });
}

void Recorder::keep_operands(Step& step) {
  for (auto* operands : {&step.inputs, &step.outputs}) {
    for (Operand& operand : *operands) {
      operand.tensor = memory_.fitted(operand.tensor);
      if (operand.tensor.storage().unknown() == &no_room_in_trace) Rations::current().note(no_room_in_trace);
    }
  }
  for (const Operand& input : step.inputs) keep(input.tensor);
  for (const Operand& output : step.outputs) keep(output.tensor);
}

void Recorder::add(Step step, const std::vector<Found>& outputs, const std::string& subject) {
  if (!has_room_for(step, outputs)) {
    is_full_ = true;
    first_unnamed_step_ = trace_.steps.size();
    return count_unrecorded();
  }
  place(step);
  const RunningCode code = running_code();
  std::string name(code.whole);
  if (!fits_as_name(name)) name = code.focus;
  if (!fits_as_name(name) || name.starts_with('[') ||
      (name == code.focus && name.starts_with('(') && python::in_library_code())) {
    name = step.op + "(...)";
  }
  const bool is_operation = name.find(' ') < name.find_first_of("([");
  if (is_operation && !outputs.empty() && outputs[0].path.starts_with('.')) name = "(" + name + ")";
  if (python::in_library_code() && !trace_.steps.empty()) rename_inner_result(trace_.steps.back(), step, name);
  for (const Found& output : outputs) {
    TensorObject& object = *output.object;
    const bool is_input = !step.inputs.empty() && step.op.ends_with('_');
    object.naming = {is_input ? step.inputs[0].name : name + output.path, trace_.steps.size(), step.outputs.size(),
                     object.naming.line};
    if (step.op == "backward")
      object.naming.text = step.inputs[step.inputs.size() - outputs.size() + step.outputs.size()].name + ".grad";
    step.outputs.push_back({object.naming.text, object.tensor.snapshot(), object.is_array});
  }
  if (std::string* part = part_name(step.action, false)) {
    *part = subject;
    if (!outputs.empty()) name_result(step.action, name, outputs[0].path);
  }
  keep_operands(step);
  trace_.steps.push_back(std::move(step));
}

void Recorder::add_failure(Step step, bool is_kept) {
  std::get<Failing>(step.action).caught = true;
  step.live = live_tensors();
  if (is_kept) {
    add(std::move(step), {}, "");
    return;
  }
  place(step);
  late_failure_ = std::move(step);
  count_unrecorded();
}

void Recorder::mark_uncaught_failure() {
  const auto ended_the_run = [&](const Step& step) {
    const auto* failure = std::get_if<Failing>(&step.action);
    const std::optional<Stop>& stop = trace_.stop;
    return failure && stop && stop->type == failure->type && stop->message == failure->message &&
           stop->span.end == step.span.end;
  };
  if (late_failure_ && ended_the_run(*late_failure_)) {
    trace_.steps.push_back(std::move(*late_failure_));
    --trace_.unrecorded_steps;
  }
  if (!trace_.steps.empty() && ended_the_run(trace_.steps.back())) {
    std::get<Failing>(trace_.steps.back().action).caught = false;
  }
}

const Operand* Recorder::last_write_to(int64_t storage) const {
  const auto found = std::find_if(trace_.steps.rbegin(), trace_.steps.rend(), [&](const Step& step) {
    return std::holds_alternative<Writing>(step.action) && step.outputs.at(0).tensor.storage().id() == storage;
  });
  return found == trace_.steps.rend() ? nullptr : found->outputs.data();
}

Recorder::RunningCode Recorder::running_code() const {
  const auto [source, site] = python::imported_code().value_or(python::ImportedCode{source_, python::current_site()});
  return {text_in(source, site.whole), text_in(source, site.focus),
          text_in(source, {site.whole.begin, site.focus.begin})};
}

std::string Recorder::variable_holding(const Value& value) const {
  const std::string_view code = running_code().whole;
  std::string best;
  bool is_mentioned = false;
  python::visit_variables([&](std::string_view name, const Value& held) {
    if (is_mentioned || !held.is(value)) return;
    is_mentioned = mentions(code, name);
    if (is_mentioned || best.empty()) best = name;
  });
  return best;
}

std::string Recorder::name_of(const Found& input) {
  if (!input.path.empty()) {
    if (const std::string holder = variable_holding(input.holder); !holder.empty()) return holder + input.path;
  }
  if (std::string variable = variable_holding(input.object); !variable.empty()) return variable;
  const std::string& text = input.object->naming.text;
  if (text.empty() || !mentions(running_code().whole, text)) {
    if (std::string path = scopes_.path_of(*input.object); !path.empty()) return path;
  }
  if (!text.empty()) return text;
  std::string_view receiver = running_code().before_focus;
  if (receiver.ends_with('.')) receiver.remove_suffix(1);
  if (input.is_receiver && fits_as_name(receiver) && !python::in_library_code()) return std::string(receiver);
  return std::string(input.parameter) + input.path;
}

std::string Recorder::name_of_holder(const Found& input) {
  if (input.path.empty()) {
    const std::string name = name_of(input);
    return name.ends_with("._values") ? name.substr(0, name.rfind('.')) : name;
  }
  if (std::string variable = variable_holding(input.holder); !variable.empty()) return variable;
  const std::string& text = input.object->naming.text;
  // In `[x[0], x[1]]` the first item is spelt as if x were the list.
  const bool is_spelt_out = mentions(running_code().whole, text);
  return text.ends_with(input.path) && !is_spelt_out ? text.substr(0, text.size() - input.path.size())
                                                     : std::string(input.parameter);
}

std::string Recorder::argument_text(std::string_view op, int64_t position) const {
  const auto [source, site] = python::imported_code().value_or(python::ImportedCode{source_, python::current_site()});
  if (!text_in(source, site.focus).starts_with(std::string(op) + "(")) return "";
  const auto argument = python::positional_argument(site, static_cast<size_t>(position));
  const std::string_view text = argument ? text_in(source, *argument) : "";
  const bool is_plain = text.find_first_of("=:") == std::string::npos && fits_as_name(text);
  return is_plain && is_name_character(text[0]) ? std::string(text) : "";
}

void Recorder::enter_module(const Value& module) {
  std::string holder = scopes_.is_in_module() ? "" : variable_holding(module);
  scopes_.enter_module(module, holder == "self" ? "" : std::move(holder));
}

std::shared_ptr<const TensorListing> Recorder::keep_listing(TensorListing listing) {
  constexpr size_t most_in_a_run = 40'000, fewest_in_a_listing = 4;
  const size_t room = std::max(most_in_a_run - std::min(listed_count_, most_in_a_run), fewest_in_a_listing);
  listing.count = std::ssize(listing.tensors);
  if (listing.tensors.size() > room) {
    std::stable_partition(listing.tensors.begin(), listing.tensors.end(),
                          [](const ListedTensor& listed) { return listed.fate != ListedTensor::Fate::Fits; });
    listing.tensors.resize(room);
  }
  listed_count_ += listing.tensors.size();
  for (ListedTensor& listed : listing.tensors) {
    if (listed.tensor && !memory_.has_room_for_listed(listed.tensor->storage())) listed.tensor.reset();
    if (listed.tensor) keep(*(listed.tensor = listed.tensor->snapshot()));
  }
  return last_listing_ = std::make_shared<TensorListing>(std::move(listing));
}

void Recorder::await_name_of(const Value& result) {
  awaited_result_ = result.is_object() ? result.object().identity() : 0;
}

void Recorder::place(Step& step) {
  step.span = span_of_call(source_, python::current_site());
  step.scope = scopes_.current();
  const auto running = python::imported_code();
  if (!running) return;
  std::shared_ptr<const std::string>& source = imported_sources_[std::string(python::path_of_imported_code())];
  if (!source || source->size() != running->source.size())
    source = std::make_shared<const std::string>(running->source);
  step.imported = line_of_import(*running, source);
}

void Recorder::keep(const Tensor& snapshot) {
  is_full_ = is_full_ || !memory_.has_room_for(snapshot.storage());
  memory_.keep(snapshot.storage());
  memory_.keep_description(snapshot.layout());
}

void Recorder::settle_last_step() {
  if (!trace_.steps.empty() && !trace_.steps.back().live) trace_.steps.back().live = live_tensors();
}

std::shared_ptr<const std::vector<Operand>> Recorder::live_tensors() {
  std::vector<Operand> live;
  python::visit_variables([&](std::string_view name, const Value& value) {
    if (live.size() >= most_live_tensors) return;
    for (const Found& found : tensors_held_by(value)) {
      live.push_back({std::string(name) + found.path, found.object->tensor, found.object->is_array});
      if (!found.path.empty()) found.object->naming.text = live.back().name;
    }
  });
  if (live_ && std::equal(live.begin(), live.end(), live_->begin(), live_->end(), shows_the_same)) return live_;
  for (Operand& operand : live) {
    operand.tensor = snapshot_of(operand.tensor);
    keep(operand.tensor);
  }
  live_ = std::make_shared<const std::vector<Operand>>(std::move(live));
  return live_;
}

void Recorder::on_statement(python::Span statement) {
  words_.on_statement(statement);
  settle_last_step();
  first_unnamed_step_ = trace_.steps.size();
}

void Recorder::on_assign(std::string_view name, const Value& value) {
  words_.on_assign(name, value);
  scopes_.note_assignment(value);
  const bool is_attribute = name.find('.') != std::string_view::npos;
  if (!value.is_object() || (first_unnamed_step_ == trace_.steps.size() && !is_attribute)) return;
  if (first_unnamed_step_ < trace_.steps.size() && value.object().identity() == awaited_result_) {
    if (auto* nest_call = std::get_if<NestCall>(&trace_.steps.back().action)) nest_call->result_name = name;
    if (auto* access = std::get_if<FileAccess>(&trace_.steps.back().action)) access->value_name = name;
    const auto* state = std::get_if<StateAccess>(&trace_.steps.back().action);
    if (state != nullptr && state->kind == StateAccess::Kind::Taking) last_listing_->source = name;
    awaited_result_ = 0;
  }
  for (const Found& found : tensors_in(shown_part_of(value), most_named_at_once)) {
    Naming& naming = found.object->naming;
    const bool is_fresh = naming.step >= first_unnamed_step_ && naming.step < trace_.steps.size();
    if (!is_fresh && !is_attribute) continue;
    naming.text = std::string(name) + found.path;
    if (!is_fresh) continue;
    Step& step = trace_.steps[naming.step];
    step.outputs.at(naming.output).name = naming.text;
    if (naming.output == 0) name_result(step.action, name, found.path);
    naming.step = SIZE_MAX;
  }
}

void Recorder::on_loop_enter(python::Span loop) { scopes_.enter_loop(loop.line); }

void Recorder::on_loop_iteration(python::Span /*loop*/) { scopes_.begin_pass(); }

void Recorder::on_loop_exit(python::Span /*loop*/) { scopes_.leave(); }

// An argument keeps the name that it has at the call, and does not take that of the parameter.
void Recorder::on_function_enter(std::string_view name) {
  first_unnamed_step_ = trace_.steps.size();
  scopes_.enter_function(name);
}

void Recorder::on_return(const python::Args& given, const Value& result) {
  const std::optional<int64_t> scope = scopes_.innermost_with_steps();
  if (!scope || trace_.scope_shapes.size() == 2 * most_steps) return;
  ScopeShapes shapes = {.scope = *scope, .end_step = trace_.steps.size()};
  for (const Value& value : given.positional) add_passed_shapes(shapes.given, value);
  for (const auto& keyword : given.keywords) add_passed_shapes(shapes.given, keyword.value);
  add_passed_shapes(shapes.returned, result);
  trace_.scope_shapes.push_back(std::move(shapes));
}

void Recorder::on_function_exit(std::string_view /*name*/) { scopes_.leave(); }

void Recorder::on_finish() {
  settle_last_step();
  words_.finish(trace_);
  flow::find_token_stories(trace_.steps);
}

}  // namespace stridescope::bindings
