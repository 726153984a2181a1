#include "engine/calls/logged_file.hpp"

#include "archive/formats.hpp"
#include "recording/consistency.hpp"

namespace stridescope::engine {
namespace {

using recording::Codec;
using recording::require;

constexpr std::string_view damaged_file = "a saved file's parts do not add up";
constexpr int64_t largest_logged_file = int64_t{1} << 48;

size_t count_under(Codec codec, const char* key) {
  const std::optional<Codec> list = codec.member(key);
  return list ? list->list(0) : 0;
}

template <typename Read>
void for_each_under(Codec codec, const char* key, const Read& read) {
  const std::optional<Codec> list = codec.member(key);
  for (size_t index = 0; list && index < list->list(0); ++index) read(list->item(index));
}

StoredTensor logged_tensor(Codec codec, const archive::Listing& listing) {
  StoredTensor tensor;
  std::string dtype;
  transfer(codec, tensor.layout);
  codec("storage", tensor.storage);
  codec("dtype", dtype);
  const archive::ElementType* type = archive::find_element_type(&archive::ElementType::storage_class, dtype);
  if (type == nullptr) type = archive::find_element_type(&archive::ElementType::name, dtype);
  if (type == nullptr) type = &archive::element_type("uint8");  // Its place is then at least within its storage.
  require(tensor.storage >= 0 && tensor.storage < std::ssize(listing.storages) &&
              tensor.layout.storage_needed() <= listing.storages[tensor.storage].bytes.size / type->size &&
              tensor.layout.numel() < largest_logged_file,
          damaged_file);
  tensor.dtype = type->dtype.value_or(DType::UInt8);
  tensor.file_dtype = type->name;
  return tensor;
}

Nest logged_nest(Codec codec, const archive::Listing& listing) {
  recording::count_memory(codec.tables(), sizeof(Nest));
  Nest node;
  if (const auto tensor = codec.member("tensor")) return Nest::of(logged_tensor(*tensor, listing));
  if (const auto text = codec.member("text")) text->text(node.leaf.emplace<std::string>());
  if (const auto number = codec.member("number")) transfer(*number, node.leaf.emplace<int64_t>());
  if (const auto kind = codec.member("kind"))
    transfer_enum(*kind, node.kind, {"leaf", "list", "tuple", "named_tuple", "dict", "ordered_dict", "object"});
  if (node.is_leaf()) return node;
  for_each_under(codec, "keys", [&](Codec key) { node.keys.push_back(logged_nest(key, listing)); });
  for_each_under(codec, "children", [&](Codec child) { node.children.push_back(logged_nest(child, listing)); });
  const bool has_keys = node.kind != Nest::Kind::List && node.kind != Nest::Kind::Tuple;
  require(node.keys.size() == (has_keys ? node.children.size() : 0), damaged_file);
  return node;
}

void read_logged_records(Codec codec, archive::Listing& listing) {
  for_each_under(codec, "records", [&](Codec item) {
    recording::count_memory(codec.tables(), sizeof(archive::Record));
    archive::Record& record = listing.records.emplace_back();
    item("name", record.name);
    item("begin", record.begin);
    item("end", record.end);
    record.kind = archive::kind_of_record(record.name);
  });
  listing.records.push_back({archive::Record::Kind::Directory, "zip directory", 0, listing.file_size});
  codec("directory", listing.records.back().begin);
  for (const archive::Record& record : listing.records)
    require(record.begin >= 0 && record.begin <= record.end && record.end <= listing.file_size, damaged_file);
}

archive::StoredStorage logged_storage(Codec codec, const archive::Listing& listing) {
  archive::StoredStorage storage;
  std::vector<uint8_t> bytes;
  codec("record", storage.record);
  codec("bytes", bytes);
  require(storage.record >= 0 && storage.record < std::ssize(listing.records), damaged_file);
  const archive::Record& record = listing.records[storage.record];
  storage.bytes.size = record.end - record.begin;
  if (std::ssize(bytes) == storage.bytes.size) storage.bytes = archive::memory_source({bytes.begin(), bytes.end()});
  return storage;
}

}  // namespace

LoggedFile read_logged_file(Codec codec) {
  LoggedFile file = {.listing = {.protocol = 2}};
  archive::Listing& listing = file.listing;
  codec("name", file.name);
  codec("value_name", file.value_name);
  codec("size", listing.file_size);
  require(listing.file_size <= largest_logged_file, damaged_file);
  read_logged_records(codec, listing);
  require(count_under(codec, "storages") <= listing.records.size(), damaged_file);
  for_each_under(codec, "storages", [&](Codec item) { listing.storages.push_back(logged_storage(item, listing)); });
  if (const std::optional<Codec> root = codec.member("root")) listing.root = logged_nest(*root, listing);
  return file;
}

}  // namespace stridescope::engine
