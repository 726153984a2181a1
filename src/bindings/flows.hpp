#pragma once

#include "bindings/plans.hpp"

// The flows that rows of the op table declare. Each names a rule of flow/rules.hpp, with the plan that it needs.
namespace stridescope::bindings {

namespace flows {
inline constexpr OpFlow opaque = {"opaque"};
inline constexpr OpFlow create = {"create", creates};
inline constexpr OpFlow overwrite = {"overwrite"};
inline constexpr OpFlow same = {"same", keeps_order};
inline constexpr OpFlow address = {"address"};
inline constexpr OpFlow transpose = {"transpose"};
inline constexpr OpFlow permute = {"permute"};
inline constexpr OpFlow movedim = {"movedim"};
inline constexpr OpFlow regroup = {"regroup", keeps_order};
inline constexpr OpFlow flatten = {"flatten", keeps_order};
inline constexpr OpFlow unflatten = {"unflatten"};
inline constexpr OpFlow squeeze = {"squeeze"};
inline constexpr OpFlow unsqueeze = {"unsqueeze"};
inline constexpr OpFlow expand = {"expand"};
inline constexpr OpFlow select = {"select"};
inline constexpr OpFlow narrow = {"narrow"};
inline constexpr OpFlow moved = {"moved", by_numbering};
inline constexpr OpFlow join = {"join", cat_pieces};
inline constexpr OpFlow stack = {"stack", stack_pieces};
inline constexpr OpFlow flip = {"shift", flip_pieces};
inline constexpr OpFlow roll = {"shift", roll_pieces};
inline constexpr OpFlow repeat = {"repeat", repeat_pieces};
inline constexpr OpFlow interleave = {"interleave", by_numbering};
inline constexpr OpFlow pad = {"pad", pad_pieces};
inline constexpr OpFlow triangle = {"triangle", by_numbering};
inline constexpr OpFlow choose = {"choose", by_numbering};
inline constexpr OpFlow gather = {"gather", by_numbering};
inline constexpr OpFlow index_select = {"index_select", by_numbering};
inline constexpr OpFlow embedding = {"embedding", by_numbering};
inline constexpr OpFlow one_hot = {"one_hot"};
inline constexpr OpFlow scatter = {"scatter", by_numbering};
inline constexpr OpFlow accumulate = {"scatter"};
inline constexpr OpFlow chosen = {"chosen", by_numbering};
inline constexpr OpFlow subscript = {"subscript", by_numbering};
inline constexpr OpFlow assign = {"assign"};
inline constexpr OpFlow elementwise = {"elementwise", broadcasts};
inline constexpr OpFlow drawn = {"elementwise"};
inline constexpr OpFlow reduce = {"reduce"};
inline constexpr OpFlow line = {"line"};
inline constexpr OpFlow sort = {"line", by_second_output};
inline constexpr OpFlow scan = {"scan"};
inline constexpr OpFlow difference = {"difference"};
inline constexpr OpFlow matmul = {"matmul"};
inline constexpr OpFlow linear = {"linear"};
inline constexpr OpFlow outer = {"outer"};
inline constexpr OpFlow einsum = {"einsum"};
inline constexpr OpFlow layer_norm = {"layer_norm"};
inline constexpr OpFlow channel_norm = {"channel_norm"};
inline constexpr OpFlow convolution = {"convolution"};
inline constexpr OpFlow pool = {"pool"};
inline constexpr OpFlow fold = {"fold"};
inline constexpr OpFlow tensordot = {"tensordot"};
inline constexpr OpFlow distances = {"distances"};
inline constexpr OpFlow diagonal_sum = {"diagonal_sum"};
inline constexpr OpFlow kronecker = {"kronecker"};
inline constexpr OpFlow halves = {"halves"};
}  // namespace flows

// The rule of a call that our library writes in Python, and of a NumPy function. Empty if it has none.
std::string_view flow_rule_named(std::string_view op, bool is_array = false);

}  // namespace stridescope::bindings
