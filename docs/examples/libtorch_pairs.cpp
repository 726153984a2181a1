// Saves and loads pairs of name and tensor with libtorch alone: `libtorch_pairs IN OUT` copies one archive to another.

#include <torch/serialize.h>

#include <string>
#include <tuple>
#include <vector>

using Pairs = std::vector<std::tuple<std::string, torch::Tensor>>;

void save(const Pairs& pairs, const std::string& path) {
  torch::serialize::OutputArchive archive;
  for (size_t p = 0; p < pairs.size(); ++p) {
    archive.write(std::to_string(2 * p), c10::IValue(std::get<0>(pairs[p])));
    archive.write(std::to_string(2 * p + 1), std::get<1>(pairs[p]));
  }
  archive.save_to(path);
}

Pairs load(const std::string& path) {
  torch::serialize::InputArchive archive;
  archive.load_from(path);
  Pairs pairs;
  c10::IValue name;
  while (archive.try_read(std::to_string(2 * pairs.size()), name)) {
    torch::Tensor tensor;
    archive.read(std::to_string(2 * pairs.size() + 1), tensor);
    pairs.emplace_back(name.toStringRef(), tensor);
  }
  return pairs;
}

int main(int count, char** arguments) {
  if (count != 3) return 2;
  save(load(arguments[1]), arguments[2]);
}
