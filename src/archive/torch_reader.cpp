#include <algorithm>
#include <map>

#include "archive/formats.hpp"
#include "archive/torch_tree.hpp"

namespace stridescope::archive {
namespace {

// Read whole, so that its checksum is checked before anything is made of it.
Pickle pickle_in(const Source& record) {
  if (record.size > largest_pickle) fail(ErrorKind::Limit, "the pickle is over {} MiB", largest_pickle >> 20);
  return read_pickle(memory_source(read_bytes(record, 0, record.size)));
}

}  // namespace

Record::Kind kind_of_record(std::string_view name) {
  if (name.starts_with("data/")) return Record::Kind::Storage;
  if (name.starts_with("code/")) return Record::Kind::Code;
  return name.ends_with(".pkl") ? Record::Kind::Pickle : Record::Kind::Other;
}

std::optional<Listing> list_torch(const Zip& zip) {
  const auto pickle = std::find_if(zip.members.begin(), zip.members.end(), [](const ZipMember& member) {
    return std::string_view(member.record.name).substr(member.record.name.find('/') + 1) == "data.pkl";
  });
  if (pickle == zip.members.end()) return {};
  const std::string folder = pickle->record.name.substr(0, pickle->record.name.find('/') + 1);

  Listing listing;
  std::map<std::string, size_t> positions;
  for (const ZipMember& member : zip.members) {
    Record& record = listing.records.emplace_back(member.record);
    if (!record.name.starts_with(folder)) continue;
    record.name.erase(0, folder.size());
    record.kind = kind_of_record(record.name);
    positions.emplace(record.name, listing.records.size() - 1);
  }
  listing.format = positions.contains("constants.pkl") ? Format::Libtorch : Format::Torch;
  const Source* order = positions.contains("byteorder") ? &zip.members[positions["byteorder"]].contents : nullptr;
  const bool is_big_endian = order != nullptr && read_bytes(*order, 0, std::min<int64_t>(order->size, 6)) == "big";

  for (const auto& [key, declared] : build_tree(pickle_in(pickle->contents), pickle - zip.members.begin(), listing)) {
    const std::string name = "data/" + key;
    const auto found = positions.find(name);
    if (found == positions.end()) fail_corrupt(fmt::format("the storage record {} is missing", in_quotes(name)));
    const Source& contents = zip.members[found->second].contents;
    if (contents.size < declared.byte_count()) {
      fail_truncated("the storage " + in_quotes(name), declared.byte_count(), contents.size);
    }
    StoredStorage& storage = listing.storages[declared.index];
    storage.record = static_cast<int64_t>(found->second);
    storage.bytes = slice(contents, 0, declared.byte_count());
    if (is_big_endian) storage.bytes = byte_swapped(storage.bytes, declared.word_size);
  }
  return listing;
}

Listing list_pickle(const Source& file) {
  const Pickle pickle = read_pickle(file);
  Listing listing{
      .format = Format::Pickle, .file_size = file.size, .records = {{Record::Kind::Pickle, "pickle", 0, pickle.end}}};
  if (!build_tree(pickle, 0, listing).empty()) fail("this pickle refers to storages outside it, as torch.save's does");
  return listing;
}

// Five pickles: a magic number, a version, facts about the system, the value, and the order of the storages.
// Each storage then follows its count of elements, and is little-endian whatever the system was.
Listing list_legacy(const Source& file) {
  int64_t position = 0;
  for (int skipped = 0; skipped < 3; ++skipped) position = read_pickle(file, position).end;
  const Pickle value = read_pickle(file, position);
  const Pickle keys = read_pickle(file, value.end);
  Listing listing{.format = Format::TorchLegacy,
                  .records = {{Record::Kind::Header, "header", 0, value.begin},
                              {Record::Kind::Pickle, "pickle", value.begin, value.end},
                              {Record::Kind::Directory, "storage keys", keys.begin, keys.end}}};

  std::map<std::string, DeclaredStorage> awaited = build_tree(value, 1, listing);
  position = keys.end;
  for (const Pickled* key : keys.root->items) {
    const std::string what = "the storage " + in_quotes(key->text);
    const auto entry = awaited.extract(key->text);
    if (!entry) fail_corrupt(what + " is listed twice, or belongs to no tensor");
    const DeclaredStorage& declared = entry.mapped();
    const int64_t begin = position + 8;
    position = begin + declared.byte_count();
    if (position > file.size) fail_truncated(what, position, file.size);
    if (little_endian(read_bytes(file, begin - 8, 8)) != static_cast<uint64_t>(declared.count)) {
      fail_corrupt(what + " is not of the size that the pickle states");
    }
    listing.storages[declared.index].record = std::ssize(listing.records);
    listing.storages[declared.index].bytes = slice(file, begin, declared.byte_count());
    listing.records.push_back({Record::Kind::Storage, key->text, begin, position});
  }
  if (!awaited.empty()) fail_corrupt(fmt::format("the storage {} is missing", in_quotes(awaited.begin()->first)));
  return listing;
}

}  // namespace stridescope::archive
