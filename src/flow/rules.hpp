#pragma once

#include <string_view>

#include "trace/step.hpp"

// The rules that rows of the op table name. Each says how the axes and cells of one kind of op reach its results.
namespace stridescope::flow {

class Draft;

using Rule = void (*)(Draft& draft);

// The one that the step names. Without one, what its action tells.
Rule rule_for(const Step& step);
bool is_rule(std::string_view name);

// view_rules.cpp
void same_rule(Draft& draft);
void address_rule(Draft& draft);
void transpose_rule(Draft& draft);
void permute_rule(Draft& draft);
void movedim_rule(Draft& draft);
void regroup_rule(Draft& draft);
void flatten_rule(Draft& draft);
void unflatten_rule(Draft& draft);
void squeeze_rule(Draft& draft);
void unsqueeze_rule(Draft& draft);
void expand_rule(Draft& draft);
void select_rule(Draft& draft);
void narrow_rule(Draft& draft);

// copy_rules.cpp
void create_rule(Draft& draft);
void overwrite_rule(Draft& draft);
void moved_rule(Draft& draft);
void join_rule(Draft& draft);
void stack_rule(Draft& draft);
void shift_rule(Draft& draft);
void repeat_rule(Draft& draft);
void interleave_rule(Draft& draft);
void pad_rule(Draft& draft);
void triangle_rule(Draft& draft);

// index_rules.cpp
void choose_rule(Draft& draft);
void gather_rule(Draft& draft);
void index_select_rule(Draft& draft);
void embedding_rule(Draft& draft);
void one_hot_rule(Draft& draft);
void scatter_rule(Draft& draft);
void chosen_rule(Draft& draft);

// subscript_rules.cpp
void subscript_rule(Draft& draft);
void assign_rule(Draft& draft);

// arithmetic_rules.cpp
void elementwise_rule(Draft& draft);
void reduce_rule(Draft& draft);
void line_rule(Draft& draft);
void scan_rule(Draft& draft);
void difference_rule(Draft& draft);
void matmul_rule(Draft& draft);
void linear_rule(Draft& draft);
void outer_rule(Draft& draft);
void einsum_rule(Draft& draft);
void tensordot_rule(Draft& draft);
void distances_rule(Draft& draft);
void bilinear_rule(Draft& draft);
void kronecker_rule(Draft& draft);
void halves_rule(Draft& draft);
void per_channel_rule(Draft& draft);
void diagonal_sum_rule(Draft& draft);

// layer_rules.cpp
void layer_norm_rule(Draft& draft);
void channel_norm_rule(Draft& draft);
void convolution_rule(Draft& draft);
void pool_rule(Draft& draft);
void fold_rule(Draft& draft);
void resize_rule(Draft& draft);
void loss_rule(Draft& draft);
void class_loss_rule(Draft& draft);
void attention_rule(Draft& draft);
void multi_head_rule(Draft& draft);

// sequence_rules.cpp
void packing_rule(Draft& draft);
void padding_rule(Draft& draft);
void recurrent_rule(Draft& draft);

}  // namespace stridescope::flow
