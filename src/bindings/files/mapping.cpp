#include "bindings/files/mapping.hpp"

#include <fmt/format.h>

#include <map>

#include "archive/element_type.hpp"
#include "python/operations.hpp"

namespace stridescope::bindings {
namespace {

constexpr size_t most_mapped_tensors = 32;
constexpr int64_t most_shown_elements = 128;

std::optional<Tensor> contents_of(const archive::StoredStorage& stored, const StoredTensor& user) {
  const int64_t count = stored.bytes.size / item_size(user.dtype);
  if (!stored.bytes.read) return std::nullopt;  // A recording of real PyTorch has only its size.
  if (dtype_name(user.dtype) != user.file_dtype || count == 0 || count > most_shown_elements) return std::nullopt;
  auto storage = std::make_shared<Storage>(stored.bytes.size);
  stored.bytes.read(0, {reinterpret_cast<char*>(storage->mutable_data()), static_cast<size_t>(stored.bytes.size)});
  return Tensor(std::move(storage), Layout::contiguous({count}), user.dtype);
}

// What a storage's tensors ask of it, over the whole file.
struct Demand {
  int64_t user_count = 0, wanted_bytes = 0;
};

std::vector<Demand> demands_in(const archive::Listing& listing) {
  std::vector<Demand> demands(listing.storages.size());
  for (const Leaf& leaf : flatten(listing.root)) {
    const auto* tensor = std::get_if<StoredTensor>(&leaf);
    if (tensor == nullptr) continue;
    const int64_t byte_count = listing.storages[tensor->storage].bytes.size;
    const int64_t size = archive::element_type(tensor->file_dtype).size;
    const int64_t wanted = std::min(count_elements(tensor->layout.sizes), byte_count / size) * size;
    Demand& demand = demands[tensor->storage];
    demand = {demand.user_count + 1, std::min(byte_count, demand.wanted_bytes + wanted)};
  }
  return demands;
}

// In a pair such as ("gain", tensor), and in libtorch's alternating keys, a string names the tensor after it.
const std::string* name_before(const Nest& node, size_t at, archive::Format format) {
  const bool is_pair = node.kind == Nest::Kind::Tuple && node.children.size() == 2;
  const auto* key = node.keys.empty() ? nullptr : std::get_if<std::string>(&node.keys[at].leaf);
  const bool is_numbered = format == archive::Format::Libtorch && key && *key == std::to_string(at);
  return at % 2 == 1 && (is_pair || is_numbered) ? std::get_if<std::string>(&node.children[at - 1].leaf) : nullptr;
}

bool is_tensor_leaf(const Leaf& leaf) {
  return std::holds_alternative<StoredTensor>(leaf) || std::holds_alternative<Tensor>(leaf);
}

// Finds each tensor, with its path and its label as in a MappedTensor.
struct FiledTensors {
  archive::Format format;
  std::function<void(const Leaf&, const std::string&, const std::string&)> take;

  void visit(const Nest& node, const std::string& path = "", const std::string& label = "") const {
    if (is_tensor_leaf(node.leaf)) take(node.leaf, path, label);
    for (size_t at = 0; at < node.children.size(); ++at) {
      const Nest& child = node.children[at];
      if (child.is_leaf() && !is_tensor_leaf(child.leaf)) continue;
      const Leaf key = node.keys.empty() ? Leaf(static_cast<int64_t>(at)) : node.keys[at].leaf;
      const auto* name = std::get_if<std::string>(&key);
      const auto* number = std::get_if<int64_t>(&key);
      const std::string word = name ? name->substr(0, 200) : number ? std::to_string(*number) : "…";
      const std::string step = !name               ? "[" + word + "]"
                               : node.is_mapping() ? "[" + python::repr(word) + "]"
                                                   : "." + word;
      const std::string* given = name_before(node, at, format);
      const std::string joined = label + (name && label.empty() ? word : name ? "." + word : step);
      visit(child, path + step, given ? given->substr(0, 200) : joined);
    }
  }
};

struct FileMapper {
  const archive::Listing& listing;
  FileMap& map;
  std::vector<Demand> demands = demands_in(listing);
  int64_t most_wasteful = -1, first_shared = -1;

  void find_notable_storages() {
    int64_t most_waste = 0;
    for (int64_t storage = 0; storage < std::ssize(demands); ++storage) {
      const int64_t waste = listing.storages[storage].bytes.size - demands[storage].wanted_bytes;
      if (demands[storage].user_count > 0 && waste > most_waste) {
        most_waste = waste;
        most_wasteful = storage;
      }
      if (demands[storage].user_count > 1 && first_shared < 0) first_shared = storage;
    }
    if (most_wasteful >= 0) map.most_wasteful = {mapped_storage(most_wasteful)};
    if (first_shared >= 0) map.first_shared = {mapped_storage(first_shared)};
  }

  void add(const StoredTensor& tensor, const std::string& path, const std::string& label) {
    ++map.tensor_count;
    const int64_t size = archive::element_type(tensor.file_dtype).size;
    const archive::ByteRange bytes = archive::byte_range(listing, tensor);
    const auto add_to = [&](std::vector<MappedTensor>& tensors) {
      if (tensors.size() == most_mapped_tensors) return false;
      tensors.push_back(
          {path, label, tensor.layout, std::string(tensor.file_dtype), size, tensor.storage, bytes.begin, bytes.end});
      return true;
    };
    if (tensor.storage == most_wasteful) add_to(map.most_wasteful->users);
    if (tensor.storage == first_shared) add_to(map.first_shared->users);
    if (!add_to(map.tensors)) return;
    while (std::ssize(map.storages) <= tensor.storage) map.storages.push_back(mapped_storage(std::ssize(map.storages)));
    std::optional<Tensor>& contents = map.storages[tensor.storage].contents;
    if (!contents) contents = contents_of(listing.storages[tensor.storage], tensor);
  }

  MappedStorage mapped_storage(int64_t number) const {
    const archive::StoredStorage& stored = listing.storages[number];
    const archive::Record& record = listing.records[stored.record];
    const bool has_place = !record.deflated && record.kind == archive::Record::Kind::Storage;
    return {.name = record.name,
            .byte_count = stored.bytes.size,
            .first_byte = has_place ? std::optional(record.begin + stored.start) : std::nullopt,
            .is_in_index = record.kind == archive::Record::Kind::Pickle,
            .user_count = demands[number].user_count,
            .wanted_bytes = demands[number].wanted_bytes};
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
    if (region.kind == FileRegion::Kind::Index) continue;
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
  for (const archive::StoredStorage& storage : listing.storages)
    map.storages_in_index += listing.records[storage.record].kind == archive::Record::Kind::Pickle ? 1 : 0;
  FileMapper mapper{listing, map};
  mapper.find_notable_storages();
  const auto add = [&](const Leaf& leaf, const std::string& path, const std::string& label) {
    mapper.add(std::get<StoredTensor>(leaf), path, label);
  };
  FiledTensors{listing.format, add}.visit(listing.root);
  map.regions = merged_regions(regions_of(listing), std::ssize(map.storages));
  return map;
}

TensorListing tensors_of_file(const archive::Listing& listing, const Nest& values, std::string name) {
  // Two tensors may have one path, as under keys that are neither strings nor numbers. Neither is then shown.
  std::map<std::string, const Tensor*> by_path;
  const auto note = [&](const Leaf& leaf, const std::string& path, const std::string& /*label*/) {
    const auto [entry, is_new] = by_path.try_emplace(path, std::get_if<Tensor>(&leaf));
    if (!is_new) entry->second = nullptr;
  };
  FiledTensors{listing.format, note}.visit(values);
  TensorListing found = {.source = std::move(name)};
  const auto add = [&](const Leaf& leaf, const std::string& path, const std::string& label) {
    const auto& stored = std::get<StoredTensor>(leaf);
    const Tensor* value = by_path[path];
    const bool is_it = value != nullptr && value->sizes() == stored.layout.sizes;
    found.tensors.push_back({.name = label.substr(0, 400),
                             .dtype = std::string(stored.file_dtype),
                             .shape = stored.layout.sizes,
                             .byte_count = stored.layout.numel() * archive::element_type(stored.file_dtype).size,
                             .storage = stored.storage,
                             .tensor = is_it ? std::optional(*value) : std::nullopt});
  };
  FiledTensors{listing.format, add}.visit(listing.root);
  return found;
}

}  // namespace stridescope::bindings
