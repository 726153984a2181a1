#include "bindings/files/file_modules.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "archive/raw_tensor.hpp"
#include "bindings/call.hpp"
#include "bindings/devices/device_values.hpp"
#include "bindings/dispatch.hpp"
#include "bindings/files/folder.hpp"
#include "bindings/files/mapping.hpp"
#include "bindings/files/stored_values.hpp"
#include "bindings/files/trust.hpp"
#include "bindings/numpy/loans.hpp"
#include "bindings/recorder.hpp"
#include "bindings/step_scope.hpp"
#include "embedded/bindings_sources.hpp"
#include "python/unknown_number.hpp"
#include "tensor/copy.hpp"

namespace stridescope::bindings {
namespace {

// In the order of archive::Format.
constexpr std::array<std::string_view, 7> format_words = {"torch", "libtorch", "legacy", "safetensors",
                                                          "npy",   "npz",      "pickle"};

constexpr int64_t file_bytes_per_fuel = 16;
constexpr int64_t parsed_bytes_per_fuel = 4;

// A file that has been listed, and whose elements have not yet been read.
class ListedFile final : public python::Object {
 public:
  ListedFile(archive::Listing found, std::string file_name)
      : Object(python::builtin_type(python::Builtin::Object)), listing(std::move(found)), name(std::move(file_name)) {}

  archive::Listing listing;
  std::string name;
};

struct RunInProgress {
  std::shared_ptr<bool> mark = std::make_shared<bool>();
};

archive::Source file_at(const Value& path) {
  std::optional<archive::Source> file = Folder::current().find(python::to_text(path));
  if (!file) raise(Exc::OSError, "there is no such file");
  return std::move(*file);
}

// (name, bytes or None for the file of that name, whether it is a plain pickle) gives (file, format, untrusted globals,
// protocol, devices, where its contents end).
Value list_file(const Args& args) {
  const std::string& name = python::to_text(args[0]);
  const auto* bytes = args[1].as<python::Bytes>();
  // A storage may be read only when it is drawn, after the run.
  const auto warn = [name, run = std::weak_ptr(python::run_state<RunInProgress>().mark)](const std::string& warning) {
    if (!run.expired()) python::note(name + ": " + warning);
  };
  archive::Listing listing;
  try {
    const archive::Source file = bytes ? archive::memory_source(bytes->data) : file_at(args[0]);
    listing = python::truth(args[2]) ? archive::list_pickle(file) : archive::list(file, warn);
  } catch (Error& error) {
    error.message = name + ": " + error.message;
    throw;
  }
  for (const archive::Record& record : listing.records) {
    const bool is_parsed = record.kind != archive::Record::Kind::Storage;
    python::charge(100 + (is_parsed ? (record.end - record.begin) / parsed_bytes_per_fuel : 0));
  }
  Values untrusted, devices;
  for (const std::string& global : listing.globals) {
    if (!is_trusted_global(global)) untrusted.emplace_back(global);
  }
  for (const archive::StoredStorage& storage : listing.storages) devices.emplace_back(storage.device);
  const std::string_view format = format_words.at(static_cast<size_t>(listing.format));
  const int protocol = listing.protocol;
  const int64_t end = listing.records.back().end;
  return python::make_tuple({python::make<ListedFile>(std::move(listing), name), format, python::make_list(untrusted),
                             protocol, python::make_list(devices), end});
}

void record_load(const std::string& op, const ListedFile& file, const Nest& loaded, const Value& result) {
  if (file.listing.format == archive::Format::Pickle) return;  // It has no records to draw.
  const Args no_tensors;
  StepScope step(op, no_tensors, StepScope::Origin::Library);
  const auto describe = [&file]() -> Action {
    return FileAccess{.map = std::make_shared<FileMap>(map_of(file.listing, file.name)), .is_loading = true};
  };
  step.list([&] { return tensors_of_file(file.listing, loaded, file.name); });
  step.finish_as(describe, result, tensors_in(result));
}

// A program holds a complex tensor as `view_as_real` shows it. NumPy's arrays have no such form.
void list_complex_as_pairs(Nest& node) {
  for (Nest& child : node.children) list_complex_as_pairs(child);
  auto* stored = std::get_if<StoredTensor>(&node.leaf);
  if (stored == nullptr || !node.type_name.empty() || node.requires_grad) return;
  if (stored->file_dtype != "complex64" && stored->file_dtype != "complex128") return;
  const DType part = stored->file_dtype == "complex64" ? DType::Float32 : DType::Float64;
  node.type_name = "complex";
  *stored = {archive::split_into_parts(stored->layout, 2), part, stored->storage, dtype_name(part)};
}

// A large file's elements stay in it until they are needed. Deflated ones cannot, and if those are too many the file is
// still drawn, from its listing.
Nest load_or_only_draw(const std::string& op, const ListedFile& file) {
  constexpr int64_t most_read_at_once = 24'000'000;
  constexpr int64_t most_ever = 768'000'000;
  int64_t bytes = 0, deflated = 0;
  for (const archive::StoredStorage& storage : file.listing.storages) {
    const int64_t size = std::min(storage.bytes.size, int64_t{1} << 40U);
    bytes += size;
    deflated += file.listing.records[storage.record].deflated ? size : 0;
  }
  archive::Listing listing = file.listing;
  if (listing.protocol > 0) list_complex_as_pairs(listing.root);
  try {
    if (deflated <= most_ever)
      return archive::load(listing, bytes > most_read_at_once ? archive::Reading::OnDemand : archive::Reading::AtOnce);
  } catch (const Error&) {
    record_load(op, file, {}, {});
    throw;
  }
  record_load(op, file, {}, {});
  throw python::LimitExceeded(
      "{} holds {} MB of compressed tensors, so only its names and layouts were read. At most {} MB can be loaded",
      file.name, deflated / 1'000'000, most_ever / 1'000'000);
}

void place_on_devices(const Nest& listed, const Nest& loaded, const std::vector<Device>& devices) {
  for (size_t at = 0; at < listed.children.size(); ++at)
    place_on_devices(listed.children[at], loaded.children[at], devices);
  const auto* tensor = std::get_if<Tensor>(&loaded.leaf);
  if (tensor == nullptr || listed.type_name == "numpy.ndarray") return;
  tensor->storage().set_device(devices.at(static_cast<size_t>(std::get<StoredTensor>(listed.leaf).storage)));
}

std::vector<Device> devices_from(const Value& iterable) {
  std::vector<Device> devices;
  for (const Value& device : python::collect(iterable)) devices.push_back(device_from(device));
  return devices;
}

// (file, op, function that turns the stored form into the result, a device for each storage)
Value load_file(const Args& args) {
  const ListedFile& file = args.self<ListedFile>();
  const std::string& op = python::to_text(args[1]);
  const Nest loaded = load_or_only_draw(op, file);
  place_on_devices(file.listing.root, loaded, devices_from(args[3]));
  Value result = python::call(args[2], {stored_value(loaded, file.listing)});
  record_load(op, file, loaded, result);
  return result;
}

// (op, stored form, format, file name, place of the saved value in the call, root folder, compress) gives the bytes.
Value encode_file(const Args& args) {
  const std::string& op = python::to_text(args[0]);
  const auto format = std::find(format_words.begin(), format_words.end(), python::to_text(args[2]));
  const Nest saved = nest_from(args[1]);
  archive::Written written =
      archive::write_bytes(saved, {.format = static_cast<archive::Format>(format - format_words.begin()),
                                   .folder = python::to_text(args[5]),
                                   .compress = python::truth(args[6]),
                                   .keep_classes = true});
  // The other formats lose strides and sharing in the real libraries too.
  if ((*format == "torch" || *format == "pickle") && !written.changes.empty()) {
    throw python::Unsupported("saving this value is not supported. {}", written.changes.front());
  }
  python::reserve_memory(std::ssize(written.bytes) / file_bytes_per_fuel, file_bytes_per_fuel);
  if (*format == "pickle") return python::make_bytes(std::move(written.bytes));

  const Args no_tensors;
  StepScope step(op, no_tensors, StepScope::Origin::Library);
  const archive::Listing listing =
      step.is_step() ? archive::list(archive::memory_source(written.bytes)) : archive::Listing();
  step.list([&] { return tensors_of_file(listing, saved, python::to_text(args[3])); });
  const auto describe = [&]() -> Action {
    return FileAccess{.map = std::make_shared<FileMap>(map_of(listing, python::to_text(args[3]))),
                      .value_name = args[4].is_none() ? "" : Recorder::current()->argument_text(op, args[4].as_int())};
  };
  step.finish_as(describe, {});
  return python::make_bytes(std::move(written.bytes));
}

std::string whole_file(const archive::Source& file) {
  python::reserve_memory(file.size / file_bytes_per_fuel, file_bytes_per_fuel);
  std::string bytes(static_cast<size_t>(file.size), '\0');
  file.read(0, bytes);
  return bytes;
}

std::optional<std::string> read_beside_program(const std::string& path) {
  const std::string& program = Folder::current().options().path;
  try {
    const std::optional<archive::Source> file =
        Folder::current().find(program.substr(0, program.rfind('/') + 1) + path);
    return file ? std::optional(whole_file(*file)) : std::nullopt;
  } catch (const Error& error) {
    raise_error(error);
  }
}

// Whether a file in the private folder could hold these tensors.
Value can_be_written(const Args& args) {
  std::set<int64_t> counted;
  int64_t bytes = 0;
  for (const Tensor& tensor : tensors_from(args[0])) {
    if (tensor.storage().unknown() != nullptr) return false;
    if (counted.insert(tensor.storage().id()).second)
      bytes += std::min(tensor.storage().byte_count(), most_folder_bytes);
  }
  return bytes < most_folder_bytes;
}

// (tensors, a device for each) gives them on copies of their whole storages, which they share as before.
Value copy_with_storages(const Args& args) {
  const std::vector<Device> devices = devices_from(args[1]);
  std::map<int64_t, std::shared_ptr<Storage>> copies;
  Tensors made;
  Tensors originals = tensors_from(args[0]);
  for (Tensor& tensor : originals) tensor = apart_from_array(tensor);
  for (const Tensor& tensor : originals) {
    std::shared_ptr<Storage>& copy = copies[tensor.storage().id()];
    if (!copy) {
      copy = clone(tensor.with_layout(Layout::contiguous({tensor.storage_numel()}))).shared_storage();
      copy->set_device(devices.at(made.size()));
    }
    made.emplace_back(copy, tensor.layout(), tensor.dtype());
  }
  return wrap_list(made);
}

void build_files(python::Module& module) {
  module.def("_list", translating_errors(list_file));
  module.def("_load", translating_errors(load_file));
  module.def("_encode", translating_errors(encode_file));
  module.def("_read",
             translating_errors([](const Args& args) { return python::make_bytes(whole_file(file_at(args[0]))); }));
  module.def("can_be_written", can_be_written);
  module.def("copy_with_storages", translating_errors(copy_with_storages));
  module.def("_size", translating_errors([](const Args& args) -> Value {
               const std::optional<archive::Source> file = Folder::current().find(python::to_text(args[0]));
               return file ? Value(file->size) : Value();
             }));
  module.def("_write", translating_errors([](const Args& args) {
               Folder::current().write(python::to_text(args[0]), args.without_first().self<python::Bytes>().data);
               return Value();
             }));
  module.def("_remove", [](const Args& args) {
    Folder::current().remove(python::to_text(args[0]));
    return Value();
  });
  module.def("written_names", [](const Args&) {
    Values names;
    for (const WrittenFile& file : Folder::current().written()) names.emplace_back(file.name);
    return python::make_list(std::move(names));
  });
  module.def("normal_path", [](const Args& args) -> Value { return normal_path(python::to_text(args[0])); });
  module.def("is_users_class", [](const Args& args) -> Value {
    const std::string& name = args.self<python::Type>().module;
    return name == "__main__" || python::import_module(name).file != nullptr;
  });
  module.def("is_known", [](const Args& args) -> Value { return !args[0].as<python::UnknownNumber>(); });
  module.def("is_native_class", [](const Args& args) -> Value { return args.self<python::Type>().is_native; });
}

// The functions stay unparsed until one is called.
void define_forwarding(python::Module& module, std::string_view source_module, std::string_view names) {
  for (const std::string_view name : split_text(names, " ")) {
    module.def(name, [source_module, name](const Args& args) {
      return python::call(python::import_module(source_module).find(name), args);
    });
  }
}

void extend_module(python::ModuleDefinition& definition, std::string_view source_module, std::string_view names) {
  definition.build = [build = std::move(definition.build), source_module, names](python::Module& module) {
    if (build) build(module);
    define_forwarding(module, source_module, names);
  };
}

}  // namespace

void add_file_modules(python::Host& host) {
  const auto add = [&host](const char* name, std::string_view path, void (*build)(python::Module&) = nullptr) {
    const auto build_all = [build](python::Module& module) {
      module.real_names = [](std::string_view attribute) { return !attribute.starts_with("__"); };
      if (build) build(module);
    };
    host.modules[name] = {build_all, embedded::bytes_of(embedded::bindings_sources(), path)};
  };
  host.modules["builtins"].build = [](python::Module& builtins) {
    define_forwarding(builtins, "_files", "open");
    builtins.supply = [](std::string_view name) {
      return name == "complex" ? python::import_module("torch._complex_tensors").find("Number") : Value::absent();
    };
    builtins.set("__file__", Folder::current().options().path);
  };
  host.read_beside = read_beside_program;
  add("_files", "files/files.py", build_files);
  add("_pickled", "files/pickled.py");
  add("_unwritten", "files/unwritten.py");
  add("_opaque", "files/opaque.py");
  add("os", "files/os.py");
  add("os.path", "files/os_path.py");
  add("pathlib", "files/pathlib.py");
  add("tempfile", "files/tempfile.py");
  add("pickle", "files/pickle.py");
  add("torch.serialization", "files/serialization.py");
  add("safetensors", "files/safetensors.py");
  add("safetensors.torch", "files/safetensors_torch.py");
  add("safetensors.numpy", "files/safetensors_numpy.py");
  add("numpy.lib.npyio", "files/npyio.py");
  extend_module(host.modules["torch"], "torch.serialization", "save load");
  extend_module(host.modules["numpy"], "numpy.lib.npyio", "save savez savez_compressed load");
}

}  // namespace stridescope::bindings
