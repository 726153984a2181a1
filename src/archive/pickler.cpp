#include "archive/pickler.hpp"

#include <algorithm>
#include <bit>

namespace stridescope::archive {

void Pickler::integer(int64_t value) {
  const int width = value >= 0 && value < 256 ? 1 : value == static_cast<int32_t>(value) ? 4 : 8;
  put(width == 1 ? Opcode::BinInt1 : width == 4 ? Opcode::BinInt : Opcode::Long1);
  if (width == 8) bytes_ += '\x08';  // libtorch reads no other length.
  append_little_endian(bytes_, static_cast<uint64_t>(value), width);
}

void Pickler::text(std::string_view value) {
  put(Opcode::BinUnicode);
  append_little_endian(bytes_, value.size(), 4);
  bytes_ += value;
}

void Pickler::global(std::string_view name) {
  const size_t dot = name.rfind('.');
  put(Opcode::Global);
  bytes_ +=
      fmt::format("{}\n{}\n", dot == std::string_view::npos ? "__main__" : name.substr(0, dot), name.substr(dot + 1));
}

bool Pickler::scalar(const Leaf& leaf) {
  if (std::holds_alternative<std::monostate>(leaf)) {
    put(Opcode::None);
  } else if (const auto* flag = std::get_if<bool>(&leaf)) {
    put(*flag ? Opcode::NewTrue : Opcode::NewFalse);
  } else if (const auto* whole = std::get_if<int64_t>(&leaf)) {
    integer(*whole);
  } else if (const auto* real = std::get_if<double>(&leaf)) {
    put(Opcode::BinFloat);
    append_little_endian(bytes_, __builtin_bswap64(std::bit_cast<uint64_t>(*real)), 8);
  } else if (const auto* string = std::get_if<std::string>(&leaf)) {
    text(*string);
  } else {
    return false;
  }
  return true;
}

void Pickler::tuple(const std::function<void()>& fill) {
  put(Opcode::Mark);
  fill();
  put(Opcode::Tuple);
}

void Pickler::call(std::string_view function, const std::function<void()>& fill, Opcode kind) {
  global(function);
  tuple(fill);
  put(kind);
}

void Pickler::extend(Opcode end, const std::function<void()>& fill) {
  put(Opcode::Mark);
  fill();
  put(end);
}

void Pickler::tensor(RawTensor tensor, bool requires_grad, const NodePath& path) {
  Layout& layout = tensor.layout;
  if (std::any_of(layout.strides.begin(), layout.strides.end(), [](int64_t stride) { return stride < 0; })) {
    saving_.note("PyTorch has no negative strides, so these become contiguous", dotted(path));
    tensor = {tensor.type, Layout::contiguous(layout.sizes), dense_bytes(tensor)};
  }
  const bool is_untyped = tensor.type->storage_class.empty();
  call(is_untyped ? "torch._utils._rebuild_tensor_v3" : "torch._utils._rebuild_tensor_v2", [&] {
    storage(tensor, path);
    integer(layout.offset);
    for (const Sizes* values : {&layout.sizes, &layout.strides}) {
      tuple([&] {
        for (const int64_t value : *values) integer(value);
      });
    }
    scalar(requires_grad);
    put(Opcode::None);  // Hooks.
    if (is_untyped) global(fmt::format("torch.{}", tensor.type->name));
  });
}

// libtorch shares a storage only when the memo repeats it, so a storage's key is also its place in the memo.
void Pickler::storage(const RawTensor& tensor, const NodePath& path) {
  if (tensor.identity == nullptr) storage_keys_.erase(nullptr);  // A copy made on the way shares with nothing.
  auto& keys = storage_keys_[tensor.identity];
  const auto [entry, is_new] = keys.emplace(tensor.type, storages_.size());
  const size_t key = entry->second;
  if (is_new) {
    if (keys.size() > 1) saving_.note("A saved storage has one dtype, so these no longer share theirs", dotted(path));
    const ElementType& type = *tensor.type;
    const int64_t count = tensor.storage.size / type.size;
    storages_.push_back(slice(tensor.storage, 0, count * type.size));
    tuple([&] {
      text("storage");
      global(fmt::format("torch.{}", type.storage_class.empty() ? "storage.UntypedStorage" : type.storage_class));
      text(fmt::to_string(key));
      text("cpu");
      integer(type.storage_class.empty() ? count * type.size : count);
    });
    put(Opcode::BinPersId);
  }
  put(is_new ? Opcode::LongBinPut : Opcode::LongBinGet);
  append_little_endian(bytes_, key, 4);
}

std::string Pickler::record_name(std::string_view name) const {
  return fmt::format("{}/{}", saving_.options.folder, name);
}

void Pickler::finish(ZipWriter& zip) {
  put(Opcode::Stop);
  zip.add(record_name("data.pkl"), bytes_);
  zip.add(record_name("byteorder"), "little");
  for (size_t key = 0; key < storages_.size(); ++key) {
    zip.add(record_name(fmt::format("data/{}", key)), "", storages_[key]);
  }
  zip.add(record_name("version"), "3\n");
}

}  // namespace stridescope::archive
