#include <doctest/doctest.h>

#include <random>
#include <set>

#include "trace/axis_relation.hpp"
#include "trace/element_finder.hpp"
#include "trace/provenance.hpp"

namespace stridescope {

TEST_CASE("an address is found exactly when some element lives there") {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): a test has to repeat.
  const auto below = [&](int limit) { return static_cast<int64_t>(random() % limit); };
  for (int round = 0; round < 300; ++round) {
    Layout layout{.offset = 60};
    for (int64_t dim = below(5); dim > 0; --dim) {
      layout.sizes.push_back(below(5));
      layout.strides.push_back(below(14) - 4);
    }
    std::set<int64_t> reached;
    for (int64_t element = 0; element < layout.numel(); ++element) reached.insert(layout.address_of_element(element));
    const ElementFinder finder(layout);
    std::set<int64_t> found;
    for (int64_t address = 0; address < 200; ++address) {
      if (const auto element = finder.at(address))
        found.insert(layout.address_of_element(*element) == address ? address : -1);
    }
    CHECK(found == reached);
  }
}

TEST_CASE("pieces say where each element of a concatenation came from") {
  // torch.cat([a, b.flip(0)], 1) with a of shape (2, 2) and b of shape (2, 1).
  const Provenance provenance{
      .pieces = {{0, Layout::contiguous({2, 2}), {{2, 2}, {3, 1}, 0}}, {1, {{2, 1}, {-1, 1}, 1}, {{2, 1}, {3, 1}, 2}}}};
  CHECK_FALSE(provenance.keeps_order());
  CHECK(provenance.origin_of(2) == Origin{1, 1});
  CHECK(provenance.origin_of(3) == Origin{0, 2});
  CHECK(provenance.origin_of(5) == Origin{1, 0});
  CHECK(Provenance::same_order(6).origin_of(4) == Origin{0, 4});
}

// The layouts are PyTorch's, for x = torch.zeros(2, 3, 4) and m = torch.zeros(4, 4).
TEST_CASE("two layouts tell what a view did to the axes") {
  const Layout x = Layout::contiguous({2, 3, 4});
  const Layout m = Layout::contiguous({4, 4});
  const auto check = [](const Layout& input, const Layout& view, ViewKind kind, const std::vector<AxisLink>& links) {
    const AxisRelation relation = relate_axes(input, view);
    CHECK(relation.kind == kind);
    CHECK(relation.links == links);
  };
  SUBCASE("x.contiguous()") { check(x, x, ViewKind::Unchanged, {{0, 0}, {1, 1}, {2, 2}}); }
  SUBCASE("x.permute(2, 0, 1)") { check(x, {{4, 2, 3}, {1, 12, 4}}, ViewKind::Reordered, {{2, 0}, {0, 1}, {1, 2}}); }
  SUBCASE("x.view(6, 2, 2)") {
    check(x, {{6, 2, 2}, {4, 2, 1}}, ViewKind::Regrouped, {{0, 0}, {1, 0}, {2, 1}, {2, 2}});
  }
  SUBCASE("m.unsqueeze(1)") { check(m, {{4, 1, 4}, {4, 4, 1}}, ViewKind::Regrouped, {{0, 0}, {1, 2}}); }
  SUBCASE("m.expand(2, 4, 4)") { check(m, {{2, 4, 4}, {0, 4, 1}}, ViewKind::Broadcast, {{0, 1}, {1, 2}}); }
  SUBCASE("x[:, 1, ::2]") { check(x, {{2, 2}, {12, 2}, 4}, ViewKind::Narrowed, {{0, 0}, {2, 1}}); }
  SUBCASE("m.diagonal()") { check(m, {{4}, {5}}, ViewKind::Restrided, {{0, 0}, {1, 0}}); }
  SUBCASE("m.unfold(1, 2, 1)") { check(m, {{4, 3, 2}, {4, 1, 1}}, ViewKind::Restrided, {{0, 0}, {1, 1}, {1, 2}}); }
}

}  // namespace stridescope
