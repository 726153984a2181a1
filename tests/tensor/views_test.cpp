#include "support/tensor_checks.hpp"
#include "tensor/copy.hpp"
#include "tensor/view_plan.hpp"

namespace stridescope {

TEST_CASE("a transposed matrix flattens only by copying") {
  const Tensor flipped = t(numbered({2, 3}));
  CHECK(summary(flipped) == "int64 [3, 2] [1, 3] +0: 0 3 1 4 2 5");
  CHECK(refusal([&] { view(flipped, {6}); }) ==
        "RuntimeError: view size is not compatible with input tensor's size and stride (at least one dimension spans "
        "across two contiguous subspaces). Use .reshape(...) instead.");
  CHECK(std::get<StrideGap>(error_from([&] { view(flipped, {-1}); }).cause) ==
        StrideGap{.dim = 0, .found = 1, .needed = 6, .requested = {6}});
  CHECK_FALSE(reshape(flipped, {6}).shares_storage_with(flipped));
  CHECK(summary(reshape(flipped, {6})) == "int64 [6] [1] +0: 0 3 1 4 2 5");
}

TEST_CASE("a view may split or merge axes within a block of even pace") {
  const Tensor gapped = slice(numbered({2, 3, 2}), 1, 0, 2);
  CHECK(summary(view(gapped, {2, 1, 4})) == "int64 [2, 1, 4] [6, 4, 1] +0: 0 1 2 3 6 7 8 9");
  CHECK(std::holds_alternative<StrideGap>(plan_view(gapped.layout(), {4, 2})));
  CHECK(summary(view(numbered({0, 3}), {3, 0, 2})) == "int64 [3, 0, 2] [2, 2, 1] +0:");
}

TEST_CASE("a shape that does not fit carries the counts") {
  CHECK(refusal([&] {
          view(numbered({6}), {4, -1});
        }) == "RuntimeError: shape '[4, -1]' is invalid for input of size 6");
  CHECK(std::get<CountMismatch>(error_from([] { reshape(numbered({6}), {4, -1}); }).cause).numel == 6);
  CHECK(refusal([&] {
          view(numbered({0}), {0, -1});
        }) ==
        "RuntimeError: cannot reshape tensor of 0 elements into shape [0, -1] because the unspecified dimension size "
        "-1 can be any value and is ambiguous");
  CHECK(
      refusal([&] {
        unflatten(numbered({6}), 0, {2, 2});
      }) ==
      "RuntimeError: unflatten: Provided sizes [2, 2] don't multiply up to the size of dim 0 (6) in the input tensor");
}

TEST_CASE("views are arithmetic on the layout") {
  const Tensor x = numbered({2, 3, 2});
  CHECK(summary(movedim(x, {0}, {-1})) == "int64 [3, 2, 2] [2, 1, 6] +0: 0 6 1 7 2 8 3 9 4 10 5 11");
  CHECK(summary(unsqueeze(select(x, 1, -1), 1)) == "int64 [2, 1, 2] [6, 2, 1] +4: 4 5 10 11");
  CHECK(summary(slice(x, 1, -2, 100, 2)) == "int64 [2, 1, 2] [6, 4, 1] +2: 2 3 8 9");
  CHECK(summary(diagonal(x, -1, 1, 2)) == "int64 [2, 2] [6, 3] +2: 2 5 8 11");
  CHECK(summary(unfold(numbered({7}), 0, 3, 2)) == "int64 [3, 3] [2, 1] +0: 0 1 2 2 3 4 4 5 6");
  CHECK(summary(expand(numbered({2, 1}), {1, -1, 3})) == "int64 [1, 2, 3] [2, 1, 0] +0: 0 0 0 1 1 1");
  CHECK(summary(expand(numbered({}), {1, 1})) == "int64 [1, 1] [0, 0] +0: 0");
  CHECK(summary(as_strided(x, {2, 2}, {1, 5}, 3)) == "int64 [2, 2] [1, 5] +3: 3 8 4 9");
  CHECK(summary(view_dtype(numbered({2}, DType::Int32), DType::Int16)) == "int16 [4] [1] +0: 0 0 1 0");
  CHECK(summary(chunk(x, 2, 1)[1]) == "int64 [2, 1, 2] [6, 2, 1] +4: 4 5 10 11");
  CHECK(summary(tensor_split(numbered({7}), 3)[1]) == "int64 [2] [1] +3: 3 4");
}

TEST_CASE("expand names the type of its input") {
  CHECK(refusal([] { expand(numbered({1, 1}), {1}); }).starts_with("RuntimeError: expand(torch.LongTensor{[1, 1]}"));
  CHECK(refusal([] {
          expand(zeros({1, 1}, DType::Bool), {1});
        }).starts_with("RuntimeError: expand(CPUBoolType{[1, 1]}"));
}

TEST_CASE("no view reaches outside its storage") {
  const Tensor x = numbered({2, 3});
  CHECK(refusal([&] { as_strided(x, {7}, {1}); }) ==
        "RuntimeError: setStorage: sizes [7], strides [1], storage offset 0, and itemsize 8 requiring a storage size "
        "of 56 are out of bounds for storage of size 48");
  CHECK(refusal([&] { as_strided(x, {3}, {int64_t{1} << 62}); }) ==
        "RuntimeError: Storage size calculation overflowed with sizes=[3] and strides=[4611686018427387904]");
  CHECK(refusal([&] { as_strided(x, {1}, {1}, -1); }) == "RuntimeError: Tensor: invalid storage offset -1");
  CHECK(refusal([&] { narrow(x, 1, 2, 2); }) == "RuntimeError: start (2) + length (2) exceeds dimension size (3).");
  CHECK(refusal([&] { select(x, 0, 2); }) ==
        "IndexError: select(): index 2 out of range for tensor of size [2, 3] at dimension 0");
  CHECK(refusal([&] { transpose(x, 0, 2); }) ==
        "IndexError: Dimension out of range (expected to be in range of [-2, 1], but got 2)");
}

TEST_CASE("resize_ grows the storage that its aliases share") {
  const Tensor x = numbered({2});
  const Tensor grown = resized(x, {2, 2});
  CHECK(grown.shares_storage_with(x));
  CHECK(x.storage_numel() == 4);
  CHECK(to_int64s(grown) == Sizes{0, 1, 0, 0});
}

}  // namespace stridescope
