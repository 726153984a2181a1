// Packs three sequences, saves the packed batch as named tensors in batch.pt, loads them again and prints them.

#include <archive/archive.hpp>
#include <sequence/packing.hpp>
#include <tensor/creation.hpp>
#include <tensor/print.hpp>
#include <tensor/views.hpp>

#include <cstdio>

int main() {
  using namespace stridescope;
  try {
    const Tensor padded = view(arange(12), {3, 4});
    const Tensor lengths = from_int64s({2, 4, 1});
    const PackedSequence packed =
        pack_padded_sequence(padded, lengths, /*batch_first=*/true, /*enforce_sorted=*/false).packed;
    archive::save_pairs(
        {{"data", packed.data}, {"batch_sizes", packed.batch_sizes}, {"sorted_indices", *packed.sorted_indices}},
        "batch.pt");

    for (const auto& [name, tensor] : archive::load_pairs("batch.pt")) {
      std::printf("%s %s\n", name.c_str(), repr(tensor).c_str());
    }
  } catch (const Error& error) {
    std::fprintf(stderr, "batch: %s\n", error.message.c_str());
    return 1;
  }
}
