#include <algorithm>
#include <map>
#include <random>

#include "archive/archive_checks.hpp"
#include "tensor/copy.hpp"

namespace stridescope::archive {
namespace {

// Trees of random values, whose tensors are random views of a few storages.
class RandomTrees {
 public:
  explicit RandomTrees(unsigned seed) : random_(seed) {
    for (int count = 0; count < 3; ++count) {
      const auto dtype = static_cast<DType>(below(10));
      auto storage = std::make_shared<Storage>(40 * item_size(dtype));
      std::generate_n(storage->mutable_data(), storage->byte_count(),
                      [&] { return static_cast<std::byte>(below(dtype == DType::Bool ? 2 : 256)); });
      bases_.emplace_back(storage, Layout{}, dtype);
    }
  }

  Tensor tensor() {
    Layout layout{.offset = below(4)};
    for (int64_t rank = below(4); rank > 0; --rank) {
      layout.sizes.push_back(below(4));
      layout.strides.push_back(below(7));
    }
    return bases_[below(3)].with_layout(layout);
  }

  std::string name() {
    constexpr std::array names = {"",     "weight", "a.b",  "class",    "a\"b",
                                  "a\\b", "a/b",    "a\nb", "смещение", "重み🙂"};
    return names[below(names.size())];
  }

  Nest dict(const std::function<Nest()>& value) {
    Nest result = Nest::dict({});
    for (int64_t count = below(6); count > 0; --count) {
      result.keys.push_back(Nest::of(name() + std::to_string(count)));
      result.children.push_back(value());
    }
    return result;
  }

  Nest tree(int depth) {
    switch (below(depth > 0 ? 10 : 7)) {
      case 0:
        return {};
      case 1:
        return Nest::of(below(2) == 0);
      case 2:
        return Nest::of(static_cast<int64_t>(random_()) >> below(64));
      case 3:
        return Nest::of(static_cast<double>(below(1000) - 500) / 7);
      case 4:
        return Nest::of(name());
      case 7:
        return Nest::list(dict([&] { return tree(depth - 1); }).children);
      case 8:
        return Nest::tuple(dict([&] { return tree(depth - 1); }).children);
      case 9:
        return dict([&] { return tree(depth - 1); });
      default:
        return Nest::of(tensor());
    }
  }

 private:
  int64_t below(uint64_t limit) { return static_cast<int64_t>(random_() % limit); }

  std::mt19937_64 random_;
  Tensors bases_;
};

// The very bits, so that each NaN counts.
std::string element_bytes(const Tensor& tensor) {
  std::string text;
  const int64_t size = item_size(tensor.dtype());
  for (int64_t element = 0; element < tensor.numel(); ++element) {
    const std::byte* first = tensor.storage().data() + tensor.layout().address_of_element(element) * size;
    for (int64_t place = 0; place < size; ++place) text += fmt::format("{:02x}", static_cast<int>(first[place]));
  }
  return text;
}

struct Kept {
  bool layouts = true, containers = true;
};

std::string description(const Nest& root, Kept kept) {
  std::string text;
  std::map<int64_t, size_t> storages;
  walk(root, [&](const NodePath& path, const Nest& node) {
    text += fmt::format("\n{} {} ", json_string(dotted(path)), kept.containers ? static_cast<int>(node.kind) : 0);
    const auto* tensor = std::get_if<Tensor>(&node.leaf);
    if (tensor == nullptr) {
      if (node.is_leaf()) text += literal(node);
      return;
    }
    text += fmt::format("{} {} {}", dtype_name(tensor->dtype()), list_text(tensor->sizes()), element_bytes(*tensor));
    if (!kept.layouts) return;
    text +=
        fmt::format(" {} +{} in {} of {}", list_text(tensor->strides()), tensor->offset(),
                    storages.emplace(tensor->storage().id(), storages.size()).first->second, tensor->storage_numel());
  });
  return text;
}

void check_round_trip(const Nest& root, const WriteOptions& options, Kept kept) {
  CAPTURE(format_name(options.format));
  const Listing listing = list(memory_source(write_bytes(root, options).bytes));
  CHECK(listing.format == options.format);
  CHECK(description(load(listing), kept) == description(root, kept));
}

}  // namespace

TEST_CASE("any tree survives a torch archive, and all but its containers' kinds a libtorch archive") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    RandomTrees random(seed);
    check_round_trip(random.tree(3), {.format = Format::Torch}, {});
    check_round_trip(random.dict([&] { return random.tree(2); }), {.format = Format::Libtorch}, {.containers = false});
  }
}

TEST_CASE("names, order, dtypes and values survive the formats of dense arrays") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    RandomTrees random(seed);
    const auto for_numpy = [&] {
      const Tensor tensor = random.tensor();
      return Nest::of(tensor.dtype() == DType::BFloat16 ? to(tensor, DType::Float32) : tensor);
    };
    const Kept values{.layouts = false};
    check_round_trip(random.dict([&] { return Nest::of(random.tensor()); }), {.format = Format::Safetensors}, values);
    check_round_trip(random.dict(for_numpy), {.format = Format::Npz, .compress = seed % 2 == 0}, values);
    check_round_trip(for_numpy(), {.format = Format::Npy}, values);
  }
}

TEST_CASE("an npy file is written byte for byte as NumPy writes it") {
  for (const char* name : {"np_c_order.npy", "np_fortran.npy"}) {
    CHECK(write_bytes(load_bytes(fixture(name)), {.format = Format::Npy}).bytes == fixture(name));
  }
}

TEST_CASE("a safetensors file is written byte for byte as its library writes it") {
  const std::string file = fixture("st_dtypes.safetensors");
  CHECK(write_bytes(load_bytes(file), {.format = Format::Safetensors}).bytes == file);
}

TEST_CASE("a repeated name gets a number where a format needs names to differ") {
  const Written written = write_bytes(load_bytes(fixture("py_pairs.pt")), {.format = Format::Npz});
  CHECK(literal(Nest::tuple(load_bytes(written.bytes).keys)) ==
        R"(("weight", "смещение", "weight_2", "", "重み🙂"))");
  CHECK(written.changes ==
        Changes{R"(A name cannot be repeated in this format, so the later ones get a number: "weight_2".)"});
}

TEST_CASE("a reversed array is saved as its values") {
  const Nest reversed = Nest::of(numbered({3}).with_layout({{3}, {-1}, 2}));
  for (const Format format : {Format::Torch, Format::Npy}) {
    const Written written = write_bytes(reversed, {.format = format});
    CHECK(summary(std::get<Tensor>(load_bytes(written.bytes).leaf)) == "int64 [3] [1] +0: 2 1 0");
    CHECK_FALSE(written.changes.empty());
  }
}

}  // namespace stridescope::archive
