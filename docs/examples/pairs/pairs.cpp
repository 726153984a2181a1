// Saves three pairs of name and tensor to pairs.pt, loads them again and prints them.

#include <archive/archive.hpp>
#include <tensor/creation.hpp>
#include <tensor/print.hpp>
#include <tensor/views.hpp>

#include <cstdio>

int main() {
  using namespace stridescope;
  try {
    const Tensor grid = view(arange(6), {2, 3});
    const std::vector<std::tuple<std::string, Tensor>> pairs = {
        {"weight", grid}, {"weight", transpose(grid, 0, 1)}, {"смещение", ones({2})}};
    archive::save_pairs(pairs, "pairs.pt");

    for (const auto& [name, tensor] : archive::load_pairs("pairs.pt")) {
      std::printf("%s\n%s\n", name.c_str(), repr(tensor).c_str());
    }
  } catch (const Error& error) {
    std::fprintf(stderr, "pairs.pt: %s\n", error.message.c_str());
    return 1;
  }
}
