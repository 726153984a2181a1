// The fields of everything in a trace, under the keys that recordings give them. A key, once released, stays.

#include "recording/codec.hpp"
#include "recording/consistency.hpp"
#include "recording/token_fields.hpp"
#include "tensor/support/cause_names.hpp"
#include "trace/diagnosis.hpp"
#include "trace/file_map.hpp"
#include "trace/tensor_listing.hpp"

namespace stridescope::recording {

Tensor blank(Blank<Tensor> /*type*/) {
  static const auto nothing = std::make_shared<Storage>(0, Storage::Reader());
  return {nothing, {.sizes = {0}, .strides = {1}}, DType::Float32};
}

Operand blank(Blank<Operand> /*type*/) { return {.tensor = blank(Blank<Tensor>())}; }
Packing blank(Blank<Packing> /*type*/) { return {.padded = blank(Blank<Operand>()), .data = blank(Blank<Operand>())}; }
Padding blank(Blank<Padding> /*type*/) { return {.padded = blank(Blank<Operand>())}; }
Exhibit blank(Blank<Exhibit> /*type*/) { return {.operand = blank(Blank<Operand>())}; }
BatchReading blank(Blank<BatchReading> /*type*/) { return {.batch = blank(Blank<Operand>())}; }
DeviceMismatch blank(Blank<DeviceMismatch> /*type*/) { return {blank(Blank<Tensor>()), blank(Blank<Tensor>())}; }

// Verbatim text is a plain string.
void transfer(Codec codec, Message& message) {
  if (codec.is_reading()) message.is_key = !codec.is_text();
  if (!message.is_key) return codec.text(message.text);
  codec("key", message.text);
  if (codec.is_reading() || !message.plural.empty()) codec("plural", message.plural);
  if (codec.is_reading() || !message.arguments.empty()) codec("arguments", message.arguments);
}

template <typename Enum>
void transfer_named(Codec codec, Enum& value, std::span<const char* const> names) {
  auto index = static_cast<size_t>(value);
  codec.choice(index, names);
  if (codec.is_reading()) value = static_cast<Enum>(index);
}

void transfer(Codec codec, DType& dtype) {
  transfer_enum(codec, dtype,
                {"bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"});
}

void transfer(Codec codec, Layout& layout) {
  codec("shape", layout.sizes);
  codec("strides", layout.strides);
  codec("offset", layout.offset);
  if (codec.is_reading()) check_consistency(layout);
}

void transfer(Codec codec, Tensor& tensor) {
  std::shared_ptr<Storage> storage = tensor.shared_storage();
  Layout layout = tensor.layout();
  DType dtype = tensor.dtype();
  codec("storage", storage);
  codec("dtype", dtype);
  transfer(codec, layout);
  if (!codec.is_reading()) return;
  tensor = {std::move(storage), std::move(layout), dtype};
  check_consistency(tensor);
}

void transfer(Codec codec, SourceSpan& span) {
  codec("line", span.line);
  codec("begin", span.begin);
  codec("end", span.end);
}

void transfer(Codec codec, ImportedLine& place) {
  codec("file", place.file);
  codec("line", place.line);
  codec("code", place.code);
}

void transfer(Codec codec, Piece& piece) {
  codec("input", piece.input);
  codec("from", piece.from);
  codec("to", piece.to);
}

void transfer(Codec codec, Copying& copy) {
  codec("pieces", copy.provenance.pieces);
  codec("index_list", copy.provenance.index_list);
  codec("input_counts", copy.provenance.input_counts);
}

void transfer(Codec codec, WriteOverlap& overlap) {
  codec("input", overlap.input);
  codec("addresses", overlap.addresses);
}

void transfer(Codec codec, Writing& write) {
  codec("addresses", write.addresses);
  codec("overlap", write.overlap);
}

void transfer(Codec codec, PackPlan& plan) {
  codec("lengths", plan.lengths);
  codec("order", plan.order);
  codec("places", plan.places);
  codec("batch_sizes", plan.batch_sizes);
  codec("first_rows", plan.first_rows);
  codec("rows", plan.row_count);
  codec("time_steps", plan.time_steps);
  codec("sorts", plan.sorts);
  codec("batch_first", plan.batch_first);
}

void transfer(Codec codec, Packing& packing) {
  codec("plan", packing.plan);
  codec("padded", packing.padded);
  codec("data", packing.data);
  codec("reversed", packing.reversed);
  codec("ragged", packing.ragged);
}

void transfer(Codec codec, Padding& padding) {
  codec("lengths", padding.plan.lengths);
  codec("time_steps", padding.plan.time_steps);
  codec("batch_first", padding.plan.batch_first);
  codec("pads_left", padding.plan.pads_left);
  codec("padded", padding.padded);
  codec("list_name", padding.list_name);
  codec("reversed", padding.reversed);
}

void transfer(Codec codec, Recurring& recurring) {
  codec("plan", recurring.plan);
  codec("packed", recurring.is_packed);
  codec("layers", recurring.layers);
  codec("bidirectional", recurring.bidirectional);
  codec("padded_states", recurring.padded_states);
}

void transfer(Codec codec, JaggedPacking& jagged) { codec("plan", jagged.plan); }

void transfer(Codec codec, LeafText& text) {
  codec("brief", text.brief);
  codec("full", text.full);
}

void transfer(Codec codec, Outline::Kind& kind) { transfer_enum(codec, kind, {"leaf", "container", "gap"}); }

void transfer(Codec codec, Outline& node) {
  codec("kind", node.kind);
  codec("key", node.key);
  codec("accessor", node.accessor);
  codec("type", node.type_name);
  codec("text", node.text);
  codec("replacement", node.replacement);
  codec("position", node.position);
  codec("width", node.width);
  codec("first_leaf", node.first_leaf);
  codec("leaves", node.leaf_count);
  codec("marked", node.is_marked);
  codec("holds_mark", node.holds_mark);
  codec("children", node.children);
}

void transfer(Codec codec, NamedOutline& tree) {
  codec("name", tree.name);
  codec("root", tree.root);
}

void transfer(Codec codec, NestCall::Kind& kind) { transfer_enum(codec, kind, {"flatten", "pack", "map"}); }

void transfer(Codec codec, NestCall& nest_call) {
  codec("kind", nest_call.kind);
  codec("tree", nest_call.tree);
  codec("partner", nest_call.partner);
  codec("result_name", nest_call.result_name);
  codec("sorts_keys", nest_call.sorts_keys);
  codec("spec", nest_call.is_spec);
}

void transfer(Codec codec, NestComparison::Difference& difference) {
  transfer_enum(codec, difference, {"none", "leaf_and_container", "type", "length", "keys", "count"});
}

void transfer(Codec codec, NestComparison& comparison) {
  codec("first", comparison.first);
  codec("second", comparison.second);
  codec("difference", comparison.difference);
}

void transfer(Codec codec, FileRegion::Kind& kind) { transfer_enum(codec, kind, {"index", "storage", "other"}); }

void transfer(Codec codec, FileRegion& region) {
  codec("kind", region.kind);
  codec("name", region.name);
  codec("begin", region.begin);
  codec("end", region.end);
  codec("storage", region.storage);
  codec("records", region.record_count);
}

void transfer(Codec codec, MappedStorage& storage) {
  codec("name", storage.name);
  codec("size", storage.byte_count);
  codec("first_byte", storage.first_byte);
  codec("in_index", storage.is_in_index);
  codec("users", storage.user_count);
  codec("wanted_bytes", storage.wanted_bytes);
  codec("contents", storage.contents);
}

void transfer(Codec codec, MappedTensor& tensor) {
  codec("path", tensor.path);
  codec("label", tensor.label);
  codec("layout", tensor.layout);
  codec("dtype", tensor.dtype);
  codec("item_size", tensor.item_size);
  codec("storage", tensor.storage);
  codec("begin", tensor.begin);
  codec("end", tensor.end);
}

void transfer(Codec codec, NotableStorage& notable) {
  codec("storage", notable.storage);
  codec("users", notable.users);
}

void transfer(Codec codec, FileMap& map) {
  codec("name", map.name);
  codec("format", map.format);
  codec("size", map.size);
  codec("keeps_views", map.keeps_views);
  codec("tensor_count", map.tensor_count);
  codec("storage_count", map.storage_count);
  codec("storages_in_index", map.storages_in_index);
  codec("most_wasteful", map.most_wasteful);
  codec("first_shared", map.first_shared);
  codec("tensors", map.tensors);
  codec("storages", map.storages);
  codec("regions", map.regions);
}

void transfer(Codec codec, FileAccess& access) {
  codec("map", access.map);
  codec("loading", access.is_loading);
  codec("value_name", access.value_name);
}

void transfer(Codec codec, StateAccess::Kind& kind) { transfer_enum(codec, kind, {"take", "load", "show"}); }

void transfer(Codec codec, StateAccess& access) { codec("kind", access.kind); }

void transfer(Codec codec, ListedTensor::Fate& fate) {
  transfer_enum(codec, fate, {"fits", "missing", "unexpected", "other_shape"});
}

void transfer(Codec codec, ListedTensor& listed) {
  codec("name", listed.name);
  codec("dtype", listed.dtype);
  codec("shape", listed.shape);
  codec("size", listed.byte_count);
  codec("storage", listed.storage);
  codec("tensor", listed.tensor);
  codec("fate", listed.fate);
  codec("wanted_shape", listed.wanted_shape);
  if (codec.is_reading()) require(listed.byte_count >= 0, "a listed tensor has a negative size");
}

void transfer(Codec codec, TensorListing& listing) {
  codec("source", listing.source);
  codec("module", listing.module);
  codec("count", listing.count);
  codec("tensors", listing.tensors);
  if (codec.is_reading()) require(listing.count >= std::ssize(listing.tensors), "a listing's tensors do not add up");
}

void transfer(Codec codec, StrideGap& gap) {
  codec("dim", gap.dim);
  codec("found", gap.found);
  codec("needed", gap.needed);
  codec("requested", gap.requested);
}

void transfer(Codec codec, CountMismatch& mismatch) {
  codec("requested", mismatch.requested);
  codec("numel", mismatch.numel);
}

void transfer(Codec codec, RefusedLengths& refused) {
  codec("lengths", refused.lengths);
  codec("batch_first", refused.batch_first);
}

void transfer(Codec codec, DeviceMismatch& mismatch) {
  codec("stray", mismatch.stray);
  codec("other", mismatch.other);
  codec("wanted", mismatch.wanted);
  codec("stray_name", mismatch.stray_name);
  codec("stray_line", mismatch.stray_line);
}

void transfer(Codec codec, ShapeMismatch::Rule& rule) { transfer_named(codec, rule, shape_rule_names); }
void transfer(Codec codec, OutOfRange::What& what) { transfer_named(codec, what, range_names); }
void transfer(Codec codec, UnmetNeed::Need& need) { transfer_named(codec, need, need_names); }

void transfer(Codec codec, ShapeMismatch& mismatch) {
  codec("rule", mismatch.rule);
  codec("found", mismatch.found);
  codec("wanted", mismatch.wanted);
  codec("item", mismatch.item);
  codec("along", mismatch.along);
  codec("name", mismatch.name);
}

void transfer(Codec codec, OutOfRange& range) {
  codec("what", range.what);
  codec("given", range.given);
  codec("least", range.least);
  codec("most", range.most);
  codec("axis", range.axis);
}

void transfer(Codec codec, UnmetNeed& unmet) { codec("need", unmet.need); }

void transfer(Codec codec, Cause& cause) {
  transfer_variant(codec, cause,
                   {"none", "stride_gap", "count_mismatch", "refused_lengths", "device_mismatch", "shape_mismatch",
                    "out_of_range", "unmet_need"});
}

void transfer(Codec codec, Failing& failure) {
  codec("type", failure.type);
  codec("message", failure.message);
  codec("cause", failure.cause);
  codec("caught", failure.caught);
  codec("nests", failure.nests);
}

void transfer(Codec codec, Action& action) { transfer_variant(codec, action, action_names); }

void transfer(Codec codec, ShapeRow& row) {
  codec("name", row.name);
  codec("shape", row.sizes);
  codec("marked", row.marked);
  codec("first_column", row.first_column);
  codec("axes", row.axes);
}

void transfer(Codec codec, ShapeTable& table) {
  codec("rows", table.rows);
  codec("headings", table.headings);
}

void transfer(Codec codec, Verdict& verdict) { transfer_enum(codec, verdict, {"neutral", "wrong", "right"}); }

void transfer(Codec codec, Exhibit::Part& part) {
  codec("hue", part.hue);
  codec("padding", part.is_padding);
  codec("at_fault", part.is_at_fault);
}

void transfer(Codec codec, Exhibit& exhibit) {
  codec("operand", exhibit.operand);
  codec("badge", exhibit.badge);
  codec("verdict", exhibit.verdict);
  codec("order", exhibit.order);
  codec("part_size", exhibit.part_size);
  codec("parts", exhibit.parts);
  codec("storage", exhibit.is_storage);
  codec("title", exhibit.title);
}

void transfer(Codec codec, Extent& extent) {
  codec("begin", extent.begin);
  codec("end", extent.end);
}

void transfer(Codec codec, BatchReading& reading) {
  codec("batch", reading.batch);
  codec("batch_first", reading.batch_first);
  codec("note", reading.note);
  codec("verdict", reading.verdict);
  codec("taken", reading.taken);
  codec("allowed", reading.allowed);
}

void transfer(Codec codec, Evidence& evidence) {
  transfer_variant(codec, evidence, {"none", "shapes", "exhibits", "readings"});
}

void transfer(Codec codec, Culprit& culprit) {
  codec("span", culprit.span);
  codec("code", culprit.code);
  codec("sentence", culprit.sentence);
}

void transfer(Codec codec, Diagnosis& diagnosis) {
  codec("label", diagnosis.label);
  codec("sentence", diagnosis.sentence);
  codec("rule", diagnosis.rule);
  codec("evidence", diagnosis.evidence);
  codec("culprits", diagnosis.culprits);
}

void transfer(Codec codec, Given::Kind& kind) {
  transfer_enum(codec, kind, {"none", "flag", "integer", "real", "text", "input", "list", "other"});
}

void transfer(Codec codec, Given& given) {
  codec("kind", given.kind);
  if (codec.is_reading() || given.number != 0) codec("number", given.number);
  if (codec.is_reading() || !given.text.empty()) codec("text", given.text);
  if (codec.is_reading() || !given.items.empty()) codec("items", given.items);
}

void transfer(Codec codec, BoundArgument& argument) {
  codec("name", argument.name);
  transfer(codec, argument.value);
}

void transfer(Codec codec, Scope::Kind& kind) { transfer_enum(codec, kind, {"module", "function", "loop"}); }

void transfer(Codec codec, Scope& scope) {
  codec("kind", scope.kind);
  codec("name", scope.name);
  codec("path", scope.path);
  codec("id", scope.id);
  codec("iteration", scope.iteration);
  codec("line", scope.line);
  if (scope.kind != Scope::Kind::Module) return;
  codec("type", scope.type);
  codec("holder", scope.holder);
  codec("parameters", scope.parameters);
  codec("library", scope.is_library);
}

void transfer(Codec codec, PassedShape& shape) {
  codec("sizes", shape.sizes);
  if (codec.is_reading() || !shape.axes.empty()) codec("axes", shape.axes);
}

void transfer(Codec codec, ScopeShapes& shapes) {
  codec("scope", shapes.scope);
  codec("given", shapes.given);
  codec("returned", shapes.returned);
}

// A step that does not have the list shares that of the step before.
template <typename Item>
void transfer_shared(Codec codec, const char* key, std::vector<Step>& steps,
                     std::shared_ptr<const std::vector<Item>> Step::*field) {
  std::shared_ptr<const std::vector<Item>> before;
  for (size_t index = 0; index < steps.size(); ++index) {
    auto list = steps[index].*field;
    if (codec.is_reading() || list != before) {
      if (!codec.is_reading() && !list) list = std::make_shared<std::vector<Item>>();
      codec.member("steps")->item(index)(key, list);
    }
    if (codec.is_reading()) steps[index].*field = list ? list : before;
    before = steps[index].*field;
  }
}

void transfer(Codec codec, Step& step) {
  codec("op", step.op);
  codec("flow", step.flow);
  codec("span", step.span);
  codec("imported", step.imported);
  codec("action", step.action);
  codec("inputs", step.inputs);
  codec("outputs", step.outputs);
  codec("arguments", step.arguments);
  codec("printed", step.printed_size);
  codec("diagnosis", step.diagnosis);
  codec("tokens", step.tokens);
  codec("listing", step.listing);
  if (codec.is_reading()) check_consistency(step);
}

void transfer(Codec codec, Fix& fix) {
  codec("label", fix.label);
  codec("source", fix.source);
}

void transfer(Codec codec, NoteLevel& level) { transfer_enum(codec, level, {"info", "warning", "error"}); }

void transfer(Codec codec, Note& note) {
  codec("level", note.level);
  codec("line", note.line);
  codec("message", note.message);
  codec("fixes", note.fixes);
}

void transfer(Codec codec, StopKind& kind) { transfer_enum(codec, kind, {"syntax", "raised", "unsupported", "limit"}); }

void transfer(Codec codec, Stop& stop) {
  codec("kind", stop.kind);
  codec("type", stop.type);
  codec("message", stop.message);
  codec("span", stop.span);
  codec("undefined_name", stop.undefined_name);
  codec("wants_value", stop.wants_value);
  codec("fixes", stop.fixes);
  codec("wording", stop.wording);
}

void transfer(Codec codec, WrittenFile& file) {
  codec("name", file.name);
  codec("bytes", file.bytes);
  if (!file.bytes) refuse("a written file has no bytes");
}

void transfer(Codec codec, Trace& trace) {
  for (const Step& step : trace.steps) {
    for (const Operand& input : step.inputs) note_work_on(codec.tables(), input.tensor.storage());
  }
  codec("steps", trace.steps);
  codec("printed", trace.printed);
  codec("notes", trace.notes);
  codec("stop", trace.stop);
  codec("files", trace.files);
  codec("unrecorded_steps", trace.unrecorded_steps);
  if (codec.is_reading() || !trace.scope_shapes.empty()) codec("scope_shapes", trace.scope_shapes);
  transfer_shared(codec, "live", trace.steps, &Step::live);
  transfer_shared(codec, "scope", trace.steps, &Step::scope);
}

}  // namespace stridescope::recording
