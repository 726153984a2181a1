#pragma once

#include "scene/storyboard.hpp"

// Pictures of calculations. Each gives null for a step that it does not tell.
namespace stridescope::scene {

// Scores, mask, softmax and values.
std::unique_ptr<Storyboard> attention_storyboard(const Step& step);
// A loss that measures differences: those, and then their mean.
std::unique_ptr<Storyboard> difference_loss_storyboard(const Step& step);
// A loss over classes: that of each target, and then their mean.
std::unique_ptr<Storyboard> class_loss_storyboard(const Step& step);

// Any other step, by its kind of flow.
std::unique_ptr<Storyboard> arithmetic_storyboard(const Step& step);

}  // namespace stridescope::scene
