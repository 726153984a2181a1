#include "bindings/nn/module_steps.hpp"

#include <set>

#include "bindings/recorder.hpp"
#include "bindings/step_scope.hpp"
#include "tensor/support/integers.hpp"

namespace stridescope::bindings {
namespace {

class RunningModule {
 public:
  explicit RunningModule(const Value& module) : recorder_(Recorder::current()) {
    if (recorder_ != nullptr) recorder_->enter_module(module);
  }
  RunningModule(const RunningModule&) = delete;
  RunningModule& operator=(const RunningModule&) = delete;
  ~RunningModule() {
    if (recorder_ != nullptr) recorder_->leave_module();
  }

 private:
  Recorder* recorder_;
};

Value run_in_module(const Args& args) {
  const RunningModule running(args[0]);
  const Args given = args.without_first().without_first();
  Value result = python::call(args[1], given);
  if (Recorder* recorder = Recorder::current()) recorder->on_return(given, result);
  return result;
}

ListedTensor state_entry(const std::string& key, const Tensor& tensor, ListedTensor::Fate fate) {
  return {.name = key.substr(0, 400),
          .dtype = std::string(dtype_name(tensor.dtype())),
          .shape = tensor.sizes(),
          .byte_count = saturating_multiply(tensor.numel(), item_size(tensor.dtype())),
          .storage = tensor.storage().id(),
          .tensor = tensor,
          .fate = fate};
}

// All that `state` has under string keys. What is no tensor has no dtype.
TensorListing state_listing(const Value& module, const Value& state) {
  TensorListing listing = {.module = Recorder::current()->variable_holding(module)};
  if (listing.module.empty() || listing.module == "self") listing.module = python::type_of(module).name;
  const auto* entries = state.as<python::Dict>();
  if (entries == nullptr) return listing;
  for (const python::Dict::Entry& entry : entries->entries_with_gaps()) {
    const auto* key = entry.key.as<python::Str>();
    if (key == nullptr) continue;
    const TensorObject* held = as_tensor(entry.value);
    listing.tensors.push_back(held != nullptr ? state_entry(key->text(), held->tensor, ListedTensor::Fate::Fits)
                                              : ListedTensor{.name = key->text().substr(0, 400), .storage = -1});
  }
  return listing;
}

Value record_taken_state(const Args& args) {
  const Args no_tensors;
  StepScope step("state_dict", no_tensors, StepScope::Origin::Library);
  step.list([&] {
    TensorListing listing = state_listing(args[0], args[1]);
    std::erase_if(listing.tensors, [](const ListedTensor& listed) { return !listed.tensor; });
    const size_t prefix = python::to_text(args[2]).size();
    for (ListedTensor& listed : listing.tensors) {
      const TensorObject* own = tensor_under(args[0], listed.name.substr(std::min(prefix, listed.name.size())));
      if (own == nullptr || !own->tensor.shares_storage_with(*listed.tensor))
        listed.fate = ListedTensor::Fate::Unexpected;
    }
    return listing;
  });
  step.finish_as([] { return StateAccess{StateAccess::Kind::Taking}; }, args[1]);
  return {};
}

// The rest of each string that has this start, up to `ending`.
std::set<std::string> keys_named_in(const Value& strings, std::string_view start = "", std::string_view ending = "") {
  std::set<std::string> keys;
  for (const Value& item : python::collect(strings)) {
    const auto* words = item.as<python::Str>();
    if (words == nullptr || !words->text().starts_with(start)) continue;
    const std::string rest = words->text().substr(start.size());
    keys.insert(ending.empty() ? rest : rest.substr(0, rest.find(ending)));
  }
  return keys;
}

TensorListing loading_listing(const Args& args) {
  using Fate = ListedTensor::Fate;
  TensorListing listing = state_listing(args[0], args[1]);
  listing.source = Recorder::current()->argument_text("load_state_dict", 0);
  const std::set<std::string> unexpected = keys_named_in(args[3]);
  const std::set<std::string> misfits = keys_named_in(args[4], "size mismatch for ", ": copying");
  for (ListedTensor& listed : listing.tensors) {
    const TensorObject* own = tensor_under(args[0], listed.name);
    if (unexpected.contains(listed.name)) listed.fate = Fate::Unexpected;
    if (own == nullptr || !misfits.contains(listed.name)) continue;
    listed.fate = Fate::OtherShape;
    listed.wanted_shape = own->tensor.sizes();
  }
  std::erase_if(listing.tensors,
                [](const ListedTensor& listed) { return !listed.tensor && listed.fate == Fate::Fits; });
  for (const Value& item : python::collect(args[2])) {
    const auto* key = item.as<python::Str>();
    if (key == nullptr) continue;
    const TensorObject* own = tensor_under(args[0], key->text());
    listing.tensors.push_back(own != nullptr ? state_entry(key->text(), own->tensor, Fate::Missing)
                                             : ListedTensor{.name = key->text(), .storage = -1, .fate = Fate::Missing});
  }
  return listing;
}

Value record_loaded_state(const Args& args) {
  const Args no_tensors;
  StepScope step("load_state_dict", no_tensors, StepScope::Origin::Library);
  step.list([&] { return loading_listing(args); });
  if (args[5].is_none()) {
    step.finish_as([] { return StateAccess{StateAccess::Kind::Loading}; }, {});
  } else {
    step.fail({"RuntimeError", python::to_text(args[5])});
  }
  return {};
}

}  // namespace

void define_module_steps(python::Module& support) {
  support.def("run_module", run_in_module);
  support.def("record_state", record_taken_state, {3});
  support.def("record_loading", record_loaded_state, {6});
}

}  // namespace stridescope::bindings
