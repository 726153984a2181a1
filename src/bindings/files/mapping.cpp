#include "bindings/files/mapping.hpp"

#include <fmt/format.h>

#include "archive/element_type.hpp"
#include "python/operations.hpp"

namespace stridescope::bindings {
namespace {

constexpr size_t most_mapped_tensors = 32;
constexpr int64_t most_shown_elements = 128;

std::optional<Tensor> contents_of(const archive::StoredStorage& stored, const StoredTensor& user) {
  const int64_t count = stored.bytes.size / item_size(user.dtype);
  if (dtype_name(user.dtype) != user.file_dtype || count == 0 || count > most_shown_elements) return std::nullopt;
  auto storage = std::make_shared<Storage>(stored.bytes.size);
  stored.bytes.read(0, {reinterpret_cast<char*>(storage->mutable_data()), static_cast<size_t>(stored.bytes.size)});
  return Tensor(std::move(storage), Layout::contiguous({count}), user.dtype);
}

struct FileMapper {
  const archive::Listing& listing;
  FileMap& map;

  void visit(const Nest& node, const std::string& path, const std::string& label) {
    if (const auto* tensor = std::get_if<StoredTensor>(&node.leaf)) add(*tensor, path, label);
    for (size_t at = 0; at < node.children.size(); ++at) {
      if (map.tensors.size() == most_mapped_tensors) {
        visit(node.children[at], "", "");
        continue;
      }
      const Leaf key = node.keys.empty() ? Leaf(static_cast<int64_t>(at)) : node.keys[at].leaf;
      const auto* name = std::get_if<std::string>(&key);
      const auto* number = std::get_if<int64_t>(&key);
      const std::string word = name ? name->substr(0, 200) : number ? std::to_string(*number) : "…";
      const std::string step = !name               ? "[" + word + "]"
                               : node.is_mapping() ? "[" + python::repr(word) + "]"
                                                   : "." + word;
      const std::string* given = name_before(node, at);
      const std::string joined = label + (name && label.empty() ? word : name ? "." + word : step);
      visit(node.children[at], path + step, given ? given->substr(0, 200) : joined);
    }
  }

  // In a pair such as ("gain", tensor), and in libtorch's alternating keys, a string names the tensor after it.
  const std::string* name_before(const Nest& node, size_t at) const {
    const bool is_pair = node.kind == Nest::Kind::Tuple && node.children.size() == 2;
    const auto* key = node.keys.empty() ? nullptr : std::get_if<std::string>(&node.keys[at].leaf);
    const bool is_numbered = listing.format == archive::Format::Libtorch && key && *key == std::to_string(at);
    return at % 2 == 1 && (is_pair || is_numbered) ? std::get_if<std::string>(&node.children[at - 1].leaf) : nullptr;
  }

  void add(const StoredTensor& tensor, const std::string& path, const std::string& label) {
    const int64_t size = archive::element_type(tensor.file_dtype).size;
    ++map.tensor_count;
    if (map.tensors.size() < most_mapped_tensors) {
      const auto [begin, end] = archive::byte_range(listing, tensor);
      map.tensors.push_back(
          {path, label, tensor.layout, std::string(tensor.file_dtype), size, tensor.storage, begin, end});
      while (std::ssize(map.storages) <= tensor.storage) add_storage();
    }
    if (tensor.storage >= std::ssize(map.storages)) return;
    MappedStorage& storage = map.storages[tensor.storage];
    if (storage.user_count++ == 0) storage.contents = contents_of(listing.storages[tensor.storage], tensor);
    const int64_t wanted = std::min(count_elements(tensor.layout.sizes), storage.byte_count) * size;
    storage.wanted_bytes = std::min(storage.byte_count, storage.wanted_bytes + wanted);
  }

  void add_storage() {
    const archive::StoredStorage& stored = listing.storages[map.storages.size()];
    const archive::Record& record = listing.records[stored.record];
    map.storages.push_back({.name = record.name, .byte_count = stored.bytes.size});
    if (!record.deflated) map.storages.back().first_byte = record.begin + stored.start;
  }
};

std::vector<FileRegion> regions_of(const archive::Listing& listing) {
  std::vector<FileRegion> regions;
  for (const archive::Record& record : listing.records) {
    const bool is_index =
        record.kind == (listing.protocol > 0 ? archive::Record::Kind::Pickle : archive::Record::Kind::Header);
    regions.push_back(
        {is_index ? FileRegion::Kind::Index : FileRegion::Kind::Other, record.name, record.begin, record.end});
  }
  for (int64_t storage = 0; storage < std::ssize(listing.storages); ++storage) {
    FileRegion& region = regions[listing.storages[storage].record];
    region.kind = FileRegion::Kind::Storage;
    region.storage = storage;
  }
  return regions;
}

}  // namespace

FileMap map_of(const archive::Listing& listing, std::string name) {
  FileMap map = {.name = std::move(name),
                 .format = std::string(archive::format_name(listing.format)),
                 .size = listing.file_size,
                 .keeps_views = listing.protocol > 0,
                 .storage_count = std::ssize(listing.storages)};
  FileMapper{listing, map}.visit(listing.root, "", "");
  map.regions = merged_regions(regions_of(listing), std::ssize(map.storages));
  return map;
}

}  // namespace stridescope::bindings
