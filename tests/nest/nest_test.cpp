#include "nest/nest.hpp"

#include <doctest/doctest.h>

#include "support/tensor_checks.hpp"

namespace stridescope {
namespace {

Nest number(int64_t value) { return Nest::of(value); }

std::vector<int64_t> numbers_in(const Nest& nest, KeyOrder order = KeyOrder::Inserted) {
  std::vector<int64_t> numbers;
  for (const Leaf& leaf : flatten(nest, order)) numbers.push_back(std::get<int64_t>(leaf));
  return numbers;
}

// {"width": {"top": 4, "base": 9}, "depth": 2}
Nest measures() {
  return Nest::dict({{"width", Nest::dict({{"top", number(4)}, {"base", number(9)}})}, {"depth", number(2)}});
}

}  // namespace

// The orders are those that tf.nest.flatten and torch.utils._pytree.tree_leaves give.
TEST_CASE("keys are visited sorted, or as they were inserted") {
  CHECK(numbers_in(measures(), KeyOrder::Sorted) == std::vector<int64_t>{2, 9, 4});
  CHECK(numbers_in(measures()) == std::vector<int64_t>{4, 9, 2});
  CHECK(leaf_paths(measures(), KeyOrder::Sorted) == std::vector<NestPath>{{1}, {0, 1}, {0, 0}});
}

TEST_CASE("numbers and tuples sort as keys, and a mix of kinds does not") {
  Nest mapping = {.kind = Nest::Kind::Dict, .children = {number(0), number(1)}, .keys = {number(10), Nest::of(9.5)}};
  CHECK(numbers_in(mapping, KeyOrder::Sorted) == std::vector<int64_t>{1, 0});
  mapping.keys = {Nest::tuple({number(1), number(2)}), Nest::tuple({number(1)})};
  CHECK(numbers_in(mapping, KeyOrder::Sorted) == std::vector<int64_t>{1, 0});
  mapping.keys = {number(1), Nest::of(std::string("b"))};
  CHECK(error_from([&] { flatten(mapping, KeyOrder::Sorted); }).kind == ErrorKind::Type);
}

TEST_CASE("None is a leaf and an empty container is not") {
  CHECK(flatten(Nest::list({Nest(), Nest::tuple({})})).size() == 1);
}

TEST_CASE("packing fills the places in visiting order and keeps the written order") {
  const std::vector<Leaf> leaves = {int64_t{1}, int64_t{2}, int64_t{3}};
  CHECK(numbers_in(pack_sequence_as(measures(), leaves, KeyOrder::Sorted)) == std::vector<int64_t>{3, 2, 1});
  CHECK(error_from([] {
          pack_sequence_as(measures(), {true, false});
        }).message == "Could not pack sequence. Structure had 3 atoms, but flat_sequence had 2 items.");
}

TEST_CASE("the first difference has a kind and a place") {
  using Kind = NestDifference::Kind;
  const auto with_width = [](Nest width) { return Nest::dict({{"depth", number(0)}, {"width", std::move(width)}}); };
  const auto against = [&](Nest width, bool check_types = true) {
    return first_difference(measures(), with_width(std::move(width)), KeyOrder::Sorted, check_types);
  };
  const auto is_at_width = [](const std::optional<NestDifference>& found, Kind kind) {
    return found && found->kind == kind && found->first == NestPath{0} && found->second == NestPath{1};
  };
  CHECK_FALSE(against(Nest::dict({{"base", Nest()}, {"top", Nest()}})));
  CHECK(is_at_width(against(number(1)), Kind::LeafAndContainer));
  CHECK(is_at_width(against(Nest::dict({{"base", Nest()}, {"side", Nest()}})), Kind::Keys));
  CHECK(is_at_width(against(Nest::list({Nest(), Nest()})), Kind::Type));
  CHECK_FALSE(against(Nest::list({Nest(), Nest()}), false));
  CHECK(is_at_width(against(Nest::list({Nest()}), false), Kind::Length));
}

}  // namespace stridescope
