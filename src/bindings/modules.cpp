#include "bindings/modules.hpp"

#include "bindings/autograd.hpp"
#include "bindings/devices/autocast.hpp"
#include "bindings/devices/device_values.hpp"
#include "bindings/dispatch.hpp"
#include "bindings/files/file_modules.hpp"
#include "bindings/nest/nest_modules.hpp"
#include "bindings/nn/nn.hpp"
#include "bindings/numpy/native.hpp"
#include "bindings/ops/groups.hpp"
#include "bindings/real_names.hpp"
#include "bindings/session.hpp"
#include "bindings/storages.hpp"
#include "bindings/unknown_values.hpp"
#include "embedded/bindings_sources.hpp"

namespace stridescope::bindings {
namespace {

void build_torch(python::Module& torch) {
  torch.set("Tensor", tensor_type());
  define_value_types(torch);
  define_legacy_types(torch);
  define_storage_types(torch);
  define_session_functions(torch);
  define_device_functions(torch);
  define_step_functions(torch);
  define_unknown_functions(torch);
  borrow_names(torch);
  borrow_methods(tensor_type());
  torch.set("__replaceable__", "compile load manual_seed save");
  tensor_type().set("__replaceable__", "__repr__ __str__ __format__ cuda");
}

constexpr LibraryModule library_modules[] = {
    {"numpy", "numpy/numpy.py"},
    {"numpy._native", "", define_numpy_natives},
    {"numpy._arrays", "numpy/arrays.py"},
    {"numpy._contractions", "numpy/contractions.py"},
    {"numpy._creation", "numpy/creation.py"},
    {"numpy._dtypes", "numpy/dtypes.py"},
    {"numpy._grids", "numpy/grids.py"},
    {"numpy._indexing", "numpy/indexing.py"},
    {"numpy._iteration", "numpy/iteration.py"},
    {"numpy._joining", "numpy/joining.py"},
    {"numpy._layouts", "numpy/layouts.py"},
    {"numpy._positions", "numpy/positions.py"},
    {"numpy._printing", "numpy/printing.py"},
    {"numpy._products", "numpy/products.py"},
    {"numpy._reductions", "numpy/reductions.py"},
    {"numpy._shapes", "numpy/shapes.py"},
    {"numpy._sorting", "numpy/sorting.py"},
    {"numpy._statistics", "numpy/statistics.py"},
    {"numpy._ufuncs", "numpy/ufuncs.py"},
    {"numpy.exceptions", "numpy/exceptions.py"},
    {"numpy.lib"},
    {"numpy.lib.stride_tricks", "numpy/stride_tricks.py"},
    {"numpy.linalg", "numpy/linalg.py"},
    {"numpy.random", "numpy/random.py"},
    {"numpy.random._generator", "numpy/generator.py"},
    {"numpy.testing", "numpy/testing.py"},
    {"einops", "einops/einops.py"},
    {"einops._packing", "einops/packing.py"},
    {"einops._patterns", "einops/patterns.py"},
    {"einops.layers"},
    {"einops.layers.torch", "einops/layers.py"},
    {"torch", "torch/torch.py", build_torch},
    {"torch._complex_creation", "torch/complex_creation.py"},
    {"torch._complex_numbers", "torch/complex_numbers.py"},
    {"torch._type_info", "torch/type_info.py"},
    {"torch.accelerator", "torch/accelerator.py"},
    {"torch.amp", "torch/amp.py", define_autocast_natives},
    {"torch.autograd", "torch/autograd.py", define_variable_type},
    {"torch.autograd._native", "", define_gradient_natives},
    {"torch.autograd._tensor", "torch/autograd_tensor.py"},
    {"torch.autograd.functional", "", borrow_names},
    {"torch.autograd.grad_mode", "torch/grad_mode.py"},
    {"torch.backends"},
    {"torch.backends.cuda"},
    {"torch.backends.cuda.matmul", "torch/cuda_matmul.py"},
    {"torch.backends.cudnn", "torch/cudnn.py"},
    {"torch.backends.mps", "torch/absent_backend.py"},
    {"torch.compiler", "torch/compiler.py"},
    {"torch.distributed", "torch/distributed.py"},
    {"torch.special", "", borrow_names},
    {"torch.cuda", "torch/cuda.py", define_cuda_natives},
    {"torch.cuda.amp", "torch/cuda_amp.py"},
    {"torch.distributions", "torch/distributions.py"},
    {"torch.distributions.bernoulli", "", borrow_names},
    {"torch.distributions.multinomial", "", borrow_names},
    {"torch.distributions.uniform", "", borrow_names},
    {"torch.distributions.categorical", "", borrow_names},
    {"torch.distributions.normal", "", borrow_names},
    {"torch.functional", "torch/functional.py"},
    {"torch.jit", "torch/jit.py"},
    {"torch.linalg", "", borrow_names},
    {"torch.mps", "torch/absent_device.py"},
    {"torch.xpu", "torch/absent_device.py"},
    {"torch.optim", "torch/optim.py"},
    {"torch.optim.lr_scheduler", "torch/lr_scheduler.py"},
    {"torch.optim.optimizer", "torch/optimizer.py"},
    {"torch.random", "torch/random.py"},
    {"torch.torch_version", "torch/torch_version.py"},
    {"torch.testing", "torch/testing.py"},
    {"torch.version", "torch/version.py"},
    {"torch.nn.utils", "", borrow_names},
    {"torch.nn.utils.rnn", "torch/rnn.py", define_packed_sequence_base},
};

// A module, then the names that people take from it. `alias=` stands for the module itself.
struct Convention {
  std::string_view module;
  std::string_view names;
};

constexpr Convention conventions[] = {
    {"torch", "torch= th= Tensor LongTensor FloatTensor tensor"},
    {"torch.autograd", "Variable"},
    {"torch.nn", "nn= Parameter"},
    {"torch.nn.functional", "F="},
    {"torch.optim", "optim="},
    {"torch.nn.utils.rnn",
     "rnn= rnn_utils= PackedSequence pack_padded_sequence pad_packed_sequence pack_sequence pad_sequence "
     "unpack_sequence "
     "unpad_sequence"},
    {"torch.utils.data", "Dataset DataLoader TensorDataset"},
    {"numpy", "np= numpy="},
    {"einops", "einops= rearrange repeat"},
    {"IPython.display", "display"},
    {"math", "math="},
    {"collections", "collections= OrderedDict namedtuple defaultdict"},
    {"typing", "List Tuple Dict Optional Union"},
};

python::ModuleDefinition definition_of(const LibraryModule& library) {
  const auto build = [&library](python::Module& module) {
    module.real_names = real_names_of(library.name);
    define_functions(module);
    if (library.build) library.build(module);
  };
  if (library.source_path.empty()) return {build};
  return {build, embedded::bytes_of(embedded::bindings_sources(), library.source_path)};
}

}  // namespace

python::Host library_host() {
  python::Host host;
  for (const LibraryModule& library : library_modules) host.modules.emplace(library.name, definition_of(library));
  for (const LibraryModule& library : nn_modules()) host.modules.emplace(library.name, definition_of(library));
  for (const Convention& convention : conventions) {
    for (const std::string_view name : split_text(convention.names, " ")) {
      const bool is_alias = name.ends_with('=');
      host.conventional_imports.emplace(
          name.substr(0, name.find('=')),
          python::ConventionalImport{std::string(convention.module), is_alias ? "" : std::string(name)});
    }
  }
  add_nest_modules(host);
  add_file_modules(host);
  return host;
}

}  // namespace stridescope::bindings
